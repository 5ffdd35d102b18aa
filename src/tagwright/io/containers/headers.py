"""Whether the first row of a spreadsheet names its columns."""

import re
from statistics import fmean
from typing import NamedTuple

from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import word_estimate
from tagwright.io.containers.names import LABEL_NAMES, is_known_name, is_named, names_words_and_tags
from tagwright.io.inputs import Input

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_LONGEST_NAME = 3  # In words.


class _Column(NamedTuple):
    top: str
    below: list[str]  # The cells that are filled.

    def is_word_above_numbers(self) -> bool:
        are_numbers = bool(self.below) and all(map(_NUMBER.fullmatch, self.below))
        return are_numbers and bool(self.top) and not _NUMBER.fullmatch(self.top)

    def is_numbered_from_top(self) -> bool:
        """As `u17` is like `u18` and `u19`."""
        patterns = {re.sub(r"\d+", "0", cell[:100]) for cell in [self.top, *self.below]}
        return bool(self.below) and len(patterns) == 1 and "0" in patterns.pop()

    def holds_classes(self) -> bool:
        """Whether its values come again and again."""
        return len(self.below) >= 4 and len(set(self.below)) <= len(self.below) / 2

    def holds_prose(self) -> bool:
        return any(word_estimate(cell) > _LONGEST_NAME for cell in self.below)

    def mean_length(self) -> float:
        return fmean(map(len, self.below)) if self.below else 0


def asked_names(source: Input) -> list[str]:
    asked = map(str, (*source.reading.text_columns, *source.reading.label_columns))
    return [name for name in asked if not name.isdecimal()]


def is_header(rows: list[list[str]], place: str, source: Input) -> bool:
    """About the first of these rows, which is at `place`."""
    if source.reading.header is not None:
        return source.reading.header
    rows = [[cell.strip() for cell in row] for row in rows]
    first, *others = rows
    columns = [_Column(top, [row[at] for row in others if at < len(row) and row[at]]) for at, top in enumerate(first)]
    if _has_names(first, columns, source):
        return True
    has_numbers = any(column.is_word_above_numbers() for column in columns)
    if _is_like_the_others(rows, columns, has_numbers):
        return False
    # What is left takes short cells, above numbers or above classes.
    has_classes = any(column.holds_classes() for column in columns)
    most_words = _LONGEST_NAME if has_classes else 2
    if any(word_estimate(cell) > most_words for cell in first):
        return False
    if has_numbers or (has_classes and source.is_labelled):
        source.notes.add("first rows that look like a header, left out", place, first)
        return True
    is_doubtful = len(first) > 1 and (has_classes or any(column.holds_prose() for column in columns))
    if is_doubtful and not source.is_labelled:
        raise TagwrightError("cannot tell whether this row names the columns; pass --header or --no-header", place)
    return False


def _has_names(first: list[str], columns: list[_Column], source: Input) -> bool:
    """Those that the user asks for, or those that people and programs give to columns."""
    if any(name in first for name in asked_names(source)) or names_words_and_tags(first):
        return True
    pandas_header = ["", *map(str, range(len(first) - 1))]
    if all(map(is_known_name, first)) or first == pandas_header:
        return True
    if any(word_estimate(cell) > _LONGEST_NAME for cell in first):
        return False
    longest = max(column.mean_length() for column in columns)
    return any(_has_fitting_name(column, longest) for column in columns)


def _has_fitting_name(column: _Column, longest: float) -> bool:
    """Whether a name for texts stands above texts, or a name for labels above others.

    Elsewhere a word such as `question` is a class, and so is one that comes again and again in its column.
    """
    if not is_known_name(column.top) or _is_frequent(column.below.count(column.top), len(column.below)):
        return False
    if not column.below:
        return True
    if is_named(column.top, LABEL_NAMES):
        return column.mean_length() < longest or column.below[0].startswith(("[", "{"))
    return column.mean_length() == longest or fmean(map(word_estimate, column.below)) > 2


def _is_like_the_others(rows: list[list[str]], columns: list[_Column], has_numbers: bool) -> bool:
    """Whether the first row looks like data. Files that were joined do repeat a header, but whole and seldom."""
    first = rows[0]
    times = rows.count(first)
    shares_a_cell = any(column.top in column.below for column in columns)
    if (shares_a_cell and times == 1 and not has_numbers) or _is_frequent(times, len(rows)):
        return True
    return any(column.top.isdigit() or column.is_numbered_from_top() for column in columns)


def _is_frequent(times: int, total: int) -> bool:
    return times > max(1, total / 10)
