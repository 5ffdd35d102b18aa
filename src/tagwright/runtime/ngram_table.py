"""NBSVM in use: a row of weights for each n-gram."""

import numpy as np

from tagwright.jit import kernel
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.text.ngrams import first_sightings, ngram_keys


class NgramTable:
    def __init__(self, longest: int, keys: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> None:
        self.longest, self.weights = longest, weights
        self._index, self._biases = KeyIndex(keys), biases

    def entries(self, word_keys: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row of each n-gram that counts, `MISSING` for the others, and the texts' bounds among them."""
        keys, bounds = ngram_keys(word_keys, texts, self.longest)
        return first_sightings(self._index.find(keys), bounds), bounds

    def scores(self, word_keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
        return _sum_rows(*self.entries(word_keys, texts), self.weights, self._biases)


@kernel
def _sum_rows(entries: np.ndarray, bounds: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    scores = np.empty((len(bounds) - 1, len(biases)), np.float32)
    for text in range(len(scores)):
        for label in range(len(biases)):
            scores[text, label] = biases[label]
        for place in range(bounds[text], bounds[text + 1]):
            entry = entries[np.uint64(place)]
            if entry != MISSING:
                for label in range(len(biases)):
                    scores[text, label] += weights[np.uint64(entry), label]
    return scores
