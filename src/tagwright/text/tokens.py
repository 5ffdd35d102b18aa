"""A batch of documents, cut into sentences and words."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagwright.text.words import Words, bounds_of

# A network reads a longer sentence in parts, which bounds memory whatever the input.
MAX_SENTENCE = 1000
_NO_CUTS = np.empty(0, np.int64)


class Tokens(NamedTuple):
    words: Words
    sentences: np.ndarray  # Sentence s is words sentences[s]:sentences[s + 1]. None is empty.
    documents: np.ndarray  # Document d is sentences documents[d]:documents[d + 1].

    @property
    def texts(self) -> np.ndarray:
        """The bounds of the documents among the words."""
        bounds: np.ndarray = self.sentences[self.documents]
        return bounds

    @classmethod
    def of(cls, documents: Sequence[Sequence[Sequence[str]]]) -> "Tokens":
        """From text that is already cut up."""
        lengths = [[len(sentence) for sentence in document if len(sentence)] for document in documents]
        sentences = chain.from_iterable(documents)
        words = Words.of(list(chain.from_iterable(sentences)))
        words_in_each_sentence = list(chain.from_iterable(lengths))
        sentences_in_each_document = list(map(len, lengths))
        return cls(words, bounds_of(words_in_each_sentence), bounds_of(sentences_in_each_document))

    def cuts(self) -> np.ndarray:
        """The words at which a long sentence goes on in a new part."""
        if len(self.words.starts) <= MAX_SENTENCE:
            return _NO_CUTS
        starts, ends = self.sentences[:-1], self.sentences[1:]
        too_long = np.flatnonzero(ends - starts > MAX_SENTENCE)
        cuts = [np.arange(starts[sentence] + MAX_SENTENCE, ends[sentence], MAX_SENTENCE) for sentence in too_long]
        return np.concatenate([_NO_CUTS, *cuts])

    def in_parts(self) -> "Tokens":
        """With each part of a long sentence as a sentence."""
        cuts = self.cuts()
        if len(cuts) == 0:
            return self
        sentences = np.union1d(self.sentences, cuts)
        return Tokens(self.words, sentences, sentences.searchsorted(self.texts))
