"""Spans of raw text as tools and people write them, to spans that mean what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.notes import Notes
from tagwright.core.spans import UNKNOWN, Span
from tagwright.errors import TagwrightError
from tagwright.io.counting import Counting, note_doubts, own_counting, usual_counting
from tagwright.io.edges import has_same_words, trimmed
from tagwright.io.inputs import Input
from tagwright.io.overlaps import apart
from tagwright.io.spelling import one_spelling

_EDITED = "was the text edited after labelling?"


def span_corpus(documents: Sequence[TaggedDocument], source: Input) -> Corpus[TaggedDocument]:
    """Its spans count code points, come in order, lie apart, and have no space at their edges."""
    notes = source.notes
    is_predicted = any(span.is_scored for document in documents for span in document.spans)
    documents = one_spelling(documents, notes)
    usual = usual_counting(documents)
    if not usual.utf16:
        note_doubts(documents, notes)
    mended = []
    for document in documents:
        spans = list(_mended_spans(document, own_counting(document, usual), notes))
        mended.append(replace(document, spans=apart(spans, document.text or "", document.place, notes)))
    return Corpus(mended, is_predicted=is_predicted)


def _mended_spans(document: TaggedDocument, counting: Counting, notes: Notes) -> Iterator[Span]:
    text, place = document.text or "", document.place
    for given, span in zip(document.spans, counting.spans(document), strict=True):
        covered = text[span.start : span.end]
        if not 0 <= span.start <= span.end <= len(text):
            message = f"the span {given.start}-{given.end} is not within the text's {len(text)} characters"
            raise TagwrightError(f"{message}; {_EDITED}", place)
        if span.text and not has_same_words(covered, span.text):
            message = f"the span {given.start}-{given.end} covers {covered!r:.60}, not {span.text!r:.60} as it says"
            raise TagwrightError(f"{message}; {_EDITED}", place)
        if given != span:
            notes.add(f"spans whose offsets {counting}, mended", place, covered)
        elif span.text and covered.split() != span.text.replace("\\n", " ").split():
            notes.add("spans whose quote differs by an invisible character, mended", place, covered)
        inner = trimmed(span, text)
        if inner.start == inner.end:
            notes.add("spans of nothing but space, left out", place)
            continue
        if inner.identity != span.identity and span.label != UNKNOWN:
            notes.add("spans with a space at their edge, trimmed", place, covered)
        yield inner


def joined_tags(documents: list[TaggedDocument]) -> list[TaggedDocument]:
    """Where every span is one word with its tag, such as `B-PER` or `I-PER`, the spans that those spell."""
    prefixes = {span.label[:2] for document in documents for span in document.spans}
    if "I-" not in prefixes or not prefixes <= {"B-", "I-"}:
        return documents
    return [replace(document, spans=_spelled_spans(document)) for document in documents]


def _spelled_spans(document: TaggedDocument) -> list[Span]:
    text = document.text or ""
    spans: list[Span] = []
    for word in sorted(document.spans, key=lambda word: word.start):
        is_next = bool(spans) and not text[spans[-1].end : word.start].strip()
        if is_next and word.label == f"I-{spans[-1].label}":
            spans[-1] = spans[-1]._replace(end=word.end, text="")
        else:
            spans.append(word._replace(label=word.label[2:]))
    return spans
