"""Tagged sentences as arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.tasks.spans.supervision import supervision
from tagwright.text.layout import layout, sections_of
from tagwright.text.phrases import Gazetteer
from tagwright.text.words import bounds_of
from tagwright.training.dataset import BatchWords, Dataset


class TagDataset(Dataset):
    """Its units are sentences, and a run of them is a section."""

    def __init__(self, corpus: Corpus, tags: TagSet, gazetteer: Gazetteer | None = None) -> None:
        tokens = corpus.tokens().in_parts()
        super().__init__(tokens, gazetteer)
        self.targets = len(self)
        self._sections = sections_of(tokens, reads_documents=True)
        self._choices, self._allowed_tags = supervision(corpus.sentences(), tags)

    def shuffled(self, batch_size: int, lone_share: float, random: np.random.Generator) -> list[list[range]]:
        sections: list[range] = []
        for first, last in pairwise(self._sections.tolist()):
            if random.random() < lone_share:
                sections += [range(sentence, sentence + 1) for sentence in range(first, last)]
            else:
                sections.append(range(first, last))
        sections = [sections[index] for index in random.permutation(len(sections))]
        # Cutting where the running total passes each multiple keeps the mean size right, however long sections are.
        totals = np.cumsum([self._sentences[section.stop] - self._sentences[section.start] for section in sections])
        cuts = np.flatnonzero(np.diff(totals // batch_size, prepend=0)) + 1
        return [sections[first:last] for first, last in pairwise([0, *cuts.tolist(), len(sections)]) if first < last]

    def _context_inputs(
        self, names: Sequence[str], words: BatchWords, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        sections = words.sentences[bounds_of(list(map(len, words.runs)))]
        return layout(names, words.folded_keys, words.sentences, sections, self._predicates_of(words.units)) | inputs

    def _predicates_of(self, sentences: np.ndarray) -> np.ndarray | None:
        """Each one's predicate, if the network reads one."""
        return None

    def _allowed_answers(self, words: BatchWords) -> np.ndarray:
        allowed: np.ndarray = self._allowed_tags[self._choices[words.positions]]
        return allowed
