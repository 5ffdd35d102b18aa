"""Losses over emissions. Both heads decode under the same constraints."""

from collections.abc import Callable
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
        ctx: Any, emissions: Tensor, transitions: Tensor, allowed: np.ndarray, sentences: np.ndarray, tags: TagSet
    ) -> Tensor:
        values = emissions.detach().cpu().contiguous().numpy()
        lattice = Lattice.of(transitions.detach().cpu().numpy(), tags)
        total, marginals, counts = expectations(values, sentences, lattice)
        gold_values = np.where(allowed, values, -np.inf)
        gold_total, gold_marginals, gold_counts = expectations(gold_values, sentences, lattice)
        ctx.emission_gradient = torch.from_numpy(marginals - gold_marginals)  # [words, tags]
        ctx.transition_gradient = torch.from_numpy(counts - gold_counts)  # [tags + 1, tags + 1]
        return emissions.new_tensor(total - gold_total)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        """A gradient for each argument of `forward`."""
        for_emissions = upstream * ctx.emission_gradient.to(upstream)
        for_transitions = upstream * ctx.transition_gradient.to(upstream)
        return for_emissions, for_transitions, None, None, None


_chain_loss: Callable[[Tensor, Tensor, np.ndarray, np.ndarray, TagSet], Tensor] = _ChainLoss.apply


class CrfHead(nn.Module):
    def __init__(self, tags: TagSet) -> None:
        super().__init__()
        self._tags = tags
        self.transitions = nn.Parameter(torch.zeros(tags.legal.shape))

    def forward(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        """The summed loss of the emissions `scores` [words, tags].

        `allowed`, of the same shape, is true for each word's gold tag, or for all that it may have.
        """
        return _chain_loss(scores, self.transitions, allowed, sentences, self._tags)


class SoftmaxHead(nn.Module):
    """Each word is scored by itself in training, and every legal transition scores zero."""

    def __init__(self, tags: TagSet) -> None:
        super().__init__()
        self.transitions = torch.zeros(tags.legal.shape)

    def forward(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        return label_loss(scores, allowed)


def label_loss(scores: Tensor, allowed: np.ndarray, are_independent: bool = False) -> Tensor:
    """Summed over rows that each have one of their allowed labels or, if labels are independent, all of them."""
    is_allowed = torch.from_numpy(allowed)  # [rows, labels], as the scores are
    if are_independent:
        return functional.binary_cross_entropy_with_logits(scores, is_allowed.to(scores), reduction="sum")
    gold = scores.masked_fill(~is_allowed.to(scores.device), -torch.inf)
    return (scores.logsumexp(1) - gold.logsumexp(1)).sum()


HEADS: dict[str, type[CrfHead | SoftmaxHead]] = {"crf": CrfHead, "softmax": SoftmaxHead}
