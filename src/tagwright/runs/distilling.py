"""Training a fast student on a slow teacher's labels."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import batched
from tagwright.errors import TagwrightError
from tagwright.io.data import as_corpora, paths_of
from tagwright.io.files import Source
from tagwright.io.given import Data
from tagwright.io.guards import check_distinct
from tagwright.io.reading import Reading
from tagwright.io.spelling import spelled_like
from tagwright.runs.labelling import label_texts
from tagwright.runs.options import Options, Sources, VectorSources
from tagwright.runs.progress import Progress
from tagwright.runs.raw_text import raw_inputs
from tagwright.runs.run import log_notes, run
from tagwright.runs.run_folders import RunFolders, claiming
from tagwright.runs.split import hold_out
from tagwright.runs.teachers import load_teacher, teacher_task, teaching_of
from tagwright.tasks.loading import open_model
from tagwright.tasks.model import Model, input_size
from tagwright.tasks.registry import TASKS, AnyModel
from tagwright.tasks.teaching import Teacher
from tagwright.training.loop import torch_settings, usual_threads
from tagwright.training.presets import Preset
from tagwright.training.settings import Settings

log = logging.getLogger(__name__)

LABELS = "labels.jsonl"
_TIMED_CHARACTERS = 10_000


class Distilled(NamedTuple):
    student: AnyModel
    agreement: float | None  # F1 or accuracy against the teacher on unseen text; None if there is too little.
    speed_up: float  # How many times as fast as the teacher the student is.


def distill(
    texts: Sequence[Source],
    teachers: Sequence[str],
    output: Source | RunFolders,
    *,
    gold: Data | None = None,
    dev: Data | None = None,
    labels: Source | None = None,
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
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
) -> Distilled:
    """Label raw text with a slow teacher, and train a fast student on it.

    Args:
        texts: Files of raw text, one document a line.
        teachers: Folders or `hf://org/name`, each of a tagger or a classifier, from Tagwright or from Hugging Face.
            Several vote.
        output: The student's folder. The run's reports go beside it.
        gold: Labelled data to train on too.
        dev: Labelled data that chooses the best epoch. By default, a tenth of `gold` or of the text is held out.
        labels: The file that keeps the teacher's labels, from which a second call goes on. By default it is among
            the reports.
        reading: What cannot be seen from the files, such as their encoding.
        on_progress: Is told the stage, "Labelling" or "Training", and the share of it that is done.

    The other arguments are those of `train`.

    Returns:
        The student, its agreement with the teacher, and how much faster it is.
    """
    if isinstance(texts, str) or isinstance(teachers, str):
        raise TypeError("distill takes a list of files and a list of teachers, not a string")
    if not teachers:
        raise TagwrightError("name a teacher: hf://org/name, or a model's folder")
    # Everything that can be refused is, before hours of labelling.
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
    folders, reading = RunFolders.at(output), reading or Reading()
    labels_file = Path(labels) if labels else folders.reports / LABELS
    sources = [*texts, *paths_of(gold), *paths_of(dev)]
    folders.check_inputs([*sources, *teachers, labels_file], options)
    check_distinct(labels_file, [*sources, *teachers, *options.files()])
    task = TaskName(reading.task or teacher_task(str(teachers[0])))
    teaching = teaching_of(task)
    if not options.continued:
        options.checked_preset(task)
    gold_corpus, dev_corpus = _labelled(gold, dev, reading, task)
    inputs = raw_inputs(texts, reading, task, gold_corpus or dev_corpus)
    threads = threads or usual_threads()
    teacher = load_teacher(teachers, threads, inputs, task)
    gold_corpus, dev_corpus = _in_terms_of(teacher, gold_corpus), _in_terms_of(teacher, dev_corpus)

    with claiming(folders, sources) as destination, torch_settings(seed, threads):
        log_notes(gold_corpus, dev_corpus)
        if gold_corpus:
            _warn_of_lone_labels(teacher, gold_corpus)
        advance = Progress(partial(on_progress, "Labelling")).stage("labelling the text")
        answers = label_texts(teacher, inputs, labels_file, advance, texts)
        taught = teaching.taught(teacher, inputs, answers, gold_corpus)
        if not taught.labels:
            raise TagwrightError("the teacher found nothing in this text, so there is nothing to learn")
        taught, held = hold_out(taught, seed)
        if gold_corpus and not dev_corpus:
            gold_corpus, dev_corpus = hold_out(gold_corpus, seed)
        if gold_corpus:
            # With no dev data, training measures itself on a part of the mix, which must hold no copies.
            repeats = teaching.gold_repeats(taught, gold_corpus) if dev_corpus or held else 1
            taught = teaching.mixed(taught, gold_corpus, teacher.labels, repeats)
        TASKS[task].data.check_trainable(taught, None)
        student = run(options, taught, dev_corpus or held, destination, partial(on_progress, "Training"))
        return _measured(student, teacher, held, inputs, threads)


def _labelled(
    gold: Data | None, dev: Data | None, reading: Reading, task: TaskName
) -> tuple[Corpus | None, Corpus | None]:
    cut = partial(TASKS[task].data.cut, conventions=None)
    if gold is not None:
        gold_corpus, dev_corpus = as_corpora(gold, dev, reading, task, has_raw_text=True)
        return cut(gold_corpus), cut(dev_corpus) if dev_corpus else None
    if dev is not None:
        return None, cut(as_corpora(dev, None, reading, task, has_raw_text=True)[0])
    if option := reading.unused(["text_columns"]):
        raise TagwrightError(f"{option} has no effect without --gold or --dev; leave it out")
    return None, None


def _in_terms_of(teacher: Teacher, corpus: Corpus | None) -> Corpus | None:
    if corpus is None:
        return None
    teaching_of(teacher.task).check_agrees(teacher, corpus)
    return spelled_like(corpus, teacher.labels)


def _warn_of_lone_labels(teacher: Teacher, gold: Corpus) -> None:
    only_gold = sorted(set(gold.labels) - set(teacher.labels))
    only_taught = sorted(set(teacher.labels) - set(gold.labels))
    if only_gold or only_taught:
        log.warning(
            "Only the gold data has: %s. Only the teacher has: %s. Rename any that mean the same.",
            ", ".join(only_gold) or "nothing",
            ", ".join(only_taught) or "nothing",
        )


def _measured(
    student: AnyModel, teacher: Teacher, held: Corpus | None, inputs: Sequence[Any], threads: int
) -> Distilled:
    agreement = None
    if held and held.labels:
        measure, agreement = teaching_of(teacher.task).agreement(student.evaluate(held), teacher)
        log.info("Agreement with the teacher on held-out text: %s %.2f", measure, 100 * agreement)
    students_seconds = _seconds(open_model(student.saved, threads), inputs, 100 * _TIMED_CHARACTERS)
    speed_up = _seconds(teacher, inputs, _TIMED_CHARACTERS) / students_seconds
    log.info("The student is %.1f times as fast as the teacher", speed_up)
    return Distilled(student, agreement, speed_up)


def _seconds(model: Teacher, inputs: Sequence[Any], characters: int) -> float:
    """For each character, over the first so many."""
    shortened = (given[:characters] if isinstance(given, str) else given for given in inputs)
    sample = next(batched(shortened, input_size, characters, most=len(inputs)))
    list(model.predict_many(sample[:1]))  # To warm up.
    start = time.perf_counter()
    list(model.predict_many(sample))
    return (time.perf_counter() - start) / sum(map(input_size, sample))
