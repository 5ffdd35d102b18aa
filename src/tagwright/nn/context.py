"""The context part: window sums and positions to each word's state, or to its emissions."""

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
        traits = torch.cat([offsets.sign(), offsets == 0, offsets.abs().log1p() - 2], 1)  # [distances, 3]
        smooth = traits @ torch.randn(3, width)
        self.distance.weight.data = 0.3 * smooth + 0.1 * self.distance.weight.data
        self.distance.weight.data[-1].normal_()  # Its own, for sentences that are read to find their predicates.

    def forward(self, sums: Tensor, distance: Tensor, predicate: Tensor) -> Tensor:
        """`sums` [words, width], `distance` [words] and `predicate` [words] to [words, width]"""
        added: Tensor = self.distance(distance) + self.word(functional.embedding(predicate, sums))
        return added


class Reader(nn.Module):
    """One member's sums to its states. What depends on more than a window's words joins the sums first."""

    def __init__(self, encoder: str, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        """`sizes` says how many flags a word has, under "marks", and whether there are "predicates"."""
        super().__init__()
        width = architecture.window_width
        # Saved graphs call the flags "marks", both this layer and its input.
        self.marks = nn.Linear(sizes["marks"], width, bias=False) if sizes.get("marks") else None
        self.predicate = Predicate(width) if sizes.get("predicates") else None
        self.encoder = ENCODERS[encoder](architecture, dropout)
        self.inputs = list(self.encoder.inputs)
        if self.predicate:
            self.inputs.extend(Predicate.inputs)
        if self.marks:
            self.inputs.append("marks")

    def forward(self, sums: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        """[words, window_width] to [words, encoder.width]"""
        if self.marks:
            sums = sums + self.marks(inputs["marks"])
        if self.predicate:
            sums = sums + self.predicate(sums, inputs["distance"], inputs["predicate"])
        positions = [inputs[name] for name in self.encoder.inputs]
        states: Tensor = self.encoder(sums, *positions)
        return states


class Scorer(Reader):
    """One member's sums to its emissions."""

    def __init__(self, encoder: str, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        super().__init__(encoder, architecture, sizes, dropout)
        self.dropout = PooledDropout(dropout.outputs)
        summary_width = architecture.note_width
        self.document = DocumentLayer(self.encoder.width, summary_width) if summary_width else None
        if self.document:
            self.inputs.extend(self.document.inputs)
            source_widths = [summary_width, summary_width]
        elif encoder == "linear" and self.encoder.width == sizes["tags"]:
            source_widths = []  # The sums are the emissions.
        else:
            source_widths = [self.encoder.width]
        # A layer for each source that emissions are read from. Joining the sources first would copy them.
        has_bias = self.document is None
        self.output = nn.ModuleList(nn.Linear(width, sizes["tags"], bias=has_bias) for width in source_widths)

    def forward(self, sums: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        """[words, window_width] to [words, tags]"""
        states = super().forward(sums, inputs)  # [words, encoder.width]
        if not self.output:
            return states
        states = self.dropout(states)
        sources = self.document(states, inputs) if self.document else [states]
        terms: list[Tensor] = [layer(source) for layer, source in zip(self.output, sources, strict=True)]
        return reduce(torch.add, terms)


class ContextPart(nn.Module):
    """The members' mean output or, with `is_sum`, their sum.

    Members that are averaged learn apart, so in training their outputs come one below the other instead.
    """

    def __init__(self, members: list[Reader], is_sum: bool = False) -> None:
        super().__init__()
        self._is_sum = is_sum
        self.members = nn.ModuleList(members)
        names = [name for member in members for name in member.inputs]
        self.inputs = ["sums", *dict.fromkeys(names)]  # Each once, in order.

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        sums = inputs["sums"]  # [words, members * window_width]
        if len(self.members) == 1:
            only: Tensor = self.members[0](sums, inputs)
            return only
        width = sums.shape[1] // len(self.members)
        parts = [sums.narrow(1, start, width) for start in range(0, sums.shape[1], width)]
        outputs: list[Tensor] = [member(part, inputs) for member, part in zip(self.members, parts, strict=True)]
        if self._is_sum:
            return reduce(torch.add, outputs)  # [words, tags]
        if self.training:
            return torch.cat(outputs)  # [members * words, tags]
        return reduce(torch.add, outputs) / len(outputs)  # [words, tags]
