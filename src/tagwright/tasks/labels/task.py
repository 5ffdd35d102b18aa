"""The parts of the tasks of labelling texts, and pairs of texts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tagwright.tasks.labels.data import LabelData
from tagwright.tasks.labels.description import ClassifierDescription
from tagwright.tasks.labels.explainer import Explainer
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.review import LabelReview
from tagwright.tasks.labels.serving import LabelServing
from tagwright.tasks.labels.spacy_docs import LabelAnnotator
from tagwright.tasks.task import Task

if TYPE_CHECKING:
    from tagwright.tasks.teaching import Teaching
    from tagwright.training.learner import Learner


def _text_learner() -> "type[Learner]":
    from tagwright.tasks.labels.learner import TextLearner

    return TextLearner


def _pair_learner() -> "type[Learner]":
    from tagwright.tasks.labels.learner import PairLearner

    return PairLearner


def _teaching() -> "Teaching":
    from tagwright.tasks.labels.teaching import LabelTeaching

    return LabelTeaching()


TEXTS = Task(
    description=ClassifierDescription,
    model=Classifier,
    data=LabelData("texts"),
    learner=_text_learner,
    review=LabelReview,
    serving=LabelServing,
    hub_pipeline="text-classification",
    explainer=Explainer,
    teaching=_teaching,
    spacy=LabelAnnotator,
)
PAIRS = replace(TEXTS, data=LabelData("pairs"), learner=_pair_learner, spacy=None)
