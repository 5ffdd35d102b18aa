"""A batch of documents, cut into sentences and words."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagwright.text.words import Words, bounds_of

# Longer sentences are tagged in parts, which bounds memory whatever the input.
MAX_SENTENCE = 1000


class Tokens(NamedTuple):
    words: Words
    sentences: np.ndarray  # Sentence s is words sentences[s]:sentences[s + 1]. None is empty or past MAX_SENTENCE.
    documents: np.ndarray  # Document d is sentences documents[d]:documents[d + 1].

    @property
    def texts(self) -> np.ndarray:
        """The bounds of the documents among the words."""
        return self.sentences[self.documents]  # type: ignore[no-any-return]

    @classmethod
    def of(cls, documents: Sequence[Sequence[Sequence[str]]]) -> "Tokens":
        """From text that is already cut up."""
        lengths = [
            [
                min(MAX_SENTENCE, len(sentence) - start)
                for sentence in document
                for start in range(0, len(sentence), MAX_SENTENCE)
            ]
            for document in documents
        ]
        return cls(
            Words.of(list(chain.from_iterable(chain.from_iterable(documents)))),
            bounds_of(list(chain.from_iterable(lengths))),
            bounds_of(list(map(len, lengths))),
        )
