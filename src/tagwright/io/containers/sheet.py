"""A spreadsheet's lines of cells, with its titles and its header, to rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from tagwright.io.containers.cells import column_count
from tagwright.io.containers.headers import is_header
from tagwright.io.containers.names import (
    names_columns,
)
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.inputs import Input, Peeked

_MOST_TITLES = 10
_SAMPLE_LINES = 1000
_SAMPLE_CHARACTERS = 10_000_000


class SheetLine(NamedTuple):
    number: int  # Of the first, if a cell has line breaks.
    cells: list[str]
    fault: str = ""

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


def sheet_rows(source: Input, lines: Iterable[SheetLine], wide_remedy: str) -> Rows:
    """Columns are named by the header, or else numbered. `wide_remedy` is for a row with too many cells."""
    peeked = Peeked(dropwhile(lambda line: line.is_blank, lines), _share_of_sample)
    start = [line for line in peeked.start if not line.is_blank]
    widths = Counter(len(line.cells) for line in start)
    width = max(widths, key=lambda width: (widths[width], width), default=0)  # The commonest, and then the widest.
    titles, header = _titles_and_header(start, width, source)
    for line in titles:
        source.notes.add("title rows, left out", f"{source.path}:{line.number}", line.cells[0])
    source.choices.append("a header" if header else "no header")
    source.used.add("header")
    above = [*titles, header] if header else titles
    body_start = peeked.start.index(above[-1]) + 1 if above else 0
    body = islice(peeked, body_start, None)
    return Rows(source, _rows(source, body, header.cells if header else [], width, wide_remedy), is_table=True)


def _share_of_sample(line: SheetLine) -> float:
    return max(1 / _SAMPLE_LINES, sum(map(len, line.cells)) / _SAMPLE_CHARACTERS)


def _titles_and_header(start: list[SheetLine], width: int, source: Input) -> tuple[list[SheetLine], SheetLine | None]:
    if not start:
        return [], None
    count = _title_count([line.cells for line in start[:_MOST_TITLES]]) if width > 1 else 0
    titles, table = start[:count], start[count:]
    if is_header([line.cells for line in table], f"{source.path}:{table[0].number}", source):
        return titles, table[0]
    # Above a row of data, a lone cell may as well be a text that lacks its label.
    are_titles = source.is_labelled and all(len(line.cells) == 1 for line in titles)
    return titles if are_titles else [], None


def _rows(source: Input, lines: Iterable[SheetLine], header: list[str], least: int, wide_remedy: str) -> Iterator[Row]:
    """Each line must have `least` cells. Blank ones keep their place, except at the end of the file."""
    columns = _distinct(header + [""] * (least - len(header)))
    width = len(columns)
    empty_lines = [[], [""]] if width > 1 else [[]]  # In a lone column, an empty cell is a row like any other.
    waiting = range(0)  # The numbers of the empty lines since the last row.
    for line in lines:
        number, cells, fault = line
        if cells in empty_lines:
            waiting = range(waiting.start if waiting else number, number + 1)
            continue
        if waiting:
            yield from (Row(f"{source.path}:{blank}", dict.fromkeys(columns, "")) for blank in waiting)
            waiting = range(0)
        place = f"{source.path}:{number}"
        if source.is_labelled and cells == header:  # Files that were joined have one each.
            source.notes.add("repeated headers, left out", place)
            continue
        if len(cells) > width and any(map(str.strip, cells[width:])):
            fault = fault or f"{column_count(cells)} where other rows have {width}; {wide_remedy}"
            cells = [*cells[: width - 1], ",".join(cells[width - 1 :])]
        elif len(cells) < width:
            if len(cells) < least and not line.is_blank:
                fault = fault or f"{column_count(cells)} where other rows have {width}; add what is missing"
            cells = cells + [""] * (width - len(cells))
        yield Row(place, dict(zip(columns, cells, strict=False)), fault)


def _title_count(rows: list[list[str]]) -> int:
    """The rows above one of known names or, failing that, above the first with several cells filled."""
    named = (at for at, cells in enumerate(rows) if names_columns(cells))
    filled = (at for at, cells in enumerate(rows) if len(list(filter(str.strip, cells))) > 1)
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
