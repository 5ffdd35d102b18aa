"""Labelled texts and pairs as arrays."""

from collections.abc import Sequence

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.text.flags import with_flags
from tagwright.text.layout import items_of, layout
from tagwright.text.ngrams import shared_words
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of
from tagwright.training.dataset import BatchWords, Dataset


class TextDataset(Dataset):
    """Its units are texts, and a run of them is an example: one text, or the two of a pair."""

    def __init__(
        self,
        corpus: Corpus[LabelledText],
        tokens: Tokens,
        labels: Sequence[str],
        gazetteer: Gazetteer | None,
        flags_shared_words: bool,
    ) -> None:
        tokens = tokens.in_parts()
        super().__init__(tokens, gazetteer)
        self.targets = len(corpus.examples)
        self._texts_per_example = len(corpus.examples[0].texts)
        self._text_sentences, self._text_lengths = tokens.documents, np.diff(tokens.texts)
        self._flags_shared_words = flags_shared_words
        numbers = {label: number for number, label in enumerate(labels)}
        self._label_count = len(labels)
        self._labels = [[numbers[label] for label in example.labels] for example in corpus.examples]

    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        size, order = self._texts_per_example, random.permutation(self.targets)
        # A text without words teaches nothing, and a batch of nothing else could not be read.
        has_words = self._text_lengths.reshape(-1, size).sum(1) > 0
        first_texts = size * order[has_words[order]]
        batches = np.array_split(first_texts, max(1, round(len(first_texts) / batch_size)))
        return [[range(first, first + size) for first in batch.tolist()] for batch in batches]

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return items_of(self._text_sentences, units)[0]

    def _context_inputs(
        self, names: Sequence[str], words: BatchWords, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        texts = bounds_of(self._text_lengths[words.units])
        inputs = layout(names, words.folded_keys, words.sentences, words.sentences) | {"texts": texts} | inputs
        return with_flags(inputs, shared_words(words.folded_keys, texts)) if self._flags_shared_words else inputs

    def _allowed_answers(self, words: BatchWords) -> np.ndarray:
        allowed = np.zeros((len(words.runs), self._label_count), bool)
        for row, run in zip(allowed, words.runs, strict=True):
            row[self._labels[run.start // self._texts_per_example]] = True
        return allowed
