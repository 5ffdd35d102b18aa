"""Training a tagger, from data to a saved model."""

import logging
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from statistics import fmean

import torch

from tagwright.corpus.columns import Data, Reading, as_corpus
from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source, check_exists
from tagwright.corpus.hub import HUB_PREFIX
from tagwright.errors import TagwrightError
from tagwright.metrics.report import report
from tagwright.runtime.folder import SavedModel, read_model, write_model
from tagwright.runtime.loading import BUILT_IN
from tagwright.runtime.tagger import Tagger
from tagwright.text.lexicon import Lexicon, WordTable
from tagwright.text.words import Words
from tagwright.training.calibration import calibrated
from tagwright.training.compress import build_lexicon
from tagwright.training.learner import Learner
from tagwright.training.loop import DivergedError, Schedule, fit
from tagwright.training.presets import Preset, preset_named
from tagwright.training.reports import RESULTS, RunFolders, logging_to, write_predictions
from tagwright.training.split import hold_out

log = logging.getLogger(__name__)

# A tag costs time with the square of their number. So many are nearly always a column of words, chosen by mistake.
MOST_LABELS = 2000
NO_VECTORS = "none"
# The built-in lexicon covers nearly all the common words of any English corpus, but also 85% of a Spanish one.
_POOR_COVERAGE = 0.9


@dataclass(frozen=True)
class Training:
    """The options of a run. They are checked at once."""

    preset: str | Preset = "fast"
    vectors: Source | Sequence[Source] | Lexicon | None = None  # None: start from the built-in model.
    epochs: int | None = None
    seed: int = 0
    threads: int | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        self._settings()
        for name, value, least in [("epochs", self.epochs, 1), ("threads", self.threads, 1), ("seed", self.seed, 0)]:
            if value is not None and not least <= value < 2**32:
                raise TagwrightError(f"{name} must be from {least} to {2**32 - 1}, not {value}")
        if self.device not in ("cpu", "cuda"):
            raise TagwrightError(f"there is no device {self.device!r}; choose cpu or cuda")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise TagwrightError("PyTorch finds no CUDA device here; use --device cpu")
        for source in self._sources():
            if not source.startswith(HUB_PREFIX):
                check_exists(source)

    def run(
        self,
        corpus: Corpus,
        dev: Corpus | None,
        folders: RunFolders | None,
        on_progress: Callable[[float], None] | None,
    ) -> Tagger:
        _describe(corpus, dev)
        best = None
        with torch_settings(self.seed, self.threads):
            learner = self._learner(corpus)
            learner.network.to(self.device)
            schedule = Schedule.fitting(len(learner.data), learner.preset, self.epochs)
            try:
                for model in _improvements(learner, dev, schedule, self.seed, on_progress):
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
        tagger = Tagger(calibrated(best, dev) if dev else best)
        if folders:
            _finish(tagger, dev or corpus, folders)
        return tagger

    def _settings(self) -> Preset:
        return preset_named(self.preset) if isinstance(self.preset, str) else self.preset

    def _sources(self) -> list[str]:
        if self.vectors is None or isinstance(self.vectors, Lexicon):
            return []
        sources = [self.vectors] if isinstance(self.vectors, str | PathLike) else self.vectors
        return [str(source) for source in sources if source != NO_VECTORS]

    def _learner(self, corpus: Corpus) -> Learner:
        if isinstance(self.vectors, Lexicon):
            return Learner(corpus, self.vectors, self._settings())
        words = Counter(word for sentence in corpus.sentences() for word in sentence.words)
        parent = read_model(BUILT_IN) if self.vectors is None else None
        lexicon = Lexicon.from_arrays(parent.arrays["lexicon"]) if parent else build_lexicon(self._sources(), words)
        common = [word for word, _ in words.most_common() if word.isalpha() and word == word.lower()][:2000]
        coverage = lexicon.covers(Words.of(common).plain()).mean() if common else 1
        if parent and coverage < _POOR_COVERAGE:
            log.warning(
                "The built-in English vectors cover only %.0f%% of this corpus's common words. For another language, "
                "try --vectors hf://google-bert/bert-base-multilingual-cased, or a vector file.",
                100 * coverage,
            )
        elif lexicon.tables and all(isinstance(table, WordTable) for table in lexicon.tables) and coverage < 0.5:
            log.warning("The vectors cover only %.0f%% of this corpus's common words.", 100 * coverage)
        preset = self._settings()
        if parent and coverage >= _POOR_COVERAGE:
            preset = replace(preset, learning_rate=preset.inherited_learning_rate)
        return Learner(corpus, lexicon, preset, parent)


def train(
    data: Data,
    dev: Data | None = None,
    *,
    preset: str | Preset = "fast",
    vectors: Source | Sequence[Source] | Lexicon | None = None,
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    output: Source | RunFolders | None = None,
    reading: Reading | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Tagger:
    """Train on a file or on (words, tags) pairs, and return the model of the best epoch.

    Nothing is written unless `output` names the model's folder. `on_progress` is told the share that is done.
    """
    training = Training(preset, vectors, epochs, seed, threads, device)
    folders = None if output is None else RunFolders.at(output)
    corpus, dev_corpus = as_corpus(data, reading), None if dev is None else as_corpus(dev, reading)
    _check_data(corpus, dev_corpus, data if isinstance(data, str | PathLike) else None)
    if dev_corpus is None:
        corpus, dev_corpus = hold_out(corpus, seed)
    with logging_to(folders.reports) if folders else nullcontext():
        return training.run(corpus, dev_corpus, folders, on_progress)


def _improvements(
    learner: Learner,
    dev: Corpus | None,
    schedule: Schedule,
    seed: int,
    on_progress: Callable[[float], None] | None,
) -> Iterator[SavedModel]:
    """Each model that is no worse on dev than those before it. It is scored as users will run it."""
    preset = learner.preset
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
    tagger.save(folders.model)
    if folders.checkpoint != folders.model:
        shutil.rmtree(folders.checkpoint)
    log.debug("Scores on the sentences in %s\n%s", RESULTS, report(tagger.evaluate(dev)))
    write_predictions(tagger, dev, folders.reports)
    epoch = tagger.info["training"]["epoch"]
    log.info("Saved the model of epoch %d to %s, and its reports to %s", epoch, folders.model, folders.reports)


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


def _describe(corpus: Corpus, dev: Corpus | None) -> None:
    labels = corpus.label_counts()
    names = ", ".join(sorted(labels)) if len(labels) <= 20 else f"{len(labels)} labels"
    sizes = f"{len(corpus.sentences()):,} sentences, {corpus.word_count():,} words"
    log.info("Training on %s (%s tags: %s)", sizes, corpus.scheme, names)
    if dev is None:
        log.info("That is too little to hold any out, so the last epoch is kept. Pass --dev to measure the model.")
    else:
        log.info("Choosing the best epoch on %s dev sentences", f"{len(dev.sentences()):,}")
    if dev and (unseen := dev.label_counts().keys() - labels.keys()):
        log.warning("Only the dev data has these labels, so they count as missed: %s", ", ".join(sorted(unseen)))


@contextmanager
def torch_settings(seed: int, threads: int | None) -> Iterator[None]:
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
