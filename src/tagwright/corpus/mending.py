"""Marks and labels as tools and people write them, to marks and labels that mean what they say."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tagwright.corpus.examples import UNKNOWN, Document, Mark
from tagwright.corpus.notes import Notes
from tagwright.corpus.tags import folded
from tagwright.errors import TagwrightError
from tagwright.text.characters import DIGIT, KINDS, MARK, code_points

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Fewer spans that stop one letter short may well be meant that way.
_LEAST_INCLUSIVE = 3


class _Counting(NamedTuple):
    """One way in which a tool may count characters."""

    utf16: bool = False
    crlf: bool = False
    inclusive: bool = False

    def __str__(self) -> str:
        names = ["count UTF-16 units", "count CRLF as one character", "include their end"]
        return " and ".join(name for name, holds in zip(names, self, strict=True) if holds)

    def marks(self, document: Document) -> list[Mark]:
        text, marks = document.text or "", [m._replace(end=m.end + self.inclusive) for m in document.marks]
        if self.utf16:
            pairs = [match.start() + before for before, match in enumerate(_ASTRAL.finditer(self._seen(text)))]
            marks = [_moved(mark, pairs, -1) for mark in marks]
        if self.crlf:
            breaks = [match.start() - before for before, match in enumerate(re.finditer("\r\n", text))]
            marks = [_moved(mark, breaks, 1) for mark in marks]
        return marks

    def _seen(self, text: str) -> str:
        return text.replace("\r\n", "\n") if self.crlf else text


_COUNTINGS = [
    _Counting(utf16, crlf, ends) for ends in (False, True) for crlf in (False, True) for utf16 in (False, True)
]


def _moved(mark: Mark, places: list[int], step: int) -> Mark:
    start, end = (offset + step * bisect_left(places, offset) for offset in mark[:2])
    return mark._replace(start=start, end=end)


def in_utf16(marks: Sequence[Mark], text: str) -> list[Mark]:
    pairs = [match.start() for match in _ASTRAL.finditer(text)]
    return [_moved(mark, pairs, 1) for mark in marks]


def _same_words(left: str, right: str) -> bool:
    return left.split() == right.replace("\\n", " ").split() or left.split() == right.split()


def _fits(mark: Mark, text: str) -> bool:
    """Whether a mark covers its quote or, if it has none, whole words."""
    if not 0 <= mark.start < mark.end <= len(text):
        return False
    covered = text[mark.start : mark.end]
    if mark.quote is not None:
        return covered == mark.quote or (_same_words(covered, mark.quote) and covered == covered.strip())
    around = (
        text[mark.start - 1 : mark.start].rjust(1) + covered[0] + covered[-1] + text[mark.end : mark.end + 1].ljust(1)
    )
    before, first, last, after = KINDS[code_points(around)].tolist()
    is_cut = (before <= MARK and first <= DIGIT) or (last <= MARK and after <= DIGIT)
    return not is_cut and covered == covered.strip()


def _misfits(documents: Iterable[Document], counting: _Counting) -> int:
    return sum(not _fits(mark, document.text or "") for document in documents for mark in counting.marks(document))


def _counting_of(documents: Sequence[Document]) -> _Counting:
    """The usual one, unless another leaves at most half as many misfits in the documents that it changes."""
    best, most_mended = _Counting(), 0
    if _misfits(documents, best):
        for counting in _COUNTINGS[1:]:
            changed = [document for document in documents if counting.marks(document) != list(document.marks)]
            before, after = _misfits(changed, _Counting()), _misfits(changed, counting)
            is_quoted = any(mark.quote for document in changed for mark in document.marks)
            least = _LEAST_INCLUSIVE if counting.inclusive and not is_quoted else 1
            if 2 * after <= before and before - after >= max(least, most_mended + 1):
                best, most_mended = counting, before - after
    return best


def _note_doubts(documents: Sequence[Document], notes: Notes) -> None:
    """Without quotes, and above all without spaces between words, two countings may fit equally well."""
    utf16 = _Counting(utf16=True)
    unquoted = (d for d in documents if all(mark.quote is None for mark in d.marks) and _ASTRAL.search(d.text or ""))
    changed = [document for document in unquoted if utf16.marks(document) != list(document.marks)]
    if _misfits(changed, utf16) <= _misfits(changed, _Counting()):
        for document in changed:
            notes.add("texts whose offsets are read as characters, but may count an emoji as two", document.place)


def mended_marks(documents: Sequence[Document], notes: Notes) -> list[Document]:
    """Marks that count code points, in order, apart, and with no space at their edges."""
    usual, mended = _counting_of(documents), []
    if not usual.utf16:
        _note_doubts(documents, notes)
    for document in documents:
        text, counting = document.text or "", usual
        if any(mark.quote is not None for mark in document.marks) and _misfits([document], usual):
            counting = min([usual, *_COUNTINGS], key=lambda other: _misfits([document], other))
        marks = []
        for given, mark in zip(document.marks, counting.marks(document), strict=True):
            covered = text[mark.start : mark.end]
            if not 0 <= mark.start <= mark.end <= len(text):
                message = f"the span {given.start}-{given.end} is not within the text's {len(text)} characters"
                raise TagwrightError(f"{message}; was the text edited after labelling?", document.place)
            if mark.quote is not None and not _same_words(covered, mark.quote):
                message = (
                    f"the span {given.start}-{given.end} covers {covered!r:.60}, not {mark.quote!r:.60} as it says"
                )
                raise TagwrightError(f"{message}; was the text edited after labelling?", document.place)
            if given != mark:
                notes.add(f"spans whose offsets {counting}, mended", document.place, covered)
            if not covered.strip():
                notes.add("spans of nothing but space, left out", document.place)
                continue
            if covered != covered.strip() and mark.label != UNKNOWN:
                notes.add("spans with a space at their edge, trimmed", document.place, covered)
            start, end = mark.end - len(covered.lstrip()), mark.start + len(covered.rstrip())
            marks.append(mark._replace(start=start, end=end, quote=None))
        mended.append(replace(document, marks=_apart(marks, document, notes)))
    return mended


def _apart(marks: list[Mark], document: Document, notes: Notes) -> list[Mark]:
    """Of marks that overlap, the longest is kept, and of equally long ones the first."""
    text = document.text or ""
    kept, is_taken = [], bytearray(len(text))
    for mark in sorted(dict.fromkeys(marks), key=lambda mark: (mark.label == UNKNOWN, mark.start - mark.end)):
        if is_taken.find(1, mark.start, mark.end) < 0:
            is_taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            kept.append(mark)
        elif mark.label == UNKNOWN:  # What the decided marks leave of it.
            gaps = re.compile(b"\0+").finditer(is_taken, mark.start, mark.end)
            kept += [mark._replace(start=gap.start(), end=gap.end()) for gap in gaps]
        else:
            detail = f"{text[mark.start : mark.end]} ({mark.label})"
            notes.add("spans that overlap a longer or earlier one, left out", document.place, detail)
    return sorted(kept, key=lambda mark: mark.start)


def one_spelling(documents: Sequence[Document], notes: Notes, known: Iterable[str] = ()) -> list[Document]:
    """Labels that differ only in case or Unicode form become the one that is `known`, or else the commonest."""
    counts = Counter(label for d in documents for label in (*d.labels, *(mark.label for mark in d.marks)))
    spellings = {folded(label): label for label, _ in reversed(counts.most_common())}
    spellings |= {folded(label): label for label in known}
    if all(spellings[folded(label)] == label for label in counts):
        return list(documents)

    def spelled(label: str, place: str) -> str:
        if (usual := spellings[folded(label)]) != label:
            notes.add(f"labels {label!r}, read as {usual!r}", place)
        return usual

    return [
        replace(
            document,
            labels=list(dict.fromkeys(spelled(label, document.place) for label in document.labels)),
            marks=[mark._replace(label=spelled(mark.label, document.place)) for mark in document.marks],
        )
        for document in documents
    ]
