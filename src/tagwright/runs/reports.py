"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from tagwright.core.corpus import Corpus
from tagwright.io.files import Source
from tagwright.io.outputs import write_text
from tagwright.tasks.model import Model
from tagwright.tasks.registry import TASKS, review_of
from tagwright.text.escaping import printable

LOG, RESULTS, PLOT = "log", "results.txt", "training.png"
REPORTS = (LOG, RESULTS, PLOT, *dict.fromkeys(task.review.predictions_file for task in TASKS.values()))


def write_predictions(
    judged: Sequence[tuple[Model, Corpus]], folder: Path, sources: Sequence[Source], *, is_held_out: bool
) -> None:
    """Each model's examples as three lines each in `results.txt`, and as columns in a file of predictions."""
    reviews = [(review_of(model), corpus) for model, corpus in judged]
    compared = [review.side_by_side(corpus) for review, corpus in reviews]
    parts = chain([compared[0].header], *(each.file_parts for each in compared))
    write_text(parts, folder / reviews[0][0].predictions_file, sources)
    write_text(_results([row for each in compared for row in each.lines], is_held_out), folder / RESULTS, sources)


def _results(rows: Sequence[Sequence[str]], is_held_out: bool) -> Iterator[str]:
    if not is_held_out:
        yield "# This is training data. The model will do worse on new text.\n\n"
    for text, gold, predicted in rows:
        yield f"x : {printable(text)}\ny*: {printable(gold)}\ny': {printable(predicted)}\n\n"
