"""Where each word stands: the inputs of a network's context part, in training and in use.

A run is some consecutive items, such as a sentence's words. Runs are given by their bounds: run r is the items
`bounds[r]:bounds[r + 1]`.
"""

from collections.abc import Collection, Sequence

import numpy as np

from tagwright.jit import kernel
from tagwright.text.keys import MISSING, empty_table, probe
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of

# How far the document layer sees. A longer document is read in sections of whole sentences.
MAX_SECTION = 2000
# A recurrent encoder is fastest with about this many steps in each track.
_TRACK_LENGTH = 64
# How many of the latest tracks are searched for room. Looking no further back keeps packing linear.
_OPEN_TRACKS = 256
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
    limit = MAX_SECTION if reads_documents else 0  # With no room, each sentence is a section.
    return group_runs(tokens.sentences, limit, tokens.documents)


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
        inputs["grid"], inputs["cells"] = _pack_tracks(sentences, 1)
    if "spaced_grid" in names:
        inputs["spaced_grid"], inputs["spaced_cells"] = _pack_tracks(sentences, 3)
    if "sentence_of" in names:
        each_word = np.arange(len(folded_keys) + 1)
        inputs["sentence_of"], inputs["sentence_share"] = _owners(each_word, sentences)
    if "mention_of" in names:
        inputs["section_of"], inputs["section_share"] = _owners(sentences, sections)
        inputs["mention_of"], inputs["mention_share"] = _mentions(folded_keys, sections)
    if "neighbours" in names:
        inputs["neighbours"] = _neighbours(sentences, inputs["sentence_of"])
    if predicates is not None:
        inputs["predicate"], inputs["distance"] = _predicate_inputs(sentences, predicates, len(folded_keys))
    return inputs


def _neighbours(sentences: np.ndarray, sentence_of: np.ndarray) -> np.ndarray:
    """[words, 2 * NEAR + 1]: the words around each one. The word count stands for a place outside the sentence."""
    word_count = len(sentence_of)
    around = np.arange(word_count)[:, None] + np.arange(-NEAR, NEAR + 1)
    owners = sentence_of[:, None]
    is_inside = (sentences[owners] <= around) & (around < sentences[owners + 1])
    return np.where(is_inside, around, word_count)


def _predicate_inputs(sentences: np.ndarray, predicates: np.ndarray, word_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each word's predicate, or the word itself if it has none, and the row of the embedding for their distance."""
    words = np.arange(word_count)
    lengths = np.diff(sentences)
    has_predicate = np.repeat(predicates != NO_PREDICATE, lengths)
    predicate_of = np.where(has_predicate, np.repeat(sentences[:-1] + predicates, lengths), words)
    distances = (words - predicate_of).clip(-_FARTHEST_PREDICATE, _FARTHEST_PREDICATE)
    return predicate_of, np.where(has_predicate, distances + _FARTHEST_PREDICATE, DISTANCES - 1)


def places_read(window: int, filter_widths: Sequence[int], units: int) -> np.ndarray:
    """[units, 2]: the first place in the window that each unit reads, and the one after its last.

    The units are shared out evenly among the filter widths, and each filter is centred in the window.
    """
    choices = np.array(filter_widths or [window])
    widths = choices[np.arange(units) * len(choices) // units]
    firsts = window // 2 - widths // 2
    return np.stack([firsts, firsts + widths], 1)


def items_of(bounds: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items of the chosen runs, end to end, and the runs' bounds among those."""
    lengths = bounds[chosen + 1] - bounds[chosen]
    new_bounds = bounds_of(lengths)
    shifts = np.repeat(bounds[chosen] - new_bounds[:-1], lengths)
    return np.arange(new_bounds[-1]) + shifts, new_bounds


@kernel
def _pack_tracks(sentences: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """Sentences packed end to end into tracks of one length, so that a recurrent encoder wastes little on padding.

        step      0  1  2  3  4  5  6
        track 0   a  a  a  a  .  c  c       Each sentence (a, b, c, d) goes into the first track that has room,
        track 1   b  b  b  .  d  d  .       with `gap` empty steps after it. Those at the very end are cut off.

    Returns the word in each cell of the [steps, tracks] grid, with the word count for a gap, and each word's cell.
    """
    sentence_count = len(sentences) - 1
    word_count = sentences[-1]
    steps = min(_TRACK_LENGTH, word_count + sentence_count * gap)
    for sentence in range(sentence_count):
        steps = max(steps, sentences[sentence + 1] - sentences[sentence] + gap)

    track_of = np.empty(sentence_count, np.int64)
    filled = np.zeros(sentence_count, np.int64)  # Steps, of each track.
    first_step = np.empty(sentence_count, np.int64)
    tracks = 2  # ONNX Runtime adds up a lone track in another order, which would change its last bits.
    for sentence in range(sentence_count):
        needed = sentences[sentence + 1] - sentences[sentence] + gap
        track = max(0, tracks - _OPEN_TRACKS)
        while filled[track] + needed > steps:
            track += 1
        track_of[sentence] = track
        first_step[sentence] = filled[track]
        filled[track] += needed
        tracks = max(tracks, track + 1)

    grid = np.full((steps - gap, tracks), word_count, np.int64)
    cells = np.empty(word_count, np.int64)
    for sentence in range(sentence_count):
        for word in range(sentences[sentence], sentences[sentence + 1]):
            step = first_step[sentence] + word - sentences[sentence]
            grid[step, track_of[sentence]] = word
            cells[word] = step * tracks + track_of[sentence]
    return grid, cells


@kernel
def _mentions(folded_keys: np.ndarray, sections: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's group of equal words in its section, and each group's share: one over its size.

        words    Bush  met  Blair  and  bush  thanked  Blair  |  Bush  left
        groups    1     0     2     0    1       0       2    |   0     0          shares   0, 1/2, 1/2

    Words that occur once are all in group 0, whose share is zero.
    """
    groups = np.zeros(len(folded_keys), np.int64)
    sizes = np.ones(len(folded_keys) + 1, np.int64)
    group_count = 1
    for section in range(len(sections) - 1):
        start = sections[section]
        keys = folded_keys[start : sections[section + 1]]
        table = empty_table(2 * len(keys))  # Of each word's first mention.
        for word in range(len(keys)):
            cell = probe(table, keys, keys[word])
            if table[cell] == MISSING:
                table[cell] = word
                continue
            first = start + table[cell]
            if groups[first] == 0:  # A second mention opens a group.
                groups[first] = group_count
                group_count += 1
            groups[start + word] = groups[first]
            sizes[groups[first]] += 1
    shares = np.zeros((group_count, 1), np.float32)
    for group in range(1, group_count):
        shares[group, 0] = 1 / sizes[group]
    return groups, shares


@kernel
def _owners(inner: np.ndarray, outer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which outer run each inner run lies in, and each outer run's share: one over its number of words."""
    owners = np.empty(len(inner) - 1, np.int64)
    shares = np.empty((len(outer) - 1, 1), np.float32)
    run = 0
    for owner in range(len(outer) - 1):
        shares[owner, 0] = 1 / (outer[owner + 1] - outer[owner])
        while inner[run] < outer[owner + 1]:
            owners[run] = owner
            run += 1
    return owners, shares
