"""One network, cut in two: the word part, which is cached, and the context part."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.chain.tagset import TagSet
from tagwright.nn.architecture import Architecture, Dropout
from tagwright.nn.document import DocumentLayer
from tagwright.nn.encoders import ENCODERS
from tagwright.nn.heads import HEADS
from tagwright.nn.noise import PooledDropout
from tagwright.nn.words import WordPart


class ContextPart(nn.Module):
    """Window sums and positions to [words, tags] scores."""

    def __init__(self, architecture: Architecture, tags: int, dropout: Dropout) -> None:
        super().__init__()
        self.sum_dropout = PooledDropout(dropout.sums)
        self.encoder = ENCODERS[architecture.encoder](architecture)
        self.dropout = PooledDropout(dropout.outputs)
        self.output = nn.Linear(self.encoder.width, tags)
        self.document = DocumentLayer(architecture, self.encoder.width, tags) if architecture.note_width else None
        self.inputs = ["sums", *self.encoder.inputs, *(self.document.inputs if self.document else ())]

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        positions = [inputs[name] for name in self.encoder.inputs]
        states = self.dropout(self.encoder(self.sum_dropout(inputs["sums"]), *positions))
        scores: Tensor = self.output(states)
        return scores + self.document(states, inputs) if self.document else scores


class Network(nn.Module):
    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], tags: TagSet, dropout: Dropout) -> None:
        super().__init__()
        self.word = WordPart(architecture, sizes, dropout)
        self.context = ContextPart(architecture, len(tags), dropout)
        self.head = HEADS[architecture.head](tags.legal())

    def forward(self, words: dict[str, Tensor], windows: Tensor, positions: dict[str, Tensor]) -> Tensor:
        """`words` describes a batch's distinct words, and `windows` [words, window] says which stand around each.

        An index past the last distinct word is a dropped token, which adds nothing.
        """
        rows = self.word(words)  # [distinct, window, width]
        rows = functional.pad(rows, (0, 0, 0, 0, 0, 1))
        slices = windows * windows.shape[1] + torch.arange(windows.shape[1], device=windows.device)
        sums = rows.flatten(0, 1).index_select(0, slices.flatten()).view(*windows.shape, -1).sum(1)
        scores: Tensor = self.context({"sums": sums, **positions})
        return scores
