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
_AT_START, _AT_END = 1, 2


@inlined
def position_in(word: int, start: int, end: int) -> int:
    """0 in a phrase's middle, 1 at its start, 2 at its end, and 3 for a word that is all of it."""
    position = 0
    if word == start:
        position += _AT_START
    if word == end - 1:
        position += _AT_END
    return position


def phrase_keys(phrases: Sequence[str], tokeniser: Tokeniser, *, folded: bool) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys of the phrases' beginnings, and which of them is each whole phrase (or `MISSING`)."""
    tokens, _ = tokeniser(phrases)
    words = tokens.words.normalised()
    bounds = tokens.texts
    if tokeniser.segmenter:
        words, word_bounds = _characters_of(words)
        bounds = word_bounds[bounds]
    beginnings = chained_keys(words.folded_keys() if folded else words.keys(), bounds)
    keys, entries = np.unique(beginnings, return_inverse=True)
    lengths = np.diff(bounds)
    is_usable = (lengths > 0) & (lengths <= MOST_WORDS)
    whole_phrases = np.full(len(lengths), MISSING)
    last_words = bounds[1:][is_usable] - 1
    whole_phrases[is_usable] = entries[last_words]
    return keys, whole_phrases


def _characters_of(words: Words) -> tuple[Words, np.ndarray]:
    """Each character as a word, and the words' bounds among them."""
    # Between these bounds, even runs are the words and odd runs are what lies between them.
    starts_and_ends = np.column_stack([words.starts, words.ends]).ravel()
    places, bounds = items_of(starts_and_ends, 2 * np.arange(len(words.starts)))
    return Words(words.chars, places, places + 1), bounds


class Phrases:
    """A trie as a hash table: each key stands for a run of words, and a whole phrase has a value above 0.

        key of           value          From each word of a text, matching extends a key word by word:
        new                0            only a beginning, so go on
        new york           1            a match, and go on
        new york times     2            a match, and go on
        new york times is               not in the table, so stop

    A segmenter cuts the same phrase differently in different places, so beside one the runs are of characters.
    """

    _ignores_case = False

    def __init__(self, keys: np.ndarray, values: np.ndarray, by_character: np.ndarray | bool = False) -> None:
        self.index = KeyIndex(keys)
        self.values = values
        self._by_character = bool(np.any(by_character))  # A saved model has it as an array.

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
        # Keep the matches that start and end where words do, and count them in words.
        is_whole_words = np.isin(matches[:, :2], bounds).all(axis=1)
        matches = matches[is_whole_words]
        matches[:, 0] = bounds.searchsorted(matches[:, 0], side="right") - 1
        matches[:, 1] = bounds.searchsorted(matches[:, 1])
        return matches


class Gazetteer(Phrases):
    """Lists of names. Case is ignored, because the network sees it anyway. A value has one bit for each list."""

    _ignores_case = True

    @cached_property
    def width(self) -> int:
        """How many flags a word has."""
        list_count = int(self.values.max(initial=1)).bit_length()
        return POSITIONS * list_count

    @classmethod
    def of(cls, lists: Mapping[str, Sequence[str]], tokeniser: Tokeniser) -> "Gazetteer":
        all_names = [name for names in lists.values() for name in names]
        keys, entries = phrase_keys(all_names, tokeniser, folded=True)
        list_bits = 1 << np.arange(len(lists))
        name_bits = np.repeat(list_bits, [len(names) for names in lists.values()])
        is_usable = entries != MISSING
        values = np.zeros(len(keys), np.int64)
        np.bitwise_or.at(values, entries[is_usable], name_bits[is_usable])
        return cls(keys, values, by_character=bool(tokeniser.segmenter))

    def flags(self, words: Words, folded_keys: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """[words, width]: for each list, where each word stands in the names that cover it."""
        return _flags(self.find(words, folded_keys, sentences), len(folded_keys), self.width)


@kernel
def chained_keys(word_keys: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each word, the key of its phrase up to and with that word."""
    keys = np.empty_like(word_keys)
    for phrase in range(len(bounds) - 1):
        key = SEED
        for word in range(bounds[phrase], bounds[phrase + 1]):
            key = extend(key, word_keys[word])
            keys[word] = key
    return keys


@kernel
def _find(
    word_keys: np.ndarray, sentences: np.ndarray, table: np.ndarray, keys: np.ndarray, values: np.ndarray
) -> np.ndarray:
    matches = np.empty((len(word_keys) * MOST_WORDS, 3), np.int64)  # Only what is written takes memory.
    count = 0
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
def _flags(matches: np.ndarray, word_count: int, width: int) -> np.ndarray:
    flags = np.zeros((word_count, width), np.float32)
    for match in range(len(matches)):
        start, end, list_bits = matches[match, 0], matches[match, 1], matches[match, 2]
        for list_number in range(width // POSITIONS):
            if (list_bits >> list_number) & 1:
                for word in range(start, end):
                    flags[word, POSITIONS * list_number + position_in(word, start, end)] = 1
    return flags
