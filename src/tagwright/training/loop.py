"""The training loop of every task. It yields, and its caller evaluates, logs and saves."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from tagwright.nn.network import Network
from tagwright.text.featuriser import Featuriser
from tagwright.training.dataset import Dataset
from tagwright.training.optimiser import DivergedError, Optimiser
from tagwright.training.presets import Preset

_MOST_EPOCHS = 150
_MOST_CHECKS = 20
_LEAST_BATCHES = 100  # In an epoch, as far as smaller batches can bring that about.


class Step(NamedTuple):
    epoch: int  # From 1.
    progress: float  # The share of training that is done.
    loss: float  # For each word, text or pair.
    gradient_norm: float
    wants_check: bool  # Whether this step ends an epoch after which to look at the dev score.


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int

    @classmethod
    def fitting(cls, targets: int, preset: Preset, epochs: int | None) -> "Schedule":
        """A small corpus gets smaller batches and more epochs, because learning takes a number of steps."""
        smallest = max(1, preset.batch_size // 4)
        batch_size = min(preset.batch_size, max(smallest, targets // _LEAST_BATCHES))
        enough = math.ceil(preset.least_steps / math.ceil(targets / batch_size))
        return cls(epochs or max(preset.epochs, min(enough, _MOST_EPOCHS)), batch_size)


def fit(
    network: Network, featuriser: Featuriser, data: Dataset, preset: Preset, schedule: Schedule, seed: int
) -> Iterator[Step]:
    random, optimiser = np.random.default_rng(seed), Optimiser(network, preset)
    check_every = math.ceil(schedule.epochs / _MOST_CHECKS)
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        plan = data.shuffled(schedule.batch_size, preset.lone_sentences, random)
        for done, batch in enumerate(data.batches(plan, network, featuriser, preset.dropout.tokens), 1):
            scores = network(batch.words, batch.windows, batch.context)
            if not math.isfinite(scores.detach().sum()):
                raise DivergedError
            loss = network.loss(scores, batch.allowed, batch.sentences)
            middle_of_step = (epoch - 1 + (done - 0.5) / len(plan)) / schedule.epochs
            # By the usual size, so that each target counts the same, however large its batch happens to be.
            norm = optimiser.step(loss / schedule.batch_size, middle_of_step)
            wants_check = done == len(plan) and (schedule.epochs - epoch) % check_every == 0
            progress = (epoch - 1 + done / len(plan)) / schedule.epochs
            yield Step(epoch, progress, loss.item() / len(scores), norm, wants_check)


@contextmanager
def torch_settings(seed: int, threads: int | None) -> Iterator[None]:
    """For this run alone: the caller's random state and thread count come back afterwards."""
    threads_before = torch.get_num_threads()
    # Batches are small, and more than four threads only wait for each other.
    torch.set_num_threads(threads or min(4, threads_before))
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads_before)
