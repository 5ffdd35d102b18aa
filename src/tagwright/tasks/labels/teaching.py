"""A teacher's classes as data to train a student on."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, labelled
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.tasks.labels.hub_teacher import HubClassifier
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.results import Prediction, Predictions, prediction_of
from tagwright.tasks.model import texts_of
from tagwright.tasks.scores import Scores
from tagwright.tasks.teaching import Committee, Teacher, Teaching, sample_of

_MOST_SHIFT = 1.5  # In log-odds. The raw text may really have other proportions than the gold data.
_SHIFTING_STEPS, _SHIFTING_RATE = 100, 0.3
_SAMPLE_CHARACTERS = 60_000
_TELLING_TEXTS = 20  # For each label. The proportions of fewer are mostly chance, so they move the biases less.


class LabelTeacher(Teacher, Protocol):
    has_several_labels: bool


class LabelCommittee(Committee):
    def __init__(self, members: Sequence[LabelTeacher]) -> None:
        if len({member.has_several_labels for member in members}) > 1:
            raise TagwrightError("some teachers give a text one label and others several; choose one kind")
        super().__init__(members)
        self.has_several_labels = members[0].has_several_labels

    def _vote(self, answers: Sequence[Prediction]) -> Prediction:
        scores = dict.fromkeys(self.labels, 0.0)
        for answer in answers:
            for label, score in answer.scores.items():
                scores[label] += score / self._voters[label]
        return prediction_of(scores, has_several=self.has_several_labels)


class LabelTeaching(Teaching[Prediction]):
    def hub_teacher(self, name: str, task: TaskName, inputs: Sequence[Any]) -> Teacher:
        return HubClassifier(name, task)

    def committee(self, members: Sequence[LabelTeacher]) -> Teacher:
        return LabelCommittee(members)

    def record(self, answer: Prediction) -> dict[str, Any]:
        """Only the labels that the text gets, and the likeliest of the others."""
        given = answer.labels
        others = (label for label in answer.scores if label not in given)
        scores = {
            label: answer.scores[label] for label in [*given, *heapq.nlargest(1, others, answer.scores.__getitem__)]
        }
        return {"scores": scores, "several_labels": isinstance(answer, Predictions)}

    def answer(self, record: dict[str, Any]) -> Prediction:
        return prediction_of(record["scores"], has_several=record["several_labels"])

    def check_agrees(self, teacher: LabelTeacher, gold: Corpus[LabelledText]) -> None:
        if gold.has_several_labels and not teacher.has_several_labels:
            raise TagwrightError("the labelled data has several labels to a text, and the teacher gives only one")

    def evened(self, teacher: Classifier, inputs: Sequence[Any], gold: Corpus[LabelledText]) -> Classifier:
        """Each label's bias moves until the text has it as often as the gold data has."""
        answers = teacher.predict_many(sample_of(inputs, _SAMPLE_CHARACTERS))
        scores = np.array([list(answer.scores.values()) for answer in answers]).clip(1e-9, 1 - 1e-9)
        logits = np.log(scores / (1 - scores) if teacher.has_several_labels else scores)
        counts = gold.label_counts()
        wanted = np.array([counts[label] for label in teacher.labels]) * len(logits) / len(gold.examples)
        shifts, most = np.zeros(len(wanted)), _MOST_SHIFT * min(1, len(logits) / (_TELLING_TEXTS * len(wanted)))
        for _ in range(_SHIFTING_STEPS):
            if teacher.has_several_labels:
                given = (logits + shifts > 0).sum(0)
            else:
                given = np.bincount((logits + shifts).argmax(1), minlength=len(wanted))
            shifts = (shifts + _SHIFTING_RATE * np.log((wanted + 1) / (given + 1))).clip(-most, most)
        biases = (shifts + teacher.saved.description.biases).tolist()
        return Classifier(teacher.saved.described(biases=biases), teacher.threads)

    def taught(
        self,
        teacher: LabelTeacher,
        inputs: Sequence[Any],
        answers: Sequence[Prediction],
        gold: Corpus[LabelledText] | None,
        share: float = 1,
    ) -> Corpus[LabelledText]:
        """The share is the surest of each label's texts, and of those that have none."""
        by_label = defaultdict(list)
        for number, answer in enumerate(answers):
            by_label[tuple(answer.labels[:1])].append(number)
        kept = []
        for numbers in by_label.values():
            numbers.sort(key=lambda number: -_sureness(answers[number]))
            kept += numbers[: math.ceil(share * len(numbers))]
        examples = [labelled(texts_of(inputs[at]), answers[at].labels, f"raw text {at + 1}") for at in sorted(kept)]
        return Corpus(examples, has_several_labels=teacher.has_several_labels)

    def agreement(self, scores: Scores, teacher: Teacher) -> tuple[str, float]:
        return scores.headline

    def _amount(self, corpus: Corpus[LabelledText]) -> int:
        return len(corpus.examples)


def _sureness(answer: Prediction) -> float:
    """With several labels to a text, that of the closest call."""
    if isinstance(answer, Predictions):
        return min(max(score, 1 - score) for score in answer.scores.values())
    return answer.score
