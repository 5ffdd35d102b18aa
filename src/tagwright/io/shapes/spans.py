"""A text or its words, beside spans or beside mentions that have no offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from operator import itemgetter

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import UNKNOWN, UNSCORED, Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.names import LABEL_NAMES, SPAN_NAMES, TAG_NAMES, TEXT_NAMES, WORD_NAMES, first_named
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.inputs import Input, expecting_fields, string
from tagwright.io.mending import apart, covers_whole_words, joined_tags, mended_spans, one_spelling
from tagwright.io.reading import Offsets
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.labels import is_labels
from tagwright.io.shapes.span_entries import Entry, entries_in
from tagwright.io.shapes.span_units import Listed, offsets_of
from tagwright.io.shapes.texts import sentences_in, text_columns, text_in, word_list_column


def claim(rows: Rows) -> Claim | None:
    words = word_list_column(rows)
    answers = [name for name in rows.possible_answers() if name != words]
    columns = [name for name in answers if _lists_spans(rows, name)]
    columns = columns or _unreadable(rows, answers) or _empty(rows, answers)
    return Claim(columns, partial(_read, rows, columns)) if columns else None


def _unreadable(rows: Rows, answers: list[str]) -> list[str]:
    """A column that is named for spans and has records that are no labels. Reading it names what is wrong."""
    with_records = [name for name in answers if not all(map(is_labels, rows.values(name)))]
    if word_list_column(rows) or first_named(set(filter(rows.values, answers)) - set(with_records), LABEL_NAMES):
        return []
    return list(filter(None, [first_named(with_records, SPAN_NAMES)]))


def _empty(rows: Rows, answers: list[str]) -> list[str]:
    """A column of spans in which nothing was found to mark, if there are no other labels."""
    if first_named(filter(rows.values, answers), [*LABEL_NAMES, *TAG_NAMES]):
        return []
    empty = [name for name in answers if not rows.values(name) and any(c.get(name) in ([], "[]") for c in rows.sample)]
    return list(filter(None, [first_named(empty, SPAN_NAMES)]))


def _lists_spans(rows: Rows, column: str) -> bool:
    """Whether most cells parse as spans. Beside a column of classes, it takes more than words that the text has."""
    is_asked = bool(rows.asked_answers())
    is_expected = is_asked or bool(first_named([column], SPAN_NAMES))
    has_classes = not is_asked and rows.source.reading.task != TaskName.TAG and first_named(rows.classes(), LABEL_NAMES)
    parsed = found = 0
    for cells, value in rows.filled(column):
        try:
            entries = entries_in(value, rows.source.reading.span_keys)
        except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
            continue
        parsed += 1
        is_list = isinstance(value, list)
        if any(entry.start is not None for entry in entries):
            are_named = all(isinstance(entry.label, str) for entry in entries)
            found += is_expected or (is_list and (are_named or isinstance(value[0], dict)))
        elif entries and is_expected and is_list and isinstance(value[0], dict):
            found += 1
        elif (is_expected or is_list) and not has_classes:
            texts = [str(cell) for name, cell in cells.items() if name != column and _may_be_text(name, cell)]
            found += any(str(entry.facing(text).quote) in text for entry in entries for text in texts)
    return 2 * parsed >= len(rows.filled(column)) and 10 * found > parsed


def _may_be_text(column: str, cell: object) -> bool:
    return isinstance(cell, str) or bool(first_named([column], WORD_NAMES))


def _read(rows: Rows, columns: list[str]) -> Corpus:
    source = rows.source
    source.used.update(["label_columns", "text_columns", "span_keys"])
    distinct = {repr(rows.values(name)): name for name in reversed(columns)}
    if len(distinct) > 1 and not rows.asked_answers():
        remedy = f"pass --label-column with one of {', '.join(columns):.300}, or repeat it to join them"
        raise TagwrightError(f"has several sets of spans; {remedy}", source.path)
    columns = list(distinct.values())
    words_at = word_list_column(rows, columns)
    text_at = None if source.reading.text_columns else rows.text_of.get(columns[0])
    if words_at:
        text_at = first_named([name for name in rows.columns if name != words_at], TEXT_NAMES) or words_at
    text_at = text_at or text_columns(rows, False, columns)[0]
    listed = [_listed(row, text_at, words_at, columns, source) for row in rows.filled_rows()]
    offsets = offsets_of(listed, source, is_gliner=words_at == "tokenized_text")
    source.choices.append(f"texts in column {text_at}, spans of {offsets} in column {', '.join(columns)}")
    if offsets is Offsets.CHARACTERS:
        documents = [TaggedDocument(text=row.text, spans=list(_marks(row, source)), place=row.place) for row in listed]
        return span_corpus(joined_tags(documents), source)
    return _word_spans(listed, offsets is Offsets.WORDS_INCLUSIVE, source)


def span_corpus(documents: list[TaggedDocument], source: Input) -> Corpus:
    is_predicted = any(mark.is_scored for document in documents for mark in document.spans)
    return Corpus(mended_spans(one_spelling(documents, source.notes), source.notes), is_predicted=is_predicted)


def _listed(row: Row, text_at: str, words_at: str | None, columns: list[str], source: Input) -> Listed:
    with expecting_fields(row.place, "correct it, or name a span's keys with --span-keys START,END,LABEL"):
        cells = (decoded(row.cells.get(name)) for name in columns)
        entries = [entry for cell in cells for entry in entries_in(cell, source.reading.span_keys)]
        sentences = [list(map(string, words)) for words in sentences_in(row.cells[words_at])] if words_at else None
        text, firsts = (
            text_in(row.cells, text_at, text_at == words_at),
            list(accumulate(map(len, sentences or []), initial=0)),
        )
        entries = [_from_text_start(entry.facing(text), firsts) for entry in entries]
        return Listed(row.place, text, sentences, entries)


def _from_text_start(entry: Entry, firsts: list[int]) -> Entry:
    """`firsts` are the sentences' first words, and the end of the last."""
    if not entry.sentence or len(firsts) < 3 or entry.start is None or entry.end is None:
        return entry
    return entry._replace(start=entry.start + firsts[entry.sentence], end=entry.end + firsts[entry.sentence])


def _marks(row: Listed, source: Input) -> Iterator[Span]:
    mentions = set()
    for entry in row.entries:
        if entry.start is not None:
            is_quoted = entry.is_quote_exact or (entry.quote and entry.quote in row.text)
            span = source.span(entry.start, entry.end, entry.label, row.place)
            quote = entry.quote if entry.quote and is_quoted else ""
            yield span._replace(score=UNSCORED if entry.score is None else entry.score, text=quote)
        elif (mention := (str(entry.quote).strip(), source.label(entry.label, row.place))) not in mentions:
            mentions.add(mention)
            yield from _mentioned(*mention, row, source)


def _mentioned(quote: str, label: str, row: Listed, source: Input) -> list[Span]:
    """Every occurrence that is made of whole words."""
    marks, start = [], row.text.find(quote) if quote else -1
    while start >= 0:
        is_whole = covers_whole_words(start, start + len(quote), row.text)
        marks += [Span(start, start + len(quote), label)] if is_whole else []
        start = row.text.find(quote, start + (len(quote) if is_whole else 1))
    if not marks:
        source.notes.add("mentions that are not in their text as whole words, left out", row.place, quote)
    return marks


def _word_spans(rows: list[Listed], is_inclusive: bool, source: Input) -> Corpus:
    marked = [
        TaggedDocument(spans=[_word_mark(entry, is_inclusive, row, source) for entry in row.entries], place=row.place)
        for row in rows
    ]
    documents = []
    for row, document in zip(rows, one_spelling(marked, source.notes), strict=True):
        if words := row.words:
            marks = apart(document.spans, words, row.place, source.notes)
            bounds = accumulate(map(len, filter(None, row.sentences or [words])), initial=0)
            sentences = [_sentence(words, *edges, marks, row.place, source) for edges in pairwise(bounds)]
            documents.append(replace(document, sentences=sentences, spans=()))
        else:
            source.notes.add("rows without a text, left out", row.place)
    return Corpus(documents)


def _word_mark(entry: Entry, is_inclusive: bool, row: Listed, source: Input) -> Span:
    if entry.start is None or entry.end is None:
        raise TagwrightError(f"the span {entry.quote!r:.40} has no offsets, as the others have; add them", row.place)
    length = len(row.words)
    if not 0 <= entry.start < entry.end + is_inclusive <= length:
        message = f"the span {entry.start}-{entry.end} is not within the text's {length} words"
        raise TagwrightError(f"{message}; correct it, or check --offsets", row.place)
    return source.span(entry.start, entry.end + is_inclusive, entry.label, row.place)


def _sentence(words: list[str], first: int, last: int, marks: list[Span], place: str, source: Input) -> Sentence:
    chunks, unknown = [], list[int]()
    within = slice(bisect_right(marks, first, key=itemgetter(1)), bisect_left(marks, last, key=itemgetter(0)))
    for start, end, label, *_ in marks[within]:
        if first <= start and end <= last and label != UNKNOWN:
            chunks.append(Span(start - first, end - first, label))
            continue
        unknown += range(max(start, first) - first, min(end, last) - first)
        if first <= start < last and label != UNKNOWN:
            source.notes.add("spans that cross sentences, whose words count as unknown", place, words[start:end])
    return Sentence(words[first:last], chunks, unknown)
