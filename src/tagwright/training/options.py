"""The options of a run, and the learner that they make of a corpus."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike

import torch

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.fitting.effects import Design, check_effects
from tagwright.fitting.learner import Learner, Resources, learner_for
from tagwright.fitting.presets import Preset, preset_named
from tagwright.fitting.settings import Settings, check_fit, configured, read_settings, setting_names
from tagwright.fitting.warm_start import Parent
from tagwright.io.files import Source, check_exists
from tagwright.io.hub import HUB_PREFIX
from tagwright.io.lexicons import build_lexicon
from tagwright.io.model_folder import SavedModel, read_model
from tagwright.io.name_lists import read_gazetteers
from tagwright.io.statistics import common_words, word_counts
from tagwright.tasks.loading import BUILT_IN, find_model
from tagwright.tasks.model import Model
from tagwright.tasks.spans.segmenting import cut_again
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon, WordTable
from tagwright.text.words import Words
from tagwright.training.continuing import continuing, left_open, with_own_spans

log = logging.getLogger(__name__)

NO_VECTORS = "none"
# The built-in lexicon covers nearly all the common words of any English corpus, but also 85% of a Spanish one.
_POOR_COVERAGE = 0.9


@dataclass(frozen=True)
class Options:
    """They are checked at once, as far as that can be done without the data."""

    preset: str | Preset | None = None  # None: that of the `config` file, or else fast.
    vectors: Source | Sequence[Source] | Lexicon | None = None  # None: the built-in model's.
    epochs: int | None = None
    seed: int = 0
    threads: int | None = None
    device: str = "cpu"
    config: Source | None = None
    settings: Settings = field(default_factory=dict)
    gazetteers: Source | Sequence[Source] = ()
    start_from: Source | Model[object] | None = None
    encoding: str | None = None  # Of the gazetteers.

    def __post_init__(self) -> None:
        self.preset_for(None)
        for name, value, least in [("epochs", self.epochs, 1), ("threads", self.threads, 1), ("seed", self.seed, 0)]:
            if value is not None and not least <= value < 2**32:
                raise TagwrightError(f"{name} must be from {least} to {2**32 - 1}, not {value}")
        if self.device not in ("cpu", "cuda"):
            raise TagwrightError(f"there is no device {self.device!r}; choose cpu or cuda")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise TagwrightError("PyTorch finds no CUDA device here; use --device cpu")
        for source in [*self._sources(), *_listed(self.gazetteers)]:
            if not source.startswith(HUB_PREFIX):
                check_exists(source)
        if self.parent and (self.preset or "preset" in self._changes or self.vectors is not None or self.gazetteers):
            raise TagwrightError("--from keeps the model's preset, vectors and gazetteers; leave those options out")
        for name in ("preset", "epochs"):
            if getattr(self, name) and name in self.settings:
                raise TagwrightError(f"{name} is given both as an option and as a setting; leave one out")
        if self._sources() and NO_VECTORS in _listed(self.vectors):  # type: ignore[arg-type]
            raise TagwrightError(f"--vectors {NO_VECTORS} cannot go with other vectors; leave one out")

    @cached_property
    def parent(self) -> SavedModel | None:
        start = self.start_from
        return None if start is None else start.saved if isinstance(start, Model) else find_model(start)

    @cached_property
    def _changes(self) -> dict[str, object]:
        return (read_settings(self.config) if self.config else {}) | dict(self.settings)

    @property
    def fixed_epochs(self) -> int | None:
        return self.epochs or (self.preset_for(None).epochs if "epochs" in self._changes else None)

    def preset_for(self, task: TaskName | None) -> Preset:
        chosen = self.preset or str(self._changes.get("preset", "fast"))
        return self._changed(preset_named(chosen, task) if isinstance(chosen, str) else chosen)

    def checked_preset(self, task: TaskName) -> Preset:
        """The preset for a new model, if every option has its effect on it."""
        preset = self.preset_for(task)
        check_fit(preset, task)
        if self.gazetteers and not preset.architecture.encoders:
            raise TagwrightError(f"the preset {preset.name} has no network to read a gazetteer; leave --gazetteer out")
        has_own_vectors = bool(self.vectors.width if isinstance(self.vectors, Lexicon) else self._sources())
        if has_own_vectors and not _reads_vectors(preset):
            raise TagwrightError(f"the preset {preset.name} reads no vectors; leave --vectors out")
        is_built_in = self.vectors is None
        self._check_effects(Design(preset, task, has_own_vectors or is_built_in, may_inherit=is_built_in))
        return preset

    def prepare(self, corpus: Corpus, dev: Corpus | None) -> tuple[Learner, Corpus | None]:
        """The learner, and the dev data as it must be scored."""
        if self.parent:
            return self._continue(self.parent, corpus, dev)
        preset = self.checked_preset(corpus.task)
        resources = Resources(name_lists=read_gazetteers(_listed(self.gazetteers), self.encoding))
        if isinstance(self.vectors, Lexicon):
            resources = replace(resources, lexicon=self.vectors)
        elif _reads_vectors(preset):
            built_in, words = read_model(BUILT_IN) if self.vectors is None else None, word_counts(corpus)
            lexicon = (
                Lexicon.from_arrays(built_in.arrays["lexicon"]) if built_in else build_lexicon(self._sources(), words)
            )
            is_covered = _check_coverage(lexicon, words, is_built_in=bool(built_in))
            parent = Parent(built_in) if built_in and preset.inherits else None
            if parent and is_covered and "learning_rate" not in self._changes:
                preset = replace(preset, learning_rate=preset.inherited_learning_rate)
            resources = replace(resources, lexicon=lexicon, parent=parent)
        learner = learner_for(corpus, preset, resources)
        return learner, dev and cut_again(dev, learner.conventions)

    def _continue(self, saved: SavedModel, corpus: Corpus, dev: Corpus | None) -> tuple[Learner, Corpus | None]:
        parent, inherited = continuing(saved, corpus)
        preset = self._changed(inherited)
        if preset.architecture != inherited.architecture:
            raise TagwrightError("--from keeps the model's architecture; leave out the settings that change it")
        lexicon = Lexicon.from_arrays(saved.arrays["lexicon"])
        self._check_effects(Design(preset, corpus.task, has_vectors=lexicon.width > 0, is_continued=True))
        corpus = cut_again(corpus, Conventions.of_model(saved.config, saved.arrays), split=True)
        marks_spans = corpus.task is TaskName.TAG and not corpus.plain
        unmarked = sorted(set(saved.config["labels"]) - set(corpus.labels)) if marks_spans else []
        if unmarked:
            corpus = left_open(corpus, unmarked) if parent.is_frozen else with_own_spans(corpus, saved, unmarked)
        learner = learner_for(corpus, preset, Resources(lexicon, parent=parent))
        if dev:
            dev = left_open(cut_again(dev, learner.conventions), sorted(set(unmarked) - set(dev.labels)))
        return learner, dev

    def _check_effects(self, design: Design) -> None:
        """Options that scripts pass to every preset alike get only a warning."""
        names = setting_names(self._changes)
        check_effects(names, design)
        if not design.preset.architecture.encoders:
            if self.fixed_epochs:
                log.warning(
                    "The preset %s is fitted at once, so the number of epochs has no effect.", design.preset.name
                )
            if self.device != "cpu":
                log.warning("The preset %s has no network, so it is fitted on the CPU.", design.preset.name)
        elif self.fixed_epochs and "least_steps" in names:
            log.warning("The number of epochs is given, so least_steps has no effect.")

    def _changed(self, preset: Preset) -> Preset:
        changes = {name: value for name, value in self._changes.items() if name != "preset"}
        return configured(preset, changes) if changes else preset

    def _sources(self) -> list[str]:
        if self.vectors is None or isinstance(self.vectors, Lexicon):
            return []
        return [source for source in _listed(self.vectors) if source != NO_VECTORS]


def _reads_vectors(preset: Preset) -> bool:
    return preset.architecture.vectors != "none" and bool(preset.architecture.encoders)


def _listed(sources: Source | Sequence[Source]) -> list[str]:
    return list(map(str, [sources] if isinstance(sources, str | PathLike) else sources))


def _check_coverage(lexicon: Lexicon, words: Counter[str], is_built_in: bool) -> bool:
    common = common_words(words)
    coverage = lexicon.covers(Words.of(common).normalised()).mean() if common else 1
    if is_built_in and coverage < _POOR_COVERAGE:
        log.warning(
            "The built-in English vectors cover only %.0f%% of this corpus's common words. For another language, "
            "try --vectors hf://google-bert/bert-base-multilingual-cased, or a vector file.",
            100 * coverage,
        )
    elif lexicon.tables and all(isinstance(table, WordTable) for table in lexicon.tables) and coverage < 0.5:
        log.warning("The vectors cover only %.0f%% of this corpus's common words.", 100 * coverage)
    return bool(coverage >= _POOR_COVERAGE)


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
