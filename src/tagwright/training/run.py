"""Training, from data to a saved model."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from typing import Any

from tagwright.corpus.data import Data, as_corpus
from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.corpus.limits import check_trainable
from tagwright.corpus.mending import one_spelling
from tagwright.corpus.offsets import lost_marks, tokenised
from tagwright.corpus.reading import Reading, Task
from tagwright.errors import TagwrightError
from tagwright.metrics.report import report, summary
from tagwright.metrics.scores import Scores
from tagwright.runtime.folder import SavedModel, write_model
from tagwright.runtime.loading import open_model
from tagwright.runtime.model import Model
from tagwright.text.conventions import Conventions
from tagwright.training.history import History
from tagwright.training.learner import Learner
from tagwright.training.loop import Schedule, fit
from tagwright.training.optimiser import DivergedError
from tagwright.training.options import Options, torch_settings
from tagwright.training.reports import PLOT, RESULTS, RunFolders, logging_to, write_predictions
from tagwright.training.split import folds_of, hold_out

log = logging.getLogger(__name__)

Progress = Callable[[float], None]


def train(
    data: Data,
    dev: Data | None = None,
    *,
    task: Task | str | None = None,
    output: Source | RunFolders | None = None,
    reading: Reading | None = None,
    on_progress: Progress | None = None,
    **options: Any,
) -> Any:
    """Train on a file or on examples in memory, and return the Tagger, RoleLabeller or Classifier of the best epoch.

    `options` are preset, vectors, epochs, seed, threads, device, config, settings, gazetteers and start_from.
    Nothing is written unless `output` names the model's folder. `on_progress` is told the share that is done.
    """
    chosen = Options(**options, encoding=reading.encoding if reading else None)
    folders = None if output is None else RunFolders.at(output)
    corpus = _read(data, reading, task, chosen)
    dev_corpus = None if dev is None else _read_dev(dev, reading, corpus)
    with logging_to(folders.reports) if folders else nullcontext():
        for line in [*corpus.notes.summary(), *(dev_corpus.notes.summary() if dev_corpus else [])]:
            log.warning(line)
        return run(chosen, corpus, dev_corpus, folders, on_progress)


def cross_validate(
    data: Data,
    folds: int = 10,
    *,
    task: Task | str | None = None,
    reading: Reading | None = None,
    on_progress: Progress | None = None,
    **options: Any,
) -> list[Scores]:
    """Each fold's scores, from a model that `train` makes of the other folds. Nothing is written."""
    chosen = Options(**options, encoding=reading.encoding if reading else None)
    corpus, scores = _read(data, reading, task, chosen), list[Scores]()
    for line in corpus.notes.summary():
        log.warning(line)

    def advance(share: float) -> None:
        if on_progress:
            on_progress((len(scores) + share) / folds)

    for rest, fold in folds_of(corpus, folds, chosen.seed):
        scores.append(run(chosen, rest, None, None, advance).evaluate(fold))
        log.info("Fold %d of %d: %s", len(scores), folds, summary(scores[-1]))
    return scores


def run(
    options: Options, corpus: Corpus, dev: Corpus | None, folders: RunFolders | None, on_progress: Progress | None
) -> Model[Any]:
    """On data that is read and checked. Without `dev`, some is held out."""
    everything = None if dev else corpus
    corpus, dev = (corpus, dev) if dev else hold_out(corpus, options.seed)
    _describe(corpus, dev)
    history, best = History(), None
    with torch_settings(options.seed, options.threads):
        learner, dev = options.prepare(corpus, dev)
        try:
            for model in _improvements(learner, dev, options, history, on_progress):
                if folders:
                    write_model(model, folders.checkpoint)
                best = model
        except DivergedError:
            if best and folders and folders.checkpoint != folders.model:
                kept = f"the best model so far is in {folders.checkpoint}, and {folders.model} is as it was"
                raise TagwrightError(f"the loss is no longer finite; {kept}") from None
            log.warning("The loss is no longer finite, so training stops here.")
        except KeyboardInterrupt:
            if folders and best:
                log.warning("Stopped. The best model so far is in %s", folders.checkpoint)
            raise
        if best is None:
            raise TagwrightError("training diverged at once; try another --seed, or other vectors")
        # What is reported on dev must come from a model that has not seen it.
        checked = learner.calibrated(best, dev) if dev else best
        trained = open_model(learner.completed(checked, everything if dev else None))
    if folders:
        _finish(trained, open_model(checked), dev or corpus, history, folders)
    return trained


def _read(data: Data, reading: Reading | None, task: Task | str | None, options: Options) -> Corpus:
    parent = options.parent and options.parent.config
    corpus = as_corpus(data, reading, parent["task"] if parent else task)
    if parent:
        corpus = replace(corpus, documents=one_spelling(corpus.documents, corpus.notes, known=parent["labels"]))
    corpus = _cut(corpus, Conventions(**parent["conventions"]) if parent else None)
    check_trainable(corpus, data if isinstance(data, str | PathLike) else None)
    return corpus


def _read_dev(data: Data, reading: Reading | None, corpus: Corpus) -> Corpus:
    dev = as_corpus(data, reading, corpus.task)
    if dev.plain != corpus.plain:
        raise TagwrightError("only one of the training and dev data marks spans; check their tags, or pass --scheme")
    dev = replace(dev, documents=one_spelling(dev.documents, dev.notes, known=corpus.labels))
    is_raw = not corpus.task.labels_texts and dev.documents[0].text is not None
    return _cut(dev, corpus.conventions or Conventions.learn(s.words for s in corpus.sentences())) if is_raw else dev


def _cut(corpus: Corpus, conventions: Conventions | None) -> Corpus:
    corpus = tokenised(corpus, conventions)
    for place, text in lost_marks(corpus):
        corpus.notes.add("spans that cut a word or cross sentences, whose words count as unknown", place, text)
    return corpus


def _improvements(
    learner: Learner, dev: Corpus | None, options: Options, history: History, on_progress: Progress | None
) -> Iterator[SavedModel]:
    """Each model that is no worse on dev than those before it. It is scored as users will run it."""
    preset, best_score = learner.preset, 0.0
    facts: dict[str, Any] = {"preset": preset.name, "seed": options.seed}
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
        line, score = f"Epoch {step.epoch}/{schedule.epochs}: loss {history.loss_since_check():.4f}", 0.0
        if dev:
            measure, score = open_model(model).evaluate(dev).headline
            model.config["training"]["dev_score"] = history.dev_scores[step.epoch] = score
            line += f", dev {measure} {100 * score:.2f}"
        log.info(line)
        if score >= best_score - learner.tolerance:
            best_score = max(best_score, score)
            yield model


def _finish(trained: Model[Any], checked: Model[Any], dev: Corpus, history: History, folders: RunFolders) -> None:
    trained.save(folders.model)
    if folders.checkpoint != folders.model:
        shutil.rmtree(folders.checkpoint)
    scores = checked.evaluate(dev)
    log.debug("Scores on the examples in %s\n%s", RESULTS, report(scores))
    write_predictions(checked, dev, folders.reports)
    history.plot(folders.reports / PLOT, scores.headline)
    epoch = trained.saved.config["training"].get("epoch")
    which = f"the model of epoch {epoch}" if epoch else f"the model ({summary(scores)})"
    log.info("Saved %s to %s, and its reports to %s", which, folders.model, folders.reports)


def _describe(corpus: Corpus, dev: Corpus | None) -> None:
    names = ", ".join(corpus.labels) if len(corpus.labels) <= 20 else f"{len(corpus.labels)} labels"
    kind = f"{corpus.scheme} tags" if corpus.task is Task.TAG else corpus.task.data
    log.info("Training on %s (%s: %s)", corpus.sizes(), kind, names)
    if dev is None:
        log.info("That is too little to hold any out, so the last epoch is kept. Pass --dev to measure the model.")
        return
    log.info("Choosing the best epoch on dev data of %s", dev.sizes())
    if unseen := sorted(set(dev.labels) - set(corpus.labels)):
        log.warning("Only the dev data has these labels, so they count as missed: %.500s", ", ".join(unseen))
