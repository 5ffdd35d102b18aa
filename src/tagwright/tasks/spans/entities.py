"""Answering with entities, as Hugging Face's pipelines for token classification do. Spans and roles share it."""

from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NotRequired, TypedDict

import numpy as np
from msgspec.json import encode

from tagwright.core.schemes import OUTSIDE
from tagwright.core.spans import Span
from tagwright.engine.batching import BATCH_CHARACTERS
from tagwright.engine.cached import BLOCK_WORDS
from tagwright.tasks.model import ModelType
from tagwright.tasks.query import Parameters, Query
from tagwright.tasks.serving import Fragments, ParameterError, Serving, json_array, offsets_in, refuse
from tagwright.text.layout import group_runs, sections_of
from tagwright.text.tokens import Tokens

_SPANS_AT_ONCE = 200


class Entity(TypedDict):
    entity_group: str
    score: float
    word: str
    start: int
    end: int
    arguments: NotRequired[list["Entity"]]  # Of a predicate.


class EntityServing(Serving[ModelType]):
    """For results that are lists of things in the text. That of a long text is an iterator of such lists."""

    answer_schema = Entity
    longest_text = 2_000_000  # A model holds all of a text's tokens at once.

    def check(self, parameters: Parameters) -> None:
        cause = "this model finds spans, and that is for classifiers"
        refuse(parameters, ["top_k", "explain", "function_to_apply"], cause)
        if parameters.aggregation_strategy == "none":
            message = 'this model answers with whole spans; send "simple", or leave it out'
            raise ParameterError("aggregation_strategy", message)
        labels = self.model.labels
        if parameters.ignore_labels and not {OUTSIDE, *labels}.issuperset(parameters.ignore_labels):
            raise ParameterError("ignore_labels", f"the model lacks one of them; choose from {', '.join(labels)}")

    def results(self, query: Query) -> Iterator[Any]:
        for are_long, texts in groupby(query.model_inputs, lambda text: len(text) > BATCH_CHARACTERS):
            if are_long:
                yield from map(self._result_in_parts, texts)
            else:
                yield from self.model.predict_many(texts)

    def answer(self, query: Query, results: Iterable[Any], is_for_hub_client: bool) -> Fragments:
        texts = zip(query.model_inputs, results, strict=True)
        answers = (self._answer_for(text, result, query.parameters) for text, result in texts)
        return json_array(answers) if isinstance(query.inputs, list) else next(answers)

    @abstractmethod
    def _result_in_parts(self, text: str) -> Iterator[list[Any]]: ...

    @abstractmethod
    def _entities(
        self, items: Iterable[Any], ignored: Container[str], offset: Callable[[int], int]
    ) -> list[Entity]: ...

    def _answer_for(self, text: str, result: list[Any] | Iterator[list[Any]], parameters: Parameters) -> Fragments:
        ignored, offset = set(parameters.ignore_labels or ()), offsets_in(text, parameters)
        parts = [result] if isinstance(result, list) else result
        yield b"["
        separator = b""
        for part in parts:
            for first in range(0, len(part), _SPANS_AT_ONCE):
                if entities := self._entities(part[first : first + _SPANS_AT_ONCE], ignored, offset):
                    yield separator + encode(entities)[1:-1]  # Without the list's brackets.
                    separator = b","
            yield b""  # So that the caller may stop between parts that have no spans.
        yield b"]"


def entities_of(spans: Iterable[Span], ignored: Container[str], offset: Callable[[int], int]) -> list[Entity]:
    return [
        {"entity_group": label, "score": score, "word": text, "start": offset(start), "end": offset(end)}
        for start, end, label, score, text in spans
        if label not in ignored
    ]


def independent_parts(tokens: Tokens) -> Iterator[Tokens]:
    """One text in runs of whole sentences and sections. A model sees no further, so their results are the text's."""
    as_read = tokens.in_parts()
    section_starts = as_read.sentences[sections_of(as_read, reads_documents=True)]
    opening_sentences = np.flatnonzero(np.isin(tokens.sentences, section_starts))
    bounds = opening_sentences[group_runs(tokens.sentences[opening_sentences], BLOCK_WORDS)]
    for first, last in pairwise(bounds.tolist()):
        sentences = tokens.sentences[first : last + 1]
        words = tokens.words.take(slice(sentences[0], sentences[-1]))
        yield Tokens(words, sentences - sentences[0], np.array([0, last - first]))
