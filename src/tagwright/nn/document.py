"""The document feature: a word's tag also depends on how its other mentions read."""

import torch
from torch import Tensor, nn

from tagwright.nn.architecture import Architecture


class DocumentLayer(nn.Module):
    """Each word writes a short note. Its own and the mean of its other mentions' notes correct its scores."""

    def __init__(self, architecture: Architecture, width: int, tags: int) -> None:
        super().__init__()
        self.inputs = tuple(f"{pool}_{part}" for pool in architecture.pools for part in ("group", "share"))
        self.note = nn.Linear(width, architecture.note_width)
        self.own = nn.Linear(architecture.note_width, architecture.mix_width)
        self.pools = nn.ModuleDict(
            {
                pool: nn.Linear(architecture.note_width, architecture.mix_width, bias=False)
                for pool in architecture.pools
            }
        )
        self.correction = nn.Linear(architecture.mix_width, tags, bias=False)

    def forward(self, states: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        notes = self.note(states)
        mixed = self.own(notes)
        for pool, read in self.pools.items():
            group = inputs[f"{pool}_group"]
            totals = torch.zeros_like(notes).index_add(0, group, notes).index_select(0, group)
            mixed = mixed + read((totals - notes) * inputs[f"{pool}_share"])
        correction: Tensor = self.correction(mixed.relu())
        return correction
