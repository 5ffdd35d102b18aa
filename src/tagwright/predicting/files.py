"""From files, or given texts, to one output."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from tagwright.errors import TagwrightError, require_extra
from tagwright.io.inputs import Input
from tagwright.io.unlabelled import Part, Records, parts_in
from tagwright.predicting.streams import Count, written
from tagwright.predicting.writers import writer_for
from tagwright.tasks.model import Model
from tagwright.tasks.predictor import Predictor
from tagwright.text.escaping import printable_lines

_TABLE_FORMS = ("csv", "tsv", "parquet")


class FilePrediction:
    """It opens a table at once, so that a mistake in the options is refused before any output is made."""

    def __init__(self, predictor: Predictor[Model], form: str, sources: Sequence[Input], *, is_text: bool) -> None:
        """`form` is what to write. With `is_text`, the sources hold plain text, whatever they look like."""
        self._model, self._form = predictor.model, form
        self._writer = writer_for(form, predictor)
        self._parts = _parts(sources, is_text, self._writer.takes_lone_words)
        self._table = _one_table(self._parts, form) if form in _TABLE_FORMS else None

    def write(self, texts: Sequence[str], file: BinaryIO, count: Count, *, is_terminal: bool, flushes: bool) -> None:
        """The results for `texts`, and then those for the sources."""
        if self._table is not None and self._form == "parquet":
            require_extra("arrow", "pyarrow")
            from tagwright.predicting.parquet import write_parquet

            write_parquet(self._table, self._model, file, count)
            return
        encoding = sys.stdout.encoding if is_terminal else "utf-8"
        for fragment in map(self._writer.in_order, self._fragments(_inputs(texts, self._model), count)):
            if is_terminal and not self._writer.is_styled:
                fragment = printable_lines(fragment)
            file.write(fragment.encode(encoding, "backslashreplace"))
            if flushes:
                file.flush()

    def _fragments(self, inputs: list[Any], count: Count) -> Iterator[str]:
        yield self._writer.opening
        yield from map(self._writer.texts, self._model.batches(inputs))
        for part in self._parts if self._table is None else [self._table]:
            yield from written(part, self._form, self._writer, count)


def _parts(sources: Sequence[Input], is_text: bool, takes_lone_words: bool) -> Iterator[Part]:
    """Each is opened in its turn. An option that the first has no use for is refused before anything is written."""
    for source in sources:
        for part in parts_in(source, is_text=is_text, takes_lone_words=takes_lone_words):
            if source is sources[0] and (option := source.reading.unused(source.used)):
                option = option.replace("--text-column", "--column")
                message = f"{option} has no effect on this input; leave it out, or check --from"
                raise TagwrightError(message, source.path)
            yield part


def _one_table(parts: Iterator[Part], form: str) -> Records:
    table = next(parts, None)
    if not isinstance(table, Records) or next(parts, None):
        remedy = "name it and its --column, or use --to jsonl"
        raise TagwrightError(f"{form} is written for one input table at a time; {remedy}")
    if not table.rows.is_table:
        cause = "JSON records need not all have the same fields"
        raise TagwrightError(f"{cause}, so {form} could lose some; use --to jsonl")
    return table


def _inputs(texts: Sequence[str], model: Model) -> list[Any]:
    size = model.texts_per_input
    if len(texts) % size:
        raise TagwrightError("this model classifies pairs; give --text twice")
    return [model.input_of(texts[first : first + size]) for first in range(0, len(texts), size)]
