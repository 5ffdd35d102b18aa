"""`train` and `cross_validate`: reading the data, and handing it to a run."""

import logging
from contextlib import nullcontext

from tagwright.core.corpus import LOST_SPANS, Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.data import as_corpora, paths_of
from tagwright.io.files import Source
from tagwright.io.given import Data
from tagwright.io.reading import Reading
from tagwright.io.spelling import spelled_like
from tagwright.runs.options import Options, Sources, VectorSources, listed
from tagwright.runs.progress import Advance
from tagwright.runs.raw_text import raw_inputs
from tagwright.runs.run import log_notes, run, train_model
from tagwright.runs.run_folders import RunFolders, claiming
from tagwright.runs.self_training import Unlabelled
from tagwright.runs.split import folds_of
from tagwright.runs.teachers import teaching_of
from tagwright.tasks.loading import open_model
from tagwright.tasks.model import Model
from tagwright.tasks.registry import AnyModel, task_of
from tagwright.tasks.scores import Scores
from tagwright.training.presets import Preset
from tagwright.training.settings import Settings

log = logging.getLogger(__name__)

_MOST_RAW_CHARACTERS = 3_000_000  # About half a million words. `distill` takes any amount.


def train(
    data: Data,
    dev: Data | None = None,
    *,
    task: TaskName | str | None = None,
    output: Source | RunFolders | None = None,
    unlabelled: Sources = (),
    teacher_preset: str | None = None,
    reading: Reading | None = None,
    preset: str | Preset | None = None,
    backbone: Source | None = None,
    vectors: VectorSources | None = None,
    gazetteers: Sources = (),
    settings: Settings | None = None,
    config: Source | None = None,
    start_from: Source | Model | None = None,
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    on_progress: Advance | None = None,
) -> AnyModel:
    """Train a model on labelled data.

    Args:
        data: A file or a folder, a list of them, or examples in memory: `(words, tags)`,
            `(text, [(start, end, label), ...])`, `(text, label or labels)` or `(text, text, label)`.
        dev: Data of the same kind, which chooses the best epoch. By default, a tenth of `data` is held out.
        task: "tag", "srl", "classify" or "pair", if the data leaves that open.
        output: The model's folder. The run's reports go beside it. Without one, nothing is written.
        unlabelled: Files of raw text, one document a line. A teacher labels it, and the model learns from that too.
        teacher_preset: The teacher's design, such as "transformer". By default the model teaches itself.
        reading: What cannot be seen from the files, such as their encoding.
        preset: A named design, such as "accurate". By default "fast", or the one that `config` names.
        backbone: The transformer's encoder: `hf://org/name` or a folder. By default, one for the corpus's language.
        vectors: Vector files, `hf://org/model` or "none". By default, those of the built-in English model.
        gazetteers: Files of known names, one a line.
        settings: Changes to the preset, such as `{"state_width": 128}`.
        config: A TOML file of such changes. `settings` override it.
        start_from: A model to go on from, or its folder. It keeps its preset, vectors and gazetteers.
        epochs: By default, fitted to the amount of data.
        seed: For every random choice in the run.
        threads: By default, the cores, up to 4.
        device: "cpu" or "cuda".
        on_progress: Is told the share of training that is done, from 0 to 1.

    Returns:
        The `Tagger`, `RoleLabeller` or `Classifier` of the best epoch.

    Raises:
        TagwrightError: For bad data or options, and if the model learned nothing. With neither dev data nor an
            output, the last is only a warning.
    """
    options = Options(
        preset=preset,
        backbone=backbone,
        vectors=vectors,
        gazetteers=gazetteers,
        settings=settings,
        config=config,
        start_from=start_from,
        epochs=epochs,
        seed=seed,
        threads=threads,
        device=device,
        encoding=reading.encoding if reading else None,
    )
    raw_files, teacher_options = listed(unlabelled), None
    if teacher_preset and not raw_files:
        raise TagwrightError("--teacher-preset has no effect without --unlabelled; leave it out")
    folders = None if output is None else RunFolders.at(output)
    sources = [*paths_of(data), *paths_of(dev), *raw_files]
    if folders:
        folders.check_inputs(sources, options)
    if teacher_preset:
        options, teacher_options = options.with_teacher(teacher_preset)
    corpus, dev_corpus = _read(data, dev, reading, task, options.continued, has_raw_text=bool(raw_files))
    raw = None
    if raw_files:
        teaching_of(corpus.task)  # Not every task has it.
        inputs = raw_inputs(raw_files, reading or Reading(), corpus.task, corpus, _MOST_RAW_CHARACTERS)
        raw = Unlabelled(inputs, teacher_options)
    with claiming(folders, sources) if folders else nullcontext() as destination:
        log_notes(corpus, dev_corpus)
        return run(options, corpus, dev_corpus, destination, on_progress, raw)


def cross_validate(
    data: Data,
    folds: int = 10,
    *,
    task: TaskName | str | None = None,
    reading: Reading | None = None,
    preset: str | Preset | None = None,
    backbone: Source | None = None,
    vectors: VectorSources | None = None,
    gazetteers: Sources = (),
    settings: Settings | None = None,
    config: Source | None = None,
    start_from: Source | Model | None = None,
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    on_progress: Advance | None = None,
) -> list[Scores]:
    """Score each of so many `folds` of the data with a model that is trained on the others. Nothing is written.

    The other arguments are those of `train`.
    """
    options = Options(
        preset=preset,
        backbone=backbone,
        vectors=vectors,
        gazetteers=gazetteers,
        settings=settings,
        config=config,
        start_from=start_from,
        epochs=epochs,
        seed=seed,
        threads=threads,
        device=device,
        encoding=reading.encoding if reading else None,
    )
    corpus, _ = _read(data, None, reading, task, options.continued)
    log_notes(corpus)
    scores: list[Scores] = []

    def advance(share_of_fold: float) -> None:
        if on_progress:
            on_progress((len(scores) + share_of_fold) / folds)

    for rest, fold in folds_of(corpus, folds, seed):
        # A fold that learned nothing counts with the score that it gets.
        scores.append(open_model(train_model(options, rest, None, None, advance).model).evaluate(fold))
        log.info("Fold %d of %d: %s", len(scores), folds, scores[-1].summary())
    return scores


def _read(
    data: Data,
    dev: Data | None,
    reading: Reading | None,
    task: TaskName | str | None,
    continued: Model | None,
    *,
    has_raw_text: bool = False,
) -> tuple[Corpus, Corpus | None]:
    """The training and the dev data, cut and checked."""
    task, several = (continued.task, continued.has_several_labels) if continued else (task, False)
    corpus, dev_corpus = as_corpora(data, dev, reading, task, has_several_labels=several, has_raw_text=has_raw_text)
    if continued:
        corpus = spelled_like(corpus, continued.labels)
    task_data = task_of(corpus).data
    corpus = task_data.cut(corpus, continued.saved.description.conventions if continued else None)
    _note_lost_spans(corpus)
    task_data.check_trainable(corpus, corpus.paths[0] if corpus.paths else None)
    if dev_corpus:
        dev_corpus = task_data.cut_dev(spelled_like(dev_corpus, corpus.labels), corpus)
        _note_lost_spans(dev_corpus)
    return corpus, dev_corpus


def _note_lost_spans(corpus: Corpus) -> None:
    for place, text in corpus.lost_spans():
        corpus.notes.add(LOST_SPANS, place, text)
