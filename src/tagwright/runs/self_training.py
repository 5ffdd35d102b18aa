"""Learning from raw text as well: a teacher labels it, and a student trains on those labels and on the gold ones.

    by itself         model -> labels -> student -> labels -> student -> labels -> student
    with a teacher    teacher -> labels -> student

Students are judged beside the model without the text, on gold data that neither has seen. If that data was taken from
a small corpus, the winner is then trained once more with it.
"""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.runs.fitting import Fitted, Fitter
from tagwright.runs.judging import chance_lead
from tagwright.runs.labelling import label_texts
from tagwright.runs.options import Options
from tagwright.runs.recipe import Recipe
from tagwright.runs.split import HELD_OUT_SHARE, is_small
from tagwright.runs.supervised import Split
from tagwright.runs.teachers import teaching_of
from tagwright.runs.trained import CROSS_VALIDATION, HELD_OUT_OF_A_TRIAL, Trained, finished, verdict_of
from tagwright.tasks.loading import open_model
from tagwright.tasks.model import Model
from tagwright.tasks.scores import Scores

log = logging.getLogger(__name__)

_ROUNDS = (0.3, 0.55, 0.8)  # The share of its own labels that a model learns from in each.
_STUDENT_EPOCHS, _STUDENT_STEPS = 3, 500  # At least.
_POLISHING_EPOCHS = 5
_TRIAL_SHARE = 0.25


class Unlabelled(NamedTuple):
    inputs: Sequence[Any]  # Texts, or pairs.
    teacher_options: Options | None  # Without them, the model teaches itself.

    def held_out_share(self, gold: Corpus) -> float:
        """A model that teaches itself can spare more of a small corpus, as it learns from all of it in the end."""
        return _TRIAL_SHARE if is_small(gold) and not self.teacher_options else HELD_OUT_SHARE


class _Lesson(NamedTuple):
    teacher: Model
    inputs: Sequence[Any]
    answers: Sequence[Any]


class _Attempt(NamedTuple):
    """What came of one part of the gold data."""

    plain: Fitted  # Without the text.
    student: Fitted
    lesson: _Lesson | None  # From a teacher of another preset.


class SelfTraining:
    def __init__(self, fitter: Fitter, recipe: Recipe, split: Split, unlabelled: Unlabelled) -> None:
        self._fitter, self._recipe, self._split, self._inputs = fitter, recipe, split, unlabelled.inputs
        self._teaching = teaching_of(split.train.task)
        options = unlabelled.teacher_options
        self._teacher_recipe = options.recipe_for(split.train) if options else None
        self._polishes = self._teaching.polishes and recipe.can_go_on
        self._student_stages = 2 if self._polishes else 1
        self._stages_per_attempt = 3 + self._student_stages if options else 1 + len(_ROUNDS) * self._student_stages

    def trained(self) -> Trained:
        split = self._split
        if split.dev and not split.has_scant_dev:
            return self._chosen_on_dev(split.dev)
        if split.dev and split.everything:
            return self._chosen_in_trials(split.everything, [(split.train, split.dev)], HELD_OUT_OF_A_TRIAL)
        if split.folds:
            return self._chosen_in_trials(split.train, split.folds, CROSS_VALIDATION)
        log.warning("Nothing can show whether the raw text helps. Label some more, or pass --dev.")
        self._fitter.progress.stages = self._stages_per_attempt
        student = self._attempt(split.train, None, self._inputs).student
        return finished(student, split.train, verdict_of(student.learner, [], self._fitter.threads))

    def _chosen_on_dev(self, dev: Corpus) -> Trained:
        split, threads = self._split, self._fitter.threads
        self._fitter.progress.stages = self._stages_per_attempt
        plain, student, _ = self._attempt(split.train, dev, self._inputs)
        trial = plain.trial_on(dev)
        without = verdict_of(plain.learner, [trial], threads)
        with_text = verdict_of(student.learner, [trial._replace(model=student.model)], threads)
        if _text_helps(without.scores, with_text.scores, is_presumed=False):
            return finished(student, split.train, with_text)
        return finished(plain, split.train, without, everything=split.everything)

    def _chosen_in_trials(self, corpus: Corpus, parts: Sequence[tuple[Corpus, Corpus]], estimate: str) -> Trained:
        """`parts` of the corpus are to train on and to judge by."""
        fitter, last_stages = self._fitter, self._student_stages if self._teacher_recipe else self._stages_per_attempt
        fitter.progress.stages = len(parts) * self._stages_per_attempt + last_stages
        attempts, plain_trials, student_trials = [], [], []
        for number, (rest, held) in enumerate(parts):
            # Each attempt gets its own share of the text, so that a slow teacher labels all of it only once.
            attempts.append(self._attempt(rest, None, self._inputs[number :: len(parts)] or self._inputs))
            plain_trials.append(attempts[-1].plain.trial_on(held))
            student_trials.append(plain_trials[-1]._replace(model=attempts[-1].student.model))
        without = verdict_of(attempts[0].plain.learner, plain_trials, fitter.threads)
        with_text = verdict_of(attempts[0].student.learner, student_trials, fitter.threads)

        helps = _text_helps(without.scores, with_text.scores, is_presumed=True)
        if not helps:
            final = fitter.fit("training on all labels", self._recipe, corpus, None, is_main=True)
        elif self._teacher_recipe:
            final = self._student([attempt.lesson for attempt in attempts if attempt.lesson], corpus, None)
        else:
            log.info("Training once more, on all labels.")
            final = self._attempt(corpus, None, self._inputs).student
        fitter.progress.finish()
        return finished(final, corpus, with_text if helps else without, estimate=estimate)

    def _attempt(self, gold: Corpus, dev: Corpus | None, inputs: Sequence[Any]) -> _Attempt:
        # A teacher comes first, so that a backbone that cannot be loaded shows at once.
        lesson = self._teachers_lesson(self._teacher_recipe, gold, dev, inputs) if self._teacher_recipe else None
        plain = self._fitter.fit("training without the text", self._recipe, gold, dev, is_main=dev is not None)
        if lesson:
            return _Attempt(plain, self._student([lesson], gold, dev), lesson)
        students: list[Fitted] = []
        for share in _ROUNDS:
            teacher = self._as_teacher(students[-1] if students else plain, gold, inputs)
            lesson = _Lesson(teacher, inputs, label_texts(teacher, inputs, None))
            students.append(self._student([lesson], gold, dev, share))
        best = max(reversed(students), key=lambda student: student.model.description.training.dev_score or 0)
        return _Attempt(plain, best, None)

    def _teachers_lesson(self, recipe: Recipe, gold: Corpus, dev: Corpus | None, inputs: Sequence[Any]) -> _Lesson:
        fitter, destination = self._fitter, self._fitter.destination
        teacher = self._as_teacher(fitter.fit("training the teacher", recipe, gold, dev), gold, inputs)
        if dev_score := teacher.saved.description.training.dev_score:
            log.info("The teacher scores %.2f on dev.", 100 * dev_score)
        advance = fitter.progress.stage("labelling the text")
        if not destination:
            return _Lesson(teacher, inputs, label_texts(teacher, inputs, None, advance))
        destination.unfinished.mkdir(parents=True, exist_ok=True)
        path = destination.unfinished / "labels.jsonl"
        return _Lesson(teacher, inputs, label_texts(teacher, inputs, path, advance, destination.sources))

    def _as_teacher(self, fitted: Fitted, gold: Corpus, inputs: Sequence[Any]) -> Model:
        return self._teaching.evened(open_model(fitted.model, self._fitter.threads), inputs, gold)

    def _student(self, lessons: Sequence[_Lesson], gold: Corpus, dev: Corpus | None, share: float = 1) -> Fitted:
        teaching, teacher, preset = self._teaching, lessons[0].teacher, self._recipe.preset
        inputs = [given for lesson in lessons for given in lesson.inputs]
        answers = [answer for lesson in lessons for answer in lesson.answers]
        taught = teaching.taught(teacher, inputs, answers, gold, share)
        repeats = teaching.gold_repeats(taught, gold)
        # It sees each gold example about as often as the preset asks.
        epochs = max(_STUDENT_EPOCHS, preset.epochs // repeats)
        recipe = replace(self._recipe, preset=replace(preset, epochs=epochs, least_steps=_STUDENT_STEPS))
        mixed = teaching.mixed(taught, gold, teacher.labels, repeats)
        student = self._fitter.fit("training a student", recipe, mixed, dev, gold=gold)
        if not self._polishes:
            return student
        # What a model found by itself brings it nothing new, and only repeats its mistakes.
        varied, repeats = teaching.varied(gold, taught) if self._teacher_recipe else (gold, 1)
        recipe = self._recipe.going_on_from(student.model, math.ceil(_POLISHING_EPOCHS / repeats))
        return self._fitter.fit("polishing it on the gold data", recipe, varied, dev, gold=gold)


def _text_helps(without: Scores | None, with_text: Scores | None, *, is_presumed: bool) -> bool:
    """Raw text nearly always helps few labels. Where that `is_presumed`, only more than chance can disprove it."""
    assert without is not None
    assert with_text is not None
    (measure, before), (_, after) = without.headline, with_text.headline
    helps = after > (before - chance_lead(without) if is_presumed else before)
    if after > before:
        verdict = "The model with the text is kept."
    elif helps:
        verdict = "So few examples cannot tell the two apart, and text usually helps, so the model with it is kept."
    else:
        verdict = "The model without the text is kept."
    log.info("Dev %s: %.2f without the raw text, %.2f with it. %s", measure, 100 * before, 100 * after, verdict)
    return helps
