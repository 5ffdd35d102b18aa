"""A model's answers as labelled data, for people to correct."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example, LabelledText, TaggedDocument
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.io.unlabelled import texts_in
from tagwright.tasks.model import Model


def pre_annotated(model: Model[Any], paths: Sequence[Source], reading: Reading) -> Corpus:
    if reading.task not in (None, model.task):
        raise TagwrightError(f"--task has no effect beside a model of {model.task.data}; leave it out")
    reading = replace(reading, task=model.task if model.task.labels_texts else None)
    source = Input(paths[0], reading, is_labelled=False)
    texts = [text for path in paths for text in texts_in(source.within(path))]
    if option := reading.unused(source.used):
        raise TagwrightError(f"{option} has no effect on text that a model is to label; leave it out", paths[0])
    return replace(_labelled(model, texts), paths=paths, notes=source.notes)


def _labelled(model: Model[Any], texts: Sequence[str]) -> Corpus:
    if model.task not in (TaskName.TAG, TaskName.CLASSIFY):
        raise TagwrightError(f"annotation tools take spans and classes, not {model.task.data}; use predict")
    if not texts:
        raise TagwrightError("there is no text to label")
    documents: list[Example] = [
        LabelledText(text, result.labels, [result.scores[label] for label in result.labels])
        if model.task is TaskName.CLASSIFY
        else TaggedDocument(
            text=text, spans=[Span(span.start, span.end, span.label, score=span.score) for span in result]
        )
        for text, result in zip(texts, model.predict_many(texts), strict=True)
    ]
    scheme, has_several = getattr(model, "scheme", Corpus.scheme), model.has_several_labels
    return Corpus(documents, scheme, model.conventions, is_predicted=True, has_several_labels=has_several)
