"""What can be read off a word's spelling. Saved models depend on these values: never change them."""

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.characters import DIGIT, FOLDED, KINDS, LOWER, MARK, UNSPACED, UPPER
from tagwright.text.keys import SEED, extend
from tagwright.text.words import Words

# The columns of `spelling_keys`.
CASING, SHAPE, WORD, PREFIXES = range(4)
_AFFIXES = 4  # of 1 to 4 characters
SUFFIXES = PREFIXES + _AFFIXES
FEATURE_COUNT = SUFFIXES + _AFFIXES
NO_FEATURE = np.uint64(0)

CHARACTER_COUNT = 16
_LONGEST_SHAPE = 12


def spelling_keys(words: Words) -> np.ndarray:
    """[words, FEATURE_COUNT]. The word and its affixes are in lower case, with every digit as 0."""
    return _spelling_keys(*words, KINDS, FOLDED)


def character_keys(words: Words) -> np.ndarray:
    """[words, CHARACTER_COUNT]: each word between two boundary marks, less the middle of a long one."""
    return _character_keys(*words)


@inlined
def _casing(word: np.ndarray, kinds: np.ndarray) -> int:
    """One bit each for: starts in upper case; has upper case later, lower case, a digit, anything else."""
    bits = 0
    for index, char in enumerate(word):
        kind = kinds[char]
        if kind == UPPER:
            bits |= 2 if index else 1
        elif kind != MARK:
            bits |= 4 if kind == LOWER else 8 if kind == DIGIT else 16
    return bits


@inlined
def _shape(word: np.ndarray, kinds: np.ndarray) -> np.uint64:
    """Letters and digits become their kind; a run is cut to two, or to four if it is of digits."""
    key = extend(SEED, SHAPE)
    previous, run, length = -1, 0, 0
    for char in word:
        symbol = np.int64(kinds[char]) if kinds[char] <= UNSPACED else np.int64(char)
        run = run + 1 if symbol == previous else 1
        previous = symbol  # type: ignore[assignment]
        if run <= (4 if symbol == DIGIT else 2) and length < _LONGEST_SHAPE:
            key = extend(key, symbol)
            length += 1
    return key


@inlined
def _generic(char: int, kinds: np.ndarray, folded: np.ndarray) -> np.uint32:
    return np.uint32(ord("0")) if kinds[char] == DIGIT else np.uint32(folded[char])


@kernel
def _spelling_keys(
    chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, kinds: np.ndarray, folded: np.ndarray
) -> np.ndarray:
    keys = np.zeros((len(starts), FEATURE_COUNT), np.uint64)
    for index in range(len(starts)):
        word = chars[starts[index] : ends[index]]
        key = extend(SEED, WORD)
        for char in word:
            key = extend(key, _generic(char, kinds, folded))
        keys[index, WORD] = key
        keys[index, CASING] = extend(extend(SEED, CASING), _casing(word, kinds))
        keys[index, SHAPE] = _shape(word, kinds)
        prefix, suffix = extend(SEED, PREFIXES), extend(SEED, SUFFIXES)
        for length in range(min(_AFFIXES, len(word))):
            keys[index, PREFIXES + length] = prefix = extend(prefix, _generic(word[length], kinds, folded))
            keys[index, SUFFIXES + length] = suffix = extend(suffix, _generic(word[-1 - length], kinds, folded))
    return keys


@kernel
def _character_keys(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    keys = np.zeros((len(starts), CHARACTER_COUNT), np.uint64)
    marker = extend(SEED, FEATURE_COUNT)
    for index in range(len(starts)):
        kept = min(ends[index] - starts[index], CHARACTER_COUNT - 2)
        keys[index, 0] = keys[index, kept + 1] = marker
        for place in range(kept):
            at = starts[index] + place if 2 * place < kept else ends[index] - kept + place
            keys[index, place + 1] = extend(marker, chars[at])
    return keys
