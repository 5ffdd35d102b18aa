"""A classifier's network in use: the engine's states, pooled, and the head that scores them."""

from collections.abc import Callable

import numpy as np

from tagwright.core.description import require
from tagwright.core.saved_model import SavedModel
from tagwright.engine.batching import Result
from tagwright.engine.cached import CachedBlock, CachedEngine
from tagwright.engine.graph import Graph
from tagwright.tasks.labels.description import HEAD_GRAPH, ClassifierDescription
from tagwright.tasks.labels.evidence import Weighed
from tagwright.tasks.labels.pooling import Pool
from tagwright.text.flags import with_flags
from tagwright.text.layout import places_read
from tagwright.text.ngrams import shared_words
from tagwright.text.tokens import Tokens


class SavedTextNetwork:
    def __init__(self, saved: SavedModel[ClassifierDescription], texts_per_input: int) -> None:
        architecture = saved.description.architecture
        self._pooling = architecture.pooling
        self._flags_shared_words = architecture.marks_shared_words
        self._head = Graph(saved.graphs[HEAD_GRAPH])
        require(self._head.output_width == len(saved.description.labels), "the head scores each label")
        self._width = self._head.input_width // (texts_per_input * len(self._pooling))
        self._engine = CachedEngine(saved, self._width)

        has_filters = architecture.encoders[0] in ("window", "linear")
        filter_widths = architecture.filter_widths if has_filters else ()
        # [width, 2]: the first word that each state is drawn from and the one after the last, counted from its own.
        self._reach = places_read(architecture.window, filter_widths, self._width) - architecture.window // 2

    def scores(self, tokens: Tokens) -> np.ndarray:
        return self._head_scores(self._pooled(tokens).values)

    def weighed(self, tokens: Tokens, contrast: np.ndarray) -> list[Weighed]:
        """A pooled value contributes what the head loses without it, and passes that to where its filter peaked."""
        pool = self._pooled(tokens)
        values = pool.values.ravel()
        without_each = values * (1 - np.eye(len(values), dtype=np.float32))
        losses = (self._head_scores(values) - self._head_scores(without_each)) @ contrast
        contributions = losses.reshape(pool.values.shape)  # [texts, poolings, width]
        unclaimed = np.ones(pool.values.shape, bool)
        reaches, reach_of_unit = np.unique(self._reach, axis=0, return_inverse=True)
        has_reach = np.eye(len(reaches))[reach_of_unit.ravel()]  # [width, reaches]

        def read(states: np.ndarray, start: int) -> Weighed:
            words = start + np.arange(len(states))
            text_of = tokens.texts.searchsorted(words, side="right") - 1
            sentence_of = tokens.sentences.searchsorted(words, side="right") - 1
            by_unit = (pool.shares(states, start, unclaimed) * contributions[text_of]).sum(1)  # [words, width]
            weights = by_unit @ has_reach  # [words, reaches]
            runs = words[:, None, None] + reaches  # [words, reaches, 2]
            runs = runs.clip(tokens.sentences[sentence_of, None, None], tokens.sentences[sentence_of + 1, None, None])
            return Weighed(runs[weights != 0], weights[weights != 0])

        return self._map_states(tokens, read)

    def _pooled(self, tokens: Tokens) -> Pool:
        pool = Pool(self._pooling, tokens.texts, self._width)
        self._map_states(tokens, pool.add)
        return pool

    def _head_scores(self, pooled: np.ndarray) -> np.ndarray:
        """[inputs, labels]"""
        return self._head({"pooled": pooled.reshape(-1, self._head.input_width)})

    def _map_states(self, tokens: Tokens, read: Callable[[np.ndarray, int], Result]) -> list[Result]:
        """`read(states, first word)` for each block, in order."""
        flags = shared_words(tokens.words.normalised_folded_keys(), tokens.texts) if self._flags_shared_words else None

        def read_block(block: CachedBlock) -> Result:
            if flags is not None:
                its_flags = flags[block.start : block.start + len(block.slots)]
                block = block._replace(inputs=with_flags(block.inputs, its_flags))
            return read(block.outputs(), block.start)

        return self._engine.map_blocks(tokens, read_block)
