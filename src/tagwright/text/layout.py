"""Where each word stands: the inputs of a network's context part, in training and in use."""

from collections.abc import Collection

import numpy as np

from tagwright.jit import kernel
from tagwright.text.keys import MISSING, empty_table, extend, probe
from tagwright.text.tokens import Tokens

# How far the document feature sees. A longer document is read in sections of whole sentences.
MAX_SECTION = 2000
# A recurrent encoder is fastest with about this many steps in each lane.
_LANE_LENGTH = 64


@kernel
def group_runs(bounds: np.ndarray, limit: int, breaks: np.ndarray | None = None) -> np.ndarray:
    """Join consecutive runs into groups of at most `limit` items, or of one run. Each run in `breaks` opens a group.

    Returns the first run of each group, and then the number of runs.
    """
    opens = np.zeros(len(bounds), np.bool_)
    if breaks is not None:
        for run in breaks:
            opens[run] = True
    groups = np.empty(len(bounds), np.int64)
    count = 0
    for run in range(len(bounds) - 1):
        if run == 0 or opens[run] or bounds[run + 1] - bounds[groups[count - 1]] > limit:
            groups[count] = run
            count += 1
    groups[count] = len(bounds) - 1
    return groups[: count + 1]


def sections_of(tokens: Tokens, reads_documents: bool) -> np.ndarray:
    """The bounds of the sections among the sentences."""
    return group_runs(tokens.sentences, MAX_SECTION if reads_documents else 0, tokens.documents)


def layout(
    names: Collection[str], folded_keys: np.ndarray, sentences: np.ndarray, sections: np.ndarray
) -> dict[str, np.ndarray]:
    """Those of the named inputs that describe positions. `sentences` and `sections` are bounds among the words."""
    inputs = {}
    if "grid" in names:
        inputs["grid"], inputs["cells"] = _lanes(sentences)
    if "sentence_of" in names:
        inputs["sentence_of"], inputs["sentence_share"] = _members(np.arange(sentences[-1] + 1), sentences)
    if "section_of" in names:
        inputs["section_of"], inputs["section_share"] = _members(sentences, sections)
        inputs["mention_of"], inputs["mention_share"] = _mentions(folded_keys, sections)
    return inputs


@kernel
def _lanes(sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sentences packed end to end into lanes of one length, so that a recurrent encoder wastes little on padding.

    Returns the word in each cell of the [steps, lanes] grid, with the word count for a gap, and each word's cell.
    """
    count, words = len(sentences) - 1, sentences[-1]
    steps = min(_LANE_LENGTH, words + count)
    for sentence in range(count):
        steps = max(steps, sentences[sentence + 1] - sentences[sentence] + 1)
    lane_of, filled = np.empty(count, np.int64), np.zeros(count, np.int64)
    first_step = np.empty(count, np.int64)
    lanes = first_open = 0
    for sentence in range(count):
        needed = sentences[sentence + 1] - sentences[sentence] + 1
        lane = first_open = max(first_open, lanes - 256)  # Looking no further back keeps this linear.
        while filled[lane] + needed > steps:
            lane += 1
        lane_of[sentence], first_step[sentence] = lane, filled[lane]
        filled[lane] += needed
        lanes = max(lanes, lane + 1)
    grid, cells = np.full((steps - 1, lanes), words, np.int64), np.empty(words, np.int64)
    for sentence in range(count):
        for word in range(sentences[sentence], sentences[sentence + 1]):
            step = first_step[sentence] + word - sentences[sentence]
            grid[step, lane_of[sentence]] = word
            cells[word] = step * lanes + lane_of[sentence]
    return grid, cells


@kernel
def _mentions(folded_keys: np.ndarray, sections: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, its first occurrence in its section, and one over the number of its other occurrences."""
    table, keys = empty_table(len(folded_keys)), np.empty(len(folded_keys), np.uint64)
    groups, sizes = np.empty(len(keys), np.int64), np.zeros(len(keys), np.int64)
    for section in range(len(sections) - 1):
        for word in range(sections[section], sections[section + 1]):
            keys[word] = extend(folded_keys[word], section)
            cell = probe(table, keys, keys[word])
            if table[cell] == MISSING:
                table[cell] = word
            groups[word] = table[cell]
            sizes[groups[word]] += 1
    shares = np.zeros((len(keys), 1), np.float32)
    for word in range(len(keys)):
        if sizes[groups[word]] > 1:
            shares[word, 0] = 1 / (sizes[groups[word]] - 1)
    return groups, shares


@kernel
def _members(inner: np.ndarray, outer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which outer run each inner run lies in, and one over each outer run's number of words."""
    owners, shares = np.empty(len(inner) - 1, np.int64), np.empty((len(outer) - 1, 1), np.float32)
    run = 0
    for owner in range(len(outer) - 1):
        shares[owner, 0] = 1 / (outer[owner + 1] - outer[owner])
        while inner[run] < outer[owner + 1]:
            owners[run] = owner
            run += 1
    return owners, shares
