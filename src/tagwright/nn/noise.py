"""Dropout without the cost of drawing random numbers, which is otherwise a third of a training step."""

import torch
from torch import Tensor, nn

_POOL = 1 << 20


class PooledDropout(nn.Module):
    """Cuts each mask from one long, fixed random sequence, at a random place."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self._rate = rate
        self._pool = torch.empty(0)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self._rate:
            return values
        size = values.numel()
        if len(self._pool) < size + _POOL // 2:
            is_kept = torch.rand(size + _POOL, device=values.device) >= self._rate
            self._pool = is_kept / (1 - self._rate)
        start = int(torch.randint(len(self._pool) - size, ()))
        return values * self._pool[start : start + size].view(values.shape)
