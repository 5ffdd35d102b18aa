"""Passes along the lattice, for a group of sentences at once. They serve Viterbi and forward-backward alike.

A group has one sentence in each lane. Its work space is [planes, steps + 1, tags + 1, lanes], with a step for each word
of its longest sentence, and a last row that is scratch.

    plane       a column for each tag                        the last column, `edge`
    EMISSIONS   the word's emissions                         one at a sentence's last word, and zero elsewhere
    FORWARD     the paths from the start, with this word     the scale of the next step
    BACKWARD    the paths to the end, without this word      at a sentence's last word, the scale of its end

"One" and "zero" are the semiring's, and so is the "mass" of some paths: their sum, or the best of them.
"""

import numpy as np

from tagwright.chain.lanes import LANES, Lanes, any_above, everywhere, load, maximum, store
from tagwright.chain.lattice import INCOMING, OUTGOING, Lattice, tag_blocks
from tagwright.chain.semirings import BEST, PROBABILITIES, inverse, one, plus, times, zero
from tagwright.jit import inlined, kernel

EMISSIONS, FORWARD, BACKWARD = range(3)
IDLE = -1  # A lane without a sentence.


@kernel
def groups_of(sentences: np.ndarray, is_chosen: np.ndarray) -> np.ndarray:
    """[groups, lanes]: the chosen sentences, longest first, so that few lanes run idle."""
    # A counting sort, with a bucket for each length. Each holds first its size, and then its next sentence's rank.
    buckets = np.zeros(_longest(sentences) + 2, np.int64)
    for sentence in range(len(is_chosen)):
        if is_chosen[sentence]:
            buckets[sentences[sentence + 1] - sentences[sentence] - 1] += 1
    count = 0
    for bucket in range(len(buckets) - 1, -1, -1):
        size = buckets[bucket]
        buckets[bucket] = count
        count += size
    groups = np.full(((count + LANES - 1) // LANES, LANES), IDLE)
    for sentence in range(len(is_chosen)):
        if is_chosen[sentence]:
            bucket = sentences[sentence + 1] - sentences[sentence] - 1
            rank = buckets[bucket]
            groups[rank // LANES, rank % LANES] = sentence
            buckets[bucket] += 1
    return groups


@inlined
def _longest(sentences: np.ndarray) -> int:
    length = 0
    for sentence in range(len(sentences) - 1):
        length = max(length, sentences[sentence + 1] - sentences[sentence])
    return length


@inlined
def work_space(last_plane: int, sentences: np.ndarray, tags: int) -> np.ndarray:
    """Room for any group of these sentences."""
    return np.empty((last_plane + 1, _longest(sentences) + 1, tags + 1, LANES))


@kernel
def lay_out(emissions: np.ndarray, sentences: np.ndarray, group: np.ndarray, work: np.ndarray) -> int:
    """Put each sentence's emissions in its lane, as logarithms. Returns the group's number of steps."""
    plane = work[EMISSIONS]
    edge = emissions.shape[1]
    steps: int = sentences[group[0] + 1] - sentences[group[0]]  # The first is the longest.
    for step in range(steps):
        for tag in range(edge + 1):
            store(plane, step, tag, -np.inf)
    for lane in range(LANES):
        if group[lane] != IDLE:
            start, end = np.uint64(sentences[group[lane]]), np.uint64(sentences[group[lane] + 1])
            for word in range(start, end):
                for tag in range(edge):
                    plane[word - start, tag, lane] = emissions[word, tag]
            last_step = np.int64(end - start) - 1
            plane[last_step, edge, lane] = 0
    return steps


@inlined
def weights_of(lattice: Lattice, direction: int, semiring: int) -> np.ndarray:
    """The transitions, as this semiring multiplies by them."""
    matrices = lattice.factors if semiring == PROBABILITIES else lattice.transitions
    weights: np.ndarray = matrices[direction]
    return weights


@inlined
def _cross(
    plane: np.ndarray,
    source_row: int,
    sources: tuple[np.uint64, np.uint64],
    target_row: int,
    targets: tuple[np.uint64, np.uint64],
    weights: np.ndarray,
    floor: Lanes,
    live: np.ndarray,
    semiring: int,
) -> None:
    """Cross from one word to its neighbour where no span goes on: any closer may be followed by any opener.

        from   to:  B  O  S  E  I
        B           .  .  .  +  +      #  every pair of tags is legal: done here
        O, S, E     #  #  #  .  .      +  legal within one label only: done by the sweeps
        I           .  .  .  +  +      .  illegal

    Each target becomes the sum of `source * weights[source, target]`. Going forward the sources are the closers, and
    going backward the openers. A source that is above `floor` in no lane is left out. `live` is room to list the rest.
    """
    nothing = everywhere(zero(semiring))
    count = 0
    for tag in range(sources[0], sources[1]):  # Branch-free for speed: always write, and count only what is live.
        live[count] = tag
        count += any_above(load(plane, source_row, tag), floor)
    live[count] = live[count + 1] = sources[0]  # Fills up the last three with a valid index.
    for tag in range(targets[0], targets[1]):
        store(plane, target_row, tag, nothing)
    for at in range(0, count, 3):  # Three in a pass, because storing costs more than multiplying.
        first, second, third = live[at], live[at + 1], live[at + 2]
        from_first = load(plane, source_row, first)
        from_second = load(plane, source_row, second) if at + 1 < count else nothing
        from_third = load(plane, source_row, third) if at + 2 < count else nothing
        for tag in range(targets[0], targets[1]):
            mass = load(plane, target_row, tag)
            mass = plus(mass, times(from_first, weights[first, tag], semiring), semiring)
            mass = plus(mass, times(from_second, weights[second, tag], semiring), semiring)
            mass = plus(mass, times(from_third, weights[third, tag], semiring), semiring)
            store(plane, target_row, tag, mass)


@inlined
def _weighted_sum(left: Lanes, left_weight: float, right: Lanes, right_weight: float, semiring: int) -> Lanes:
    return plus(times(left, left_weight, semiring), times(right, right_weight, semiring), semiring)


@inlined
def sweep_forward(work: np.ndarray, steps: int, lattice: Lattice, semiring: int) -> None:
    """Fill `FORWARD`. Each step is divided by the largest mass of the one before, which keeps the numbers in range.

    That scale is folded into the step's emissions, so that a path's probability is simply the product along it.
    """
    emissions, forward = work[EMISSIONS], work[FORWARD]
    weights = weights_of(lattice, OUTGOING, semiring)
    edge = work.shape[2] - 1
    first_closer, first_end, first_inside = tag_blocks(edge, lattice.begins)
    openers = (np.uint64(0), first_end)
    closers = (first_closer, first_inside)
    scale = everywhere(one(semiring))
    live = np.empty(edge + 2, np.uint64)
    for tag in range(edge):
        store(forward, 0, tag, weights[edge, tag])
    for step in range(steps):
        # Take in this word's emissions.
        largest = everywhere(zero(semiring))
        for tag in range(edge):
            emission = times(load(emissions, step, tag), scale, semiring)
            mass = times(load(forward, step, tag), emission, semiring)
            store(emissions, step, tag, emission)
            store(forward, step, tag, mass)
            largest = maximum(largest, mass)
        scale = inverse(largest, semiring)
        store(forward, step, edge, scale)

        # Go on to the next word between spans: O, S or E to B, O or S.
        floor = everywhere(zero(semiring))
        if semiring == BEST:  # In a trained model, few tags are close enough to the lead to catch up.
            for closer in range(first_closer, first_inside):
                floor = maximum(floor, load(forward, step, closer) - (lattice.spread + 1))
        _cross(forward, step, closers, step + 1, openers, weights, floor, live, semiring)

        # And within a span: a label's B or I to its E or I.
        for begin in range(first_closer):
            inside = first_inside + begin
            at_begin, at_inside = load(forward, step, begin), load(forward, step, inside)
            for target in (first_end + begin, inside):
                mass = _weighted_sum(at_begin, weights[begin, target], at_inside, weights[inside, target], semiring)
                store(forward, step + 1, target, mass)


@inlined
def sweep_backward(work: np.ndarray, steps: int, lattice: Lattice, semiring: int) -> None:
    """Fill `BACKWARD`, after `sweep_forward`. Forward times backward is then a marginal."""
    emissions, forward, backward = work[EMISSIONS], work[FORWARD], work[BACKWARD]
    weights = weights_of(lattice, INCOMING, semiring)
    edge = work.shape[2] - 1
    next_word = steps  # The scratch row. It holds the next word's emissions times its backward masses.
    first_closer, first_end, first_inside = tag_blocks(edge, lattice.begins)
    openers = (np.uint64(0), first_end)
    closers = (first_closer, first_inside)
    nothing = everywhere(zero(semiring))
    live = np.empty(edge + 2, np.uint64)
    for tag in range(edge):
        store(backward, next_word, tag, nothing)
    for step in range(steps - 1, -1, -1):
        # Come back from the next word: between spans, and then within one.
        _cross(backward, next_word, openers, step, closers, weights, nothing, live, semiring)
        for begin in range(first_closer):
            end, inside = first_end + begin, first_inside + begin
            at_end, at_inside = load(backward, next_word, end), load(backward, next_word, inside)
            for source in (begin, inside):
                mass = _weighted_sum(at_end, weights[end, source], at_inside, weights[inside, source], semiring)
                store(backward, step, source, mass)

        # A lane whose sentence ends here starts now, scaled so that all its paths add up to one.
        is_last = load(emissions, step, edge)
        if any_above(is_last, nothing):
            all_paths = nothing
            for closer in range(first_closer, first_inside):
                ending = times(load(forward, step, closer), weights[edge, closer], semiring)
                all_paths = plus(all_paths, ending, semiring)
            scale = times(is_last, inverse(all_paths, semiring), semiring)
            store(backward, step, edge, scale)
            for closer in range(first_closer, first_inside):
                closing = times(scale, weights[edge, closer], semiring)
                store(backward, step, closer, plus(load(backward, step, closer), closing, semiring))

        for tag in range(edge):
            store(backward, next_word, tag, times(load(emissions, step, tag), load(backward, step, tag), semiring))
