"""NBSVM in use: a row of weights for each n-gram."""

import numpy as np

from tagwright.jit import kernel
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.text.ngrams import first_sightings, ngram_keys
from tagwright.text.words import bounds_of

_NO_KEYS = np.empty(0, np.uint64)
_NO_NUMBERS = np.empty(0, np.int32)
_NO_WEIGHTS = np.empty(0, np.float32)


class Weights:
    """[n-grams, labels]: first the dense rows, and then sparse ones, which list the few labels that they weigh.

    entry 0   [ .3  -.1   .2  .0 ]      dense
    entry 1   [ .1   .4  -.2  .5 ]
    entry 2   label 3: .7               sparse, with counts 1 and 2, labels 3, 0, 2, and values .7, .2, -.4
    entry 3   label 0: .2, 2: -.4
    """

    def __init__(self, dense: np.ndarray, counts: np.ndarray, labels: np.ndarray, values: np.ndarray) -> None:
        """Sparse row i has the next `counts[i]` of the `labels` and their `values`."""
        are_typed = counts.dtype == np.int32 and labels.dtype == np.int32 and values.dtype == np.float32
        are_whole = labels.shape == values.shape and labels.shape == (counts.sum(),) and (counts > 0).all()
        are_in_range = ((labels >= 0) & (labels < dense.shape[1])).all() and np.isfinite(values).all()
        if not (are_typed and are_whole and are_in_range):  # The kernel trusts them.
            raise ValueError("the weights of the sparse n-grams are malformed")
        self._dense = dense
        self._sparse = (bounds_of(counts), labels, values)

    def __getitem__(self, entries: np.ndarray) -> np.ndarray:
        """These n-grams' rows, whole."""
        each_alone = np.arange(len(entries) + 1)
        no_biases = np.zeros(self._dense.shape[1], np.float32)
        return self.sums(entries, each_alone, no_biases)

    def sums(self, entries: np.ndarray, bounds: np.ndarray, biases: np.ndarray) -> np.ndarray:
        """For each run of entries, the biases plus the rows of those that are not `MISSING`."""
        return _sum_rows(entries, bounds, biases, self._dense, *self._sparse)


class NgramTable:
    def __init__(
        self,
        longest: int,
        keys: np.ndarray,
        weights: np.ndarray,
        biases: np.ndarray,
        sparse_keys: np.ndarray = _NO_KEYS,
        sparse_counts: np.ndarray = _NO_NUMBERS,
        sparse_labels: np.ndarray = _NO_NUMBERS,
        sparse_weights: np.ndarray = _NO_WEIGHTS,
    ) -> None:
        if sparse_keys.shape != sparse_counts.shape:
            raise ValueError("the sparse n-grams do not fit their weights")
        self.longest = longest
        self.weights = Weights(weights, sparse_counts, sparse_labels, sparse_weights)
        self._index = KeyIndex(np.concatenate([keys, sparse_keys]))
        self._biases = biases

    def entries(self, word_keys: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row of each n-gram that counts, `MISSING` for the others, and the texts' bounds among them."""
        keys, bounds = ngram_keys(word_keys, texts, self.longest)
        return first_sightings(self._index.find(keys), bounds), bounds

    def scores(self, word_keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """[texts, labels]"""
        entries, bounds = self.entries(word_keys, texts)
        return self.weights.sums(entries, bounds, self._biases)


@kernel
def _sum_rows(
    entries: np.ndarray,
    bounds: np.ndarray,
    biases: np.ndarray,
    dense: np.ndarray,
    sparse_bounds: np.ndarray,
    sparse_labels: np.ndarray,
    sparse_values: np.ndarray,
) -> np.ndarray:
    scores = np.empty((len(bounds) - 1, len(biases)), np.float32)
    for text in range(len(scores)):
        for label in range(len(biases)):
            scores[text, label] = biases[label]
        for place in range(bounds[text], bounds[text + 1]):
            entry = entries[np.uint64(place)]
            if entry >= len(dense):
                row = entry - len(dense)
                for index in range(sparse_bounds[row], sparse_bounds[row + 1]):
                    scores[text, sparse_labels[index]] += sparse_values[index]
            elif entry != MISSING:
                for label in range(len(biases)):
                    scores[text, label] += dense[np.uint64(entry), label]
    return scores
