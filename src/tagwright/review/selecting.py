"""Choosing the texts that are most worth labelling."""

import heapq
import logging
from collections.abc import Iterable
from itertools import tee
from typing import Any

import numpy as np

from tagwright.errors import TagwrightError
from tagwright.tasks.model import Model, checked_text
from tagwright.text.likeness import SketchIndex, sketch_of

log = logging.getLogger(__name__)

MOST_SELECTED = 100_000


def select(model: Model, texts: Iterable[Any], n: int, *, exclude: Iterable[Any] = ()) -> list[Any]:
    """The texts that a model is least sure of, without near-duplicates. Only those are held in memory.

    Args:
        model: From `load` or `train`.
        texts: Any number of documents, or of pairs.
        n: How many to choose.
        exclude: Texts that are labelled already. Nothing is chosen that is nearly the same as one of them.

    Returns:
        At most `n` of the texts, the most uncertain first.
    """
    if isinstance(texts, str) or isinstance(exclude, str):
        raise TypeError("select takes lists of texts, not a string")
    if not 1 <= n <= MOST_SELECTED:
        raise TagwrightError(f"the number to select must be from 1 to {MOST_SELECTED:,}, not {n}")
    labelled = SketchIndex()
    for number, given in enumerate(exclude):
        labelled.add(number, sketch_of(_as_one_text(given)))
    shortlist = _Shortlist(2 * n)  # A newcomer may push out several that it is like, so there are some to spare.
    inputs, to_score = tee(texts)
    for number, (given, uncertainty) in enumerate(zip(inputs, model.uncertainties(to_score), strict=True)):
        if shortlist.has_room_for(uncertainty) and (text := _as_one_text(given)).strip():
            sketch = sketch_of(text)
            if not labelled.like(sketch):
                shortlist.offer(number, given, uncertainty, sketch)
    chosen = shortlist.best_first()[:n]
    if len(chosen) < n:
        log.info("Only %s texts are new and unlike each other.", f"{len(chosen):,}")
    return chosen


def _as_one_text(given: Any) -> str:
    is_pair = isinstance(given, tuple | list | np.ndarray)
    return "\n".join(map(checked_text, given)) if is_pair else checked_text(given)


class _Shortlist:
    """The most uncertain inputs so far. Of those that are nearly the same, it has only the most uncertain."""

    def __init__(self, room: int) -> None:
        self._room, self._index = room, SketchIndex()
        self._entries: dict[int, tuple[float, Any]] = {}  # By the input's number.
        self._surest_first: list[tuple[float, int]] = []  # A heap. It may still have some that were dropped.

    def has_room_for(self, uncertainty: float) -> bool:
        return len(self._entries) < self._room or uncertainty > self._surest_first[0][0]

    def offer(self, number: int, given: Any, uncertainty: float, sketch: np.ndarray) -> None:
        twins = self._index.like(sketch)
        if any(self._entries[twin][0] >= uncertainty for twin in twins):
            return
        for twin in twins:
            self._drop(twin)
        self._entries[number] = uncertainty, given
        self._index.add(number, sketch)
        heapq.heappush(self._surest_first, (uncertainty, number))
        while len(self._entries) > self._room:
            self._drop(heapq.heappop(self._surest_first)[1])

    def best_first(self) -> list[Any]:
        return [given for _, given in sorted(self._entries.values(), key=lambda entry: -entry[0])]

    def _drop(self, number: int) -> None:
        if self._entries.pop(number, None):
            self._index.remove(number)
