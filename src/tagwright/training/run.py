"""Training a tagger, from data to a saved model."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from statistics import fmean

import torch

from tagwright.corpus.columns import Data, Reading, as_corpus
from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError
from tagwright.metrics.report import report
from tagwright.runtime.folder import SavedModel, write_model
from tagwright.runtime.tagger import Tagger
from tagwright.text.lexicon import Lexicon
from tagwright.training.compress import build_lexicon
from tagwright.training.learner import Learner
from tagwright.training.loop import DivergedError, Schedule, fit
from tagwright.training.presets import Preset, preset_named
from tagwright.training.reports import RunFolders, logging_to, write_predictions
from tagwright.training.split import hold_out

log = logging.getLogger(__name__)

# A tag costs time with the square of their number. So many are nearly always a column of words, chosen by mistake.
MOST_LABELS = 2000


def train(
    data: Data,
    dev: Data | None = None,
    *,
    preset: str | Preset = "fast",
    vectors: Source | Sequence[Source] | Lexicon = (),
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    output: Source | None = None,
    reading: Reading | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Tagger:
    """Train on a file or on (words, tags) pairs, and return the model of the best epoch.

    Nothing is written unless `output` names the model's folder. `on_progress` is told the share that is done.
    """
    settings = preset_named(preset) if isinstance(preset, str) else preset
    _check_options(epochs, seed, threads, device)
    folders = None if output is None else RunFolders.at(output)
    corpus, dev_corpus = as_corpus(data, reading), None if dev is None else as_corpus(dev, reading)
    _check_data(corpus, dev_corpus, data if isinstance(data, str | PathLike) else None)
    with ExitStack() as stack:
        if folders:
            stack.enter_context(logging_to(folders.reports))
        stack.enter_context(_torch_settings(seed, threads))
        if dev_corpus is None:
            corpus, dev_corpus = hold_out(corpus, seed)
        _describe(corpus, dev_corpus, held_out=dev is None)
        if not isinstance(vectors, Lexicon):
            words = dict.fromkeys(word for sentence in corpus.sentences() for word in sentence.words)
            vectors = build_lexicon([vectors] if isinstance(vectors, str | PathLike) else vectors, words)
        learner = Learner(corpus, vectors, settings)
        learner.network.to(device)
        schedule = Schedule.fitting(len(learner.data), settings, epochs)
        best = None
        try:
            for best in _improvements(learner, dev_corpus, settings, schedule, seed, on_progress):
                if folders:
                    write_model(best, folders.checkpoint)
        except DivergedError:
            if best is None:
                raise TagwrightError("training diverged at once; try another --seed, or other vectors") from None
            log.warning("The loss is no longer finite, so training stops here.")
        except KeyboardInterrupt:
            if folders and best:
                log.warning("Stopped. The best model so far is in %s", folders.checkpoint)
            raise
        assert best is not None
        tagger = Tagger(best)
        if dev_corpus:
            log.debug(
                "Dev scores at epoch %d\n%s", best.config["training"]["epoch"], report(tagger.evaluate(dev_corpus))
            )
        if folders:
            _finish(tagger, dev_corpus or corpus, folders)
    return tagger


def _improvements(
    learner: Learner,
    dev: Corpus | None,
    preset: Preset,
    schedule: Schedule,
    seed: int,
    on_progress: Callable[[float], None] | None,
) -> Iterator[SavedModel]:
    """Each model that is no worse on dev than those before it. It is scored as users will run it."""
    best_score, seen, losses = 0.0, 0, []
    measure = "accuracy" if learner.tags.plain else "F1"
    for step in fit(learner.network, learner.featuriser, learner.data, preset, schedule, seed):
        seen += step.words
        losses.append(step.loss)
        if on_progress:
            on_progress(seen / (schedule.epochs * len(learner.data)))
        if not step.wants_check:
            continue
        facts = {"preset": preset.name, "seed": seed, "words": len(learner.data), "epoch": step.epoch}
        model = learner.snapshot(facts | {"epochs": schedule.epochs})
        line, score = f"Epoch {step.epoch}/{schedule.epochs}: loss {fmean(losses):.4f}", 0.0
        if dev:
            model.config["training"]["dev_score"] = score = Tagger(model).evaluate(dev).f1
            line += f", dev {measure} {100 * score:.2f}"
        log.info(line)
        losses.clear()
        if score >= best_score:
            best_score = score
            yield model


def _finish(tagger: Tagger, dev: Corpus, folders: RunFolders) -> None:
    if folders.checkpoint != folders.model:
        tagger.save(folders.model)
        shutil.rmtree(folders.checkpoint)
    write_predictions(tagger, dev, folders.reports)
    epoch = tagger.info["training"]["epoch"]
    log.info("Saved the model of epoch %d to %s, and its reports to %s", epoch, folders.model, folders.reports)


def _check_options(epochs: int | None, seed: int, threads: int | None, device: str) -> None:
    for name, value, least in [("epochs", epochs, 1), ("threads", threads, 1), ("seed", seed, 0)]:
        if value is not None and not least <= value < 2**32:
            raise TagwrightError(f"{name} must be from {least} to {2**32 - 1}, not {value}")
    if device not in ("cpu", "cuda"):
        raise TagwrightError(f"there is no device {device!r}; choose cpu or cuda")
    if device == "cuda" and not torch.cuda.is_available():
        raise TagwrightError("PyTorch finds no CUDA device here; use --device cpu")


def _check_data(corpus: Corpus, dev: Corpus | None, path: Source | None) -> None:
    labels = len(corpus.label_counts())
    if not labels:
        raise TagwrightError("every tag is O, so there is nothing to learn; check --tag-column", path)
    if labels > (most := MOST_LABELS if corpus.plain else MOST_LABELS // 4):
        raise TagwrightError(
            f"{labels:,} different labels are more than the {most:,} allowed; check --tag-column", path
        )
    if corpus.plain and labels > max(20, 0.8 * len({word for s in corpus.sentences() for word in s.words})):
        raise TagwrightError("there are nearly as many tags as words; give one word and its tag a line", path)
    if dev and dev.plain != corpus.plain:
        raise TagwrightError("only one of the training and dev data marks spans; check their tags, or pass --scheme")


def _describe(corpus: Corpus, dev: Corpus | None, *, held_out: bool) -> None:
    labels = corpus.label_counts()
    names = ", ".join(sorted(labels)) if len(labels) <= 20 else f"{len(labels)} labels"
    sizes = f"{len(corpus.sentences()):,} sentences, {corpus.word_count():,} words"
    log.info("Training on %s (%s tags: %s)", sizes, corpus.scheme, names)
    if dev is None:
        log.info("That is too little to hold any out, so the last epoch is kept. Pass --dev to measure the model.")
    elif held_out:
        log.info("Holding out %s more sentences as dev data", f"{len(dev.sentences()):,}")
    if dev and (unseen := dev.label_counts().keys() - labels.keys()):
        log.warning("Only the dev data has these labels, so they count as missed: %s", ", ".join(sorted(unseen)))


@contextmanager
def _torch_settings(seed: int, threads: int | None) -> Iterator[None]:
    """For this run alone: the caller's random state and thread count come back afterwards."""
    threads_before = torch.get_num_threads()
    # Batches are small, and more than four threads only wait for each other.
    torch.set_num_threads(threads or min(4, threads_before))
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads_before)
