"""Marks and labels as tools and people write them, to marks and labels that mean what they say."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tagwright.core.examples import Example, TaggedDocument
from tagwright.core.notes import Notes
from tagwright.core.spans import UNKNOWN, Span
from tagwright.errors import TagwrightError
from tagwright.io.tags import folded
from tagwright.text.characters import DIGIT, KINDS, MARK, SPACE, code_points

AnyExample = TypeVar("AnyExample", bound=Example)

ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # The characters that UTF-16 counts twice.
_JOINER = "\u200d"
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

    def marks(self, document: TaggedDocument) -> list[Span]:
        text, marks = document.text or "", [m._replace(end=m.end + self.inclusive) for m in document.spans]
        if self.utf16:
            pairs = [match.start() + before for before, match in enumerate(ASTRAL.finditer(self._seen(text)))]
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


def _moved(mark: Span, places: list[int], step: int) -> Span:
    start, end = (offset + step * bisect_left(places, offset) for offset in mark[:2])
    return mark._replace(start=start, end=end)


def in_utf16(marks: Sequence[Span], text: str) -> list[Span]:
    pairs = [match.start() for match in ASTRAL.finditer(text)]
    return [_moved(mark, pairs, 1) for mark in marks]


def visible(text: str) -> str:
    """Without the characters that take no room: joiners, soft hyphens, marks of direction and the like."""
    return text if text.isascii() else "".join(char for char in text if unicodedata.category(char) != "Cf")


def _same_words(covered: str, quote: str) -> bool:
    words = visible(covered).split()
    return words == visible(quote).split() or words == visible(quote).replace("\\n", " ").split()


def _trimmed(mark: Span, text: str) -> Span:
    """Without the characters at its edges that belong to no word. If it has no others, it ends up empty."""
    start, end = mark.start, mark.end
    if start < end and not (text[start].isalnum() and text[end - 1].isalnum()):
        kept = (KINDS[code_points(text[start:end])] < SPACE).nonzero()[0]
        start, end = (start + int(kept[0]), start + int(kept[-1]) + 1) if len(kept) else (start, start)
    return mark._replace(start=start, end=end, text="")


def _is_joined(text: str, offset: int) -> bool:
    """Whether an offset falls between a letter and its accent, or inside an emoji of several parts."""
    return text[offset - 1] == _JOINER or (offset < len(text) and unicodedata.category(text[offset]) == "Mn")


def covers_whole_words(start: int, end: int, text: str) -> bool:
    if not 0 <= start < end <= len(text):
        return False
    if (text[start] + text[end - 1]).isalnum() and not (text[start - 1 : start] + text[end : end + 1]).strip():
        return True  # The usual case, which is quicker to see.
    around = text[start - 1 : start].rjust(1) + text[start] + text[end - 1] + text[end : end + 1].ljust(1)
    before, first, last, after = KINDS[code_points(around)].tolist()
    is_cut = (before <= MARK and first <= DIGIT) or (last <= MARK and after <= DIGIT) or _is_joined(text, end)
    return not is_cut and not (text[start].isspace() or text[end - 1].isspace())


def _fits(mark: Span, text: str) -> bool:
    """Whether a mark covers its quote or, if it has none, whole words."""
    if not mark.text or not 0 <= mark.start < mark.end <= len(text):
        return covers_whole_words(mark.start, mark.end, text)
    covered = text[mark.start : mark.end]
    return covered == mark.text or (_same_words(covered, mark.text) and covered == covered.strip())


def _cuts_words(mark: Span, text: str) -> bool:
    """A mere space at its edge is a common slip, and says nothing of how it counts."""
    return not 0 <= mark.start <= mark.end <= len(text) or not covers_whole_words(*_trimmed(mark, text)[:2], text)


def _misfits(documents: Iterable[TaggedDocument], counting: _Counting) -> int:
    return sum(not _fits(mark, document.text or "") for document in documents for mark in counting.marks(document))


def _counting_of(documents: Sequence[TaggedDocument]) -> _Counting:
    """The usual one, unless another leaves at most half as many misfits in the documents that it changes."""
    best, most_mended = _Counting(), 0
    if _misfits(documents, best):
        for counting in _COUNTINGS[1:]:
            changed = [document for document in documents if counting.marks(document) != list(document.spans)]
            before, after = _misfits(changed, _Counting()), _misfits(changed, counting)
            is_quoted = any(mark.text for document in changed for mark in document.spans)
            least = _LEAST_INCLUSIVE if counting.inclusive and not is_quoted else 1
            is_needed = is_quoted or any(_cuts_words(m, d.text or "") for d in changed for m in d.spans)
            if is_needed and 2 * after <= before and before - after >= max(least, most_mended + 1):
                best, most_mended = counting, before - after
    return best


def _note_doubts(documents: Sequence[TaggedDocument], notes: Notes) -> None:
    """Without quotes, and above all without spaces between words, two countings may fit equally well."""
    utf16 = _Counting(utf16=True)
    unquoted = (d for d in documents if all(not mark.text for mark in d.spans) and ASTRAL.search(d.text or ""))
    changed = [document for document in unquoted if utf16.marks(document) != list(document.spans)]
    if _misfits(changed, utf16) <= _misfits(changed, _Counting()):
        for document in changed:
            notes.add("texts whose offsets are read as characters, but may count an emoji as two", document.place)


def mended_spans(documents: Sequence[TaggedDocument], notes: Notes) -> list[TaggedDocument]:
    """Marks that count code points, in order, apart, and with no space at their edges."""
    usual, mended = _counting_of(documents), []
    if not usual.utf16:
        _note_doubts(documents, notes)
    for document in documents:
        text, counting = document.text or "", usual
        if any(mark.text for mark in document.spans) and _misfits([document], usual):
            counting = min([usual, *_COUNTINGS], key=lambda other: _misfits([document], other))
        marks = []
        for given, mark in zip(document.spans, counting.marks(document), strict=True):
            covered = text[mark.start : mark.end]
            if not 0 <= mark.start <= mark.end <= len(text):
                message = f"the span {given.start}-{given.end} is not within the text's {len(text)} characters"
                raise TagwrightError(f"{message}; was the text edited after labelling?", document.place)
            if mark.text and not _same_words(covered, mark.text):
                message = f"the span {given.start}-{given.end} covers {covered!r:.60}, not {mark.text!r:.60} as it says"
                raise TagwrightError(f"{message}; was the text edited after labelling?", document.place)
            if given != mark:
                notes.add(f"spans whose offsets {counting}, mended", document.place, covered)
            elif mark.text and covered.split() != mark.text.replace("\\n", " ").split():
                notes.add("spans whose quote differs by an invisible character, mended", document.place, covered)
            trimmed = _trimmed(mark, text)
            if trimmed.start == trimmed.end:
                notes.add("spans of nothing but space, left out", document.place)
                continue
            if trimmed[:2] != mark[:2] and mark.label != UNKNOWN:
                notes.add("spans with a space at their edge, trimmed", document.place, covered)
            marks.append(trimmed)
        mended.append(replace(document, spans=apart(marks, text, document.place, notes)))
    return mended


def apart(marks: Sequence[Span], units: Sequence[str], place: str, notes: Notes) -> list[Span]:
    """Of marks that overlap, the longest is kept, and of equally long ones the first. They count `units`."""
    kept, is_taken, seen = [], bytearray(len(units)), set()
    for mark in sorted(marks, key=lambda mark: (mark.label == UNKNOWN, mark.start - mark.end)):
        if is_taken.find(1, mark.start, mark.end) < 0:
            is_taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            kept.append(mark)
        elif mark.label == UNKNOWN:  # What the decided marks leave of it.
            for gap in list(re.compile(b"\0+").finditer(is_taken, mark.start, mark.end)):
                is_taken[gap.start() : gap.end()] = b"\1" * (gap.end() - gap.start())
                kept.append(mark._replace(start=gap.start(), end=gap.end()))
        else:
            covered = ("" if isinstance(units, str) else " ").join(units[mark.start : mark.end])
            kind = "spans that repeat another" if mark[:3] in seen else "spans that overlap a longer or earlier one"
            notes.add(f"{kind}, left out", place, f"{covered} ({mark.label})")
        seen.add(mark[:3])
    return sorted(kept, key=lambda mark: mark.start)


def joined_tags(documents: list[TaggedDocument]) -> list[TaggedDocument]:
    """Where every mark is a word's tag, such as `B-PER` or `I-PER`, the spans that they spell."""
    labels = {mark.label for document in documents for mark in document.spans}
    if not all(label[:2] in ("B-", "I-") for label in labels) or not any(label[0] == "I" for label in labels):
        return documents
    return [replace(document, spans=_spelled_spans(document)) for document in documents]


def _spelled_spans(document: TaggedDocument) -> list[Span]:
    spans: list[Span] = []
    for mark in sorted(document.spans, key=lambda mark: mark.start):
        is_next = bool(spans) and not (document.text or "")[spans[-1].end : mark.start].strip()
        if is_next and mark.label == f"I-{spans[-1].label}":
            spans[-1] = spans[-1]._replace(end=mark.end, text="")
        else:
            spans.append(mark._replace(label=mark.label[2:]))
    return spans


def one_spelling(examples: Sequence[AnyExample], notes: Notes, known: Iterable[str] = ()) -> list[AnyExample]:
    """Labels of raw text that differ only in case or Unicode form become the `known` one, or else the commonest."""
    counts = Counter(label for example in examples for label in example.text_labels)
    spellings = {folded(label): label for label, _ in reversed(counts.most_common())}
    spellings |= {folded(label): label for label in known}
    changes = {label: usual for label in counts if (usual := spellings[folded(label)]) != label}
    if not changes:
        return list(examples)

    def respelled(example: AnyExample) -> AnyExample:
        odd = [label for label in example.text_labels if label in changes]
        for label in odd:
            notes.add(f"labels {label!r}, read as {changes[label]!r}", example.place)
        return example.relabelled(lambda label: changes.get(label, label)) if odd else example

    return list(map(respelled, examples))
