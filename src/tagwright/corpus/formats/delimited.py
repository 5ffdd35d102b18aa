"""CSV and TSV, as programs write them and as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.files import Source
from tagwright.corpus.formats.format import Format, Input, write_text
from tagwright.corpus.formats.rows import is_known_name, labelled_texts, row_of
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[-+](?!\d*[.,]?\d*(?:[eE][-+]?\d+)?$))")
_MOST_TITLES = 10

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # A document may be longer than 131,072 characters.


class Sheet:
    """A delimited file's column names (numbers, if it has no header) and rows."""

    def __init__(self, source: Input, *, is_labelled: bool = True) -> None:
        """Unless rows are labelled there is no column of classes to know a header by, so short cells are one."""
        self._source, self._is_labelled = source, is_labelled
        self.delimiter = _delimiter(source.head, source.suffix) or ("\t" if source.suffix == ".tsv" else ",")
        rows = self._rows()
        start = list(islice(rows, 1000))
        widths = Counter(len(cells) for _, cells in start)
        self._width = max(widths, key=lambda width: (widths[width], width), default=0)
        filled = [sum(map(bool, map(str.strip, cells))) for _, cells in start[:_MOST_TITLES]]
        titles = next((at for at, count in enumerate(filled) if count > 1), 0) if self._width > 1 else 0
        self.has_header = bool(start) and self._is_header([cells for _, cells in start[titles:]])
        # Above a row of data, a lone cell may as well be a text that lacks its label.
        titles = titles if self.has_header or all(len(cells) == 1 for _, cells in start[:titles]) else 0
        for line, cells in start[:titles]:
            source.notes.add("title rows, left out", f"{source.path}:{line}", cells[0])
        names = start[titles][1] if self.has_header else []
        self.columns: list[str] = []
        for at, name in enumerate((names + [""] * self._width)[: max(self._width, len(names))], 1):
            self.columns.append(name.strip() if name.strip() and name.strip() not in self.columns else str(at))
        self._header, self._body = names, chain(start[titles + self.has_header :], rows)

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        width = len(self.columns)
        for line, cells in self._body:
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

    def _is_header(self, rows: list[list[str]]) -> bool:
        first, reading = [cell.strip() for cell in rows[0]], self._source.reading
        asked = [name for name in (*reading.text_columns, *reading.label_columns) if not str(name).isdecimal()]
        below = [[row[at].strip() for row in rows[1:] if at < len(row)] for at in range(len(first))]
        if any(name in first for name in asked):
            return True
        if any(cell and cell in column for cell, column in zip(first, below, strict=True)) and first not in rows[1:]:
            return False
        if any(map(is_known_name, first)):
            return True
        # Otherwise it takes short cells, above a column in which every other value comes again and again.
        has_classes = any(len(column) >= 4 and len(set(column)) <= len(column) / 2 for column in below)
        has_prose = any(len(cell.split()) > 3 for column in below for cell in column) and len(first) > 1
        return (has_classes or (has_prose and not self._is_labelled)) and all(
            len(cell.split()) <= 2 and not cell.isdigit() for cell in first
        )

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, with the line that each starts on."""
        source = self._source
        lines = [line for line in source.head if line.strip()]
        if self.delimiter == "\t" and len({line.count("\t") for line in lines if "\t" in line}) == 1:
            opened = [cell for line in lines for cell in line.split("\t") if cell[:1] == '"']
            is_bare = not opened or not all(map(_QUOTED.fullmatch, opened))
            if is_bare and (not opened or all("\t" in line for line in lines[1:])):  # Quotes are part of the text.
                numbered = enumerate(source.lines(), 1)
                yield from ((number, line.split("\t")) for number, line in numbered if line.strip())
                return
        reader, line = _reader(source.lines(), self.delimiter), 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)) and not (line == 1 and cells[0].startswith("sep=")):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            message = f'the quotes here do not pair up ({error}); inside a quoted text, write each " twice'
            raise TagwrightError(message, source.path, line) from None


def _reader(lines: Iterable[str], delimiter: str, strict: bool = True) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=strict, skipinitialspace=True)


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
