"""From a request's body to a query that the model can answer, or to a refusal that quotes none of its texts."""

import msgspec
from fastapi import HTTPException

from tagwright.tasks.query import MOST_INPUTS, Parameters, Query, length_of
from tagwright.tasks.serving import ParameterError, Serving

# It builds only what `Query` names and stops at the first fault, so that odd JSON costs no more memory than texts do.
_DECODER = msgspec.json.Decoder(Query)
_LONGEST_FAULT = 100  # It may name an unknown parameter.
_MOST_QUOTES = 50 * MOST_INPUTS
_EXPECTED = f'send {{"inputs": ...}} with a text, or a list of up to {MOST_INPUTS:,} texts'


def read_query(body: bytearray, serving: Serving, max_text: int | None) -> Query:
    query = _decoded(body)
    inputs, takes_texts = query.model_inputs, serving.model.texts_per_input == 1
    if any(isinstance(given, str) != takes_texts for given in inputs):
        wanted = "texts, not pairs" if takes_texts else 'pairs, each like {"text": ..., "text_pair": ...}'
        raise HTTPException(422, f"this model takes {wanted}")
    max_text = max_text or serving.longest_text
    if any(length_of(given) > max_text for given in inputs):
        raise HTTPException(413, f"a text is over {max_text:,} characters; split it, or raise --max-text")
    try:
        serving.check(query.parameters)
    except ParameterError as error:
        raise HTTPException(422, str(error)) from None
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
