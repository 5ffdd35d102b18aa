"""Tokens in, scores out: the two halves of a network, with the cache between them."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from tagwright.runtime.cache import MOST_WORDS, WordCache
from tagwright.runtime.folder import SavedModel
from tagwright.runtime.graph import Graph
from tagwright.text.featuriser import Featuriser
from tagwright.text.layout import group_runs, layout, sections_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

# Words in one run of the context part: enough to hide the cost of a call, and few enough for the processor's cache.
# Like a section, a block must not exceed `MOST_WORDS`.
_BLOCK_WORDS = 4096


class Engine:
    """Safe to share between threads: each call borrows a cache that no other is using."""

    def __init__(self, model: SavedModel) -> None:
        self.featuriser = Featuriser(Lexicon.from_arrays(model.arrays["lexicon"]), model.arrays["vocabularies"])
        self._word, self._context = Graph(model.graphs["word"]), Graph(model.graphs["context"])
        self._window = model.config["architecture"]["window"]
        self._reads_documents = model.config["architecture"]["reads_documents"]
        self._idle_caches: list[WordCache] = []

    def scores(self, tokens: Tokens) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each block of sentences: its first word, its sentences' bounds from there, and [words, tags] scores."""
        try:
            cache = self._idle_caches.pop()
        except IndexError:
            cache = WordCache(partial(_word_part, self.featuriser, self._word, self._window))
        first_sentences = sections_of(tokens, self._reads_documents)
        sections = tokens.sentences[first_sentences]
        slots, offset = sections[:0], 0
        for first, last in pairwise(group_runs(sections, _BLOCK_WORDS).tolist()):
            start, end = int(sections[first]), int(sections[last])
            if end > offset + len(slots):  # New words are cheaper in bulk, so look up more than this block's.
                slots, offset = cache.look_up(tokens.words.take(slice(start, start + MOST_WORDS))), start
            its_slots = slots[start - offset : end - offset]
            sentences = tokens.sentences[first_sentences[first] : first_sentences[last] + 1] - start
            its_sections = sections[first : last + 1] - start
            inputs = layout(self._context.inputs, cache.folded_keys(its_slots), sentences, its_sections)
            inputs["sums"] = cache.window_sums(its_slots, sentences)
            yield start, sentences, self._context(inputs)
        self._idle_caches.append(cache)  # Not after an interruption, which may have left it half filled.


def _word_part(featuriser: Featuriser, graph: Graph, window: int, words: Words) -> np.ndarray:
    """No method, because a cache that pointed back at its engine would keep both in memory after their last use."""
    return graph(featuriser(words, graph.inputs)).reshape(len(words.starts), window, -1)
