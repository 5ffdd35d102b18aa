"""A Hugging Face text-classification model that answers as a Classifier does."""

from collections.abc import Iterable, Iterator
from typing import Any

import torch
from torch import nn

from tagwright.core.task_name import TaskName
from tagwright.engine.batching import BATCH_CHARACTERS, batched
from tagwright.errors import TagwrightError
from tagwright.nn.transformer import PieceScorer
from tagwright.tasks.labels.results import Prediction, prediction_of
from tagwright.tasks.model import input_size, texts_of
from tagwright.text.words import Words, bounds_of
from tagwright.training.backbones import load_pretrained


class HubClassifier:
    """A long text's scores are the mean of its passages'."""

    def __init__(self, name: str, task: TaskName) -> None:
        """`task` says whether it is to read texts or pairs, which its files do not."""
        failure = "cannot be loaded as a teacher; choose a text-classification model with safetensors weights"
        pretrained = load_pretrained(name, "AutoModelForSequenceClassification", failure)
        self.task, self.labels = task, pretrained.outputs
        if pretrained.missing_weights or len(self.labels) < 2:
            raise TagwrightError("has no trained layer for classes; choose a text-classification model", name)
        self.has_several_labels = pretrained.network.config.problem_type == "multi_label_classification"
        self.fingerprint = pretrained.fingerprint(task)
        self._cutter, self._scorer = pretrained.cutter, PieceScorer(pretrained.network, nn.Identity()).eval()

    def predict_many(self, texts: Iterable[Any]) -> Iterator[Prediction]:
        for batch in batched(texts, input_size, BATCH_CHARACTERS):
            for row in self._probabilities(batch):
                yield prediction_of(dict(zip(self.labels, row, strict=True)), has_several=self.has_several_labels)

    @torch.inference_mode()
    def _probabilities(self, inputs: list[Any]) -> list[list[float]]:
        # It learned from text as it is written, so only spaces cut that.
        texts = [text.split() for given in inputs for text in texts_of(given)]
        words = Words.of([word for text in texts for word in text])
        passages = self._cutter.for_texts(words, bounds_of(list(map(len, texts))), len(texts) // len(inputs))
        scores = self._scorer.answers(passages)
        return (scores.sigmoid() if self.has_several_labels else scores.softmax(1)).tolist()
