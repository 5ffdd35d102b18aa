"""The tags that a model scores, and which may follow which."""

from collections.abc import Iterable, Sequence

import numpy as np

from tagwright.chain.schemes import Chunk


class TagSet:
    """BIOES tags over the labels or, if `plain`, the labels themselves.

    The order is O, every B, every S, then I and E for each label. Each tag's successors then lie side by side, so
    that kernels visit legal transitions only, in loops that vectorise.
    """

    def __init__(self, labels: Sequence[str], *, plain: bool = False) -> None:
        self.labels = list(labels)
        self.plain = plain
        indexes = range(len(labels))
        if plain:
            tags = [("S", label) for label in indexes]
        else:
            tags = [("O", -1), *((role, label) for role in "BS" for label in indexes)]
            tags += [(role, label) for label in indexes for role in "IE"]
        self._ids = {(role, self.labels[label]): tag for tag, (role, label) in enumerate(tags) if role != "O"}
        self.label_of = np.array([label for _, label in tags])
        self.opens = np.array([role in "OBS" for role, _ in tags])
        self.closes = np.array([role in "OES" for role, _ in tags])

    def __len__(self) -> int:
        return len(self.label_of)

    def legal(self) -> np.ndarray:
        """[from, to]. One more row and column stand for the sentence's start and end."""
        closes, opens, label_of = (
            np.append(self.closes, True),
            np.append(self.opens, True),
            np.append(self.label_of, -1),
        )
        return np.where(closes[:, None], opens, ~opens & (label_of[:, None] == label_of))

    def encode(self, chunks: Iterable[Chunk], length: int) -> np.ndarray:
        path = np.zeros(length, np.int64)
        for start, end, label in chunks:
            if end - start == 1:
                path[start] = self._ids["S", label]
            else:
                path[start:end] = self._ids["I", label]
                path[start], path[end - 1] = self._ids["B", label], self._ids["E", label]
        return path
