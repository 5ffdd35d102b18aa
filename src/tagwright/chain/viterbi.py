"""The best legal tag sequence."""

import numpy as np

from tagwright.chain.lattice import INCOMING, Lattice, tag_blocks
from tagwright.chain.semirings import BEST
from tagwright.chain.sweeps import FORWARD, IDLE, groups_of, lay_out, sweep_forward, work_space
from tagwright.jit import inlined, kernel


@kernel
def best_paths(scores: np.ndarray, sentences: np.ndarray, lattice: Lattice) -> np.ndarray:
    """Each word's tag. `scores` [words, tags] are the emissions, and sentence s is `sentences[s]:sentences[s + 1]`."""
    work = work_space(FORWARD, sentences, scores.shape[1])
    path = np.empty(len(scores), np.int64)
    every_sentence = np.ones(len(sentences) - 1, np.bool_)
    for group in groups_of(sentences, every_sentence):
        steps = lay_out(scores, sentences, group, work)
        sweep_forward(work, steps, lattice, BEST)
        for lane, sentence in enumerate(group):
            if sentence != IDLE:
                its_path = path[sentences[sentence] : sentences[sentence + 1]]
                _trace_back(work[FORWARD], np.uint64(lane), lattice, its_path)
    return path


@inlined
def _trace_back(best: np.ndarray, lane: np.uint64, lattice: Lattice, path: np.ndarray) -> None:
    """Fill `path` from its end. `best` has the score of the best path up to each word and tag.

              to     New    York   end
        O    (4)      3      5              Going left, each word takes the tag in brackets: of those that may come
        B     1      (7)     4              before the tag just chosen, the one with the highest `best` plus
        E     .       2     (9)    <-       transition to it.

    Finding each predecessor again along the one path is cheaper than storing them all.
    """
    incoming = lattice.transitions[INCOMING]
    edge = np.uint64(best.shape[1] - 1)
    first_closer, first_end, first_inside = tag_blocks(edge, lattice.begins)
    following = edge
    for words_done in range(len(path)):
        word = np.uint64(len(path) - 1 - words_done)
        if first_end <= following < edge:  # Before an E or an I comes its label's B, or one stride on, its I.
            block_start = first_end if following < first_inside else first_inside
            first, stop, stride = following - block_start, edge, first_inside
        else:  # Before an opener or the sentence's end comes any closer.
            first, stop, stride = first_closer, first_inside, np.uint64(1)
        winner = first_closer
        winning_score = -np.inf
        for candidate in range(first, stop, stride):
            score = best[word, candidate, lane] + incoming[following, candidate]
            if score > winning_score:
                winner = np.uint64(candidate)
                winning_score = score
        path[word] = winner
        following = winner
