"""Tagged sentences as arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.tasks.spans.supervision import supervision
from tagwright.text.layout import layout, sections_of
from tagwright.text.passages import Passage, PassageCutter
from tagwright.text.words import bounds_of
from tagwright.training.dataset import Batch, Dataset


class TagDataset(Dataset):
    """Its units are sentences, and a run of them is a section."""

    def __init__(self, corpus: Corpus, tags: TagSet) -> None:
        tokens = corpus.tokens().in_parts()
        super().__init__(tokens)
        self.targets = len(self)
        self._sections = sections_of(tokens, reads_documents=True)
        self._choices, self._allowed_tags = supervision(corpus.sentences(), tags)

    def runs(self, lone_share: float, random: np.random.Generator) -> list[range]:
        sections: list[range] = []
        for first, last in pairwise(self._sections.tolist()):
            if random.random() < lone_share:
                sections += [range(sentence, sentence + 1) for sentence in range(first, last)]
            else:
                sections.append(range(first, last))
        return [sections[index] for index in random.permutation(len(sections))]

    def batched(self, runs: Sequence[range], batch_size: int) -> list[Sequence[range]]:
        # Cutting where the running total passes each multiple keeps the mean size right, however long sections are.
        totals = np.cumsum(list(map(self.length, runs)))
        cuts = np.flatnonzero(np.diff(totals // batch_size, prepend=0)) + 1
        return [runs[first:last] for first, last in pairwise([0, *cuts.tolist(), len(runs)]) if first < last]

    def length(self, run: range) -> int:
        return int(self._sentences[run.stop] - self._sentences[run.start])

    def passages(self, cutter: PassageCutter, batch: Batch) -> list[Passage]:
        return cutter.for_words(self.words.take(batch.word_ids), _sections_in(batch))

    def context_inputs(
        self, names: Sequence[str], batch: Batch, inputs: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        sections = _sections_in(batch)
        return layout(names, batch.folded_keys, batch.sentences, sections, self._predicates_of(batch.units)) | inputs

    def _predicates_of(self, sentences: np.ndarray) -> np.ndarray | None:
        """Each one's predicate, if the network reads one."""
        return None

    def allowed_answers(self, batch: Batch) -> np.ndarray:
        allowed: np.ndarray = self._allowed_tags[self._choices[batch.positions]]
        return allowed


def _sections_in(batch: Batch) -> np.ndarray:
    """Their bounds among its words."""
    sections: np.ndarray = batch.sentences[bounds_of(list(map(len, batch.runs)))]
    return sections
