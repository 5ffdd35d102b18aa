"""A model's results for a request, computed as they are needed, so that few are in memory at once."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from tagwright.runtime.classifier import Classifier
from tagwright.runtime.engine import BLOCK_WORDS
from tagwright.runtime.model import BATCH_CHARACTERS, Model
from tagwright.runtime.roles import RoleLabeller
from tagwright.runtime.tagger import Tagger
from tagwright.server.schema import Query
from tagwright.text.layout import group_runs, sections_of
from tagwright.text.tokens import Tokens


def results_for(model: Model[Any], query: Query) -> Iterator[Any]:
    """One for each input. The spans or frames of a long text are an iterator of lists, in place of one list."""
    inputs = query.model_inputs
    if isinstance(model, Classifier):
        yield from map(model.explain, inputs) if query.parameters.explain else model.predict_many(inputs)
        return
    assert isinstance(model, Tagger | RoleLabeller)
    for are_long, texts in groupby(inputs, lambda text: len(text) > BATCH_CHARACTERS):
        if are_long:
            yield from (_in_parts(model, text) for text in texts)
        else:
            yield from model.predict_many(texts)


def _in_parts(model: Tagger | RoleLabeller, text: str) -> Iterator[list[Any]]:
    """A network sees no further than a section, so parts made of whole sections give the whole text's result."""
    results_of = model._spans if isinstance(model, Tagger) else model._frames
    tokens, text_starts = model.tokeniser([text])
    sections = sections_of(tokens, reads_documents=True)
    parts = sections[group_runs(tokens.sentences[sections], BLOCK_WORDS)]
    for first, last in pairwise(parts.tolist()):
        sentences = tokens.sentences[first : last + 1]
        words = tokens.words.take(slice(sentences[0], sentences[-1]))
        part = Tokens(words, sentences - sentences[0], np.array([0, last - first]))
        yield results_of([text], part, text_starts)[0]
