"""What a network is made of. It is saved with the model."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Architecture:
    # The word part
    feature_width: int = 32
    character_filters: int = 0  # 0 for no character CNN
    word_width: int = 64
    window: int = 5
    window_width: int = 96
    # The context part
    encoders: tuple[Literal["window", "bilstm"], ...] = ("window",)  # With several, an ensemble.
    recurrent_inputs: int = 64  # How much of the window's width a recurrent encoder reads.
    state_width: int = 64  # of each of its directions
    note_width: int = 32  # 0 for no document layer
    reads_documents: bool = True  # If not, each sentence is a document of its own.
    head: Literal["crf", "softmax"] = "crf"


@dataclass(frozen=True)
class Dropout:
    """Rates, from the input to the output."""

    word_identity: float = 0.5
    shape: float = 0.2
    affixes: float = 0.5
    whole_vector: float = 0.02
    inputs: float = 0.3
    word: float = 0.12
    tokens: float = 0.1
    branch: float = 0.25
    outputs: float = 0.25
