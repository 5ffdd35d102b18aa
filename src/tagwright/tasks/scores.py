"""Precision, recall and F1 over spans and over tokens, and the confusion matrix."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple, Self

from tagwright.core.schemes import OUTSIDE, Scheme, spans_of, split_tag
from tagwright.tasks.reliability import Reliability
from tagwright.tasks.spans.comparison import Comparison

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


def _counts_in(confusion: Counter[tuple[str, str]], wanted: set[str]) -> Counts:
    pairs = confusion.items()
    return Counts(
        sum(count for (gold, predicted), count in pairs if gold == predicted and gold in wanted),
        sum(count for (_, predicted), count in pairs if predicted in wanted),
        sum(count for (gold, _), count in pairs if gold in wanted),
    )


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
    reliability: Reliability = field(default_factory=Reliability, repr=False)
    chosen_labels: Sequence[str] = ()  # If only these are counted.

    def add(self, gold_tags: Sequence[str], predicted_tags: Sequence[str], left_out: Collection[int] = ()) -> None:
        """Count one sentence, but for the words in `left_out`."""
        if left_out:
            kept = sorted(set(range(len(gold_tags))).difference(left_out))
            gold_tags, predicted_tags = ([tags[word] for word in kept] for tags in (gold_tags, predicted_tags))
        self.tag_pairs.update(zip(gold_tags, predicted_tags, strict=True))
        gold = set(spans_of(gold_tags, self.scheme, strict=self.strict))
        predicted = set(spans_of(predicted_tags, self.scheme, strict=self.strict))
        for counter, chunks in [(self.gold, gold), (self.predicted, predicted), (self.correct, gold & predicted)]:
            for chunk in chunks:
                counter[chunk.label] += 1

    def add_comparison(self, comparison: Comparison) -> None:
        sentence = comparison.sentence
        self.add(*comparison.tags(), left_out=sentence.unknown if self.plain else ())
        self.gold.update(mark.label for mark in sentence.lost)
        self.reliability.add(comparison.outcomes())

    def only(self, labels: Collection[str]) -> Self:
        """The scores of these labels alone. Spans with other labels count as O, in the gold data and in predictions.

        With a tag for each word or a label for each text, accuracy is over those whose gold label is one of these.
        """
        kept = set(labels)

        def tag_of(tag: str) -> str:
            if self.plain:
                return tag if tag in kept or tag == NO_LABEL else OTHER_LABEL
            label = tag if self.scheme is Scheme.BARE else split_tag(tag)[1]
            return tag if label in kept else OUTSIDE

        def counted(counter: Counter[str]) -> Counter[str]:
            return Counter({label: count for label, count in counter.items() if label in kept})

        tag_pairs: Counter[tuple[str, str]] = Counter()
        for (gold, predicted), count in self.tag_pairs.items():
            tag_pairs[tag_of(gold), tag_of(predicted)] += count
        return replace(
            self,
            correct=counted(self.correct),
            predicted=counted(self.predicted),
            gold=counted(self.gold),
            tag_pairs=tag_pairs,
            unseen_labels=[label for label in self.unseen_labels if label in kept],
            reliability=self.reliability.only(kept),
            chosen_labels=sorted(kept),
        )

    @property
    def unmarked_labels(self) -> list[str]:
        """Those that were predicted but are nowhere in the gold data, whose makers may not have looked for them."""
        return sorted(self.predicted.keys() - self.gold.keys())

    @property
    def on_gold_labels(self) -> Self:
        """The scores of only those labels that the gold data has."""
        return self.only(self.gold)

    @property
    def calibration_error(self) -> float | None:
        """How far scores are from the share of answers that are right, on average. None if there were no scores."""
        return self.reliability.error

    @property
    def plain(self) -> bool:
        return self.scheme is Scheme.PLAIN

    @property
    def labels(self) -> list[str]:
        seen = {label for pair in self.confusion for label in pair if self.plain or label != OUTSIDE}
        return sorted(seen.union(self.gold, self.predicted) - {OTHER_LABEL})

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
        return _counts_in(self.confusion, set(labels or self.labels))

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
    def total(self) -> int:
        """How many words or texts `accuracy` is over."""
        return sum(count for (gold, _), count in self.tag_pairs.items() if gold != OTHER_LABEL)

    @property
    def accuracy(self) -> float:
        same = sum(count for (gold, predicted), count in self.tag_pairs.items() if gold == predicted)
        return (same - self.tag_pairs[OTHER_LABEL, OTHER_LABEL]) / max(1, self.total)

    @property
    def headline(self) -> tuple[str, float]:
        """The one figure by which models are chosen, and its name."""
        return ("accuracy", self.accuracy) if self.plain else ("F1", self.f1)

    def to_dict(self) -> dict[str, Any]:
        labels, confusion = self.labels, self.confusion
        return {
            **({} if self.plain else {**self.spans().to_dict(), "mode": "strict" if self.strict else "conlleval"}),
            "accuracy": self.accuracy,
            "words": self.total,
            "labels": {label: self.spans(label).to_dict() for label in labels},
            "tokens": {
                **self.tokens().to_dict(),
                "labels": {label: _counts_in(confusion, {label}).to_dict() for label in labels},
            },
            **({} if self.plain else {"on_gold_labels": self.on_gold_labels.spans().to_dict()}),
            **self._details(),
        }

    def _details(self) -> dict[str, Any]:
        axis, confusion = self.labels, self.confusion
        if not self.plain:
            axis.append(OUTSIDE)
        elif any(OTHER_LABEL in pair for pair in confusion):
            axis.append(OTHER_LABEL)
        return {
            "confusion": {"labels": axis, "rows": [[confusion[gold, found] for found in axis] for gold in axis]},
            "calibration_error": self.calibration_error,
            "unseen_labels": list(self.unseen_labels),
            "unmarked_labels": self.unmarked_labels,
            "chosen_labels": list(self.chosen_labels),
        }


@dataclass
class RoleScores(Scores):
    """Arguments, with their predicates given. Finding the predicates is scored apart."""

    predicates: Counts = field(default_factory=lambda: Counts(0, 0, 0))

    def add_predicates(self, gold: set[int], predicted: set[int]) -> None:
        more = len(gold & predicted), len(predicted), len(gold)
        self.predicates = Counts(*map(sum, zip(self.predicates, more, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"predicates": self.predicates.to_dict()}


@dataclass
class TextScores(Scores):
    """`accuracy` is how often the likeliest label is right. `precision`, `recall` and `f1` count every label."""

    scheme: Scheme = Scheme.PLAIN
    has_several_labels: bool = False

    def add_text(self, gold: Sequence[str], predicted: Sequence[str], likeliest: str | None) -> None:
        top = likeliest if likeliest and (gold or predicted) else NO_LABEL  # None is right for a text that has none.
        self.tag_pairs[top if top in gold else gold[0] if gold else NO_LABEL, top] += 1
        self.gold.update(gold)
        self.predicted.update(predicted)
        self.correct.update(label for label in predicted if label in gold)

    @property
    def macro_f1(self) -> float:
        """The mean over the labels that are in the gold data or were predicted."""
        return fmean([self.spans(label).f1 for label in self.labels if label != NO_LABEL] or [0])

    def to_dict(self) -> dict[str, Any]:
        labels, on_gold = self.labels, self.on_gold_labels
        return {
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            **self.spans().to_dict(),
            "texts": self.total,
            "labels": {label: self.spans(label).to_dict() for label in labels if label != NO_LABEL},
            "on_gold_labels": {"macro_f1": on_gold.macro_f1, **on_gold.spans().to_dict()},
            **self._details(),
        }
