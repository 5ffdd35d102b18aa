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
    rivals = np.empty(edge + 3, np.uint64)

    for sentence in range(len(sentences) - 1):
        given = scores[sentences[sentence] : sentences[sentence + 1]]
        for tag in range(edge):
            best[0, tag] = outgoing[edge, tag] + given[0, tag]
        for before in range(len(given) - 1):
            step = before + 1
            lead, count = -np.inf, 0
            for tag in range(closers, insides):
                lead = max(lead, best[before, tag])
            for tag in range(closers, insides):  # In a trained model, few are close enough to the lead to catch up.
                rivals[count] = tag
                count += best[before, tag] + lattice.spread >= lead
            rivals[count] = rivals[count + 1] = rivals[count + 2] = rivals[0]
            for at in range(0, count, 4):  # Four in a pass, because storing costs more than comparing.
                a, b, c, d = rivals[at], rivals[at + 1], rivals[at + 2], rivals[at + 3]
                from_a, from_b, from_c, from_d = best[before, a], best[before, b], best[before, c], best[before, d]
                for tag in range(ends):
                    pair = max(from_a + outgoing[a, tag], from_b + outgoing[b, tag])
                    top = max(pair, max(from_c + outgoing[c, tag], from_d + outgoing[d, tag])) + given[step, tag]
                    best[step, tag] = max(top, best[step, tag]) if at else top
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
