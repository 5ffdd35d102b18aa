"""Choosing the texts that are most worth labelling.

stream -> a shortlist of those with the most doubt for a word -> one by one, the best by doubt and by new words
"""

import heapq
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import Any, NamedTuple

import numpy as np

from tagwright.engine.batching import BATCH_CHARACTERS, batched
from tagwright.errors import TagwrightError
from tagwright.tasks.model import Model, checked_text
from tagwright.text.likeness import SketchIndex, sketch_of, word_keys

log = logging.getLogger(__name__)

MOST_SELECTED = 100_000
_SHORTLIST_FACTOR, _MOST_TO_SPARE = 8, 20_000
_MOST_TWINS = 5  # So many excluded texts stand for all that are like them, or each new text would meet all of those.
_SPARE_WORDS = 5  # Even the shortest text takes time to label.
_WORD_BUCKETS = 1 << 20  # Words are counted by their hashes, in fixed memory.
_LEAST_NOVELTY, _NOVELTY_POWER = 0.02, 0.6


class _Candidate(NamedTuple):
    given: Any
    doubt: float  # For each word that a person must read.
    words: np.ndarray  # Their keys.


def select(model: Model, texts: Iterable[Any], n: int, *, exclude: Iterable[Any] = ()) -> list[Any]:
    """Texts that a model is unsure of and that bring new words, without near-duplicates. They are read as a stream.

    Args:
        model: From `load` or `train`.
        texts: Any number of documents, or of pairs.
        n: How many to choose.
        exclude: Texts that are labelled already. Nothing is chosen that is nearly the same as one of them.

    Returns:
        At most `n` of the texts, the most worthwhile first.
    """
    if isinstance(texts, str) or isinstance(exclude, str):
        raise TypeError("select takes lists of texts, not a string")
    if not 1 <= n <= MOST_SELECTED:
        raise TagwrightError(f"the number to select must be from 1 to {MOST_SELECTED:,}, not {n}")
    labelled, vocabulary = SketchIndex(), _Vocabulary()
    for number, words in enumerate(chain.from_iterable(_words_by_batch(exclude))):
        sketch = sketch_of(words)
        if len(labelled.like(sketch)) < _MOST_TWINS:
            labelled.add(number, sketch)
        vocabulary.cover(words)

    shortlist = _Shortlist(min(_SHORTLIST_FACTOR * n, n + _MOST_TO_SPARE))
    inputs, to_score, to_cut = tee(texts, 3)
    each_ones_words = chain.from_iterable(map(vocabulary.counted, _words_by_batch(to_cut)))
    scored = zip(inputs, model.uncertainties(to_score), each_ones_words, strict=True)
    for number, (given, uncertainty, words) in enumerate(scored):
        # A tagger's uncertainty is for each word already.
        doubt = uncertainty if model.takes_words else uncertainty / (len(words) + _SPARE_WORDS)
        if len(words) and shortlist.has_room_for(doubt):
            sketch = sketch_of(words)
            if not labelled.like(sketch):
                shortlist.offer(number, _Candidate(given, doubt, words.copy()), sketch)

    chosen = list(islice(_by_worth(shortlist.candidates(), vocabulary), n))
    if len(chosen) < n:
        log.info("Only %s texts are new and unlike each other.", f"{len(chosen):,}")
    return chosen


def _words_by_batch(inputs: Iterable[Any]) -> Iterator[list[np.ndarray]]:
    return map(word_keys, batched(map(_as_one_text, inputs), len, BATCH_CHARACTERS))


def _as_one_text(given: Any) -> str:
    is_pair = isinstance(given, tuple | list | np.ndarray)
    return "\n".join(map(checked_text, given)) if is_pair else checked_text(given)


class _Vocabulary:
    """How often the raw text has each word, and which words are in a text that is labelled or chosen."""

    def __init__(self) -> None:
        self._counts, self._is_covered = np.zeros(_WORD_BUCKETS, np.int64), np.zeros(_WORD_BUCKETS, bool)

    def counted(self, batch: list[np.ndarray]) -> list[np.ndarray]:
        np.add.at(self._counts, np.concatenate(batch) % _WORD_BUCKETS, 1)
        return batch

    def cover(self, words: np.ndarray) -> None:
        self._is_covered[words % _WORD_BUCKETS] = True

    def novelty(self, words: np.ndarray) -> float:
        """For each word of a text, what it brings that is new. A word that will come again is worth more."""
        buckets = np.unique(words % _WORD_BUCKETS)
        new_counts = self._counts[buckets[~self._is_covered[buckets]]]
        return float(np.log(new_counts + 0.5).sum()) / (len(words) + _SPARE_WORDS)


def _by_worth(candidates: Sequence[_Candidate], vocabulary: _Vocabulary) -> Iterator[Any]:
    """Each that is taken makes its words old. Worth only falls, so only the best needs to be weighed anew."""

    def entry(number: int) -> tuple[float, int]:
        _, doubt, words = candidates[number]
        return -doubt * (_LEAST_NOVELTY + vocabulary.novelty(words)) ** _NOVELTY_POWER, number

    best_first = sorted(map(entry, range(len(candidates))))  # A heap.
    while best_first:
        anew = entry(heapq.heappop(best_first)[1])
        if best_first and best_first[0] < anew:
            heapq.heappush(best_first, anew)
            continue
        taken = candidates[anew[1]]
        vocabulary.cover(taken.words)
        yield taken.given


class _Shortlist:
    """The most doubtful inputs so far. Of those that are nearly the same, it has only the most doubtful."""

    def __init__(self, room: int) -> None:
        self._room, self._index = room, SketchIndex()
        self._candidates: dict[int, _Candidate] = {}  # By the input's number.
        self._surest_first: list[tuple[float, int]] = []  # A heap. It may still have some that were dropped.

    def has_room_for(self, doubt: float) -> bool:
        return len(self._candidates) < self._room or doubt > self._surest_first[0][0]

    def offer(self, number: int, candidate: _Candidate, sketch: np.ndarray) -> None:
        twins = self._index.like(sketch)
        if any(self._candidates[twin].doubt >= candidate.doubt for twin in twins):
            return
        for twin in twins:
            self._drop(twin)
        self._candidates[number] = candidate
        self._index.add(number, sketch)
        heapq.heappush(self._surest_first, (candidate.doubt, number))
        while len(self._candidates) > self._room:
            self._drop(heapq.heappop(self._surest_first)[1])

    def candidates(self) -> list[_Candidate]:
        return list(self._candidates.values())

    def _drop(self, number: int) -> None:
        if self._candidates.pop(number, None):
            self._index.remove(number)
