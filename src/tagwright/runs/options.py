"""The options of a run, and the recipe that they make for a corpus."""

import logging
from collections import ChainMap, Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike

import torch

from tagwright.core.architecture import TRANSFORMER
from tagwright.core.corpus import Corpus
from tagwright.core.saved_model import SavedModel
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, check_exists
from tagwright.io.hub import HUB_PREFIX
from tagwright.io.lexicons import build_lexicon
from tagwright.io.name_lists import read_gazetteers
from tagwright.io.statistics import common_words, has_english_grammar, word_counts
from tagwright.runs.recipe import Recipe
from tagwright.tasks.loading import BUILT_IN, load, read_model
from tagwright.tasks.model import Model
from tagwright.tasks.registry import TASKS, task_of
from tagwright.text.lexicon import Lexicon, WordTable
from tagwright.text.words import Words
from tagwright.training.backbones import ENGLISH_BACKBONE, MULTILINGUAL_BACKBONE
from tagwright.training.effects import Design, check_effects
from tagwright.training.learner import Learner
from tagwright.training.presets import DEFAULT_PRESET, Preset, preset_named
from tagwright.training.resources import Resources
from tagwright.training.settings import Settings, check_fit, configured, read_settings, setting_names
from tagwright.training.warm_start import WarmStart, with_inherited_rate

log = logging.getLogger(__name__)

NO_VECTORS = "none"
# The built-in lexicon covers nearly all the common words of any English corpus, but also 85% of a Spanish one.
_POOR_COVERAGE = 0.9
_POOR_COVERAGE_OF_OWN_VECTORS = 0.5

Sources = Source | Sequence[Source]
VectorSources = Sources | Lexicon


@dataclass(frozen=True)
class Options:
    """`train` describes each. They are checked at once, as far as that can be done without the data."""

    preset: str | Preset | None = None
    vectors: VectorSources | None = None
    epochs: int | None = None
    seed: int = 0
    threads: int | None = None
    device: str = "cpu"
    config: Source | None = None
    settings: Settings | None = None
    gazetteers: Sources = ()
    start_from: Source | Model | None = None
    backbone: Source | None = None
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
        for source in [*self._vector_sources(), *listed(self.gazetteers)]:
            if not source.startswith(HUB_PREFIX):
                check_exists(source)
        chooses_design = self.preset or "preset" in self._changes or self.vectors is not None or self.gazetteers
        if self.continued and chooses_design:
            raise TagwrightError("--from keeps the model's preset, vectors and gazetteers; leave those options out")
        for name in ("preset", "epochs", "backbone"):
            if getattr(self, name) and name in (self.settings or {}):
                raise TagwrightError(f"{name} is given both as an option and as a setting; leave one out")
        if self._vector_sources() and NO_VECTORS in self._vector_names():
            raise TagwrightError(f"--vectors {NO_VECTORS} cannot go with other vectors; leave one out")

    @cached_property
    def continued(self) -> Model | None:
        """The model that `start_from` names."""
        if self.start_from is None or isinstance(self.start_from, Model):
            return self.start_from
        return load(self.start_from)

    @property
    def fixed_epochs(self) -> int | None:
        """None if their number is to be fitted to the data."""
        if not self.epochs and "epochs" in self._changes:
            return self.preset_for(None).epochs
        return self.epochs

    def files(self) -> list[Source]:
        """Those that the options name, but for the model to start from."""
        config = [] if self.config is None else [self.config]
        backbone = [str(self._changes["backbone"])] if self._changes.get("backbone") else []
        return [*self._vector_sources(), *listed(self.gazetteers), *config, *backbone]

    def preset_for(self, task: TaskName | None) -> Preset:
        """With the user's settings. Without a task, it is that of the first task that has one of this name."""
        chosen = self.preset or str(self._changes.get("preset", DEFAULT_PRESET))
        if isinstance(chosen, Preset):
            return self._changed(chosen)
        if task:
            return self._changed(preset_named(chosen, TASKS[task].learner().presets, task.data))
        of_all_tasks = ChainMap(*(dict(each.learner().presets) for each in TASKS.values()))
        return self._changed(preset_named(chosen, of_all_tasks))

    def checked_preset(self, task: TaskName) -> Preset:
        """The preset for a new model, if every option has its effect on it."""
        preset, unread = self.preset_for(task), TASKS[task].learner().unread_settings
        check_fit(preset.architecture, unread)
        if self.gazetteers and (not preset.architecture.encoders or preset.architecture.is_transformer):
            raise TagwrightError(f"the preset {preset.name} cannot read a gazetteer; leave --gazetteer out")
        has_own_vectors = bool(self.vectors.width if isinstance(self.vectors, Lexicon) else self._vector_sources())
        if has_own_vectors and not _reads_vectors(preset):
            raise TagwrightError(f"the preset {preset.name} reads no vectors; leave --vectors out")
        is_built_in = self.vectors is None
        self._check_effects(Design(preset, task, unread, has_own_vectors or is_built_in, may_inherit=is_built_in))
        return preset

    def recipe_for(self, corpus: Corpus) -> Recipe:
        learner_type = task_of(corpus).learner()
        if self.continued:
            preset, resources = self._continuing(learner_type, self.continued.saved, corpus)
        else:
            preset, resources = self._beginning(corpus)
        return Recipe(learner_type, preset, resources, self.fixed_epochs, self.seed, self.device)

    def with_teacher(self, preset: str) -> tuple["Options", "Options"]:
        """The student's and the teacher's. A transformer that teaches gets the backbone, and no word's resources."""
        teacher = replace(self, preset=preset, epochs=None, config=None, settings=None, start_from=None, backbone=None)
        if preset != TRANSFORMER:
            return self, teacher
        student = self if self.preset_for(None).architecture.is_transformer else replace(self, backbone=None)
        return student, replace(teacher, backbone=self.backbone, vectors=None, gazetteers=())

    def _beginning(self, corpus: Corpus) -> tuple[Preset, Resources]:
        preset = self.checked_preset(corpus.task)
        if preset.architecture.is_transformer:
            backbone = preset.backbone or _backbone_for(corpus)
            log.info("The transformer starts from %s", backbone)
            return replace(preset, backbone=backbone), Resources()
        name_lists = read_gazetteers(listed(self.gazetteers), self.encoding)
        if isinstance(self.vectors, Lexicon):
            return preset, Resources(self.vectors, name_lists)
        if not _reads_vectors(preset):
            return preset, Resources(name_lists=name_lists)
        words = word_counts(corpus)
        if self.vectors is not None:
            return preset, Resources(_own_lexicon(self._vector_sources(), words), name_lists)

        built_in = read_model(BUILT_IN)
        lexicon = built_in.lexicon
        is_english = _is_english(lexicon, words)
        if not is_english:
            _warn_of_another_language(lexicon, words)
        if not preset.inherits:
            return preset, Resources(lexicon, name_lists)
        if is_english and "learning_rate" not in self._changes:
            preset = with_inherited_rate(preset)
        return preset, Resources(lexicon, name_lists, WarmStart(built_in))

    def _continuing(self, learner_type: type[Learner], saved: SavedModel, corpus: Corpus) -> tuple[Preset, Resources]:
        warm_start = learner_type.warm_start_from(saved, corpus)
        inherited = warm_start.continued_preset(learner_type.presets)
        preset, lexicon = self._changed(inherited), saved.lexicon
        if preset.architecture != inherited.architecture:
            raise TagwrightError("--from keeps the model's architecture; leave out the settings that change it")
        unread = learner_type.unread_settings
        self._check_effects(Design(preset, corpus.task, unread, has_vectors=lexicon.width > 0, is_continued=True))
        return preset, Resources(lexicon, warm_start=warm_start)

    def _check_effects(self, design: Design) -> None:
        """Options that scripts pass to every preset alike get only a warning."""
        names, preset = setting_names(self._changes), design.preset
        check_effects(names, design)
        if not preset.architecture.encoders:
            if self.fixed_epochs:
                log.warning("The preset %s is fitted at once, so the number of epochs has no effect.", preset.name)
            if self.device != "cpu":
                log.warning("The preset %s has no network, so it is fitted on the CPU.", preset.name)
        elif self.fixed_epochs and "least_steps" in names:
            log.warning("The number of epochs is given, so least_steps has no effect.")

    @cached_property
    def _changes(self) -> dict[str, object]:
        from_file = read_settings(self.config) if self.config else {}
        backbone = {"backbone": str(self.backbone)} if self.backbone else {}
        return from_file | dict(self.settings or {}) | backbone

    def _changed(self, preset: Preset) -> Preset:
        changes = {name: value for name, value in self._changes.items() if name != "preset"}
        return configured(preset, changes) if changes else preset

    def _vector_names(self) -> list[str]:
        return [] if self.vectors is None or isinstance(self.vectors, Lexicon) else listed(self.vectors)

    def _vector_sources(self) -> list[str]:
        return [name for name in self._vector_names() if name != NO_VECTORS]


def _reads_vectors(preset: Preset) -> bool:
    return preset.architecture.vectors != "none" and bool(preset.architecture.encoders)


def listed(sources: Sources) -> list[str]:
    if isinstance(sources, str | PathLike):
        return [str(sources)]
    return list(map(str, sources))


def _coverage(lexicon: Lexicon, words: Counter[str]) -> float:
    common = common_words(words)
    return float(lexicon.covers(Words.of(common).normalised()).mean()) if common else 1


def _own_lexicon(sources: list[str], words: Counter[str]) -> Lexicon:
    lexicon = build_lexicon(sources, words)
    has_only_whole_words = bool(lexicon.tables) and all(isinstance(table, WordTable) for table in lexicon.tables)
    coverage = _coverage(lexicon, words)
    if has_only_whole_words and coverage < _POOR_COVERAGE_OF_OWN_VECTORS:
        log.warning("The vectors cover only %.0f%% of this corpus's common words.", 100 * coverage)
    return lexicon


def _is_english(built_in: Lexicon, words: Counter[str]) -> bool:
    """A small or a noisy corpus has many rare words among its commonest, and a list of keywords has no grammar."""
    return has_english_grammar(words) or _coverage(built_in, words) >= _POOR_COVERAGE


def _warn_of_another_language(built_in: Lexicon, words: Counter[str]) -> None:
    log.warning(
        "The built-in English vectors cover only %.0f%% of this corpus's common words. For another language, "
        "try --vectors hf://google-bert/bert-base-multilingual-cased, or a vector file.",
        100 * _coverage(built_in, words),
    )


def _backbone_for(corpus: Corpus) -> str:
    return ENGLISH_BACKBONE if _is_english(read_model(BUILT_IN).lexicon, word_counts(corpus)) else MULTILINGUAL_BACKBONE
