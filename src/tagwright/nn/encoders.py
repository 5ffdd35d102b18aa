"""Context encoders: window sums [words, width] to states [words, encoder.width]."""

from collections.abc import Callable
from functools import partial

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
        filters = architecture.window_width
        self.width = architecture.state_width
        # Each filter starts out with a liking for one distance, or it could not tell the tagged word from the others.
        distances = torch.randn(filters) * torch.rand(filters) * NEAR / 3
        liked = distances.round().clamp(-NEAR, NEAR).long() + NEAR
        self.distance_bias = nn.Parameter(functional.one_hot(liked, 2 * NEAR + 1).T * 0.9 + 0.1)  # [places, filters]
        self.dropout = PooledDropout(dropout.layers)
        self.hidden = nn.Linear(filters, self.width)
        self.lowest: Tensor
        self.register_buffer("lowest", torch.full((1, filters), _LOWEST))

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        neighbours, sentence_of, sentence_share = positions  # [words, places], [words], [sentences, 1]
        far = reduce_groups(sentence_share * self.lowest, sentence_of, sums, "max")  # [sentences, filters]
        rows = torch.cat([sums, self.lowest])  # [words + 1, filters]: the last is for places outside the sentence.
        bonus = 4 * self.distance_bias.abs()  # [places, filters]
        if self.training:
            near = (functional.embedding(neighbours, rows) + bonus).max(1).values  # [words, filters]
        else:  # One distance at a time takes far less memory.
            near = functional.embedding(neighbours[:, 0], rows) + bonus[0]
            for place in range(1, 2 * NEAR + 1):
                near = torch.maximum(near, functional.embedding(neighbours[:, place], rows) + bonus[place])
        peaks = torch.maximum(near, functional.embedding(sentence_of, far)) - bonus.amax(0)  # [words, filters]
        return self.activation(self.hidden(self.dropout(peaks)))


class Recurrent(Encoder):
    """Reads the first columns of the window sums. Any others are a hidden layer beside it, as in `Window`."""

    def __init__(self, cell: type[Cell], architecture: Architecture, dropout: Dropout) -> None:
        super().__init__(architecture, dropout)
        self.inputs = cell.layout
        self._read_width = min(architecture.recurrent_inputs or self.width, self.width)
        self._beside_width = self.width - self._read_width
        self._branch_rate = dropout.branch
        size = architecture.state_width
        directions = 2 if architecture.direction == "both" else 1
        input_widths = [self._read_width] + [directions * size] * (architecture.layers - 1)
        self.layers = nn.ModuleList(cell(width, size, directions) for width in input_widths)
        self.dropout = PooledDropout(dropout.layers)
        self.width = directions * size + self._beside_width

    def forward(self, sums: Tensor, *positions: Tensor) -> Tensor:
        grid, cells = positions  # [steps, tracks] and [words]: each cell's word, and each word's cell.
        read = sums.narrow(1, 0, self._read_width) if self._beside_width else sums
        is_gap = (grid == sums.shape[0]).to(sums.dtype).unsqueeze(2)  # [steps, tracks, 1]
        first_layer, *later_layers = self.layers
        states = _run_on_tracks(first_layer, read, grid, cells, is_gap)  # [words, directions * size]
        for layer in later_layers:
            states = states + _run_on_tracks(layer, self.dropout(states), grid, cells, is_gap)
        if not self._beside_width:
            return states

        beside = self.activation(sums.narrow(1, self._read_width, self._beside_width))  # [words, beside width]
        if self.training:  # Each branch must also tag without the other, as in an ensemble.
            draw = torch.rand_like(states[:, :1])  # A high one drops one branch, and a low one the other.
            kept_share = 1 - self._branch_rate
            beside = beside * ((draw < kept_share) / kept_share)
            states = states * ((1 - draw < kept_share) / kept_share)
        return torch.cat([beside, states], 1)


def _run_on_tracks(layer: nn.Module, values: Tensor, grid: Tensor, cells: Tensor, is_gap: Tensor) -> Tensor:
    """[words, inputs] to [words, the layer's width]"""
    rows = functional.pad(values, (0, 0, 0, 1))  # A last row of zeros, for the gaps.
    tracks = layer(torch.cat([functional.embedding(grid, rows), is_gap], 2))  # [steps, tracks, width]
    return functional.embedding(cells, tracks.flatten(0, 1))


ENCODERS: dict[str, Callable[[Architecture, Dropout], Encoder]] = {
    "linear": Encoder,
    "window": Window,
    "sentence": Sentence,
    **{name: partial(Recurrent, cell) for name, cell in CELLS.items()},
}
