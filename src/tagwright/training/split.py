"""Holding out dev data when none is given, and cutting data into folds."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError

_SHARE = 0.1
_MOST_SENTENCES = 5000
# With fewer, every sentence is needed for learning, and a tenth of them would measure nothing.
LEAST_SENTENCES = 100
_LEAST_DOCUMENTS = 20
_PASSAGE = 10


def hold_out(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus | None]:
    """Training and dev data. Documents stay whole where there are enough, and every label stays in training."""
    documents = _units(corpus, _LEAST_DOCUMENTS)
    sizes = [len(document.sentences) if corpus.task is TaskName.TAG else 1 for document in documents]
    if sum(sizes) < LEAST_SENTENCES:
        return corpus, None
    wanted = min(_MOST_SENTENCES, _SHARE * sum(sizes))
    counts = corpus.label_counts()
    left, held, size = counts.copy(), set(), 0
    order = _interleaved(corpus, documents, seed)
    for index in order:
        labels = Counter(documents[index].labels)
        leaves_enough = all(2 * (left[label] - count) > counts[label] for label, count in labels.items())
        if leaves_enough and size + sizes[index] <= 1.5 * wanted:
            left.subtract(labels)
            held.add(index)
            size += sizes[index]
            if size >= wanted:
                break
    train, dev = _parted(corpus, documents, held)
    return train, dev if size else None


def folds_of(corpus: Corpus, count: int, seed: int) -> Iterator[tuple[Corpus, Corpus]]:
    """Training and test data for each fold."""
    documents = _units(corpus, count)
    if not 2 <= count <= len(documents):
        raise TagwrightError(f"there must be from 2 to {len(documents):,} folds for this data, not {count}")
    order = np.array(_interleaved(corpus, documents, seed))
    return (_parted(corpus, documents, set(fold.tolist())) for fold in np.array_split(order, count))


def _units(corpus: Corpus, least: int) -> Sequence[TaggedDocument]:
    if corpus.task is not TaskName.TAG or len(corpus.examples) >= least:
        return corpus.examples
    return [
        TaggedDocument(whole.sentences[at : at + _PASSAGE], place=whole.place)
        for whole in corpus.examples
        for at in range(0, len(whole.sentences), _PASSAGE)
    ]


def _interleaved(corpus: Corpus, documents: Sequence[TaggedDocument], seed: int) -> list[int]:
    """A random order. If texts have one label each, every stretch of it has the classes in their true proportions."""
    order = np.random.default_rng(seed).permutation(len(documents))
    if corpus.task.labels_texts and not corpus.has_several_labels:
        _, classes, counts = np.unique(
            [documents[at].labels[0] for at in order], return_inverse=True, return_counts=True
        )
        ranks = np.argsort(np.argsort(classes, kind="stable")) - (counts.cumsum() - counts)[classes]
        order = order[np.argsort((ranks + 0.5) / counts[classes], kind="stable")]
    return order.tolist()  # type: ignore[no-any-return]


def _parted(corpus: Corpus, documents: Sequence[TaggedDocument], held: Container[int]) -> tuple[Corpus, Corpus]:
    train, dev = ([d for index, d in enumerate(documents) if (index in held) == is_dev] for is_dev in (False, True))
    return replace(corpus, examples=train), replace(corpus, examples=dev)
