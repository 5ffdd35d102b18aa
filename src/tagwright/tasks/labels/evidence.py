"""The n-grams that weighed for or against a label, and how they are drawn."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagwright.core.markup import AGAINST, FOR, Line, Snippet


class Evidence(NamedTuple):
    """An n-gram, and how much it adds to the predicted label's log-odds. `part` is 1 in the second text of a pair."""

    start: int
    end: int
    text: str
    weight: float
    part: int = 0


class Weighed(NamedTuple):
    """Runs of words, each with what it adds to a label's log-odds."""

    runs: np.ndarray  # [n, 2]: the first word of each run, and the one after its last.
    weights: np.ndarray  # [n]


def draw_evidence(texts: Sequence[str], evidence: Sequence[Evidence]) -> list[Line]:
    """Each text, coloured by weight, and then the n-grams with their weights."""
    strongest = max((abs(item.weight) for item in evidence), default=1)
    lines = []
    for part, text in enumerate(texts):
        lines.append(_weighed(text, [item for item in evidence if item.part == part], strongest))
    listed = []
    for item in evidence:
        listed += [Snippet(item.text, _colour(item.weight), f"{item.weight:+.2f}", strength=0.5), Snippet(" ")]
    return [*lines, listed]


def _weighed(text: str, evidence: Sequence[Evidence], strongest: float) -> Line:
    """Where n-grams overlap, their weights add up."""
    edges = {0, len(text)}.union(*((item.start, item.end) for item in evidence))
    snippets = []
    for start, end in pairwise(sorted(edges)):
        weight = sum(item.weight for item in evidence if item.start <= start < item.end)
        snippets.append(Snippet(text[start:end], _colour(weight), strength=min(1, abs(weight) / strongest)))
    return snippets


def _colour(weight: float) -> int | None:
    if not weight:
        return None
    return FOR if weight > 0 else AGAINST
