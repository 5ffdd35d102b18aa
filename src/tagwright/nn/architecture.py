"""What a network is made of. It is saved with the model."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Architecture:
    # The word part
    feature_width: int = 48
    character_filters: int = 0  # 0 for no character CNN
    word_width: int = 128
    window: int = 5
    window_width: int = 128
    # The context part
    encoder: Literal["window", "bilstm"] = "window"
    state_width: int = 112  # of each direction of a recurrent encoder
    note_width: int = 32  # 0 for no document feature
    pools: tuple[str, ...] = ("mention",)
    mix_width: int = 32
    head: Literal["crf", "softmax"] = "crf"


@dataclass(frozen=True)
class Dropout:
    """Rates, from the input to the output."""

    word_identity: float = 0.5
    spelling: float = 0.3
    whole_vector: float = 0.05
    inputs: float = 0.25
    word: float = 0.17
    tokens: float = 0.05
    sums: float = 0.0
    outputs: float = 0.33
