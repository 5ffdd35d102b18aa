"""Training, from data to a saved model."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.fitting.learner import Learner
from tagwright.fitting.loop import Schedule, fit
from tagwright.fitting.optimiser import DivergedError
from tagwright.io.data import Data, as_corpora, paths_of
from tagwright.io.files import Source
from tagwright.io.limits import check_trainable
from tagwright.io.model_folder import SavedModel
from tagwright.io.offsets import lost_spans, tokenised
from tagwright.io.reading import Reading
from tagwright.io.spelling import one_spelling
from tagwright.tasks.loading import open_model
from tagwright.tasks.model import Model
from tagwright.tasks.report import report, summary
from tagwright.tasks.scores import Scores
from tagwright.text.conventions import Conventions
from tagwright.training.history import History
from tagwright.training.judging import LearnedNothingError, check_dev_labels, check_learned, is_held_out
from tagwright.training.options import Options, torch_settings
from tagwright.training.reports import PLOT, RESULTS, write_predictions
from tagwright.training.run_folders import Destination, RunFolders, claiming
from tagwright.training.split import folds_of, hold_out

log = logging.getLogger(__name__)

Progress = Callable[[float], None]


class _Trained(NamedTuple):
    model: Model[Any]
    scored_model: Model[Any]  # The same, but not fitted again on its dev data.
    corpus: Corpus
    dev: Corpus | None
    history: History


def train(
    data: Data,
    dev: Data | None = None,
    *,
    task: TaskName | str | None = None,
    output: Source | RunFolders | None = None,
    reading: Reading | None = None,
    on_progress: Progress | None = None,
    **options: Any,
) -> Any:
    """Train on files or on examples in memory, and return the Tagger, RoleLabeller or Classifier of the best epoch.

    `options` are preset, vectors, epochs, seed, threads, device, config, settings, gazetteers and start_from.
    Nothing is written unless `output` names the model's folder. `on_progress` is told the share that is done.
    A model that learned nothing is an error. With neither dev data nor an output, it is only a warning.
    """
    chosen = Options(**options, encoding=reading.encoding if reading else None)
    folders = None if output is None else RunFolders.at(output)
    sources = [*paths_of(data), *paths_of(dev)]
    if folders:
        folders.check_inputs(sources, chosen)
    corpus, dev_corpus = _read(data, dev, reading, task, chosen)
    with claiming(folders, sources) if folders else nullcontext() as destination:
        for line in [*corpus.notes.summary(), *(dev_corpus.notes.summary() if dev_corpus else [])]:
            log.warning(line)
        return run(chosen, corpus, dev_corpus, destination, on_progress)


def cross_validate(
    data: Data,
    folds: int = 10,
    *,
    task: TaskName | str | None = None,
    reading: Reading | None = None,
    on_progress: Progress | None = None,
    **options: Any,
) -> list[Scores]:
    """Each fold's scores, from a model that `train` makes of the other folds. Nothing is written."""
    chosen = Options(**options, encoding=reading.encoding if reading else None)
    corpus, _ = _read(data, None, reading, task, chosen)
    scores: list[Scores] = []
    for line in corpus.notes.summary():
        log.warning(line)

    def advance(share: float) -> None:
        if on_progress:
            on_progress((len(scores) + share) / folds)

    for rest, fold in folds_of(corpus, folds, chosen.seed):
        # A fold that learned nothing counts with the score that it gets.
        scores.append(_train(chosen, rest, None, None, advance).model.evaluate(fold))
        log.info("Fold %d of %d: %s", len(scores), folds, summary(scores[-1]))
    return scores


def run(
    options: Options, corpus: Corpus, dev: Corpus | None, destination: Destination | None, on_progress: Progress | None
) -> Model[Any]:
    """On data that is read and checked. Without `dev`, some is held out."""
    trained = _train(options, corpus, dev, destination, on_progress)
    scores = trained.scored_model.evaluate(trained.dev or trained.corpus)
    log.info("On the %s data: %s", trained.history.scored_on, summary(scores))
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


def _train(
    options: Options, corpus: Corpus, dev: Corpus | None, destination: Destination | None, on_progress: Progress | None
) -> _Trained:
    everything = None if dev else corpus
    corpus, dev = (corpus, dev) if dev else hold_out(corpus, options.seed)
    if dev and not dev.labels:
        log.warning("The dev data has no labels, so it can neither choose an epoch nor measure the model.")
        corpus, dev = everything or corpus, None
    _describe(corpus, dev)
    history = History(is_held_out=dev is not None and is_held_out(dev, corpus))
    with torch_settings(options.seed, options.threads), warnings.catch_warnings():
        # cuDNN would like all weights in one block. Ours are put together at each step, from learned and fixed parts.
        warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous")
        learner, dev = options.prepare(corpus, dev)
        if dev:
            check_dev_labels(dev, learner.labels)
        best = _last_of(_improvements(learner, dev, options, history, on_progress), destination)
        calibrated = learner.calibrated(best, dev) if dev else best
        completed = learner.completed(calibrated, everything if dev else None)
        # What is reported on dev must come from a model that has not seen it.
        scored = learner.completed(calibrated, None)
    return _Trained(open_model(completed), open_model(scored), corpus, dev, history)


def _last_of(improvements: Iterator[SavedModel], destination: Destination | None) -> SavedModel:
    """Each is saved as it comes, so that the best so far outlives a mishap."""
    best = None
    try:
        for best in improvements:
            if destination and best.config["training"].get("dev_score") != 0:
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


def _read(
    data: Data, dev: Data | None, reading: Reading | None, task: TaskName | str | None, options: Options
) -> tuple[Corpus, Corpus | None]:
    parent = options.parent and options.parent.config
    has_several = bool(parent and parent.get("several_labels"))
    corpus, dev_corpus = as_corpora(
        data, dev, reading, parent["task"] if parent else task, has_several_labels=has_several
    )
    if parent:
        corpus = replace(corpus, examples=one_spelling(corpus.examples, corpus.notes, known=parent["labels"]))
    corpus = _cut(corpus, Conventions(**parent["conventions"]) if parent else None)
    check_trainable(corpus, next(iter(corpus.paths), None))
    return corpus, dev_corpus and _cut_like(dev_corpus, corpus)


def _cut_like(dev: Corpus, corpus: Corpus) -> Corpus:
    if dev.plain != corpus.plain:
        raise TagwrightError("only one of the training and dev data marks spans; check their tags, or pass --scheme")
    dev = replace(dev, examples=one_spelling(dev.examples, dev.notes, known=corpus.labels))
    is_raw = not corpus.task.labels_texts and any(document.texts for document in dev.examples)
    return _cut(dev, corpus.conventions or Conventions.learn(s.words for s in corpus.sentences())) if is_raw else dev


def _cut(corpus: Corpus, conventions: Conventions | None) -> Corpus:
    corpus = tokenised(corpus, conventions)
    for place, text in lost_spans(corpus):
        corpus.notes.add("spans that cut a word or cross sentences, whose words count as unknown", place, text)
    return corpus


def _improvements(
    learner: Learner, dev: Corpus | None, options: Options, history: History, on_progress: Progress | None
) -> Iterator[SavedModel]:
    """Each model that is no worse on dev than those before it. It is scored as users will run it."""
    preset, best_score = learner.preset, 0.0
    facts: dict[str, Any] = {"preset": preset.name, "seed": options.seed}
    if dev and not history.is_held_out:
        facts["dev_data"] = "the training data"
    if not learner.network:
        yield learner.snapshot(facts)
        return
    schedule = Schedule.fitting(learner.data.targets, preset, options.fixed_epochs)
    network = learner.network.to(options.device)
    for step in fit(network, learner.featuriser, learner.data, preset, schedule, options.seed):
        history.add(step, schedule.epochs)
        if on_progress:
            on_progress(step.progress)
        if not step.wants_check:
            continue
        model = learner.snapshot(facts | {"words": len(learner.data), "epoch": step.epoch, "epochs": schedule.epochs})
        if not model.is_finite():  # The loss would show it only at the next step, if there is one.
            raise DivergedError
        line, score = f"Epoch {step.epoch}/{schedule.epochs}: loss {history.loss_since_check():.4f}", 0.0
        if dev:
            measure, score = open_model(model).evaluate(dev).headline
            model.config["training"]["dev_score"] = history.dev_scores[step.epoch] = score
            line += f", {history.scored_on} {measure} {100 * score:.2f}"
        log.info(line)
        if score >= best_score - learner.tolerance:
            best_score = max(best_score, score)
            yield model


def _save(trained: _Trained, scores: Scores, destination: Destination) -> None:
    history, reports, sources = trained.history, destination.reports, destination.sources
    destination.write_final(trained.model.saved)
    try:
        log.debug("Scores on the %s data, which is in %s\n%s", history.scored_on, RESULTS, report(scores))
        examples = trained.dev or trained.corpus
        write_predictions(trained.scored_model, examples, reports, sources, is_held_out=history.is_held_out)
        history.plot(reports / PLOT, scores.headline, sources)
    except TagwrightError as error:
        raise TagwrightError(f"{error}; the model itself is saved in {destination.model}") from error
    epoch = trained.model.saved.config["training"].get("epoch")
    which = f"the model of epoch {epoch}" if epoch else "the model"
    log.info("Saved %s to %s, and its reports to %s", which, destination.model, reports)


def _describe(corpus: Corpus, dev: Corpus | None) -> None:
    names = ", ".join(corpus.labels) if len(corpus.labels) <= 20 else f"{len(corpus.labels)} labels"
    kind = f"{corpus.scheme} tags" if corpus.task is TaskName.TAG else corpus.task.data
    log.info("Training on %s (%s: %s)", corpus.sizes(), kind, names)
    if dev is None:
        log.info("There is too little to hold out, so the last epoch is kept. Pass --dev to measure the model.")
        return
    log.info("Choosing the best epoch on dev data of %s", dev.sizes())
    if unseen := sorted(set(dev.labels) - set(corpus.labels)):
        log.warning("Only the dev data has these labels, so they count as missed: %.500s", ", ".join(unseen))
