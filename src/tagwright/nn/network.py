"""One network, cut in two: the word part, which is cached, and the context part.

A network has one member for each of its encoders. Members share nothing but the head. Each learns to tag by itself,
and in use their scores are averaged.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.chain.tagset import TagSet
from tagwright.nn.architecture import Architecture, Dropout
from tagwright.nn.document import DocumentLayer
from tagwright.nn.encoders import ENCODERS
from tagwright.nn.heads import HEADS
from tagwright.nn.noise import PooledDropout
from tagwright.nn.words import WordEncoder
from tagwright.text.words import bounds_of


class WordPart(nn.Module):
    """Features to [words, window * width]: what each word adds to the first layer from each place in the window."""

    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        super().__init__()
        members = [WordEncoder(architecture, sizes, dropout) for _ in architecture.encoders]
        self.members = nn.ModuleList(members)
        self.inputs = members[0].inputs
        self.window, self.width = architecture.window, len(members) * architecture.window_width

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        rows: list[Tensor] = [member(inputs) for member in self.members]
        if len(rows) == 1:  # Even a change of shape is a copy in ONNX.
            return rows[0]
        return torch.cat([part.unflatten(1, (self.window, -1)) for part in rows], 2).flatten(1)


class Scorer(nn.Module):
    """One member's window sums and positions to [words, tags] scores."""

    def __init__(self, encoder: str, architecture: Architecture, tags: int, dropout: Dropout) -> None:
        super().__init__()
        self.encoder = ENCODERS[encoder](architecture, dropout)
        self.dropout = PooledDropout(dropout.outputs)
        notes = architecture.note_width
        self.document = DocumentLayer(self.encoder.width, notes) if notes else None
        widths = [notes, notes] if notes else [self.encoder.width]
        # One for each thing that scores are read from. Joining those first would copy them.
        self.output = nn.ModuleList(nn.Linear(width, tags, bias=not notes) for width in widths)
        self.inputs = [*self.encoder.inputs, *(self.document.inputs if self.document else ())]

    def forward(self, sums: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        states = self.dropout(self.encoder(sums, *(inputs[name] for name in self.encoder.inputs)))
        sources = self.document(states, inputs) if self.document else [states]
        scores: Tensor = reduce(torch.add, [read(source) for read, source in zip(self.output, sources, strict=True)])
        return scores


class ContextPart(nn.Module):
    """The members' mean scores or, in training, each member's scores below the last one's."""

    def __init__(self, architecture: Architecture, tags: int, dropout: Dropout) -> None:
        super().__init__()
        members = [Scorer(encoder, architecture, tags, dropout) for encoder in architecture.encoders]
        self.members = nn.ModuleList(members)
        self.inputs = ["sums", *dict.fromkeys(name for member in members for name in member.inputs)]

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        if len(self.members) == 1:
            only: Tensor = self.members[0](inputs["sums"], inputs)
            return only
        sums, width = inputs["sums"], inputs["sums"].shape[1] // len(self.members)
        parts = [sums.narrow(1, start, width) for start in range(0, sums.shape[1], width)]
        scores: list[Tensor] = [member(part, inputs) for member, part in zip(self.members, parts, strict=True)]
        return torch.cat(scores) if self.training else reduce(torch.add, scores) / len(scores)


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

    def loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        """The sum over the members, from their scores in training."""
        members = len(self.context.members)
        repeated = bounds_of(np.tile(np.diff(sentences), members))
        loss: Tensor = self.head(scores, np.tile(allowed, (members, 1)), repeated)
        return loss
