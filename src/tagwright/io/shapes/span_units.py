"""Whether spans count characters or words, and whether a word's end is in or out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from tagwright.errors import TagwrightError
from tagwright.io.inputs import Input
from tagwright.io.mending import covers_whole_words
from tagwright.io.reading import Offsets
from tagwright.io.shapes.span_entries import Entry

_LEAST_DOUBTFUL = 3
_LEAST_TELLING = 50
_WORDS = [Offsets.WORDS, Offsets.WORDS_INCLUSIVE]
_SAMPLE = 2000


@dataclass
class Listed:
    """A row's spans, and what they may count."""

    place: str
    text: str
    sentences: list[list[str]] | None  # If the row lists its words.
    entries: list[Entry]

    @cached_property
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
    if rows[0].sentences is None and any(entry.counts_words for entry in rows[0].entries):
        raise _question("count words, which are not listed, and may be those between spaces", _WORDS, source)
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
    return _by_capitals(rows, is_gliner, source)


def _by_capitals(rows: Sequence[Listed], is_gliner: bool, source: Input) -> Offsets:
    """For spans that fit either way. A name's last word has a capital, and the word after it seldom does."""
    entries = [(row.words, entry) for row in rows for entry in row.entries]
    pairs = [(_word(words, entry.start), _word(words, entry.end)) for words, entry in entries]
    after_names = [last[:1].isupper() for first, last in pairs if first[:1].isupper()]
    if 2 * len(after_names) > len(pairs):
        seems_inclusive = 2 * sum(after_names) > len(after_names)
    else:  # With their ends in, so many spans would have some of one word.
        seems_inclusive = is_gliner or len(pairs) < _LEAST_TELLING
    if seems_inclusive != is_gliner:
        raise _question("count words, and their end may be in or out", _WORDS, source)
    return Offsets.WORDS_INCLUSIVE if is_gliner else Offsets.WORDS


def _word(words: list[str], at: int | None) -> str:
    return words[at] if at is not None and 0 <= at < len(words) else ""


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
        if entry.counts_words:
            return False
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
