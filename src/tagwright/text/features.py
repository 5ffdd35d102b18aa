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

# The bits of a word's casing.
_STARTS_UPPER = 1
_HAS_LATER_UPPER = 2
_HAS_LOWER = 4
_HAS_DIGIT = 8
_HAS_OTHER = 16


def spelling_keys(words: Words) -> np.ndarray:
    """[words, FEATURE_COUNT]. The word and its affixes are in lower case, with every digit as 0.

    For "Win95" they are the keys of:

        CASING                SHAPE   WORD    PREFIXES             SUFFIXES
        upper, lower, digit   Xxx99   win00   w, wi, win, win0     0, 00, n00, in00
    """
    return _spelling_keys(*words, KINDS, FOLDED)


def character_keys(words: Words) -> np.ndarray:
    """[words, CHARACTER_COUNT]: each word between two boundary symbols, less the middle of a long one."""
    return _character_keys(*words)


@inlined
def _casing(word: np.ndarray, kinds: np.ndarray) -> int:
    bits = 0
    for index, char in enumerate(word):
        kind = kinds[char]
        if kind == UPPER:
            bits |= _STARTS_UPPER if index == 0 else _HAS_LATER_UPPER
        elif kind == LOWER:
            bits |= _HAS_LOWER
        elif kind == DIGIT:
            bits |= _HAS_DIGIT
        elif kind != MARK:
            bits |= _HAS_OTHER
    return bits


@inlined
def _shape(word: np.ndarray, kinds: np.ndarray) -> np.uint64:
    """Letters and digits become their kind; a run is cut to two, or to four if it is of digits."""
    key = extend(SEED, SHAPE)
    previous = np.int64(-1)
    repeats = length = 0
    for char in word:
        symbol = np.int64(kinds[char]) if kinds[char] <= UNSPACED else np.int64(char)
        repeats = repeats + 1 if symbol == previous else 1
        previous = symbol
        most_repeats = 4 if symbol == DIGIT else 2
        if repeats <= most_repeats and length < _LONGEST_SHAPE:
            key = extend(key, symbol)
            length += 1
    return key


@inlined
def _generic(char: int, kinds: np.ndarray, folded: np.ndarray) -> np.uint32:
    """The character in lower case, or "0" for any digit."""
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
            prefix = extend(prefix, _generic(word[length], kinds, folded))
            keys[index, PREFIXES + length] = prefix
            suffix = extend(suffix, _generic(word[-1 - length], kinds, folded))
            keys[index, SUFFIXES + length] = suffix
    return keys


@kernel
def _character_keys(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    keys = np.zeros((len(starts), CHARACTER_COUNT), np.uint64)
    boundary = extend(SEED, FEATURE_COUNT)
    for index in range(len(starts)):
        kept = min(ends[index] - starts[index], CHARACTER_COUNT - 2)
        keys[index, 0] = keys[index, kept + 1] = boundary
        for place in range(kept):
            is_in_first_half = 2 * place < kept
            at = starts[index] + place if is_in_first_half else ends[index] - kept + place
            keys[index, place + 1] = extend(boundary, chars[at])
    return keys
