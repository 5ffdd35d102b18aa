"""Holding out dev data when none is given."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tagwright.corpus.examples import Corpus

_SHARE = 0.1
_MOST_SENTENCES = 5000
# With fewer, every sentence is needed for learning, and a tenth of them would measure nothing.
LEAST_SENTENCES = 100
_LEAST_DOCUMENTS = 20
_PASSAGE = 10


def hold_out(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus | None]:
    """Training and dev data. Documents stay whole where there are enough, and every label stays in training."""
    total = len(corpus.sentences())
    if total < LEAST_SENTENCES:
        return corpus, None
    wanted = min(_MOST_SENTENCES, _SHARE * total)
    documents = corpus.documents
    if len(documents) < _LEAST_DOCUMENTS:
        documents = [whole[at : at + _PASSAGE] for whole in documents for at in range(0, len(whole), _PASSAGE)]
    counts = corpus.label_counts()
    left, held, size = counts.copy(), set(), 0
    for index in np.random.default_rng(seed).permutation(len(documents)).tolist():
        labels = Counter(chunk.label for sentence in documents[index] for chunk in sentence.chunks)
        leaves_enough = all(2 * (left[label] - count) > counts[label] for label, count in labels.items())
        if leaves_enough and size + len(documents[index]) <= 1.5 * wanted:
            left -= labels
            held.add(index)
            size += len(documents[index])
            if size >= wanted:
                break
    train, dev = ([d for index, d in enumerate(documents) if (index in held) == is_dev] for is_dev in (False, True))
    return replace(corpus, documents=train), replace(corpus, documents=dev) if dev else None
