"""The several best legal tag sequences."""

import numpy as np

from tagwright.chain.lattice import OUTGOING, Lattice


def best_sequences(scores: np.ndarray, lattice: Lattice, n: int) -> tuple[np.ndarray, np.ndarray]:
    """[n, words] paths through one sentence, best first, and their scores. There are fewer if fewer are legal."""
    transitions, edge = lattice.transitions[OUTGOING], scores.shape[1]
    # The n best beginnings that end in each tag. Any other could be bettered by swapping it for one of those.
    totals, tags, history = np.zeros(1), np.array([edge]), []
    for row in scores:
        candidates = totals[:, None] + transitions[tags, :edge] + row  # [beginnings, tags]
        parents = np.argsort(-candidates, axis=0, kind="stable")[:n]
        totals = np.take_along_axis(candidates, parents, 0)
        is_legal = totals > -np.inf
        totals, tags = totals[is_legal], is_legal.nonzero()[1]
        history.append((parents[is_legal], tags))
    totals = totals + transitions[tags, edge]
    chosen = best = np.argsort(-totals, kind="stable")[: min(n, int((totals > -np.inf).sum()))]
    paths = np.empty((len(best), len(scores)), np.int64)
    for word, (parents, tags) in reversed(list(enumerate(history))):
        paths[:, word], chosen = tags[chosen], parents[chosen]
    return paths, totals[best]
