"""The tags that a model scores, and which may follow which."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tagwright.core.spans import Span

NO_LABEL_NUMBER = -1  # In `label_of`, that of O.


class TagSet:
    """BIOES tags over the labels or, if `plain`, the labels themselves.

    Their order puts the tags that can open a span or stand outside side by side, and so too those that can close:

        B-x B-y   O   S-x S-y   E-x E-y   I-x I-y
        |-------- open ------|
                  |-------- close -----|

    Any that closes may be followed by any that opens. Only four more transitions are legal for each label.
    """

    def __init__(self, labels: Sequence[str], *, plain: bool = False) -> None:
        self.labels = list(labels)
        self.plain = plain
        tags: list[tuple[str, int]] = []  # Each one's prefix, and the number of its label.
        for prefix in "S" if plain else "BOSEI":
            numbers = [NO_LABEL_NUMBER] if prefix == "O" else range(len(labels))
            tags += [(prefix, number) for number in numbers]
        self.begins = 0 if plain else len(labels)  # How many B tags there are.
        self.outside = self.begins
        self._ids = {(prefix, labels[number]): tag for tag, (prefix, number) in enumerate(tags) if prefix != "O"}
        self.names = [prefix if prefix == "O" else f"{prefix}-{labels[number]}" for prefix, number in tags]
        self.label_of = np.array([number for _, number in tags])
        self.opens = np.array([prefix in "OBS" for prefix, _ in tags])
        self.closes = np.array([prefix in "OES" for prefix, _ in tags])

    def __len__(self) -> int:
        return len(self.label_of)

    @cached_property
    def legal(self) -> np.ndarray:
        """[from, to]. One more row and column stand for the sentence's start and end."""
        closes, opens = np.append(self.closes, True), np.append(self.opens, True)
        label_of = np.append(self.label_of, NO_LABEL_NUMBER)
        continues_span = ~opens & (label_of[:, None] == label_of)
        return np.where(closes[:, None], opens, continues_span)

    def encode(self, spans: Iterable[Span], length: int) -> np.ndarray:
        path = np.full(length, self.outside)
        for start, end, label, *_ in spans:
            if end - start == 1:
                path[start] = self._ids["S", label]
            else:
                path[start:end] = self._ids["I", label]
                path[start], path[end - 1] = self._ids["B", label], self._ids["E", label]
        return path
