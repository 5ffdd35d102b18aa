"""The parts of the task of spans and plain tags."""

from typing import TYPE_CHECKING

from tagwright.tasks.spans.columns import ConllColumns, ConlluColumns
from tagwright.tasks.spans.data import SpanData
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.review import SpanReview
from tagwright.tasks.spans.serving import SpanServing
from tagwright.tasks.spans.spacy_docs import SpanAnnotator
from tagwright.tasks.task import Task

if TYPE_CHECKING:
    from tagwright.training.learner import Learner


def _learner() -> "type[Learner]":
    from tagwright.tasks.spans.learner import SpanLearner

    return SpanLearner


SPANS = Task(
    description=ChainDescription,
    model=Tagger,
    data=SpanData(),
    learner=_learner,
    review=SpanReview,
    serving=SpanServing,
    hub_pipeline="token-classification",
    columns={"conll": ConllColumns, "conllu": ConlluColumns},
    with_rules=Tagger.with_rules,
    spacy=SpanAnnotator,
)
