"""Requests and answers, in the shape of Hugging Face's pipelines."""

from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from tagwright.runtime.results import Explanation, Frame, Prediction, Span

MOST_INPUTS = 10_000


class Pair(BaseModel):
    text: str
    text_pair: str


class Parameters(BaseModel):
    """For classifiers."""

    top_k: Annotated[int | None, Field(ge=1, description="If given, a list of so many labels; null for all.")] = 1
    explain: Annotated[bool, Field(description="Add the n-grams that drove the decision.")] = False


class Query(BaseModel):
    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"inputs": "Ada Lovelace was born in London."}]}
    )
    inputs: str | Pair | Annotated[list[str | Pair], Field(max_length=MOST_INPUTS, fail_fast=True)]
    parameters: Parameters = Parameters()


class Entity(TypedDict):
    entity_group: str
    score: float
    word: str
    start: int
    end: int
    arguments: NotRequired[list["Entity"]]  # Of a predicate.


class Label(TypedDict):
    label: str | None
    score: float
    labels: NotRequired[list["Label"]]  # If a text may have several.
    evidence: NotRequired[list[dict[str, Any]]]


Answer = list[Entity] | list[list[Entity]] | list[Label] | list[list[Label]]


def entity(item: Span | Frame) -> Entity:
    if isinstance(item, Frame):
        return {**entity(item.predicate), "arguments": list(map(entity, item.arguments))}
    return {"entity_group": item.label, "score": item.score, "word": item.text, "start": item.start, "end": item.end}


def labels(result: Prediction | Explanation, top_k: int | None, has_several: bool) -> list[Label]:
    prediction = result.prediction if isinstance(result, Explanation) else result
    scores = prediction.scores
    first: Label = {"label": prediction.label, "score": prediction.score}
    if has_several:
        first["labels"] = [{"label": label, "score": scores[label]} for label in prediction.labels]
    if isinstance(result, Explanation):
        first["evidence"] = [item._asdict() for item in result.evidence]
    others = [] if top_k == 1 else sorted(scores, key=lambda label: -scores[label])[1:top_k]
    return [first, *(Label(label=label, score=scores[label]) for label in others)]
