"""One step of learning: the schedule of the rate, clipping and AdamW."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from tagwright.errors import TagwrightError
from tagwright.training.presets import Preset


class DivergedError(TagwrightError):
    """The loss, its gradient or a weight is no longer finite."""

    def __init__(self, message: str = "the loss is no longer finite; try another --seed") -> None:
        super().__init__(message)


def clip_gradients(parameters: Sequence[Tensor], limit: float) -> float:
    """Scale the gradients down to a joint norm of `limit`, if theirs is more. Returns the norm that they had."""
    norm = torch.nn.utils.get_total_norm([p.grad for p in parameters if p.grad is not None])
    value = float(norm)
    if not math.isfinite(value):
        raise DivergedError
    if value > limit:
        torch.nn.utils.clip_grads_with_norm_(parameters, limit, norm)
    return value


class Optimiser:
    def __init__(self, network: nn.Module, preset: Preset, rate_factor: Callable[[str], float] = lambda _: 1) -> None:
        """`rate_factor` says how many times the learning rate a parameter gets, by its name."""
        learning = {name: p for name, p in network.named_parameters() if p.requires_grad}
        alike: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in learning.items():
            is_exempt = "bias" in name or "transitions" in name
            alike.setdefault((0.0 if is_exempt else preset.weight_decay, rate_factor(name)), []).append(parameter)
        groups = [{"params": its, "weight_decay": decay, "factor": factor} for (decay, factor), its in alike.items()]
        self._parameters, self._preset = list(learning.values()), preset
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        # A large table's few changed rows are added into one lasting gradient. A new one each step would be slower.
        embeddings = (module for module in network.modules() if isinstance(module, nn.Embedding))
        self._tables = [table.weight for table in embeddings if table.sparse and table.weight.requires_grad]
        self._table_gradients = list(map(torch.zeros_like, self._tables))

    def state(self) -> dict[str, Any]:
        """All that learning has changed."""
        return {"weights": [parameter.detach() for parameter in self._parameters], "adam": self._adam.state_dict()}

    @torch.no_grad()
    def restore(self, state: dict[str, Any]) -> None:
        for parameter, saved in zip(self._parameters, state["weights"], strict=True):
            parameter.copy_(saved)
        self._adam.load_state_dict(state["adam"])

    def step(self, loss: Tensor, progress: float) -> float:
        """`progress` is the share of training that is done: the rate rises and then falls to zero. Returns the norm."""
        preset = self._preset
        rising, falling = progress / preset.warm_up, (1 - progress) / (1 - preset.warm_up)
        for group in self._adam.param_groups:
            group["lr"] = group["factor"] * preset.learning_rate * max(0, min(rising, falling))
        self._adam.zero_grad()
        for table, gradient in zip(self._tables, self._table_gradients, strict=True):
            table.grad = gradient.zero_()
        loss.backward()
        norm = clip_gradients(self._parameters, preset.clip)
        self._adam.step()
        return norm
