"""JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from tagwright.errors import TagwrightError, require_extra
from tagwright.io.containers.cells import word_estimate
from tagwright.io.containers.headers import asked_names
from tagwright.io.containers.names import TEXT_NAMES, WORD_NAMES, first_named, folded_name
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.files import Source
from tagwright.io.inputs import Certainty, Input, Peeked

_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*(\[\s*("|$)|\{\s*("|$)|\]\s*$|$)|\[".*",\s*\{)')
_BETWEEN = re.compile(r"[\s,]*")


def json_certainty(source: Input) -> Certainty:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return Certainty.DECLARED
    first = source.first_line
    if not _JSON_START.match(first) or "\t" in first:
        return Certainty.NONE
    if source.is_labelled or source.reading.text_columns:
        return Certainty.DECLARED
    # A line to predict on may just happen to be JSON.
    has_text = first_named(re.findall(r'"(\w+)"\s*:', first), [*TEXT_NAMES, *WORD_NAMES])
    are_objects = all(line.lstrip().startswith("{") for line in source.filled_head)
    return Certainty.DECLARED if has_text and are_objects and _is_whole(first) else Certainty.NONE


def json_rows(source: Input) -> Rows:
    """JSON Lines stream. One array, or values that take several lines, are read whole."""
    values = _line_values(source) if _has_record_lines(source) else _values(source)
    return Rows(source, (_row(value, place) for place, value in _unwrapped(values, source)))


def _has_record_lines(source: Input) -> bool:
    """The first line may well be the bad one, or too long to have been looked at."""
    first, *others = [line.strip() for line in source.filled_head[:5]] or [""]
    if first in ("", "{") or (first[0] == "[" and not _is_list_record(first, others)):
        return False
    if source.suffix == ".json":
        return _is_whole(first)
    return not others or any(line[0] in "{[" and _is_whole(line) for line in [first, *others])


def _is_list_record(first: str, others: list[str]) -> bool:
    """Whether a first line in square brackets is one record, rather than an array of them all."""
    return bool(re.match(r'\[\s*"', first) or (others and _is_whole(first)))


def _is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _line_values(source: Input) -> Iterator[tuple[str, Any]]:
    for place, line in source.placed_lines():
        try:
            yield place, json.loads(line)
        except (ValueError, RecursionError) as error:
            yield place, Row(place, {}, _invalid(error))


def _values(source: Input) -> Iterator[tuple[str, Any]]:
    """The items of one array, or values that follow one another."""
    text = source.text().rstrip()
    at, end = 0, len(text)
    if text.lstrip().startswith("[") and text.endswith("]"):
        at, end = text.find("[") + 1, end - 1
    decoder = json.JSONDecoder()
    line, counted_to = 1, 0
    for record in count(1):
        if between := _BETWEEN.match(text, at):
            at = between.end()
        if at >= end:
            return
        line += text.count("\n", counted_to, at)
        counted_to = at
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise TagwrightError(_invalid(error), source.path, getattr(error, "lineno", line)) from None
        yield f"{source.path}:{line} (record {record})", value


def _invalid(error: Exception) -> str:
    return f"is not valid JSON: {getattr(error, 'msg', error)}"


def _row(value: Any, place: str) -> Row:
    if isinstance(value, Row):
        return value
    if _is_spacy_example(value):
        return Row(place, {"text": value[0]} | value[1])
    if isinstance(value, list) and value and all(isinstance(pair, list) and len(pair) > 1 for pair in value):
        return Row(place, {"1": value})  # A sentence of words with their tags.
    if isinstance(value, dict):
        return Row(place, value)
    return Row(place, {}, 'this record is not like {"text": ...}; correct it')


def _is_spacy_example(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict)


def _unwrapped(values: Iterator[tuple[str, Any]], source: Input) -> Iterator[tuple[str, Any]]:
    """A file of one object may hold all the examples inside it."""
    peeked = Peeked(values, lambda _: 1 / 2)  # Two values show whether the first is alone.
    if len(peeked.start) != 1 or peeked.fault:
        return iter(peeked)
    _, record = peeked.start[0]
    if isinstance(record, dict):
        examples = _by_column(record) or _inner_list(record, [*TEXT_NAMES, *WORD_NAMES, *asked_names(source)])
        if examples:
            return ((f"{source.path} (example {at})", each) for at, each in enumerate(examples, 1) if each)
    return iter(peeked)


def _by_column(record: dict[str, Any]) -> list[Any]:
    """As pandas and datasets write a table: {"text": [...], "label": [...]}, or with a dict for each column."""
    columns = [list(value.values()) if isinstance(value, dict) else value for value in record.values()]
    if not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return []
    rows = [dict(zip(record, cells, strict=True)) for cells in zip(*columns, strict=True)]
    text = first_named(record, TEXT_NAMES)
    has_texts = text and any(isinstance(row[text], str) and word_estimate(row[text]) > 1 for row in rows)
    return rows if has_texts else []


def _inner_list(record: dict[str, Any], text_names: list[str]) -> list[Any]:
    """As in {"classes": [...], "annotations": [...]}. A text's own spans quote it, and are no such list."""
    if first_named(record, map(folded_name, text_names)) or isinstance(record.get("data"), dict):
        return []
    values = list(record.values())
    if len(values) == 1 and isinstance(values[0], dict):
        return _inner_list(values[0], text_names)
    own_texts = [value for value in values if isinstance(value, str)]

    def is_example(item: Any) -> bool:
        key = first_named(item, map(folded_name, text_names)) if isinstance(item, dict) else None
        return _is_spacy_example(item) or bool(key and not any(str(item[key]) in text for text in own_texts))

    lists = [value for value in values if isinstance(value, list) and any(map(is_example, value[:10]))]
    return lists[0] if len(lists) == 1 else []


@contextmanager
def parquet_file(path: Source) -> Iterator[Any]:
    require_extra("arrow", "pyarrow")
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise TagwrightError(f"cannot be read as Parquet: {error}", path) from None


def parquet_rows(source: Input) -> Rows:
    def rows() -> Iterator[Row]:
        with parquet_file(source.path) as file:
            names = _label_names(file.schema_arrow)
            records = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(1024))
            for number, cells in enumerate(records, 1):
                for column, name_of in names.items():
                    value = cells[column]
                    cells[column] = list(map(name_of.get, value)) if isinstance(value, list) else name_of.get(value)
                yield Row(f"{source.path} (row {number})", cells)

    return Rows(source, rows(), is_table=True)


def _label_names(schema: Any) -> dict[str, dict[int, str]]:
    """Hugging Face keeps the names of integer labels among the metadata."""
    about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    kinds = {
        name: kind[0] if isinstance(kind, list) else kind.get("feature", kind)
        for name, kind in about.get("info", {}).get("features", {}).items()
        if name in schema.names  # Metadata outlives a column that is dropped.
    }
    return {name: dict(enumerate(kind["names"])) for name, kind in kinds.items() if "names" in kind}
