"""Sums over all legal tag sequences: the loss and its gradient, marginals, and the probability of a span.

A sentence is summed with scaled probabilities, which is fast. If its scores lie so far apart that this could
underflow, the same code runs on logarithms instead.
"""

import math

import numpy as np

from tagwright.chain.lattice import Lattice
from tagwright.jit import inlined, kernel

# Any tag can follow any other within three steps, and exp(-4 * 150) is still a float64.
_SAFE_SPREAD = 150.0
# The planes of a sentence's work space, each [words, tags].
_EMITTED, _FORWARD, _BACKWARD = range(3)


@inlined
def _zero(logs: bool) -> float:
    return -np.inf if logs else 0.0


@inlined
def _times(left: float, right: float, logs: bool) -> float:
    return left + right if logs else left * right


@inlined
def _plus(left: float, right: float, logs: bool) -> float:
    if not logs:
        return left + right
    low, high = min(left, right), max(left, right)
    return high if low == -np.inf else high + math.log1p(math.exp(low - high))


@inlined
def _probability(value: float, logs: bool) -> float:
    return math.exp(value) if logs else value


@inlined
def _exp(value: float) -> float:
    """exp on -150..0 to eight digits, in a form that vectorises: a short series for value / 256, squared 8 times."""
    small, result = value * (1 / 256), 1.0
    for degree in range(10, 0, -1):
        result = 1.0 + result * small * (1 / degree)
    for _ in range(8):
        result *= result
    return result


@inlined
def _sweep(work: np.ndarray, length: int, weights: np.ndarray, reach: np.ndarray, logs: bool) -> float:
    """Fill the planes so that forward times backward is a marginal, and return the log of the total.

    Each step's scale is folded into its emissions: a path's probability is then the plain product along it.
    """
    emitted, forward, backward = work[_EMITTED], work[_FORWARD], work[_BACKWARD]
    edge = work.shape[2]
    onward = np.empty(edge)
    for tag in range(edge):
        onward[tag] = weights[edge, tag]
    log_total = 0.0
    for step in range(length):
        total = _zero(logs)
        for tag in range(edge):
            total = _plus(total, _times(onward[tag], emitted[step, tag], logs), logs)
        log_total += total if logs else math.log(total)
        scale = -total if logs else 1 / total
        for tag in range(edge):
            emitted[step, tag] = _times(emitted[step, tag], scale, logs)
            forward[step, tag] = _times(onward[tag], emitted[step, tag], logs)
            onward[tag] = _zero(logs)
        for tag in range(edge):
            mass = forward[step, tag]
            if mass != _zero(logs):
                for following in range(reach[tag, 0], reach[tag, 1]):
                    onward[following] = _plus(onward[following], _times(mass, weights[tag, following], logs), logs)

    total = _zero(logs)
    for tag in range(edge):
        total = _plus(total, _times(forward[length - 1, tag], weights[tag, edge], logs), logs)
    for tag in range(edge):
        backward[length - 1, tag] = _times(weights[tag, edge], -total if logs else 1 / total, logs)
    for later in range(1, length):
        step = np.uint64(length - 1 - later)
        for tag in range(edge):
            onward[tag] = _times(emitted[step + np.uint64(1), tag], backward[step + np.uint64(1), tag], logs)
        for tag in range(edge):
            mass = _zero(logs)
            if not logs or forward[step, tag] != -np.inf:
                for following in range(reach[tag, 0], reach[tag, 1]):
                    mass = _plus(mass, _times(weights[tag, following], onward[following], logs), logs)
            backward[step, tag] = mass
    return log_total + (total if logs else math.log(total))


@kernel
def _forward_backward(scores: np.ndarray, lattice: Lattice, work: np.ndarray) -> tuple[float, bool]:
    """Fill `work` for one sentence. Returns its log partition function, and whether `work` holds logarithms."""
    length, tags = scores.shape
    emitted = work[_EMITTED]
    shift = lowest = 0.0
    for step in range(length):
        top = scores[step, 0]
        for tag in range(tags):
            top = max(top, scores[step, tag])
        shift += top
        for tag in range(tags):
            emitted[step, tag] = np.float64(scores[step, tag]) - top
    flat = emitted.reshape(-1)
    for cell in range(length * tags):
        lowest = min(lowest, flat[cell])
    if lattice.spread - lowest > _SAFE_SPREAD:
        return shift + _sweep(work, length, lattice.transitions, lattice.reach, True), True
    for cell in range(length * tags):
        flat[cell] = _exp(flat[cell])
    return shift + (length + 1) * lattice.highest + _sweep(work, length, lattice.factors, lattice.reach, False), False


@kernel
def _work_space(sentences: np.ndarray, tags: int) -> np.ndarray:
    longest = 0
    for sentence in range(len(sentences) - 1):
        longest = max(longest, sentences[sentence + 1] - sentences[sentence])
    return np.empty((3, longest, tags))


@inlined
def _add_expectations(
    work: np.ndarray, weights: np.ndarray, reach: np.ndarray, logs: bool, marginals: np.ndarray, counts: np.ndarray
) -> None:
    emitted, forward, backward = work[_EMITTED], work[_FORWARD], work[_BACKWARD]
    length, edge = marginals.shape
    onward = np.empty(edge)
    for step in range(length):
        for tag in range(edge):
            onward[tag] = _times(emitted[step, tag], backward[step, tag], logs)
            if not logs or forward[step, tag] != -np.inf:
                marginals[step, tag] = _probability(_times(forward[step, tag], backward[step, tag], logs), logs)
        for tag in range(edge if step else 0):
            mass = forward[step - 1, tag]
            if mass != _zero(logs):
                for following in range(reach[tag, 0], reach[tag, 1]):
                    if not logs or onward[following] != -np.inf:
                        through = _times(_times(mass, weights[tag, following], logs), onward[following], logs)
                        counts[tag, following] += _probability(through, logs)
    for tag in range(edge):
        counts[edge, tag] += marginals[0, tag]
        counts[tag, edge] += marginals[length - 1, tag]


@kernel
def expectations(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> tuple[float, np.ndarray, np.ndarray]:
    """The summed log partition function and its two gradients: marginals, and expected transition counts.

    A score of minus infinity rules a tag out. With all but the gold tags ruled out, this is the gold path's score.
    """
    marginals, counts = np.zeros(scores.shape, scores.dtype), np.zeros(lattice.transitions.shape)
    work = _work_space(sentences, scores.shape[1])
    total = 0.0
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        log_partition, logs = _forward_backward(scores[start:end], lattice, work)
        total += log_partition
        if logs:  # Constants, so that each branch is compiled for its own arithmetic.
            _add_expectations(work, lattice.transitions, lattice.reach, True, marginals[start:end], counts)
        else:
            _add_expectations(work, lattice.factors, lattice.reach, False, marginals[start:end], counts)
    return total, marginals, counts


@kernel
def span_probabilities(
    scores: np.ndarray, sentences: np.ndarray, lattice: Lattice, path: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each span, in order, the probability that its words have the tags that `path` gives them."""
    probabilities = np.empty(len(starts))
    work = _work_space(sentences, scores.shape[1])
    sentence = offset = 0
    logs = False
    for span in range(len(starts)):
        if starts[span] >= sentences[sentence]:  # Sentences without a span are never summed.
            while starts[span] >= sentences[sentence]:
                sentence += 1
            offset = sentences[sentence - 1]
            _, logs = _forward_backward(scores[offset : sentences[sentence]], lattice, work)
        first, last = starts[span], ends[span] - 1
        mass = work[_FORWARD, first - offset, path[first]]
        for word in range(first + 1, last + 1):
            previous, tag = path[word - 1], path[word]
            weight = lattice.transitions[previous, tag] if logs else lattice.factors[previous, tag]
            mass = _times(mass, _times(weight, work[_EMITTED, word - offset, tag], logs), logs)
        probabilities[span] = min(
            1.0, _probability(_times(mass, work[_BACKWARD, last - offset, path[last]], logs), logs)
        )
    return probabilities
