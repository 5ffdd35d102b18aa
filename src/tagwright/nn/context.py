"""The context part: window sums and positions to each word's state, or to its tags' scores."""

from collections.abc import Mapping
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.core.architecture import Architecture, Dropout
from tagwright.nn.document import DocumentLayer
from tagwright.nn.encoders import ENCODERS
from tagwright.nn.noise import PooledDropout
from tagwright.text.layout import DISTANCES


class Predicate(nn.Module):
    """What a word learns of its frame: how far away the predicate is, and what it is."""

    inputs = ("distance", "predicate")

    def __init__(self, width: int) -> None:
        super().__init__()
        self.distance = nn.Embedding(DISTANCES, width)
        self.word = nn.Linear(width, width, bias=False)
        # Like distances start out alike, because the far ones are too rare to learn one by one.
        offsets = torch.arange(DISTANCES).unsqueeze(1) - (DISTANCES - 1) // 2
        smooth = torch.cat([offsets.sign(), offsets == 0, offsets.abs().log1p() - 2], 1) @ torch.randn(3, width)
        self.distance.weight.data = 0.3 * smooth + 0.1 * self.distance.weight.data
        self.distance.weight.data[-1].normal_()  # Its own, for sentences that are read to find their predicates.

    def forward(self, sums: Tensor, distance: Tensor, predicate: Tensor) -> Tensor:
        added: Tensor = self.distance(distance) + self.word(functional.embedding(predicate, sums))
        return added


class Reader(nn.Module):
    """One member's sums to its states. What depends on more than a window's words joins the sums first."""

    def __init__(self, encoder: str, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        """`sizes` says how many `marks` a word can have, and whether there are `predicates`."""
        super().__init__()
        width = architecture.window_width
        self.marks = nn.Linear(sizes["marks"], width, bias=False) if sizes.get("marks") else None
        self.predicate = Predicate(width) if sizes.get("predicates") else None
        self.encoder = ENCODERS[encoder](architecture, dropout)
        self.inputs = [*self.encoder.inputs, *(Predicate.inputs if self.predicate else ())]
        if self.marks:
            self.inputs.append("marks")

    def forward(self, sums: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        if self.marks:
            sums = sums + self.marks(inputs["marks"])
        if self.predicate:
            sums = sums + self.predicate(sums, *(inputs[name] for name in Predicate.inputs))
        states: Tensor = self.encoder(sums, *(inputs[name] for name in self.encoder.inputs))
        return states


class Scorer(Reader):
    """One member's sums to [words, tags] scores."""

    def __init__(self, encoder: str, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        super().__init__(encoder, architecture, sizes, dropout)
        self.dropout = PooledDropout(dropout.outputs)
        notes = architecture.note_width
        self.document = DocumentLayer(self.encoder.width, notes) if notes else None
        widths = [notes, notes] if notes else [self.encoder.width]
        if encoder == "linear" and not notes and self.encoder.width == sizes["tags"]:
            widths = []  # The sums are the scores.
        # One for each thing that scores are read from. Joining those first would copy them.
        self.output = nn.ModuleList(nn.Linear(width, sizes["tags"], bias=not notes) for width in widths)
        self.inputs += self.document.inputs if self.document else ()

    def forward(self, sums: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        states = super().forward(sums, inputs)
        if not self.output:
            return states
        sources = self.document(self.dropout(states), inputs) if self.document else [self.dropout(states)]
        scores: Tensor = reduce(torch.add, [read(source) for read, source in zip(self.output, sources, strict=True)])
        return scores


class ContextPart(nn.Module):
    """The members' mean output or, in training, each member's below the last one's. Or else their sum."""

    def __init__(self, members: list[Reader], is_sum: bool = False) -> None:
        super().__init__()
        self._is_sum = is_sum
        self.members = nn.ModuleList(members)
        self.inputs = ["sums", *dict.fromkeys(name for member in members for name in member.inputs)]

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        if len(self.members) == 1:
            only: Tensor = self.members[0](inputs["sums"], inputs)
            return only
        sums, width = inputs["sums"], inputs["sums"].shape[1] // len(self.members)
        parts = [sums.narrow(1, start, width) for start in range(0, sums.shape[1], width)]
        scores: list[Tensor] = [member(part, inputs) for member, part in zip(self.members, parts, strict=True)]
        if self._is_sum:
            return reduce(torch.add, scores)
        return torch.cat(scores) if self.training else reduce(torch.add, scores) / len(scores)
