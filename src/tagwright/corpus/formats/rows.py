"""Rows of named or numbered cells, from a spreadsheet, JSON or Parquet, to labelled texts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import isnan
from statistics import fmean
from typing import Any

from tagwright.chain.schemes import OUTSIDE
from tagwright.corpus.examples import Document
from tagwright.corpus.formats.format import Input, expecting_fields, string
from tagwright.corpus.formats.table_roles import word_estimate
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError

Row = Mapping[str, Any]
# In order of preference, and without spaces or underscores.
_TEXT_NAMES = [
    *("text", "sentence", "review", "content", "document", "tweet"),
    *("comment", "commenttext", "message", "utterance", "body", "question"),
]
_PAIR_NAMES = [
    *[("text", "textpair"), ("premise", "hypothesis"), ("question", "sentence"), ("first", "second")],
    *[(noun + one, noun + two) for noun in ["sentence", "text", "question"] for one, two in [("1", "2"), ("a", "b")]],
]
_LABEL_NAMES = [
    *("label", "labels", "goldlabel", "class", "category", "categories"),
    *("sentiment", "intent", "target", "topic", "tags", "tag"),
]
_UNDECIDED = ("-", "-1")  # SNLI's and Hugging Face's labels for a pair that its annotators disagreed on.
_SEPARATORS = "|;,#"
_SAMPLE = 5000
_STRUCTURE = re.compile(r"""\s*(\[\s*[{(\[]|\{\s*['"])""")
_WHOLE = re.compile(r"\s*(-?\d+)\.0+\s*")  # As pandas writes a column of integers that has gaps.


def _plain(name: object) -> str:
    return re.sub(r"[\s_-]", "", str(name)).lower()


def is_known_name(name: str) -> bool:
    return _plain(name) in [*_TEXT_NAMES, *_LABEL_NAMES, *chain(*_PAIR_NAMES)]


def column_named(wanted: str | int, columns: Sequence[str], source: Input) -> str:
    """The column of that name or, failing that, of that number from 1."""
    if matches := [name for name in columns if name == wanted] or [n for n in columns if _plain(n) == _plain(wanted)]:
        return matches[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    raise TagwrightError(f"has no column {wanted!r}; its columns are {', '.join(columns):.300}", source.path)


def text_columns(sample: Sequence[Row], source: Input, option: str = "--text-column") -> list[str]:
    """One, or two for pairs."""
    columns, task = list(dict.fromkeys(chain.from_iterable(sample))), source.reading.task
    if asked := source.reading.text_columns:
        if len(asked) > 2:
            raise TagwrightError(f"give {option} once, or twice for pairs")
        return [column_named(name, columns, source) for name in asked]
    named = {_plain(name): name for name in columns}
    for pair in _PAIR_NAMES if task in (None, Task.PAIR) else []:
        if named.keys() >= set(pair):
            return [named[name] for name in pair]
    if task != Task.PAIR and (known := [named[name] for name in _TEXT_NAMES if name in named]):
        return known[:1]
    strings = {name: [row[name] for row in sample if isinstance(row.get(name), str)] for name in columns}
    worded = {name: values for name, values in strings.items() if any(map(str.isalpha, chain.from_iterable(values)))}
    varied = {name: values for name, values in worded.items() if 10 * len(set(values)) > len(sample)}
    prose = [name for name, values in varied.items() if fmean(map(word_estimate, values)) >= 2.5]
    prose = prose or sorted(varied, key=lambda name: -sum(map(len, varied[name])))[:1]
    is_pair = task == Task.PAIR or (task is None and len(prose) == 2 and columns[0] == "1")
    if len(prose) != 1 + is_pair:
        remedy = f"pass {option}{' twice' * is_pair} with one of {', '.join(columns):.300}"
        raise TagwrightError(f"cannot tell which column has the texts; {remedy}", source.path)
    return prose


def label_columns(sample: Sequence[Row], texts: Sequence[str], source: Input) -> list[str]:
    columns = list(dict.fromkeys(chain.from_iterable(sample)))
    if asked := source.reading.label_columns:
        return [column_named(name, columns, source) for name in asked]
    others = {_plain(name): name for name in columns if name not in texts}
    if known := [others[name] for name in _LABEL_NAMES if name in others]:
        return known[:1]
    values = {
        name: {str(row[name]) for row in sample if row.get(name) not in (None, "", [])} for name in others.values()
    }
    choices = [
        name for name, its in values.items() if its and not any(re.fullmatch(r"-?\d+[.,]0*[1-9]\d*", v) for v in its)
    ]
    if len(choices) > 1:
        choices = [name for name in choices if len(values[name]) < max(3, 0.7 * len(sample))]
    if len(choices) != 1:
        remedy = f"pass --label-column with one of {', '.join(others.values()):.300}" if others else "add one"
        raise TagwrightError(f"cannot tell which column has the labels; {remedy}", source.path)
    return choices


def labelled_texts(rows: Iterable[tuple[str, Row]], source: Input) -> Iterator[Document]:
    """From rows with their places. Columns are chosen on the first rows, and the rest stream."""
    start = list(islice(rows := iter(rows), _SAMPLE))
    if not start:
        return
    for place, row in start:
        if not isinstance(row, dict):
            raise TagwrightError('this record is not like {"text": ..., "label": ...}; pass --format', place)
    sample = [row for _, row in start]
    texts = text_columns(sample, source)
    labels = label_columns(sample, texts, source)
    cells = [str(row.get(labels[0])) for row in sample]
    _refuse_word_tags(cells, source)
    separator = _separator({cell for row in sample if isinstance(cell := row.get(labels[0]), str)})
    undecided = _UNDECIDED[:1] if 10 * cells.count("-1") > len(cells) else _UNDECIDED  # So common, -1 is a class.
    source.choices.append(f"texts in column {' and '.join(texts)}, labels in column {', '.join(labels)}")
    source.choices += [f"several labels in a cell, with {separator} between"] * bool(separator)
    for place, row in chain(start, rows):
        with expecting_fields(place):
            given = _labels(row, labels, separator or _SEPARATORS[0], place)
            if len(texts) == 2 and len(given) == 1 and str(given[0]) in undecided:
                source.notes.add(f"pairs with the label {given[0]}, left out", place)
                continue
            text, *partner = ("" if row[name] is None else string(row[name]) for name in texts)
            names = list(dict.fromkeys(source.label(label, place) for label in given))
        if "".join([text, *partner]).strip():
            yield Document(text=text, labels=names, partner=partner[0] if partner else None, place=place)
        else:
            source.notes.add("rows without a text, left out", place)


def _refuse_word_tags(cells: Sequence[str], source: Input) -> None:
    tags = [tag for cell in cells for tag in re.findall(r"""[^\s,'"\[\]]+""", cell)]
    if OUTSIDE in tags and 10 * sum(tag == OUTSIDE or tag[:2] in ("B-", "I-") for tag in tags) > 9 * len(tags):
        cause = "one tagged word a row" if len(tags) <= len(cells) else "the tags of a whole sentence in each row"
        remedy = "save it with a word, a tab and a tag on each line, and a blank line after each sentence"
        raise TagwrightError(f"has {cause}; {remedy}", source.path)


def _labels(row: Row, columns: Sequence[str], separator: str, place: str) -> list[object]:
    if len(columns) > 1:
        answers = {name: str(row[name] or 0).strip().lower().removesuffix(".0") for name in columns}
        if odd := [answer for answer in answers.values() if answer not in ("0", "1", "true", "false", "")]:
            raise TagwrightError(f"with several label columns each holds 1 or 0, not {odd[0]!r}", place)
        return [name for name, answer in answers.items() if answer in ("1", "true")]
    cell = row.get(columns[0])
    if isinstance(cell, dict):  # Several choices, in Label Studio's short export.
        cell = cell.get("choices", cell)
    elif isinstance(cell, str):
        if _STRUCTURE.match(cell):
            raise TagwrightError(f"the label {cell!r:.40} holds spans or other JSON; export the data as JSON", place)
        listed = re.fullmatch(r"\s*\[(['\"].*['\"]|\d[\d, ]*|)\]\s*", cell)  # As pandas writes lists.
        parts = [label.strip("'\" ") for label in listed[1].split(",")] if listed else cell.split(separator)
        cell = [whole[1] if (whole := _WHOLE.fullmatch(part)) else part for part in parts]
    given = cell if isinstance(cell, list) else [cell]
    return [
        label
        for label in given
        if label is not None and str(label).strip() and not (isinstance(label, float) and isnan(label))
    ]


def _separator(cells: set[str]) -> str:
    """One between labels, if many cells are made of few labels, some of which also come alone."""
    cells = {cell.strip() for cell in cells}
    for separator in _SEPARATORS:
        joined = [cell for cell in cells if separator in cell.strip(separator)]
        parts = {part.strip() for cell in joined for part in cell.split(separator)}
        if joined and (separator == "|" or len(parts - cells) < min(len(parts), len(joined))):
            return separator
    return ""


def row_of(document: Document, has_several: bool) -> dict[str, Any]:
    texts = dict(zip(["text", "text_pair"], document.texts, strict=False))
    return texts | {"label": list(document.labels) if has_several else next(iter(document.labels), None)}
