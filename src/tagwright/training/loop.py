"""The training loop of every task. It yields, and its caller evaluates, logs and saves."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch

from tagwright.training.optimiser import DivergedError, Optimiser
from tagwright.training.presets import Preset
from tagwright.training.trainee import Trainee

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
        return cls(epochs or max(preset.epochs, min(enough, preset.most_epochs)), batch_size)


class Loop:
    """Between any two steps its state can be saved. A new loop that is given it goes on from there."""

    def __init__(self, trainee: Trainee, preset: Preset, schedule: Schedule, seed: int) -> None:
        self._trainee, self._schedule = trainee, schedule
        self._optimiser = Optimiser(trainee.network, preset, trainee.rate_factor)
        self._random = np.random.default_rng(seed)
        self._epoch, self._done = 1, 0  # And how many of its batches.
        self._before_shuffling = self._random.bit_generator.state

    def steps(self) -> Iterator[Step]:
        trainee, epochs, batch_size = self._trainee, self._schedule.epochs, self._schedule.batch_size
        check_every = math.ceil(epochs / trainee.most_checks)
        for epoch in range(self._epoch, epochs + 1):
            self._epoch, self._before_shuffling = epoch, self._random.bit_generator.state
            trainee.network.train()
            plan = trainee.shuffled(batch_size, self._random)
            for done, runs in enumerate(plan[self._done :], self._done + 1):
                batch = trainee.data.batch(runs)
                scores = trainee.scores(batch)
                if not math.isfinite(scores.detach().sum()):
                    raise DivergedError
                loss = trainee.network.loss(scores, trainee.data.allowed_answers(batch), batch.sentences)
                middle_of_step = (epoch - 1 + (done - 0.5) / len(plan)) / epochs
                # By the usual size, so that each target counts the same, however large its batch happens to be.
                norm = self._optimiser.step(loss / batch_size, middle_of_step)
                self._done = done
                wants_check = done == len(plan) and (epochs - epoch) % check_every == 0
                yield Step(epoch, (epoch - 1 + done / len(plan)) / epochs, loss.item() / len(scores), norm, wants_check)
            self._done = 0

    def state(self) -> dict[str, Any]:
        return {
            "position": (self._epoch, self._done),
            "shuffling": self._before_shuffling,
            "noise": torch.get_rng_state(),
            "optimiser": self._optimiser.state(),
        }

    def skip_to_end(self) -> None:
        self._epoch = self._schedule.epochs + 1

    def restore(self, state: dict[str, Any]) -> None:
        self._epoch, self._done = state["position"]
        self._random.bit_generator.state = state["shuffling"]
        torch.set_rng_state(state["noise"])
        self._optimiser.restore(state["optimiser"])


def usual_threads() -> int:
    return min(4, torch.get_num_threads())  # Batches are small, and more threads only wait for each other.


@contextmanager
def torch_settings(seed: int, threads: int | None) -> Iterator[None]:
    """For this run alone: the caller's random state and thread count come back afterwards."""
    threads_before = torch.get_num_threads()
    torch.set_num_threads(threads or usual_threads())
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads_before)
