"""What learners share whose network scores a chain of tags."""

from dataclasses import replace
from typing import Any

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.description import Arrays
from tagwright.nn.network import TagNetwork
from tagwright.tasks.spans.description import ChainDescription
from tagwright.text.conventions import Conventions
from tagwright.training.learner import Learner, Resources
from tagwright.training.presets import Preset


class ChainLearner(Learner):
    network: TagNetwork
    tags: TagSet

    def _prepare(self, corpus: Corpus, preset: Preset, resources: Resources, conventions: Conventions) -> None:
        super()._prepare(corpus, preset, resources, conventions)
        self.tags = TagSet(self.labels, plain=corpus.plain)

    def _build(self, *, has_documents: bool, example_predicates: np.ndarray | None = None) -> None:
        """Make the network, once there is `data`. It reads a predicate if there are examples of them to trace."""
        tags, warm_start = self.tags, self._resources.warm_start
        if not has_documents and not self._resources.continued:
            self.architecture = replace(self.architecture, reads_documents=False)
        if set(self.architecture.encoders) == {"linear"}:  # Its window sums are the emissions.
            self.architecture = replace(self.architecture, window_width=len(tags))
        sizes = self._choose_inputs() | {"predicates": example_predicates is not None}
        self.network = TagNetwork(self.architecture, sizes, tags, self.preset.dropout)
        self._start(self.network, self._example_inputs(self.network, sizes, example_predicates), tags.names)
        if warm_start and warm_start.is_continued:
            warm_start.continue_chain(self.network, tags.names)

    def _own_description(self, shared_fields: dict[str, Any]) -> ChainDescription:
        continued = self._resources.continued
        temperature = continued.description.temperature if continued else 1.0
        return ChainDescription(plain=self.tags.plain, temperature=temperature, **shared_fields)

    def _own_arrays(self) -> dict[str, Arrays]:
        return {"chain": {"transitions": self.network.head.transitions.detach().cpu().numpy().copy()}}
