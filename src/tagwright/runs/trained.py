"""A finished model, and the trials that say how good it is."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import msgspec

from tagwright.core.corpus import Corpus
from tagwright.core.saved_model import SavedModel
from tagwright.runs.fitting import Fitted
from tagwright.runs.history import History
from tagwright.tasks.loading import open_model
from tagwright.tasks.scores import Scores
from tagwright.training.learner import Learner, Trial

# What a model's scores were measured on, if that was not dev data that it was chosen by.
CROSS_VALIDATION = "cross-validation"
HELD_OUT_OF_A_TRIAL = "a trial run with data held out"


class Trained(NamedTuple):
    model: SavedModel
    corpus: Corpus  # What it was trained on.
    trials: Sequence[Trial]  # Of itself, or of models that were trained like it on less. There may be none.
    scores: Scores | None  # In all those trials together.
    history: History
    estimate: str | None  # If the trials are of other models, what kind they are.


class Verdict(NamedTuple):
    """What some trials say of models that are trained alike. There may be no trials."""

    calibration: dict[str, Any]
    trials: Sequence[Trial]  # Calibrated.
    scores: Scores | None  # In all of them together.


def verdict_of(learner: Learner, trials: Sequence[Trial], threads: int) -> Verdict:
    if not trials:
        return Verdict({}, [], None)
    calibration = learner.calibration(trials)
    # Completed with no more data, as what is reported must come from models that have not seen it.
    trials = [Trial(learner.completed(model.described(**calibration), None), data) for model, data in trials]
    each: list[Scores] = [open_model(model, threads).evaluate(data) for model, data in trials]
    return Verdict(calibration, trials, reduce(lambda total, scores: total.joined(scores), each))


def finished(
    fitted: Fitted, corpus: Corpus, verdict: Verdict, *, everything: Corpus | None = None, estimate: str | None = None
) -> Trained:
    """`everything` is the data that the verdict's was held out of, if the model has not seen it."""
    calibration, trials, scores = verdict
    model = fitted.learner.completed(fitted.model.described(**calibration), everything)
    if scores and estimate:
        training = msgspec.structs.replace(model.description.training, dev_data=estimate, dev_score=scores.headline[1])
        model = model.described(training=training)
    return Trained(model, corpus, trials, scores, fitted.history, estimate if trials else None)
