"""A model's answers as labelled data, for people to correct."""

from collections.abc import Sequence
from dataclasses import replace

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.io.unlabelled import inputs_in
from tagwright.tasks.model import Model
from tagwright.tasks.registry import review_of


def pre_annotated(model: Model, paths: Sequence[Source], reading: Reading) -> Corpus:
    """Of the raw text in these files."""
    if reading.task not in (None, model.task):
        raise TagwrightError(f"--task has no effect beside a model of {model.task.data}; leave it out")
    reading = model.input_reading(reading)
    source = Input(paths[0], reading, is_labelled=False)
    corpus = review_of(model).suggestions(text for path in paths for text in inputs_in(source.within(path)))
    if option := reading.unused(source.used):
        raise TagwrightError(f"{option} has no effect on text that a model is to label; leave it out", paths[0])
    if not corpus.examples:
        raise TagwrightError("there is no text to label")
    return replace(corpus, paths=paths, notes=source.notes)
