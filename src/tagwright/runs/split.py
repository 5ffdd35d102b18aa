"""Holding out dev data when none is given, and cutting data into folds."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example
from tagwright.errors import TagwrightError
from tagwright.tasks.registry import task_of

HELD_OUT_SHARE = 0.1
# These three count sentences, or texts.
_MOST_HELD_OUT = 5000
_SMALL_CORPUS = 1000
LEAST_TO_HOLD_OUT = 100  # With fewer, all are needed for learning, and a tenth of them would measure nothing.
_LEAST_UNITS = 20
_LEAST_TO_CROSS_VALIDATE = 10
_FOLDS = 5


def hold_out(corpus: Corpus, seed: int, share: float = HELD_OUT_SHARE) -> tuple[Corpus, Corpus | None]:
    """Training and dev data. Documents stay whole where there are enough, and most of each label stays in training."""
    task_data = task_of(corpus).data
    units = task_data.units(corpus, _LEAST_UNITS)
    sizes = list(map(task_data.unit_size, units))
    if sum(sizes) < LEAST_TO_HOLD_OUT:
        return corpus, None
    wanted = min(_MOST_HELD_OUT, share * sum(sizes))
    totals = corpus.label_counts()
    left = totals.copy()
    held, held_size = set(), 0
    for index in _shuffled(units, corpus, seed).tolist():
        labels = Counter(units[index].labels)
        leaves_most = all(left[label] - count > totals[label] / 2 for label, count in labels.items())
        if leaves_most and held_size + sizes[index] <= 1.5 * wanted:
            left.subtract(labels)
            held.add(index)
            held_size += sizes[index]
            if held_size >= wanted:
                break
    train, dev = _parted(corpus, units, held)
    return train, dev if held_size else None


def small_folds(corpus: Corpus, seed: int) -> list[tuple[Corpus, Corpus]]:
    """Training and test data for each fold of a corpus that is too small to hold some out. A tiny one has no folds.

    Each fold's model must know every label, so an example whose label would be missing is trained on instead.
    """
    units = task_of(corpus).data.units(corpus, _FOLDS)
    if len(units) < _FOLDS or size_of(corpus) < _LEAST_TO_CROSS_VALIDATE:
        return []
    folds = []
    for fold in np.array_split(_shuffled(units, corpus, seed), _FOLDS):
        left, held = corpus.label_counts(), set()
        for index in fold.tolist():
            labels = Counter(units[index].labels)
            if all(left[label] > count for label, count in labels.items()):
                left.subtract(labels)
                held.add(index)
        if held:
            folds.append(_parted(corpus, units, held))
    return folds


def size_of(corpus: Corpus) -> int:
    """In sentences, or in texts."""
    return sum(map(task_of(corpus).data.unit_size, corpus.examples))


def is_small(corpus: Corpus) -> bool:
    """Whether what can be held out of it is too little to tell similar models apart."""
    return size_of(corpus) < _SMALL_CORPUS


def folds_of(corpus: Corpus, count: int, seed: int) -> Iterator[tuple[Corpus, Corpus]]:
    """Training and test data for each fold."""
    units = task_of(corpus).data.units(corpus, count)
    if not 2 <= count <= len(units):
        raise TagwrightError(f"there must be from 2 to {len(units):,} folds for this data, not {count}")
    folds = np.array_split(_shuffled(units, corpus, seed), count)
    return (_parted(corpus, units, set(fold.tolist())) for fold in folds)


def _shuffled(units: Sequence[Example], corpus: Corpus, seed: int) -> np.ndarray:
    """A random order of its units. If they have classes, every stretch of it has those in their true proportions.

    shuffled               a    a    b    a    a    b
    rank in its class      1/8  3/8  1/4  5/8  7/8  3/4
    sorted by that         a    b    a    a    b    a
    """
    order, classes = np.random.default_rng(seed).permutation(len(units)), task_of(corpus).data.classes(corpus)
    if classes is None:
        return order
    totals, seen = Counter(classes), Counter[str]()
    ranks = []
    for index in order.tolist():
        its_class = classes[index]
        ranks.append((seen[its_class] + 0.5) / totals[its_class])
        seen[its_class] += 1
    return order[np.argsort(ranks, kind="stable")]


def _parted(corpus: Corpus, units: Sequence[Example], held: Container[int]) -> tuple[Corpus, Corpus]:
    train = [unit for index, unit in enumerate(units) if index not in held]
    dev = [unit for index, unit in enumerate(units) if index in held]
    return replace(corpus, examples=train), replace(corpus, examples=dev)
