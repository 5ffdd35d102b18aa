"""Which n-grams a text has. Saved models hold these keys: never change them."""

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.keys import MISSING, extend, probe, table_of

# The columns of `shared_words`.
_SHARED, _UNSHARED = range(2)


@inlined
def _longer(key: np.uint64, word_key: np.uint64) -> np.uint64:
    return extend(extend(key, 0), word_key)  # Mixed twice, so that order counts.


@kernel
def ngram_keys(word_keys: np.ndarray, texts: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The key of every n-gram, and the bounds of each text's among them.

    n-grams   not | not very | very | very good | good       With `longest` 2. Each key extends the one before it,
    spans     0:1 |   0:2    | 1:2  |    1:3    | 2:3        or starts anew. `ngram_spans` gives the spans.
    """
    keys = np.empty(len(word_keys) * longest, np.uint64)
    bounds = np.zeros(len(texts), np.int64)
    count = 0
    for text in range(len(texts) - 1):
        for start in range(texts[text], texts[text + 1]):
            keys[count] = word_keys[start]
            count += 1
            for word in range(start + 1, min(start + longest, texts[text + 1])):
                keys[count] = _longer(keys[count - 1], word_keys[word])
                count += 1
        bounds[text + 1] = count
    return keys[:count], bounds


def ngram_spans(words: int, longest: int) -> np.ndarray:
    """[n-grams, 2]: the words that each of one text's `ngram_keys` covers."""
    starts = np.arange(words).repeat(longest)
    ends = starts + np.tile(np.arange(1, longest + 1), words)
    spans = np.column_stack([starts, ends])
    return spans[ends <= words]


@kernel
def first_sightings(entries: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """`entries`, with `MISSING` in place of each that its text has had before: an n-gram counts once."""
    longest = 0
    for text in range(len(bounds) - 1):
        longest = max(longest, bounds[text + 1] - bounds[text])
    size = 256
    while size < 4 * longest:
        size *= 2
    firsts = entries.copy()
    mask = np.uint64(size - 1)
    # A hash table of where each entry was seen. Places before the text's start count as free, so it is never cleared.
    seen_at = np.full(size, MISSING, np.int64)
    for text in range(len(bounds) - 1):
        start = bounds[text]
        for place in range(start, bounds[text + 1]):
            entry = entries[np.uint64(place)]
            if entry != MISSING:
                cell = (np.uint64(entry) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
                while seen_at[cell] >= start and entries[np.uint64(seen_at[cell])] != entry:
                    cell = (cell + np.uint64(1)) & mask
                if seen_at[cell] >= start:
                    firsts[np.uint64(place)] = MISSING
                else:
                    seen_at[cell] = place
    return firsts


@kernel
def shared_words(word_keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """[words, 2]: whether the other text of its pair has each word too, or lacks it. Pairs are consecutive texts."""
    flags = np.zeros((len(word_keys), 2), np.float32)
    for text in range(len(texts) - 1):
        partner = text + 1 if text % 2 == 0 else text - 1
        others = word_keys[texts[partner] : texts[partner + 1]]
        table = table_of(others, len(others))
        for word in range(texts[text], texts[text + 1]):
            is_missing = table[probe(table, others, word_keys[word])] == MISSING
            flags[word, _UNSHARED if is_missing else _SHARED] = 1
    return flags
