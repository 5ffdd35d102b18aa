"""From a request's body to a query that the model can answer, or to a refusal that quotes none of its texts."""

from typing import Any

import msgspec
from fastapi import HTTPException

from tagwright.core.schemes import OUTSIDE
from tagwright.core.task_name import TaskName
from tagwright.server.schema import MOST_INPUTS, Parameters, Query, length_of
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.model import Model

# It builds only what `Query` names and stops at the first fault, so that odd JSON costs no more memory than texts do.
_DECODER = msgspec.json.Decoder(Query)
# In characters. A model holds all of a text's tokens at once, and a classifier its n-grams too.
_LONGEST_TO_TAG, _LONGEST_TO_CLASSIFY = 2_000_000, 1_000_000
_FOR_CLASSIFIERS = ("top_k", "explain", "function_to_apply")
_FOR_TAGGERS = ("ignore_labels", "aggregation_strategy", "stride")
_LONGEST_FAULT = 100  # It may name an unknown parameter.
_MOST_QUOTES = 50 * MOST_INPUTS
_EXPECTED = f'send {{"inputs": ...}} with a text, or a list of up to {MOST_INPUTS:,} texts'


def read_query(body: bytearray, model: Model[Any], max_text: int | None) -> Query:
    query = _decoded(body)
    inputs, takes_pairs = query.model_inputs, model.task is TaskName.PAIR
    if any(isinstance(given, str) == takes_pairs for given in inputs):
        wanted = 'pairs, each like {"text": ..., "text_pair": ...}' if takes_pairs else "texts, not pairs"
        raise HTTPException(422, f"this model takes {wanted}")
    max_text = max_text or (_LONGEST_TO_CLASSIFY if model.task.labels_texts else _LONGEST_TO_TAG)
    if any(length_of(given) > max_text for given in inputs):
        raise HTTPException(413, f"a text is over {max_text:,} characters; split it, or raise --max-text")
    if isinstance(model, Classifier):
        _check_for_classifier(query.parameters, model)
    else:
        _check_for_tagger(query.parameters, model)
    return query


def _decoded(body: bytearray) -> Query:
    # A list's length is checked only once it is built, and millions of short strings would take 300 MB.
    if body.count(b'"') - body.count(b'\\"') > _MOST_QUOTES:
        raise HTTPException(422, _EXPECTED)
    try:
        return _DECODER.decode(body)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).rpartition(" - at `$.")
        if place.startswith("parameters"):
            known = ", ".join(Parameters.__struct_fields__)
            detail = f"{place.removesuffix('`')}: {fault[:_LONGEST_FAULT]}; the parameters are {known}"
        else:
            detail = _EXPECTED
        raise HTTPException(422, detail) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise HTTPException(400, 'Invalid JSON; send UTF-8 like {"inputs": "some text"}') from None


def _check_for_classifier(parameters: Parameters, model: Classifier) -> None:
    for name in _FOR_TAGGERS:
        if getattr(parameters, name):
            raise _refusal(name, "this model is a classifier, and that is for taggers; leave it out")
    own = "sigmoid" if model.has_several_labels else "softmax"
    if parameters.function_to_apply not in (None, "default", own):
        raise _refusal("function_to_apply", f"this model's scores are probabilities from a {own}; leave it out")


def _check_for_tagger(parameters: Parameters, model: Model[Any]) -> None:
    for name in _FOR_CLASSIFIERS:
        if getattr(parameters, name):
            raise _refusal(name, "this model finds spans, and that is for classifiers; leave it out")
    if parameters.aggregation_strategy == "none":
        raise _refusal("aggregation_strategy", 'this model answers with whole spans; send "simple", or leave it out')
    if parameters.ignore_labels and not {OUTSIDE, *model.labels}.issuperset(parameters.ignore_labels):
        raise _refusal("ignore_labels", f"the model lacks one of them; choose from {', '.join(model.labels)}")


def _refusal(parameter: str, message: str) -> HTTPException:
    return HTTPException(422, f"parameters.{parameter}: {message}")
