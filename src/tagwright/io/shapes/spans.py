"""A text or its words, beside spans or beside mentions that have no offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import UNKNOWN, UNSCORED, Span
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import (
    LABEL_NAMES,
    SPAN_NAMES,
    TAG_NAMES,
    TEXT_NAMES,
    WORD_NAMES,
    first_named,
    is_named,
)
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.edges import covers_whole_words
from tagwright.io.inputs import Input, expecting_fields, string
from tagwright.io.mending import joined_tags, span_corpus
from tagwright.io.overlaps import apart
from tagwright.io.reading import Offsets
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.labels import is_labels
from tagwright.io.shapes.span_entries import Entry, entries_in
from tagwright.io.shapes.span_units import Listed, offsets_of
from tagwright.io.shapes.texts import sentences_in, text_columns, text_in, word_list_column
from tagwright.io.shares import share_true
from tagwright.io.spelling import one_spelling


def claim(rows: Rows) -> Claim | None:
    words = word_list_column(rows)
    answers = [name for name in rows.possible_answers() if name != words]
    columns = [name for name in answers if _lists_spans(rows, name)]
    if not columns:
        named = _unreadable_column(rows, answers) or _empty_column(rows, answers)
        if named is None:
            return None
        columns = [named]
    return Claim(columns, partial(_read, rows, columns))


def _unreadable_column(rows: Rows, answers: list[str]) -> str | None:
    """One that is named for spans and has records that are no labels. Reading it names what is wrong."""
    with_records = [name for name in answers if not all(map(is_labels, rows.values(name)))]
    with_labels = [name for name in answers if rows.values(name) and name not in with_records]
    if word_list_column(rows) or first_named(with_labels, LABEL_NAMES):
        return None
    return first_named(with_records, SPAN_NAMES)


def _empty_column(rows: Rows, answers: list[str]) -> str | None:
    """One that is named for spans and lists none, if there are no other labels."""
    filled = [name for name in answers if rows.values(name)]
    if first_named(filled, [*LABEL_NAMES, *TAG_NAMES]):
        return None
    unfilled = [name for name in answers if name not in filled]
    with_lists = [name for name in unfilled if any(cells.get(name) in ([], "[]") for cells in rows.sample)]
    return first_named(with_lists, SPAN_NAMES)


def _lists_spans(rows: Rows, column: str) -> bool:
    """Whether most cells parse as spans. Beside a column of classes, it takes more than words that the text has."""
    is_expected = bool(rows.asked_answers()) or is_named(column, SPAN_NAMES)
    has_classes = rows.has_likely_classes()

    def are_spans(entries: list[Entry], value: Any, cells: Cells) -> bool:
        is_list = isinstance(value, list)
        lists_records = bool(entries) and is_list and isinstance(value[0], dict)
        if any(entry.start is not None for entry in entries):
            are_named = all(isinstance(entry.label, str) for entry in entries)
            return is_expected or lists_records or (is_list and are_named)
        if is_expected and lists_records:
            return True
        return (is_expected or is_list) and not has_classes and _are_in_a_text(entries, cells, column)

    answers = []  # For each cell that parses.
    for cells, value in rows.filled(column):
        try:
            entries = entries_in(value, rows.source.reading.span_keys)
        except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
            continue
        answers.append(are_spans(entries, value, cells))
    return len(answers) >= len(rows.filled(column)) / 2 and share_true(answers) > 0.1


def _are_in_a_text(mentions: list[Entry], cells: Cells, own_column: str) -> bool:
    """Whether any of them is found in another cell of their row."""
    others = ((name, cell) for name, cell in cells.items() if name != own_column)
    texts = [str(cell) for name, cell in others if isinstance(cell, str) or is_named(name, WORD_NAMES)]
    return any(str(mention.facing(text).quote) in text for mention in mentions for text in texts)


def _read(rows: Rows, columns: list[str]) -> Corpus[TaggedDocument]:
    source = rows.source
    source.used.update(["label_columns", "text_columns", "span_keys"])
    distinct = {repr(rows.values(name)): name for name in reversed(columns)}
    if len(distinct) > 1 and not rows.asked_answers():
        remedy = f"pass --label-column with one of {', '.join(columns):.300}, or repeat it to join them"
        raise TagwrightError(f"has several sets of spans; {remedy}", source.path)
    columns = list(distinct.values())
    words_at = word_list_column(rows, columns)
    text_at = _text_column(rows, columns, words_at)
    listed = [_listed(row, text_at, words_at, columns, source) for row in rows.filled_rows()]
    offsets = offsets_of(listed, source, is_gliner=words_at == "tokenized_text")
    source.choices.append(f"texts in column {text_at}, spans of {offsets} in column {', '.join(columns)}")
    if offsets is not Offsets.CHARACTERS:
        return _word_corpus(listed, offsets, source)
    documents = [TaggedDocument(text=row.text, spans=list(_text_spans(row, source)), place=row.place) for row in listed]
    return span_corpus(joined_tags(documents), source)


def _text_column(rows: Rows, span_columns: list[str], words_at: str | None) -> str:
    """Where there are only words, it is theirs."""
    if words_at:
        return first_named([name for name in rows.columns if name != words_at], TEXT_NAMES) or words_at
    declared = rows.text_of.get(span_columns[0])
    if declared and not rows.source.reading.text_columns:
        return declared
    return text_columns(rows, False, span_columns)[0]


def _listed(row: Row, text_at: str, words_at: str | None, columns: list[str], source: Input) -> Listed:
    with expecting_fields(row.place, "correct it, or name a span's keys with --span-keys START,END,LABEL"):
        cells = (decoded(row.cells.get(name)) for name in columns)
        entries = [entry for cell in cells for entry in entries_in(cell, source.reading.span_keys)]
        sentences = [list(map(string, words)) for words in sentences_in(row.cells[words_at])] if words_at else None
        text = text_in(row.cells, text_at, is_word_list=text_at == words_at)
        entries = [entry.facing(text) for entry in entries]
        if sentences and len(sentences) > 1:
            bounds = list(accumulate(map(len, sentences), initial=0))
            entries = [_from_text_start(entry, bounds) for entry in entries]
        return Listed(row.place, text, sentences, entries)


def _from_text_start(entry: Entry, bounds: list[int]) -> Entry:
    """`bounds` are the sentences' first words, and the end of the last."""
    if not entry.sentence or entry.start is None or entry.end is None:
        return entry
    return entry._replace(start=entry.start + bounds[entry.sentence], end=entry.end + bounds[entry.sentence])


def _text_spans(row: Listed, source: Input) -> Iterator[Span]:
    seen = set()
    for entry in row.entries:
        if entry.start is None:
            mention = (str(entry.quote).strip(), source.label(entry.label, row.place))
            if mention not in seen:
                seen.add(mention)
                yield from _mentioned(*mention, row, source)
            continue
        span = source.span(entry.start, entry.end, entry.label, row.place)
        quote = entry.quote or ""
        is_quoted = entry.is_quote_exact or quote in row.text
        yield span._replace(score=UNSCORED if entry.score is None else entry.score, text=quote if is_quoted else "")


def _mentioned(quote: str, label: str, row: Listed, source: Input) -> list[Span]:
    """Every occurrence that is made of whole words."""
    spans = []
    start = row.text.find(quote) if quote else -1
    while start >= 0:
        end = start + len(quote)
        if covers_whole_words(start, end, row.text):
            spans.append(Span(start, end, label))
            start = row.text.find(quote, end)
        else:
            start = row.text.find(quote, start + 1)
    if not spans:
        source.notes.add("mentions that are not in their text as whole words, left out", row.place, quote)
    return spans


def _word_corpus(rows: list[Listed], offsets: Offsets, source: Input) -> Corpus[TaggedDocument]:
    # Their spans count words, and stand in for a text's only until their labels have one spelling.
    given = [
        TaggedDocument(spans=[_word_span(entry, offsets, row, source) for entry in row.entries], place=row.place)
        for row in rows
    ]
    documents = []
    for row, document in zip(rows, one_spelling(given, source.notes), strict=True):
        if not row.words:
            source.notes.add("rows without a text, left out", row.place)
            continue
        spans = apart(document.spans, row.words, row.place, source.notes)
        lengths = [len(words) for words in row.sentences or [row.words] if words]
        bounds = accumulate(lengths, initial=0)
        sentences = [_sentence(row, first, last, spans, source) for first, last in pairwise(bounds)]
        documents.append(TaggedDocument(sentences, place=row.place))
    return Corpus(documents)


def _word_span(entry: Entry, offsets: Offsets, row: Listed, source: Input) -> Span:
    if entry.start is None or entry.end is None:
        raise TagwrightError(f"the span {entry.quote!r:.40} has no offsets, as the others have; add them", row.place)
    end = offsets.exclusive(entry.end)
    if not 0 <= entry.start < end <= len(row.words):
        message = f"the span {entry.start}-{entry.end} is not within the text's {len(row.words)} words"
        raise TagwrightError(f"{message}; correct it, or check --offsets", row.place)
    return source.span(entry.start, end, entry.label, row.place)


def _sentence(row: Listed, first: int, last: int, spans: list[Span], source: Input) -> Sentence:
    """The row's words `first:last`. Its spans are in order and apart."""
    earlier = bisect_right(spans, first, key=attrgetter("end"))
    begun = bisect_left(spans, last, key=attrgetter("start"))
    own = []
    unknown: list[int] = []
    for start, end, label, *_ in spans[earlier:begun]:
        if first <= start and end <= last and label != UNKNOWN:
            own.append(Span(start - first, end - first, label))
            continue
        unknown += range(max(start, first) - first, min(end, last) - first)
        if first <= start < last and label != UNKNOWN:
            words = row.words[start:end]
            source.notes.add("spans that cross sentences, whose words count as unknown", row.place, words)
    return Sentence(row.words[first:last], own, unknown)
