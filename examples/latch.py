"""Can a recurrent cell of one unit remember its first input through nineteen zeros?

Trains Tagwright's RNN and GRU cells on that, with and without clipping, and saves four plots of how they learn:

    python examples/latch.py FOLDER

The weights below show that both cells can latch, and that the GRU can also toggle. One RNN unit cannot: to flip on a
1, its output would have to fall as its state rises, and to hold on a 0 it would have to rise.
"""

import math
import sys
from pathlib import Path

import torch
from matplotlib.figure import Figure

from tagwright.nn.cells import CELLS, Cell
from tagwright.training.optimiser import clip_gradients

LENGTH, BATCH, BATCHES, EPOCHS, SEEDS, RATE, CLIP = 20, 100, 10, 40, 4, 0.2, 5.0

# For each gate, the weights of the input and of the state, and the bias. A GRU's are reset, update and candidate.
# They are large, so that sigmoid and tanh act as steps.
RNN_LATCH = ("rnn", [(40, 40, -20)])  # On if the input or the state is.
GRU_LATCH = ("gru", [(0, 0, 0), (-40, 0, 20), (20, 0, 0)])  # Keep the state on a 0, and take 1 on a 1.
GRU_TOGGLE = ("gru", [(0, 0, 20), (-40, 0, 20), (10, -10, 0)])  # Keep it on a 0, and take its opposite on a 1.


@torch.no_grad()
def cell_with(kind: str, gates: list[tuple[float, float, float]]) -> Cell:
    cell = CELLS[kind](inputs=1, size=1)
    for weights, values in zip(
        [cell.input_weights, cell.state_weights, cell.biases], torch.tensor(gates).T, strict=True
    ):
        weights.copy_(values.view(weights.shape))
    return cell


def states(cell: Cell, inputs: torch.Tensor) -> torch.Tensor:
    """[steps, sequences] to the same. A cell's last input marks gaps between sequences, and here there are none."""
    return cell(torch.stack([inputs, torch.zeros_like(inputs)], 2))[:, :, 0]


def learn(kind: str, clip: float, epochs: int = EPOCHS, seed: int = 0) -> list[tuple[float, float]]:
    """The squared error for each sequence and the norm of the gradient that was applied, at each step."""
    torch.manual_seed(seed)
    cell = CELLS[kind](inputs=1, size=1)
    for weights in (cell.input_weights, cell.state_weights):
        torch.nn.init.uniform_(weights, -math.sqrt(3), math.sqrt(3))
    if kind == "gru":  # An update gate that starts half open would forget all but a millionth of the first input.
        torch.nn.init.constant_(cell.biases[0, 1], 2)
    optimiser, history = torch.optim.SGD(cell.parameters(), RATE), []
    for _ in range(epochs * BATCHES):
        inputs = torch.zeros(LENGTH, BATCH)
        inputs[0] = torch.randint(2, (BATCH,))
        errors = (states(cell, inputs)[-1].sigmoid() - inputs[0]).square()
        optimiser.zero_grad()
        (errors.sum() / 2).backward()
        norm = clip_gradients(list(cell.parameters()), clip)
        optimiser.step()
        history.append((errors.mean().item(), min(norm, clip)))
    return history


def main(folder: Path, epochs: int = EPOCHS) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for kind in ("rnn", "gru"):
        for name, clip in [("unclipped", math.inf), ("clipped", CLIP)]:
            losses, norms = torch.tensor([learn(kind, clip, epochs, seed) for seed in range(SEEDS)]).permute(2, 1, 0)
            figure = Figure(figsize=(6, 4.5), layout="constrained")
            upper, lower = figure.subplots(2, sharex=True)
            upper.plot(losses, linewidth=0.8)
            upper.set(title=f"{kind.upper()}, {name}, {SEEDS} seeds", ylabel="squared error", ylim=(0, 0.5))
            lower.semilogy(norms, linewidth=0.5)
            lower.set(xlabel="step", ylabel="gradient norm")
            figure.savefig(folder / f"latch-{kind}-{name}.png")
            print(f"{kind}, {name}: last error {losses[-BATCHES:].mean():.3f}, largest norm {norms.max():.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "."))
