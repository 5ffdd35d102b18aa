"""Losses over tag scores. Both heads decode under the same constraints."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.chain.forward_backward import expectations
from tagwright.chain.lattice import Lattice
from tagwright.chain.tagset import TagSet


class _ChainLoss(torch.autograd.Function):
    """The log of the sum over all paths, less that over the allowed ones. Its gradient is marginals minus gold."""

    @staticmethod
    def forward(
        ctx: Any, scores: Tensor, transitions: Tensor, allowed: np.ndarray, sentences: np.ndarray, tags: TagSet
    ) -> Tensor:
        values = scores.detach().cpu().contiguous().numpy()
        lattice = Lattice.of(transitions.detach().cpu().numpy(), tags)
        total, marginals, counts = expectations(values, sentences, lattice)
        gold, gold_marginals, gold_counts = expectations(np.where(allowed, values, -np.inf), sentences, lattice)
        ctx.gradients = torch.from_numpy(marginals - gold_marginals), torch.from_numpy(counts - gold_counts)
        return scores.new_tensor(total - gold)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        return *(upstream * gradient.to(upstream) for gradient in ctx.gradients), None, None, None


class CrfHead(nn.Module):
    def __init__(self, tags: TagSet) -> None:
        super().__init__()
        self._tags = tags
        self.transitions = nn.Parameter(torch.zeros(tags.legal.shape))

    def forward(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        """The summed loss. `allowed` [words, tags] marks each word's gold tag, or all that it may have."""
        loss: Tensor = _ChainLoss.apply(scores, self.transitions, allowed, sentences, self._tags)  # type: ignore[no-untyped-call]
        return loss


class SoftmaxHead(nn.Module):
    """Each word is scored by itself in training, and every legal transition scores zero."""

    def __init__(self, tags: TagSet) -> None:
        super().__init__()
        self.transitions = torch.zeros(tags.legal.shape)

    def forward(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        return label_loss(scores, allowed)


def label_loss(scores: Tensor, allowed: np.ndarray, are_independent: bool = False) -> Tensor:
    """Summed over rows that each have one of their allowed labels or, if labels are independent, all of them."""
    if are_independent:
        return functional.binary_cross_entropy_with_logits(
            scores, torch.from_numpy(allowed).to(scores), reduction="sum"
        )
    gold = scores.masked_fill(~torch.from_numpy(allowed).to(scores.device), -torch.inf)
    return (scores.logsumexp(1) - gold.logsumexp(1)).sum()


HEADS: dict[str, type[CrfHead | SoftmaxHead]] = {"crf": CrfHead, "softmax": SoftmaxHead}
