"""Precision, recall and F1 over spans and over tokens, and the confusion matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tagwright.chain.schemes import OUTSIDE, Scheme, chunks_of, split_tag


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


@dataclass
class Scores:
    """`precision`, `recall` and `f1` count exact spans. With plain tags each word is a span, so they equal accuracy."""

    scheme: Scheme = Scheme.IOB2
    strict: bool = False
    correct: Counter[str] = field(default_factory=Counter, repr=False)
    predicted: Counter[str] = field(default_factory=Counter, repr=False)
    gold: Counter[str] = field(default_factory=Counter, repr=False)
    tag_pairs: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)  # (gold, predicted)
    unseen_labels: Sequence[str] = ()  # Gold labels that the model does not have.

    def add(self, gold_tags: Sequence[str], predicted_tags: Sequence[str]) -> None:
        """Count one sentence."""
        self.tag_pairs.update(zip(gold_tags, predicted_tags, strict=True))
        gold = set(chunks_of(gold_tags, self.scheme, strict=self.strict))
        predicted = set(chunks_of(predicted_tags, self.scheme, strict=self.strict))
        for counter, chunks in [(self.gold, gold), (self.predicted, predicted), (self.correct, gold & predicted)]:
            for chunk in chunks:
                counter[chunk.label] += 1

    @property
    def plain(self) -> bool:
        return self.scheme is Scheme.PLAIN

    @property
    def labels(self) -> list[str]:
        return sorted({label for pair in self.confusion for label in pair if self.plain or label != OUTSIDE})

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        """Tokens by (gold label, predicted label), whatever their prefixes."""
        if self.scheme in (Scheme.PLAIN, Scheme.BARE):
            return self.tag_pairs
        confusion: Counter[tuple[str, str]] = Counter()
        for (gold, predicted), count in self.tag_pairs.items():
            confusion[split_tag(gold)[1], split_tag(predicted)[1]] += count
        return confusion

    def spans(self, *labels: str) -> Counts:
        """For these labels, or for all."""
        counters = (self.correct, self.predicted, self.gold)
        return Counts(*(sum(counter[label] for label in labels or counter) for counter in counters))

    def tokens(self, *labels: str) -> Counts:
        """For these labels, or for all but O."""
        wanted, pairs = set(labels or self.labels), self.confusion.items()
        return Counts(
            sum(count for (gold, predicted), count in pairs if gold == predicted and gold in wanted),
            sum(count for (_, predicted), count in pairs if predicted in wanted),
            sum(count for (gold, _), count in pairs if gold in wanted),
        )

    @property
    def precision(self) -> float:
        return self.spans().precision

    @property
    def recall(self) -> float:
        return self.spans().recall

    @property
    def f1(self) -> float:
        return self.spans().f1

    @property
    def accuracy(self) -> float:
        same = sum(count for (gold, predicted), count in self.tag_pairs.items() if gold == predicted)
        return same / max(1, self.tag_pairs.total())

    def to_dict(self) -> dict[str, Any]:
        labels, confusion = self.labels, self.confusion
        axis = labels if self.plain else [*labels, OUTSIDE]
        return {
            **({} if self.plain else {**self.spans().to_dict(), "mode": "strict" if self.strict else "conlleval"}),
            "accuracy": self.accuracy,
            "words": self.tag_pairs.total(),
            "labels": {label: self.spans(label).to_dict() for label in labels},
            "tokens": {**self.tokens().to_dict(), "labels": {label: self.tokens(label).to_dict() for label in labels}},
            "confusion": {"labels": axis, "rows": [[confusion[gold, found] for found in axis] for gold in axis]},
            "unseen_labels": list(self.unseen_labels),
        }
