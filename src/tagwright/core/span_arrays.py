"""Many spans as arrays, for a batch. One of them is a `Span`."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar

import numpy as np

from tagwright.core.spans import Span
from tagwright.text.words import by_bounds

Item = TypeVar("Item")


class SpanArrays(NamedTuple):
    """Spans in order. Span i covers the words, or the characters, `starts[i]:ends[i]`."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray  # Indexes into the model's labels.
    scores: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["SpanArrays"]) -> "SpanArrays":
        if len(parts) == 1:
            return parts[0]
        columns = zip(_NO_SPANS, *parts, strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, which: np.ndarray | slice) -> "SpanArrays":
        return SpanArrays(*(column[which] for column in self))

    def at_least(self, score: float) -> "SpanArrays":
        return self.take(self.scores >= score) if score else self

    def within(self, bounds: np.ndarray) -> tuple["SpanArrays", np.ndarray]:
        """The spans counted from the start of the run that each lies in, and the number of that run.

        The runs are texts or sentences, laid end to end. Run r is `bounds[r]:bounds[r + 1]`.
        """
        owners = bounds.searchsorted(self.starts, side="right") - 1
        offsets = bounds[owners]
        return SpanArrays(self.starts - offsets, self.ends - offsets, self.labels, self.scores), owners

    def objects(self, label_names: np.ndarray, texts: Iterable[str] | None = None) -> list[Span]:
        """`label_names` is an array of Python strings. `texts` has, for each span, the text that it counts in."""
        starts, ends = self.starts.tolist(), self.ends.tolist()
        if texts is None:
            quotes = [""] * len(starts)
        else:
            quotes = [text[start:end] for text, start, end in zip(texts, starts, ends, strict=True)]
        fields = zip(starts, ends, label_names[self.labels].tolist(), self.scores.tolist(), quotes, strict=True)
        return list(map(tuple.__new__, repeat(Span), fields))  # Twice as fast as calling Span.


_NO_SPANS = SpanArrays(np.empty(0, int), np.empty(0, int), np.empty(0, int), np.empty(0))


def owner_bounds(owners: np.ndarray, count: int) -> np.ndarray:
    """From the ascending number of the run that each item lies in, the bounds of `count` runs among the items."""
    return owners.searchsorted(np.arange(count + 1))


def by_owner(items: list[Item], owners: np.ndarray, count: int) -> list[list[Item]]:
    """A list of its items for each of `count` runs."""
    return by_bounds(items, owner_bounds(owners, count))
