"""Serving labels, as Hugging Face's pipelines for text classification do."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from msgspec import UNSET
from msgspec.json import encode

from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.results import Explanation, Prediction, Predictions
from tagwright.tasks.query import Parameters, Query
from tagwright.tasks.serving import Fragments, ParameterError, Serving, json_array, offsets_in, refuse


class Label(TypedDict):
    label: str | None
    score: float
    labels: NotRequired[list["Label"]]  # If a text may have several.
    evidence: NotRequired[list[dict[str, Any]]]


class LabelServing(Serving[Classifier]):
    answer_schema = Label
    longest_text = 1_000_000  # A classifier holds all of a text's tokens at once, and its n-grams too.
    page_script = Path(__file__).with_name("page.js")

    def check(self, parameters: Parameters) -> None:
        cause = "this model is a classifier, and that is for taggers"
        refuse(parameters, ["ignore_labels", "aggregation_strategy", "stride"], cause)
        own = "sigmoid" if self.model.has_several_labels else "softmax"
        if parameters.function_to_apply not in (None, "default", own):
            message = f"this model's scores are probabilities from a {own}; leave it out"
            raise ParameterError("function_to_apply", message)

    def results(self, query: Query) -> Iterator[Prediction | Explanation]:
        if query.parameters.explain:
            return map(self.model.explain, query.model_inputs)
        return self.model.predict_many(query.model_inputs)

    def answer(self, query: Query, results: Iterable[Prediction | Explanation], is_for_hub_client: bool) -> Fragments:
        """Pipelines give one label unless `top_k` is set, and nest lists only for a list of inputs.

        The Hub's clients expect a list for each input, even a lone one, and every label unless `top_k` is set.
        """
        parameters = query.parameters
        if parameters.top_k is UNSET and not is_for_hub_client:
            return json_array([encode(_likeliest(result, parameters))] for result in results)
        top_k = None if parameters.top_k is UNSET else parameters.top_k
        lists = ([encode(_ranked(result, top_k, parameters))] for result in results)
        if is_for_hub_client or isinstance(query.inputs, list):
            return json_array(lists)
        (only_list,) = lists
        return iter(only_list)


def _prediction_of(result: Prediction | Explanation) -> Prediction:
    return result.prediction if isinstance(result, Explanation) else result


def _likeliest(result: Prediction | Explanation, parameters: Parameters) -> Label:
    prediction = _prediction_of(result)
    answer = Label(label=prediction.label, score=prediction.score)
    if isinstance(prediction, Predictions):
        answer["labels"] = [Label(label=label, score=prediction.scores[label]) for label in prediction.labels]
    if isinstance(result, Explanation):
        offsets = [offsets_in(text, parameters) for text in result.texts]
        answer["evidence"] = [
            item._asdict() | {"start": offsets[item.part](item.start), "end": offsets[item.part](item.end)}
            for item in result.evidence
        ]
    return answer


def _ranked(result: Prediction | Explanation, top_k: int | None, parameters: Parameters) -> list[Label]:
    scores = _prediction_of(result).scores
    others = [] if top_k == 1 else sorted(scores, key=lambda label: -scores[label])[1:top_k]
    rest: list[Label] = [{"label": label, "score": scores[label]} for label in others]
    return [_likeliest(result, parameters), *rest]
