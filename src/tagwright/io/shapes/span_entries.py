"""The ways in which a cell may list spans."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from tagwright.io.containers.names import first_named, folded_name
from tagwright.io.inputs import string, whole_number

_START = re.compile(r"(?:char|offset|span|entity)?(?:start|begin|from)(?:offset|position|pos|char|idx|index)?|offset")
_END = re.compile(r"(?:char|offset|span|entity)?(?:end|stop|to)(?:offset|position|pos|char|idx|index)?")
_TOKEN_START = re.compile(r"(?:token|word)start|start(?:token|word)")
_TOKEN_END = re.compile(r"(?:token|word)end|end(?:token|word)")
_PAIR_KEYS = ["span", "pos", "position", "offsets", "offset", "range", "indices"]
_LABEL_KEYS = ["label", "labels", "type", "entitytype", "entitygroup", "tag", "category", "class", "ner", "entity"]
_QUOTE_KEYS = [
    "text",
    "entitytext",
    "phrase",
    "entityvalue",
    "mention",
    "word",
    "name",
    "surface",
    "entity",
    "span",
    "value",
]


class Entry(NamedTuple):
    """A span as its file gives it. A mention has a quote, but no start and no end."""

    start: int | None
    end: int | None
    label: object
    quote: str | None = None
    is_quote_exact: bool = False  # Under other keys than `text`, it may be a lemma, a synonym or word pieces.
    score: float | None = None
    sentence: int | None = None  # If its offsets count from the start of a sentence.
    counts_words: bool = False  # Whether its keys say so.

    def facing(self, text: str) -> "Entry":
        """Where a list or a dict leaves open which is the quote and which the label, the text has the quote."""
        if self.quote is not None and isinstance(self.label, str) and self.quote not in text and self.label in text:
            return self._replace(label=self.quote, quote=self.label)
        return self


class _Keys(NamedTuple):
    start: str | None
    end: str | None
    pair: str | None
    label: str | None
    quote: str | None


def entries_in(cell: Any, span_keys: Sequence[str]) -> list[Entry]:
    """Raises LookupError, TypeError or ValueError if the cell does not list spans."""
    if cell is None or cell == "" or cell != cell:  # The last is NaN.
        return []
    if isinstance(cell, dict):
        return _dict_entries(cell, span_keys)
    if not isinstance(cell, list | tuple):
        raise TypeError(f"{cell!r:.40} is no list of spans")
    entries = []
    for item in cell:
        if isinstance(item, dict):
            entries += _keyed_entries(item, span_keys)
        elif isinstance(item, list | tuple) and all(isinstance(inner, list | tuple | dict) for inner in item):
            entries += entries_in(item, span_keys)  # Grouped by sentence, or by the entity that they name.
        else:
            entries.append(_listed_entry(item))
    return entries


def _dict_entries(cell: dict[str, Any], span_keys: Sequence[str]) -> list[Entry]:
    """{"entities": [...]}, {"start": [...], "end": [...], ...}, {"LOC": ["Lima"]} or {"Lima": "LOC"}"""
    if "entities" in cell:
        return entries_in(cell["entities"], span_keys)
    if _keys(tuple(cell)).start:
        return entries_in([dict(zip(cell, each, strict=True)) for each in zip(*cell.values(), strict=True)], span_keys)
    if "choices" in cell:
        raise ValueError("these are classes")
    entries = []
    for key, value in cell.items():
        if isinstance(value, str):
            entries.append(Entry(None, None, value, key))
        elif isinstance(value, dict):  # {"LOC": {"Lima": [[3, 6]]}}
            entries += [_listed_entry([quote, *edges, key]) for quote, places in value.items() for edges in places]
        else:
            entries += [_listed_entry([item, key] if isinstance(item, str) else [*item, key]) for item in value or []]
    return entries


def _listed_entry(item: Any) -> Entry:
    """[start, end, label], [label, start, end], either with a quote, or [quote, label]"""
    match item:
        case [str() as quote, str() as label]:
            return Entry(None, None, label, quote)
        case [str() as quote, int() as start, int() as end, str() as label]:
            return Entry(start, end, label, quote)
        case [str() as label, int() as start, int() as end]:
            return Entry(start, end, label)
        case [start, end, label, str() as quote, *_]:
            return Entry(whole_number(start), whole_number(end), label, quote, is_quote_exact=True)
        case [start, end, label] | [start, end, str() as label, *_]:
            return Entry(whole_number(start), whole_number(end), label)
    raise TypeError(f"{item!r:.40} is no span")


@lru_cache(maxsize=256)
def _keys(keys: tuple[str, ...]) -> _Keys:
    def matching(*patterns: re.Pattern[str]) -> str | None:
        return next((key for pattern in patterns for key in keys if pattern.fullmatch(folded_name(key))), None)

    start, end = matching(_START, _TOKEN_START), matching(_END, _TOKEN_END)
    label = first_named(keys, _LABEL_KEYS)
    quote = first_named([key for key in keys if key != label], _QUOTE_KEYS)
    return _Keys(start, end, first_named(keys, _PAIR_KEYS), label, quote)


def span_keys_in(names: Sequence[str]) -> list[str]:
    """Those of a span's start, end and label, if all three are among these names."""
    keys = _keys(tuple(names))
    return [keys.start, keys.end, keys.label] if keys.start and keys.end and keys.label else []


def _keyed_entries(item: dict[str, Any], span_keys: Sequence[str]) -> list[Entry]:
    keys = _keys(tuple(item))
    if span_keys:
        keys = keys._replace(start=span_keys[0], end=span_keys[1], pair=None, label=span_keys[2])
    quote = item[keys.quote] if keys.quote and keys.quote != keys.label else None
    is_exact = keys.quote == "text" and not isinstance(quote, list)
    if quote is not None and not isinstance(quote, str):
        quote = string(quote) if is_exact else None
    start, end = _edges(item, keys)
    if start is None and quote is None:
        raise KeyError("start")
    if start is None and any(type(value) is int for key, value in item.items() if "id" not in key.lower()):
        raise KeyError("start")  # It has offsets, but under keys that are not known.
    labels = item[keys.label or "label"]
    score = item["score"] if isinstance(item.get("score"), float) else None
    sentence = whole_number(item["sent_id"]) if "sent_id" in item else None
    counts_words = bool(keys.start and _TOKEN_START.fullmatch(folded_name(keys.start)))
    return [
        Entry(start, end, label, quote, is_exact, score, sentence, counts_words)
        for label in (labels if isinstance(labels, list) else [labels])
    ]


def _edges(item: dict[str, Any], keys: _Keys) -> tuple[int | None, int | None]:
    pair = item[keys.pair] if keys.pair else None
    if isinstance(pair, list | tuple):
        start, end = pair[0] if len(pair) == 1 else pair
    elif keys.start and item[keys.start] is None:
        return None, None
    elif keys.start and not keys.end and "length" in item:
        start, end = item[keys.start], item[keys.start] + item["length"]
    elif keys.start:
        start, end = item[keys.start], item[keys.end or "end"]
    else:
        return None, None
    return whole_number(start), whole_number(end)
