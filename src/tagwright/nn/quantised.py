"""A transformer with 8-bit weights, for export. Processors multiply such numbers twice as fast, or more."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tagwright.nn.transformer import PieceScorer
from tagwright.text.passages import Passage

# Without VNNI, x86 adds up pairs of products in 16 bits. Weights of 7 bits cannot overflow that.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_TINY = 1e-3


def _rounded(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Whole numbers, and the step of each row."""
    steps = rows.abs().amax(1).clamp(min=1e-12) / largest
    return (rows / steps.unsqueeze(1)).round().to(torch.int8), steps


class QuantisedLinear(nn.Module):
    """Its inputs are rounded too, to 256 steps between their extremes.

    A few of a transformer's channels are far larger than the rest, and would take up all those steps. So each channel
    is first centred and evened out, and the weights make up for that (after Xiao et al. 2023, SmoothQuant).
    """

    def __init__(self, layer: nn.Linear, usual_inputs: Tensor) -> None:
        super().__init__()
        weights, centres = layer.weight.detach().cpu(), usual_inputs.mean(0)
        input_sizes = usual_inputs.std(0, correction=0)
        input_sizes = input_sizes + 0.1 * input_sizes.mean() + _TINY  # A channel that is quiet here may not always be.
        shrinking = ((weights.square().mean(0).sqrt() + _TINY) / input_sizes).sqrt()
        whole, steps = _rounded(weights / shrinking, _LARGEST_WEIGHT)
        biases = weights @ centres
        if layer.bias is not None:
            biases += layer.bias.detach().cpu()
        self.centres, self.shrinking = nn.Buffer(centres), nn.Buffer(shrinking)
        self.weights, self.steps, self.biases = nn.Buffer(whole.T.contiguous()), nn.Buffer(steps), nn.Buffer(biases)

    def forward(self, inputs: Tensor) -> Tensor:
        """Only ONNX Runtime can run it."""
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            ((inputs - self.centres) * self.shrinking, self.weights, self.steps, None, self.biases),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.biases)),
            version=1,
        )


class QuantisedEmbedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        whole, steps = _rounded(table.weight.detach().cpu(), _LARGEST_EMBEDDING)
        self.rows, self.steps = nn.Buffer(whole), nn.Buffer(steps.unsqueeze(1))

    def forward(self, pieces: Tensor) -> Tensor:
        return nn.functional.embedding(pieces, self.rows).float() * nn.functional.embedding(pieces, self.steps)


class QuantisedScorer(nn.Module):
    """A copy of a scorer on the CPU, which reads one passage at a time."""

    def __init__(self, scorer: PieceScorer, usual_passages: Sequence[Passage]) -> None:
        super().__init__()
        stand_ins: dict[int, object] = {}  # As `deepcopy` takes them.
        for layer, inputs in _inputs_of_layers(scorer, usual_passages).items():
            stand_ins[id(layer)] = QuantisedLinear(layer, inputs)
        table = scorer.backbone.get_input_embeddings()
        stand_ins[id(table)] = QuantisedEmbedding(table)
        self.scorer = copy.deepcopy(scorer, stand_ins).cpu()

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """[pieces] to [pieces, outputs]"""
        scores: Tensor = self.scorer(inputs["pieces"].unsqueeze(0), inputs["segments"].unsqueeze(0))
        return scores.squeeze(0)


@torch.no_grad()
def _inputs_of_layers(scorer: PieceScorer, passages: Sequence[Passage]) -> dict[nn.Linear, Tensor]:
    """[pieces, width] for each of the backbone's linear layers."""
    seen: dict[nn.Linear, list[Tensor]] = {}

    def note(layer: nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        seen.setdefault(layer, []).append(inputs[0].flatten(0, -2).cpu())

    layers = [module for module in scorer.backbone.modules() if isinstance(module, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    try:
        for passage in passages:  # One by one, so that no padding counts.
            scorer.eval()(*scorer.padded([passage]))
    finally:
        for hook in hooks:
            hook.remove()
    return {layer: torch.cat(inputs) for layer, inputs in seen.items()}
