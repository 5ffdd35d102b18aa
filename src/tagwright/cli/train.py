"""`tagwright train`"""

from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from tagwright.cli.options import Encoding, TagColumn, TagScheme, TokenColumn
from tagwright.cli.terminal import showing_progress


class Task(StrEnum):
    TAG = "tag"


def train(
    data: Annotated[str, Argument(metavar="TRAIN", help="A column file: one word and its tag a line.")],
    dev: Annotated[str | None, Option(metavar="FILE", help="Picks the best epoch. Default: a tenth of TRAIN.")] = None,
    task: Annotated[Task, Option(help="What to learn.")] = Task.TAG,  # noqa: ARG001
    preset: Annotated[str, Option(metavar="NAME", help="fast or accurate.")] = "fast",
    vectors: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="A GloVe or word2vec file, or hf://org/model. May be repeated.")
    ] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Default: fitted to the amount of data.")] = None,
    seed: Annotated[int, Option(metavar="N")] = 0,
    threads: Annotated[int | None, Option(metavar="N", help="Default: the cores, up to 4.")] = None,
    device: Annotated[str, Option(metavar="cpu|cuda")] = "cpu",
    output: Annotated[
        str | None, Option("--output", "-o", metavar="DIR", help="Default: results/<preset>/<timestamp>.")
    ] = None,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Train a tagger on labelled data."""
    from tagwright.corpus.columns import Reading
    from tagwright.training import reports, run

    with showing_progress() as progress:
        run.train(
            data,
            dev,
            preset=preset,
            vectors=vectors or (),
            epochs=epochs,
            seed=seed,
            threads=threads,
            device=device,
            output=output or reports.default_output(preset),
            reading=Reading(encoding, token_column, tag_column, scheme),
            on_progress=partial(progress, "Training"),
        )
