"""Training a fast student on a slow teacher's labels."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.data import Data, as_corpora, as_corpus, paths_of
from tagwright.io.files import Source, read_lines
from tagwright.io.guards import check_distinct
from tagwright.io.offsets import sentences_of, tokenised
from tagwright.io.reading import Reading
from tagwright.tasks.spans.model import Tagger
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser
from tagwright.training.continuing import LEAST_SCORE, left_open
from tagwright.training.options import Options, torch_settings
from tagwright.training.run import run
from tagwright.training.run_folders import RunFolders, claiming, files_named_by
from tagwright.training.split import hold_out
from tagwright.training.teachers import Teacher, label_texts, load_teacher

log = logging.getLogger(__name__)

LABELS = "labels.jsonl"
_MOST_GOLD_REPEATS = 5
_TIMED_CHARACTERS = 10_000


class Distilled(NamedTuple):
    student: Tagger
    agreement: float | None  # F1 against the teacher on text that the student did not see; None if there is too little.
    speed_up: float


def distill(
    texts: Sequence[Source],
    teachers: Sequence[str],
    output: Source | RunFolders,
    *,
    gold: Data | None = None,
    dev: Data | None = None,
    labels: Source | None = None,
    reading: Reading | None = None,
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
    **options: Any,
) -> Distilled:
    """Label text files, one document a line, and train on them and on `gold`. `options` are those of `train`.

    The teacher's labels go to `labels`, by default among the run's reports. A second call goes on from there.
    """
    if isinstance(texts, str) or isinstance(teachers, str):
        raise TypeError("distill takes a list of files and a list of teachers, not a string")
    # Everything that can be refused is, before hours of labelling.
    training, folders, reading = Options(**options), RunFolders.at(output), reading or Reading()
    path = Path(labels) if labels else folders.reports / LABELS
    sources = [*texts, *paths_of(gold), *paths_of(dev)]
    folders.check_inputs([*sources, *teachers, path], training)
    check_distinct(path, [*sources, *teachers, *files_named_by(training)])
    if not training.parent:
        training.checked_preset(TaskName.TAG)
    gold_corpus, dev_corpus = _labelled(gold, dev, reading)
    # Each once, or a held-out line could be in the training data too.
    lines = list(dict.fromkeys(line for text in texts for line in read_lines(text, reading.encoding) if line.strip()))
    if not lines:
        raise TagwrightError("there is no text to label", texts[0] if texts else None)
    teacher = load_teacher(teachers, training.threads or 1, lines)
    if any(c and c.plain != (teacher.scheme is Scheme.PLAIN) for c in (gold_corpus, dev_corpus)):
        raise TagwrightError("only one of the teacher and the labelled data marks spans; check --tag-column")

    with claiming(folders, sources) as destination:
        with torch_settings(training.seed, training.threads):
            spans = label_texts(teacher, lines, path, partial(on_progress, "Labelling"), texts)
        if not any(spans):
            raise TagwrightError("the teacher found nothing in this text, so there is nothing to learn")
        tokeniser = teacher.tokeniser
        if gold_corpus:
            tokeniser = Tokeniser(
                gold_corpus.conventions or Conventions.learn(s.words for s in gold_corpus.sentences())
            )
        documents = teacher_documents(lines, spans, tokeniser)
        if teacher.scheme is Scheme.PLAIN:
            documents = [list(map(_with_gaps_unknown, document)) for document in documents]
        taught, held = hold_out(Corpus.of(documents, teacher.scheme), training.seed)
        if gold_corpus and not dev_corpus:
            gold_corpus, dev_corpus = hold_out(gold_corpus, training.seed)
        corpus = mixed(taught, gold_corpus) if gold_corpus else taught
        student: Any = run(training, corpus, dev_corpus or held, destination, partial(on_progress, "Training"))

        agreement = student.evaluate(held).spans(*teacher.labels).f1 if held and held.labels else None
        speed_up = _seconds(teacher, lines, _TIMED_CHARACTERS) / _seconds(student, lines, 100 * _TIMED_CHARACTERS)
        if agreement is not None:
            log.info("Agreement with the teacher on held-out text: F1 %.2f", 100 * agreement)
        log.info("The student tags %.1f times as fast as the teacher", speed_up)
    return Distilled(student, agreement, speed_up)


def _labelled(gold: Data | None, dev: Data | None, reading: Reading) -> tuple[Corpus | None, Corpus | None]:
    if gold is not None:
        gold_corpus, dev_corpus = as_corpora(gold, dev, reading, TaskName.TAG)
        return tokenised(gold_corpus), dev_corpus and tokenised(dev_corpus)
    if dev is None and (option := reading.unused([])):
        raise TagwrightError(f"{option} has no effect without --gold or --dev; leave it out")
    return None, None if dev is None else tokenised(as_corpus(dev, reading, TaskName.TAG))


def teacher_documents(texts: Iterable[str], spans: Iterable[list[Span]], tokeniser: Tokeniser) -> list[list[Sentence]]:
    """A doubted span stays a chunk, to score against, but its words are unknown to training."""
    documents = []
    for text, its_spans in zip(texts, spans, strict=True):
        documents.append(sentences_of(text, its_spans, tokeniser, doubted_below=LEAST_SCORE))
    return list(filter(None, documents))


def _with_gaps_unknown(sentence: Sentence) -> Sentence:
    """Plain tags have no O for the words on which teachers disagree. They would be taught as the first tag."""
    tagged = {word for start, end, _, *_ in sentence.spans for word in range(start, end)}
    gaps = set(range(len(sentence.words))) - tagged
    return replace(sentence, unknown=sorted(gaps.union(sentence.unknown)))


def mixed(taught: Corpus, gold: Corpus) -> Corpus:
    """Gold data is repeated toward a quarter of the whole. Neither side denies a label that only the other has."""
    ours, theirs = gold.label_counts().keys(), taught.label_counts().keys()
    if ours != theirs:
        log.warning(
            "Only the gold data has: %s. Only the teacher has: %s. Rename any that mean the same.",
            *(", ".join(sorted(labels)) or "nothing" for labels in (ours - theirs, theirs - ours)),
        )

    if not taught.plain:
        taught, gold = left_open(taught, sorted(ours - theirs)), left_open(gold, sorted(theirs - ours))
    repeats = min(_MOST_GOLD_REPEATS, max(1, taught.word_count() // (3 * gold.word_count())))
    return replace(taught, examples=[*taught.examples, *list(gold.examples) * repeats])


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
