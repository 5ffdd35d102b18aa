"""Which n-grams a text has. Saved models hold these keys: never change them."""

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.keys import MISSING, extend, probe, table_of


@inlined
def _longer(key: np.uint64, word_key: np.uint64) -> np.uint64:
    return extend(extend(key, 0), word_key)  # Mixed twice, so that order counts.


@kernel
def ngram_keys(word_keys: np.ndarray, texts: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The key of every n-gram, and the bounds of each text's among them."""
    keys, bounds = np.empty(len(word_keys) * longest, np.uint64), np.zeros(len(texts), np.int64)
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
    spans = np.arange(words).repeat(longest)[:, None] + np.tile(
        np.arange(longest)[:, None] * [0, 1] + [0, 1], (words, 1)
    )
    return spans[spans[:, 1] <= words]


@kernel
def first_sightings(entries: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """`entries`, with `MISSING` in place of each that its text has had before: an n-gram counts once."""
    longest = 0
    for text in range(len(bounds) - 1):
        longest = max(longest, bounds[text + 1] - bounds[text])
    size = 256
    while size < 4 * longest:
        size *= 2
    firsts, mask = entries.copy(), np.uint64(size - 1)
    seen_at = np.full(size, MISSING, np.int64)  # Places before the text's start count as free.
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
    marks = np.zeros((len(word_keys), 2), np.float32)
    for text in range(len(texts) - 1):
        others = word_keys[texts[text ^ 1] : texts[(text ^ 1) + 1]]
        table = table_of(others, len(others))
        for word in range(texts[text], texts[text + 1]):
            marks[word, int(table[probe(table, others, word_keys[word])] == MISSING)] = 1
    return marks
