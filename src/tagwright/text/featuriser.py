"""Words to the inputs of a network's word part, in training and in use."""

from collections.abc import Callable, Iterable

import numpy as np

from tagwright.text.features import CASING, WORD, character_keys, spelling_keys
from tagwright.text.keys import KeyIndex
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words

# The inputs that are rows of an embedding, and the keys that each is looked up by.
KEYED_INPUTS: dict[str, Callable[[Words], np.ndarray]] = {
    "spelling": spelling_keys,
    # A linear model cannot put a word and its casing together, so it also gets the word as it is spelled.
    "indicators": lambda words: np.column_stack([spelling_keys(words), words.keys()]),
    "word": lambda words: spelling_keys(words)[:, [WORD]],
    "casing": lambda words: spelling_keys(words)[:, [CASING]],
    "characters": character_keys,
}


class Featuriser:
    def __init__(self, lexicon: Lexicon, vocabularies: dict[str, np.ndarray]) -> None:
        self.lexicon = lexicon
        self.vocabularies = vocabularies
        self._indexes = {name: KeyIndex(keys) for name, keys in vocabularies.items()}

    def __call__(self, words: Words, names: Iterable[str]) -> dict[str, np.ndarray]:
        """The named inputs, for words that are normalised."""
        return {name: self._input(name, words) for name in names}

    def _input(self, name: str, words: Words) -> np.ndarray:
        if name == "vectors":
            return self.lexicon.look_up(words)
        keys = KEYED_INPUTS[name](words)
        rows: np.ndarray = self._indexes[name].find(keys) + 1  # `MISSING` becomes row 0, for what training never saw.
        return rows
