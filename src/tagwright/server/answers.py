"""Results as JSON, in small pieces. A whole answer may be a hundred times the size of its request."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import UNSET
from msgspec.json import encode

from tagwright.core.spans import Span
from tagwright.io.counting import ASTRAL
from tagwright.server.schema import Entity, Label, Parameters, Query
from tagwright.tasks.results import Explanation, Frame, Prediction, Predictions

Pieces = Iterator[bytes]

_SPANS_AT_ONCE = 200


def span_answer(query: Query, results: Iterable[Any]) -> Pieces:
    """Each result is a list of spans or frames, or an iterator of such lists."""
    texts = zip(query.model_inputs, results, strict=True)
    answers = (_spans_of_text(text, result, query.parameters) for text, result in texts)
    yield from _array(answers) if isinstance(query.inputs, list) else next(answers)


def label_answer(query: Query, results: Iterable[Prediction | Explanation], is_for_hub_client: bool) -> Pieces:
    """Pipelines give one label unless `top_k` is set, and nest lists only for a list of inputs.

    The Hub's clients expect a list for each input, even a lone one, and every label unless `top_k` is set.
    """
    parameters = query.parameters
    if parameters.top_k is UNSET and not is_for_hub_client:
        yield from _array([encode(_labels(result, 1, parameters)[0])] for result in results)
        return
    top_k = None if parameters.top_k is UNSET else parameters.top_k
    lists = ([encode(_labels(result, top_k, parameters))] for result in results)
    yield from _array(lists) if is_for_hub_client or isinstance(query.inputs, list) else next(lists)


def _array(items: Iterable[Iterable[bytes]]) -> Pieces:
    yield b"["
    for number, item in enumerate(items):
        if number:
            yield b","
        yield from item
    yield b"]"


def _spans_of_text(text: str, result: list[Any] | Iterator[list[Any]], parameters: Parameters) -> Pieces:
    ignored, offset = set(parameters.ignore_labels or ()), _offsets_in(text, parameters)
    yield b"["
    separator = b""
    for part in [result] if isinstance(result, list) else result:
        for at in range(0, len(part), _SPANS_AT_ONCE):
            if entities := _entities(part[at : at + _SPANS_AT_ONCE], ignored, offset):
                yield separator + encode(entities)[1:-1]
                separator = b","
        yield b""  # So that the caller may stop between parts that have no spans.
    yield b"]"


def _entities(items: Iterable[Span | Frame], ignored: set[str], offset: Callable[[int], int]) -> list[Entity]:
    entities = []
    for item in items:
        start, end, label, score, word = item.predicate if isinstance(item, Frame) else item
        if label in ignored:
            continue
        entity: Entity = {
            "entity_group": label,
            "score": score,
            "word": word,
            "start": offset(start),
            "end": offset(end),
        }
        if isinstance(item, Frame):
            entity["arguments"] = _entities(item.arguments, ignored, offset)
        entities.append(entity)
    return entities


def _labels(result: Prediction | Explanation, top_k: int | None, parameters: Parameters) -> list[Label]:
    prediction = result.prediction if isinstance(result, Explanation) else result
    scores = prediction.scores
    first = Label(label=prediction.label, score=prediction.score)
    if isinstance(prediction, Predictions):
        first["labels"] = [Label(label=label, score=scores[label]) for label in prediction.labels]
    if isinstance(result, Explanation):
        offsets = [_offsets_in(text, parameters) for text in result.texts]
        first["evidence"] = [
            item._asdict() | {"start": offsets[item.part](item.start), "end": offsets[item.part](item.end)}
            for item in result.evidence
        ]
    others = [] if top_k == 1 else sorted(scores, key=lambda label: -scores[label])[1:top_k]
    rest: list[Label] = [{"label": label, "score": scores[label]} for label in others]
    return [first, *rest]


def _offsets_in(text: str, parameters: Parameters) -> Callable[[int], int]:
    """From an offset in code points to one in the units that the client asked for."""
    if parameters.offsets == "code-points":
        return int
    doubled = array("q", (match.start() for match in ASTRAL.finditer(text)))
    return lambda offset: offset + bisect_left(doubled, offset)
