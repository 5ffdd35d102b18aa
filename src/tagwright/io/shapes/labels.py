"""A text or a pair of texts, beside its labels."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, labelled
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import LABEL_NAMES, SPAN_NAMES, TEXT_NAMES, first_named
from tagwright.io.containers.rows import Cells, Rows
from tagwright.io.inputs import expecting_fields
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.texts import is_word_list_column, text_columns, text_in
from tagwright.io.shares import commonest, share

_SEPARATORS = "|;,#"
_FRACTION = re.compile(r"-?\d+[.,]0*[1-9]\d*")
_WHOLE = re.compile(r"\s*(-?\d+)\.0+\s*")  # As pandas writes a column of integers that has gaps.
_BITS = (0, 1, "0", "1")
_YES, _NO = ("1", "true", "yes", "x"), ("0", "false", "no", "")


def claim(rows: Rows, taken: Container[str]) -> Claim | None:
    """Columns whose cells are classes, lists of classes, or a number for each class."""
    text = first_named(rows.columns, TEXT_NAMES)
    asked = rows.asked_answers()
    answers = [name for name in rows.possible_answers() if name not in taken and (asked or name != text)]
    columns = [name for name in answers if all(map(is_labels, rows.values(name)))]
    if len(columns) < len(asked) or not columns:
        return None
    if not asked and not first_named(columns, LABEL_NAMES):
        unread = [name for name in answers if name not in columns]
        has_records = any(isinstance(value, list) for name in unread for value in rows.values(name))
        if has_records or first_named(unread, [*LABEL_NAMES, *SPAN_NAMES]):  # The labels are there, not in an id.
            return None
    return Claim([], partial(_read, rows, columns, taken))


def is_labels(value: Any) -> bool:
    if isinstance(value, dict):
        return "choices" in value or all(isinstance(score, int | float) for score in value.values())
    if isinstance(value, list):
        return all(not isinstance(item, list | tuple | dict) or _is_label_record(item) for item in value)
    return True


def _is_label_record(item: Any) -> bool:
    """As in doccano's first exports. One with more numbers than its ids is a span."""
    if not isinstance(item, dict) or "label" not in item:
        return False
    others = (value for key, value in item.items() if key not in ("label", "user", "id", "document"))
    return not any(type(value) is int for value in others) and not item.keys() & {"text", "phrase", "word"}


def _label_columns(rows: Rows, columns: list[str], texts: Sequence[str]) -> list[str]:
    if asked := rows.asked_answers():
        rows.source.used.add("label_columns")
        return asked
    others = [name for name in columns if name not in texts]
    known = first_named(filter(rows.values, others), LABEL_NAMES) or first_named(others, LABEL_NAMES)
    if known and not rows.has_questions:
        return [known]
    values = {name: set(map(str, rows.values(name))) for name in others}
    choices = [name for name in others if values[name] and not _are_measures(rows.values(name))]
    repeating = [name for name in choices if len(values[name]) < max(3, 0.7 * len(rows.values(name)))]
    if len(choices) > 1 and not rows.text_of:
        choices = [name for name in choices if name in repeating or name == known] or choices
    if len(choices) != 1:
        remedy = f"pass --label-column with one of {', '.join(choices or others):.300}" if others else "add one"
        with_bits = [name for name in values if values[name] <= {"0", "1", "0.0", "1.0"}]
        if len(with_bits) > 1:
            remedy += ", or once for each column of 1 and 0"
        raise TagwrightError(f"cannot tell which column has the labels; {remedy}", rows.source.path)
    return choices


def _are_measures(values: list[Any]) -> bool:
    """With a comma, a few may be lists of numbered classes."""
    fractions = [value for value in map(str, values) if _FRACTION.fullmatch(value)]
    return any("." in value for value in fractions) or len(fractions) > len(values) / 2


class _Given(NamedTuple):
    """A row's texts, and the cell that has its labels in any form."""

    texts: list[str]
    cell: Any
    place: str


def _read(rows: Rows, columns: list[str], taken: Container[str]) -> Corpus[LabelledText]:
    source = rows.source
    texts_at, labels_at = _text_and_label_columns(rows, columns, taken)
    given = list(_given(rows, texts_at, labels_at))
    cells = [each.cell for each in given]
    separator = _separator_in((cell for cell in cells if isinstance(cell, str)), source.reading.several_labels)
    hot_length = _multi_hot_length(cells)
    undecided = _undecided_labels(cells)
    source.choices.append(f"texts in column {' and '.join(texts_at)}, labels in column {', '.join(labels_at)}")
    if separator:
        source.choices.append(f"several labels in a cell, with {separator} between")
    examples = []
    for texts, cell, place in given:
        if len(texts) == 2 and str(cell) in undecided:
            source.notes.add(f"pairs with the label {cell}, left out", place)
            continue
        with expecting_fields(place):
            listed = _hot_places(cell, hot_length, place) if hot_length else _listed(cell, separator)
            labels = list(dict.fromkeys(source.label(label, place) for label in listed))
        examples.append(labelled(texts, labels, place))
    # Where each label is answered with yes or no, a text without any is an example, not unfinished work.
    denies_all = any(isinstance(cell, dict) and cell and not _listed(cell, "") for cell in cells)
    has_several = rows.has_several_labels or len(labels_at) > 1 or hot_length > 0 or denies_all
    return Corpus(examples, is_predicted=rows.is_predicted, has_several_labels=has_several)


def _text_and_label_columns(rows: Rows, columns: list[str], taken: Container[str]) -> tuple[list[str], list[str]]:
    reading = rows.source.reading
    is_pair = reading.asks_for_pairs if reading.asks_for_classes else None
    answers = rows.asked_answers() or (rows.answers if rows.text_of else [])
    texts = text_columns(rows, is_pair, [name for name in rows.columns if name in taken or name in answers])
    labels = _label_columns(rows, columns, texts)
    if labels[0] in rows.text_of and len(texts) == 1 and not reading.text_columns:
        texts = [rows.text_of[labels[0]]]
    return texts, labels


def _given(rows: Rows, texts_at: list[str], labels_at: list[str]) -> Iterator[_Given]:
    text_forms = [(name, is_word_list_column(rows, name)) for name in texts_at]
    for place, cells, _ in rows.filled_rows():
        with expecting_fields(place):
            texts = [text_in(cells, name, is_word_list) for name, is_word_list in text_forms]
            cell = _ticked(cells, labels_at, place) if len(labels_at) > 1 else decoded(cells.get(labels_at[0]))
        if not "".join(texts).strip():
            rows.source.notes.add("rows without a text, left out", place)
            continue
        if rows.is_table:
            texts = [text.replace("\r\n", "\n") for text in texts]
        yield _Given(texts, cell, place)


def _undecided_labels(cells: list[Any]) -> list[str]:
    """For a pair that its annotators disagreed on, SNLI has - and Hugging Face -1. A common -1 is a class."""
    is_class = cells.count("-1") + cells.count(-1) > len(cells) / 10
    return ["-"] if is_class else ["-", "-1"]


def _ticked(row: Cells, columns: Sequence[str], place: str) -> list[str]:
    answers = {name: str(row[name] or 0).strip().lower().removesuffix(".0") for name in columns}
    if odd := [answer for answer in answers.values() if answer not in (*_YES, *_NO)]:
        raise TagwrightError(f"with several label columns each holds 1 or 0, not {odd[0]!r:.40}; choose one", place)
    return [name for name, answer in answers.items() if answer in _YES]


def _multi_hot_length(cells: list[Any]) -> int:
    """That of cells like [1, 0, 1], with a place for each label, if nearly all are so. Otherwise 0."""
    filled = [cell for cell in cells if cell not in (None, "")]
    lengths = Counter(len(cell) for cell in filled if isinstance(cell, list) and all(item in _BITS for item in cell))
    length = commonest(lengths, default=0)
    return length if length > 1 and share(lengths[length], len(filled)) >= 0.9 else 0


def _hot_places(cell: Any, length: int, place: str) -> list[int]:
    if not (isinstance(cell, list) and len(cell) == length and all(item in _BITS for item in cell)):
        raise TagwrightError(
            f"the labels {cell!r:.40} are not {length} times 1 or 0, as the others are; correct them", place
        )
    return [at for at, bit in enumerate(cell) if int(bit)]


def _listed(cell: Any, separator: str) -> list[Any]:
    if isinstance(cell, dict):  # Label Studio's choices, or spaCy's categories.
        cell = cell["choices"] if "choices" in cell else [label for label, score in cell.items() if score >= 0.5]
    elif isinstance(cell, str):
        cell = list(map(_without_decimals, cell.split(separator) if separator else [cell]))
    items = cell if isinstance(cell, list) else [cell]
    labels = (item["label"] if _is_label_record(item) else item for item in items)
    return [label for label in labels if label is not None and label == label and str(label).strip()]  # Nor NaN.


def _without_decimals(label: str) -> str:
    whole = _WHOLE.fullmatch(label)
    return whole[1] if whole else label


def _separator_in(cells: Iterable[str], expects_several: bool = False) -> str:
    """The one between labels, if there is one."""
    distinct = {cell.strip() for cell in cells}
    return next((separator for separator in _SEPARATORS if _separates(separator, distinct, expects_several)), "")


def _separates(separator: str, cells: set[str], expects_several: bool) -> bool:
    """Unlike the parts of a class named `Home|Garden`, labels also come alone, or first as well as last."""
    lists = [[part.strip() for part in cell.split(separator)] for cell in cells if separator in cell.strip(separator)]
    if not lists:
        return False
    if expects_several and separator in "|;,":
        return True
    labels = {label for its_labels in lists for label in its_labels}
    if separator == "|":
        change_places = {its_labels[0] for its_labels in lists} & {its_labels[-1] for its_labels in lists}
        return bool(labels & cells or change_places)
    never_alone = labels - cells
    return len(never_alone) < min(len(labels), len(lists))


def survive_joining(corpus: Corpus[LabelledText]) -> bool:
    """Whether each text's labels read back the same from a string with bars between them."""
    separator = _separator_in("|".join(example.labels) for example in corpus.examples)
    if any(len(example.labels) > 1 for example in corpus.examples):
        return separator == "|" and not any("|" in label for label in corpus.labels)
    return not separator
