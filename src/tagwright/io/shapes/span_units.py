"""Whether spans count characters or words, and whether a word's end is in or out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from tagwright.errors import TagwrightError
from tagwright.io.edges import covers_whole_words
from tagwright.io.inputs import Input
from tagwright.io.reading import Offsets
from tagwright.io.shapes.span_entries import Entry
from tagwright.io.shares import share_true, spread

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
    rows = spread(rows, _SAMPLE)
    if rows[0].sentences is None:
        _check_characters(rows, source)
        return Offsets.CHARACTERS
    exclusive, inclusive = _word_misfits(rows, Offsets.WORDS), _word_misfits(rows, Offsets.WORDS_INCLUSIVE)
    if sum(map(_character_misfits, rows)) <= min(exclusive, inclusive):
        return Offsets.CHARACTERS
    if exclusive != inclusive:
        return Offsets.WORDS if exclusive < inclusive else Offsets.WORDS_INCLUSIVE
    return _by_capitals(rows, is_gliner, source)


def _check_characters(rows: Sequence[Listed], source: Input) -> None:
    """For texts whose words are not listed. Spaces need not be where the labeller's ended, so none are assumed."""
    if any(entry.counts_words for entry in rows[0].entries):
        raise _question("count words, which are not listed, and may be those between spaces", _WORDS, source)
    count = sum(len(row.entries) for row in rows)
    most_misfit = count >= _LEAST_DOUBTFUL and sum(map(_character_misfits, rows)) > count / 2
    if most_misfit and any(_word_misfits(rows, offsets) == 0 for offsets in _WORDS):
        raise _question("cut words if they count characters, and fit if they count words", list(Offsets), source)


def _by_capitals(rows: Sequence[Listed], is_gliner: bool, source: Input) -> Offsets:
    """For spans that fit either way. A name's last word has a capital, and the word after it seldom does."""
    entries = [(row.words, entry) for row in rows for entry in row.entries]
    pairs = [(_word(words, entry.start), _word(words, entry.end)) for words, entry in entries]
    ends_of_names = [last for first, last in pairs if first[:1].isupper()]
    if len(ends_of_names) > len(pairs) / 2:
        seems_inclusive = share_true(word[:1].isupper() for word in ends_of_names) > 0.5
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
    starts, ends = _word_edges(row.words if row.sentences else [], row.text)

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


def _word_edges(words: list[str], text: str) -> tuple[set[int], set[int]]:
    """The starts and the ends of those that are found in the text."""
    starts, ends = set(), set()
    end = 0
    for word in words:
        start = text.find(word, end)
        if start >= 0:
            end = start + len(word)
            starts.add(start)
            ends.add(end)
    return starts, ends


def _word_misfits(rows: Sequence[Listed], offsets: Offsets) -> int:
    def fits(entry: Entry, words: list[str]) -> bool:
        start, end = entry.start or 0, offsets.exclusive(entry.end or 0)
        is_quoted = entry.quote is None or _is_same("".join(words[start:end]), entry.quote)
        return 0 <= start < end <= len(words) and is_quoted

    return sum(not fits(entry, row.words) for row in rows for entry in row.entries if entry.start is not None)
