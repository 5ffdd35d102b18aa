"""All that it takes to train a model, but for the data."""

from dataclasses import dataclass, replace

from tagwright.core.corpus import Corpus
from tagwright.core.saved_model import SavedModel
from tagwright.training.learner import Learner
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources
from tagwright.training.warm_start import WarmStart


@dataclass(frozen=True)
class Recipe:
    learner_type: type[Learner]
    preset: Preset
    resources: Resources
    epochs: int | None  # None if their number is to be fitted to the data.
    seed: int
    device: str

    def learner_for(self, corpus: Corpus) -> Learner:
        return self.learner_type(corpus, self.preset, self.resources)

    @property
    def can_go_on(self) -> bool:
        """Whether all that its models know can be trained further. What is frozen must stay so."""
        warm_start = self.resources.warm_start
        return not self.preset.architecture.is_transformer and not (warm_start and warm_start.is_frozen)

    def going_on_from(self, model: SavedModel, epochs: int) -> "Recipe":
        """`model` is one that this recipe made."""
        resources = replace(self.resources, warm_start=WarmStart(model, is_continued=True))
        rate = min(self.preset.learning_rate, self.preset.inherited_learning_rate)
        preset = replace(self.preset, architecture=model.description.architecture, learning_rate=rate)
        return replace(self, preset=preset, resources=resources, epochs=epochs)
