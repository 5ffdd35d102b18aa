"""One run, from data that is read and checked to a saved model."""

import logging

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.review.report import report
from tagwright.runs.fitting import Fitter
from tagwright.runs.judging import LearnedNothingError, check_learned, warn_of_a_poor_estimate
from tagwright.runs.options import Options
from tagwright.runs.progress import Advance, Progress
from tagwright.runs.reports import PLOT, RESULTS, write_predictions
from tagwright.runs.run_folders import Destination
from tagwright.runs.self_training import SelfTraining, Unlabelled
from tagwright.runs.split import HELD_OUT_SHARE
from tagwright.runs.supervised import split_of, trained_on
from tagwright.runs.trained import Trained
from tagwright.tasks.loading import open_model
from tagwright.tasks.registry import AnyModel
from tagwright.tasks.scores import Scores
from tagwright.training.learner import Trial
from tagwright.training.loop import usual_threads

log = logging.getLogger(__name__)


def run(
    options: Options,
    corpus: Corpus,
    dev: Corpus | None,
    destination: Destination | None,
    on_progress: Advance | None,
    unlabelled: Unlabelled | None = None,
) -> AnyModel:
    """Train, judge the model, and save it if there is a destination."""
    trained = train_model(options, corpus, dev, destination, on_progress, unlabelled)
    model = open_model(trained.model)
    scores = trained.scores or model.evaluate(trained.corpus)
    log.info("%s: %s", _scored_on(trained).capitalize(), scores.summary())
    try:
        if trained.estimate:  # It is too rough to refuse a model by.
            warn_of_a_poor_estimate(scores)
            check_learned(model, model.evaluate(trained.corpus), trained.corpus, is_held_out=False)
        else:
            check_learned(model, scores, trained.corpus, is_held_out=trained.history.is_held_out)
    except LearnedNothingError as error:
        if destination:
            destination.discard_checkpoint()
            destination.discard_unfinished()
            log.debug("No model is saved: %s", error)
        if destination or (trained.trials and not trained.estimate):
            raise
        log.warning("Beware: %s", error)  # A try on a few examples in memory.
    if destination:
        _save(trained, scores, destination, options.threads or usual_threads())
    return model


def train_model(
    options: Options,
    corpus: Corpus,
    dev: Corpus | None,
    destination: Destination | None,
    on_progress: Advance | None,
    unlabelled: Unlabelled | None = None,
) -> Trained:
    """Only checkpoints are written."""
    share = unlabelled.held_out_share(corpus) if unlabelled else HELD_OUT_SHARE
    split = split_of(corpus, dev, options.seed, share)
    recipe = options.recipe_for(split.train)
    fitter = Fitter(destination, Progress(on_progress), options.threads or usual_threads())
    if unlabelled:
        return SelfTraining(fitter, recipe, split, unlabelled).trained()
    return trained_on(fitter, recipe, split)


def log_notes(*corpora: Corpus | None) -> None:
    """What was odd in reading them."""
    for corpus in filter(None, corpora):
        for line in corpus.notes.summary():
            log.warning(line)


def _scored_on(trained: Trained) -> str:
    if trained.estimate:
        return f"estimated by {trained.estimate}"
    return f"on the {trained.history.scored_on} data"


def _save(trained: Trained, scores: Scores, destination: Destination, threads: int) -> None:
    history, reports, sources = trained.history, destination.reports, destination.sources
    destination.write_final(trained.model)
    try:
        log.debug("Scores %s, with each example in %s\n%s", _scored_on(trained), RESULTS, report(scores))
        trials = trained.trials or [Trial(trained.model, trained.corpus)]
        judged = [(open_model(model, threads), data) for model, data in trials]
        write_predictions(judged, reports, sources, is_held_out=history.is_held_out or bool(trained.estimate))
        history.plot(reports / PLOT, scores.headline, _scored_on(trained), sources)
    except TagwrightError as error:
        raise TagwrightError(f"{error}; the model itself is saved in {destination.model}") from error
    epoch = trained.model.description.training.epoch
    which = f"the model of epoch {epoch}" if epoch else "the model"
    log.info("Saved %s to %s, and its reports to %s", which, destination.model, reports)
