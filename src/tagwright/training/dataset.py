"""A corpus as arrays, and the batches that training draws from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tagwright.nn.network import Network
from tagwright.text.features import NO_FEATURE, WORD
from tagwright.text.featuriser import KEYED_INPUTS, Featuriser
from tagwright.text.flags import FLAGS
from tagwright.text.layout import items_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words


class Batch(NamedTuple):
    words: dict[str, Tensor]
    windows: Tensor
    context: dict[str, Tensor]  # The context part's inputs, but for the window sums.
    allowed: np.ndarray  # [targets, tags or labels]
    sentences: np.ndarray


class BatchWords(NamedTuple):
    """The words that a batch is made of."""

    runs: Sequence[range]  # Of units.
    units: np.ndarray
    positions: np.ndarray  # Of its words in the whole dataset.
    folded_keys: np.ndarray
    sentences: np.ndarray  # Their bounds among its words.


class Dataset(ABC):
    """Its units are sentences or texts. A batch is a list of runs of them, and each run is read together."""

    targets: int  # How many things get an answer: words, texts or pairs.

    def __init__(self, tokens: Tokens, gazetteer: Gazetteer | None) -> None:
        """No sentence is longer than `MAX_SENTENCE`."""
        _, firsts, inverse = np.unique(tokens.words.keys(), return_index=True, return_inverse=True)
        # Word 0 is the empty word, which stands beyond a sentence's ends.
        self.words = Words.of(["", *tokens.words.take(firsts).strings()]).normalised()
        self._word_ids = (inverse + 1).astype(np.int32)
        self.counts = np.bincount(self._word_ids, minlength=1)
        self._folded_keys = self.words.folded_keys()
        self._sentences, self._gazetteer = tokens.sentences, gazetteer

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

    @abstractmethod
    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        """One epoch's batches."""

    def batches(
        self, plan: Sequence[Sequence[range]], network: Network, featuriser: Featuriser, token_dropout: float = 0
    ) -> Iterator[Batch]:
        device = next(network.parameters()).device
        for runs in plan:
            units = np.array([unit for run in runs for unit in run])
            positions, sentences = items_of(self._sentences, self._sentences_of(units))
            word_ids = self._word_ids[positions]
            # The word part runs once for each distinct word, of which the empty one is always the first.
            distinct, rows = np.unique(np.append(0, word_ids), return_inverse=True)
            rows = rows[1:]
            if token_dropout:
                is_dropped = (torch.rand(len(positions)) < token_dropout).numpy()
                rows[is_dropped] = len(distinct)  # A row past the last adds nothing.

            words = BatchWords(runs, units, positions, self._folded_keys[word_ids], sentences)
            context = {}
            if self._gazetteer:
                context[FLAGS] = self._gazetteer.flags(self.words.take(word_ids), words.folded_keys, sentences)
            context = self._context_inputs(network.context.inputs, words, context)
            yield Batch(
                as_tensors(featuriser(self.words.take(distinct), network.word.inputs), device),
                torch.from_numpy(windows_of(rows, sentences, network.word.window)).to(device),
                as_tensors(context, device),
                self._allowed_answers(words),
                sentences,
            )

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return units

    @abstractmethod
    def _context_inputs(
        self, names: Sequence[str], words: BatchWords, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """`inputs`, with the rest of the named inputs of the context part."""

    @abstractmethod
    def _allowed_answers(self, words: BatchWords) -> np.ndarray:
        """[targets, tags or labels]: the right answers, or all that may be right."""


def windows_of(ids: np.ndarray, sentences: np.ndarray, window: int) -> np.ndarray:
    """[words, window]: the ids around each word, with 0 beyond its sentence's ends.

    ids       a b c | d e            window 3
    padded    0 a b c 0 d e 0        one stretch of padding serves the sentences on both its sides
    windows   0ab abc bc0 0de de0
    """
    reach = window // 2
    padded = np.zeros(len(ids) + reach * len(sentences), np.int64)
    centres = np.arange(len(ids)) + reach * np.repeat(np.arange(1, len(sentences)), np.diff(sentences))
    padded[centres] = ids
    return padded[centres[:, None] + np.arange(-reach, reach + 1)]


def as_tensors(arrays: dict[str, np.ndarray], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
