"""`tagwright evaluate`, `score` and `info`"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tagwright.cli.options import (
    Encoding,
    Json,
    LoadingOptions,
    ModelArgument,
    ReadingOptions,
    TagColumn,
    TagScheme,
    Threads,
)
from tagwright.cli.terminal import show_notes
from tagwright.errors import TagwrightError
from tagwright.io.reading import Reading
from tagwright.text.escaping import printable, printable_lines

if TYPE_CHECKING:
    from tagwright.tasks.scores import Scores


def evaluate(
    model: ModelArgument,
    gold: Annotated[list[str], Argument(metavar="GOLD...", help="Labelled data. Several are scored as one.")],
    as_json: Json = False,
    html: Annotated[str | None, Option(metavar="FILE", help="Also write a page, with the errors in context.")] = None,
    labels: Annotated[list[str] | None, Option(metavar="A,B", help="Score only these labels.")] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="GOLD=MODEL", help="Such as PERSON=PER,GPE=LOC, for a model with PER and LOC.")
    ] = None,
    documents: Annotated[bool | None, Option("--documents/--sentences", help="Or give each sentence alone.")] = None,
    threads: Threads = 1,
    *,
    loading: LoadingOptions,
    reading: ReadingOptions,
) -> None:
    """Score a model on labelled data."""
    from tagwright.io.files import source_named, target_named
    from tagwright.io.guards import check_distinct
    from tagwright.io.outputs import write_text
    from tagwright.review.page import evaluation_page
    from tagwright.tasks.loading import BUILT_IN, load
    from tagwright.tasks.registry import review_of

    if as_json and html == "-":
        raise TagwrightError("--json and --html - both want standard output; give --html a file")
    paths = list(map(source_named, gold))
    check_distinct(target_named(html) if html else None, [*paths, loading["rules"], model, BUILT_IN])
    opened = load(model, threads=threads, **loading)
    review = review_of(opened)
    if threads > 1 and not review.scores_on_threads:
        raise TagwrightError(f"--threads has no effect on scoring {opened.task.data}; leave it out")
    if documents is not None and not review.reads_documents:
        option = "--documents" if documents else "--sentences"
        raise TagwrightError(f"{option} is for taggers that read whole documents, and this model is none; leave it out")
    corpus = opened.read_gold(paths, reading)
    show_notes(corpus.notes)
    if rename:
        corpus = opened.read_gold(corpus, rename=_new_names(rename, corpus.labels, opened.labels))
    if documents is False:
        corpus = review.sentences_alone(corpus)
    chosen = _chosen_labels(labels, [*corpus.labels, *opened.labels]) if labels else None
    scores = opened.evaluate(corpus, labels=chosen)
    if html:
        page = evaluation_page(f"{model} on {', '.join(gold)}", scores, review.mistakes(corpus, chosen))
        write_text(page, target_named(html), paths)
    if html != "-":
        _show(scores, as_json)


def _chosen_labels(values: list[str], known: list[str]) -> list[str]:
    """A label that has a comma in it needs an option to itself."""
    labels = []
    for value in values:
        labels += [value] if value in known else value.split(",")
    return [label.strip() for label in labels]


def _new_names(values: list[str], gold_labels: list[str], model_labels: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for value in values:
        for gold, own in _name_pairs(value, gold_labels, model_labels):
            if names.setdefault(gold, own) != own:
                raise TagwrightError(f"--rename gives {gold!r} two names; keep one")
    return names


def _name_pairs(value: str, gold_labels: list[str], model_labels: list[str]) -> Iterator[tuple[str, str]]:
    """A pair with a comma or a second = in it needs an option to itself."""
    for at, character in enumerate(value):
        gold, own = value[:at], value[at + 1 :]
        if character == "=" and gold in gold_labels and own in model_labels:
            yield gold.strip(), own.strip()
            return
    for pair in value.split(","):
        gold, equals, own = pair.partition("=")
        if not equals:
            raise TagwrightError(f"--rename takes GOLD=MODEL, such as PERSON=PER, not {value!r}")
        yield gold.strip(), own.strip()


def score(
    file: Annotated[str, Argument(metavar="FILE", help="Its last two columns are the gold and the predicted tag.")],
    as_json: Json = False,
    strict: Annotated[bool, Option("--strict", help="Count only spans that the scheme spells that way.")] = False,
    encoding: Encoding = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Score a file of predictions, as conlleval does."""
    from tagwright.io.files import source_named
    from tagwright.tasks.spans.scoring_files import score_file

    reading = Reading(encoding, tag_column=tag_column, scheme=scheme)
    _show(score_file(source_named(file), reading, strict=strict), as_json)


def info(model: ModelArgument, as_json: Json = False) -> None:
    """Describe a model: its labels, its architecture and the parameters of each layer."""
    from tagwright.tasks.loading import load

    facts = load(model).info
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    facts["conventions"]["abbreviations"] = len(facts["conventions"]["abbreviations"])
    facts.pop("biases", None)
    for name, value in facts.items():
        if not isinstance(value, dict):
            print(printable(f"{name + ':':24}{_in_words(value)}"))
        elif value:
            print(f"{name}:")
            for key, item in value.items():
                print(printable(f"  {key:22}{_in_words(item)}"))


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_in_words(item)}" for name, item in value.items())
    if isinstance(value, list):
        separator = "; " if any(isinstance(item, dict) for item in value) else " "
        return separator.join(map(_in_words, value))
    if isinstance(value, float):
        return f"{value:.4g}"
    return f"{value:,}" if type(value) is int else str(value)


def _show(scores: "Scores", as_json: bool) -> None:
    from tagwright.review.report import report

    print(json.dumps(scores.to_dict(), indent=2) if as_json else printable_lines(report(scores)))
