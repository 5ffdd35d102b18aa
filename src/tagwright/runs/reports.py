"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

from collections.abc import Iterator, Sequence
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
    model: Model, corpus: Corpus, folder: Path, sources: Sequence[Source], *, is_held_out: bool
) -> None:
    """Each example as three lines in `results.txt`, and as columns in a file of predictions."""
    review = review_of(model)
    compared = review.side_by_side(corpus)
    write_text(compared.file_parts, folder / review.predictions_file, sources)
    write_text(_results(compared.lines, is_held_out), folder / RESULTS, sources)


def _results(rows: Sequence[Sequence[str]], is_held_out: bool) -> Iterator[str]:
    if not is_held_out:
        yield "# This is training data. The model will do worse on new text.\n\n"
    for text, gold, predicted in rows:
        yield f"x : {printable(text)}\ny*: {printable(gold)}\ny': {printable(predicted)}\n\n"
