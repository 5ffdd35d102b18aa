"""Finding listed phrases among words, at a cost that does not grow with the list."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.keys import MISSING, SEED, KeyIndex, extend, probe
from tagwright.text.layout import items_of
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import Words

# Longer entries are no names, and would make matching slow on repetitive text.
MOST_WORDS = 50
MOST_LISTS = 62
POSITIONS = 4  # See `position_in`.


@inlined
def position_in(word: int, start: int, end: int) -> int:
    """0 in a phrase's middle, 1 at its start, 2 at its end, and 3 for a word that is all of it."""
    return int(word == start) + 2 * int(word == end - 1)


def phrase_keys(phrases: Sequence[str], tokeniser: Tokeniser, *, folded: bool) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys of the phrases' beginnings, and which of them is each whole phrase (or `MISSING`)."""
    tokens, _ = tokeniser(phrases)
    words, bounds = tokens.words.normalised(), tokens.texts
    if tokeniser.segmenter:
        words, word_bounds = _characters_of(words)
        bounds = word_bounds[bounds]
    beginnings = chained_keys(words.folded_keys() if folded else words.keys(), bounds)
    keys, entries = np.unique(beginnings, return_inverse=True)
    is_usable = (np.diff(bounds) > 0) & (np.diff(bounds) <= MOST_WORDS)
    return keys, np.where(is_usable, np.append(MISSING, entries)[bounds[1:]], MISSING)


def _characters_of(words: Words) -> tuple[Words, np.ndarray]:
    """Each character as a word, and the words' bounds among them."""
    places, bounds = items_of(np.column_stack([words.starts, words.ends]).ravel(), 2 * np.arange(len(words.starts)))
    return Words(words.chars, places, places + 1), bounds


class Phrases:
    """A trie as a hash table: each key stands for a run of words, and a value above 0 marks a whole phrase.

    A segmenter cuts the same phrase differently in different places, so beside one the runs are of characters.
    """

    _ignores_case = False

    def __init__(self, keys: np.ndarray, values: np.ndarray, by_character: np.ndarray | bool = False) -> None:
        self.index, self.values, self._by_character = KeyIndex(keys), values, bool(np.any(by_character))

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"keys": self.index.keys, "values": self.values}
        if self._by_character:
            arrays["by_character"] = np.array([True])
        return arrays

    def find(self, words: Words, word_keys: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """[matches, 3]: the start, end and value of every match of whole words, by start and then by end."""
        if not self._by_character:
            return _find(word_keys, sentences, self.index.table, self.index.keys, self.values)
        characters, bounds = _characters_of(words.normalised())
        keys = characters.folded_keys() if self._ignores_case else characters.keys()
        matches = _find(keys, bounds[sentences], self.index.table, self.index.keys, self.values)
        matches = matches[np.isin(matches[:, :2], bounds).all(axis=1)]
        matches[:, 0] = bounds.searchsorted(matches[:, 0], side="right") - 1
        matches[:, 1] = bounds.searchsorted(matches[:, 1])
        return matches


class Gazetteer(Phrases):
    """Lists of names. Case is ignored, because the network sees it anyway. A value has one bit for each list."""

    _ignores_case = True

    @cached_property
    def width(self) -> int:
        return POSITIONS * int(self.values.max(initial=1)).bit_length()

    @classmethod
    def of(cls, lists: Mapping[str, Sequence[str]], tokeniser: Tokeniser) -> "Gazetteer":
        keys, entries = phrase_keys([name for names in lists.values() for name in names], tokeniser, folded=True)
        bits = np.repeat(1 << np.arange(len(lists)), list(map(len, lists.values())))
        values = np.zeros(len(keys), np.int64)
        np.bitwise_or.at(values, entries[entries != MISSING], bits[entries != MISSING])
        return cls(keys, values, by_character=bool(tokeniser.segmenter))

    def flags(self, words: Words, folded_keys: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """[words, width]: for each list, where each word stands in the names that cover it."""
        return _marks(self.find(words, folded_keys, sentences), len(folded_keys), self.width)


@kernel
def chained_keys(word_keys: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each word, the key of its phrase up to and with that word."""
    keys = np.empty_like(word_keys)
    for phrase in range(len(bounds) - 1):
        key = SEED
        for word in range(bounds[phrase], bounds[phrase + 1]):
            keys[word] = key = extend(key, word_keys[word])
    return keys


@kernel
def _find(
    word_keys: np.ndarray, sentences: np.ndarray, table: np.ndarray, keys: np.ndarray, values: np.ndarray
) -> np.ndarray:
    matches, count = np.empty((len(word_keys) * MOST_WORDS, 3), np.int64), 0  # Only what is written takes memory.
    for sentence in range(len(sentences) - 1):
        for start in range(sentences[sentence], sentences[sentence + 1]):
            key = SEED
            for word in range(start, min(start + MOST_WORDS, sentences[sentence + 1])):
                key = extend(key, word_keys[word])
                entry = table[probe(table, keys, key)]
                if entry == MISSING:
                    break
                if values[entry]:
                    matches[count, 0], matches[count, 1], matches[count, 2] = start, word + 1, values[entry]
                    count += 1
    return matches[:count]


@kernel
def _marks(matches: np.ndarray, words: int, width: int) -> np.ndarray:
    marks = np.zeros((words, width), np.float32)
    for match in range(len(matches)):
        start, end, bits = matches[match, 0], matches[match, 1], matches[match, 2]
        for which in range(width // POSITIONS):
            if bits >> which & 1:
                for word in range(start, end):
                    marks[word, POSITIONS * which + position_in(word, start, end)] = 1
    return marks
