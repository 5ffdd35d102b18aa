"""A sentence's words beside its tags: as lists, or with spaces between them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import LABEL_NAMES, TAG_NAMES, TEXT_NAMES, WORD_NAMES, first_named
from tagwright.io.containers.rows import Rows
from tagwright.io.inputs import expecting_fields, string
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.texts import is_word_list_column, sentences_in, text_columns, word_list_column
from tagwright.io.tags import are_span_tags, is_prefixed, tagged_sentences, usual_counts

DOCUMENT_ID = "document_id"
_IGNORED = -100  # PyTorch's mark for a tag that is left out of the loss.


def claim(rows: Rows) -> Claim | None:
    """Columns of span tags, and columns that have as many tags as each row has words."""
    answers = rows.possible_answers()
    with_spans = [name for name in answers if not first_named([name], WORD_NAMES) and _holds_span_tags(rows, name)]
    words = word_list_column(rows, with_spans)
    if words:
        lists = [name for name in answers if name != words and _holds_flat_lists(rows, name)]
        columns = [name for name in lists if _is_aligned(rows, words, name) or first_named([name], TAG_NAMES)]
    else:
        words = first_named(set(rows.columns) - set(with_spans), [*WORD_NAMES, *TEXT_NAMES, "1"])
        columns = [name for name in answers if words and name != words and _holds_plain_tags(rows, words, name)]
    if not (rows.asked_answers() or rows.source.reading.task == TaskName.TAG) and first_named(
        rows.classes(), LABEL_NAMES
    ):
        columns = [name for name in columns if first_named([name], TAG_NAMES)]  # Lemmas beside a class are no tags.
    columns = list(dict.fromkeys([*with_spans, *columns]))
    return Claim(columns, partial(_read, rows, columns, with_spans)) if columns else None


def _items(cell: Any) -> list[Any]:
    with suppress(TypeError):
        return list(chain.from_iterable(_tag_lists(cell)))
    return []


def _tag_lists(cell: Any) -> list[list[Any]]:
    """In a string, commas may stand between the tags."""
    value = decoded(cell)
    if isinstance(value, str) and "," not in value.split():
        value = value.replace(",", " ")
    return sentences_in(value)


def _holds_span_tags(rows: Rows, column: str) -> bool:
    cells = [_items(value) for value in rows.values(column)]
    if not any(len(items) > 1 for items in cells) or not all(isinstance(t, str | None) for t in chain(*cells)):
        return False
    counts = Counter(filter(None, chain(*cells)))
    has_several = 2 * sum(len(items) > 1 for items in cells) > len(cells)
    return are_span_tags(counts) and (has_several or any(map(is_prefixed, usual_counts(counts))))


def _holds_flat_lists(rows: Rows, column: str) -> bool:
    values = rows.values(column)
    if not values:
        return any(cells.get(column) == [] for cells in rows.sample) and bool(
            first_named([column], ["tags", "nertags"])
        )
    return all(
        isinstance(value, list) and not any(isinstance(t, dict | list) for t in _items(value)) for value in values
    )


def _is_aligned(rows: Rows, words: str, tags: str) -> bool:
    pairs = [(len(_words(cells.get(words))), len(_items(value))) for cells, value in rows.filled(tags)]
    return bool(pairs) and 10 * sum(left == right for left, right in pairs) >= 9 * len(pairs)


def _words(cell: Any) -> list[Any]:
    return list(chain.from_iterable(sentences_in(cell))) if isinstance(cell, str | list) else []


def _holds_plain_tags(rows: Rows, words: str, column: str) -> bool:
    """Beside a text. Unlike a second text of the same length, tags are few, or are numbers or capitals."""
    cells = [_items(value) for value in rows.values(column)]
    tags = [tag for items in cells for tag in items]
    if len(tags) < 2 * len(cells) or not _is_aligned(rows, words, column):
        return False
    if all(str(cells.get(words)).lower() == str(value).lower() for cells, value in rows.filled(column)):
        return False
    if rows.source.reading.task == TaskName.TAG or "".join(map(str, tags)).isupper():
        return True
    distinct_words = {str(word) for cells in rows.sample[:300] for word in _words(cells.get(words))}
    return len(set(map(len, cells))) > 1 and 2 * len(set(map(str, tags))) < len(distinct_words)


def _read(rows: Rows, columns: list[str], with_spans: list[str]) -> Corpus:
    source = rows.source
    source.used.update(["token_column", "tag_column", "text_columns", "label_columns", "scheme"])
    tags_at = _tag_column(rows, columns, with_spans)
    words_at = word_list_column(rows, columns) or first_named(set(rows.columns) - set(columns), WORD_NAMES)
    if not words_at or source.reading.text_columns:
        (words_at,) = text_columns(rows, False, columns)
    are_listed = is_word_list_column(rows, words_at)
    places, owners, words, tags = [], list[object](), [], []
    for number, (place, cells, _) in enumerate(rows.filled_rows()):
        with expecting_fields(place):
            given = _tag_lists(cells[tags_at])
            words_cell = decoded(cells[words_at])
            if are_listed and words_cell and isinstance(words_cell, str):
                raise TypeError(f"{words_cell!r:.40} is no list")
            sentences = _fitting_words(words_cell, given, place)
            for its_words, its_tags in zip(sentences, given, strict=True):
                if its_words:
                    words.append(list(map(string, its_words)))
                    tags.append(
                        [None if t in (None, _IGNORED) else source.label(t, place, needs_name=True) for t in its_tags]
                    )
                    places.append(place)
                    owners.append(number if cells.get(DOCUMENT_ID) in (None, "") else str(cells[DOCUMENT_ID]))
        if not any(sentences):
            source.notes.add("rows without a text, left out", place)
    tagged, scheme = tagged_sentences(words, tags, source.reading.scheme, lambda sentence, _: places[sentence])
    source.choices.append(f"words in {words_at}, {scheme} tags in {tags_at}")
    firsts = [at for at, owner in enumerate(owners) if not at or owner != owners[at - 1]]
    bounds = zip(firsts, [*firsts[1:], len(owners)], strict=False)
    return Corpus([TaggedDocument(tagged[first:last], place=places[first]) for first, last in bounds], scheme)


def _tag_column(rows: Rows, columns: list[str], with_spans: list[str]) -> str:
    entities = [name for name in with_spans if "chunk" not in name.lower()]
    named = None if entities[1:] else first_named(columns, TAG_NAMES)
    choices = [named] if named else entities or columns
    if len(choices) > 1 or len(rows.asked_answers()) > 1:
        raise TagwrightError(
            f"cannot tell which column has the tags; pass --label-column with one of {', '.join(columns):.300}",
            rows.source.path,
        )
    return choices[0]


def _fitting_words(cell: Any, tags: Sequence[Sequence[Any]], place: str) -> list[list[Any]]:
    """A text without spaces may have a tag for each character."""
    sentences, lengths = sentences_in(cell), list(map(len, tags))
    if list(map(len, sentences)) == lengths:
        return sentences
    if sentences == [[cell]] and [len(cell)] == lengths:
        return [list(cell)]
    raise TagwrightError(f"{sum(map(len, sentences))} tokens but {sum(lengths)} tags; give each token one tag", place)
