"""Whether spans count characters or words, and whether a word's end is in or out."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from tagwright.corpus.inputs import Input
from tagwright.corpus.mending import covers_whole_words
from tagwright.corpus.reading import Offsets
from tagwright.corpus.shapes.span_entries import Entry
from tagwright.errors import TagwrightError

_LEAST_DOUBTFUL = 3
_SAMPLE = 2000


class Listed(NamedTuple):
    """A row's spans, and what they may count."""

    place: str
    text: str
    sentences: list[list[str]] | None  # If the row lists its words.
    entries: list[Entry]

    @property
    def words(self) -> list[str]:
        return self.text.split() if self.sentences is None else list(chain.from_iterable(self.sentences))


def offsets_of(rows: Sequence[Listed], source: Input, *, is_gliner: bool) -> Offsets:
    """What the user says, or else the way that the fewest spans contradict."""
    rows = [row for row in rows if any(entry.start is not None for entry in row.entries)]
    if not rows:
        return Offsets.CHARACTERS
    if source.reading.offsets:
        source.used.add("offsets")
        return Offsets(source.reading.offsets)
    rows = rows[:: len(rows) // _SAMPLE + 1]
    count = sum(len(row.entries) for row in rows)
    characters = sum(map(_character_misfits, rows))
    if not characters and rows[0].sentences is None:
        return Offsets.CHARACTERS
    words, inclusive = (sum(_word_misfits(row, is_inclusive) for row in rows) for is_inclusive in (False, True))
    if rows[0].sentences is None:  # Spaces need not be where the labeller's words ended, so this is never assumed.
        if not min(words, inclusive) and 2 * characters > count >= _LEAST_DOUBTFUL:
            raise _question("cut words if they count characters, and fit if they count words", list(Offsets), source)
        return Offsets.CHARACTERS
    if characters <= min(words, inclusive):
        return Offsets.CHARACTERS
    if words != inclusive:
        return Offsets.WORDS if words < inclusive else Offsets.WORDS_INCLUSIVE
    if is_gliner:
        return Offsets.WORDS_INCLUSIVE
    # No span is one word long if ends are in, and none ends its sentence if they are out.
    following = ["".join(row.words[entry.end or 0 :][:1]) for row in rows for entry in row.entries]
    if 2 * sum(word[:1].isupper() for word in following) > count:
        raise _question("count words, and their end may be in or out", [Offsets.WORDS, Offsets.WORDS_INCLUSIVE], source)
    return Offsets.WORDS


def _question(doubt: str, choices: list[Offsets], source: Input) -> TagwrightError:
    options = " or ".join(f"--offsets {choice}" for choice in choices)
    return TagwrightError(f"its spans {doubt}; pass {options}", source.path)


def _is_same(covered: str, quote: str) -> bool:
    return "".join(covered.split()) == "".join(quote.split())


def _character_misfits(row: Listed) -> int:
    """Inclusive ends are mended later, so beside a text alone they fit."""
    starts, ends, at = set(), set(), 0
    for word in row.words if row.sentences else []:
        if (start := row.text.find(word, at)) >= 0:
            starts.add(start)
            ends.add(at := start + len(word))

    def fits(entry: Entry) -> bool:
        start, end = entry.start or 0, entry.end or 0
        if entry.quote is not None and _is_same(row.text[start:end], entry.quote):
            return True
        if row.sentences:
            return entry.quote is None and start in starts and end in ends and start < end
        return covers_whole_words(start, end, row.text) or covers_whole_words(start, end + 1, row.text)

    return sum(not fits(entry) for entry in row.entries if entry.start is not None)


def _word_misfits(row: Listed, is_inclusive: bool) -> int:
    words = row.words

    def fits(entry: Entry) -> bool:
        start, end = entry.start or 0, (entry.end or 0) + is_inclusive
        is_quoted = entry.quote is None or _is_same("".join(words[start:end]), entry.quote)
        return 0 <= start < end <= len(words) and is_quoted

    return sum(not fits(entry) for entry in row.entries if entry.start is not None)
