"""A model's results for a request, computed as they are needed, so that few are in memory at once."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from tagwright.core.spans import Span
from tagwright.engine.engine import BLOCK_WORDS
from tagwright.server.schema import Query
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.model import BATCH_CHARACTERS, Model
from tagwright.tasks.results import Frame
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.spans.locating import quoted
from tagwright.tasks.spans.model import Tagger
from tagwright.text.layout import group_runs, sections_of
from tagwright.text.tokens import Tokens


def results_for(model: Model[Any], query: Query) -> Iterator[Any]:
    """One for each input. The spans or frames of a long text are an iterator of lists, in place of one list."""
    inputs = query.model_inputs
    if isinstance(model, Classifier):
        yield from map(model.explain, inputs) if query.parameters.explain else model.predict_many(inputs)
        return
    for are_long, texts in groupby(inputs, lambda text: len(text) > BATCH_CHARACTERS):
        if are_long and isinstance(model, Tagger):
            yield from (_spans_in_parts(model, text) for text in texts)
        elif are_long and isinstance(model, RoleLabeller):
            yield from (_frames_in_parts(model, text) for text in texts)
        else:
            yield from model.predict_many(texts)


def _spans_in_parts(model: Tagger, text: str) -> Iterator[list[Span]]:
    tokens, text_starts = model.tokeniser([text])
    labels = np.array(model.labels, object)
    for part in _parts_of(tokens):
        found = model.find(part)
        for at in range(0, max(1, len(found.starts)), BLOCK_WORDS):  # One sentence may have a million spans.
            yield quoted(found.take(slice(at, at + BLOCK_WORDS)), [text], part, text_starts, labels)[0]


def _frames_in_parts(model: RoleLabeller, text: str) -> Iterator[list[Frame]]:
    tokens, text_starts = model.tokeniser([text])
    for part in _parts_of(tokens.in_parts()):  # No frame crosses the cuts of a long sentence.
        yield model.frames_in([text], part, text_starts)[0]


def _parts_of(tokens: Tokens) -> Iterator[Tokens]:
    """One text in runs of whole sentences and sections. A model sees no further, so their results are the text's."""
    as_read = tokens.in_parts()
    section_starts = as_read.sentences[sections_of(as_read, reads_documents=True)]
    places = np.flatnonzero(np.isin(tokens.sentences, section_starts))
    bounds = places[group_runs(tokens.sentences[places], BLOCK_WORDS)]
    for first, last in pairwise(bounds.tolist()):
        sentences = tokens.sentences[first : last + 1]
        words = tokens.words.take(slice(sentences[0], sentences[-1]))
        yield Tokens(words, sentences - sentences[0], np.array([0, last - first]))
