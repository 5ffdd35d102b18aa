"""Spans of words to spans of text."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from tagwright.chain.decode import Found
from tagwright.tasks.results import Span
from tagwright.text.characters import code_points
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words, bounds_of


class Located(NamedTuple):
    """Spans as columns. Span i covers the characters `starts[i]:ends[i]` of the text `owners[i]`."""

    owners: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, found: Found, tokens: Tokens, text_starts: np.ndarray) -> "Located":
        starts, ends = tokens.words.starts[found.starts], tokens.words.ends[found.ends - 1]
        owners = text_starts.searchsorted(starts, side="right") - 1
        offsets = text_starts[owners]
        return cls(owners, starts - offsets, ends - offsets, found.labels, found.probabilities)

    def bounds(self, texts: int) -> np.ndarray:
        """Where each text's spans start."""
        return self.owners.searchsorted(np.arange(texts + 1))

    def spans(self, texts: Sequence[str], label_objects: np.ndarray) -> list[Span]:
        lefts, rights = self.starts.tolist(), self.ends.tolist()
        quotes = [texts[at][left:right] for at, left, right in zip(self.owners.tolist(), lefts, rights, strict=True)]
        fields = zip(lefts, rights, label_objects[self.labels].tolist(), self.scores.tolist(), quotes, strict=True)
        return list(map(tuple.__new__, repeat(Span), fields))  # Twice as fast as calling Span.


def spaced(documents: Sequence[Sequence[Sequence[str]]]) -> tuple[list[str], Tokens, np.ndarray]:
    """Tokenised sentences as if the tokeniser had cut them from texts with a space after each word."""
    texts = ["".join(word + " " for word in sentence) for sentence in chain.from_iterable(documents)]
    tokens = Tokens.of(documents)
    spaces = np.arange(len(tokens.words.starts))
    words = Words(code_points("".join(texts)), tokens.words.starts + spaces, tokens.words.ends + spaces)
    return texts, tokens._replace(words=words), bounds_of(list(map(len, texts)))
