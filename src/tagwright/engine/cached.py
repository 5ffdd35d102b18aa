"""Tokens in, each word's scores or state out: the word part and the context part, with the cache between them."""

import os
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagwright.core.description import Description, require
from tagwright.core.saved_model import SavedModel
from tagwright.engine.batching import Result
from tagwright.engine.cache import MOST_LOOKED_UP, WordCache
from tagwright.engine.graph import Graph
from tagwright.text.featuriser import Featuriser
from tagwright.text.flags import FLAGS
from tagwright.text.layout import group_runs, items_of, layout, sections_of
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

# Words in one run of the context part: enough to hide the cost of a call, and few enough for the processor's cache.
# It must be at least `MAX_SECTION`.
BLOCK_WORDS = 4096
_BLOCKS_PER_LOOK_UP = MOST_LOOKED_UP // BLOCK_WORDS


class CachedBlock(NamedTuple):
    """Some whole sections, ready for the context part. Their bounds count from the word `start`."""

    start: int
    sentences: np.ndarray
    sections: np.ndarray
    slots: np.ndarray
    cache: WordCache
    context: Graph
    inputs: dict[str, np.ndarray]  # Those that have a row for each word, and do not depend on its position.

    def outputs(self, predicates: np.ndarray | None = None) -> np.ndarray:
        keys = self.cache.folded_keys(self.slots)
        return self.context(layout(self.context.inputs, keys, self.sentences, self.sections, predicates) | self.inputs)

    def normalised_keys(self) -> np.ndarray:
        return self.cache.normalised_keys(self.slots)

    def of_sentences(self, chosen: np.ndarray) -> tuple["CachedBlock", np.ndarray]:
        """A block in which a sentence may come several times, each alone, and where its words stand in this one."""
        words, sentences = items_of(self.sentences, chosen)
        inputs = {name: rows[words] for name, rows in self.inputs.items()}
        return self._replace(sentences=sentences, sections=sentences, slots=self.slots[words], inputs=inputs), words


class CachedEngine:
    def __init__(self, model: SavedModel[Description], output_width: int) -> None:
        architecture = model.description.architecture
        self.featuriser = Featuriser(model.lexicon, model.arrays["vocabularies"])
        self._gazetteer = model.gazetteer
        self._reads_documents = architecture.reads_documents
        word = Graph(model.graphs["word"])
        self._word_part = partial(_word_part, self.featuriser, word, architecture.window)
        # Each running call has a graph to itself: one graph's scratch memory would bounce between the cores' caches.
        self._new_context = partial(Graph, model.graphs["context"])
        context = self._new_context()
        self._idle_contexts = [context]

        has_flags = self._gazetteer is not None or architecture.marks_shared_words
        require(word.output_width == architecture.window * context.input_width, "the word part fills the window")
        require(context.output_width == output_width, "the context part has the right width")
        require((FLAGS in context.inputs) == has_flags, "the context part reads the flags that words have")
        self._cache, self._process = WordCache(self._word_part), os.getpid()

    def map_blocks(self, tokens: Tokens, read: Callable[[CachedBlock], Result]) -> list[Result]:
        """A block is valid only while it is being read. It has the parts of a long sentence as sentences.

        sentences  |--|---|-|--|----|--|---|--|-|---|
        sections   |------|---------|------|----|---|   what the document layer sees at once
        blocks     |----------------|-----------|---|   one run of the context part each
        look-ups   |----------------------------|---|   one visit to the word cache each
        """
        if self._process != os.getpid():  # A fork may have caught the parent's cache locked.
            self._cache, self._process = WordCache(self._word_part), os.getpid()
        try:
            context = self._idle_contexts.pop()
        except IndexError:
            context = self._new_context()
        cache, tokens = self._cache, tokens.in_parts()
        first_sentences = sections_of(tokens, self._reads_documents)
        sections = tokens.sentences[first_sentences]
        first_sections = group_runs(sections, BLOCK_WORDS).tolist()  # Of each block.
        results = []
        for at in range(0, len(first_sections) - 1, _BLOCKS_PER_LOOK_UP):  # New words are cheaper in bulk.
            blocks = first_sections[at : at + _BLOCKS_PER_LOOK_UP + 1]
            offset = int(sections[blocks[0]])
            with cache.look_up(tokens.words.take(slice(offset, sections[blocks[-1]]))) as looked_up:
                for first, last in pairwise(blocks):
                    start, end = int(sections[first]), int(sections[last])
                    slots = looked_up[start - offset : end - offset]
                    sentences = tokens.sentences[first_sentences[first] : first_sentences[last] + 1] - start
                    inputs = {"sums": cache.window_sums(slots, sentences)}
                    if self._gazetteer:
                        words = tokens.words.take(slice(start, end))
                        inputs[FLAGS] = self._gazetteer.flags(words, cache.folded_keys(slots), sentences)
                    its_sections = sections[first : last + 1] - start
                    results.append(read(CachedBlock(start, sentences, its_sections, slots, cache, context, inputs)))
        self._idle_contexts.append(context)
        return results


def _word_part(featuriser: Featuriser, graph: Graph, window: int, words: Words) -> np.ndarray:
    """No method, because a cache that pointed back at its engine would keep both in memory after their last use."""
    count = len(words.starts)
    if count == 1:  # A lone row would be added up in another order.
        words = words.take(np.zeros(2, int))
    return graph(featuriser(words, graph.inputs))[:count].reshape(count, window, -1)
