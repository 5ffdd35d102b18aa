"""What a run's scores are worth: whether its dev data is really held out, and whether its model learned anything."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.io.shares import spread
from tagwright.tasks.model import Model
from tagwright.tasks.registry import task_of
from tagwright.tasks.scores import Scores

log = logging.getLogger(__name__)

_USUAL_OVERLAP = 0.2  # Most corpora repeat some headings and short sentences.
_SAMPLE_DOCUMENTS = 2000
_FITTED = 0.5  # From this F1 on the training data, more epochs are not what is lacking.
_DISAGREEMENT = 0.15  # The share of answers that only one of two similar models gets right.
_STANDARD_ERRORS = 1.5
_MORE_TRAINING = "raise --epochs or leave it out, add examples, or look at the data with `tagwright check`"


class LearnedNothingError(TagwrightError):
    """The trained model is of no use, and so is not saved."""


def check_dev_labels(dev: Corpus, labels: Sequence[str]) -> None:
    if set(dev.labels).isdisjoint(labels):
        ours, theirs = ", ".join(labels), ", ".join(dev.labels)
        raise TagwrightError(
            f"the dev data's labels ({theirs:.100}) are none of the training data's ({ours:.100}), so every epoch "
            "would score 0; spell them alike, or leave out --dev"
        )


def is_held_out(dev: Corpus, corpus: Corpus, *, warns: bool = True) -> bool:
    """False if every dev example is a training example too. With `warns`, it is logged if many are."""
    task_data = task_of(corpus).data
    examples = list(task_data.inputs(dev))
    shared = set(examples).intersection(task_data.inputs(corpus))
    count = sum(example in shared for example in examples)
    if warns and count == len(examples):
        log.warning("Every dev example is in the training data too, so the scores are on training data.")
    elif warns and count > _USUAL_OVERLAP * len(examples):
        share = 100 * count / len(examples)
        log.warning("%.0f%% of the dev examples are in the training data too, so the dev scores are too high.", share)
    return count < len(examples)


def chance_lead(scores: Scores) -> float:
    """How far one of two equally good models may well be ahead, on as much data as gave these scores."""
    return _STANDARD_ERRORS * math.sqrt(_DISAGREEMENT / max(1, scores.counts().gold))


def check_learned(model: Model, scores: Scores, corpus: Corpus, *, is_held_out: bool) -> None:
    """Refuse a model that gets nothing right in `scores`, or that gives one answer to all of `corpus` as well."""
    if scores.counts().gold and not scores.counts().correct:
        fit = _training_scores(model, corpus).f1
        if is_held_out and fit >= _FITTED:
            raise LearnedNothingError(
                f"the model learned nothing that holds on dev: its F1 is 0 there, and {100 * fit:.0f} on the training "
                "data; add training examples, or give --dev data that is larger and labelled in the same way"
            )
        data = "dev" if is_held_out else "training"
        raise LearnedNothingError(f"the model learned nothing: its F1 on the {data} data is 0; {_MORE_TRAINING}")
    if scores.gives_one_answer():
        on_training = _training_scores(model, corpus)
        if on_training.gives_one_answer():
            answer = "|".join(on_training.predicted)
            own_remedy = task_of(model).learner().remedy_for_one_answer
            remedy = f"{own_remedy}, {_MORE_TRAINING}" if own_remedy else _MORE_TRAINING
            raise LearnedNothingError(f"the model learned nothing: it always answers {answer!r:.100}; {remedy}")
    if scores.is_no_better_than_guessing():
        log.warning("The model is no more accurate than always answering %r.", scores.gold.most_common(1)[0][0])


def warn_of_a_poor_estimate(scores: Scores) -> None:
    if scores.is_no_better_than_guessing() or not scores.counts().correct:
        log.warning("On examples that it has not seen, the model does no better than guessing. Label some more.")


def _training_scores(model: Model[Any, Scores], corpus: Corpus) -> Scores:
    return model.evaluate(replace(corpus, examples=spread(corpus.examples, _SAMPLE_DOCUMENTS)))
