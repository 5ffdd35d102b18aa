"""Where each word stands: the inputs of a network's context part, in training and in use."""

from collections.abc import Collection, Sequence

import numpy as np

from tagwright.jit import kernel
from tagwright.text.keys import MISSING, empty_table, probe
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of

# How far the document feature sees. A longer document is read in sections of whole sentences.
MAX_SECTION = 2000
# A recurrent encoder is fastest with about this many steps in each lane.
_LANE_LENGTH = 64
# How many words on either side the sentence encoder tells apart by their distance.
NEAR = 6
_FARTHEST_PREDICATE = 20
DISTANCES = 2 * _FARTHEST_PREDICATE + 2  # The last is for a sentence that is read without a predicate.
NO_PREDICATE = -1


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
    names: Collection[str],
    folded_keys: np.ndarray,
    sentences: np.ndarray,
    sections: np.ndarray,
    predicates: np.ndarray | None = None,
) -> dict[str, np.ndarray]:
    """Those of the named inputs that describe positions.

    `sentences` and `sections` are bounds among the words, and `predicates` has a place within each sentence.
    """
    inputs = {}
    if "grid" in names:
        inputs["grid"], inputs["cells"] = _lanes(sentences, 1)
    if "spaced_grid" in names:
        inputs["spaced_grid"], inputs["spaced_cells"] = _lanes(sentences, 3)
    if "sentence_of" in names:
        inputs["sentence_of"], inputs["sentence_share"] = _members(np.arange(len(folded_keys) + 1), sentences)
    if "mention_of" in names:
        inputs["section_of"], inputs["section_share"] = _members(sentences, sections)
        inputs["mention_of"], inputs["mention_share"] = _mentions(folded_keys, sections)
    if "neighbours" in names:  # The word count stands for a place outside the sentence.
        around, owners = (
            np.arange(len(folded_keys))[:, None] + np.arange(-NEAR, NEAR + 1),
            inputs["sentence_of"][:, None],
        )
        is_inside = (sentences[owners] <= around) & (around < sentences[owners + 1])
        inputs["neighbours"] = np.where(is_inside, around, len(folded_keys))
    if predicates is not None:
        words, lengths = np.arange(len(folded_keys)), np.diff(sentences)
        has_one = np.repeat(predicates != NO_PREDICATE, lengths)
        inputs["predicate"] = np.where(has_one, np.repeat(sentences[:-1] + predicates, lengths), words)
        distances = (words - inputs["predicate"]).clip(-_FARTHEST_PREDICATE, _FARTHEST_PREDICATE)
        inputs["distance"] = np.where(has_one, distances + _FARTHEST_PREDICATE, DISTANCES - 1)
    return inputs


def places_read(window: int, filter_widths: Sequence[int], units: int) -> np.ndarray:
    """[units, 2]: the first place in the window that each unit reads, and the one after its last."""
    choices = np.array(filter_widths or [window])
    widths = choices[np.arange(units) * len(choices) // units]
    firsts = window // 2 - widths // 2
    return np.stack([firsts, firsts + widths], 1)


def items_of(bounds: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items of the chosen runs, end to end, and the runs' bounds among those."""
    lengths = bounds[chosen + 1] - bounds[chosen]
    new_bounds = bounds_of(lengths)
    return np.arange(new_bounds[-1]) + np.repeat(bounds[chosen] - new_bounds[:-1], lengths), new_bounds


@kernel
def _lanes(sentences: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """Sentences packed end to end into lanes of one length, so that a recurrent encoder wastes little on padding.

    Returns the word in each cell of the [steps, lanes] grid, with the word count for a gap, and each word's cell.
    """
    count, words = len(sentences) - 1, sentences[-1]
    steps = min(_LANE_LENGTH, words + count * gap)
    for sentence in range(count):
        steps = max(steps, sentences[sentence + 1] - sentences[sentence] + gap)
    lane_of, filled = np.empty(count, np.int64), np.zeros(count, np.int64)
    first_step = np.empty(count, np.int64)
    lanes, first_open = 2, 0  # ONNX Runtime adds up a lone lane in another order, which would change its last bits.
    for sentence in range(count):
        needed = sentences[sentence + 1] - sentences[sentence] + gap
        lane = first_open = max(first_open, lanes - 256)  # Looking no further back keeps this linear.
        while filled[lane] + needed > steps:
            lane += 1
        lane_of[sentence], first_step[sentence] = lane, filled[lane]
        filled[lane] += needed
        lanes = max(lanes, lane + 1)
    grid, cells = np.full((steps - gap, lanes), words, np.int64), np.empty(words, np.int64)
    for sentence in range(count):
        for word in range(sentences[sentence], sentences[sentence + 1]):
            step = first_step[sentence] + word - sentences[sentence]
            grid[step, lane_of[sentence]] = word
            cells[word] = step * lanes + lane_of[sentence]
    return grid, cells


@kernel
def _mentions(folded_keys: np.ndarray, sections: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's group of equal words in its section, and one over each group's size.

    Words that occur once are all in group 0, whose share is zero.
    """
    groups, sizes = np.zeros(len(folded_keys), np.int64), np.ones(len(folded_keys) + 1, np.int64)
    count = 1
    for section in range(len(sections) - 1):
        start, keys = sections[section], folded_keys[sections[section] : sections[section + 1]]
        table = empty_table(2 * len(keys))
        for word in range(len(keys)):
            cell = probe(table, keys, keys[word])
            if table[cell] == MISSING:
                table[cell] = word
                continue
            first = start + table[cell]
            if not groups[first]:
                groups[first] = count
                count += 1
            groups[start + word] = groups[first]
            sizes[groups[first]] += 1
    shares = np.zeros((count, 1), np.float32)
    for group in range(1, count):
        shares[group, 0] = 1 / sizes[group]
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
