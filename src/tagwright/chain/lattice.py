"""Transition scores in the form that the kernels read.

The lattice has a node for each word and tag, and a tag sequence is a path through it. A path's score adds up the
emissions at its nodes and the transitions between them.
"""

from typing import NamedTuple

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.jit import inlined

OUTGOING, INCOMING = range(2)


class Lattice(NamedTuple):
    """Matrices are [OUTGOING, from, to] and [INCOMING, to, from].

    The index after the last tag, which kernels call `edge`, stands for the sentence's start or end.
    """

    transitions: np.ndarray  # Minus infinity where illegal.
    factors: np.ndarray  # exp(transitions - highest)
    highest: float  # The best transition's score.
    spread: float  # How far the worst legal transition lies below that.
    begins: int  # How many B tags there are.

    @classmethod
    def of(cls, scores: np.ndarray, tags: TagSet) -> "Lattice":
        """`scores` [tags + 1, tags + 1] has one for each transition, legal or not."""
        outgoing = np.where(tags.legal, scores.astype(np.float64), -np.inf)
        transitions = np.array([outgoing, outgoing.T])
        highest = float(outgoing.max())
        spread = highest - float(outgoing[tags.legal].min())
        return cls(transitions, np.exp(transitions - highest), highest, spread, tags.begins)


@inlined
def tag_blocks(tags: int | np.uint64, begins: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """`first_closer`, `first_end` and `first_inside`. With two labels they are 2, 5 and 7:

        tag        0    1    2    3    4    5    6    7    8    9
                  B-x  B-y   O   S-x  S-y  E-x  E-y  I-x  I-y  edge
        openers   [=====================]                             0:first_end
        closers             [=====================]                   first_closer:first_inside

    An opener may come after a span or O, and a closer leaves no span unfinished.
    Label n's B, E and I are n, `first_end + n` and `first_inside + n`, so `first_closer` also counts the B tags.
    Plain tags are all S. The results are unsigned, because Numba checks each signed index for being negative, and
    then cannot vectorise.
    """
    tag_count, block_size = np.uint64(tags), np.uint64(begins)
    return block_size, tag_count - block_size - block_size, tag_count - block_size
