"""All that it takes to train a model, but for the data."""

from dataclasses import dataclass

from tagwright.core.corpus import Corpus
from tagwright.training.learner import Learner
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources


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
