"""The best legal tag sequence."""

import numpy as np

from tagwright.chain.lattice import INCOMING, OUTGOING, Lattice, blocks, longest
from tagwright.jit import kernel


@kernel
def best_paths(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """One tag a word, from `scores` [words, tags]. Sentence s is `sentences[s]:sentences[s + 1]`."""
    outgoing, incoming = lattice.transitions[OUTGOING], lattice.transitions[INCOMING]
    edge = scores.shape[1]
    closers, ends, insides = blocks(edge, lattice.begins)
    best, path = np.empty((longest(sentences), edge)), np.empty(len(scores), np.int64)

    for sentence in range(len(sentences) - 1):
        given = scores[sentences[sentence] : sentences[sentence + 1]]
        for tag in range(edge):
            best[0, tag] = outgoing[edge, tag] + given[0, tag]
        for before in range(len(given) - 1):
            step = before + 1
            leader = closers
            for tag in range(closers, insides):
                if best[before, tag] > best[before, leader]:
                    leader = tag
            lead = best[before, leader]
            for tag in range(ends):
                best[step, tag] = lead + outgoing[leader, tag] + given[step, tag]
            for rival in range(closers, insides):
                score = best[before, rival]
                if score + lattice.spread > lead and rival != leader:  # Few are close enough to catch up.
                    for tag in range(ends):
                        best[step, tag] = max(best[step, tag], score + outgoing[rival, tag] + given[step, tag])
            for begin in range(closers):
                begun, inside = best[before, begin], best[before, insides + begin]
                for tag in (ends + begin, insides + begin):
                    reached = max(begun + incoming[tag, begin], inside + incoming[tag, insides + begin])
                    best[step, tag] = reached + given[step, tag]

        # Finding each predecessor again along the one path is cheaper than storing them all.
        following = np.uint64(edge)
        for remaining in range(len(given)):
            word = np.uint64(len(given) - 1 - remaining)
            winner, top = 0, -np.inf
            for candidate in range(edge):
                score = best[word, candidate] + incoming[following, candidate]
                if score > top:
                    winner, top = candidate, score
            path[sentences[sentence] + np.int64(word)] = winner
            following = np.uint64(winner)
    return path
