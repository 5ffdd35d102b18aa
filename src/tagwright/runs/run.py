"""One run, from data that is read and checked to a saved model."""

import logging
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec
import torch

from tagwright.core.corpus import Corpus
from tagwright.core.description import Training
from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.review.report import report
from tagwright.runs.history import History
from tagwright.runs.judging import LearnedNothingError, check_dev_labels, check_learned, is_held_out
from tagwright.runs.options import Options
from tagwright.runs.reports import PLOT, RESULTS, write_predictions
from tagwright.runs.run_folders import Destination
from tagwright.runs.split import hold_out
from tagwright.tasks.loading import open_model
from tagwright.tasks.registry import AnyModel, task_of
from tagwright.tasks.scores import Scores
from tagwright.training.learner import Learner
from tagwright.training.loop import Loop, Schedule, torch_settings
from tagwright.training.optimiser import DivergedError

log = logging.getLogger(__name__)

Progress = Callable[[float], None]


class Trained(NamedTuple):
    model: AnyModel
    scored_model: AnyModel  # The same, but not fitted again on its dev data.
    corpus: Corpus
    dev: Corpus | None
    history: History


def run(
    options: Options, corpus: Corpus, dev: Corpus | None, destination: Destination | None, on_progress: Progress | None
) -> AnyModel:
    """Train, judge the model, and save it if there is a destination."""
    trained = trained_on(options, corpus, dev, destination, on_progress)
    scores = trained.scored_model.evaluate(trained.dev or trained.corpus)
    log.info("On the %s data: %s", trained.history.scored_on, scores.summary())
    try:
        check_learned(trained.model, scores, trained.corpus, is_held_out=trained.history.is_held_out)
    except LearnedNothingError as error:
        if destination:
            destination.discard_checkpoint()
            log.debug("No model is saved: %s", error)
        if destination or trained.dev:
            raise
        log.warning("Beware: %s", error)  # A trial on a few examples in memory.
    if destination:
        _save(trained, scores, destination)
    return trained.model


def trained_on(
    options: Options, corpus: Corpus, dev: Corpus | None, destination: Destination | None, on_progress: Progress | None
) -> Trained:
    """Without `dev`, some is held out. Only checkpoints are written."""
    everything = None  # The data that dev was held out of.
    if dev is None:
        everything = corpus
        corpus, dev = hold_out(everything, options.seed)
    if dev and not dev.labels:
        log.warning("The dev data has no labels, so it can neither choose an epoch nor measure the model.")
        corpus, dev = everything or corpus, None
    _describe(corpus, dev)
    history = History(is_held_out=dev is not None and is_held_out(dev, corpus))
    with torch_settings(options.seed, options.threads), warnings.catch_warnings():
        # cuDNN would like all weights in one block. Ours are put together at each step, from learned and fixed parts.
        warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous")
        learner = options.learner_for(corpus)
        if dev:
            dev = learner.dev_data(dev)
            check_dev_labels(dev, learner.labels)
        best = _last_of(_improvements(learner, dev, options, history, on_progress), destination)
        calibrated = learner.calibrated(best, dev) if dev else best
        completed = learner.completed(calibrated, everything if dev else None)
        # What is reported on dev must come from a model that has not seen it.
        scored = learner.completed(calibrated, None)
    return Trained(open_model(completed), open_model(scored), corpus, dev, history)


def _last_of(improvements: Iterator[SavedModel], destination: Destination | None) -> SavedModel:
    """Each is saved as it comes, so that the best so far outlives a mishap."""
    best = None
    try:
        for best in improvements:
            if destination and best.description.training.dev_score != 0:
                destination.write_checkpoint(best)
    except DivergedError:
        if destination and destination.has_checkpoint and destination.has_earlier_model:
            kept = f"the best model so far is in {destination.checkpoint}, and {destination.model} is as it was"
            raise TagwrightError(f"the loss is no longer finite; {kept}") from None
        log.warning("The loss is no longer finite, so training stops here.")
    except KeyboardInterrupt:
        if destination and destination.has_checkpoint:
            log.warning("Stopped. The best model so far is in %s", destination.checkpoint)
        raise
    if best is None:
        raise TagwrightError("training diverged at once; try another --seed, or other vectors")
    return best


def _improvements(
    learner: Learner, dev: Corpus | None, options: Options, history: History, on_progress: Progress | None
) -> Iterator[SavedModel]:
    """Each model that is no worse on dev than those before it. It is scored as users will run it."""
    preset, best_score = learner.preset, 0.0
    dev_data = "the training data" if dev and not history.is_held_out else None
    training = Training(preset.name, int(options.seed), dev_data)
    trainee = learner.trainee
    if not trainee:
        yield learner.snapshot(training)
        return
    schedule = Schedule.fitting(trainee.data.targets, preset, options.fixed_epochs)
    trainee.network.to(options.device)
    for step in Loop(trainee, preset, schedule, options.seed).steps():
        history.add(step, schedule.epochs)
        if on_progress:
            on_progress(step.progress)
        if not step.wants_check:
            continue
        so_far = msgspec.structs.replace(
            training, words=len(trainee.data), epoch=step.epoch, epochs=int(schedule.epochs)
        )
        model = learner.snapshot(so_far)
        if not model.is_finite():  # The loss would show it only at the next step, if there is one.
            raise DivergedError
        line = f"Epoch {step.epoch}/{schedule.epochs}: loss {history.loss_since_check():.4f}"
        score = 0.0
        if dev:
            measure, score = open_model(model, torch.get_num_threads()).evaluate(dev).headline
            model = model.described(training=msgspec.structs.replace(so_far, dev_score=score))
            history.dev_scores[step.epoch] = score
            line += f", {history.scored_on} {measure} {100 * score:.2f}"
        log.info(line)
        if score >= best_score - learner.tolerance:
            best_score = max(best_score, score)
            yield model


def _save(trained: Trained, scores: Scores, destination: Destination) -> None:
    history, reports, sources = trained.history, destination.reports, destination.sources
    destination.write_final(trained.model.saved)
    try:
        log.debug("Scores on the %s data, which is in %s\n%s", history.scored_on, RESULTS, report(scores))
        examples = trained.dev or trained.corpus
        write_predictions(trained.scored_model, examples, reports, sources, is_held_out=history.is_held_out)
        history.plot(reports / PLOT, scores.headline, sources)
    except TagwrightError as error:
        raise TagwrightError(f"{error}; the model itself is saved in {destination.model}") from error
    epoch = trained.model.saved.description.training.epoch
    which = f"the model of epoch {epoch}" if epoch else "the model"
    log.info("Saved %s to %s, and its reports to %s", which, destination.model, reports)


def _describe(corpus: Corpus, dev: Corpus | None) -> None:
    names = ", ".join(corpus.labels) if len(corpus.labels) <= 20 else f"{len(corpus.labels)} labels"
    task_data = task_of(corpus).data
    log.info("Training on %s (%s: %s)", task_data.size(corpus), task_data.kind(corpus), names)
    if dev is None:
        log.info("There is too little to hold out, so the last epoch is kept. Pass --dev to measure the model.")
        return
    log.info("Choosing the best epoch on dev data of %s", task_data.size(dev))
    if unseen := sorted(set(dev.labels) - set(corpus.labels)):
        log.warning("Only the dev data has these labels, so they count as missed: %.500s", ", ".join(unseen))
