"""One network, cut in two: the word part, which is cached, and the context part."""

from collections.abc import Mapping
from functools import reduce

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
        self.encoder = ENCODERS[architecture.encoder](architecture, dropout)
        self.dropout = PooledDropout(dropout.outputs)
        notes = architecture.note_width
        self.document = DocumentLayer(self.encoder.width, notes) if notes else None
        widths = [notes, notes] if notes else [self.encoder.width]
        # One for each thing that scores are read from. Joining those first would copy them.
        self.output = nn.ModuleList(nn.Linear(width, tags, bias=not notes) for width in widths)
        self.inputs = ["sums", *self.encoder.inputs, *(self.document.inputs if self.document else ())]

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        states = self.dropout(self.encoder(inputs["sums"], *(inputs[name] for name in self.encoder.inputs)))
        sources = self.document(states, inputs) if self.document else [states]
        scores: Tensor = reduce(torch.add, [read(source) for read, source in zip(self.output, sources, strict=True)])
        return scores


class Network(nn.Module):
    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], tags: TagSet, dropout: Dropout) -> None:
        super().__init__()
        self.word = WordPart(architecture, sizes, dropout)
        self.context = ContextPart(architecture, len(tags), dropout)
        self.head = HEADS[architecture.head](tags)

    def forward(self, words: dict[str, Tensor], windows: Tensor, positions: dict[str, Tensor]) -> Tensor:
        """`words` describes a batch's distinct words, and `windows` [words, window] says which stand around each.

        An index past the last distinct word is a dropped token, which adds nothing.
        """
        rows = functional.pad(self.word(words), (0, 0, 0, 1)).view(-1, self.word.width)  # [distinct * window, width]
        slices = windows * windows.shape[1] + torch.arange(windows.shape[1], device=windows.device)
        sums = rows.index_select(0, slices.flatten()).view(*windows.shape, -1).sum(1)
        scores: Tensor = self.context({"sums": sums, **positions})
        return scores
