"""A corpus as arrays, and the batches that training draws from it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tagwright.chain.schemes import Chunk
from tagwright.chain.tagset import TagSet
from tagwright.corpus.examples import Corpus, Sentence
from tagwright.nn.network import Network
from tagwright.text.features import NO_FEATURE, WORD
from tagwright.text.featuriser import KEYED_INPUTS, Featuriser
from tagwright.text.layout import layout, sections_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.tokens import MAX_SENTENCE
from tagwright.text.words import Words, bounds_of

# Rarer features are left out. Training then sees what an unknown feature looks like, and the model stays small.
_LEAST_COUNT = 2
_MOST_FEATURES = 40_000


class Batch(NamedTuple):
    words: dict[str, Tensor]
    windows: Tensor
    positions: dict[str, Tensor]
    allowed: np.ndarray
    sentences: np.ndarray


class Dataset:
    def __init__(self, corpus: Corpus, tags: TagSet) -> None:
        tokens = corpus.tokens()
        _, firsts, inverse = np.unique(tokens.words.keys(), return_index=True, return_inverse=True)
        # Word 0 is the empty word, which stands beyond a sentence's ends.
        self.words = Words.of(["", *tokens.words.take(firsts).strings()]).plain()
        self._word_ids = inverse + 1
        self.counts = np.bincount(self._word_ids)
        self._folded_keys = self.words.folded_keys()
        self._sentences, self._sections = tokens.sentences, sections_of(tokens, reads_documents=True)
        self._rules, self._allowed = _supervision(corpus.sentences(), tags)

    def __len__(self) -> int:
        return len(self._word_ids)

    def vocabulary(self, name: str, lexicon: Lexicon) -> np.ndarray:
        """The keys that get a row in the named embedding, commonest first."""
        keys = KEYED_INPUTS[name](self.words)
        if name == "spelling":  # A row of its own would let the network memorise a word and ignore its vector.
            keys[lexicon.covers(self.words), WORD] = NO_FEATURE
        distinct, inverse = np.unique(keys.ravel(), return_inverse=True)
        counts = np.bincount(inverse, np.repeat(np.append(len(self), self.counts[1:]), keys.shape[1]))
        counts[distinct == NO_FEATURE] = 0
        order = np.argsort(-counts, kind="stable")[:_MOST_FEATURES]
        return distinct[order[counts[order] >= _LEAST_COUNT]]

    def shuffled(self, batch_words: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        """One epoch: each batch as a list of sections, and each section as a range of sentences."""
        sections: list[range] = []
        for first, last in pairwise(self._sections.tolist()):
            is_lone = random.random() < lone_share
            sections += [range(at, at + 1) for at in range(first, last)] if is_lone else [range(first, last)]
        sections = [sections[index] for index in random.permutation(len(sections))]
        # Cutting where the running total passes each multiple keeps the mean size right, however long sections are.
        totals = np.cumsum([self._sentences[section.stop] - self._sentences[section.start] for section in sections])
        cuts = np.flatnonzero(np.diff(totals // batch_words, prepend=0)) + 1
        return [sections[first:last] for first, last in pairwise([0, *cuts.tolist(), len(sections)]) if first < last]

    def batches(
        self, plan: Sequence[Sequence[range]], network: Network, featuriser: Featuriser, token_dropout: float = 0
    ) -> Iterator[Batch]:
        device = next(network.parameters()).device
        reach = network.word.window // 2

        for sections in plan:
            chosen = np.array([sentence for section in sections for sentence in section])
            lengths = self._sentences[chosen + 1] - self._sentences[chosen]
            sentences = bounds_of(lengths)
            places = np.arange(sentences[-1])
            tokens = places + np.repeat(self._sentences[chosen] - sentences[:-1], lengths)
            distinct, local = np.unique(np.append(0, self._word_ids[tokens]), return_inverse=True)
            if token_dropout:
                local[1:][(torch.rand(len(tokens)) < token_dropout).numpy()] = len(distinct)
            padded = np.zeros(len(tokens) + reach * (len(chosen) + 1), np.int64)
            centres = places + reach * np.repeat(np.arange(1, len(chosen) + 1), lengths)
            padded[centres] = local[1:]
            section_bounds = sentences[bounds_of([len(section) for section in sections])]
            keys = self._folded_keys[self._word_ids[tokens]]
            yield Batch(
                as_tensors(featuriser(self.words.take(distinct), network.word.inputs), device),
                torch.from_numpy(padded[centres[:, None] + np.arange(-reach, reach + 1)]).to(device),
                as_tensors(layout(network.context.inputs, keys, sentences, section_bounds), device),
                self._allowed[self._rules[tokens]],
                sentences,
            )


def as_tensors(arrays: dict[str, np.ndarray], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _supervision(sentences: Sequence[Sentence], tags: TagSet) -> tuple[np.ndarray, np.ndarray]:
    """For each word a rule, and for each rule the tags that it allows. A known tag's rule is the tag itself."""
    allowed = [*np.eye(len(tags), dtype=bool), np.ones(len(tags), bool)]
    anything = len(tags)
    rule_for_unmarked: dict[tuple[str, ...], int] = {}
    paths = []
    for sentence in sentences:
        path = tags.encode(_cut_at_limit(sentence.chunks), len(sentence.words))
        if unmarked := tuple(sentence.unmarked):
            if unmarked not in rule_for_unmarked:
                rule_for_unmarked[unmarked] = len(allowed)
                allowed.append(np.isin(tags.label_of, [-1, *(tags.labels.index(label) for label in unmarked)]))
            path[path == tags.outside] = rule_for_unmarked[unmarked]
        if sentence.unknown:
            path[list(sentence.unknown)] = anything
        paths.append(path)
    return np.concatenate(paths), np.array(allowed)


def _cut_at_limit(chunks: Sequence[Chunk]) -> Iterator[Chunk]:
    """An overlong sentence is read in parts, and a chunk that crosses into the next must be one in each."""
    for start, end, label in chunks:
        cuts = range(start - start % MAX_SENTENCE + MAX_SENTENCE, end, MAX_SENTENCE)
        yield from (Chunk(left, right, label) for left, right in pairwise([start, *cuts, end]))
