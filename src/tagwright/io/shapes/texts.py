"""Which columns hold the texts, or their words."""

from collections.abc import Container
from itertools import chain
from statistics import fmean
from typing import Any

from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded, word_estimate
from tagwright.io.containers.names import PAIR_NAMES, TEXT_NAMES, WORD_NAMES, first_named
from tagwright.io.containers.rows import Cells, Rows
from tagwright.io.inputs import string
from tagwright.io.shares import share_true

_PROSE = 2.5  # The mean number of words from which a column holds texts.


def text_columns(rows: Rows, is_pair: bool | None, taken: Container[str] = ()) -> list[str]:
    """One, or two for pairs. If `is_pair` is None, the columns decide that."""
    option = "--text-column" if rows.source.is_labelled else "--column"
    if rows.source.reading.text_columns:
        return _asked_columns(rows, is_pair, option)
    columns = [name for name in rows.columns if name not in taken]
    named_pair = None if is_pair is False else _named_pair(columns)
    if named_pair:
        return named_pair
    named = None if is_pair else first_named(columns, TEXT_NAMES) or word_list_column(rows, taken)
    if named:
        return [named]
    prose = _prose_columns(rows, columns)
    if is_pair is None:
        has_no_header = rows.columns[:1] == ["1"]
        is_pair = len(prose) == 2 and has_no_header
    if len(prose) == (2 if is_pair else 1):
        return prose
    choices = ", ".join(prose if len(prose) > 1 else columns)
    options = f"{option} twice" if is_pair else option
    remedy = f"pass {options} with one of {choices:.300}" if choices else "add one"
    raise TagwrightError(f"cannot tell which column has the texts; {remedy}", rows.source.path)


def _asked_columns(rows: Rows, is_pair: bool | None, option: str) -> list[str]:
    asked = rows.source.reading.text_columns
    allowed = {True: [2], False: [1], None: [1, 2]}[is_pair]
    if len(asked) not in allowed:
        raise TagwrightError(f"give {option} {'twice' if is_pair else 'once'} here; only pairs have two texts")
    rows.source.used.add("text_columns")
    return [rows.named(name) for name in asked]


def _named_pair(columns: list[str]) -> list[str] | None:
    for first_name, second_name in PAIR_NAMES:
        first, second = first_named(columns, [first_name]), first_named(columns, [second_name])
        if first and second:
            return [first, second]
    return None


def _prose_columns(rows: Rows, columns: list[str]) -> list[str]:
    """Those with varied strings of several words or, failing that, the one with the most characters."""
    strings = {name: [row[name] for row in rows.sample if isinstance(row.get(name), str)] for name in columns}
    worded = [name for name in columns if any(map(str.isalpha, chain.from_iterable(strings[name])))]
    varied = [name for name in worded if len(set(strings[name])) > len(rows.sample) / 10] or worded
    prose = [name for name in varied if fmean(map(word_estimate, strings[name])) >= _PROSE]
    if prose or not varied:
        return prose
    return [max(varied, key=lambda name: sum(map(len, strings[name])))]


def word_list_column(rows: Rows, taken: Container[str] = ()) -> str | None:
    """The one whose cells are lists of words, or lists of such sentences."""

    def fits(column: str) -> bool:
        return column not in taken and is_word_list_column(rows, column)

    reading = rows.source.reading
    if reading.text_columns:
        asked = rows.named(reading.text_columns[0])
    elif reading.token_column:
        asked = rows.named(reading.token_column)
    else:
        return first_named(filter(fits, rows.columns), [*WORD_NAMES, *TEXT_NAMES, "1"])
    return asked if fits(asked) else None


def is_word_list_column(rows: Rows, column: str) -> bool:
    return share_true(map(_is_word_list, rows.values(column))) > 0.5


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and (isinstance(value[0], str) or _is_word_list(value[0]))


def sentences_in(cell: Any) -> list[list[Any]]:
    """Of a list of words or tags, a list of such lists, or a string with spaces between them."""
    value = decoded(cell)
    if isinstance(value, str):
        return [value.split()]
    if value is not None and not isinstance(value, list):
        raise TypeError(f"{value!r:.40} is no list")
    if not value:
        return [[]]
    return value if all(isinstance(item, list) for item in value) else [value]


def text_in(cells: Cells, column: str, is_word_list: bool) -> str:
    """Listed words are joined by spaces, and their sentences by blank lines."""
    if is_word_list:
        return "\n\n".join(" ".join(words) for words in sentences_in(cells[column]))
    return "" if cells[column] is None else string(cells[column])
