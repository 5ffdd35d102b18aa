"""A classifier's transformer in use."""

import numpy as np

from tagwright.core.saved_model import SavedModel
from tagwright.engine.transformer import TransformerEngine
from tagwright.tasks.labels.description import ClassifierDescription
from tagwright.tasks.labels.evidence import Weighed
from tagwright.text.tokens import Tokens

_EXPLAINING_WORDS = 2000  # About so many are read for one explanation. The longer the text, the longer its runs.


class SavedTextTransformer:
    def __init__(self, saved: SavedModel[ClassifierDescription], texts_per_input: int) -> None:
        self._engine = TransformerEngine(saved, len(saved.description.labels))
        self._texts_per_input = texts_per_input

    def scores(self, tokens: Tokens) -> np.ndarray:
        return self._engine.text_scores(tokens.words, tokens.texts, self._texts_per_input)

    def weighed(self, tokens: Tokens, contrast: np.ndarray) -> list[Weighed]:
        """For one input. A run of words contributes what `scores @ contrast` loses when the run is left out."""
        texts, words = tokens.texts, np.arange(tokens.texts[-1])
        run_count = max(2, min(len(words), _EXPLAINING_WORDS // len(words)))
        edges = np.union1d(texts, np.arange(run_count) * len(words) // run_count)
        runs, whole = np.column_stack([edges[:-1], edges[1:]]), self.scores(tokens)[0]
        losses = []
        for start, end in runs:
            kept = np.delete(words, slice(start, end))
            without = self._engine.text_scores(tokens.words.take(kept), kept.searchsorted(texts), self._texts_per_input)
            losses.append((whole - without[0]) @ contrast)
        return [Weighed(runs, np.array(losses))]
