"""Scores of labelled texts and pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tagwright.tasks.scores import NO_LABEL, LabelTable, Scores


@dataclass
class TextScores(Scores):
    """`accuracy` is how often the likeliest label is right. `precision`, `recall` and `f1` count every label."""

    has_several_labels: bool = False

    def add_text(self, gold: Sequence[str], predicted: Sequence[str], likeliest: str | None) -> None:
        # Where neither side has a label, that is the answer, and it is right.
        answer = likeliest if likeliest and (gold or predicted) else NO_LABEL
        right_answers = gold or [NO_LABEL]
        self.answers[answer if answer in right_answers else right_answers[0], answer] += 1
        self.gold.update(gold)
        self.predicted.update(predicted)
        self.correct.update(label for label in predicted if label in gold)

    @property
    def macro_f1(self) -> float:
        """The mean over the labels that are in the gold data or were predicted."""
        return fmean([counts.f1 for counts in self._label_table().by_label.values()] or [0])

    def is_no_better_than_guessing(self) -> bool:
        return not self.has_several_labels and super().is_no_better_than_guessing()

    def to_dict(self) -> dict[str, Any]:
        on_gold = self.on_gold_labels
        return {
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            **self.counts().to_dict(),
            "texts": self.total,
            "labels": self._label_table().labels_to_dict(),
            "on_gold_labels": {"macro_f1": on_gold.macro_f1, **on_gold.counts().to_dict()},
            **self._details(),
        }

    def summary(self) -> str:
        accuracy = "the likeliest label's accuracy" if self.has_several_labels else "accuracy"
        return f"{self.f1_summary()}, {accuracy} {100 * self.accuracy:.2f} on {self.total:,} texts"

    def f1_summary(self) -> str:
        macro = f"macro F1 {100 * self.macro_f1:.2f}"
        return f"{macro}, micro F1 {100 * self.f1:.2f}" if self.has_several_labels else macro

    def tables(self) -> list[LabelTable]:
        return [self._label_table()]

    def _label_table(self) -> LabelTable:
        by_label = {label: self.counts(label) for label in self.labels if label != NO_LABEL}
        return LabelTable("labels", by_label, self.counts())
