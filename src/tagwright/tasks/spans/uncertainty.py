"""How unsure a model is of a text, from how unsure it is of each sentence's tags."""

from collections.abc import Iterable

import numpy as np

from tagwright.text.tokens import Tokens

_SPARE_WORDS = 5  # Or the most uncertain texts would all be of one word.


def uncertainties_of(tokens: Tokens, surprises: Iterable[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """For each text, about the chance that any one word's tag is wrong.

    `surprises` has the first words of some sentences, and `Decoder.surprises` of those.
    """
    totals = np.zeros(len(tokens.documents) - 1)
    for first_words, its_surprises in surprises:
        np.add.at(totals, tokens.texts.searchsorted(first_words, side="right") - 1, its_surprises)
    uncertainties: np.ndarray = 1 - np.exp(-totals / (np.diff(tokens.texts) + _SPARE_WORDS))
    return uncertainties
