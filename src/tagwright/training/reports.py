"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.io.files import Source
from tagwright.io.formats.delimited import delimited_rows
from tagwright.io.outputs import write_text
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.model import Model
from tagwright.text.escaping import printable

LOG, RESULTS, PLOT = "log", "results.txt", "training.png"
TAGS, LABELS = "predictions.conll", "predictions.csv"
REPORTS = (LOG, RESULTS, PLOT, TAGS, LABELS)


def write_predictions(
    model: Model[Any], examples: Corpus, folder: Path, sources: Sequence[Source], *, is_held_out: bool
) -> None:
    """Each example as three rows in `results.txt`, and as columns in a file of predictions."""
    if isinstance(model, Classifier):
        compared = [(d.texts, "|".join(d.labels), "|".join(p.labels), p.score) for d, p in model.compare(examples)]
        rows = [[" ".join(" | ".join(texts).split()), gold, predicted] for texts, gold, predicted, _ in compared]
        text_columns = ["text", "text_pair"] if model.is_pair else ["text"]
        header = [*text_columns, "label", "predicted", "score"]
        cells: list[Sequence[object]] = [header, *([*texts, *rest] for texts, *rest in compared)]
        write_text([delimited_rows(cells, ",")], folder / LABELS, sources)
    else:
        tables = [list(zip(c.sentence.words, *c.tags(), strict=True)) for c in model.compare(examples)]  # type: ignore[attr-defined]
        rows = list(map(_aligned, tables))
        sentences = ("".join("\t".join(word) + "\n" for word in table) + "\n" for table in tables)
        write_text(sentences, folder / TAGS, sources)
    write_text(_results(rows, is_held_out), folder / RESULTS, sources)


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """From a word, its gold tag and its predicted tag in each row, to a line of each."""
    shown = [list(map(printable, word)) for word in table]
    padded = [[cell.ljust(max(map(len, word))) for cell in word] for word in shown]
    return [" ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _results(rows: Sequence[Sequence[str]], is_held_out: bool) -> Iterator[str]:
    if not is_held_out:
        yield "# This is training data. The model will do worse on new text.\n\n"
    for text, gold, predicted in rows:
        yield f"x : {printable(text)}\ny*: {printable(gold)}\ny': {printable(predicted)}\n\n"
