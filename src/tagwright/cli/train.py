"""`tagwright train` and `distill`"""

import json
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from tagwright.cli.options import Encoding, TagColumn, TagScheme, TokenColumn
from tagwright.cli.terminal import showing_progress


class Task(StrEnum):
    TAG = "tag"


Dev = Annotated[str | None, Option(metavar="FILE", help="Labelled data that picks the best epoch. Default: a tenth.")]
PresetName = Annotated[str, Option(metavar="NAME", help="fast or accurate.")]
Vectors = Annotated[
    list[str] | None,
    Option(
        metavar="SOURCE",
        help="A GloVe or word2vec file, hf://org/model, or none. May be repeated. Default: the built-in model's.",
    ),
]
Epochs = Annotated[int | None, Option(metavar="N", help="Default: fitted to the amount of data.")]
Seed = Annotated[int, Option(metavar="N")]
Threads = Annotated[int | None, Option(metavar="N", help="Default: the cores, up to 4.")]
Device = Annotated[str, Option(metavar="cpu|cuda")]
Output = Annotated[str | None, Option("--output", "-o", metavar="DIR", help="Default: results/<preset>/<timestamp>.")]


def train(
    data: Annotated[str, Argument(metavar="TRAIN", help="A column file: one word and its tag a line.")],
    dev: Dev = None,
    task: Annotated[Task, Option(help="What to learn.")] = Task.TAG,
    preset: PresetName = "fast",
    vectors: Vectors = None,
    epochs: Epochs = None,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
    output: Output = None,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Train a tagger on labelled data."""
    from tagwright.corpus.columns import Reading
    from tagwright.training import reports, run

    with nullcontext(output) if output else reports.dated_run(preset) as place, showing_progress() as progress:
        run.train(
            data,
            dev,
            preset=preset,
            vectors=vectors,
            epochs=epochs,
            seed=seed,
            threads=threads,
            device=device,
            output=place,
            reading=Reading(encoding, token_column, tag_column, scheme),
            on_progress=partial(progress, "Training"),
        )


def distill(
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Raw text, one document a line.")],
    teacher: Annotated[
        list[str], Option(metavar="MODEL", help="hf://org/model, or a model's folder. May be repeated.")
    ],
    gold: Annotated[str | None, Option(metavar="FILE", help="Labelled data to train on as well.")] = None,
    labels: Annotated[
        str | None, Option(metavar="FILE", help="Keeps the teacher's labels. Default: in the run.")
    ] = None,
    dev: Dev = None,
    preset: PresetName = "fast",
    vectors: Vectors = None,
    epochs: Epochs = None,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
    output: Output = None,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Label raw text with a slow teacher, and train a fast student on it."""
    from tagwright.corpus.columns import Reading
    from tagwright.training import distilling, reports

    with nullcontext(output) if output else reports.dated_run(preset) as place, showing_progress() as progress:
        result = distilling.distill(
            texts,
            teacher,
            place,
            gold=gold,
            dev=dev,
            labels=labels or (None if output else reports.RUNS / distilling.LABELS),
            reading=Reading(encoding, token_column, tag_column, scheme),
            on_progress=progress,
            preset=preset,
            vectors=vectors,
            epochs=epochs,
            seed=seed,
            threads=threads,
            device=device,
        )
    print(json.dumps({"agreement": result.agreement, "speed_up": result.speed_up}))
