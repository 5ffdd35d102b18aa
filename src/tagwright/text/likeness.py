"""Finding texts that are nearly the same, without comparing all pairs (MinHash, Broder 1997).

A text's sketch holds the least value of each of many hashes over its words and pairs of words. Two sketches agree in
about the share of places that their texts have of those in common. Sketches are filed under bands of a few places, so
only texts that agree in a whole band are ever compared.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tagwright.jit import kernel
from tagwright.text.ngrams import ngram_keys
from tagwright.text.tokeniser import Tokeniser

_BANDS, _BAND_WIDTH = 32, 4
_NEARLY_THE_SAME = 0.6  # One other word in seven still counts.
_FACTORS = np.random.default_rng(0).integers(2**63, size=_BANDS * _BAND_WIDTH, dtype=np.uint64) | np.uint64(1)
_NUMBER = re.compile(r"\d+")
_TOKENISER = Tokeniser()


def word_keys(texts: Sequence[str]) -> list[np.ndarray]:
    """Of each text's words. Capitals, spacing and the values of numbers make no difference."""
    tokens, _ = _TOKENISER([_NUMBER.sub("0", text) for text in texts])
    keys = tokens.words.normalised_folded_keys()
    return [keys[start:end] for start, end in pairwise(tokens.texts.tolist())]


def sketch_of(words: np.ndarray) -> np.ndarray:
    """From one text's `word_keys`."""
    keys, _ = ngram_keys(words, np.array([0, len(words)]), 2)
    return _least_hashes(keys, _FACTORS)


class SketchIndex:
    """Sketches, each under a number."""

    def __init__(self) -> None:
        self._sketches: dict[int, np.ndarray] = {}
        self._numbers_in: defaultdict[int, list[int]] = defaultdict(list)  # By a band's key.

    def add(self, number: int, sketch: np.ndarray) -> None:
        self._sketches[number] = sketch
        for band in _bands(sketch):
            self._numbers_in[band].append(number)

    def remove(self, number: int) -> None:
        for band in _bands(self._sketches.pop(number)):
            self._numbers_in[band].remove(number)
            if not self._numbers_in[band]:
                del self._numbers_in[band]

    def like(self, sketch: np.ndarray) -> list[int]:
        """The numbers of the texts that are nearly the same as this one."""
        numbers = list({number for band in _bands(sketch) for number in self._numbers_in.get(band, ())})
        if not numbers:
            return []
        likeness = (np.array([self._sketches[number] for number in numbers]) == sketch).mean(1)
        return [number for number, share in zip(numbers, likeness, strict=True) if share >= _NEARLY_THE_SAME]


def _bands(sketch: np.ndarray) -> list[int]:
    bands: list[int] = (sketch * _FACTORS).reshape(_BANDS, _BAND_WIDTH).sum(1).tolist()
    return bands


@kernel
def _least_hashes(keys: np.ndarray, factors: np.ndarray) -> np.ndarray:
    least = np.full(len(factors), 0xFFFFFFFF, np.uint32)
    for key in keys:
        for at in range(len(factors)):
            least[at] = min(least[at], np.uint32((key * factors[at]) >> np.uint64(32)))
    return least
