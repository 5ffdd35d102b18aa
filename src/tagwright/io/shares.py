"""Counting for the guesses that reading makes. The share of nothing is 0."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def commonest(counts: Counter[Item], default: Item) -> Item:
    """Of equally common ones, the first."""
    return max(counts, key=counts.__getitem__, default=default)


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """A sample from all through the items, at even steps."""
    return items[:: len(items) // most + 1]


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0


def share_true(answers: Iterable[object]) -> float:
    truths = list(map(bool, answers))
    return share(sum(truths), len(truths))
