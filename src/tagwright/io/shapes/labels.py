"""A text or a pair of texts, beside its labels."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import labelled
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import LABEL_NAMES, SPAN_NAMES, TEXT_NAMES, first_named
from tagwright.io.containers.rows import Cells, Rows
from tagwright.io.inputs import expecting_fields
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.texts import is_word_list_column, text_columns, text_in

_UNDECIDED = ("-", "-1")  # SNLI's and Hugging Face's labels for a pair that its annotators disagreed on.
_SEPARATORS = "|;,#"
_FRACTION = re.compile(r"-?\d+[.,]0*[1-9]\d*")
_WHOLE = re.compile(r"\s*(-?\d+)\.0+\s*")  # As pandas writes a column of integers that has gaps.
_BITS = (0, 1, "0", "1")
_YES, _NO = ("1", "true", "yes", "x"), ("0", "false", "no", "")


def claim(rows: Rows, taken: Container[str]) -> Claim | None:
    """Columns whose cells are classes, lists of classes, or a number for each class."""
    text = first_named(rows.columns, TEXT_NAMES)
    asked, answers = rows.asked_answers(), [name for name in rows.possible_answers() if name not in taken]
    columns = [name for name in answers if (asked or name != text) and all(map(is_labels, rows.values(name)))]
    if len(columns) < len(asked) or not columns:
        return None
    if not asked and not first_named(columns, LABEL_NAMES):
        unread = [name for name in answers if name not in columns and name != text]
        has_records = any(isinstance(value, list) for name in unread for value in rows.values(name))
        if has_records or first_named(unread, [*LABEL_NAMES, *SPAN_NAMES]):  # The labels are there, not in an id.
            return None
    return Claim([], partial(_read, rows, columns, taken))


def is_labels(value: Any) -> bool:
    if isinstance(value, dict):
        return "choices" in value or all(isinstance(share, int | float) for share in value.values())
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
    choices = [name for name, its in values.items() if its and not _are_measures(rows.values(name))]
    repeating = [name for name in choices if len(values[name]) < max(3, 0.7 * len(rows.values(name)))]
    if len(choices) > 1 and not rows.text_of:
        choices = [name for name in choices if name in repeating or name == known] or choices
    if len(choices) != 1:
        remedy = f"pass --label-column with one of {', '.join(choices or others):.300}" if others else "add one"
        if sum(its <= {"0", "1", "0.0", "1.0"} for its in values.values()) > 1:
            remedy += ", or once for each column of 1 and 0"
        raise TagwrightError(f"cannot tell which column has the labels; {remedy}", rows.source.path)
    return choices


def _are_measures(values: list[Any]) -> bool:
    """With a comma, a few may be lists of numbered classes."""
    fractions = [value for value in map(str, values) if _FRACTION.fullmatch(value)]
    return any("." in value for value in fractions) or 2 * len(fractions) > len(values)


def _read(rows: Rows, columns: list[str], taken: Container[str]) -> Corpus:
    source = rows.source
    is_pair = source.reading.task == TaskName.PAIR if source.reading.labels_texts else None
    answers = rows.asked_answers() or (rows.answers if rows.text_of else [])
    texts = text_columns(rows, is_pair, [name for name in rows.columns if name in taken or name in answers])
    labels = _label_columns(rows, columns, texts)
    if labels[0] in rows.text_of and len(texts) == 1 and not source.reading.text_columns:
        texts = [rows.text_of[labels[0]]]
    are_word_lists = [is_word_list_column(rows, name) for name in texts]
    places, its_texts, cells = [], [], []
    for place, row, _ in rows.filled_rows():
        with expecting_fields(place):
            given = [text_in(row, name, is_listed) for name, is_listed in zip(texts, are_word_lists, strict=True)]
            cell = _ticked(row, labels, place) if labels[1:] else decoded(row.get(labels[0]))
        if "".join(given).strip():
            places.append(place)
            its_texts.append([text.replace("\r\n", "\n") for text in given] if rows.is_table else given)
            cells.append(cell)
        else:
            source.notes.add("rows without a text, left out", place)
    separator = _separator_in((cell for cell in cells if isinstance(cell, str)), source.reading.several_labels)
    hot_length = _multi_hot_length(cells)
    undecided = _UNDECIDED[:1] if 10 * (cells.count("-1") + cells.count(-1)) > len(cells) else _UNDECIDED
    source.choices.append(f"texts in column {' and '.join(texts)}, labels in column {', '.join(labels)}")
    if separator:
        source.choices.append(f"several labels in a cell, with {separator} between")
    documents = []
    for place, given, cell in zip(places, its_texts, cells, strict=True):
        if len(given) == 2 and str(cell) in undecided:
            source.notes.add(f"pairs with the label {cell}, left out", place)
            continue
        with expecting_fields(place):
            listed = _hot_places(cell, hot_length, place) if hot_length else _listed(cell, separator)
            names = list(dict.fromkeys(source.label(label, place) for label in listed))
        documents.append(labelled(given, names, place))
    # Where each label is answered with yes or no, a text without any is an example, not unfinished work.
    denies_all = any(isinstance(cell, dict) and cell and not _listed(cell, "") for cell in cells)
    has_several = rows.has_several_labels or bool(labels[1:]) or hot_length > 0 or denies_all
    return Corpus(documents, is_predicted=rows.is_predicted, has_several_labels=has_several)


def _ticked(row: Cells, columns: Sequence[str], place: str) -> list[str]:
    answers = {name: str(row[name] or 0).strip().lower().removesuffix(".0") for name in columns}
    if odd := [answer for answer in answers.values() if answer not in (*_YES, *_NO)]:
        raise TagwrightError(f"with several label columns each holds 1 or 0, not {odd[0]!r:.40}; choose one", place)
    return [name for name, answer in answers.items() if answer in _YES]


def _multi_hot_length(cells: list[Any]) -> int:
    """That of cells like [1, 0, 1], with a place for each label, if nearly all are so. Otherwise 0."""
    filled = [cell for cell in cells if cell not in (None, "")]
    lengths = Counter(len(cell) for cell in filled if isinstance(cell, list) and all(item in _BITS for item in cell))
    length, count = lengths.most_common(1)[0] if lengths else (0, 0)
    return length if length > 1 and 10 * count >= 9 * len(filled) else 0


def _hot_places(cell: Any, length: int, place: str) -> list[int]:
    if not (isinstance(cell, list) and len(cell) == length and all(item in _BITS for item in cell)):
        raise TagwrightError(
            f"the labels {cell!r:.40} are not {length} times 1 or 0, as the others are; correct them", place
        )
    return [at for at, bit in enumerate(cell) if int(bit)]


def _listed(cell: Any, separator: str) -> list[Any]:
    if isinstance(cell, dict):  # Label Studio's choices, or spaCy's categories.
        cell = cell["choices"] if "choices" in cell else [label for label, share in cell.items() if share >= 0.5]
    elif isinstance(cell, str):
        parts = cell.split(separator) if separator else [cell]
        cell = [whole[1] if (whole := _WHOLE.fullmatch(part)) else part for part in parts]
    items = (item["label"] if _is_label_record(item) else item for item in (cell if isinstance(cell, list) else [cell]))
    return [item for item in items if item is not None and item == item and str(item).strip()]  # NaN is not itself.


def _separator_in(cells: Iterable[str], expects_several: bool = False) -> str:
    """One between labels. Unlike a class named `Home|Garden`, labels also come alone, or first as well as last."""
    distinct = {cell.strip() for cell in cells}
    for separator in _SEPARATORS:
        joined = [[part.strip() for part in c.split(separator)] for c in distinct if separator in c.strip(separator)]
        parts = {part for its in joined for part in its}
        come_alone = len(parts - distinct) < min(len(parts), len(joined))
        if separator == "|":
            change_places = {its[0] for its in joined} & {its[-1] for its in joined}
            come_alone = bool(parts & distinct or change_places or expects_several)
        if joined and (come_alone or (expects_several and separator in ";,")):
            return separator
    return ""


def survive_joining(corpus: Corpus) -> bool:
    """Whether each text's labels read back the same from a string with bars between them."""
    separator = _separator_in("|".join(document.labels) for document in corpus.examples)
    if any(len(document.labels) > 1 for document in corpus.examples):
        return separator == "|" and not any("|" in label for label in corpus.labels)
    return not separator
