"""Transition scores in the form that the kernels read."""

from typing import NamedTuple

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.jit import inlined

OUTGOING, INCOMING = range(2)


class Lattice(NamedTuple):
    """Matrices are [OUTGOING, from, to] and [INCOMING, to, from]. Their last index is the sentence's start or end."""

    transitions: np.ndarray  # Minus infinity where illegal.
    factors: np.ndarray  # exp(transitions - highest)
    highest: float
    spread: float
    begins: int

    @classmethod
    def of(cls, scores: np.ndarray, tags: TagSet) -> "Lattice":
        outgoing = np.where(tags.legal, scores.astype(np.float64), -np.inf)
        transitions, highest = np.array([outgoing, outgoing.T]), float(outgoing.max())
        spread = highest - float(outgoing[tags.legal].min())
        return cls(transitions, np.exp(transitions - highest), highest, spread, tags.begins)


@inlined
def blocks(tags: int | np.uint64, begins: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Where O, the E tags and the I tags start. Tags before the Es can open; those from O to the Is can close.

    Unsigned, because Numba checks each signed index for being negative, and then cannot vectorise.
    """
    count, each = np.uint64(tags), np.uint64(begins)
    return each, count - each - each, count - each
