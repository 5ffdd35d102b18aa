"""Sums over all legal tag sequences: the loss and its gradient, marginals, and the probability of a span.

A sentence is summed with scaled probabilities, which is fast. If its scores lie so far apart that this could
underflow, the same code runs on logarithms instead.
"""

import math

import numpy as np

from tagwright.chain.lattice import INCOMING, OUTGOING, Lattice, blocks, longest
from tagwright.jit import inlined, kernel

# Any tag can follow any other within three steps and scaling lags by one, and exp(-5 * 130) is still a float64.
_SAFE_SPREAD = 130.0
# The planes of a sentence's work space, each [words, tags]. Onward is emitted times backward.
_EMITTED, _FORWARD, _BACKWARD, _ONWARD, _PLANES = range(5)
_LOG2_E = math.log2(math.e)
_SERIES = tuple(1 / math.factorial(degree) for degree in range(8, -1, -1))


@inlined
def _zero(logs: bool) -> float:
    return -np.inf if logs else 0.0


@inlined
def _times(left: float, right: float, logs: bool) -> float:
    return left + right if logs else left * right


@inlined
def _inverse(value: float, logs: bool) -> float:
    return -value if logs else 1 / value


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
def _is_possible(value: float, logs: bool) -> bool:
    """Skipping what gold tags rule out saves most of the work on logarithms. On probabilities it would not pay."""
    return (not logs) | (value != -np.inf)


@inlined
def _exp(value: float) -> float:
    """exp to nine digits in a form that vectorises: a power of two, set by its bits, times a short series."""
    power = np.rint(value * _LOG2_E)
    rest = value - power * (1 / _LOG2_E)
    series = 0.0
    for coefficient in _SERIES:
        series = series * rest + coefficient
    return series * np.int64((np.int32(power) + 1023) << 52).view(np.float64)


@inlined
def _forward(work: np.ndarray, length: int, incoming: np.ndarray, begins: int, logs: bool) -> float:
    """Returns the log of the sum over all paths.

    Each step is scaled by the total of the one before. The scale is folded into the step's emissions, so that a
    path's probability is the plain product along it.
    """
    emitted, forward = work[_EMITTED], work[_FORWARD]
    edge = work.shape[2]
    closers, ends, insides = blocks(edge, begins)
    total = _zero(logs)
    for tag in range(edge):
        forward[0, tag] = _times(incoming[tag, edge], emitted[0, tag], logs)
        total = _plus(total, forward[0, tag], logs)
    log_total, product = 0.0, 1.0
    for before in range(length - 1):
        step, scale = before + 1, _inverse(total, logs)
        if logs:
            log_total += total
        elif not 1e-50 < (product := product * total) < 1e50:  # A logarithm at every step would be slow.
            log_total, product = log_total + math.log(product), 1.0
        total = _zero(logs)
        for tag in range(ends):
            emitted[step, tag] = emission = _times(emitted[step, tag], scale, logs)
            mass = _zero(logs)
            if _is_possible(emission, logs):
                for closer in range(closers, insides):
                    mass = _plus(mass, _times(forward[before, closer], incoming[tag, closer], logs), logs)
            forward[step, tag] = mass = _times(mass, emission, logs)
            total = _plus(total, mass, logs)
        for begin in range(closers):
            inside = insides + begin
            for tag in (ends + begin, inside):
                emitted[step, tag] = emission = _times(emitted[step, tag], scale, logs)
                after_begin = _times(forward[before, begin], incoming[tag, begin], logs)
                mass = _plus(after_begin, _times(forward[before, inside], incoming[tag, inside], logs), logs)
                forward[step, tag] = mass = _times(mass, emission, logs)
                total = _plus(total, mass, logs)

    total = _zero(logs)
    for tag in range(edge):
        total = _plus(total, _times(forward[length - 1, tag], incoming[edge, tag], logs), logs)
    for tag in range(edge):
        work[_BACKWARD, length - 1, tag] = _times(incoming[edge, tag], _inverse(total, logs), logs)
    return log_total + (total if logs else math.log(product) + math.log(total))


@inlined
def _backward(work: np.ndarray, length: int, outgoing: np.ndarray, begins: int, logs: bool) -> None:
    """Afterwards, forward times backward is a marginal."""
    emitted, forward, backward, onward = work[_EMITTED], work[_FORWARD], work[_BACKWARD], work[_ONWARD]
    closers, ends, insides = blocks(work.shape[2], begins)
    for done in range(1, length):
        step, after = np.uint64(length - 1 - done), np.uint64(length - done)
        for tag in range(work.shape[2]):
            onward[after, tag] = _times(emitted[after, tag], backward[after, tag], logs)
        for closer in range(closers, insides):
            mass = _zero(logs)
            if _is_possible(forward[step, closer], logs):
                for opener in range(ends):
                    mass = _plus(mass, _times(outgoing[closer, opener], onward[after, opener], logs), logs)
            backward[step, closer] = mass
        for begin in range(closers):
            end, inside = ends + begin, insides + begin
            for source in (begin, inside):
                ending = _times(outgoing[source, end], onward[after, end], logs)
                backward[step, source] = _plus(
                    ending, _times(outgoing[source, inside], onward[after, inside], logs), logs
                )


@inlined
def _sweep(work: np.ndarray, length: int, weights: np.ndarray, begins: int, logs: bool) -> float:
    log_total = _forward(work, length, weights[INCOMING], begins, logs)
    _backward(work, length, weights[OUTGOING], begins, logs)
    return log_total


@kernel
def _forward_backward(scores: np.ndarray, lattice: Lattice, work: np.ndarray) -> tuple[float, bool]:
    """Fill `work` for one sentence. Returns its log partition function, and whether `work` holds logarithms."""
    given, emitted = scores.reshape(-1), work[_EMITTED].reshape(-1)
    length, limit, outliers = len(scores), np.float32((_SAFE_SPREAD - lattice.spread) / 2), 0
    for cell in range(len(given)):
        outliers += abs(given[cell]) > limit
    if outliers:
        for cell in range(len(given)):
            emitted[cell] = given[cell]
        return _sweep(work, length, lattice.transitions, lattice.begins, True), True
    for cell in range(len(given)):
        emitted[cell] = _exp(np.float64(given[cell]))
    shift = (length + 1) * lattice.highest
    return shift + _sweep(work, length, lattice.factors, lattice.begins, False), False


@inlined
def _add_expectations(
    work: np.ndarray, weights: np.ndarray, begins: int, logs: bool, marginals: np.ndarray, counts: np.ndarray
) -> None:
    forward, backward, onward = work[_FORWARD], work[_BACKWARD], work[_ONWARD]
    length, edge = marginals.shape
    closers, ends, insides = blocks(edge, begins)
    for step in range(length):
        for tag in range(edge):
            if _is_possible(forward[step, tag], logs):
                marginals[step, tag] = _probability(_times(forward[step, tag], backward[step, tag], logs), logs)
    for tag in range(edge):
        counts[edge, tag] += marginals[0, tag]
        counts[tag, edge] += marginals[length - 1, tag]
    for step in range(length - 1):
        for closer in range(closers, insides):
            mass = forward[step, closer]
            if _is_possible(mass, logs):
                for opener in range(ends):
                    rest = onward[step + 1, opener]
                    if _is_possible(rest, logs):
                        through = _times(_times(mass, weights[OUTGOING, closer, opener], logs), rest, logs)
                        counts[closer, opener] += _probability(through, logs)
        for begin in range(closers):
            for source in (begin, insides + begin):
                mass = forward[step, source]
                if _is_possible(mass, logs):
                    for target in (ends + begin, insides + begin):
                        through = _times(mass, weights[OUTGOING, source, target], logs)
                        counts[source, target] += _probability(_times(through, onward[step + 1, target], logs), logs)


@kernel
def expectations(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> tuple[float, np.ndarray, np.ndarray]:
    """The summed log partition function and its two gradients: marginals, and expected transition counts.

    A score of minus infinity rules a tag out. With all but the gold tags ruled out, this is the gold path's score.
    """
    marginals, counts = np.zeros(scores.shape, scores.dtype), np.zeros(lattice.transitions.shape[1:])
    work = np.empty((_PLANES, longest(sentences), scores.shape[1]))
    total = 0.0
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        log_partition, logs = _forward_backward(scores[start:end], lattice, work)
        total += log_partition
        if logs:  # Constants, so that each branch is compiled for its own arithmetic.
            _add_expectations(work, lattice.transitions, lattice.begins, True, marginals[start:end], counts)
        else:
            _add_expectations(work, lattice.factors, lattice.begins, False, marginals[start:end], counts)
    return total, marginals, counts


@kernel
def span_probabilities(
    scores: np.ndarray, sentences: np.ndarray, lattice: Lattice, path: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each span, in order, the probability that its words have the tags that `path` gives them."""
    probabilities = np.empty(len(starts))
    work = np.empty((_PLANES, longest(sentences), scores.shape[1]))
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
            weight = lattice.transitions[OUTGOING, previous, tag] if logs else lattice.factors[OUTGOING, previous, tag]
            mass = _times(mass, _times(weight, work[_EMITTED, word - offset, tag], logs), logs)
        probabilities[span] = min(
            1.0, _probability(_times(mass, work[_BACKWARD, last - offset, path[last]], logs), logs)
        )
    return probabilities
