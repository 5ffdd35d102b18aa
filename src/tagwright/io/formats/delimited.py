"""CSV, TSV and workbooks."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledPair, LabelledText
from tagwright.io.containers.delimited import (
    GUARD,
    OWN_HEADER,
    delimited_file_rows,
    delimiter_of,
    header_delimiter,
    is_formula,
)
from tagwright.io.containers.names import TEXT_HEADERS, is_known_name
from tagwright.io.containers.workbook import workbook_rows
from tagwright.io.formats.column_certainty import word_certainty
from tagwright.io.formats.format import Format, as_text_file, json_line
from tagwright.io.inputs import Certainty, Input
from tagwright.io.shapes.labels import survive_joining
from tagwright.io.shares import share_true

_TAB_OR_LINE_BREAK = re.compile(r"[\t\r\n]")


def _certainty(source: Input, *, has_tabs: bool) -> Certainty:
    """Lines of fields that are not one word and its tags."""
    if source.once(word_certainty) >= Certainty.REGULAR:
        return Certainty.NONE
    is_expected = _is_expected(source)
    is_telling = is_expected or _has_header(source)
    if not is_telling and not source.is_labelled:
        return Certainty.NONE
    delimiter = source.once(delimiter_of)
    found_tabs = delimiter == "\t"
    if found_tabs != has_tabs or not (delimiter or is_expected):
        return Certainty.NONE
    return Certainty.TELLING if is_telling else Certainty.REGULAR


def _is_expected(source: Input) -> bool:
    """Whether its name or the user's options say that it is a table."""
    reading = source.reading
    if source.suffix == ".csv" or reading.text_columns or reading.label_columns or reading.header is not None:
        return True
    return source.suffix == ".tsv" and (any("\t" in line for line in source.head) or is_known_name(source.first_line))


def _has_header(source: Input) -> bool:
    """A text to predict on may well start with words that name columns, so there the other lines must agree."""
    delimiter = header_delimiter(source)
    if not delimiter or source.is_labelled:
        return bool(delimiter)
    lines = source.filled_head
    is_bare = f"{delimiter} " not in lines[0] and delimiter != "|"
    return is_bare and len(lines) > 1 and share_true(delimiter in line for line in lines) > 0.9


def delimited_rows(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    """A formula gets the `GUARD` before it. Lists and dicts become JSON."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_written, row) for row in rows)
    return text.getvalue()


def _written(cell: object) -> object:
    if isinstance(cell, list | dict):
        return json_line(cell).rstrip("\n")
    return f"{GUARD}{cell}" if is_formula(cell) else cell


def _parts(corpus: Corpus[LabelledText], delimiter: str) -> Iterator[str]:
    """Labels are joined by bars, unless only lists in JSON would read back the same."""
    is_listed = not survive_joining(corpus)
    rows = [
        [*example.texts, list(example.labels) if is_listed else "|".join(example.labels)] for example in corpus.examples
    ]
    text_count = len(corpus.examples[0].texts)
    header = [*TEXT_HEADERS[:text_count], "label"]
    if any(example.scores for example in corpus.examples):
        header.append("score")
        for row, example in zip(rows, corpus.examples, strict=True):
            row.append(f"{min(example.scores):.4f}" if example.scores else "")
    cells = [cell for row in rows for cell in row if isinstance(cell, str)]
    could_pass_for_rows = delimiter == "\t" and any(map(_TAB_OR_LINE_BREAK.search, cells))
    if could_pass_for_rows or any(map(is_formula, cells)):
        header[0] = OWN_HEADER
        rows = [list(map(_told_from_guard, row)) for row in rows]
    yield delimiter.join(header) + "\r\n" + delimited_rows(rows, delimiter)


def _told_from_guard(cell: str | list[str]) -> str | list[str]:
    """A user's own apostrophe before a formula gets a guard too, which reading takes off again."""
    is_like_guarded = isinstance(cell, str) and cell.startswith(GUARD) and is_formula(cell.lstrip(GUARD))
    return f"{GUARD}{cell}" if is_like_guarded else cell


def _format(name: str, delimiter: str) -> Format:
    write = as_text_file(partial(_parts, delimiter=delimiter))
    certainty = partial(_certainty, has_tabs=delimiter == "\t")
    return Format(name, delimited_file_rows, certainty, writers={LabelledText: write, LabelledPair: write})


CSV = _format("csv", ",")
TSV = _format("tsv", "\t")
WORKBOOK = Format("xlsx", workbook_rows, suffixes=(".xlsx", ".xlsm", ".xls", ".ods"))
