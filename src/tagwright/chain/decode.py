"""Scores to labelled spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagwright.chain.forward_backward import span_probabilities
from tagwright.chain.lattice import Lattice
from tagwright.chain.tagset import TagSet
from tagwright.chain.viterbi import best_paths
from tagwright.jit import kernel


class Found(NamedTuple):
    """Spans in order, as columns. Span i covers the words `starts[i]:ends[i]`."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Found"]) -> "Found":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(_NOTHING, *parts, strict=True)))


_NOTHING = Found(np.empty(0, int), np.empty(0, int), np.empty(0, int), np.empty(0))


class Decoder:
    def __init__(self, tags: TagSet, transitions: np.ndarray, temperature: float = 1) -> None:
        """`temperature` softens probabilities, and leaves the best path as it is."""
        self._tags = tags
        self._lattice = Lattice.of(transitions, tags)
        self._softened = Lattice.of(transitions / temperature, tags)
        self._sharpness = np.float32(1 / temperature)

    def __call__(self, scores: np.ndarray, sentences: np.ndarray, first_word: int = 0) -> Found:
        path = best_paths(scores, sentences, self._lattice)
        starts, ends, labels = _spans(path, self._tags.label_of, self._tags.closes)
        probabilities = span_probabilities(scores * self._sharpness, sentences, self._softened, path, starts, ends)
        return Found(starts + first_word, ends + first_word, labels, probabilities)


@kernel
def _spans(path: np.ndarray, label_of: np.ndarray, closes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    spans = np.empty((3, len(path)), np.int64)
    count = start = 0
    for word, tag in enumerate(path):
        if closes[tag]:
            spans[0, count], spans[1, count], spans[2, count] = start, word + 1, label_of[tag]
            count += label_of[tag] >= 0
            start = word + 1
    return spans[0, :count], spans[1, :count], spans[2, :count]
