"""Options that several commands share, singly and in groups."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, TypedDict

from typer import Argument, Option

from tagwright.cli.commands import Group
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.reading import Offsets, Reading

DataArgument = Annotated[list[str], Argument(metavar="DATA...", help="Labelled data, in any known format.")]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not UTF-8.", metavar="NAME")]
TokenColumn = Annotated[int | None, Option(help="The column with the words, from 1.", metavar="N")]
TagColumn = Annotated[int | None, Option(help="The column with the gold tags, from 1.", metavar="N")]
TagScheme = Annotated[Scheme | None, Option(help="How the tags are written.", case_sensitive=False)]
Header = Annotated[bool | None, Option("--header/--no-header", help="Whether a table's first row names its columns.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Threads = Annotated[int, Option(help="How many threads predict.", metavar="N")]
ModelArgument = Annotated[str, Argument(metavar="MODEL", help="A model's folder, hf://org/name, or built-in.")]
ModelOption = Annotated[
    str | None, Option("--model", "-m", metavar="MODEL", help="A folder or hf://org/name. Default: the built-in one.")
]
Explain = Annotated[bool, Option("--explain", help="Show the n-grams that drove a classifier's decision.")]
Column = Annotated[
    list[str] | None, Option(metavar="NAME", help="The texts' column in CSV, JSON Lines or Parquet. Twice for pairs.")
]
Form = StrEnum("Form", "text conll csv tsv jsonl parquet")
Holding = Annotated[Form | None, Option("--from", help="What the files hold, if that is not recognised.")]


def format_held(holding: Form | None) -> str | None:
    """Lines of text are no format."""
    return None if holding in (None, "text") else str(holding)


class Loading(TypedDict):
    """Arguments of `load`."""

    min_score: float
    rules: str | None
    revision: str | None


class Running(TypedDict):
    """Arguments of `train`, `distill` and `pretrain`."""

    epochs: int | None
    seed: int
    threads: int | None
    device: str


class ModelDesign(TypedDict):
    """Arguments of `train` and `distill`."""

    preset: str | None
    backbone: str | None
    vectors: list[str] | None
    gazetteers: Sequence[str]
    settings: dict[str, str]
    config: str | None


def _reading(
    task: Annotated[TaskName | None, Option(help="What the data is for, if that is not recognised.")] = None,
    format: Annotated[str | None, Option(help="The data's format, if that is not recognised.", metavar="NAME")] = None,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
    text_column: Annotated[
        list[str] | None, Option(help="Its name or number. Twice for pairs.", metavar="NAME")
    ] = None,
    label_column: Annotated[
        list[str] | None, Option(help="Its name or number. If repeated, each holds 1 or 0.", metavar="NAME")
    ] = None,
    label_names: Annotated[
        str | None, Option(help="For labels that are numbers: O,B-PER,I-PER or 12=LOC,13=PER.", metavar="LIST")
    ] = None,
    header: Header = None,
    several_labels: Annotated[
        bool, Option("--several-labels", help="A text may have any number of labels, or none.")
    ] = False,
    offsets: Annotated[Offsets | None, Option(help="What spans count, if that is not recognised.")] = None,
    span_keys: Annotated[str | None, Option(help="The keys of a span in JSON.", metavar="START,END,LABEL")] = None,
) -> Reading:
    return Reading(
        encoding=encoding,
        token_column=token_column,
        tag_column=tag_column,
        scheme=scheme,
        format=format,
        task=task,
        text_columns=text_column or (),
        label_columns=label_column or (),
        label_names=label_names.split(",") if label_names else (),
        header=header,
        several_labels=several_labels,
        offsets=offsets,
        span_keys=span_keys.split(",") if span_keys else (),
    )


def _loading(
    min_score: Annotated[float, Option(help="Leave out what scores less.", metavar="0..1")] = 0,
    rules: Annotated[
        str | None, Option(help="Lines of a phrase, a tab, and LABEL, !LABEL or O.", metavar="FILE")
    ] = None,
    revision: Annotated[
        str | None, Option(help="A branch, tag or commit of a model on the Hub.", metavar="NAME")
    ] = None,
) -> Loading:
    return {"min_score": min_score, "rules": rules, "revision": revision}


def _running(
    epochs: Annotated[int | None, Option(metavar="N", help="Default: fitted to the amount of data.")] = None,
    seed: Annotated[int, Option(metavar="N")] = 0,
    threads: Annotated[int | None, Option(metavar="N", help="Default: the cores, up to 4.")] = None,
    device: Annotated[str, Option(metavar="cpu|cuda")] = "cpu",
) -> Running:
    return {"epochs": epochs, "seed": seed, "threads": threads, "device": device}


def _design(
    preset: Annotated[
        str | None, Option(metavar="NAME", help="Default: fast. Also accurate, transformer, kim...")
    ] = None,
    backbone: Annotated[
        str | None,
        Option(metavar="MODEL", help="A transformer's encoder: hf://org/name or a folder. Default: RoBERTa."),
    ] = None,
    vectors: Annotated[
        list[str] | None,
        Option(
            metavar="SOURCE", help="A vector file, hf://org/model, or none. Repeatable. Default: the built-in ones."
        ),
    ] = None,
    gazetteer: Annotated[list[str] | None, Option(metavar="FILE", help="Known names, one a line. Repeatable.")] = None,
    characters: Annotated[str | None, Option(metavar="none|cnn|lstm")] = None,
    encoder: Annotated[str | None, Option(metavar="NAME", help="Such as window, sentence or lstm.")] = None,
    direction: Annotated[str | None, Option(metavar="forward|both")] = None,
    head: Annotated[str | None, Option(metavar="crf|softmax")] = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Any setting, such as state_width=128. Repeatable."),
    ] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="Settings in TOML. Options override them.")] = None,
) -> ModelDesign:
    named = {"characters": characters, "encoders": encoder, "direction": direction, "head": head}
    settings = {name: value for name, value in named.items() if value}
    for change in changes or []:
        name, equals, value = change.partition("=")
        if not equals:
            raise TagwrightError(f"--set takes NAME=VALUE, not {change!r}")
        settings[name.strip()] = value.strip()
    return {
        "preset": preset,
        "backbone": backbone,
        "vectors": vectors,
        "gazetteers": gazetteer or (),
        "settings": settings,
        "config": config,
    }


ReadingOptions = Annotated[Reading, Group(_reading)]
LoadingOptions = Annotated[Loading, Group(_loading)]
RunningOptions = Annotated[Running, Group(_running)]
DesignOptions = Annotated[ModelDesign, Group(_design)]
