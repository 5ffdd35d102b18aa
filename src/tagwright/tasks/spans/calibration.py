"""Making the scores of spans mean what they say on new text. No tag changes."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.saved_model import SavedModel
from tagwright.core.span_arrays import SpanArrays
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.model import Tagger
from tagwright.text.words import bounds_of

log = logging.getLogger(__name__)

TEMPERATURES = np.geomspace(0.7, 3, 22)
# With fewer mistakes on dev, there is no telling how sure the model should be.
_LEAST_MISTAKES = 10
_MOST_EMISSIONS = 20_000_000


class Outcomes(NamedTuple):
    """Of the spans that a model finds in the dev data."""

    is_right: np.ndarray  # [spans]
    scores: np.ndarray  # [temperatures, spans]


def best_temperature(of_each_trial: Sequence[Outcomes]) -> dict[str, Any]:
    """The one under which the scores best predict which spans are right, as a change to a description."""
    is_right = np.concatenate([outcomes.is_right for outcomes in of_each_trial])
    scores = np.concatenate([outcomes.scores for outcomes in of_each_trial], 1)
    if (~is_right).sum() < _LEAST_MISTAKES:
        return {}
    chance_of_outcome = np.where(is_right, scores, 1 - scores)
    surprise = -np.log(chance_of_outcome.clip(1e-4)).sum(1)
    temperature = round(float(TEMPERATURES[surprise.argmin()]), 3)
    log.debug("Calibrated: temperature %s", temperature)
    return {"temperature": temperature}


def decoders_of(model: SavedModel[ChainDescription]) -> Iterator[Decoder]:
    """One for each of the `TEMPERATURES`."""
    tags, transitions = model.description.tags, model.arrays["chain"]["transitions"]
    return (Decoder(tags, transitions, temperature) for temperature in TEMPERATURES)


def span_outcomes(model: SavedModel[ChainDescription], dev: Corpus[TaggedDocument]) -> Outcomes:
    """Spans that the dev data leaves open are left out."""
    tagger, sentences = Tagger(model), dev.sentences()
    blocks = []

    def keep(emissions: np.ndarray, bounds: np.ndarray, first_word: int) -> None:
        if first_word * len(tagger.tags) < _MOST_EMISSIONS:
            blocks.append((emissions, bounds, first_word))

    tagger.map_emissions(dev.tokens(), keep)
    # At every temperature the spans are the same, and only their scores differ.
    found = [SpanArrays.joined([decode(*block) for block in blocks]) for decode in decoders_of(model)]
    spans, owners = found[0].within(bounds_of([len(sentence.words) for sentence in sentences]))
    gold = [{span.identity for span in sentence.spans} for sentence in sentences]
    placed = list(zip(spans.objects(tagger.label_names), owners.tolist(), strict=True))
    is_decided = np.array([not sentences[owner].is_open(span) for span, owner in placed], bool)
    is_right = np.array([span.identity in gold[owner] for span, owner in placed], bool)
    return Outcomes(is_right[is_decided], np.array([each.scores[is_decided] for each in found]))
