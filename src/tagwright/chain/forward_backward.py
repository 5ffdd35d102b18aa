"""Sums over all legal tag sequences: the loss and its gradient, marginals, and the probability of a span.

                word 0      word 1      word 2
    start  ->     .    ->    tag    ->    .    ->  end
    [---------- forward --------]
                                 [---- backward -----]      forward * backward = the tag's marginal at word 1

A sentence is summed with scaled probabilities, which is fast. If its emissions lie so far apart that this could
underflow, the same code runs on logarithms instead.
"""

import math

import numpy as np

from tagwright.chain.lanes import any_above, everywhere, load, store, total
from tagwright.chain.lattice import OUTGOING, Lattice, tag_blocks
from tagwright.chain.semirings import LOGARITHMS, PROBABILITIES, exp, probability, times, zero
from tagwright.chain.sweeps import (
    BACKWARD,
    EMISSIONS,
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
_SKIPPED = -1  # In place of the semiring of a sentence that need not be summed.


@kernel
def _semirings(emissions: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """The semiring that each sentence needs."""
    semirings = np.empty(len(sentences) - 1, np.int64)
    limit = np.float32((_SAFE_SPREAD - lattice.spread) / 2)
    for sentence in range(len(semirings)):
        values = emissions[sentences[sentence] : sentences[sentence + 1]].reshape(-1)
        outliers = 0
        for index in range(len(values)):  # Counting, with no branch or early exit, vectorises.
            outliers += abs(values[index]) > limit
        semirings[sentence] = LOGARITHMS if outliers else PROBABILITIES
    return semirings


@kernel
def _sum_paths(
    emissions: np.ndarray, sentences: np.ndarray, group: np.ndarray, lattice: Lattice, work: np.ndarray, semiring: int
) -> int:
    """Fill the work space for one group. Returns its number of steps."""
    steps = lay_out(emissions, sentences, group, work)
    if semiring == LOGARITHMS:
        sweep_forward(work, steps, lattice, LOGARITHMS)
        sweep_backward(work, steps, lattice, LOGARITHMS)
        return steps
    plane = work[EMISSIONS]
    for step in range(steps):
        for tag in range(work.shape[2]):
            store(plane, step, tag, exp(load(plane, step, tag)))
    sweep_forward(work, steps, lattice, PROBABILITIES)
    sweep_backward(work, steps, lattice, PROBABILITIES)
    return steps


@inlined
def _log_partition(work: np.ndarray, lane: int, length: int, lattice: Lattice, semiring: int) -> float:
    """The log of the sum over a sentence's paths. Scaled, they add up to one, so this only undoes the scales."""
    log_scale = 0.0
    for step in range(length):
        plane = FORWARD if step < length - 1 else BACKWARD
        scale = work[plane, step, -1, lane]
        log_scale += scale if semiring == LOGARITHMS else math.log(scale)
    # As factors, each of a path's transitions had `highest` taken off.
    taken_off = 0 if semiring == LOGARITHMS else (length + 1) * lattice.highest
    return taken_off - log_scale


@inlined
def _count_transitions(work: np.ndarray, steps: int, lattice: Lattice, counts: np.ndarray, semiring: int) -> None:
    """Add the expected transitions between words to `counts`, and leave the marginals in the plane `BACKWARD`.

           step                             step + 1
    ... -> source  ---------------------->  target -> ...
    forward[source] * weights[source, target] * onward[target]  =  the probability of this transition here
    """
    forward, backward = work[FORWARD], work[BACKWARD]
    onward = work[EMISSIONS]  # Overwritten with emission times backward: the paths to the end, with this word.
    weights = weights_of(lattice, OUTGOING, semiring)
    edge = np.uint64(len(counts) - 1)
    for step in range(steps):
        for tag in range(edge):
            rest = load(backward, step, tag)
            store(onward, step, tag, times(load(onward, step, tag), rest, semiring))
            store(backward, step, tag, probability(times(load(forward, step, tag), rest, semiring), semiring))

    first_closer, first_end, first_inside = tag_blocks(edge, lattice.begins)
    live_steps = np.empty(steps, np.int64)  # Where any path reaches the source. Gold paths reach few.
    for source in range(edge):
        live_count = 0
        for step in range(steps - 1):  # Branch-free for speed: always write, and count only what is live.
            live_steps[live_count] = step
            live_count += any_above(load(forward, step, source), zero(semiring))
        if live_count == 0:
            continue
        if first_closer <= source < first_inside:  # After a closer comes any opener.
            first, stop, stride = np.uint64(0), first_end, np.uint64(1)
        else:  # After a B or an I comes its label's E, or one stride on, its I.
            label = source if source < first_closer else source - first_inside
            first, stop, stride = first_end + label, edge, first_closer
        for target in range(first, stop, stride):
            expected = everywhere(0)
            for at in range(live_count):
                step = live_steps[at]
                mass = times(load(forward, step, source), weights[source, target], semiring)
                mass = times(mass, load(onward, step + 1, target), semiring)
                expected = expected + probability(mass, semiring)
            counts[source, target] += total(expected)


@kernel
def expectations(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> tuple[float, np.ndarray, np.ndarray]:
    """The summed log partition function and its two gradients: marginals, and expected transition counts.

    `scores` [words, tags] are the emissions, and minus infinity rules a tag out. With all but the gold tags ruled out,
    the log partition is the gold path's score.
    """
    edge = scores.shape[1]
    marginals = np.empty(scores.shape, scores.dtype)
    counts = np.zeros(lattice.transitions.shape[1:])
    work = work_space(BACKWARD, sentences, edge)
    semirings = _semirings(scores, sentences, lattice)
    log_partition = 0.0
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
                its_marginals = marginals[sentences[sentence] : sentences[sentence + 1]]
                log_partition += _log_partition(work, lane, len(its_marginals), lattice, semiring)
                for step in range(len(its_marginals)):
                    for tag in range(edge):
                        its_marginals[step, tag] = work[BACKWARD, step, tag, lane]
                for tag in range(edge):  # The transitions from the sentence's start and to its end.
                    counts[edge, tag] += its_marginals[0, tag]
                    counts[tag, edge] += its_marginals[-1, tag]
    return log_partition, marginals, counts


@kernel
def span_probabilities(
    scores: np.ndarray, sentences: np.ndarray, lattice: Lattice, path: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each span, in order, the probability that its words have the tags that `path` gives them.

        any tags, then B   then I                      then E                      then any tags
        forward[B]       * transition * emission[I]  * transition * emission[E]  * backward[E]

    `scores` [words, tags] are the emissions.
    """
    work = work_space(BACKWARD, sentences, scores.shape[1])
    semirings = _semirings(scores, sentences, lattice)
    probabilities = np.empty(len(starts))
    span_bounds = np.zeros(len(sentences), np.int64)  # Of each sentence's spans.
    for sentence in range(len(semirings)):
        span = span_bounds[sentence]
        while span < len(starts) and starts[span] < sentences[sentence + 1]:
            span += 1
        span_bounds[sentence + 1] = span
        if span == span_bounds[sentence]:
            semirings[sentence] = _SKIPPED
    for semiring in (PROBABILITIES, LOGARITHMS):
        weights = weights_of(lattice, OUTGOING, semiring)
        for group in groups_of(sentences, semirings == semiring):
            _sum_paths(scores, sentences, group, lattice, work, semiring)
            for lane, sentence in enumerate(group):
                if sentence == IDLE:
                    break
                offset = sentences[sentence]
                for span in range(span_bounds[sentence], span_bounds[sentence + 1]):
                    first, last = starts[span], ends[span] - 1
                    mass = work[FORWARD, first - offset, path[first], lane]
                    for word in range(first + 1, last + 1):
                        mass = times(mass, weights[path[word - 1], path[word]], semiring)
                        mass = times(mass, work[EMISSIONS, word - offset, path[word], lane], semiring)
                    mass = times(mass, work[BACKWARD, last - offset, path[last], lane], semiring)
                    probabilities[span] = min(1.0, math.exp(mass) if semiring == LOGARITHMS else mass)
    return probabilities
