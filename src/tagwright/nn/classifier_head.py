"""A text's states to its labels' scores."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.core.architecture import Architecture, Dropout
from tagwright.nn.noise import PooledDropout


def pooled(states: Tensor, texts: Tensor, kinds: Sequence[str]) -> Tensor:
    """[texts, kinds * width], with zeros for an empty text. Text t has the states `texts[t]:texts[t + 1]`."""
    words = torch.arange(len(states), device=states.device)

    def pool(kind: str) -> Tensor:
        if kind == "last":
            padded = functional.pad(states, (0, 0, 1, 0))  # Row 0 is zeros, so a text's end indexes its last state.
            has_words = texts.diff() > 0
            return padded[torch.where(has_words, texts[1:], 0)]
        return functional.embedding_bag(words, states, texts[:-1], mode=kind)

    return torch.cat([pool(kind) for kind in kinds], 1)


class ClassifierHead(nn.Module):
    """Pooled states to scores. The two texts of a pair come side by side, and are also compared."""

    inputs = ("pooled",)

    def __init__(self, architecture: Architecture, width: int, labels: int, is_pair: bool, dropout: Dropout) -> None:
        super().__init__()
        self._is_pair = is_pair
        self.width = 2 * width if is_pair else width  # Of its input.
        features = 4 * width if is_pair else width
        self.dropout = PooledDropout(dropout.outputs)
        self.hidden = nn.Linear(features, architecture.hidden_width) if architecture.hidden_width else None
        self.output = nn.Linear(architecture.hidden_width or features, labels)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        values = inputs["pooled"]  # [examples, self.width]
        if self._is_pair:
            first, second = values.chunk(2, 1)
            values = torch.cat([values, (first - second).abs(), first * second], 1)  # [examples, 2 * self.width]
        if self.hidden:
            values = self.hidden(self.dropout(values)).relu()
        scores: Tensor = self.output(self.dropout(values))  # [examples, labels]
        return scores
