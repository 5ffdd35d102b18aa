"""What the scores of every task have in common: counters that add, and the figures that follow from them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from tagwright.tasks.reliability import Reliability

NO_LABEL = "(none)"
OTHER_LABEL = "(other)"  # For a word or a text whose label is not among those that were chosen.


class Counts(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.predicted)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, self.predicted + self.gold)

    def to_dict(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


class LabelTable(NamedTuple):
    """Counts of one kind of thing, such as spans or tokens."""

    title: str
    by_label: dict[str, Counts]
    overall: Counts

    def labels_to_dict(self) -> dict[str, Any]:
        return {label: counts.to_dict() for label, counts in self.by_label.items()}


@dataclass
class Scores(ABC):
    """What `evaluate` returns. `precision`, `recall` and `f1` count exact spans, or the labels of words or texts.

    Each word or text also has one answer, its tag or its likeliest label. `accuracy` and `confusion` count those.
    """

    correct: Counter[str] = field(default_factory=Counter, repr=False)  # By label, as are the next two.
    predicted: Counter[str] = field(default_factory=Counter, repr=False)
    gold: Counter[str] = field(default_factory=Counter, repr=False)
    answers: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)  # (gold, predicted)
    reliability: Reliability = field(default_factory=Reliability, repr=False)
    unseen_labels: Sequence[str] = ()  # Gold labels that the model does not have.
    chosen_labels: Sequence[str] = ()  # If only these are counted.

    def joined(self, other: Self) -> Self:
        """As if the data of both had been scored together."""
        return replace(
            self,
            correct=self.correct + other.correct,
            predicted=self.predicted + other.predicted,
            gold=self.gold + other.gold,
            answers=self.answers + other.answers,
            reliability=self.reliability + other.reliability,
            unseen_labels=sorted({*self.unseen_labels, *other.unseen_labels}),
        )

    def counts(self, *labels: str) -> Counts:
        """For these labels, or for all."""

        def total(counter: Counter[str]) -> int:
            return sum(counter[label] for label in labels) if labels else counter.total()

        return Counts(total(self.correct), total(self.predicted), total(self.gold))

    @property
    def precision(self) -> float:
        return self.counts().precision

    @property
    def recall(self) -> float:
        return self.counts().recall

    @property
    def f1(self) -> float:
        return self.counts().f1

    @property
    def total(self) -> int:
        """How many words or texts `accuracy` is over."""
        return sum(count for (gold, _), count in self.answers.items() if gold != OTHER_LABEL)

    @property
    def accuracy(self) -> float:
        same = sum(count for (gold, predicted), count in self.answers.items() if gold == predicted)
        return (same - self.answers[OTHER_LABEL, OTHER_LABEL]) / max(1, self.total)

    @property
    def headline(self) -> tuple[str, float]:
        """The name and value of the one figure by which models are chosen."""
        return "accuracy", self.accuracy

    @property
    def calibration_error(self) -> float | None:
        """How far scores are from the share of answers that are right, on average. None if there were no scores."""
        return self.reliability.error

    @property
    def labels(self) -> list[str]:
        answered = {label for pair in self.confusion for label in pair}
        return sorted(answered.union(self.gold, self.predicted) - {OTHER_LABEL})

    @property
    def unmarked_labels(self) -> list[str]:
        """Those that were predicted but are nowhere in the gold data, whose makers may not have looked for them."""
        return sorted(self.predicted.keys() - self.gold.keys())

    @property
    def on_gold_labels(self) -> Self:
        """The scores of only those labels that the gold data has."""
        return self.only(self.gold)

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        """Words or texts by (gold label, predicted label)."""
        return self.answers

    def confusion_labels(self) -> list[str]:
        has_others = any(OTHER_LABEL in pair for pair in self.confusion)
        return [*self.labels, OTHER_LABEL] if has_others else self.labels

    def confusion_matrix(self) -> tuple[list[str], list[list[int]]]:
        """Its labels, and a row for each gold one."""
        axis, confusion = self.confusion_labels(), self.confusion
        return axis, [[confusion[gold, predicted] for predicted in axis] for gold in axis]

    def only(self, labels: Collection[str]) -> Self:
        """The scores of these labels alone. Spans with other labels count as O, in the gold data and in predictions.

        With a tag for each word or a label for each text, accuracy is over those whose gold label is one of these.
        """
        kept = set(labels)

        def of_kept(counter: Counter[str]) -> Counter[str]:
            return Counter({label: count for label, count in counter.items() if label in kept})

        answers: Counter[tuple[str, str]] = Counter()
        for (gold, predicted), count in self.answers.items():
            answers[self._answer_among(kept, gold), self._answer_among(kept, predicted)] += count
        return replace(
            self,
            correct=of_kept(self.correct),
            predicted=of_kept(self.predicted),
            gold=of_kept(self.gold),
            answers=answers,
            reliability=self.reliability.only(kept),
            unseen_labels=[label for label in self.unseen_labels if label in kept],
            chosen_labels=sorted(kept),
        )

    def gives_one_answer(self) -> bool:
        """Whether all texts, or all words, got the same answer though their gold labels differ."""
        answered = self.answers.total()
        return self.f1 < 1 and all(count == answered for count in self.predicted.values())

    def is_no_better_than_guessing(self) -> bool:
        """Whether always answering the commonest gold label would do as well."""
        return len(self.gold) > 1 and self.correct.total() <= max(self.gold.values())

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """All figures, as `evaluate --json` prints them."""

    @abstractmethod
    def summary(self) -> str:
        """The main figures, in one line."""

    @abstractmethod
    def f1_summary(self) -> str | None:
        """The F1 in words, or None where it would only repeat the accuracy."""

    @abstractmethod
    def tables(self) -> list[LabelTable]:
        """The most telling first."""

    def _answer_among(self, labels: Container[str], answer: str) -> str:
        """What an answer counts as, if only these labels are scored."""
        return answer if answer in labels or answer == NO_LABEL else OTHER_LABEL

    def _details(self) -> dict[str, Any]:
        axis, rows = self.confusion_matrix()
        return {
            "confusion": {"labels": axis, "rows": rows},
            "calibration_error": self.calibration_error,
            "unseen_labels": list(self.unseen_labels),
            "unmarked_labels": self.unmarked_labels,
            "chosen_labels": list(self.chosen_labels),
        }
