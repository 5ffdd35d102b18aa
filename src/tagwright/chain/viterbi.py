"""The best legal tag sequence."""

import numpy as np

from tagwright.chain.lattice import INCOMING, Lattice, blocks
from tagwright.chain.semirings import BEST
from tagwright.chain.sweeps import FORWARD, IDLE, groups_of, lay_out, sweep_forward, work_space
from tagwright.jit import inlined, kernel


@kernel
def best_paths(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """One tag a word, from `scores` [words, tags]. Sentence s is `sentences[s]:sentences[s + 1]`."""
    work, path = work_space(FORWARD + 1, sentences, scores.shape[1]), np.empty(len(scores), np.int64)
    for group in groups_of(sentences, np.ones(len(sentences) - 1, np.bool_)):
        sweep_forward(work, lay_out(scores, sentences, group, work), lattice, BEST)
        for lane, sentence in enumerate(group):
            if sentence != IDLE:
                _trace_back(
                    work[FORWARD], np.uint64(lane), lattice, path[sentences[sentence] : sentences[sentence + 1]]
                )
    return path


@inlined
def _trace_back(best: np.ndarray, lane: np.uint64, lattice: Lattice, path: np.ndarray) -> None:
    """Finding each predecessor again along the one path is cheaper than storing them all."""
    incoming, edge = lattice.transitions[INCOMING], np.uint64(best.shape[1] - 1)
    closers, ends, insides = blocks(edge, lattice.begins)
    following = edge
    for remaining in range(len(path)):
        word = np.uint64(len(path) - 1 - remaining)
        winner, top = closers, -np.inf
        first, stop, stride = closers, insides, np.uint64(1)
        if ends <= following < edge:  # Only its own label's B or I comes before an E or an I.
            first, stop, stride = following - (ends if following < insides else insides), edge, insides
        for candidate in range(first, stop, stride):
            score = best[word, candidate, lane] + incoming[following, candidate]
            if score > top:
                winner, top = np.uint64(candidate), score
        path[word], following = winner, winner
