"""Training on labelled data alone."""

import logging
from typing import NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.runs.fitting import Fitter
from tagwright.runs.recipe import Recipe
from tagwright.runs.split import hold_out, is_small, small_folds
from tagwright.runs.trained import CROSS_VALIDATION, Trained, finished, verdict_of
from tagwright.tasks.registry import task_of

log = logging.getLogger(__name__)


class Split(NamedTuple):
    train: Corpus
    dev: Corpus | None
    everything: Corpus | None  # The data that dev was held out of, if it was.
    folds: list[tuple[Corpus, Corpus]]  # In place of dev, for a small corpus.

    @property
    def has_scant_dev(self) -> bool:
        return self.everything is not None and is_small(self.everything)


def split_of(corpus: Corpus, dev: Corpus | None, seed: int, share: float) -> Split:
    """Without `dev`, that `share` is held out or, of too little, there are folds."""
    everything = None
    if dev is None:
        everything = corpus
        corpus, dev = hold_out(everything, seed, share)
    if dev and not dev.labels:
        log.warning("The dev data has no labels, so it can neither choose an epoch nor measure the model.")
        split = Split(everything or corpus, None, None, [])
    elif dev:
        split = Split(corpus, dev, everything, [])
    else:
        split = Split(corpus, None, None, small_folds(corpus, seed))
    _describe(split)
    return split


def trained_on(fitter: Fitter, recipe: Recipe, split: Split) -> Trained:
    fitter.progress.stages = 1 + len(split.folds)
    fitted = fitter.fit(
        "training on all examples", recipe, split.train, split.dev, is_main=True, has_scant_dev=split.has_scant_dev
    )
    if split.dev:
        verdict = verdict_of(fitted.learner, [fitted.trial_on(split.dev)], fitter.threads)
        return finished(fitted, split.train, verdict, everything=split.everything)
    trials = [fitter.fit("training a fold", recipe, rest, None).trial_on(held) for rest, held in split.folds]
    return finished(fitted, split.train, verdict_of(fitted.learner, trials, fitter.threads), estimate=CROSS_VALIDATION)


def _describe(split: Split) -> None:
    corpus, dev = split.train, split.dev
    names = ", ".join(corpus.labels) if len(corpus.labels) <= 20 else f"{len(corpus.labels)} labels"
    task_data = task_of(corpus).data
    log.info("Training on %s (%s: %s)", task_data.size(corpus), task_data.kind(corpus), names)
    if split.folds:
        log.info("There is too little to hold out, so %d folds measure and calibrate the model.", len(split.folds))
    elif dev is None:
        log.info("There is too little to hold out, so the last epoch is kept. Pass --dev to measure the model.")
    else:
        log.info("The dev data has %s", task_data.size(dev))
        if unseen := sorted(set(dev.labels) - set(corpus.labels)):
            log.warning("Only the dev data has these labels, so they count as missed: %.500s", ", ".join(unseen))
