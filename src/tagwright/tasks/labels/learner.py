"""A classifier in training: a network, NBSVM's n-grams, or both."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from tagwright.core.corpus import Corpus
from tagwright.core.description import Arrays
from tagwright.core.examples import LabelledText
from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.nn.losses import label_loss
from tagwright.nn.network import TextNetwork
from tagwright.tasks.labels.calibration import best_blend
from tagwright.tasks.labels.dataset import TextDataset
from tagwright.tasks.labels.description import HEAD_GRAPH, NETWORK, NGRAMS, ClassifierDescription
from tagwright.tasks.labels.nbsvm import fit_nbsvm
from tagwright.tasks.labels.presets import PAIR_PRESETS, TEXT_PRESETS
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.tokens import Tokens
from tagwright.training.cached_trainee import CachedTrainee
from tagwright.training.learner import Learner, Trial
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources
from tagwright.training.trainee import Trainee
from tagwright.training.transformer_trainee import TransformerTrainee
from tagwright.training.warm_start import WarmStart

_TAGGING_SETTINGS = ("head", "note_width", "combination", "lone_sentences", "reads_documents")


class TextLearner(Learner):
    presets = TEXT_PRESETS
    unread_settings: ClassVar[Sequence[str]] = (*_TAGGING_SETTINGS, "marks_shared_words")
    tolerance = 0.01  # Accuracy on some hundred texts is noisy, and the last epochs are the steadiest.
    remedy_for_one_answer = "pass --set balance=1 if the other labels are rare"
    takes_pairs: ClassVar[bool] = False

    def __init__(self, corpus: Corpus[LabelledText], preset: Preset, resources: Resources) -> None:
        conventions = resources.continued.conventions if resources.continued else Conventions()
        self._prepare(corpus, preset, resources, conventions)
        self.architecture = replace(self.architecture, reads_documents=False)
        self._has_several = corpus.has_several_labels
        counts = corpus.label_counts()
        self._label_counts = [counts[label] for label in self.labels]
        tokens = self._tokens_of(corpus)
        if not len(tokens.words.starts):
            raise TagwrightError("every text is empty; check --text-column")
        self._ngrams = fit_nbsvm(corpus, tokens, self.labels, preset) if self.architecture.ngrams else None
        if self.architecture.encoders:
            self.trainee = self._trainee(TextDataset(corpus, tokens, self.labels, self.architecture.marks_shared_words))

    @classmethod
    def warm_start_from(cls, saved: SavedModel[ClassifierDescription], corpus: Corpus[LabelledText]) -> WarmStart:
        warm_start = super().warm_start_from(saved, corpus)
        if missing := sorted(set(saved.description.labels) - set(corpus.labels)):
            raise TagwrightError(f"the model would forget {', '.join(missing):.200}; add examples of each")
        return warm_start

    def calibration(self, trials: Sequence[Trial]) -> dict[str, Any]:
        return best_blend(trials)

    def completed(
        self, model: SavedModel[ClassifierDescription], everything: Corpus[LabelledText] | None
    ) -> SavedModel:
        if everything and self._ngrams:  # They need no dev data, and are quick to fit again.
            ngrams = fit_nbsvm(everything, self._tokens_of(everything), self.labels, self.preset)
            model = model.with_arrays(NGRAMS, ngrams)
        counts = np.array(self._label_counts)
        biases = np.array(model.description.biases) - self.preset.balance * np.log(counts / counts.mean())
        return model.described(biases=biases.tolist())

    def _tokens_of(self, corpus: Corpus[LabelledText]) -> Tokens:
        return Tokeniser(self.conventions)(corpus.texts())[0]

    def _trainee(self, data: TextDataset) -> Trainee:
        if self.architecture.is_transformer:
            return TransformerTrainee(data, self.preset, self._resources.tracer, self._loss, self._first_biases(data))
        trainee = CachedTrainee(data, self.architecture, self.preset, self._resources, self.gazetteer)
        sizes = trainee.sizes | {"labels": len(self.labels)}
        network = TextNetwork(
            self.architecture, sizes, self.preset.dropout, pairs=self.takes_pairs, multiple=self._has_several
        )
        network.verdict.output.bias.data = self._first_biases(data)
        trainee.start(network, self.labels, {HEAD_GRAPH: {"pooled": torch.zeros(3, network.verdict.width)}})
        return trainee

    def _first_biases(self, data: TextDataset) -> Tensor:
        """A network starts out by guessing each label as often as it occurs."""
        shares = (torch.tensor(self._label_counts) + 1) / (data.targets + 2)
        return shares.logit() if self._has_several else shares.log()

    def _loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        return label_loss(scores, allowed, self._has_several)

    def _own_description(self, shared_fields: dict[str, Any]) -> ClassifierDescription:
        blend = {}
        if self.trainee:
            blend[NETWORK] = 1.0
        if self._ngrams:
            blend[NGRAMS] = 1.0
        biases = [0.0] * len(self.labels)
        return ClassifierDescription(several_labels=self._has_several, blend=blend, biases=biases, **shared_fields)

    def _own_arrays(self) -> dict[str, Arrays]:
        return {NGRAMS: self._ngrams} if self._ngrams else {}

    def _parameter_counts(self) -> dict[str, int]:
        counts = super()._parameter_counts()
        if not self._ngrams:
            return counts
        return {NGRAMS: self._ngrams["weights"].size + len(self._ngrams.get("sparse_weights", ()))} | counts


class PairLearner(TextLearner):
    presets = PAIR_PRESETS
    unread_settings = (*_TAGGING_SETTINGS, "ngrams", "svm_share")
    takes_pairs = True
