"""Scores of spans, and of plain tags."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tagwright.core.schemes import OUTSIDE, Scheme, spans_of, split_tag
from tagwright.core.spans import Span
from tagwright.tasks.scores import Counts, LabelTable, Scores
from tagwright.tasks.spans.comparison import Comparison


@dataclass
class TagScores(Scores):
    """Each word's answer is its tag."""

    @abstractmethod
    def add_tags(self, gold: Sequence[str], predicted: Sequence[str]) -> None:
        """Count one sentence."""

    def add_comparison(self, comparison: Comparison) -> None:
        self._count(comparison)
        self.gold.update(span.label for span in comparison.sentence.lost)
        self.reliability.add(comparison.outcomes())

    def tokens(self, *labels: str) -> Counts:
        """Words with these labels, or with any but O."""
        return _word_counts(self.confusion, set(labels or self.labels))

    def to_dict(self) -> dict[str, Any]:
        tokens = self._token_table()
        return {
            "accuracy": self.accuracy,
            "words": self.total,
            "labels": self._span_table().labels_to_dict(),
            "tokens": {**tokens.overall.to_dict(), "labels": tokens.labels_to_dict()},
        }

    @abstractmethod
    def _count(self, comparison: Comparison) -> None: ...

    def _span_table(self) -> LabelTable:
        return LabelTable("spans", {label: self.counts(label) for label in self.labels}, self.counts())

    def _token_table(self) -> LabelTable:
        confusion = self.confusion
        return LabelTable("tokens", {label: _word_counts(confusion, {label}) for label in self.labels}, self.tokens())

    def _accuracy_summary(self) -> str:
        return f"accuracy {100 * self.accuracy:.2f} on {self.total:,} tokens"


@dataclass
class SpanScores(TagScores):
    """Spans are counted as sets, so they may overlap."""

    scheme: Scheme = Scheme.IOB2  # Of the tags that are added.
    strict: bool = False  # Whether only spans count that are spelled exactly as the scheme spells them.

    def add_spans(self, gold_spans: Iterable[Span], predicted_spans: Iterable[Span]) -> None:
        """Count those of one sentence or text."""
        gold = {span.identity for span in gold_spans}
        predicted = {span.identity for span in predicted_spans}
        for counter, spans in [(self.gold, gold), (self.predicted, predicted), (self.correct, gold & predicted)]:
            for _, _, label in spans:
                counter[label] += 1

    def add_tags(self, gold: Sequence[str], predicted: Sequence[str]) -> None:
        self.answers.update(zip(gold, predicted, strict=True))
        self.add_spans(
            spans_of(gold, self.scheme, strict=self.strict), spans_of(predicted, self.scheme, strict=self.strict)
        )

    @property
    def headline(self) -> tuple[str, float]:
        return "F1", self.f1

    @property
    def labels(self) -> list[str]:
        of_words = {label for pair in self.confusion for label in pair if label != OUTSIDE}
        return sorted(of_words.union(self.gold, self.predicted))  # A lost span's label may be on no word.

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        """Words by (gold label, predicted label), whatever their prefixes."""
        confusion: Counter[tuple[str, str]] = Counter()
        for (gold, predicted), count in self.answers.items():
            confusion[self._label_of(gold), self._label_of(predicted)] += count
        return confusion

    def confusion_labels(self) -> list[str]:
        return [*self.labels, OUTSIDE]

    def gives_one_answer(self) -> bool:
        return False  # Most words are rightly outside every span.

    def is_no_better_than_guessing(self) -> bool:
        return False  # A guess finds no span.

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.counts().to_dict(),
            "mode": self._mode,
            **super().to_dict(),
            "on_gold_labels": self.on_gold_labels.counts().to_dict(),
            **self._details(),
        }

    def summary(self) -> str:
        return f"{self.f1_summary()} ({self._mode} mode), {self._accuracy_summary()}"

    def f1_summary(self) -> str:
        return f"F1 {100 * self.f1:.2f}"

    def tables(self) -> list[LabelTable]:
        return [self._span_table(), self._token_table()]

    @property
    def _mode(self) -> str:
        return "strict" if self.strict else "conlleval"

    def _count(self, comparison: Comparison) -> None:
        self.add_spans(comparison.sentence.spans, comparison.predicted)
        self.answers.update(zip(*comparison.tags(), strict=True))

    def _label_of(self, tag: str) -> str:
        return tag if self.scheme is Scheme.BARE else split_tag(tag)[1]

    def _answer_among(self, labels: Container[str], answer: str) -> str:
        return answer if self._label_of(answer) in labels else OUTSIDE


@dataclass
class PlainTagScores(TagScores):
    """Each word is a span of its own, so `precision`, `recall` and `f1` equal the accuracy."""

    def add_tags(self, gold: Sequence[str], predicted: Sequence[str]) -> None:
        pairs = list(zip(gold, predicted, strict=True))
        self.answers.update(pairs)
        self.gold.update(gold)
        self.predicted.update(predicted)
        self.correct.update(tag for tag, predicted_tag in pairs if tag == predicted_tag)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._details()

    def summary(self) -> str:
        return self._accuracy_summary()

    def f1_summary(self) -> None:
        return None

    def tables(self) -> list[LabelTable]:
        return [self._token_table()]

    def _count(self, comparison: Comparison) -> None:
        gold, predicted = comparison.tags()
        unknown = set(comparison.sentence.unknown)
        known = [word for word in range(len(gold)) if word not in unknown]
        self.add_tags([gold[word] for word in known], [predicted[word] for word in known])


def scores_for(scheme: Scheme, *, strict: bool = False) -> TagScores:
    """Empty ones, for tags in this scheme."""
    return PlainTagScores() if scheme is Scheme.PLAIN else SpanScores(scheme=scheme, strict=strict)


def _word_counts(confusion: Counter[tuple[str, str]], labels: Container[str]) -> Counts:
    pairs = confusion.items()
    return Counts(
        correct=sum(count for (gold, predicted), count in pairs if gold == predicted and gold in labels),
        predicted=sum(count for (_, predicted), count in pairs if predicted in labels),
        gold=sum(count for (gold, _), count in pairs if gold in labels),
    )
