"""Tools count characters in different ways. This finds out which way a file's offsets count."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tagwright.core.examples import TaggedDocument
from tagwright.core.notes import Notes
from tagwright.core.spans import Span
from tagwright.io.edges import covers_whole_words, has_same_words, trimmed

ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # The characters that UTF-16 counts twice.
# Fewer spans that stop one letter short may well be meant that way.
_LEAST_INCLUSIVE = 3


class Counting(NamedTuple):
    """One way in which a tool may count characters."""

    utf16: bool = False
    crlf: bool = False
    inclusive: bool = False

    def __str__(self) -> str:
        names = ["count UTF-16 units", "count CRLF as one character", "include their end"]
        return " and ".join(name for name, holds in zip(names, self, strict=True) if holds)

    def spans(self, document: TaggedDocument) -> list[Span]:
        """Its spans in code points, if they were counted this way."""
        text = document.text or ""
        spans = list(document.spans)
        if self.inclusive:
            spans = [span._replace(end=span.end + 1) for span in spans]
        if self.utf16:
            seen = text.replace("\r\n", "\n") if self.crlf else text
            pairs = [match.start() + before for before, match in enumerate(ASTRAL.finditer(seen))]
            spans = [_moved(span, pairs, -1) for span in spans]
        if self.crlf:
            breaks = [match.start() - before for before, match in enumerate(re.finditer("\r\n", text))]
            spans = [_moved(span, breaks, 1) for span in spans]
        return spans

    def changes(self, document: TaggedDocument) -> bool:
        return self.spans(document) != list(document.spans)

    def misfits(self, documents: Iterable[TaggedDocument]) -> int:
        return sum(not _fits(span, document.text or "") for document in documents for span in self.spans(document))


_CODE_POINTS = Counting()
_COUNTINGS = [
    Counting(utf16, crlf, inclusive) for inclusive in (False, True) for crlf in (False, True) for utf16 in (False, True)
]


def in_utf16(spans: Sequence[Span], text: str) -> list[Span]:
    pairs = [match.start() for match in ASTRAL.finditer(text)]
    return [_moved(span, pairs, 1) for span in spans]


def usual_counting(documents: Sequence[TaggedDocument]) -> Counting:
    """Code points, unless another counting leaves at most half as many misfits in the documents that it changes."""
    best = _CODE_POINTS
    if not best.misfits(documents):
        return best
    most_mended = 0
    for counting in _COUNTINGS[1:]:
        changed = list(filter(counting.changes, documents))
        before, after = _CODE_POINTS.misfits(changed), counting.misfits(changed)
        mended = before - after
        is_quoted = any(map(_is_quoted, changed))
        is_needed = is_quoted or any(map(_cuts_words, changed))
        least = _LEAST_INCLUSIVE if counting.inclusive and not is_quoted else 1
        if is_needed and after <= before / 2 and mended >= least and mended > most_mended:
            best, most_mended = counting, mended
    return best


def own_counting(document: TaggedDocument, usual: Counting) -> Counting:
    """A document's quotes may show that it is counted unlike the others."""
    if _is_quoted(document) and usual.misfits([document]):
        return min([usual, *_COUNTINGS], key=lambda counting: counting.misfits([document]))
    return usual


def note_doubts(documents: Sequence[TaggedDocument], notes: Notes) -> None:
    """Without quotes, and above all without spaces between words, UTF-16 may fit as well as code points."""
    utf16 = Counting(utf16=True)
    unquoted = (document for document in documents if not _is_quoted(document))
    changed = [document for document in unquoted if ASTRAL.search(document.text or "") and utf16.changes(document)]
    if utf16.misfits(changed) <= _CODE_POINTS.misfits(changed):
        for document in changed:
            notes.add("texts whose offsets are read as characters, but may count an emoji as two", document.place)


def _moved(span: Span, places: list[int], step: int) -> Span:
    """Each edge moves a step for each of the places before it."""
    start = span.start + step * bisect_left(places, span.start)
    end = span.end + step * bisect_left(places, span.end)
    return span._replace(start=start, end=end)


def _is_quoted(document: TaggedDocument) -> bool:
    return any(span.text for span in document.spans)


def _fits(span: Span, text: str) -> bool:
    """Whether a span covers its quote or, if it has none, whole words."""
    if not span.text or not 0 <= span.start < span.end <= len(text):
        return covers_whole_words(span.start, span.end, text)
    covered = text[span.start : span.end]
    return covered == span.text or (has_same_words(covered, span.text) and covered == covered.strip())


def _cuts_words(document: TaggedDocument) -> bool:
    """A mere space at a span's edge is a common slip, and says nothing of how it counts."""
    text = document.text or ""
    for span in document.spans:
        if not 0 <= span.start <= span.end <= len(text):
            return True
        inner = trimmed(span, text)
        if not covers_whole_words(inner.start, inner.end, text):
            return True
    return False
