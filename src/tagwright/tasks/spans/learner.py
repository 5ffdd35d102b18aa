"""A tagger in training."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagwright.core.architecture import MOST_MEMBERS
from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.io.offsets import conventions_of
from tagwright.tasks.spans.calibration import best_temperature, span_outcomes
from tagwright.tasks.spans.chain_learner import ChainLearner
from tagwright.tasks.spans.dataset import TagDataset
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.partial_labels import left_open, with_own_spans
from tagwright.tasks.spans.presets import TAGGER_PRESETS
from tagwright.tasks.spans.segmenting import cut_again, segmented
from tagwright.tasks.spans.supervision import cut_between_spans
from tagwright.training.learner import Trial
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources
from tagwright.training.warm_start import WarmStart

log = logging.getLogger(__name__)


class SpanLearner(ChainLearner):
    presets = TAGGER_PRESETS
    unread_settings = ("pooling", "hidden_width", "balance", "ngrams", "svm_share", "marks_shared_words")

    def __init__(self, corpus: Corpus[TaggedDocument], preset: Preset, resources: Resources) -> None:
        self._is_frozen = bool(resources.warm_start and resources.warm_start.is_frozen)
        self._unmarked: list[str] = []  # The labels that only the continued model has.
        if resources.continued:
            conventions = resources.continued.conventions
            corpus = self._keeping_old_labels(cut_again(corpus, conventions, split=True), resources.continued)
        else:
            conventions = conventions_of(corpus)
        conventions, corpus, copies = segmented(corpus, conventions, has_spans=not corpus.plain)
        if copies > 1:  # Each epoch reads them all.
            preset = replace(preset, epochs=math.ceil(1.5 * preset.epochs / copies))
        self._prepare(corpus, preset, resources, conventions)
        data = TagDataset(cut_between_spans(corpus), self.tags)
        self._build(data, has_documents=any(len(document.sentences) > 1 for document in corpus.examples))

    @classmethod
    def warm_start_from(cls, saved: SavedModel[ChainDescription], corpus: Corpus[TaggedDocument]) -> WarmStart:
        if saved.description.plain != corpus.plain:
            raise TagwrightError("only one of the model and the data marks spans; check --tag-column")
        warm_start = super().warm_start_from(saved, corpus)
        unmarked = _unmarked_labels(saved, corpus)
        has_room = len(saved.description.architecture.encoders) < MOST_MEMBERS
        if len(unmarked) == len(saved.description.labels) and has_room:
            log.info(
                "The data has none of the model's labels, so those stay as they are, and a new part learns the rest."
            )
            return replace(warm_start, is_frozen=True)
        if unmarked:
            log.info("The data does not mark %s, so the model's own spans stand in.", ", ".join(unmarked))
        return warm_start

    def dev_data(self, dev: Corpus[TaggedDocument]) -> Corpus[TaggedDocument]:
        return left_open(cut_again(dev, self.conventions), sorted(set(self._unmarked) - set(dev.labels)))

    def calibration(self, trials: Sequence[Trial]) -> dict[str, Any]:
        if self._is_frozen:  # The old labels' scores must stay as they are.
            return {}
        return best_temperature([span_outcomes(*trial) for trial in trials])

    def _keeping_old_labels(self, corpus: Corpus[TaggedDocument], old: SavedModel) -> Corpus[TaggedDocument]:
        self._unmarked = _unmarked_labels(old, corpus)
        if not self._unmarked:
            return corpus
        if self._is_frozen:
            return left_open(corpus, self._unmarked)
        return with_own_spans(corpus, Tagger(old), self._unmarked)


def _unmarked_labels(saved: SavedModel[ChainDescription], corpus: Corpus[TaggedDocument]) -> list[str]:
    """The model's labels that the corpus does not mark. Plain tags cover every word, and so leave none unmarked."""
    return [] if corpus.plain else sorted(set(saved.description.labels) - set(corpus.labels))
