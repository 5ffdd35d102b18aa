"""Sums over all legal tag sequences: the loss and its gradient, marginals, and the probability of a span.

A sentence is summed with scaled probabilities, which is fast. If its scores lie so far apart that this could
underflow, the same code runs on logarithms instead.
"""

import math

import numpy as np

from tagwright.chain.lanes import any_above, everywhere, load, store, total
from tagwright.chain.lattice import OUTGOING, Lattice, blocks
from tagwright.chain.semirings import LOGARITHMS, PROBABILITIES, exp, probability, times, zero
from tagwright.chain.sweeps import (
    BACKWARD,
    EMITTED,
    FORWARD,
    IDLE,
    groups_of,
    lay_out,
    sweep_backward,
    sweep_forward,
    weights_of,
    work_space,
)
from tagwright.jit import inlined, kernel

# Any tag can follow any other within three steps and scaling lags by one, and exp(-5 * 130) is still a float64.
_SAFE_SPREAD = 130.0
_UNWANTED = -1  # In place of a sentence's semiring.


@kernel
def _semirings(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """The one that each sentence needs."""
    semirings, limit = np.empty(len(sentences) - 1, np.int64), np.float32((_SAFE_SPREAD - lattice.spread) / 2)
    for sentence in range(len(semirings)):
        cells, outliers = scores[sentences[sentence] : sentences[sentence + 1]].reshape(-1), 0
        for cell in range(len(cells)):
            outliers += abs(cells[cell]) > limit
        semirings[sentence] = LOGARITHMS if outliers else PROBABILITIES
    return semirings


@kernel
def _sum_paths(
    scores: np.ndarray, sentences: np.ndarray, group: np.ndarray, lattice: Lattice, work: np.ndarray, semiring: int
) -> int:
    """Fill the work space for one group. Returns its length."""
    steps = lay_out(scores, sentences, group, work)
    if semiring == LOGARITHMS:
        sweep_forward(work, steps, lattice, LOGARITHMS)
        sweep_backward(work, steps, lattice, LOGARITHMS)
        return steps
    emitted = work[EMITTED]
    for step in range(steps):
        for tag in range(work.shape[2]):
            store(emitted, step, tag, exp(load(emitted, step, tag)))
    sweep_forward(work, steps, lattice, PROBABILITIES)
    sweep_backward(work, steps, lattice, PROBABILITIES)
    return steps


@inlined
def _log_partition(work: np.ndarray, lane: int, length: int, lattice: Lattice, semiring: int) -> float:
    """Scaled, a sentence's paths add up to one."""
    log_scale = 0.0
    for step in range(length):
        scale = work[FORWARD if step < length - 1 else BACKWARD, step, -1, lane]
        log_scale += scale if semiring == LOGARITHMS else math.log(scale)
    return (0 if semiring == LOGARITHMS else (length + 1) * lattice.highest) - log_scale


@inlined
def _count_transitions(work: np.ndarray, steps: int, lattice: Lattice, counts: np.ndarray, semiring: int) -> None:
    """Add those between words to `counts`, and leave the marginals in place of the backward sums."""
    onward, forward, backward = work[EMITTED], work[FORWARD], work[BACKWARD]
    weights, edge = weights_of(lattice, OUTGOING, semiring), np.uint64(len(counts) - 1)
    for step in range(steps):
        for tag in range(edge):
            rest = load(backward, step, tag)
            store(onward, step, tag, times(load(onward, step, tag), rest, semiring))
            store(backward, step, tag, probability(times(load(forward, step, tag), rest, semiring), semiring))
    closers, ends, insides = blocks(edge, lattice.begins)
    reached = np.empty(steps, np.int64)
    for source in range(edge):
        count = 0
        for step in range(steps - 1):
            reached[count] = step
            count += any_above(load(forward, step, source), zero(semiring))
        first, stop, stride = np.uint64(0), ends, np.uint64(1)
        if not closers <= source < insides:
            first, stop, stride = ends + (source if source < closers else source - insides), edge, closers
        for target in range(first, stop if count else first, stride):
            expected = everywhere(0)
            for at in range(count):
                through = times(load(forward, reached[at], source), weights[source, target], semiring)
                expected = expected + probability(
                    times(through, load(onward, reached[at] + 1, target), semiring), semiring
                )
            counts[source, target] += total(expected)


@kernel
def expectations(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> tuple[float, np.ndarray, np.ndarray]:
    """The summed log partition function and its two gradients: marginals, and expected transition counts.

    A score of minus infinity rules a tag out. With all but the gold tags ruled out, this is the gold path's score.
    """
    marginals, counts = np.empty(scores.shape, scores.dtype), np.zeros(lattice.transitions.shape[1:])
    work, semirings = work_space(BACKWARD + 1, sentences, scores.shape[1]), _semirings(scores, sentences, lattice)
    log_partition, edge = 0.0, scores.shape[1]
    for semiring in (PROBABILITIES, LOGARITHMS):
        for group in groups_of(sentences, semirings == semiring):
            steps = _sum_paths(scores, sentences, group, lattice, work, semiring)
            if semiring == LOGARITHMS:  # Constants, so that each branch is compiled for its own arithmetic.
                _count_transitions(work, steps, lattice, counts, LOGARITHMS)
            else:
                _count_transitions(work, steps, lattice, counts, PROBABILITIES)
            for lane, sentence in enumerate(group):
                if sentence == IDLE:
                    break
                own = marginals[sentences[sentence] : sentences[sentence + 1]]
                log_partition += _log_partition(work, lane, len(own), lattice, semiring)
                for step in range(len(own)):
                    for tag in range(edge):
                        own[step, tag] = work[BACKWARD, step, tag, lane]
                for tag in range(edge):
                    counts[edge, tag] += own[0, tag]
                    counts[tag, edge] += own[-1, tag]
    return log_partition, marginals, counts


@kernel
def span_probabilities(
    scores: np.ndarray, sentences: np.ndarray, lattice: Lattice, path: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each span, in order, the probability that its words have the tags that `path` gives them."""
    work, semirings = work_space(BACKWARD + 1, sentences, scores.shape[1]), _semirings(scores, sentences, lattice)
    probabilities, firsts = np.empty(len(starts)), np.zeros(len(sentences), np.int64)
    for sentence in range(len(semirings)):
        span = firsts[sentence]
        while span < len(starts) and starts[span] < sentences[sentence + 1]:
            span += 1
        firsts[sentence + 1] = span
        if span == firsts[sentence]:
            semirings[sentence] = _UNWANTED
    for semiring in (PROBABILITIES, LOGARITHMS):
        weights = weights_of(lattice, OUTGOING, semiring)
        for group in groups_of(sentences, semirings == semiring):
            _sum_paths(scores, sentences, group, lattice, work, semiring)
            for lane, sentence in enumerate(group):
                if sentence == IDLE:
                    break
                offset = sentences[sentence]
                for span in range(firsts[sentence], firsts[sentence + 1]):
                    first, last = starts[span], ends[span] - 1
                    mass = work[FORWARD, first - offset, path[first], lane]
                    for word in range(first + 1, last + 1):
                        mass = times(mass, weights[path[word - 1], path[word]], semiring)
                        mass = times(mass, work[EMITTED, word - offset, path[word], lane], semiring)
                    mass = times(mass, work[BACKWARD, last - offset, path[last], lane], semiring)
                    probabilities[span] = min(1.0, math.exp(mass) if semiring == LOGARITHMS else mass)
    return probabilities
