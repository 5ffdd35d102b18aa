"""What a network is made of. It is saved with the model, and each field is a setting that users may change."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval, MaxLen

LONGEST_NGRAM = 3
MOST_MEMBERS = 8
LONGEST_PASSAGE = 512
TRANSFORMER = "transformer"  # The encoder that stands in for the word part and the context part.

Width = Annotated[int, Interval(ge=1, le=4096)]
WidthOrNone = Annotated[int, Interval(ge=0, le=4096)]
Window = Annotated[int, Interval(ge=1, le=21)]
Rate = Annotated[float, Interval(ge=0, lt=1)]
Pooling = Literal["max", "sum", "mean", "last"]


@dataclass(frozen=True)
class Architecture:
    # The word part
    vectors: Literal["none", "static", "tuned", "multichannel"] = "static"
    embedding_width: Width = 50  # Of words that are tuned from random, for want of pretrained vectors.
    features: Literal["none", "spelling", "casing", "indicators"] = "spelling"
    feature_width: Width = 32
    characters: Literal["none", "cnn", "lstm"] = "none"
    character_width: Width = 25  # Filters, or units in each direction.
    word_width: WidthOrNone = 64  # 0 for no gated layer
    window: Window = 5
    filter_widths: tuple[Window, ...] = ()  # If any, the window's units are shared out among filters this narrow.
    window_width: Width = 96
    # The context part
    encoders: Annotated[tuple[str, ...], MaxLen(MOST_MEMBERS)] = ("window",)  # Of `ENCODERS`: one for each member.
    activation: Literal["relu", "hardtanh"] = "relu"
    direction: Literal["forward", "both"] = "both"
    recurrent_inputs: WidthOrNone = 0  # How much of the window's width a recurrent encoder reads; 0 for all.
    state_width: Width = 64  # In each direction, or after the sentence encoder's maximum.
    layers: Annotated[int, Interval(ge=1, le=8)] = 1
    # Tagging
    note_width: WidthOrNone = 32  # Of the document layer's summaries; 0 for no such layer
    reads_documents: bool = True  # If not, each sentence is a document of its own.
    head: Literal["crf", "softmax"] = "crf"
    combination: Literal["mean", "sum"] = "mean"  # Members learn apart, or together.
    # Classifying
    pooling: tuple[Pooling, ...] = ("max",)
    hidden_width: WidthOrNone = 0  # 0 for scores straight from the pooled states
    marks_shared_words: bool = False  # Whether the encoder is told which words the other text of a pair has too.
    ngrams: Annotated[int, Interval(ge=0, le=LONGEST_NGRAM)] = 0  # The longest n-grams that NBSVM adds scores for.

    @property
    def is_transformer(self) -> bool:
        return TRANSFORMER in self.encoders


@dataclass(frozen=True)
class Dropout:
    """Rates, from the input to the output."""

    word_identity: Rate = 0.5
    shape: Rate = 0.2
    affixes: Rate = 0.5
    whole_vector: Rate = 0.02
    inputs: Rate = 0.3
    word: Rate = 0.12
    tokens: Rate = 0.1
    branch: Rate = 0.25
    layers: Rate = 0.2
    outputs: Rate = 0.25
