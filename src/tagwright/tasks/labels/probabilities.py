"""From a classifier's blended scores to probabilities."""

import math
from collections.abc import Sequence

import numpy as np

from tagwright.jit import kernel

_KNOTS = -7, -1  # Where the curve bends, in log-odds.


def curve_terms(logits: np.ndarray) -> list[np.ndarray]:
    """A score's low, middle and high stretch, its text's soft maximum, and 1. Saved models hold a weight for each.

    Labels that are learned one by one are too sure at both ends, and do not know that a text has only so many.
    """
    low, high = _KNOTS
    stretches = [np.minimum(logits - low, 0), logits.clip(low, high), np.maximum(logits - high, 0)]
    top = logits.max(1, keepdims=True)
    soft_maximum = top + np.log(np.exp(logits - top).sum(1, keepdims=True))
    return [*stretches, soft_maximum, np.ones((1, 1))]


def curved(logits: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    terms = zip(weights, curve_terms(logits), strict=True)
    return sum((weight * term for weight, term in terms), np.zeros(1))


@kernel
def probabilities_of(logits: np.ndarray, are_independent: bool) -> np.ndarray:
    """[inputs, labels]: a sigmoid of each if labels are independent, and otherwise a softmax of each row."""
    probabilities = np.empty_like(logits)
    for row in range(len(logits)):
        if are_independent:
            for label, logit in enumerate(logits[row]):
                probabilities[row, label] = 1 / (1 + math.exp(-logit))
            continue
        top, total = logits[row].max(), 0.0
        for label, logit in enumerate(logits[row]):
            probabilities[row, label] = math.exp(logit - top)
            total += probabilities[row, label]
        for label in range(logits.shape[1]):
            probabilities[row, label] /= total
    return probabilities
