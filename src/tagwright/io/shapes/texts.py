"""Which columns hold the texts, or their words."""

from collections.abc import Container
from itertools import chain
from statistics import fmean
from typing import Any

from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import PAIR_NAMES, TEXT_NAMES, WORD_NAMES, first_named
from tagwright.io.containers.rows import Cells, Rows
from tagwright.io.containers.sheet import word_estimate
from tagwright.io.inputs import string


def text_columns(rows: Rows, is_pair: bool | None, taken: Container[str] = ()) -> list[str]:
    """One, or two for pairs. If `is_pair` is None, the columns decide that."""
    source, option = rows.source, "--text-column" if rows.source.is_labelled else "--column"
    if asked := source.reading.text_columns:
        if len(asked) > (1 if is_pair is False else 2) or (is_pair and len(asked) == 1):
            raise TagwrightError(f"give {option} {'twice' if is_pair else 'once'} here; only pairs have two texts")
        source.used.add("text_columns")
        return [rows.named(name) for name in asked]
    columns = [name for name in rows.columns if name not in taken]
    for names in [] if is_pair is False else PAIR_NAMES:
        if len(pair := [column for name in names if (column := first_named(columns, [name]))]) == 2:
            return pair
    if not is_pair and (known := first_named(columns, TEXT_NAMES) or word_list_column(rows, taken)):
        return [known]
    strings = {name: [row[name] for row in rows.sample if isinstance(row.get(name), str)] for name in columns}
    worded = {name: values for name, values in strings.items() if any(map(str.isalpha, chain.from_iterable(values)))}
    varied = {name: values for name, values in worded.items() if 10 * len(set(values)) > len(rows.sample)} or worded
    prose = [name for name, values in varied.items() if fmean(map(word_estimate, values)) >= 2.5]
    prose = prose or sorted(varied, key=lambda name: -sum(map(len, varied[name])))[:1]
    if is_pair is None:
        is_pair = len(prose) == 2 and rows.columns[0] == "1"
    if len(prose) != 1 + is_pair:
        choices = ", ".join(prose if prose[1:] else columns)
        remedy = f"pass {option}{' twice' * is_pair} with one of {choices:.300}" if choices else "add one"
        raise TagwrightError(f"cannot tell which column has the texts; {remedy}", source.path)
    return prose


def word_list_column(rows: Rows, taken: Container[str] = ()) -> str | None:
    """The one whose cells are lists of words, or lists of such sentences."""
    reading = rows.source.reading
    asked = [rows.named(name) for name in reading.text_columns[:1] or filter(None, [reading.token_column])]
    lists = [name for name in asked or rows.columns if name not in taken and is_word_list_column(rows, name)]
    return lists[0] if asked and lists else first_named(lists, [*WORD_NAMES, *TEXT_NAMES, "1"])


def is_word_list_column(rows: Rows, column: str) -> bool:
    values = rows.values(column)
    return 2 * sum(map(_is_word_list, values)) > len(values)


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and (isinstance(value[0], str) or _is_word_list(value[0]))


def sentences_in(cell: Any) -> list[list[Any]]:
    """Of a list of words or tags, a list of such lists, or a string with spaces between them."""
    value = decoded(cell)
    if isinstance(value, str):
        return [value.split()]
    if value is not None and not isinstance(value, list):
        raise TypeError(f"{value!r:.40} is no list")
    return value if value and all(isinstance(item, list) for item in value) else [value or []]


def text_in(cells: Cells, column: str, is_word_list: bool) -> str:
    """Listed words are joined by spaces, and their sentences by blank lines."""
    if is_word_list:
        return "\n\n".join(" ".join(words) for words in sentences_in(cells[column]))
    return "" if cells[column] is None else string(cells[column])
