"""Context encoders: window sums [words, width] to states [words, encoder.width]."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.nn.architecture import Architecture, Dropout

# Added to every gate in a gap between sentences. It shuts them all, which resets the state to exactly zero.
_SHUT = -1e4


class Encoder(nn.Module):
    width: int
    inputs: tuple[str, ...] = ()  # What it needs of `tagwright.text.layout`.


class Window(Encoder):
    """The window's sum is the hidden layer."""

    def __init__(self, architecture: Architecture, _: Dropout) -> None:
        super().__init__()
        self.width = architecture.window_width

    def forward(self, sums: Tensor) -> Tensor:
        return sums.relu()


class BiLstm(Encoder):
    """Reads the first of the window's sums. Any others are a hidden layer beside it, as in `Window`.

    It runs over lanes of several sentences each, with one more input that marks the gaps between them.
    """

    inputs = ("grid", "cells")

    def __init__(self, architecture: Architecture, dropout: Dropout) -> None:
        super().__init__()
        size, inputs = architecture.state_width, architecture.recurrent_inputs
        self._size, self._inputs, self._branch_rate = size, inputs, dropout.branch
        self.width = 2 * size + architecture.window_width - inputs
        # [direction, gates, ...], with the gates in PyTorch's order: input, forget, candidate, output.
        self.input_weights = nn.Parameter(nn.init.uniform_(torch.empty(2, 4 * size, inputs), -0.1, 0.1))
        self.state_weights = nn.Parameter(nn.init.uniform_(torch.empty(2, 4 * size, size), -0.1, 0.1))
        self.biases = nn.Parameter(torch.zeros(2, 4 * size))

    def forward(self, sums: Tensor, grid: Tensor, cells: Tensor) -> Tensor:
        read, near = sums.narrow(1, 0, self._inputs), sums.narrow(1, self._inputs, sums.shape[1] - self._inputs)
        steps = functional.embedding(grid.clamp(max=sums.shape[0] - 1), read)  # [steps, lanes, inputs]
        steps = torch.cat([steps, (grid == sums.shape[0]).to(steps.dtype)[:, :, None]], 2)
        run = self._onnx_lstm if torch.onnx.is_in_onnx_export() else self._torch_lstm
        lanes = run(steps, functional.pad(self.input_weights, (0, 1), value=_SHUT))
        near, far = near.relu(), functional.embedding(cells, lanes.reshape(-1, 2 * self._size))
        if self.training and near.numel():  # Each branch must also tag without the other, as in an ensemble.
            draw, kept = torch.rand_like(far[:, :1]), 1 - self._branch_rate
            near, far = near * ((draw < kept) / kept), far * ((1 - draw < kept) / kept)
        return torch.cat([near, far], 1)

    def _torch_lstm(self, steps: Tensor, input_weights: Tensor) -> Tensor:
        tensors = (input_weights, self.state_weights, self.biases, torch.zeros_like(self.biases))
        start = steps.new_zeros(2, steps.shape[1], self._size)
        weights = [tensor[direction] for direction in range(2) for tensor in tensors]
        return torch.lstm(steps, (start, start), weights, True, 1, 0.0, self.training, True, False)[0]

    def _onnx_lstm(self, steps: Tensor, input_weights: Tensor) -> Tensor:
        """The operator is named outright, because the exporter would fix an LSTM to its example's shape."""
        size = self._size

        def reordered(gates: Tensor) -> Tensor:  # ONNX has the output gate second.
            return torch.cat([gates[:, :size], gates[:, 3 * size :], gates[:, size : 3 * size]], 1)

        biases = functional.pad(reordered(self.biases), (0, 4 * size))
        return torch.onnx.ops.symbolic(
            "LSTM",
            (steps, reordered(input_weights), reordered(self.state_weights), biases),
            {"hidden_size": size, "direction": "bidirectional"},
            dtype=steps.dtype,
            shape=(steps.shape[0], 2, steps.shape[1], size),
        ).transpose(1, 2)


ENCODERS: dict[str, type[Window | BiLstm]] = {"window": Window, "bilstm": BiLstm}
