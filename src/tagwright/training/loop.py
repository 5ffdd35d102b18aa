"""The training loop. It yields, and its caller evaluates, logs and saves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from tagwright.nn.network import Network
from tagwright.text.featuriser import Featuriser
from tagwright.training.dataset import Dataset
from tagwright.training.presets import Preset

_SMALLEST_BATCH = 150
_MOST_EPOCHS = 150
_MOST_CHECKS = 20


class DivergedError(ArithmeticError):
    """The loss or its gradient is no longer finite."""


class Step(NamedTuple):
    epoch: int  # From 1.
    words: int
    loss: float  # Per word.
    gradient_norm: float
    wants_check: bool  # Whether this step ends an epoch after which to look at the dev score.


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_words: int

    @classmethod
    def fitting(cls, words: int, preset: Preset, epochs: int | None) -> "Schedule":
        """A small corpus gets smaller batches and more epochs, because learning takes a number of steps."""
        batch_words = min(preset.batch_words, max(_SMALLEST_BATCH, words // 100))
        enough = math.ceil(preset.least_steps / math.ceil(words / batch_words))
        return cls(epochs or max(preset.epochs, min(enough, _MOST_EPOCHS)), batch_words)


def fit(
    network: Network, featuriser: Featuriser, data: Dataset, preset: Preset, schedule: Schedule, seed: int
) -> Iterator[Step]:
    random = np.random.default_rng(seed)
    parameters = list(network.parameters())
    matrices = [p for name, p in network.named_parameters() if "bias" not in name and "transitions" not in name]
    others = [parameter for parameter in parameters if all(parameter is not matrix for matrix in matrices)]
    groups = [{"params": matrices, "weight_decay": preset.weight_decay}, {"params": others, "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    seen, total = 0, schedule.epochs * len(data)
    check_every = math.ceil(schedule.epochs / _MOST_CHECKS)
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        plan = data.shuffled(schedule.batch_words, preset.lone_sentences, random)
        for batch in data.batches(plan, network, featuriser, preset.dropout.tokens):
            words = len(batch.windows)
            progress = (seen + words / 2) / total
            for group in optimiser.param_groups:
                group["lr"] = preset.learning_rate * min(
                    progress / preset.warm_up, (1 - progress) / (1 - preset.warm_up)
                )
            scores = network(batch.words, batch.windows, batch.positions)
            if not math.isfinite(scores.detach().sum()):
                raise DivergedError
            loss = network.loss(scores, batch.allowed, batch.sentences)
            optimiser.zero_grad()
            # By the usual size, so that each word counts the same, however large its batch happens to be.
            (loss / schedule.batch_words).backward()
            norm = float(torch.nn.utils.get_total_norm([p.grad for p in parameters if p.grad is not None]))
            if not math.isfinite(norm):
                raise DivergedError
            if norm > preset.clip:
                torch.nn.utils.clip_grads_with_norm_(parameters, preset.clip, torch.tensor(norm))
            optimiser.step()
            seen += words
            wants_check = seen == epoch * len(data) and (schedule.epochs - epoch) % check_every == 0
            yield Step(epoch, words, loss.item() / len(scores), norm, wants_check)
