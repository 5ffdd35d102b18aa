"""Words as a transformer reads them: in its own pieces, and in passages that are no longer than it allows.

A longer text takes several passages, which overlap so that every piece has context on both sides:

    pieces      ------------------------------------
    passage 1   [111111111111...]
    passage 2            [...222222222222...]
    passage 3                        [...33333333333]
"""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from tagwright.errors import require_extra
from tagwright.text.characters import KINDS, UNSPACED
from tagwright.text.layout import items_of
from tagwright.text.words import Words, bounds_of, by_bounds

_MARGIN_SHARE = 8  # A passage keeps an eighth of its room on either side for context.
_PLACEHOLDER = "-"  # Stands for a word that has no pieces, such as an invisible one.
_SPACE = "\u2581"  # As SentencePiece writes it.


class Passage(NamedTuple):
    """An answer, for a word or for a text, is the mean of the transformer's scores at the places that it owns."""

    pieces: np.ndarray  # With the special ones around them.
    segments: np.ndarray  # For each piece, which text of a pair it is in.
    places: np.ndarray
    owners: np.ndarray  # For each of those places, the number of its answer.


class _Frame(NamedTuple):
    """Where a tokenizer puts its special pieces. One slot stands for all the pieces of each text."""

    pieces: np.ndarray
    segments: np.ndarray
    slots: list[int]

    @property
    def special_count(self) -> int:
        return len(self.pieces) - len(self.slots)

    def around(self, texts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The pieces and segments of a passage with these texts."""
        repeats = np.ones(len(self.pieces), np.int64)
        repeats[self.slots] = list(map(len, texts))
        pieces, starts = np.repeat(self.pieces, repeats), bounds_of(repeats)
        for slot, text in zip(self.slots, texts, strict=True):
            pieces[starts[slot] : starts[slot + 1]] = text
        return pieces, np.repeat(self.segments, repeats)


class PassageCutter:
    def __init__(self, tokenizer: bytes, length: int, *, closes_gaps: bool = True) -> None:
        """`tokenizer` is the content of a tokenizer.json, and `length` the most pieces in a passage.

        Some tokenizers put a space before every word. With `closes_gaps`, a script without spaces gets none.
        """
        require_extra("transformer", "tokenizers")
        from tokenizers import Tokenizer

        self.tokenizer, self.length = tokenizer, length
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # A "[SEP]" in a user's text stays text.
        placeholder = self._tokenizer.encode(_PLACEHOLDER, add_special_tokens=False)
        self._placeholder = placeholder.ids[-1]
        self._closes_gaps = closes_gaps and placeholder.tokens[0].startswith(_SPACE)
        self._frames = {texts: self._frame(texts) for texts in (1, 2)}

    def for_words(self, words: Words, sections: np.ndarray) -> list[Passage]:
        """Each word has an answer, at its first piece. A section's words are read together."""
        pieces, word_starts = self._pieces_of(words)
        frame, passages = self._frames[1], []
        for start, end in pairwise(word_starts[sections].tolist()):
            for read, own in _stretches(start, end, self.length - frame.special_count):
                its_words = np.arange(*word_starts.searchsorted([own.start, own.stop]))
                places = word_starts[its_words] - read.start + frame.slots[0]
                passages.append(Passage(*frame.around([pieces[read]]), places, its_words))
        return passages

    def for_texts(self, words: Words, texts: np.ndarray, texts_per_input: int) -> list[Passage]:
        """Each text, or each pair, has an answer, from all of its pieces. A pair's texts are read side by side."""
        if self._closes_gaps:
            words, texts = _with_unspaced_joined(words, texts)
        pieces, word_starts = self._pieces_of(words)
        frame, passages = self._frames[texts_per_input], []
        each_text = [pieces[start:end] for start, end in pairwise(word_starts[texts].tolist())]
        for number, first in enumerate(range(0, len(each_text), texts_per_input)):
            for parts in _side_by_side(each_text[first : first + texts_per_input], self.length - frame.special_count):
                its_pieces, segments = frame.around(parts)
                places = np.arange(len(its_pieces))
                passages.append(Passage(its_pieces, segments, places, np.full(len(places), number)))
        return passages

    def _pieces_of(self, words: Words) -> tuple[np.ndarray, np.ndarray]:
        """The words' pieces end to end, and their bounds. Every word has at least one."""
        _, firsts, inverse = np.unique(words.keys(), return_index=True, return_inverse=True)
        # The tokenizer takes no half of an emoji.
        distinct = [word.encode(errors="replace").decode() for word in words.take(firsts).normalised().strings()]
        encoding = self._tokenizer.encode(distinct, is_pretokenized=True, add_special_tokens=False)
        pieces, owners = np.array(encoding.ids, np.int64), np.array(encoding.word_ids, np.int64)
        if self._closes_gaps:
            is_unspaced = np.array(list(map(_is_unspaced, distinct)), bool)
            is_gap = (pieces == self._tokenizer.token_to_id(_SPACE)) & is_unspaced[owners]
            pieces, owners = pieces[~is_gap], owners[~is_gap]
        counts = np.bincount(owners, minlength=len(distinct))
        pieces = np.insert(pieces, bounds_of(counts)[:-1][counts == 0], self._placeholder)
        chosen, bounds = items_of(bounds_of(counts.clip(1)), inverse)
        return pieces[chosen], bounds

    def _frame(self, texts: int) -> _Frame:
        example = self._tokenizer.encode(_PLACEHOLDER, pair=_PLACEHOLDER if texts == 2 else None)
        text_of = example.sequence_ids  # None for a special piece.
        kept = [at for at, text in enumerate(text_of) if text is None or at == text_of.index(text)]
        slots = [slot for slot, at in enumerate(kept) if text_of[at] is not None]
        return _Frame(np.array(example.ids, np.int64)[kept], np.array(example.type_ids, np.int64)[kept], slots)


def _is_unspaced(word: str) -> bool:
    return bool(word) and KINDS[ord(word[0])] == UNSPACED


def _with_unspaced_joined(words: Words, texts: np.ndarray) -> tuple[Words, np.ndarray]:
    """Each run of words in a script without spaces as one, so that it gets the pieces of running text."""
    joined: list[str] = []
    bounds = [0]
    for text in by_bounds(words.strings(), texts):
        for is_unspaced, run in groupby(text, _is_unspaced):
            its_words = list(run)
            joined += ["".join(its_words)] if is_unspaced else its_words
        bounds.append(len(joined))
    return Words.of(joined), np.array(bounds)


def _stretches(start: int, end: int, room: int) -> Iterator[tuple[slice, slice]]:
    """For each passage over these pieces, those that it reads and those that it answers for."""
    margin = room // _MARGIN_SHARE
    count = 1 if end - start <= room else math.ceil((end - start) / (room - 2 * margin))
    cuts = [start + (end - start) * number // count for number in range(count + 1)]
    for left, right in pairwise(cuts):
        yield slice(max(start, left - margin), min(end, right + margin)), slice(left, right)


def _side_by_side(texts: list[np.ndarray], room: int) -> Iterator[list[np.ndarray]]:
    """What each passage has of each text. A short text stands whole beside every part of a long one."""
    if sum(map(len, texts)) <= room:
        yield texts
        return
    share = room // len(texts)
    short_pieces = sum(len(text) for text in texts if len(text) <= share)
    long_texts = [text for text in texts if len(text) > share]
    count = math.ceil(max(map(len, long_texts)) / ((room - short_pieces) // len(long_texts)))
    in_parts = [np.array_split(text, count) if len(text) > share else [text] * count for text in texts]
    yield from map(list, zip(*in_parts, strict=True))
