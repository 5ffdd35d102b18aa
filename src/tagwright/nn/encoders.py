"""Context encoders: window sums [words, width] to states [words, encoder.width]."""

from collections.abc import Callable
from functools import partial, reduce

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.core.architecture import Architecture, Dropout
from tagwright.nn.cells import CELLS, Cell
from tagwright.nn.groups import reduce_groups
from tagwright.nn.noise import PooledDropout
from tagwright.text.layout import NEAR

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"relu": functional.relu, "hardtanh": functional.hardtanh}
_LOWEST = -1e9


class Encoder(nn.Module):
    """As it stands, this passes the sums on: the model is then linear in its word part."""

    inputs: tuple[str, ...] = ()  # What it needs of `tagwright.text.layout`.

    def __init__(self, architecture: Architecture, dropout: Dropout) -> None:
        super().__init__()
        self.width = architecture.window_width
        self.activation = _ACTIVATIONS[architecture.activation]

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        return sums.clone()  # A graph needs an operator.


class Window(Encoder):
    """The window's sum is the hidden layer: a feed-forward network over the window, or a convolution."""

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        return self.activation(sums)


class Sentence(Encoder):
    """For each word anew, the maximum of each filter over the whole sentence, and then a hidden layer.

    A filter also sees how far it is from that word. All distances past `NEAR` look alike and never score higher than
    the nearer ones, so one maximum for each sentence covers them, and time stays linear in its length.
    """

    inputs = ("neighbours", "sentence_of", "sentence_share")

    def __init__(self, architecture: Architecture, dropout: Dropout) -> None:
        super().__init__(architecture, dropout)
        filters, self.width = architecture.window_width, architecture.state_width
        # Each filter starts out with a liking for one distance, or it could not tell the tagged word from the others.
        liked = (torch.randn(filters) * torch.rand(filters) * NEAR / 3).round().clamp(-NEAR, NEAR).long() + NEAR
        self.distance_bias = nn.Parameter(functional.one_hot(liked, 2 * NEAR + 1).T * 0.9 + 0.1)
        self.dropout = PooledDropout(dropout.layers)
        self.hidden = nn.Linear(filters, self.width)
        self.lowest: Tensor
        self.register_buffer("lowest", torch.full((1, filters), _LOWEST))

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        neighbours, sentence_of, sentence_share = positions
        far = reduce_groups(sentence_share * self.lowest, sentence_of, sums, "max")
        rows, bonus = torch.cat([sums, self.lowest]), 4 * self.distance_bias.abs()
        if self.training:
            near = (functional.embedding(neighbours, rows) + bonus).max(1).values
        else:  # One distance at a time takes far less memory.
            shifted = (functional.embedding(neighbours[:, at], rows) + bonus[at] for at in range(2 * NEAR + 1))
            near = reduce(torch.maximum, shifted)
        peaks = torch.maximum(near, functional.embedding(sentence_of, far)) - bonus.amax(0)
        return self.activation(self.hidden(self.dropout(peaks)))


class Recurrent(Encoder):
    """Reads the first of the window's sums. Any others are a hidden layer beside it, as in `Window`."""

    def __init__(self, cell: type[Cell], architecture: Architecture, dropout: Dropout) -> None:
        super().__init__(architecture, dropout)
        self.inputs = cell.layout
        self._read = min(architecture.recurrent_inputs or self.width, self.width)
        self._beside, self._branch_rate = self.width - self._read, dropout.branch
        size, directions = architecture.state_width, 2 if architecture.direction == "both" else 1
        widths = [self._read] + [directions * size] * (architecture.layers - 1)
        self.layers = nn.ModuleList(cell(width, size, directions) for width in widths)
        self.dropout = PooledDropout(dropout.layers)
        self.width = directions * size + self._beside

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        grid, cells = positions
        far = sums.narrow(1, 0, self._read) if self._beside else sums
        is_gap = (grid == sums.shape[0]).to(sums.dtype).unsqueeze(2)
        for depth, layer in enumerate(self.layers):
            rows = functional.pad(self.dropout(far) if depth else far, (0, 0, 0, 1))
            lanes = layer(torch.cat([functional.embedding(grid, rows), is_gap], 2))  # [steps, lanes, width]
            states = functional.embedding(cells, lanes.flatten(0, 1))
            far = far + states if depth else states
        if not self._beside:
            return far
        near = self.activation(sums.narrow(1, self._read, self._beside))
        if self.training:  # Each branch must also tag without the other, as in an ensemble.
            draw, kept = torch.rand_like(far[:, :1]), 1 - self._branch_rate
            near, far = near * ((draw < kept) / kept), far * ((1 - draw < kept) / kept)
        return torch.cat([near, far], 1)


ENCODERS: dict[str, Callable[[Architecture, Dropout], Encoder]] = {
    "linear": Encoder,
    "window": Window,
    "sentence": Sentence,
    **{name: partial(Recurrent, cell) for name, cell in CELLS.items()},
}
