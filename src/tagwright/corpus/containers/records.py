"""JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from tagwright.corpus.containers.names import TEXT_NAMES, WORD_NAMES
from tagwright.corpus.containers.rows import Row, Rows, first_named
from tagwright.corpus.files import Source
from tagwright.corpus.inputs import Evidence, Input
from tagwright.errors import TagwrightError, require_extra

_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*(\[\s*("|$)|\{\s*("|$)|\]\s*$|$)|\[".*",\s*\{)')
_BETWEEN = re.compile(r"[\s,]*")


def json_evidence(source: Input) -> Evidence:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return Evidence.DECLARED
    first = next(iter(source.filled_head), "")
    if not first or not _JSON_START.match(first) or "\t" in first:
        return Evidence.NONE
    if source.is_labelled or source.reading.text_columns:
        return Evidence.DECLARED
    # A line to predict on may just happen to be JSON.
    has_text = first_named(re.findall(r'"(\w+)"\s*:', first), [*TEXT_NAMES, *WORD_NAMES])
    return Evidence.DECLARED if has_text and _is_whole(first) else Evidence.NONE


def json_rows(source: Input) -> Rows:
    """JSON Lines stream. One array, or values that take several lines, are read whole."""
    values = _line_values(source) if _has_record_lines(source) else _values(source)
    return Rows(source, (row for place, value in values for row in _rows_in(value, place)))


def _has_record_lines(source: Input) -> bool:
    """The first line may well be the bad one, or too long to have been looked at."""
    first, *others = [line.strip() for line in source.filled_head[:5]] or [""]
    if first in ("", "{") or (first[0] == "[" and not re.match(r'\[\s*"', first)):
        return False
    if source.suffix == ".json":
        return _is_whole(first)
    return not others or any(line[0] in "{[" and _is_whole(line) for line in [first, *others])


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
    text, decoder = source.text().rstrip(), json.JSONDecoder()
    is_array = text.lstrip()[:1] + text[-1:] == "[]"
    at, end = text.find("[") + 1 if is_array else 0, len(text) - is_array
    line, counted, records = 1, 0, 0
    while (between := _BETWEEN.match(text, at)) and (at := between.end()) < end:
        line, counted, records = line + text.count("\n", counted, at), at, records + 1
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise TagwrightError(_invalid(error), source.path, getattr(error, "lineno", line)) from None
        yield f"{source.path}:{line} (record {records})", value


def _invalid(error: Exception) -> str:
    return f"is not valid JSON: {getattr(error, 'msg', error)}"


def _rows_in(value: Any, place: str) -> Iterator[Row]:
    if isinstance(value, Row):
        yield value
    elif _is_spacy_example(value):
        yield Row(place, {"text": value[0]} | value[1])
    elif not isinstance(value, dict):
        yield Row(place, {}, 'this record is not like {"text": ...}; correct it')
    elif wrapped := _wrapped_examples(value):
        for number, example in enumerate(wrapped, 1):
            yield from _rows_in(example, f"{place} (example {number})") if example else []
    else:
        yield Row(place, value)


def _is_spacy_example(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict)


def _wrapped_examples(record: dict[str, Any]) -> list[Any]:
    """Some tools put all their examples in one object, such as {"classes": [...], "annotations": [...]}."""
    names = [*TEXT_NAMES, *WORD_NAMES]
    if "text" in record or first_named(record, names) or any(isinstance(v, str) and " " in v for v in record.values()):
        return []
    lists = [
        value
        for value in record.values()
        if isinstance(value, list)
        and any(_is_spacy_example(item) or (isinstance(item, dict) and first_named(item, names)) for item in value[:10])
    ]
    return lists[0] if len(lists) == 1 and not isinstance(record.get("data"), dict) else []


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
