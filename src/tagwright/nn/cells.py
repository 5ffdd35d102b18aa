"""One recurrent layer, over tracks that each hold several sequences with gaps between them.

A gap is a step whose inputs are zero but for a last one, which is 1. Its weights are fixed so as to reset the state to
exactly zero, and so a sequence's states never depend on the others in its track, or on padding.
"""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

_SHUT = -1e4  # A gate's input that makes its sigmoid zero.


class Cell(nn.Module):
    operator: ClassVar[str]  # In ONNX.
    onnx_order: ClassVar[tuple[int, ...]]  # Of the gates, which are kept in PyTorch's order.
    layout = ("grid", "cells")  # What it needs of `tagwright.text.layout`.

    def __init__(self, inputs: int, size: int, directions: int = 1) -> None:
        super().__init__()
        self.size = size
        self.directions = directions
        self.width = directions * size
        units = len(self.onnx_order) * size
        bound = min(0.1, size**-0.5)
        self.input_weights = nn.Parameter(torch.empty(directions, units, inputs).uniform_(-bound, bound))
        self.state_weights = nn.Parameter(torch.empty(directions, units, size).uniform_(-bound, bound))
        self.biases = nn.Parameter(torch.zeros(directions, units))

    def forward(self, steps: Tensor) -> Tensor:
        """[steps, tracks, inputs + 1] to [steps, tracks, directions * size]"""
        input_weights = torch.cat([self.input_weights, self._gap_weights().unsqueeze(2)], 2)
        if torch.onnx.is_in_onnx_export():
            return self._as_operator(steps, input_weights)
        start = steps.new_zeros(self.directions, steps.shape[1], self.size)  # [directions, tracks, size]
        return self._run(steps, start, input_weights)

    def _gap_weights(self) -> Tensor:
        """[directions, units]: the weights of the last input."""
        return torch.full_like(self.biases, _SHUT)

    def _run(self, steps: Tensor, start: Tensor, input_weights: Tensor) -> Tensor:
        raise NotImplementedError

    def _arguments(
        self, input_weights: Tensor, state_weights: Tensor, biases: Tensor
    ) -> tuple[list[Tensor], bool, int, float, bool, bool, bool]:
        """What PyTorch's recurrent functions take after the steps and the first state."""
        state_biases = torch.zeros_like(self.biases)
        tensors = (input_weights, state_weights, biases, state_biases)
        weights = [tensor[direction] for direction in range(self.directions) for tensor in tensors]
        has_biases = True
        layers = 1
        dropout = 0.0
        is_bidirectional = self.directions == 2
        is_batch_first = False
        return weights, has_biases, layers, dropout, self.training, is_bidirectional, is_batch_first

    def _attributes(self) -> dict[str, Any]:
        return {}

    def _as_operator(self, steps: Tensor, input_weights: Tensor) -> Tensor:
        """The operator is named outright, because the exporter would fix a traced layer to its example's shape."""

        def reordered(gates: Tensor) -> Tensor:
            return torch.cat([gates.narrow(1, gate * self.size, self.size) for gate in self.onnx_order], 1)

        biases = functional.pad(reordered(self.biases), (0, self.biases.shape[1]))  # Zeros for the state's biases.
        direction = "bidirectional" if self.directions == 2 else "forward"
        states = torch.onnx.ops.symbolic(
            self.operator,
            (steps, reordered(input_weights), reordered(self.state_weights), biases),
            {"hidden_size": self.size, "direction": direction, **self._attributes()},
            dtype=steps.dtype,
            shape=(steps.shape[0], self.directions, steps.shape[1], self.size),
        )
        return states.transpose(1, 2).flatten(2)  # From [steps, directions, tracks, size].


class Rnn(Cell):
    """h = sigmoid(x U + h W + b)"""

    operator = "RNN"
    onnx_order = (0,)

    def _run(self, steps: Tensor, start: Tensor, input_weights: Tensor) -> Tensor:
        # PyTorch has only a tanh layer, but 2 * sigmoid(a) - 1 is tanh(a / 2). That layer's state is then 2 * h - 1.
        biases = self.biases / 2 + self.state_weights.sum(2) / 4
        arguments = self._arguments(input_weights / 2, self.state_weights / 4, biases)
        states, _ = torch.rnn_tanh(steps, start - 1, *arguments)
        return (states + 1) / 2

    def _attributes(self) -> dict[str, Any]:
        return {"activations": ["Sigmoid"] * self.directions}


class Gru(Cell):
    """h = z * h + (1 - z) * tanh(x U + r * (h W) + b), with the gates in the order reset, update, candidate."""

    operator = "GRU"
    onnx_order = (1, 0, 2)
    # ONNX Runtime's gates in this cell leak a ten-millionth, so it takes three gaps to leave nothing of a sequence.
    layout = ("spaced_grid", "spaced_cells")

    def _gap_weights(self) -> Tensor:
        """With both gates shut the state is the candidate, which is zero once its bias is cancelled."""
        gate_units = 2 * self.size
        candidate_biases = self.biases[:, gate_units:]
        return functional.pad(-candidate_biases, (gate_units, 0), value=_SHUT)

    def _run(self, steps: Tensor, start: Tensor, input_weights: Tensor) -> Tensor:
        states, _ = torch.gru(steps, start, *self._arguments(input_weights, self.state_weights, self.biases))
        return states

    def _attributes(self) -> dict[str, Any]:
        return {"linear_before_reset": 1}


class Lstm(Cell):
    """The gates are in the order input, forget, candidate, output."""

    operator = "LSTM"
    onnx_order = (0, 3, 1, 2)

    def _run(self, steps: Tensor, start: Tensor, input_weights: Tensor) -> Tensor:
        arguments = self._arguments(input_weights, self.state_weights, self.biases)
        states, _, _ = torch.lstm(steps, (start, start), *arguments)
        return states


CELLS: dict[str, type[Cell]] = {"rnn": Rnn, "gru": Gru, "lstm": Lstm}
