"""A corpus as arrays, and the batches that training draws from it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.nn.network import Network
from tagwright.tasks.spans.supervision import cut_between_spans, supervision
from tagwright.text.features import NO_FEATURE, WORD
from tagwright.text.featuriser import KEYED_INPUTS, Featuriser
from tagwright.text.layout import items_of, layout, sections_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.ngrams import shared_words
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokens import MAX_SENTENCE, Tokens
from tagwright.text.words import Words, bounds_of


class Batch(NamedTuple):
    words: dict[str, Tensor]
    windows: Tensor
    positions: dict[str, Tensor]
    allowed: np.ndarray  # [targets, tags or labels]
    sentences: np.ndarray


class Dataset:
    """Its targets are the things that get an answer: words, texts or pairs. A batch is a list of runs of units."""

    targets: int

    def __init__(self, tokens: Tokens, gazetteer: Gazetteer | None) -> None:
        """No sentence is longer than `MAX_SENTENCE`."""
        _, firsts, inverse = np.unique(tokens.words.keys(), return_index=True, return_inverse=True)
        # Word 0 is the empty word, which stands beyond a sentence's ends.
        self.words = Words.of(["", *tokens.words.take(firsts).strings()]).normalised()
        self._word_ids = (inverse + 1).astype(np.int32)
        self.counts = np.bincount(self._word_ids, minlength=1)
        self._folded_keys = self.words.folded_keys()
        self._sentences, self._gazetteer = tokens.sentences, gazetteer

    def __len__(self) -> int:
        return len(self._word_ids)

    def vocabulary(self, name: str, lexicon: Lexicon, most: int, least_count: int) -> np.ndarray:
        """The keys that get a row in the named embedding, commonest first."""
        keys = KEYED_INPUTS[name](self.words)
        if name == "spelling":  # A row of its own would let the network memorise a word and ignore its vector.
            keys[lexicon.covers(self.words), WORD] = NO_FEATURE
        distinct, inverse = np.unique(keys.ravel(), return_inverse=True)
        counts = np.bincount(inverse, np.repeat(np.append(len(self), self.counts[1:]), keys.shape[1]))
        counts[distinct == NO_FEATURE] = 0
        order = np.argsort(-counts, kind="stable")[:most]
        return distinct[order[counts[order] >= least_count]]

    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        """One epoch's batches."""
        raise NotImplementedError

    def batches(
        self, plan: Sequence[Sequence[range]], network: Network, featuriser: Featuriser, token_dropout: float = 0
    ) -> Iterator[Batch]:
        device = next(network.parameters()).device
        for runs in plan:
            units = np.array([unit for run in runs for unit in run])
            tokens, sentences = items_of(self._sentences, self._sentences_of(units))
            distinct, local = np.unique(np.append(0, self._word_ids[tokens]), return_inverse=True)
            if token_dropout:
                local[1:][(torch.rand(len(tokens)) < token_dropout).numpy()] = len(distinct)
            keys = self._folded_keys[self._word_ids[tokens]]
            positions, allowed = self._task_inputs(network.context.inputs, runs, units, tokens, keys, sentences)
            if self._gazetteer:
                marks = [
                    self._gazetteer.flags(self.words.take(self._word_ids[tokens]), keys, sentences),
                    *([positions["marks"]] if "marks" in positions else []),
                ]
                positions["marks"] = np.hstack(marks)
            yield Batch(
                as_tensors(featuriser(self.words.take(distinct), network.word.inputs), device),
                torch.from_numpy(windows_of(local[1:], sentences, network.word.window)).to(device),
                as_tensors(positions, device),
                allowed,
                sentences,
            )

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return units

    def _task_inputs(
        self,
        names: Sequence[str],
        runs: Sequence[range],
        units: np.ndarray,
        tokens: np.ndarray,
        keys: np.ndarray,
        sentences: np.ndarray,
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The context part's inputs, and the answers that are allowed."""
        raise NotImplementedError


class TagDataset(Dataset):
    """Its units are sentences, and a run of them is a section."""

    def __init__(self, corpus: Corpus, tags: TagSet, gazetteer: Gazetteer | None = None) -> None:
        if corpus.task is TaskName.TAG:
            corpus = cut_between_spans(corpus)
        tokens = corpus.tokens().in_parts()
        super().__init__(tokens, gazetteer)
        self.targets, self._sections = len(self), sections_of(tokens, reads_documents=True)
        sentences = corpus.sentences()
        self._rules, self._allowed = supervision(sentences, tags)
        # Of an overlong sentence's parts, those without its predicate have one too far away to matter.
        given = [-1] * len(sentences)
        if corpus.task is TaskName.SRL:
            given = [at for e in corpus.examples for at in (-1, *(frame.predicate for frame in e.frames))]
        predicates = [
            min(max(at - start, 0), min(MAX_SENTENCE, len(s.words) - start) - 1) if at >= 0 else -1
            for s, at in zip(sentences, given, strict=True)
            for start in range(0, len(s.words), MAX_SENTENCE)
        ]
        self._predicates = np.array(predicates) if corpus.task is TaskName.SRL else None

    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        sections: list[range] = []
        for first, last in pairwise(self._sections.tolist()):
            is_lone = random.random() < lone_share
            sections += [range(at, at + 1) for at in range(first, last)] if is_lone else [range(first, last)]
        sections = [sections[index] for index in random.permutation(len(sections))]
        # Cutting where the running total passes each multiple keeps the mean size right, however long sections are.
        totals = np.cumsum([self._sentences[section.stop] - self._sentences[section.start] for section in sections])
        cuts = np.flatnonzero(np.diff(totals // batch_size, prepend=0)) + 1
        return [sections[first:last] for first, last in pairwise([0, *cuts.tolist(), len(sections)]) if first < last]

    def _task_inputs(
        self,
        names: Sequence[str],
        runs: Sequence[range],
        units: np.ndarray,
        tokens: np.ndarray,
        keys: np.ndarray,
        sentences: np.ndarray,
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        sections = sentences[bounds_of(list(map(len, runs)))]
        predicates = None if self._predicates is None else self._predicates[units]
        return layout(names, keys, sentences, sections, predicates), self._allowed[self._rules[tokens]]


class TextDataset(Dataset):
    """Its units are texts. The two of a pair are one run."""

    def __init__(
        self, corpus: Corpus, tokens: Tokens, labels: Sequence[str], gazetteer: Gazetteer | None, marks_shared: bool
    ) -> None:
        tokens = tokens.in_parts()
        super().__init__(tokens, gazetteer)
        self.targets, self._documents, self._marks_shared = len(corpus.examples), tokens.documents, marks_shared
        self._run = 2 if corpus.task is TaskName.PAIR else 1
        self._lengths = np.diff(tokens.texts)
        ids = {label: index for index, label in enumerate(labels)}
        self._label_count, self._labels = len(labels), [[ids[label] for label in d.labels] for d in corpus.examples]

    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        order = random.permutation(self.targets)
        # A text without words teaches nothing, and a batch of nothing else could not be read.
        order = order[self._lengths.reshape(-1, self._run).sum(1)[order] > 0]
        batches = np.array_split(self._run * order, max(1, round(len(order) / batch_size)))
        return [[range(first, first + self._run) for first in batch.tolist()] for batch in batches]

    def _sentences_of(self, units: np.ndarray) -> np.ndarray:
        return items_of(self._documents, units)[0]

    def _task_inputs(
        self,
        names: Sequence[str],
        runs: Sequence[range],
        units: np.ndarray,
        tokens: np.ndarray,
        keys: np.ndarray,
        sentences: np.ndarray,
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        positions = layout(names, keys, sentences, sentences) | {"texts": bounds_of(self._lengths[units])}
        if self._marks_shared:
            positions["marks"] = shared_words(keys, positions["texts"])
        allowed = np.zeros((len(runs), self._label_count), bool)
        for row, run in zip(allowed, runs, strict=True):
            row[self._labels[run.start // self._run]] = True
        return positions, allowed


def windows_of(ids: np.ndarray, sentences: np.ndarray, window: int) -> np.ndarray:
    """[words, window]: the ids around each word, with 0 beyond its sentence's ends."""
    reach = window // 2
    padded = np.zeros(len(ids) + reach * len(sentences), np.int64)
    centres = np.arange(len(ids)) + reach * np.repeat(np.arange(1, len(sentences)), np.diff(sentences))
    padded[centres] = ids
    return padded[centres[:, None] + np.arange(-reach, reach + 1)]


def as_tensors(arrays: dict[str, np.ndarray], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
