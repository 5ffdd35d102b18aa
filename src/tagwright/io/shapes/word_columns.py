"""Which column of a table of words is which."""

import re
from collections import Counter

from tagwright.core.schemes import OUTSIDE, split_tag
from tagwright.errors import TagwrightError
from tagwright.io.containers.columns import CONLLU_WIDTH, Table
from tagwright.io.containers.names import GUESS_NAMES, TAG_NAMES, WORD_NAMES
from tagwright.io.tags import are_span_tags, is_prefixed

FORM, UPOS, MISC = 1, 3, 9  # Columns of CoNLL-U.
WORD_NUMBER = re.compile(r"\d+([-.:]\d+)?")
PLAIN_TAG = re.compile(r"[^a-z0-9]+")
_KEYED_TAG = re.compile(r"(?:^|\|)(?:([^|=]+)=)?(?:O|[BIESLU]-[^|]+)(?=\||$)")


def token_column(table: Table, asked: int | None = None, tags: int | None = None, *, is_tagged: bool = False) -> int:
    """`asked` and `tags` are the user's choices, which count from 1."""
    if asked is not None:
        return _checked(table, asked)
    if named := table.named(WORD_NAMES) or table.named(["text"]):
        return named[0]
    if is_conllu(table):
        return FORM
    # The words are in the first column after the ids, or in the second if the tags come first.
    first = _id_columns(table, spare=2 if is_tagged else 1)
    second = first + 1
    tags_at = None if tags is None else tags - 1
    if second == table.width or tags_at == second:
        return first
    return second if tags_at == first or _has_tags_before_words(table, first) else first


def _has_tags_before_words(table: Table, column: int) -> bool:
    """Whether this column has tags, and the next has words."""
    left, right = table.values(column), table.values(column + 1)
    if are_span_tags(right):
        return False
    if are_span_tags(left):
        return True
    are_last = table.width == column + 2
    are_far_fewer = len(right) > 3 * len(left) + 20
    only_left_looks_plain = _look_plain(left) and not _look_plain(right)
    return are_last and (are_far_fewer or (only_left_looks_plain and 1 < len(left) <= len(right)))


def _look_plain(values: Counter[str]) -> bool:
    return all(map(PLAIN_TAG.fullmatch, values)) and "".join(values).isupper()


def tag_column(table: Table, asked: int | None, words: int) -> int:
    if asked is not None:
        return _checked(table, asked)
    if is_conllu(table):
        return _conllu_tag_column(table)
    values = {at: table.values(at) for at in range(_id_columns(table, spare=2), table.width) if at != words}
    with_spans = [at for at in values if are_span_tags(values[at]) or _are_sparse_tags(values[at])]
    # Phrases beside entities are CoNLL-2003's layout, and a column of nothing but O adds nothing.
    choices = [at for at in with_spans if not _are_phrase_tags(values[at])] or with_spans
    choices = [at for at in choices if values[at].keys() != {OUTSIDE}] or choices[-1:]
    if len(choices) > 1:
        choices = [at for at in choices if at not in table.named(GUESS_NAMES)] or choices
    elif not choices:
        choices = [at for at in values if len(values[at]) > 1 or len(values) == 1]
        choices = [at for at in table.named(TAG_NAMES) if at in choices] or choices
    if len(choices) != 1:
        options = " or ".join(f"--tag-column {at + 1} ({_some(values[at])})" for at in choices[:4]) or "--tag-column"
        raise TagwrightError(f"cannot tell which of {table.width} columns has the tags; pass {options}", table.path)
    return choices[0]


def _some(tags: Counter[str]) -> str:
    return ", ".join([f"{tag:.20}" for tag, _ in tags.most_common(4) if tag != OUTSIDE][:3])


def _are_sparse_tags(tags: Counter[str]) -> bool:
    """Span tags with `_` for the words between them."""
    given = tags.keys() - {"_"}
    return bool(given) and all(tag[1:2] == "-" and is_prefixed(tag) for tag in given)


def _are_phrase_tags(tags: Counter[str]) -> bool:
    return any(split_tag(tag)[1] == "NP" for tag in tags)


def _conllu_tag_column(table: Table) -> int:
    if table.values(UPOS).keys() == {"_"}:
        return MISC
    if entity_key(table) is not None:
        options = f"--tag-column {MISC + 1} for the spans, or --tag-column {UPOS + 1} for the parts of speech"
        raise TagwrightError(f"has parts of speech, and spans in its last column; pass {options}", table.path)
    return UPOS


def entity_key(table: Table) -> str | None:
    """The name under which CoNLL-U's last column has span tags, such as `NE` in `SpaceAfter=No|NE=B-PER`.

    It is empty for tags without one.
    """
    keys = Counter(key for cell in table.values(MISC) for key in _KEYED_TAG.findall(cell))
    return max(keys, key=lambda key: keys[key], default=None)


def gold_and_predicted_columns(table: Table, asked: int | None = None) -> tuple[int, int]:
    """The last two, unless a header or the columns' contents say otherwise."""
    predicted = (table.named(GUESS_NAMES) or [table.width - 1])[-1]
    if asked is not None:
        return _checked(table, asked), predicted
    if table.width == CONLLU_WIDTH + 1 and _id_columns(table, spare=2):
        return UPOS, predicted
    others = [at for at in range(table.width) if at != predicted]
    if are_span_tags(table.values(predicted)):
        others = [at for at in others if are_span_tags(table.values(at))] or others
    others = [at for at in table.named(TAG_NAMES) if at in others] or others
    return others[-1], predicted


def _checked(table: Table, number: int) -> int:
    if not 1 <= number <= table.width:
        raise TagwrightError(f"has no column {number}; its columns are 1 to {table.width}", table.path)
    return number - 1


def _id_columns(table: Table, spare: int) -> int:
    """How many leading columns only number the words or name their sentence, with `spare` columns left over."""
    for column in range(table.width - spare):
        sentences = table.column(column)
        is_constant = len(table.rows) > len(sentences) and all(len(set(values)) == 1 for values in sentences)
        is_id = is_constant or all(WORD_NUMBER.fullmatch(value) for values in sentences for value in values)
        if not is_id or are_span_tags(table.values(column)) or are_span_tags(table.values(column + 1)):
            return column
    return max(0, table.width - spare)


def is_conllu(table: Table) -> bool:
    if table.width != CONLLU_WIDTH or table.places:
        return False
    return all(table.rows[lines[0]][0] == "1" for lines in table.sentences())
