"""Sentences with semantic roles as arrays."""

from collections.abc import Iterator

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.examples import RoleSentence
from tagwright.tasks.spans.dataset import TagDataset
from tagwright.text.layout import NO_PREDICATE
from tagwright.text.tokens import MAX_SENTENCE


class RoleDataset(TagDataset):
    """Each sentence comes once without a predicate, and once for each of its frames."""

    def __init__(self, corpus: Corpus[RoleSentence], tags: TagSet) -> None:
        super().__init__(corpus, tags)
        predicates: list[int] = []
        for example in corpus.examples:
            for predicate in [NO_PREDICATE, *(frame.predicate for frame in example.frames)]:
                predicates += _in_each_part(predicate, len(example.words))
        self._predicates = np.array(predicates)

    def _predicates_of(self, sentences: np.ndarray) -> np.ndarray:
        predicates: np.ndarray = self._predicates[sentences]
        return predicates


def _in_each_part(predicate: int, length: int) -> Iterator[int]:
    """An overlong sentence is read in parts. One that lacks the predicate takes its own nearest word for it."""
    for start in range(0, length, MAX_SENTENCE):
        last = min(start + MAX_SENTENCE, length) - 1
        yield NO_PREDICATE if predicate == NO_PREDICATE else min(max(predicate, start), last) - start
