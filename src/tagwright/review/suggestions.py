"""A model's answers as labelled data, for people to correct."""

from collections.abc import Sequence
from typing import Any

from tagwright.core.examples import Corpus, Document, Mark
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.tasks.model import Model


def pre_annotated(model: Model[Any], texts: Sequence[str]) -> Corpus:
    if model.task not in (TaskName.TAG, TaskName.CLASSIFY):
        raise TagwrightError(f"annotation tools take spans and classes, not {model.task.data}; use predict")
    if not texts:
        raise TagwrightError("there is no text to label")
    documents = [
        Document(text=text, labels=result.labels, scores=[result.scores[label] for label in result.labels])
        if model.task is TaskName.CLASSIFY
        else Document(text=text, marks=[Mark(span.start, span.end, span.label, score=span.score) for span in result])
        for text, result in zip(texts, model.predict_many(texts), strict=True)
    ]
    scheme, has_several = getattr(model, "scheme", Corpus.scheme), model.has_several_labels
    return Corpus(documents, scheme, model.task, model.conventions, is_predicted=True, has_several_labels=has_several)
