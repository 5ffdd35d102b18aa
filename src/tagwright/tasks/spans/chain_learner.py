"""What learners share whose network scores a chain of tags."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.description import Arrays
from tagwright.nn.losses import HEADS
from tagwright.nn.network import TagNetwork
from tagwright.tasks.spans.description import ChainDescription
from tagwright.text.conventions import Conventions
from tagwright.training.cached_trainee import CachedTrainee
from tagwright.training.dataset import Dataset
from tagwright.training.learner import Learner
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources
from tagwright.training.transformer_trainee import TransformerTrainee


class ChainLearner(Learner):
    tags: TagSet

    def _prepare(self, corpus: Corpus, preset: Preset, resources: Resources, conventions: Conventions) -> None:
        super()._prepare(corpus, preset, resources, conventions)
        self.tags = TagSet(self.labels, plain=corpus.plain)

    def _build(self, data: Dataset, *, has_documents: bool, example_predicates: np.ndarray | None = None) -> None:
        """Make the trainee. It reads a predicate if there are examples of them to trace."""
        if not has_documents and not self._resources.continued:
            self.architecture = replace(self.architecture, reads_documents=False)
        if self.architecture.is_transformer:
            self._head = HEADS[self.architecture.head](self.tags)
            self.trainee = TransformerTrainee(
                data, self.preset, self._resources.tracer, self._head, self._first_biases()
            )
        else:
            self._build_cached(data, example_predicates)

    def _first_biases(self) -> Tensor:
        """Most words are outside all spans. Pretrained weights are spared the upheaval of learning that."""
        biases = torch.zeros(len(self.tags))
        if not self.tags.plain:
            biases[self.tags.outside] = math.log(len(self.tags)) + 1
        return biases

    def _build_cached(self, data: Dataset, example_predicates: np.ndarray | None) -> None:
        tags, warm_start = self.tags, self._resources.warm_start
        if set(self.architecture.encoders) == {"linear"}:  # Its window sums are the emissions.
            self.architecture = replace(self.architecture, window_width=len(tags))
        trainee = CachedTrainee(data, self.architecture, self.preset, self._resources, self.gazetteer)
        sizes = trainee.sizes | {"predicates": example_predicates is not None}
        network = TagNetwork(self.architecture, sizes, tags, self.preset.dropout)
        trainee.start(network, tags.names, example_predicates=example_predicates)
        if warm_start and warm_start.is_continued:
            warm_start.continue_chain(network, tags.names)
        self.trainee, self._head = trainee, network.head

    def _own_description(self, shared_fields: dict[str, Any]) -> ChainDescription:
        continued = self._resources.continued
        temperature = continued.description.temperature if continued else 1.0
        return ChainDescription(plain=self.tags.plain, temperature=temperature, **shared_fields)

    def _own_arrays(self) -> dict[str, Arrays]:
        return {"chain": {"transitions": self._head.transitions.detach().cpu().numpy().copy()}}
