"""A model in training, with all that it takes to turn it into a saved one. Each task has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import msgspec

from tagwright.core.corpus import Corpus
from tagwright.core.description import Arrays, Description, Training
from tagwright.core.saved_model import SavedModel
from tagwright.text.conventions import Conventions
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokeniser import Tokeniser
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources
from tagwright.training.trainee import Trainee
from tagwright.training.warm_start import WarmStart
from tagwright.training.weights import weights_digest


class Trial(NamedTuple):
    """A model, and labelled data to judge it on."""

    model: SavedModel
    data: Corpus


class Learner(ABC):
    presets: ClassVar[Mapping[str, Preset]]
    unread_settings: ClassVar[Sequence[str]]  # Those that have no effect on this task.
    tolerance: ClassVar[float] = 0.0  # By how much an earlier epoch's dev score must be better, for it to be kept.
    remedy_for_one_answer: ClassVar[str | None] = None  # For a model that has learned only the commonest label.

    trainee: Trainee | None = None  # NBSVM has none.

    @abstractmethod
    def __init__(self, corpus: Corpus, preset: Preset, resources: Resources) -> None:
        """It calls `_prepare`, and then makes the `trainee`."""

    @classmethod
    def warm_start_from(cls, saved: SavedModel, corpus: Corpus) -> WarmStart:
        """How to go on from this model on this corpus, if that can be done."""
        return WarmStart.continuing(saved, corpus.labels)

    def dev_data(self, dev: Corpus) -> Corpus:
        """As this learner's models must be scored on it."""
        return dev

    def snapshot(self, training: Training) -> SavedModel:
        """The model as it stands."""
        return self._saved(training, self.trainee.graphs() if self.trainee else {})

    def fingerprint(self, training: Training, more: object) -> str:
        """Of the model as it stands, and of something `more`. Not of its graphs, whose rounding varies."""
        weights = weights_digest(self.trainee.network) if self.trainee else None
        return self._saved(training, {}).digest([weights, more])

    @abstractmethod
    def calibration(self, trials: Sequence[Trial]) -> dict[str, Any]:
        """The changes to a description under which scores mean what they say in all these trials together."""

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
        continued = resources.continued
        if continued:
            self.labels = sorted({*corpus.labels, *continued.description.labels})
            self.gazetteer, self._name_counts = continued.gazetteer, continued.description.gazetteers
        else:
            self.labels = corpus.labels
            lists = resources.name_lists
            self.gazetteer = Gazetteer.of(lists, Tokeniser(conventions)) if lists else None
            self._name_counts = {name: len(names) for name, names in lists.items()}

    def _saved(self, training: Training, graphs: dict[str, bytes]) -> SavedModel:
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
            backbone=self.trainee.backbone if self.trainee else None,
        )
        arrays = self._own_arrays() | self.conventions.to_arrays()
        if self.trainee:
            arrays |= self.trainee.arrays()
        return SavedModel(self._own_description(msgspec.structs.asdict(description)), graphs, arrays)

    def _parameter_counts(self) -> dict[str, int]:
        return self.trainee.parameter_counts() if self.trainee else {}
