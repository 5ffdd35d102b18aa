"""Tokens in, each word's scores or state out: the word part and the context part, with the cache between them."""

import os
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagwright.engine.batching import Result
from tagwright.engine.cache import MOST_WORDS, WordCache
from tagwright.engine.graph import Graph
from tagwright.io.model_folder import SavedModel
from tagwright.text.featuriser import Featuriser
from tagwright.text.layout import group_runs, items_of, layout, sections_of
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

# Words in one run of the context part: enough to hide the cost of a call, and few enough for the processor's cache.
# It must be at least `MAX_SECTION`.
BLOCK_WORDS = 4096
_BLOCKS_PER_LOOK_UP = MOST_WORDS // BLOCK_WORDS


class Block(NamedTuple):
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

    def of_sentences(self, chosen: np.ndarray) -> tuple["Block", np.ndarray]:
        """A block in which a sentence may come several times, each alone, and where its words stand in this one."""
        words, sentences = items_of(self.sentences, chosen)
        inputs = {name: rows[words] for name, rows in self.inputs.items()}
        return self._replace(sentences=sentences, sections=sentences, slots=self.slots[words], inputs=inputs), words


class Engine:
    def __init__(self, model: SavedModel, output_width: int) -> None:
        self.featuriser = Featuriser(Lexicon.from_arrays(model.arrays["lexicon"]), model.arrays["vocabularies"])
        architecture = model.config["architecture"]
        word, window = Graph(model.graphs["word"]), architecture["window"]
        self._word_part = partial(_word_part, self.featuriser, word, window)
        # Each running call has a graph to itself: one graph's scratch memory would bounce between the cores' caches.
        self._new_context = partial(Graph, model.graphs["context"])
        self._idle_contexts = [context := self._new_context()]
        has_marks = "gazetteer" in model.arrays or bool(architecture.get("marks_shared_words"))
        found = word.output_width, context.output_width, "marks" in context.inputs
        if found != (window * context.input_width, output_width, has_marks):
            raise ValueError("the graphs do not fit the model's description")
        self._reads_documents = architecture["reads_documents"]
        self._gazetteer = Gazetteer(**model.arrays["gazetteer"]) if "gazetteer" in model.arrays else None
        self._cache, self._process = WordCache(self._word_part), os.getpid()

    def map_blocks(self, tokens: Tokens, read: Callable[[Block], Result]) -> list[Result]:
        """A block is valid only while it is being read. It has the parts of a long sentence as sentences."""
        if self._process != os.getpid():  # A fork may have caught the parent's cache locked.
            self._cache, self._process = WordCache(self._word_part), os.getpid()
        try:
            context = self._idle_contexts.pop()
        except IndexError:
            context = self._new_context()
        cache, results, tokens = self._cache, [], tokens.in_parts()
        first_sentences = sections_of(tokens, self._reads_documents)
        sections = tokens.sentences[first_sentences]
        blocks = group_runs(sections, BLOCK_WORDS).tolist()
        for at in range(0, len(blocks) - 1, _BLOCKS_PER_LOOK_UP):  # New words are cheaper in bulk.
            bounds = blocks[at : at + _BLOCKS_PER_LOOK_UP + 1]
            offset = int(sections[bounds[0]])
            with cache.look_up(tokens.words.take(slice(offset, sections[bounds[-1]]))) as looked_up:
                for first, last in pairwise(bounds):
                    start = int(sections[first])
                    slots = looked_up[start - offset : sections[last] - offset]
                    sentences = tokens.sentences[first_sentences[first] : first_sentences[last] + 1] - start
                    inputs = {"sums": cache.window_sums(slots, sentences)}
                    if self._gazetteer:
                        words = tokens.words.take(slice(start, sections[last]))
                        inputs["marks"] = self._gazetteer.flags(words, cache.folded_keys(slots), sentences)
                    its_sections = sections[first : last + 1] - start
                    results.append(read(Block(start, sentences, its_sections, slots, cache, context, inputs)))
        self._idle_contexts.append(context)
        return results


def _word_part(featuriser: Featuriser, graph: Graph, window: int, words: Words) -> np.ndarray:
    """No method, because a cache that pointed back at its engine would keep both in memory after their last use."""
    count = len(words.starts)
    words = words.take(np.zeros(2, int)) if count == 1 else words  # A lone row would be added up in another order.
    return graph(featuriser(words, graph.inputs))[:count].reshape(count, window, -1)
