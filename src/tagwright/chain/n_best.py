"""The several best legal tag sequences."""

import numpy as np

from tagwright.chain.lattice import OUTGOING, Lattice


def best_sequences(scores: np.ndarray, lattice: Lattice, n: int) -> tuple[np.ndarray, np.ndarray]:
    """[n, words] paths through one sentence, best first, and their scores. There are fewer if fewer are legal.

    `scores` [words, tags] are the emissions.
    """
    transitions = lattice.transitions[OUTGOING]
    edge = scores.shape[1]
    # The n best beginnings that end in each tag. Any other could be bettered by swapping it for one of those.
    totals = np.zeros(1)
    last_tags = np.array([edge])
    history = []  # For each word, which beginning each new one continues, and with which tag.
    for emissions in scores:
        candidates = totals[:, None] + transitions[last_tags, :edge] + emissions  # [beginnings, tags]
        parents = np.argsort(-candidates, axis=0, kind="stable")[:n]  # [n, tags]
        kept = np.take_along_axis(candidates, parents, 0)
        is_legal = kept > -np.inf
        totals = kept[is_legal]
        _, last_tags = is_legal.nonzero()
        history.append((parents[is_legal], last_tags))

    totals = totals + transitions[last_tags, edge]
    legal_count = int((totals > -np.inf).sum())
    best = np.argsort(-totals, kind="stable")[: min(n, legal_count)]
    paths = np.empty((len(best), len(scores)), np.int64)
    beginnings = best
    for word in reversed(range(len(history))):
        parents, tags = history[word]
        paths[:, word] = tags[beginnings]
        beginnings = parents[beginnings]
    return paths, totals[best]
