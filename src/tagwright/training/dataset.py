"""A corpus as arrays, and the batches that training draws from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagwright.text.features import NO_FEATURE, WORD
from tagwright.text.featuriser import KEYED_INPUTS
from tagwright.text.layout import items_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.passages import Passage, PassageCutter
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words


class Batch(NamedTuple):
    runs: Sequence[range]  # Of units.
    units: np.ndarray
    positions: np.ndarray  # Of its words in the whole dataset.
    word_ids: np.ndarray  # Their rows in `Dataset.words`.
    folded_keys: np.ndarray
    sentences: np.ndarray  # Their bounds among its words.


class Dataset(ABC):
    """Its units are sentences or texts. A batch is a list of runs of them, and each run is read together."""

    targets: int  # How many things get an answer: words, texts or pairs.

    def __init__(self, tokens: Tokens) -> None:
        """No sentence is longer than `MAX_SENTENCE`."""
        _, firsts, inverse = np.unique(tokens.words.keys(), return_index=True, return_inverse=True)
        # Word 0 is the empty word, which stands beyond a sentence's ends.
        self.words = Words.of(["", *tokens.words.take(firsts).strings()]).normalised()
        self._word_ids = (inverse + 1).astype(np.int32)
        self.counts = np.bincount(self._word_ids, minlength=1)
        self._folded_keys = self.words.folded_keys()
        self._sentences = tokens.sentences

    def __len__(self) -> int:
        return len(self._word_ids)

    def vocabulary(self, name: str, lexicon: Lexicon, most: int, least_count: int) -> np.ndarray:
        """The keys that get a row in the named embedding, commonest first."""
        keys = KEYED_INPUTS[name](self.words)
        if name == "spelling":  # A row of its own would let the network memorise a word and ignore its vector.
            keys[lexicon.covers(self.words), WORD] = NO_FEATURE
        distinct, inverse = np.unique(keys.ravel(), return_inverse=True)
        word_counts = np.append(len(self), self.counts[1:])  # The empty word must always get its rows.
        counts = np.bincount(inverse, np.repeat(word_counts, keys.shape[1]))
        counts[distinct == NO_FEATURE] = 0
        order = np.argsort(-counts, kind="stable")[:most]
        return distinct[order[counts[order] >= least_count]]

    def batch(self, runs: Sequence[range]) -> Batch:
        units = np.array([unit for run in runs for unit in run])
        positions, sentences = items_of(self._sentences, self._sentences_of(units))
        word_ids = self._word_ids[positions]
        return Batch(runs, units, positions, word_ids, self._folded_keys[word_ids], sentences)

    @abstractmethod
    def runs(self, lone_share: float, random: np.random.Generator) -> list[range]:
        """All that one epoch reads, in a random order."""

    @abstractmethod
    def batched(self, runs: Sequence[range], batch_size: int) -> list[Sequence[range]]:
        """In their order, with about `batch_size` targets in a batch."""

    @abstractmethod
    def length(self, run: range) -> int:
        """In words."""

    @abstractmethod
    def context_inputs(
        self, names: Sequence[str], batch: Batch, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """`inputs`, with the rest of the named inputs of a context part."""

    @abstractmethod
    def passages(self, cutter: PassageCutter, batch: Batch) -> list[Passage]:
        """What a transformer reads, with an answer for each target."""

    @abstractmethod
    def allowed_answers(self, batch: Batch) -> np.ndarray:
        """[targets, tags or labels]: the right answers, or all that may be right."""

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return units
