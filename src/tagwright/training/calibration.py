"""Making span scores mean what they say on new text."""

import logging
from dataclasses import replace

import numpy as np

from tagwright.chain.decode import Decoder, Found
from tagwright.chain.tagset import TagSet
from tagwright.corpus.examples import Corpus
from tagwright.runtime.engine import Engine
from tagwright.runtime.folder import SavedModel
from tagwright.text.words import bounds_of

log = logging.getLogger(__name__)

# With fewer mistakes on dev, there is no telling how sure the model should be.
_LEAST_MISTAKES = 10
_MOST_CELLS = 20_000_000
_TEMPERATURES = np.geomspace(0.7, 3, 22)


def calibrated(model: SavedModel, dev: Corpus) -> SavedModel:
    """With the temperature under which span scores best predict which spans are right. No tag changes."""
    tags = TagSet(model.config["labels"], plain=model.config["plain"])
    sentences, ids = dev.sentences(), {label: index for index, label in enumerate(tags.labels)}
    offsets = bounds_of([len(sentence.words) for sentence in sentences]).tolist()
    gold = {
        (offset + start, offset + end, ids.get(label))
        for offset, sentence in zip(offsets, sentences, strict=False)
        for start, end, label in sentence.chunks
    }
    blocks = Engine(model).map_scores(
        dev.tokens(), lambda *block: block if block[2] * len(tags) < _MOST_CELLS else None
    )

    def found_at(temperature: float) -> Found:
        decode = Decoder(tags, model.arrays["chain"]["transitions"], temperature)
        return Found.joined([decode(*block) for block in blocks if block])

    def surprise(temperature: float) -> float:
        probabilities = found_at(temperature).probabilities
        return float(-np.log(np.where(is_right, probabilities, 1 - probabilities).clip(1e-4)).sum())

    starts, ends, labels, _ = found_at(1)  # The spans are the same at every temperature.
    is_right = np.array(
        [span in gold for span in zip(starts.tolist(), ends.tolist(), labels.tolist(), strict=True)], bool
    )
    if (~is_right).sum() < _LEAST_MISTAKES:
        return model
    temperature = round(min(_TEMPERATURES.tolist(), key=surprise), 3)
    log.debug("Calibrated on dev: temperature %s", temperature)
    return replace(model, config=model.config | {"temperature": temperature})
