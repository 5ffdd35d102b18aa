"""A model's answers as labelled data, for people to correct."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.io.data import as_corpus
from tagwright.io.files import Source
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.io.unlabelled import inputs_in, inputs_in_any_columns
from tagwright.tasks.model import Model
from tagwright.tasks.registry import review_of


def pre_annotated(
    model: Model,
    paths: Sequence[Source],
    reading: Reading,
    choose: Callable[[Iterable[Any]], Iterable[Any]] = iter,
    *,
    is_text: bool = False,
) -> Corpus:
    """Of the raw text in these files, or of what `choose` takes of it."""
    if reading.task not in (None, model.task):
        raise TagwrightError(f"--task has no effect beside a model of {model.task.data}; leave it out")
    reading = model.input_reading(reading)
    source = Input(paths[0], reading, is_labelled=False)

    def chosen() -> Iterator[Any]:
        yield from choose(given for path in paths for given in inputs_in(source.within(path), is_text=is_text))

    corpus = review_of(model).suggestions(chosen())
    if option := reading.unused(source.used):
        raise TagwrightError(f"{option} has no effect on text that a model is to label; leave it out", paths[0])
    if not corpus.examples:
        raise TagwrightError("there is no text to label")
    return replace(corpus, paths=paths, notes=source.notes)


def labelled_inputs(model: Model, paths: Sequence[Source], reading: Reading) -> Iterator[Any]:
    """What is in these files, be they labelled data or raw text. A document's sentences also come one by one."""
    as_raw_text = model.input_reading(reading)
    for path in paths:
        try:
            corpus = as_corpus(path, Reading(reading.encoding), model.task)
        except TagwrightError:
            yield from inputs_in_any_columns(path, as_raw_text)
            continue
        for example in corpus.examples:
            sentences = [" ".join(sentence.words) for sentence in example.sentences]
            yield example.texts or sentences
            if len(sentences) > 1:
                yield from sentences
        # Only this has the user's columns, and the tasks that an annotator skipped.
        with suppress(TagwrightError):
            yield from inputs_in_any_columns(path, as_raw_text)
