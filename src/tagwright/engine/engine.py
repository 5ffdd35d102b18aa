"""What a tagger asks of the engine that runs its network, be that the cached one or a transformer."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from tagwright.core.description import Description
from tagwright.core.saved_model import SavedModel
from tagwright.engine.batching import Result
from tagwright.engine.cached import CachedEngine
from tagwright.engine.transformer import TransformerEngine
from tagwright.text.tokens import Tokens


class Block(Protocol):
    """Some whole sections. It is valid only while it is being read."""

    @property
    def start(self) -> int:
        """The number of its first word."""

    @property
    def sentences(self) -> np.ndarray:
        """Their bounds, from its first word. The parts of a long sentence count as sentences."""

    def outputs(self) -> np.ndarray:
        """[words, output width]"""

    def normalised_keys(self) -> np.ndarray:
        """Of its words."""


class Engine(Protocol):
    def map_blocks(self, tokens: Tokens, read: Callable[[Block], Result]) -> list[Result]: ...


def engine_for(model: SavedModel[Description], output_width: int) -> Engine:
    if model.description.backbone:
        return TransformerEngine(model, output_width)
    return CachedEngine(model, output_width)
