"""Words' states to one row for each text, a block at a time, so that no text is too long."""

from collections.abc import Sequence

import numpy as np

from tagwright.jit import kernel

MAX, SUM, MEAN, LAST = range(4)
_KINDS = {"max": MAX, "sum": SUM, "mean": MEAN, "last": LAST}


class Pool:
    def __init__(self, kinds: Sequence[str], texts: np.ndarray, width: int) -> None:
        """Text t has the words `texts[t]:texts[t + 1]`. An empty one keeps zeros."""
        self._kinds = np.array([_KINDS[kind] for kind in kinds])
        self._texts = texts
        self.values = np.zeros((len(texts) - 1, len(kinds), width), np.float32)  # [texts, kinds, width]

    def add(self, states: np.ndarray, start: int) -> None:
        """Blocks come in order. `start` is the number of this one's first word."""
        _add(self.values, self._kinds, self._texts, states, start)

    def shares(self, states: np.ndarray, start: int, unclaimed: np.ndarray) -> np.ndarray:
        """[words, kinds, width]: how much of each finished value is due to each word.

        A maximum goes to the first word that reaches it. `unclaimed`, shaped like the values, keeps track of that.
        """
        words = start + np.arange(len(states))
        owners = self._texts.searchsorted(words, side="right") - 1  # Each word's text.
        shares = np.zeros((len(states), *self.values.shape[1:]), np.float32)
        for at, kind in enumerate(self._kinds):
            values = self.values[owners, at]
            if kind == MAX:
                for owner in np.unique(owners):
                    is_peak = (states == values) & (owners == owner)[:, None] & unclaimed[owner, at]
                    is_first_peak = is_peak & (is_peak.cumsum(0) == 1)
                    shares[:, at][is_first_peak] = 1
                    unclaimed[owner, at] &= ~is_peak.any(0)
            elif kind == LAST:
                is_last = words == self._texts[owners + 1] - 1
                shares[is_last, at] = 1
            else:
                totals = values
                if kind == MEAN:
                    totals = values * np.diff(self._texts)[owners, None]
                np.divide(states, totals, out=shares[:, at], where=totals != 0)
        return shares


@kernel
def _add(values: np.ndarray, kinds: np.ndarray, texts: np.ndarray, states: np.ndarray, start: int) -> None:
    """Take one block's states into the values of each text that it overlaps.

    texts    [ text 0        | text 1 | text 2            ]
    block              [ start ..............)
    adds               [ 0   | 1      | 2    )         Text 0 goes on from earlier blocks, and text 2 in later ones.
    """
    text = np.searchsorted(texts, start, side="right") - 1
    while text < len(values) and texts[text] < start + len(states):
        first = max(texts[text], start)
        stop = min(texts[text + 1], start + len(states))
        for at, kind in enumerate(kinds):
            pooled = values[text, at]
            length = max(1, texts[text + 1] - texts[text])
            scale = np.float32(1 / length if kind == MEAN else 1)
            for word in range(first, stop):
                state = states[np.uint64(word - start)]
                if kind == SUM or kind == MEAN:  # noqa: SIM109
                    for index in range(len(state)):
                        pooled[index] += scale * state[index]
                elif kind == LAST or word == texts[text]:  # A maximum starts from the text's first state.
                    for index in range(len(state)):
                        pooled[index] = state[index]
                else:  # Always storing, rather than only what is larger, vectorises.
                    for index in range(len(state)):
                        pooled[index] = state[index] if state[index] > pooled[index] else pooled[index]
        text += 1
