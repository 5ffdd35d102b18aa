"""A finished model, and the trials that say how good it is."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import msgspec

from tagwright.core.corpus import Corpus
from tagwright.core.saved_model import SavedModel
from tagwright.runs.fitting import Fitted
from tagwright.runs.history import History
from tagwright.tasks.loading import open_model
from tagwright.tasks.scores import Scores
from tagwright.training.learner import Trial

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


def finished(
    fitted: Fitted,
    corpus: Corpus,
    trials: Sequence[Trial],
    threads: int,
    *,
    everything: Corpus | None = None,
    estimate: str | None = None,
) -> Trained:
    """Calibrated in these trials. `everything` is the data that they were held out of, if the model has not seen it."""
    learner = fitted.learner
    calibration = learner.calibration(trials) if trials else {}
    model = learner.completed(fitted.model.described(**calibration), everything)
    # What is reported must come from models that have not seen the data.
    trials = [Trial(learner.completed(its.described(**calibration), None), data) for its, data in trials]
    scores = pooled_scores(trials, threads) if trials else None
    if scores and estimate:
        training = msgspec.structs.replace(model.description.training, dev_data=estimate, dev_score=scores.headline[1])
        model = model.described(training=training)
    return Trained(model, corpus, trials, scores, fitted.history, estimate if trials else None)


def pooled_scores(trials: Sequence[Trial], threads: int) -> Scores:
    each: list[Scores] = [open_model(model, threads).evaluate(data) for model, data in trials]
    return reduce(lambda total, scores: total.joined(scores), each)
