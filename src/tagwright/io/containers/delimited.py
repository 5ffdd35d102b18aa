"""CSV and TSV, as programs write them and as people save them: from lines to cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import TYPE_CHECKING

from tagwright.io.containers.headers import asked_names
from tagwright.io.containers.names import is_known_name, names_columns
from tagwright.io.containers.rows import Rows
from tagwright.io.containers.sheet import SheetLine, sheet_rows
from tagwright.io.inputs import Input
from tagwright.io.shares import commonest, share, share_true
from tagwright.text.tokeniser import MOST_CHARACTERS

if TYPE_CHECKING:
    from _csv import Reader

GUARD = "'"  # Keeps a spreadsheet from running a cell.
# How `convert` starts a file that has guards, or a TSV whose cells hold tabs or line breaks: with needless quotes
# around the first name only, as no other program would. Elsewhere, an apostrophe or a quote may be the user's own.
OWN_HEADER = '"text"'
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A lone sign, or a number as people write one: -1,234.50, -1 234,5, +3%, -$5, -1e-5.
_NUMBER = re.compile(r"[-+](?:[$€£]?[\d.,']*+(?:[ \u00a0\u202f]\d{3})*+[\d.,]*+(?:[eE][-+]?\d++)?+ ?[%€]?)")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_QUOTE_AS_WORD = re.compile(r'(^|[,;])"[,;](.*[,;])?(O|[BI]-\S+)\s*$')  # Typed beside its tag, unescaped.
_DELIMITERS = "\t;,|"  # In order of preference.
_LOOK_AHEAD = 1000
_MOST_LINES = 1_000_000  # In one row.


def delimited_file_rows(source: Input) -> Rows:
    top = source.first_line.strip().strip('"')
    is_one_column = not source.is_labelled and (is_known_name(top) or top in asked_names(source) or _is_prose(source))
    found = None if is_one_column else source.once(delimiter_of)
    is_tsv = source.suffix == ".tsv" or source.reading.format == "tsv"
    delimiter = found or ("\t" if is_tsv else ",")
    source.choices.append(f"{delimiter!r} between cells")
    # In a text to predict on, a space after the delimiter counts in the offsets, unless the first row has one too.
    is_top_spaced = found is not None and f"{found} " in top
    lines = cut_lines(source, delimiter, skips_space=source.is_labelled or is_top_spaced)
    if not found and not source.is_labelled:  # Nobody needs quotes around a comma in a lone column.
        lines = (line._replace(cells=[delimiter.join(line.cells)]) if len(line.cells) > 1 else line for line in lines)
    if has_own_header(source):
        lines = (line._replace(cells=list(map(_unguarded, line.cells))) for line in lines)
    return sheet_rows(source, lines, f"put quotes around a text with {delimiter!r}")


def has_own_header(source: Input) -> bool:
    """Whether `convert` wrote it, and so each guard and each quote is known to be one."""
    return source.first_line.replace("\t", ",") in (f"{OWN_HEADER},label", f"{OWN_HEADER},text_pair,label")


def _is_prose(source: Input) -> bool:
    """Whether its commas are only those of sentences: each has a space after it, and nothing is in quotes."""
    lines = source.filled_head
    has_table = source.reading.text_columns or header_delimiter(source) or source.reading.header is not None
    has_sentences = any(len(line.partition(",")[0].split()) > 1 for line in lines)
    return not has_table and has_sentences and not any(re.search(r'[\t;|"]|,(?! )', line) for line in lines)


def is_formula(cell: object) -> bool:
    """Whether a spreadsheet would run it."""
    return isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)


def _unguarded(cell: str) -> str:
    return cell.removeprefix(GUARD) if is_formula(cell.lstrip(GUARD)) else cell


def header_delimiter(source: Input) -> str | None:
    """The one between the cells of the first line, if these are clearly the names of columns."""
    first = source.first_line[:1000]
    for delimiter in _DELIMITERS:
        if names_columns([name.strip(' "') for name in first.split(delimiter)]):
            return delimiter
    return None


def delimiter_of(source: Input) -> str | None:
    """The one that cuts the most lines into the same number of cells, if that is most of them."""
    if delimiter := header_delimiter(source):
        return delimiter
    shares = {delimiter: _regular_share(source.head, delimiter) for delimiter in _DELIMITERS}
    best = max(shares, key=lambda delimiter: shares[delimiter])
    is_expected = source.suffix in (".csv", ".tsv") or source.reading.format in ("csv", "tsv") or best == "\t"
    return best if shares[best] > (0.4 if is_expected else 0.85) else None


def _regular_share(lines: Sequence[str], delimiter: str) -> float:
    """Of the rows, those with the usual number of cells. Tabs in nearly all lines leave no doubt."""
    if delimiter == "\t" and share_true("\t" in line.strip() for line in lines if line) > 0.9:
        return 1
    rows = _reader((line + "\n" for line in lines), delimiter, strict=False)
    widths = Counter(len(cells) for cells in rows if any(cells))
    regular = max((times for width, times in widths.items() if width > 1), default=0)
    return share(regular, widths.total())


def cut_lines(source: Input, delimiter: str, *, skips_space: bool = True) -> Iterator[SheetLine]:
    if delimiter == "\t" and not has_own_header(source):
        return _tabbed_lines(source, skips_space)
    return _quoted_lines(source.lines_with_endings(), 1, delimiter, skips_space)


def _tabbed_lines(source: Input, skips_space: bool) -> Iterator[SheetLine]:
    """What quotes mean in a TSV file cannot be told until a cell starts with one."""
    lines = source.lines_with_endings()
    number = 1
    for text in lines:
        if text.startswith('"') or '\t"' in text:
            ahead = [text, *islice(lines, _LOOK_AHEAD)]
            rest = chain(ahead, lines)
            if _has_bare_quotes([line.rstrip("\r\n") for line in ahead], source.head):
                yield from map(_split_at_tabs, count(number), rest)
            else:
                yield from _quoted_lines(rest, number, "\t", skips_space)
            return
        yield _split_at_tabs(number, text)
        number += 1


def _split_at_tabs(number: int, text: str) -> SheetLine:
    text = text.rstrip("\r\n")
    return SheetLine(number, text.split("\t") if text else [])


def _quoted_lines(lines: Iterator[str], number: int, delimiter: str, skips_space: bool) -> Iterator[SheetLine]:
    """A quote that is never closed swallows the lines after it. They are read again, so that only its own is lost."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while len(taken) < _MOST_LINES:
            line = again.popleft() if again else next(lines, None)
            if line is None:
                return
            taken.append(line)
            is_word = len(taken) == 1 and line.count('"') == 1 and _QUOTE_AS_WORD.search(line)
            yield line.replace('"', '""""') if is_word else line

    while True:
        try:
            for cells in _reader(feed(), delimiter, skips_space=skips_space):
                if not (number == 1 and cells and cells[0].startswith("sep=")):
                    yield SheetLine(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            fault = f'the quotes here do not pair up ({error}); inside a quoted text, write each " twice'
            yield SheetLine(number, taken[0].rstrip("\r\n").split(delimiter), fault)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _has_bare_quotes(lines: Sequence[str], head: Sequence[str]) -> bool:
    """Whether a TSV's quotes are part of its texts: some do not enclose a cell, and yet each line is a whole row."""
    tabbed = [line for line in head if "\t" in line] or [""]
    usual = commonest(Counter(line.count("\t") for line in tabbed), default=0)
    tabs = max(usual, tabbed[0].rstrip("\t").count("\t"))  # Where most rows take two lines, a header still takes one.
    opened = (cell for line in lines for cell in line.split("\t") if cell[:1] == '"')
    are_whole = all(line.rstrip("\t").count("\t") <= tabs <= line.count("\t") for line in lines if line.strip())
    return tabs > 0 and are_whole and not all(map(_QUOTED.fullmatch, opened))


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = True, skips_space: bool = True) -> "Reader":
    # Python has one limit for all readers, and a document may be longer than its 131,072 characters.
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    return csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=skips_space)
