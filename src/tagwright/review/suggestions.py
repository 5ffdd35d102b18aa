"""A model's answers as labelled data, for people to correct."""

from collections.abc import Sequence
from typing import Any

from tagwright.corpus.examples import Corpus, Document, Mark
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError
from tagwright.runtime.model import Model


def pre_annotated(model: Model[Any], texts: Sequence[str]) -> Corpus:
    if model.task not in (Task.TAG, Task.CLASSIFY):
        raise TagwrightError(f"annotation tools take spans and classes, not {model.task.data}; use predict")
    if not texts:
        raise TagwrightError("there is no text to label")
    documents = [
        Document(text=text, labels=result.labels, scores=[result.scores[label] for label in result.labels])
        if model.task is Task.CLASSIFY
        else Document(text=text, marks=[Mark(span.start, span.end, span.label, score=span.score) for span in result])
        for text, result in zip(texts, model.predict_many(texts), strict=True)
    ]
    scheme, has_several = getattr(model, "scheme", Corpus.scheme), model.has_several_labels
    return Corpus(documents, scheme, model.task, model.conventions, is_predicted=True, has_several_labels=has_several)
