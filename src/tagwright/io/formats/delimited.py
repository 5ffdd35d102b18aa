"""CSV, TSV and workbooks."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import partial

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.io.containers.delimited import (
    GUARD,
    GUARDED_HEADER,
    delimited_file_rows,
    delimiter_of,
    header_delimiter,
    is_formula,
)
from tagwright.io.containers.names import is_known_name
from tagwright.io.containers.workbook import workbook_rows
from tagwright.io.formats.columns import word_evidence
from tagwright.io.formats.format import Format, as_text_file, json_line
from tagwright.io.inputs import Evidence, Input
from tagwright.io.shapes.labels import survive_joining


def _evidence(has_tabs: bool, source: Input) -> Evidence:
    """Lines of fields that are not one word and its tags."""
    if source.once(word_evidence) >= Evidence.REGULAR:
        return Evidence.NONE
    reading = source.reading
    has_cells = any("\t" in line for line in source.head) or any(map(is_known_name, source.filled_head[:1]))
    is_named = source.suffix == ".csv" or (source.suffix == ".tsv" and has_cells)
    is_asked = bool(reading.text_columns or reading.label_columns or reading.header is not None)
    has_header = _has_header(source)
    if not (is_named or is_asked or has_header or source.is_labelled):
        return Evidence.NONE
    delimiter = source.once(delimiter_of)
    if has_tabs != (delimiter == "\t") or not (delimiter or is_named or is_asked):
        return Evidence.NONE
    return Evidence.TELLING if is_named or is_asked or has_header else Evidence.REGULAR


def _has_header(source: Input) -> bool:
    """A text to predict on may well start with words that name columns, so there the other lines must agree."""
    delimiter, lines = header_delimiter(source), source.filled_head
    if not delimiter or source.is_labelled:
        return bool(delimiter)
    is_bare = f"{delimiter} " not in lines[0] and delimiter != "|"
    return is_bare and len(lines) > 1 and 10 * sum(delimiter in line for line in lines) > 9 * len(lines)


def delimited_rows(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    """A formula gets the `GUARD` before it. Lists and dicts become JSON."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_written, row) for row in rows)
    return text.getvalue()


def _written(cell: object) -> object:
    if isinstance(cell, list | dict):
        return json_line(cell).rstrip("\n")
    return f"{GUARD}{cell}" if is_formula(cell) else cell


def _parts(delimiter: str, corpus: Corpus) -> Iterator[str]:
    """Labels are joined by bars, unless only lists in JSON would read back the same."""
    is_listed = not survive_joining(corpus)
    rows = [[*d.texts, list(d.labels) if is_listed else "|".join(d.labels)] for d in corpus.examples]
    header = ["text", "text_pair", "label"] if corpus.task is TaskName.PAIR else ["text", "label"]
    if any(is_formula(cell) for row in rows for cell in row):
        header[0], rows = GUARDED_HEADER, [list(map(_told_from_guard, row)) for row in rows]
    yield delimiter.join(header) + "\r\n" + delimited_rows(rows, delimiter)


def _told_from_guard(cell: str | list[str]) -> str | list[str]:
    """A user's own apostrophe before a formula gets a guard too, which reading takes off again."""
    is_like_guarded = isinstance(cell, str) and cell.startswith(GUARD) and is_formula(cell.lstrip(GUARD))
    return f"{GUARD}{cell}" if is_like_guarded else cell


_TEXTS = (TaskName.CLASSIFY, TaskName.PAIR)
CSV = Format(
    "csv", delimited_file_rows, partial(_evidence, False), write=as_text_file(partial(_parts, ",")), holds=_TEXTS
)
TSV = Format(
    "tsv", delimited_file_rows, partial(_evidence, True), write=as_text_file(partial(_parts, "\t")), holds=_TEXTS
)
WORKBOOK = Format("xlsx", workbook_rows, suffixes=(".xlsx", ".xlsm", ".xls", ".ods"))
