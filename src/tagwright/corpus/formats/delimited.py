"""CSV and TSV, as programs write them and as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile, islice
from typing import TYPE_CHECKING

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.files import Source
from tagwright.corpus.formats.format import Format, Input
from tagwright.corpus.formats.rows import is_known_name, labelled_texts, row_of
from tagwright.corpus.formats.table_roles import word_estimate
from tagwright.corpus.outputs import write_text
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError

if TYPE_CHECKING:
    from _csv import Reader

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[-+](?!\d*+[.,]?\d*+(?:[eE][-+]?\d+)?$))")
_MOST_TITLES = 10
_SAMPLE = 1000
Numbered = tuple[int, list[str]]  # A row's first line, and its cells.

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # A document may be longer than 131,072 characters.


class Sheet:
    """A delimited file's column names (numbers, if it has no header) and rows."""

    def __init__(self, source: Input, *, is_labelled: bool = True) -> None:
        """Without labels, any short cells above texts are a header, and an empty row keeps its place."""
        self._source, self._is_labelled = source, is_labelled
        top = next(filter(str.strip, source.head), "").strip('"')
        is_one_column = not is_labelled and (is_known_name(top) or top in self._asked())
        found = None if is_one_column else _delimiter(source.head, source.suffix)
        self.delimiter = found or ("\t" if source.suffix == ".tsv" else ",")
        self._skips_space = is_labelled or f"{self.delimiter} " in top  # Otherwise offsets have to count it.
        rows = (row for row in dropwhile(_is_empty, self._rows()) if not _is_empty(row) or (row[1] and not is_labelled))
        start = list(islice(rows, _SAMPLE))
        widths = Counter(len(row[1]) for row in start if not _is_empty(row))
        self._width = 1 if is_one_column else max(widths, key=lambda width: (widths[width], width), default=0)
        titles = _title_count([cells for _, cells in start[:_MOST_TITLES]]) if self._width > 1 else 0
        self.has_header = bool(start) and self._is_header([row[1] for row in start[titles:] if not _is_empty(row)])
        # Above a row of data, a lone cell may as well be a text that lacks its label.
        titles = titles if self.has_header or all(len(cells) == 1 for _, cells in start[:titles]) else 0
        for line, cells in start[:titles]:
            source.notes.add("title rows, left out", f"{source.path}:{line}", cells[0])
        names = start[titles][1] if self.has_header else []
        if names and not any(is_known_name(name) or name.strip() in self._asked() for name in names):
            source.notes.add("first rows that look like a header, left out", f"{source.path}:{start[titles][0]}", names)
        self.columns = _distinct(names + [""] * (self._width - len(names)))
        self._header, self._body = names, chain(start[titles + self.has_header :], rows)

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        width = len(self.columns)
        for line, cells in self._body:
            if len(cells) < self._width and _is_empty((line, cells)):
                continue
            if len(cells) < self._width or any(map(str.strip, cells[width:])):
                remedy = (
                    "add what is missing" if len(cells) < width else f"put quotes around a text with {self.delimiter!r}"
                )
                message = f"{len(cells)} column{'s' * (len(cells) > 1)} where other rows have {width}; {remedy}"
                raise TagwrightError(message, self._source.path, line)
            if cells != self._header:  # Files that were joined have one each.
                values = (
                    cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells + [""] * width
                )
                yield f"{self._source.path}:{line}", dict(zip(self.columns, values, strict=False))

    def _asked(self) -> list[str | int]:
        reading = self._source.reading
        return [name for name in (*reading.text_columns, *reading.label_columns) if not str(name).isdecimal()]

    def _is_header(self, rows: list[list[str]]) -> bool:
        first = [cell.strip() for cell in rows[0]]
        below = [[row[at].strip() for row in rows[1:] if at < len(row)] for at in range(len(first))]
        if any(name in first for name in self._asked()):
            return True
        if any(cell and cell in column for cell, column in zip(first, below, strict=True)) and first not in rows[1:]:
            return False
        if any(map(is_known_name, first)):
            return True
        if 10 * rows.count(rows[0]) > max(10, len(rows)):  # Too often for the headers of files that were joined.
            return False
        # Otherwise it takes short cells, above a column in which every other value comes again and again.
        has_classes = any(len(column) >= 4 and len(set(column)) <= len(column) / 2 for column in below)
        has_prose = any(word_estimate(cell) > 3 for column in below for cell in column) and len(first) > 1
        return (has_classes or (has_prose and not self._is_labelled)) and all(
            word_estimate(cell) <= 2 + has_classes and not cell.isdigit() for cell in first
        )

    def _rows(self) -> Iterator[Numbered]:
        source, lines, before = self._source, self._source.lines(), 0
        if self.delimiter == "\t":  # What quotes mean here cannot be told until a cell starts with one.
            are_bare = False
            while (text := next(lines, None)) is not None:
                if not are_bare and '\t"' in "\t" + text:
                    ahead = list(islice(lines, _SAMPLE))
                    are_bare = _has_bare_quotes([text, *ahead], source.head)
                    lines = chain([text], ahead, lines)
                    if not are_bare:
                        break
                    continue
                before += 1
                yield before, text.split("\t") if text else []
        reader, line = _reader(lines, self.delimiter, skips_space=self._skips_space), before + 1
        try:
            for cells in reader:
                if not (line == 1 and cells and cells[0].startswith("sep=")):
                    yield line, cells
                line = before + reader.line_num + 1
        except csv.Error as error:
            message = f'the quotes here do not pair up ({error}); inside a quoted text, write each " twice'
            raise TagwrightError(message, source.path, line) from None


def _is_empty(row: Numbered) -> bool:
    return not any(map(str.strip, row[1]))


def _title_count(rows: list[list[str]]) -> int:
    """The rows above one of known names or, failing that, above the first with several cells filled."""
    named = (at for at, cells in enumerate(rows) if len(set(filter(is_known_name, cells))) > 1)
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


def _has_bare_quotes(lines: list[str], head: list[str]) -> bool:
    """Whether a TSV's quotes are part of its texts: some do not enclose a cell, and yet each line is a whole row."""
    tabbed = [line for line in head if "\t" in line] or [""]
    usual = Counter(line.count("\t") for line in tabbed).most_common(1)[0][0]
    tabs = max(usual, tabbed[0].rstrip("\t").count("\t"))  # Where most rows take two lines, a header still takes one.
    opened = (cell for line in lines for cell in line.split("\t") if cell[:1] == '"')
    are_whole = all(line.rstrip("\t").count("\t") <= tabs <= line.count("\t") for line in lines if line.strip())
    return tabs > 0 and are_whole and not all(map(_QUOTED.fullmatch, opened))


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = True, skips_space: bool = True) -> "Reader":
    return csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=strict, skipinitialspace=skips_space)


def _delimiter(head: Sequence[str], suffix: str) -> str | None:
    """The one that cuts the most lines into the same number of cells, if that is most of them."""

    def share(delimiter: str) -> float:
        if delimiter == "\t" and 10 * sum("\t" in line.strip() for line in head) > 9 * sum(map(bool, head)):
            return 1
        widths = Counter(len(cells) for cells in _reader(head, delimiter, strict=False) if any(cells))
        return max((count for width, count in widths.items() if width > 1), default=0) / max(1, widths.total())

    shares = {delimiter: share(delimiter) for delimiter in "\t;,|"}
    best = max(shares, key=lambda delimiter: shares[delimiter])
    return best if shares[best] > (0.4 if suffix in (".csv", ".tsv") or best == "\t" else 0.85) else None


def _read(source: Input) -> Iterator[Document]:
    sheet = Sheet(source)
    source.choices.append(f"{sheet.delimiter!r} between cells, {'a' if sheet.has_header else 'no'} header")
    return labelled_texts(sheet, source)


def delimited_rows(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe before it, which `Sheet` takes off again."""
    text = io.StringIO()
    cells = (["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(cells)
    return text.getvalue()


def _write(delimiter: str, corpus: Corpus, path: Source) -> None:
    rows = [[*document.texts, "|".join(document.labels)] for document in corpus.documents]
    write_text([delimited_rows([list(row_of(corpus.documents[0], False)), *rows], delimiter)], path)


def _fits_csv(source: Input) -> bool:
    return not source.is_folder and bool(source.suffix in (".csv", ".tsv") or _delimiter(source.head, source.suffix))


_TEXTS = (Task.CLASSIFY, Task.PAIR)
TSV = Format("tsv", lambda source: _delimiter(source.head, source.suffix) == "\t", _read, partial(_write, "\t"), _TEXTS)
CSV = Format("csv", _fits_csv, _read, partial(_write, ","), _TEXTS)
