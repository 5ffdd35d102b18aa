"""A role labeller's result: its shape, and how it is drawn."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from tagwright.core.markup import Line, Snippet
from tagwright.core.span_arrays import SpanArrays
from tagwright.core.spans import Span
from tagwright.tasks.spans.results import highlighted
from tagwright.text.words import bounds_of, by_bounds


class Frame(NamedTuple):
    """A predicate, with the probability that it is one, and its arguments, with theirs given that it is."""

    predicate: Span
    arguments: list[Span]


class FramesResult(TypedDict):
    frames: list[Frame]


class FrameArrays(NamedTuple):
    """The frames of a batch, by its words."""

    predicates: SpanArrays  # Each is one word.
    arguments: SpanArrays
    bounds: np.ndarray  # Of each predicate's arguments.

    @classmethod
    def joined(cls, parts: Sequence["FrameArrays"]) -> "FrameArrays":
        predicates = SpanArrays.joined([part.predicates for part in parts])
        arguments = SpanArrays.joined([part.arguments for part in parts])
        counts = [count for part in parts for count in np.diff(part.bounds).tolist()]
        return cls(predicates, arguments, bounds_of(counts))

    def by_predicate(self, arguments: list[Span]) -> list[list[Span]]:
        """From an object for each of `self.arguments`."""
        return by_bounds(arguments, self.bounds)


def draw_frames(text: str, frames: Sequence[Frame], labels: Sequence[str]) -> list[Line]:
    """The text, and below it a line for each frame."""
    lines = [[Snippet(text)]]
    for frame in frames:
        spans = sorted([frame.predicate, *frame.arguments])
        lines.append([Snippet("  "), *highlighted(text, spans, labels, spans[0].start, spans[-1].end)])
    return lines
