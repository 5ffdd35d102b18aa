"""A spreadsheet's lines of cells, with its titles and its header, to rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from statistics import fmean
from typing import NamedTuple

from tagwright.errors import TagwrightError
from tagwright.io.containers.names import (
    LABEL_NAMES,
    first_named,
    is_known_name,
    names_columns,
    names_words_and_tags,
)
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.inputs import Input, Peeked

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese.
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MOST_TITLES = 10
_SAMPLE_LINES = 1000
_SAMPLE_CHARACTERS = 10_000_000


class Line(NamedTuple):
    number: int  # Of the first, if a cell has line breaks.
    cells: list[str]
    fault: str = ""

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


def word_estimate(text: str) -> float:
    """Scripts without spaces count a word for every three characters."""
    start = text[:1000]
    return max(len(start.split()), len(_UNSPACED.findall(start)) / 3)


def asked_names(source: Input) -> list[str]:
    asked = map(str, (*source.reading.text_columns, *source.reading.label_columns))
    return [name for name in asked if not name.isdecimal()]


def sheet_rows(source: Input, lines: Iterable[Line], wide_remedy: str) -> Rows:
    """Columns are named by the header, or else numbered. `wide_remedy` is for a row with too many cells."""
    peeked = Peeked(
        dropwhile(lambda line: line.is_blank, lines),
        lambda line: max(1 / _SAMPLE_LINES, sum(map(len, line.cells)) / _SAMPLE_CHARACTERS),
    )
    start = [line for line in peeked.start if not line.is_blank]
    widths = Counter(len(line.cells) for line in start)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    titles = _title_count([line.cells for line in start[:_MOST_TITLES]]) if width > 1 else 0
    has_header = bool(start) and _has_header(source, start[titles:])
    # Above a row of data, a lone cell may as well be a text that lacks its label.
    if not has_header and (not source.is_labelled or any(len(line.cells) > 1 for line in start[:titles])):
        titles = 0
    for line in start[:titles]:
        source.notes.add("title rows, left out", f"{source.path}:{line.number}", line.cells[0])
    source.choices.append("a header" if has_header else "no header")
    source.used.add("header")
    header = start[titles].cells if has_header else []
    above = start[: titles + has_header]
    body = islice(peeked, peeked.start.index(above[-1]) + 1 if above else 0, None)
    return Rows(source, _rows(source, body, header, width, wide_remedy), is_table=True)


def _rows(source: Input, lines: Iterable[Line], header: list[str], least: int, wide_remedy: str) -> Iterator[Row]:
    """Each line must have `least` cells. Blank ones keep their place, except at the end of the file."""
    columns = _distinct(header + [""] * (least - len(header)))
    width, waiting = len(columns), range(0)
    for line in lines:
        number, cells, fault = line
        if not any(cells) and not cells[1:] and (width > 1 or not cells):
            waiting = range(waiting.start if waiting else number, number + 1)
            continue
        yield from (Row(f"{source.path}:{blank}", dict.fromkeys(columns, "")) for blank in waiting)
        place, waiting = f"{source.path}:{number}", range(0)
        if source.is_labelled and cells == header:  # Files that were joined have one each.
            source.notes.add("repeated headers, left out", place)
            continue
        if len(cells) != width:
            is_wide = any(map(str.strip, cells[width:]))
            if not fault and (is_wide or (len(cells) < least and not line.is_blank)):
                remedy = wide_remedy if is_wide else "add what is missing"
                fault = f"{len(cells)} column{'s' * (len(cells) > 1)} where other rows have {width}; {remedy}"
            cells = [*cells[: width - 1], ",".join(cells[width - 1 :])] if is_wide else cells + [""] * width
        yield Row(place, dict(zip(columns, cells, strict=False)), fault)


def _has_header(source: Input, lines: list[Line]) -> bool:
    if source.reading.header is not None:
        return source.reading.header
    rows = [[cell.strip() for cell in line.cells] for line in lines]
    first, place = rows[0], f"{source.path}:{lines[0].number}"
    columns = [[row[at] for row in rows[1:] if at < len(row) and row[at]] for at in range(len(first))]
    below = list(zip(first, columns, strict=True))
    if any(name in first for name in asked_names(source)) or names_words_and_tags(first):
        return True
    are_short = all(word_estimate(cell) <= 3 for cell in first)
    if all(map(is_known_name, first)) or first == ["", *map(str, range(len(first) - 1))]:  # The last is pandas'.
        return True
    if are_short and _has_fitting_name(below):
        return True
    has_numbers = any(cell and not _NUMBER.fullmatch(cell) and _are_numbers(column) for cell, column in below)
    if any(cell in column for cell, column in below) and first not in rows[1:] and not has_numbers:
        return False
    if 10 * rows.count(first) > max(10, len(rows)):  # Too often for the headers of files that were joined.
        return False
    if any(map(str.isdigit, first)) or any(_is_numbered_like(cell, column) for cell, column in below):
        return False
    # What is left takes short cells, above a column in which every other value comes again and again.
    has_classes = any(len(column) >= 4 and len(set(column)) <= len(column) / 2 for column in columns)
    has_prose = len(first) > 1 and any(word_estimate(cell) > 3 for column in columns for cell in column)
    if any(word_estimate(cell) > 2 + has_classes for cell in first):
        return False
    if has_numbers or (has_classes and source.is_labelled):
        source.notes.add("first rows that look like a header, left out", place, first)
        return True
    if not source.is_labelled and len(first) > 1 and (has_classes or has_prose):
        raise TagwrightError("cannot tell whether this row names the columns; pass --header or --no-header", place)
    return False


def _has_fitting_name(below: list[tuple[str, list[str]]]) -> bool:
    """Whether a name for texts stands above texts, or a name for labels above others.

    Elsewhere a word such as `question` is a class, and so is one that comes again and again in its column.
    """
    lengths = [fmean(map(len, column)) if column else 0 for _, column in below]
    for (cell, column), length in zip(below, lengths, strict=True):
        if not column:
            fits = True
        elif first_named([cell], LABEL_NAMES):
            fits = length < max(lengths) or column[0].startswith(("[", "{"))
        else:
            fits = length == max(lengths) or fmean(map(word_estimate, column)) > 2
        if is_known_name(cell) and fits and 10 * column.count(cell) <= max(10, len(column)):
            return True
    return False


def _are_numbers(column: list[str]) -> bool:
    return bool(column) and all(map(_NUMBER.fullmatch, column))


def _is_numbered_like(cell: str, column: list[str]) -> bool:
    """As `u17` is like `u18` and `u19`."""
    patterns = {re.sub(r"\d+", "0", each[:100]) for each in [cell, *column]}
    return bool(column) and len(patterns) == 1 and "0" in patterns.pop()


def _title_count(rows: list[list[str]]) -> int:
    """The rows above one of known names or, failing that, above the first with several cells filled."""
    named = (at for at, cells in enumerate(rows) if names_columns(cells))
    filled = (at for at, cells in enumerate(rows) if sum(map(bool, map(str.strip, cells))) > 1)
    return next(chain(named, filled), 0)


def _distinct(names: list[str]) -> list[str]:
    """A column without a name of its own is known by its number."""
    columns: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, names), 1):
        own = name if name and name not in columns else str(number)
        while own in columns:
            own += "_"
        columns[own] = None
    return list(columns)
