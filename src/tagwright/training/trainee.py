"""A network in training, with how it is fed and how it is saved. Each engine has its own kind."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from torch import Tensor

from tagwright.core.description import Arrays, Backbone
from tagwright.nn.network import Network
from tagwright.nn.transformer import TransformerNetwork
from tagwright.training.dataset import Batch, Dataset


class Trainee(ABC):
    most_checks: ClassVar[int]  # How often a run may stop to score it on dev.

    data: Dataset
    network: Network | TransformerNetwork
    backbone: Backbone | None = None

    @abstractmethod
    def shuffled(self, batch_size: int, random: np.random.Generator) -> Sequence[Sequence[range]]:
        """One epoch's batches, each as runs of the data's units."""

    @abstractmethod
    def scores(self, batch: Batch) -> Tensor:
        """As the network's loss takes them."""

    @abstractmethod
    def graphs(self) -> dict[str, bytes]: ...

    @abstractmethod
    def arrays(self) -> dict[str, Arrays]:
        """What the engine needs beside the graphs."""

    def rate_factor(self, parameter: str) -> float:
        """How many times the learning rate the parameter of this name gets."""
        return 1

    def parameter_counts(self) -> dict[str, int]:
        """By layer, such as "word.gated", and summed over the members."""
        counts: Counter[str] = Counter()
        for name, parameter in self.network.named_parameters():
            path = [
                part for part in name.split(".") if part not in ("members", "parts", "scorer") and not part.isdigit()
            ]
            counts[".".join(path[:2])] += parameter.numel()
        return dict(counts)
