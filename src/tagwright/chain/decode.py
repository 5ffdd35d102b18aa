"""Emissions to labelled spans."""

import numpy as np

from tagwright.chain.forward_backward import expectations, span_probabilities
from tagwright.chain.lattice import Lattice
from tagwright.chain.n_best import best_sequences
from tagwright.chain.tagset import TagSet
from tagwright.chain.viterbi import best_paths
from tagwright.core.span_arrays import SpanArrays
from tagwright.jit import kernel

# Stands for minus infinity in sums, which would otherwise have to be taken over logarithms, ten times as slowly.
_RULED_OUT = np.float32(-45)


class Decoder:
    def __init__(self, tags: TagSet, transitions: np.ndarray, temperature: float = 1) -> None:
        """`temperature` softens probabilities, and leaves the best path as it is."""
        self._tags = tags
        self._lattice = Lattice.of(transitions, tags)
        self._softened = Lattice.of(transitions / temperature, tags)
        self._sharpness = np.float32(1 / temperature)

    def __call__(self, emissions: np.ndarray, sentences: np.ndarray, first_word: int = 0) -> SpanArrays:
        """The spans of each sentence's best path, from [words, tags]. They count from `first_word`."""
        path = best_paths(emissions, sentences, self._lattice)
        starts, ends, labels = _spans(path, self._tags.label_of, self._tags.closes)
        probabilities = self.probabilities(emissions, sentences, path, starts, ends)
        return SpanArrays(starts + first_word, ends + first_word, labels, probabilities)

    def probabilities(
        self, emissions: np.ndarray, sentences: np.ndarray, path: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> np.ndarray:
        """For each run of words, in order, the probability that it has the tags that `path` gives it."""
        return span_probabilities(_scaled(emissions, self._sharpness), sentences, self._softened, path, starts, ends)

    def surprises(self, emissions: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """For each sentence, minus the log of the probability that its best path is right throughout."""
        path = best_paths(emissions, sentences, self._lattice)
        probabilities = self.probabilities(emissions, sentences, path, sentences[:-1], sentences[1:])
        surprises: np.ndarray = -np.log(probabilities.clip(np.finfo(float).tiny))
        return surprises

    def n_best(self, emissions: np.ndarray, n: int) -> list[tuple[SpanArrays, float]]:
        """The spans of each of one sentence's likeliest paths, and the path's probability."""
        scaled = emissions * self._sharpness
        paths, totals = best_sequences(scaled, self._softened, n)
        log_total = expectations(scaled, np.array([0, len(emissions)]), self._softened)[0]
        best = []
        for path, probability in zip(paths, np.exp(totals - log_total).clip(0, 1).tolist(), strict=True):
            starts, ends, labels = _spans(path, self._tags.label_of, self._tags.closes)
            best.append((SpanArrays(starts, ends, labels, np.full(len(starts), probability)), probability))
        return best


@kernel
def _scaled(emissions: np.ndarray, factor: np.float32) -> np.ndarray:
    given, scaled = emissions.reshape(-1), np.empty(emissions.size, emissions.dtype)
    for cell in range(len(given)):
        scaled[cell] = _RULED_OUT if given[cell] == -np.inf else given[cell] * factor
    return scaled.reshape(emissions.shape)


@kernel
def _spans(path: np.ndarray, label_of: np.ndarray, closes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    spans = np.empty((3, len(path)), np.int64)
    count = start = 0
    for word, tag in enumerate(path):
        if closes[tag]:
            spans[0, count], spans[1, count], spans[2, count] = start, word + 1, label_of[tag]
            count += label_of[tag] >= 0  # An O is written over by the next. A branch would be slower.
            start = word + 1
    return spans[0, :count], spans[1, :count], spans[2, :count]
