"""The best legal tag sequence."""

import numpy as np

from tagwright.chain.lattice import Lattice
from tagwright.jit import kernel


@kernel
def best_paths(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """One tag a word, from `scores` [words, tags]. Sentence s is `sentences[s]:sentences[s + 1]`."""
    transitions, reach, extremes = lattice.transitions, lattice.reach, lattice.extremes
    edge = scores.shape[1]
    is_wide = np.empty(edge, np.bool_)
    for tag in range(edge):
        is_wide[tag] = reach[tag, 0] == reach[edge, 0] and reach[tag, 1] == reach[edge, 1]
    longest = 0
    for sentence in range(len(sentences) - 1):
        longest = max(longest, sentences[sentence + 1] - sentences[sentence])
    best, incoming = np.empty((longest, edge)), np.empty(edge)
    path = np.empty(len(scores), np.int64)

    for sentence in range(len(sentences) - 1):
        start, length = sentences[sentence], sentences[sentence + 1] - sentences[sentence]
        for tag in range(edge):
            incoming[tag] = transitions[edge, tag]
        for step in range(length):
            floor = -np.inf
            for tag in range(edge):
                best[step, tag] = incoming[tag] + scores[np.uint64(start + step), tag]
                incoming[tag] = -np.inf
                if is_wide[tag]:
                    floor = max(floor, best[step, tag] + extremes[tag, 0])
            for tag in range(edge):
                score = best[step, tag]
                # Wide tags share their successors, so one whose best step loses to another's worst is never taken.
                if not is_wide[tag] or score + extremes[tag, 1] >= floor:
                    for following in range(reach[tag, 0], reach[tag, 1]):
                        incoming[following] = max(incoming[following], score + transitions[tag, following])

        # Finding each predecessor again along the one path is cheaper than storing them all.
        following_tag = edge
        for step in range(length - 1, -1, -1):
            winner, top = 0, -np.inf
            for tag in range(edge):
                score = best[np.uint64(step), tag] + transitions[tag, np.uint64(following_tag)]
                if score > top:
                    winner, top = tag, score
            path[start + step] = following_tag = winner
    return path
