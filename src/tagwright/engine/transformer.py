"""Tokens in, each word's or each text's scores out, by a fine-tuned transformer."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagwright.core.architecture import TRANSFORMER
from tagwright.core.description import Description, require
from tagwright.core.saved_model import SavedModel
from tagwright.engine.batching import Result
from tagwright.engine.graph import Graph
from tagwright.text.layout import sections_of
from tagwright.text.passages import Passage, PassageCutter
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

TOKENIZER, TOKENIZER_JSON = "tokenizer", "json"  # The file of arrays, and the array in it, that hold a tokenizer.json.


class TransformerBlock(NamedTuple):
    """One section."""

    start: int
    sentences: np.ndarray
    words: Words
    scores: np.ndarray

    def outputs(self) -> np.ndarray:
        return self.scores

    def normalised_keys(self) -> np.ndarray:
        return self.words.normalised().keys()


class TransformerEngine:
    """Each passage has a run of the graph to itself. It needs no padding, and its rounding depends on it alone."""

    def __init__(self, model: SavedModel[Description], output_width: int) -> None:
        backbone = model.description.backbone
        assert backbone is not None
        self._cutter = PassageCutter(model.arrays[TOKENIZER][TOKENIZER_JSON].tobytes(), backbone.passage_length)
        self._graph = Graph(model.graphs[TRANSFORMER])
        self._reads_documents = model.description.architecture.reads_documents
        require(self._graph.output_width == output_width, "the transformer has the right width")

    def map_blocks(self, tokens: Tokens, read: Callable[[TransformerBlock], Result]) -> list[Result]:
        tokens, results = tokens.in_parts(), []
        for first, last in pairwise(sections_of(tokens, self._reads_documents).tolist()):
            start, end = int(tokens.sentences[first]), int(tokens.sentences[last])
            words = tokens.words.take(slice(start, end))
            scores = self._answers(self._cutter.for_words(words, np.array([0, end - start])), end - start)
            results.append(read(TransformerBlock(start, tokens.sentences[first : last + 1] - start, words, scores)))
        return results

    def text_scores(self, words: Words, texts: np.ndarray, texts_per_input: int) -> np.ndarray:
        """[inputs, output width]. `texts` are bounds among the words."""
        passages = self._cutter.for_texts(words, texts, texts_per_input)
        return self._answers(passages, (len(texts) - 1) // texts_per_input)

    def _answers(self, passages: Iterable[Passage], count: int) -> np.ndarray:
        sums, places = np.zeros((count, self._graph.output_width), np.float32), np.zeros((count, 1), np.float32)
        for passage in passages:
            if len(passage.places):
                scores = self._graph({"pieces": passage.pieces, "segments": passage.segments})
                np.add.at(sums, passage.owners, scores[passage.places])
                np.add.at(places, passage.owners, 1)
        sums /= places.clip(1)
        return sums
