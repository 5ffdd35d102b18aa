"""Labelled texts and pairs as arrays."""

from collections.abc import Sequence

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.text.flags import with_flags
from tagwright.text.layout import items_of, layout
from tagwright.text.ngrams import shared_words
from tagwright.text.passages import Passage, PassageCutter
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of
from tagwright.training.dataset import Batch, Dataset


class TextDataset(Dataset):
    """Its units are texts, and a run of them is an example: one text, or the two of a pair."""

    def __init__(
        self, corpus: Corpus[LabelledText], tokens: Tokens, labels: Sequence[str], flags_shared_words: bool
    ) -> None:
        tokens = tokens.in_parts()
        super().__init__(tokens)
        self.targets = len(corpus.examples)
        self._texts_per_example = len(corpus.examples[0].texts)
        self._text_sentences, self._text_lengths = tokens.documents, np.diff(tokens.texts)
        self._flags_shared_words = flags_shared_words
        numbers = {label: number for number, label in enumerate(labels)}
        self._label_count = len(labels)
        self._labels = [[numbers[label] for label in example.labels] for example in corpus.examples]

    def runs(self, lone_share: float, random: np.random.Generator) -> list[range]:
        size, order = self._texts_per_example, random.permutation(self.targets)
        # A text without words teaches nothing, and a batch of nothing else could not be read.
        has_words = self._text_lengths.reshape(-1, size).sum(1) > 0
        first_texts = size * order[has_words[order]]
        return [range(first, first + size) for first in first_texts.tolist()]

    def batched(self, runs: Sequence[range], batch_size: int) -> list[Sequence[range]]:
        batches = np.array_split(np.arange(len(runs)), max(1, round(len(runs) / batch_size)))
        return [[runs[index] for index in batch.tolist()] for batch in batches]

    def length(self, run: range) -> int:
        return int(self._text_lengths[run.start : run.stop].sum())

    def passages(self, cutter: PassageCutter, batch: Batch) -> list[Passage]:
        texts = bounds_of(self._text_lengths[batch.units])
        return cutter.for_texts(self.words.take(batch.word_ids), texts, self._texts_per_example)

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return items_of(self._text_sentences, units)[0]

    def context_inputs(
        self, names: Sequence[str], batch: Batch, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        texts = bounds_of(self._text_lengths[batch.units])
        inputs = layout(names, batch.folded_keys, batch.sentences, batch.sentences) | {"texts": texts} | inputs
        return with_flags(inputs, shared_words(batch.folded_keys, texts)) if self._flags_shared_words else inputs

    def allowed_answers(self, batch: Batch) -> np.ndarray:
        allowed = np.zeros((len(batch.runs), self._label_count), bool)
        for row, run in zip(allowed, batch.runs, strict=True):
            row[self._labels[run.start // self._texts_per_example]] = True
        return allowed
