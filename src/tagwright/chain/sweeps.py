"""Passes along the lattice, for a group of sentences at once. They serve Viterbi and forward-backward alike.

A group's work space is [planes, words + 1, tags + 1, lanes]. Its last row is scratch. Its last column marks each
sentence's last word in `EMITTED`, and holds the factors by which `FORWARD` and `BACKWARD` were scaled.
"""

import numpy as np

from tagwright.chain.lanes import LANES, Lanes, any_above, everywhere, load, maximum, store
from tagwright.chain.lattice import INCOMING, OUTGOING, Lattice, blocks
from tagwright.chain.semirings import BEST, PROBABILITIES, inverse, one, plus, times, zero
from tagwright.jit import inlined, kernel

EMITTED, FORWARD, BACKWARD = range(3)
IDLE = -1  # A lane without a sentence.


@kernel
def groups_of(sentences: np.ndarray, is_chosen: np.ndarray) -> np.ndarray:
    """[groups, lanes]: the chosen sentences, longest first, so that few lanes run idle."""
    places = np.zeros(longest(sentences) + 2, np.int64)  # A counting sort.
    for sentence in range(len(is_chosen)):
        places[sentences[sentence + 1] - sentences[sentence] - 1] += is_chosen[sentence]
    count = 0
    for length in range(len(places) - 1, -1, -1):
        places[length], count = count, count + places[length]
    groups = np.full(((count + LANES - 1) // LANES, LANES), IDLE)
    for sentence in range(len(is_chosen)):
        if is_chosen[sentence]:
            length = sentences[sentence + 1] - sentences[sentence] - 1
            groups[places[length] // LANES, places[length] % LANES] = sentence
            places[length] += 1
    return groups


@inlined
def longest(sentences: np.ndarray) -> int:
    length = 0
    for sentence in range(len(sentences) - 1):
        length = max(length, sentences[sentence + 1] - sentences[sentence])
    return length


@inlined
def work_space(planes: int, sentences: np.ndarray, tags: int) -> np.ndarray:
    return np.empty((planes, longest(sentences) + 1, tags + 1, LANES))


@kernel
def lay_out(scores: np.ndarray, sentences: np.ndarray, group: np.ndarray, work: np.ndarray) -> int:
    """Put each sentence's scores in its lane. Returns the group's length."""
    emitted, edge = work[EMITTED], scores.shape[1]
    steps: int = sentences[group[0] + 1] - sentences[group[0]]
    for step in range(steps):
        for tag in range(edge + 1):
            store(emitted, step, tag, -np.inf)
    for lane in range(LANES):
        if group[lane] != IDLE:
            start, end = np.uint64(sentences[group[lane]]), np.uint64(sentences[group[lane] + 1])
            for word in range(start, end):
                for tag in range(edge):
                    emitted[word - start, tag, lane] = scores[word, tag]
            emitted[np.int64(end - start) - 1, edge, lane] = 0
    return steps


@inlined
def weights_of(lattice: Lattice, direction: int, semiring: int) -> np.ndarray:
    weights: np.ndarray = (lattice.factors if semiring == PROBABILITIES else lattice.transitions)[direction]
    return weights


@inlined
def _cross(
    plane: np.ndarray,
    rows: tuple[int, int],
    sources: tuple[np.uint64, np.uint64],
    targets: tuple[np.uint64, np.uint64],
    weights: np.ndarray,
    least: Lanes,
    rivals: np.ndarray,
    semiring: int,
) -> None:
    """From one row's source tags to another's targets, by every transition. Sources not above `least` are left out."""
    count, nothing = 0, everywhere(zero(semiring))
    for tag in range(sources[0], sources[1]):
        rivals[count] = tag
        count += any_above(load(plane, rows[0], tag), least)
    rivals[count] = rivals[count + 1] = sources[0]
    for tag in range(targets[0], targets[1]):
        store(plane, rows[1], tag, nothing)
    for at in range(0, count, 3):  # Three in a pass, because storing costs more than multiplying.
        a, b, c = rivals[at], rivals[at + 1], rivals[at + 2]
        from_a = load(plane, rows[0], a)
        from_b = load(plane, rows[0], b) if at + 1 < count else nothing
        from_c = load(plane, rows[0], c) if at + 2 < count else nothing
        for tag in range(targets[0], targets[1]):
            mass = plus(load(plane, rows[1], tag), times(from_a, weights[a, tag], semiring), semiring)
            mass = plus(mass, times(from_b, weights[b, tag], semiring), semiring)
            store(plane, rows[1], tag, plus(mass, times(from_c, weights[c, tag], semiring), semiring))


@inlined
def _either(left: Lanes, left_weight: float, right: Lanes, right_weight: float, semiring: int) -> Lanes:
    return plus(times(left, left_weight, semiring), times(right, right_weight, semiring), semiring)


@inlined
def sweep_forward(work: np.ndarray, steps: int, lattice: Lattice, semiring: int) -> None:
    """Each step is scaled by the top of the one before.

    The scale is folded into the step's emissions, so that a path's probability is the plain product along it.
    """
    emitted, forward, weights = work[EMITTED], work[FORWARD], weights_of(lattice, OUTGOING, semiring)
    edge = work.shape[2] - 1
    closers, ends, insides = blocks(edge, lattice.begins)
    scale, rivals = everywhere(one(semiring)), np.empty(edge + 2, np.uint64)
    for tag in range(edge):
        store(forward, 0, tag, weights[edge, tag])
    for step in range(steps):
        top = everywhere(zero(semiring))
        for tag in range(edge):
            emission = times(load(emitted, step, tag), scale, semiring)
            mass = times(load(forward, step, tag), emission, semiring)
            store(emitted, step, tag, emission)
            store(forward, step, tag, mass)
            top = maximum(top, mass)
        scale = inverse(top, semiring)
        store(forward, step, edge, scale)

        least = everywhere(zero(semiring))
        if semiring == BEST:  # In a trained model, few tags are close enough to the lead to catch up.
            for closer in range(closers, insides):
                least = maximum(least, load(forward, step, closer) - (lattice.spread + 1))
        _cross(forward, (step, step + 1), (closers, insides), (np.uint64(0), ends), weights, least, rivals, semiring)
        for begin in range(closers):
            inside = insides + begin
            begun, within = load(forward, step, begin), load(forward, step, inside)
            for target in (ends + begin, inside):
                mass = _either(begun, weights[begin, target], within, weights[inside, target], semiring)
                store(forward, step + 1, target, mass)


@inlined
def sweep_backward(work: np.ndarray, steps: int, lattice: Lattice, semiring: int) -> None:
    """Afterwards, forward times backward is a marginal."""
    emitted, forward, backward = work[EMITTED], work[FORWARD], work[BACKWARD]
    weights, edge, onward = weights_of(lattice, INCOMING, semiring), work.shape[2] - 1, steps
    closers, ends, insides = blocks(edge, lattice.begins)
    nothing, rivals = everywhere(zero(semiring)), np.empty(edge + 2, np.uint64)
    for tag in range(edge):
        store(backward, onward, tag, nothing)
    for step in range(steps - 1, -1, -1):
        _cross(backward, (onward, step), (np.uint64(0), ends), (closers, insides), weights, nothing, rivals, semiring)
        for begin in range(closers):
            end, inside = ends + begin, insides + begin
            ending, within = load(backward, onward, end), load(backward, onward, inside)
            for source in (begin, inside):
                mass = _either(ending, weights[end, source], within, weights[inside, source], semiring)
                store(backward, step, source, mass)

        is_last = load(emitted, step, edge)
        if any_above(is_last, nothing):
            whole = nothing
            for closer in range(closers, insides):
                whole = plus(whole, times(load(forward, step, closer), weights[edge, closer], semiring), semiring)
            scale = times(is_last, inverse(whole, semiring), semiring)
            store(backward, step, edge, scale)
            for closer in range(closers, insides):
                closing = times(scale, weights[edge, closer], semiring)
                store(backward, step, closer, plus(load(backward, step, closer), closing, semiring))
        for tag in range(edge):
            store(backward, onward, tag, times(load(emitted, step, tag), load(backward, step, tag), semiring))
