"""A sentence's words beside its tags: as lists, or with spaces between them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import TAG_NAMES, TEXT_NAMES, WORD_NAMES, first_named, is_named
from tagwright.io.containers.rows import Rows
from tagwright.io.inputs import Input, expecting_fields, string
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.texts import is_word_list_column, sentences_in, text_columns, word_list_column
from tagwright.io.shares import share_true
from tagwright.io.tags import are_span_tags, is_prefixed, tagged_sentences, usual_counts

DOCUMENT_ID = "document_id"
_IGNORED = -100  # PyTorch's number for a tag that is left out of the loss.


def claim(rows: Rows) -> Claim | None:
    """Columns of span tags, and columns that have as many tags as each row has words."""
    answers = rows.possible_answers()
    with_spans = [name for name in answers if not is_named(name, WORD_NAMES) and _holds_span_tags(rows, name)]
    aligned = _aligned_columns(rows, answers, with_spans)
    if rows.has_likely_classes():  # Lemmas beside a class are no tags.
        aligned = [name for name in aligned if is_named(name, TAG_NAMES)]
    columns = list(dict.fromkeys([*with_spans, *aligned]))
    return Claim(columns, partial(_read, rows, columns, with_spans)) if columns else None


def _aligned_columns(rows: Rows, answers: list[str], with_spans: list[str]) -> list[str]:
    """Those with a tag for each word, whether the words are listed or have spaces between them."""
    if listed := word_list_column(rows, with_spans):
        lists = [name for name in answers if name != listed and _holds_flat_lists(rows, name)]
        return [name for name in lists if _is_aligned(rows, listed, name) or is_named(name, TAG_NAMES)]
    if spaced := first_named(set(rows.columns) - set(with_spans), [*WORD_NAMES, *TEXT_NAMES, "1"]):
        return [name for name in answers if name != spaced and _holds_plain_tags(rows, spaced, name)]
    return []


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
    tags = list(chain.from_iterable(cells))
    with_several = share_true(len(items) > 1 for items in cells)
    if not with_several or not all(isinstance(tag, str | None) for tag in tags):
        return False
    counts = Counter(filter(None, tags))
    return are_span_tags(counts) and (with_several > 0.5 or any(map(is_prefixed, usual_counts(counts))))


def _holds_flat_lists(rows: Rows, column: str) -> bool:
    if values := rows.values(column):
        return all(map(_is_flat_list, values))
    return is_named(column, ["tags", "nertags"]) and any(cells.get(column) == [] for cells in rows.sample)


def _is_flat_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict | list) for item in _items(value))


def _is_aligned(rows: Rows, words: str, tags: str) -> bool:
    return share_true(len(_words(cells.get(words))) == len(_items(value)) for cells, value in rows.filled(tags)) >= 0.9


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
    if rows.source.reading.asks_for_tags or "".join(map(str, tags)).isupper():
        return True
    distinct_words = {str(word) for cells in rows.sample[:300] for word in _words(cells.get(words))}
    lengths_vary = len(set(map(len, cells))) > 1
    return lengths_vary and len(set(map(str, tags))) < len(distinct_words) / 2


class _Given(NamedTuple):
    """A sentence as its row has it."""

    words: list[str]
    tags: list[str | None]
    place: str
    document: int | str  # Its row's number, or the id that joins several rows.


def _read(rows: Rows, columns: list[str], with_spans: list[str]) -> Corpus[TaggedDocument]:
    source = rows.source
    source.used.update(["token_column", "tag_column", "text_columns", "label_columns", "scheme"])
    tags_at = _tag_column(rows, columns, with_spans)
    words_at = word_list_column(rows, columns) or first_named(set(rows.columns) - set(columns), WORD_NAMES)
    if not words_at or source.reading.text_columns:
        (words_at,) = text_columns(rows, False, columns)
    given = _given_sentences(rows, words_at, tags_at)
    words, tags = [each.words for each in given], [each.tags for each in given]
    sentences, scheme = tagged_sentences(words, tags, source.reading.scheme, lambda at, _: given[at].place)
    source.choices.append(f"words in {words_at}, {scheme} tags in {tags_at}")
    firsts = [at for at, each in enumerate(given) if at == 0 or each.document != given[at - 1].document]
    bounds = pairwise([*firsts, len(given)])
    return Corpus([TaggedDocument(sentences[first:last], place=given[first].place) for first, last in bounds], scheme)


def _given_sentences(rows: Rows, words_at: str, tags_at: str) -> list[_Given]:
    source = rows.source
    are_listed = is_word_list_column(rows, words_at)
    given = []
    for number, (place, cells, _) in enumerate(rows.filled_rows()):
        document = number if cells.get(DOCUMENT_ID) in (None, "") else str(cells[DOCUMENT_ID])
        with expecting_fields(place):
            tag_lists = _tag_lists(cells[tags_at])
            words_cell = decoded(cells[words_at])
            if are_listed and words_cell and isinstance(words_cell, str):
                raise TypeError(f"{words_cell!r:.40} is no list")
            word_lists = _fitting_words(words_cell, tag_lists, place)
            for words, tags in zip(word_lists, tag_lists, strict=True):
                if words:
                    given.append(_Given(list(map(string, words)), _named_tags(tags, place, source), place, document))
        if not any(word_lists):
            source.notes.add("rows without a text, left out", place)
    return given


def _named_tags(tags: list[Any], place: str, source: Input) -> list[str | None]:
    return [None if tag in (None, _IGNORED) else source.label(tag, place, needs_name=True) for tag in tags]


def _tag_column(rows: Rows, columns: list[str], with_spans: list[str]) -> str:
    entities = [name for name in with_spans if "chunk" not in name.lower()]
    named = first_named(columns, TAG_NAMES)
    choices = [named] if named and len(entities) <= 1 else entities or columns
    if len(choices) > 1 or len(rows.asked_answers()) > 1:
        raise TagwrightError(
            f"cannot tell which column has the tags; pass --label-column with one of {', '.join(columns):.300}",
            rows.source.path,
        )
    return choices[0]


def _fitting_words(cell: Any, tags: Sequence[Sequence[Any]], place: str) -> list[list[Any]]:
    """A text without spaces may have a tag for each character."""
    sentences = sentences_in(cell)
    lengths = list(map(len, tags))
    if list(map(len, sentences)) == lengths:
        return sentences
    if sentences == [[cell]] and [len(cell)] == lengths:
        return [list(cell)]
    raise TagwrightError(f"{sum(map(len, sentences))} tokens but {sum(lengths)} tags; give each token one tag", place)
