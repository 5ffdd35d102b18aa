"""Training a fast student on a slow teacher's labels."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from tagwright.core.corpus import Corpus
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.data import as_corpora, as_corpus, paths_of
from tagwright.io.files import Source, read_lines
from tagwright.io.given import Data
from tagwright.io.guards import check_distinct
from tagwright.io.offsets import conventions_of, tokenised
from tagwright.io.reading import Reading
from tagwright.runs.options import Options, Sources, VectorSources
from tagwright.runs.run import run
from tagwright.runs.run_folders import RunFolders, claiming
from tagwright.runs.split import hold_out
from tagwright.runs.teachers import Teacher, label_texts, load_teacher
from tagwright.tasks.model import Model
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.student_data import mixed, taught_corpus
from tagwright.text.tokeniser import Tokeniser
from tagwright.training.loop import torch_settings
from tagwright.training.presets import Preset
from tagwright.training.settings import Settings

log = logging.getLogger(__name__)

LABELS = "labels.jsonl"
_TAUGHT_TASK = TaskName.TAG  # Only taggers teach.
_TIMED_CHARACTERS = 10_000


class Distilled(NamedTuple):
    student: Tagger
    agreement: float | None  # F1 against the teacher on text that the student did not see; None if there is too little.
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
        teachers: Folders or `hf://org/name`, each of a tagger or of a Hugging Face token-classification model.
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
    # Everything that can be refused is, before hours of labelling.
    options = Options(
        preset=preset,
        vectors=vectors,
        gazetteers=gazetteers,
        settings=settings,
        config=config,
        start_from=start_from,
        epochs=epochs,
        seed=seed,
        threads=threads,
        device=device,
    )
    folders, reading = RunFolders.at(output), reading or Reading()
    labels_file = Path(labels) if labels else folders.reports / LABELS
    sources = [*texts, *paths_of(gold), *paths_of(dev)]
    folders.check_inputs([*sources, *teachers, labels_file], options)
    check_distinct(labels_file, [*sources, *teachers, *options.files()])
    if not options.continued:
        options.checked_preset(_TAUGHT_TASK)
    gold_corpus, dev_corpus = _labelled(gold, dev, reading)
    lines = _distinct_lines(texts, reading.encoding)
    teacher = load_teacher(teachers, threads or 1, lines)
    for corpus in (gold_corpus, dev_corpus):
        if corpus and corpus.plain != (teacher.scheme is Scheme.PLAIN):
            raise TagwrightError("only one of the teacher and the labelled data marks spans; check --tag-column")

    with claiming(folders, sources) as destination:
        with torch_settings(seed, threads):
            spans = label_texts(teacher, lines, labels_file, partial(on_progress, "Labelling"), texts)
        if not any(spans):
            raise TagwrightError("the teacher found nothing in this text, so there is nothing to learn")
        tokeniser = Tokeniser(conventions_of(gold_corpus)) if gold_corpus else teacher.tokeniser
        taught, held = hold_out(taught_corpus(lines, spans, tokeniser, teacher.scheme), seed)
        if gold_corpus and not dev_corpus:
            gold_corpus, dev_corpus = hold_out(gold_corpus, seed)
        if gold_corpus:
            taught = mixed(taught, gold_corpus)
        student = run(options, taught, dev_corpus or held, destination, partial(on_progress, "Training"))
        return _measured(cast(Tagger, student), teacher, held, lines)


def _labelled(gold: Data | None, dev: Data | None, reading: Reading) -> tuple[Corpus | None, Corpus | None]:
    if gold is not None:
        gold_corpus, dev_corpus = as_corpora(gold, dev, reading, _TAUGHT_TASK)
        return tokenised(gold_corpus), tokenised(dev_corpus) if dev_corpus else None
    if dev is not None:
        return None, tokenised(as_corpus(dev, reading, _TAUGHT_TASK))
    if option := reading.unused([]):
        raise TagwrightError(f"{option} has no effect without --gold or --dev; leave it out")
    return None, None


def _distinct_lines(paths: Sequence[Source], encoding: str | None) -> list[str]:
    """Each once, or a held-out line could be in the training data too."""
    lines = dict.fromkeys(line for path in paths for line in read_lines(path, encoding) if line.strip())
    if not lines:
        raise TagwrightError("there is no text to label", paths[0] if paths else None)
    return list(lines)


def _measured(student: Tagger, teacher: Teacher, held: Corpus | None, lines: Sequence[str]) -> Distilled:
    agreement = None
    if held and held.labels:
        agreement = student.evaluate(held).counts(*teacher.labels).f1
        log.info("Agreement with the teacher on held-out text: F1 %.2f", 100 * agreement)
    speed_up = _seconds(teacher, lines, _TIMED_CHARACTERS) / _seconds(student, lines, 100 * _TIMED_CHARACTERS)
    log.info("The student tags %.1f times as fast as the teacher", speed_up)
    return Distilled(student, agreement, speed_up)


def _seconds(model: Teacher, texts: Sequence[str], characters: int) -> float:
    """For each character, over the first so many."""
    sample, size = [], 0
    for text in texts:
        sample.append(text[: characters - size])
        size += len(sample[-1])
        if size == characters:
            break
    list(model.predict_many(["Once to warm up."]))
    start = time.perf_counter()
    list(model.predict_many(sample))
    return (time.perf_counter() - start) / size
