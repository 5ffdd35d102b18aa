"""The parts of the task of spans and plain tags."""

from typing import TYPE_CHECKING

from tagwright.tasks.spans.data import SpanData
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.review import SpanReview
from tagwright.tasks.spans.serving import SpanServing
from tagwright.tasks.spans.spacy_docs import SpanAnnotator
from tagwright.tasks.task import Task

if TYPE_CHECKING:
    from tagwright.tasks.columns import Layouts
    from tagwright.tasks.teaching import Teaching
    from tagwright.training.learner import Learner


def _learner() -> "type[Learner]":
    from tagwright.tasks.spans.learner import SpanLearner

    return SpanLearner


def _columns() -> "Layouts":
    from tagwright.tasks.spans.columns import ConllColumns, ConlluColumns

    return {"conll": ConllColumns, "conllu": ConlluColumns}


def _teaching() -> "Teaching":
    from tagwright.tasks.spans.teaching import SpanTeaching

    return SpanTeaching()


SPANS = Task(
    description=ChainDescription,
    model=Tagger,
    data=SpanData(),
    learner=_learner,
    review=SpanReview,
    serving=SpanServing,
    hub_pipeline="token-classification",
    columns=_columns,
    with_rules=Tagger.with_rules,
    teaching=_teaching,
    spacy=SpanAnnotator,
)
