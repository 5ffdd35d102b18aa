"""A classifier's network in use: the engine's states, pooled, and the verdict on them."""

from collections.abc import Callable

import numpy as np

from tagwright.engine.batching import Result
from tagwright.engine.engine import Block, Engine
from tagwright.engine.graph import Graph
from tagwright.io.model_folder import SavedModel
from tagwright.tasks.labels.pooling import Pool
from tagwright.text.layout import places_read
from tagwright.text.ngrams import shared_words
from tagwright.text.tokens import Tokens


class TextNetwork:
    def __init__(self, saved: SavedModel) -> None:
        self._verdict = Graph(saved.graphs["verdict"])
        architecture = saved.config["architecture"]
        self._pooling, self._marks_shared_words = architecture["pooling"], architecture["marks_shared_words"]
        self._texts_per_input = 2 if saved.config["task"] == "pair" else 1
        self._width = self._verdict.input_width // (self._texts_per_input * len(self._pooling))
        self._engine = Engine(saved, self._width)
        if self._verdict.output_width != len(saved.config["labels"]):
            raise ValueError("the verdict does not fit the model's labels")
        window, is_local = architecture["window"], architecture["encoders"][0] in ("window", "linear")
        places = places_read(window, architecture["filter_widths"] if is_local else (), self._width)
        # [width, 2]: the first word that each state is drawn from and the one after the last, counted from its own.
        self.reach = places - window // 2

    def scores(self, tokens: Tokens) -> np.ndarray:
        return self.verdict(self.pool(tokens).values)

    def pool(self, tokens: Tokens) -> Pool:
        pool = Pool(self._pooling, tokens.texts, self._width)
        self.map_states(tokens, pool.add)
        return pool

    def verdict(self, pooled: np.ndarray) -> np.ndarray:
        return self._verdict({"pooled": pooled.reshape(-1, self._verdict.input_width)})

    def map_states(self, tokens: Tokens, read: Callable[[np.ndarray, int], Result]) -> list[Result]:
        """`read(states, first word)` for each block, in order."""
        marks = shared_words(tokens.words.normalised_folded_keys(), tokens.texts) if self._marks_shared_words else None

        def read_block(block: Block) -> Result:
            if marks is not None:
                own = marks[block.start : block.start + len(block.slots)]
                block.inputs["marks"] = np.hstack([block.inputs["marks"], own]) if "marks" in block.inputs else own
            return read(block.outputs(), block.start)

        return self._engine.map_blocks(tokens, read_block)
