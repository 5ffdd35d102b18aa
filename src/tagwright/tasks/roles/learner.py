"""A labeller of semantic roles in training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import RoleSentence
from tagwright.core.saved_model import SavedModel
from tagwright.io.offsets import conventions_of
from tagwright.tasks.roles.dataset import RoleDataset
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.roles.presets import ROLE_PRESETS
from tagwright.tasks.spans.calibration import Outcomes, best_temperature, decoders_of
from tagwright.tasks.spans.chain_learner import ChainLearner
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.segmenting import segmented
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of
from tagwright.training.learner import Trial
from tagwright.training.presets import Preset
from tagwright.training.resources import Resources

_CALIBRATING_SENTENCES = 500  # Each temperature takes a run of the whole model.


class RoleLearner(ChainLearner):
    presets = ROLE_PRESETS
    unread_settings = (
        "pooling",
        "hidden_width",
        "balance",
        "reads_documents",
        "ngrams",
        "svm_share",
        "marks_shared_words",
    )

    def __init__(self, corpus: Corpus[RoleSentence], preset: Preset, resources: Resources) -> None:
        conventions = resources.continued.conventions if resources.continued else conventions_of(corpus)
        self._prepare(corpus, preset, resources, segmented(corpus, conventions, has_spans=False).conventions)
        self._build(RoleDataset(corpus, self.tags), has_documents=False, example_predicates=np.array([3, 5]))

    def calibration(self, trials: Sequence[Trial]) -> dict[str, Any]:
        return best_temperature(
            [_argument_outcomes(model, dev.examples[:_CALIBRATING_SENTENCES]) for model, dev in trials]
        )


def _argument_outcomes(model: SavedModel[ChainDescription], examples: Sequence[RoleSentence]) -> Outcomes:
    labeller, sentences = RoleLabeller(model), [example.words for example in examples]
    first_words = bounds_of(list(map(len, sentences)))[:-1].tolist()
    gold = {}  # By predicate. All count among the words of all sentences.
    for first, example in zip(first_words, examples, strict=True):
        for predicate, spans in example.frames:
            gold[first + predicate] = {(first + span.start, first + span.end, span.label) for span in spans}

    tokens, predicates = Tokens.of([sentences]), sorted(gold)
    found = []  # At every temperature the arguments are the same, and only their scores differ.
    for decoder in decoders_of(model):
        labeller.decoder = decoder
        found.append(labeller.find(tokens, np.array(predicates, int)))
    arguments_of_each = found[0].by_predicate(found[0].arguments.objects(labeller.label_names))
    frames = zip(predicates, arguments_of_each, strict=True)
    is_right = [span.identity in gold[predicate] for predicate, arguments in frames for span in arguments]
    return Outcomes(np.array(is_right, bool), np.array([each.arguments.scores for each in found]))
