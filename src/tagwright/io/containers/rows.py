"""Rows of named cells, as a spreadsheet, JSON and Parquet all give them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import LABEL_NAMES, first_named, folded_name, is_named
from tagwright.io.inputs import Input, Peeked
from tagwright.io.shares import spread

Cells = dict[str, Any]
_SAMPLE_ROWS = 5000
_SAMPLE_CHARACTERS = 10_000_000
_DECODED_ROWS = 300


class Row(NamedTuple):
    place: str
    cells: Cells
    fault: str = ""  # Why it could not be read as a row, and what to do.


class Rows:
    """A stream of rows, whose first ones are the `sample` that decisions are made on."""

    def __init__(
        self, source: Input, rows: Iterable[Row], *, answers: Sequence[str] | None = None, is_table: bool = False
    ) -> None:
        """Only the `answers` may hold labels, if they are known. In a table, all rows have the same columns."""
        self.source = source
        self.is_table = is_table
        self.is_predicted = False  # Whether the file says that a model made its labels.
        self.has_several_labels = False  # Whether it says that a text may have any number of them.
        self.has_questions = False  # Whether each of the answers is as likely as another, whatever its name.
        self.text_of: dict[str, str] = {}  # The column that an answer is about, if the file says.
        self._awaits_spans = source.is_labelled
        self._rows = Peeked(self._checked(rows), self._share_of_sample)
        if self._rows.fault and (source.is_labelled or not self._rows.start):
            raise self._rows.fault
        self.sample = [row.cells for row in self._rows.start if not row.fault and not is_blank(row.cells)]
        self.blank_count = sum(is_blank(row.cells) for row in self._rows.start)
        good = (row.cells for row in self._rows.start if is_table or not row.fault)
        self.columns = list(dict.fromkeys(chain.from_iterable(good)))
        self.answers = self.columns if answers is None else list(answers)
        self.filled = cache(self._filled)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def filled_rows(self) -> Iterator[Row]:
        return (row for row in self if not is_blank(row.cells))

    def _filled(self, column: str) -> list[tuple[Cells, Any]]:
        """Some of the sample's rows that have something in this column, each with that cell decoded."""
        rows = [cells for cells in self.sample if cells.get(column) not in (None, "", "[]", [], {})]
        return [(cells, decoded(cells[column])) for cells in spread(rows, _DECODED_ROWS)]

    def values(self, column: str) -> list[Any]:
        return [value for _, value in self.filled(column)]

    def named(self, wanted: str | int, among: Sequence[str] | None = None) -> str:
        """The column of that name or, failing that, of that number from 1."""
        columns = self.columns if among is None else among
        for spelled in (str, folded_name):
            if matches := [name for name in columns if spelled(name) == spelled(wanted)]:
                return matches[0]
        if str(wanted).isdecimal() and 1 <= int(wanted) <= len(columns):
            return columns[int(wanted) - 1]
        raise TagwrightError(f"has no column {wanted!r}; choose from {', '.join(columns):.300}", self.source.path)

    def asked_answers(self) -> list[str]:
        """The columns that the user says have the labels."""
        reading = self.source.reading
        asked = [self.named(name, self.answers) for name in reading.label_columns]
        return asked or ([self.named(reading.tag_column)] if reading.tag_column else [])

    def possible_answers(self) -> list[str]:
        """Those asked for, or else all but what `predict` has added."""
        return self.asked_answers() or [name for name in self.answers if not name.startswith("predicted_")]

    def classes(self) -> list[str]:
        """The columns that are named for classes, or that repeat a few short values."""
        return list(filter(self._holds_classes, self.answers))

    def has_likely_classes(self) -> bool:
        """Whether a column of classes is named as such, and the user has not asked for another column or for tags."""
        if self.asked_answers() or self.source.reading.asks_for_tags:
            return False
        return first_named(self.classes(), LABEL_NAMES) is not None

    def _holds_classes(self, column: str) -> bool:
        values = self.values(column)
        if not values or not all(map(_is_simple, values)):
            return False
        return is_named(column, LABEL_NAMES) or 1 < len(set(map(str, values))) < len(values) / 2

    def _share_of_sample(self, row: Row) -> float:
        """While a column of spans has had none, the sample goes on."""
        if self._awaits_spans:
            self._awaits_spans = any(row.cells.get(name) in ([], "[]") for name in ("spans", "entities"))
            if self._awaits_spans:
                return 0
        characters = sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
        return max(1 / _SAMPLE_ROWS, characters / _SAMPLE_CHARACTERS)

    def _checked(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if row.fault and not self.source.keeps_going:
                raise TagwrightError(row.fault, row.place)
            yield row


def _is_simple(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(share, int | float) for share in value.values())
    return not isinstance(value, list | tuple) and not (isinstance(value, str) and re.search(r"[\[<]", value))


def is_blank(cells: Cells) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells.values())
