"""A span as an object. Many of them are `SpanArrays`."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

# The score of a span that no model made. Such a span passes every threshold.
UNSCORED = math.inf
# The tag of a word, or the label of a stretch of text, that nobody has decided on.
UNKNOWN = "?"


class Span(NamedTuple):
    """A labelled stretch of a text: `text[start:end]`. `score` is the probability of exactly this span.

    In a tokenised sentence, `start` and `end` count words. A span in labelled data may lack its score and its text.
    """

    start: int
    end: int
    label: str
    score: float = UNSCORED
    text: str = ""

    @property
    def identity(self) -> tuple[int, int, str]:
        """What two spans share if one is right about the other."""
        return self[:3]

    @property
    def is_scored(self) -> bool:
        return self.score != UNSCORED


def as_dicts(spans: Iterable[Span]) -> list[dict[str, Any]]:
    """For JSON. It is `_asdict` of each, at twice the speed."""
    return [
        {"start": start, "end": end, "label": label, "score": score, "text": text}
        for start, end, label, score, text in spans
    ]
