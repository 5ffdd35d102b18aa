"""The tags that a model scores, and which may follow which."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tagwright.core.spans import Span


class TagSet:
    """BIOES tags over the labels or, if `plain`, the labels themselves.

    The order is every B, O, every S, every E, every I. The tags that can open (B, O, S) then lie side by side, and so
    do those that can close (O, S, E). All legal transitions are in the block between the two, but for four a label.
    """

    def __init__(self, labels: Sequence[str], *, plain: bool = False) -> None:
        self.labels = list(labels)
        self.plain = plain
        tags = [
            (role, label)
            for role in ("S" if plain else "BOSEI")
            for label in ([-1] if role == "O" else range(len(labels)))
        ]
        self.begins = 0 if plain else len(labels)  # How many B tags there are.
        self.outside = self.begins
        self._ids = {(role, self.labels[label]): tag for tag, (role, label) in enumerate(tags) if role != "O"}
        self.names = [role if role == "O" else f"{role}-{self.labels[label]}" for role, label in tags]
        self.label_of = np.array([label for _, label in tags])
        self.opens = np.array([role in "OBS" for role, _ in tags])
        self.closes = np.array([role in "OES" for role, _ in tags])

    def __len__(self) -> int:
        return len(self.label_of)

    @cached_property
    def legal(self) -> np.ndarray:
        """[from, to]. One more row and column stand for the sentence's start and end."""
        closes, opens, label_of = (
            np.append(self.closes, True),
            np.append(self.opens, True),
            np.append(self.label_of, -1),
        )
        return np.where(closes[:, None], opens, ~opens & (label_of[:, None] == label_of))

    def encode(self, spans: Iterable[Span], length: int) -> np.ndarray:
        path = np.full(length, self.outside)
        for start, end, label, *_ in spans:
            if end - start == 1:
                path[start] = self._ids["S", label]
            else:
                path[start:end] = self._ids["I", label]
                path[start], path[end - 1] = self._ids["B", label], self._ids["E", label]
        return path
