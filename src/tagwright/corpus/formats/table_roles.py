"""Which column of a table is which, and whether some lines are a table at all."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from tagwright.chain.schemes import OUTSIDE, split_tag
from tagwright.corpus.examples import UNKNOWN
from tagwright.corpus.files import Source, suffix_of
from tagwright.corpus.formats.table import CONLLU_WIDTH, GUESS_NAMES, TAG_NAMES, TOKEN_NAMES, Table, is_mark
from tagwright.errors import TagwrightError

_SUFFIXES = frozenset([".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes", ".bmes"])
UPOS = 3
_ID = re.compile(r"\d+([-.:]\d+)?")
_OPENING_TAG = re.compile(r"[BISU]-\S+")
_PLAIN_TAG = re.compile(r"[^a-z0-9]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese.
PROSE = 3  # A `mean_words` from which rows hold texts.


def word_estimate(text: str) -> float:
    """Scripts without spaces count a word for every three characters."""
    return max(len(text.split()), len(_UNSPACED.findall(text)) / 3)


def mean_words(rows: Sequence[Sequence[str]]) -> float:
    """In each row's longest field."""
    return fmean(max(map(word_estimate, row)) for row in rows)


def sentence_count(lines: Sequence[str]) -> int:
    return len(re.split(r"\n\n+", "\n".join(map(str.strip, lines)).strip()))


def is_column_file(path: Source, first_lines: list[str], *, words_alone: bool) -> bool:
    """Whether input to tag is a column file, if perhaps a faulty one. `words_alone` admits one word a line.

    Taking text for columns would drop most of it, so it takes more than lines of equal length.
    """
    if suffix_of(path) in _SUFFIXES:
        return True
    lines = first_lines[:1000]
    if any(map(is_mark, lines[:5])):
        return True
    rows = [line.split("\t" if "\t" in line.strip() else None) for line in lines if line.strip() and line[:2] != "# "]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or 4 * count < 3 * len(rows):
        return words_alone and width == 1 and count == len(rows) > 1
    columns = [Counter(row[column].strip() for row in rows if len(row) == width) for column in range(width)]
    if width == CONLLU_WIDTH and all(map(_ID.fullmatch, columns[0])) and "\t" in "".join(lines):
        return mean_words(rows) < PROSE
    for values in filter(_are_span_tags, columns):
        signs = [OUTSIDE in values, any(map(_OPENING_TAG.fullmatch, values)), values is columns[-1]]
        if sum(signs) >= 2:
            return True
    has_plain_tags = width <= 3 and all(map(_PLAIN_TAG.fullmatch, columns[-1]))
    return has_plain_tags and 1 < sentence_count(lines) < count / 2 and mean_words(rows) < PROSE


def token_column(table: Table, asked: int | None = None, tags: int | None = None, *, is_tagged: bool = False) -> int:
    """`asked` and `tags` are the user's choices, which count from 1."""
    if asked is not None:
        return _checked(table, asked)
    if named := table.named(TOKEN_NAMES):
        return named[0]
    first = _id_columns(table, spare=1 + is_tagged)
    if first + 1 == table.width or tags == first + 2 or is_conllu(table):
        return first
    left, right = _values(table, first), _values(table, first + 1)
    look_plain = [all(map(_PLAIN_TAG.fullmatch, values)) and "".join(values).isupper() for values in (left, right)]
    is_plain_first = len(right) > 3 * len(left) + 20 or (look_plain == [True, False] and len(right) >= len(left) > 1)
    is_tag_first = _are_span_tags(left) or (table.width == first + 2 and is_plain_first)
    return first + (tags == first + 1 or (is_tag_first and not _are_span_tags(right)))


def tag_column(table: Table, asked: int | None, words: int) -> int:
    if asked is not None:
        return _checked(table, asked)
    if is_conllu(table):
        return UPOS
    values = {at: _values(table, at) for at in range(_id_columns(table, spare=2), table.width) if at != words}
    with_spans = [at for at in values if _are_span_tags(values[at])]
    varied = [at for at in values if len(values[at]) > 1 or len(values) == 1]
    choices = with_spans or varied
    choices = [at for at in table.named(TAG_NAMES) if at in choices] or choices
    # Chunks and then entities is CoNLL-2003's layout. Two columns of the same tags are nested spans, or predictions.
    if len(choices) > 1 and with_spans and not values[choices[-1]].keys() <= values[choices[-2]].keys():
        return choices[-1]
    if len(choices) != 1:
        raise TagwrightError(f"cannot tell which of {table.width} columns has the tags; pass --tag-column", table.path)
    return choices[0]


def gold_and_predicted_columns(table: Table, asked: int | None = None) -> tuple[int, int]:
    """The last two, unless a header or the columns' contents say otherwise."""
    predicted = (table.named(GUESS_NAMES) or [table.width - 1])[-1]
    if asked is not None:
        return _checked(table, asked), predicted
    if table.width == CONLLU_WIDTH + 1 and _id_columns(table, spare=2):
        return UPOS, predicted
    others = [at for at in range(table.width) if at != predicted]
    if _are_span_tags(_values(table, predicted)):
        others = [at for at in others if _are_span_tags(_values(table, at))] or others
    return ([at for at in table.named(TAG_NAMES) if at in others] or others)[-1], predicted


def _checked(table: Table, number: int) -> int:
    if not 1 <= number <= table.width:
        raise TagwrightError(f"has no column {number}; its columns are 1 to {table.width}", table.path)
    return number - 1


def _values(table: Table, column: int) -> Counter[str]:
    return Counter(fields[column] for fields in table.rows.values())


def _are_span_tags(values: Counter[str]) -> bool:
    if len(values) > 1:
        values = Counter({tag: count for tag, count in values.items() if tag != UNKNOWN})
    prefixed = sum(count for tag, count in values.items() if split_tag(tag)[0] and (len(tag) > 1 or tag in "BI"))
    return 10 * (prefixed + values[OUTSIDE]) > 9 * values.total() or 2 * values[OUTSIDE] >= values.total()


def _id_columns(table: Table, spare: int) -> int:
    """How many leading columns only number the words or name their sentence, with `spare` columns left over."""
    for column in range(table.width - spare):
        sentences = table.column(column)
        is_constant = len(table.rows) > len(sentences) and all(len(set(values)) == 1 for values in sentences)
        is_id = is_constant or all(_ID.fullmatch(value) for values in sentences for value in values)
        if not is_id or _are_span_tags(_values(table, column)) or _are_span_tags(_values(table, column + 1)):
            return column
    return max(0, table.width - spare)


def is_conllu(table: Table) -> bool:
    return table.width == CONLLU_WIDTH and _id_columns(table, spare=2) == 1
