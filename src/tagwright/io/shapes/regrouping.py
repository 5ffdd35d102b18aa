"""Rows whose parts lie differently from what the shapes read, put the usual way."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from tagwright.core.schemes import OUTSIDE
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import TAG_NAMES, WORD_NAMES, first_named
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.inputs import expecting_fields
from tagwright.io.shapes.span_entries import span_keys_in
from tagwright.io.shapes.texts import text_columns
from tagwright.io.tags import are_span_tags


def regrouped(rows: Rows) -> Rows:
    for column in rows.answers:
        if _has_tagged_words(rows, column):
            return Rows(rows.source, _unzipped(rows, column))
    keys = list(rows.source.reading.span_keys) or span_keys_in(rows.columns)
    if keys and set(keys) <= set(rows.columns) and all(str(value).isdecimal() for value in rows.values(keys[0])):
        return Rows(rows.source, _spans_by_text(rows, keys))
    return rows


def _word_and_tag(item: Any) -> tuple[Any, Any]:
    """Of ["Lima", "B-LOC"], ["Lima", "NNP", "B-LOC"] or {"word": "Lima", "tag": "B-LOC"}."""
    if isinstance(item, dict):
        word_key = first_named(item, [*WORD_NAMES, "text"]) or "word"
        tag_key = first_named(item, TAG_NAMES) or "tag"
        return item[word_key], item[tag_key]
    if not isinstance(item, list | tuple) or len(item) < 2:
        raise TypeError(f"{item!r:.40} is no word with its tag")
    return item[0], item[-1]


def _has_tagged_words(rows: Rows, column: str) -> bool:
    """Unlike mentions with their labels, they have span tags, or no text beside them."""
    try:
        pairs = [_word_and_tag(item) for value in rows.values(column) for item in value]
    except (LookupError, TypeError):
        return False
    if not pairs or not all(isinstance(part, str) for pair in pairs for part in pair):
        return False
    tags = Counter(tag for _, tag in pairs)
    return len(rows.columns) == 1 or (OUTSIDE in tags and are_span_tags(tags))


def _unzipped(rows: Rows, column: str) -> Iterator[Row]:
    for place, cells, _ in rows.filled_rows():
        with expecting_fields(place):
            pairs = [_word_and_tag(item) for item in decoded(cells[column])]
        others = {name: cell for name, cell in cells.items() if name != column}
        yield Row(place, others | {"tokens": [word for word, _ in pairs], "tags": [tag for _, tag in pairs]})


def _spans_by_text(rows: Rows, keys: list[str]) -> list[Row]:
    """From a row for each span. A text without any has empty cells."""
    rows.source.used.add("span_keys")
    (text,) = text_columns(rows, False, keys)
    texts: dict[str, Row] = {}
    for place, cells, _ in rows.filled_rows():
        with expecting_fields(place):
            row = texts.setdefault(cells[text], Row(place, {text: cells[text], "spans": []}))
            if cells[keys[0]] not in (None, ""):
                row.cells["spans"].append([cells[key] for key in keys])
    return list(texts.values())
