"""A model in training, with all that it takes to turn it into a saved one. Each task has a subclass."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import msgspec
import numpy as np
import torch
from torch import Tensor

from tagwright.core.corpus import Corpus
from tagwright.core.description import Arrays, Description, Training
from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.nn.network import Network
from tagwright.nn.words import keyed_inputs
from tagwright.text.conventions import Conventions
from tagwright.text.featuriser import Featuriser
from tagwright.text.flags import FLAGS
from tagwright.text.layout import layout
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import Words
from tagwright.training.dataset import Dataset, as_tensors
from tagwright.training.export import ExportedPart
from tagwright.training.presets import Preset
from tagwright.training.warm_start import WarmStart

# Rarer features are left out. Training then sees what an unknown feature looks like, and the model stays small.
_LEAST_COUNT = 2
_MOST_FEATURES = 40_000
_MOST_INDICATOR_WEIGHTS = 20_000_000
_SHARED_WORD_FLAGS = 2
_EXAMPLE_SENTENCES = np.array([0, 90, 170])  # The bounds of the two sentences that a network is traced on.


@dataclass(frozen=True)
class Resources:
    """What a model knows before it has seen its corpus."""

    lexicon: Lexicon = field(default_factory=lambda: Lexicon([]))
    name_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    warm_start: WarmStart | None = None

    @property
    def continued(self) -> SavedModel | None:
        """The model that the new one goes on from."""
        return self.warm_start.saved if self.warm_start and self.warm_start.is_continued else None


class Learner(ABC):
    presets: ClassVar[Mapping[str, Preset]]
    unread_settings: ClassVar[Sequence[str]]  # Those that have no effect on this task.
    tolerance: ClassVar[float] = 0.0  # By how much an earlier epoch's dev score must be better, for it to be kept.
    remedy_for_one_answer: ClassVar[str | None] = None  # For a model that has learned only the commonest label.

    data: Dataset
    network: Network | None = None  # NBSVM has none.

    @abstractmethod
    def __init__(self, corpus: Corpus, preset: Preset, resources: Resources) -> None:
        """It calls `_prepare`, and then makes `data` and `network`."""

    @classmethod
    def warm_start_from(cls, saved: SavedModel, corpus: Corpus) -> WarmStart:
        """How to go on from this model on this corpus, if that can be done."""
        return WarmStart.continuing(saved, corpus.labels)

    def dev_data(self, dev: Corpus) -> Corpus:
        """As this learner's models must be scored on it."""
        return dev

    def snapshot(self, training: Training) -> SavedModel:
        """The model as it stands."""
        counts = self._parameter_counts()
        description = Description(
            task=self._task,
            labels=self.labels,
            architecture=self.architecture,
            parameters=sum(counts.values()),
            parameter_counts=counts,
            gazetteers=self._name_counts,
            conventions=replace(self.conventions, segmenter=None),
            training=training,
        )
        arrays = self._own_arrays() | self.conventions.to_arrays()
        if self.network:
            arrays["lexicon"] = self.featuriser.lexicon.to_arrays()
            arrays["vocabularies"] = self.featuriser.vocabularies
            if self.gazetteer:
                arrays["gazetteer"] = self.gazetteer.to_arrays()
        graphs = {name: graph.to_bytes() for name, graph in self._graphs.items()}
        return SavedModel(self._own_description(msgspec.structs.asdict(description)), graphs, arrays)

    @abstractmethod
    def calibrated(self, model: SavedModel, dev: Corpus) -> SavedModel:
        """With scores that mean what they say on the dev data."""

    def completed(self, model: SavedModel, everything: Corpus | None) -> SavedModel:
        """Once dev has done its work. `everything` is the data that it was held out of, if it was."""
        return model

    @abstractmethod
    def _own_description(self, shared_fields: dict[str, Any]) -> Description: ...

    @abstractmethod
    def _own_arrays(self) -> dict[str, Arrays]: ...

    def _prepare(self, corpus: Corpus, preset: Preset, resources: Resources, conventions: Conventions) -> None:
        self.preset, self.architecture, self.conventions = preset, preset.architecture, conventions
        self._task, self._resources = corpus.task, resources
        self._graphs: dict[str, ExportedPart] = {}
        continued = resources.continued
        if continued:
            self.labels = sorted({*corpus.labels, *continued.description.labels})
            self.gazetteer, self._name_counts = continued.gazetteer, continued.description.gazetteers
        else:
            self.labels = corpus.labels
            lists = resources.name_lists
            self.gazetteer = Gazetteer.of(lists, Tokeniser(conventions)) if lists else None
            self._name_counts = {name: len(names) for name, names in lists.items()}

    def _choose_inputs(self) -> dict[str, int]:
        """Make the featuriser, and say how large the network's inputs are."""
        lexicon, architecture = self._resources.lexicon, self.architecture
        vocabularies = {name: self._vocabulary(name) for name in keyed_inputs(architecture)}
        if not vocabularies and not lexicon.width:
            raise TagwrightError("with these settings the model sees nothing of a word; give it vectors or features")
        self.featuriser = Featuriser(lexicon, vocabularies)
        flags = self.gazetteer.width if self.gazetteer else 0
        if architecture.marks_shared_words:
            flags += _SHARED_WORD_FLAGS
        return {"vectors": lexicon.width, FLAGS: flags} | {name: len(keys) for name, keys in vocabularies.items()}

    def _vocabulary(self, name: str) -> np.ndarray:
        most, least_count = _MOST_FEATURES, _LEAST_COUNT
        if name == "indicators":  # They are all that such a model has.
            most = _MOST_INDICATOR_WEIGHTS // (self.architecture.window * self.architecture.window_width)
            least_count = 1
        keys = self.data.vocabulary(name, self._resources.lexicon, most, least_count)
        warm_start = self._resources.warm_start
        return warm_start.widened(name, keys) if warm_start else keys

    def _example_inputs(
        self, network: Network, sizes: Mapping[str, int], predicates: np.ndarray | None = None
    ) -> dict[str, dict[str, Tensor]]:
        """For the word part and the context part, by the names of their graphs."""
        sentences, words = _EXAMPLE_SENTENCES, _EXAMPLE_SENTENCES[-1]
        context = layout(network.context.inputs, np.zeros(words, np.uint64), sentences, sentences, predicates)
        if sizes[FLAGS]:
            context[FLAGS] = np.zeros((words, sizes[FLAGS]), np.float32)
        return {
            "word": as_tensors(self.featuriser(Words.of(["an", "example", "."]), network.word.inputs)),
            "context": {"sums": torch.zeros(words, network.word.width), **as_tensors(context)},
        }

    def _start(self, network: Network, examples: Mapping[str, dict[str, Tensor]], outputs: Sequence[str]) -> None:
        """Trace each part that has an example, and give it the warm start's weights."""
        parts = {name: network.get_submodule(name) for name in examples}
        self._graphs = {name: ExportedPart(part, examples[name]) for name, part in parts.items()}
        if self._resources.warm_start:
            self._resources.warm_start.copy_weights(parts, outputs)

    def _parameter_counts(self) -> dict[str, int]:
        """By layer, such as "word.gated", and summed over the members."""
        counts: Counter[str] = Counter()
        for name, parameter in self.network.named_parameters() if self.network else []:
            path = [part for part in name.split(".") if part not in ("members", "parts") and not part.isdigit()]
            counts[".".join(path[:2])] += parameter.numel()
        return dict(counts)
