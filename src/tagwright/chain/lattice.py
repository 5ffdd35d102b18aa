"""Transition scores in the form that the kernels read."""

from typing import NamedTuple

import numpy as np


class Lattice(NamedTuple):
    """Indexed by tag, with the last index for the sentence's start (as a row) and end (as a column)."""

    transitions: np.ndarray  # [from, to]; minus infinity where illegal
    factors: np.ndarray  # exp(transitions - highest)
    reach: np.ndarray  # [from, 2]: the range of tags that holds its legal successors
    extremes: np.ndarray  # [from, 2]: its lowest and highest score in that range
    highest: float
    spread: float

    @classmethod
    def of(cls, scores: np.ndarray, legal: np.ndarray) -> "Lattice":
        transitions = np.where(legal, scores.astype(np.float64), -np.inf)
        to_tags, targets = transitions[:, :-1], np.arange(len(legal) - 1)
        first, last = legal[:, :-1].argmax(axis=1), len(targets) - legal[:, -2::-1].argmax(axis=1)
        in_reach = (first[:, None] <= targets) & (targets < last[:, None])
        highest = float(transitions.max())
        return cls(
            transitions,
            np.exp(transitions - highest),
            np.stack([first, last], axis=1).astype(np.uint64),
            np.stack([np.where(in_reach, to_tags, np.inf).min(axis=1), to_tags.max(axis=1)], axis=1),
            highest,
            highest - float(transitions[legal].min()),
        )
