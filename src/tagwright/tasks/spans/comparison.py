"""A sentence's gold spans beside a model's."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, Self

from tagwright.core.examples import Example, Sentence
from tagwright.core.schemes import Scheme, tags_of
from tagwright.core.spans import Span


class Disagreement(NamedTuple):
    """The spans of a stretch of words in which the two sides differ."""

    gold: list[Span]
    predicted: list[Span]

    @property
    def extent(self) -> tuple[int, int]:
        spans = self.gold + self.predicted
        return min(span.start for span in spans), max(span.end for span in spans)


class Comparison(NamedTuple):
    example: Example
    sentence: Sentence
    predicted: list[Span]  # In order, and less those that the gold data leaves open.
    scheme: Scheme
    remark: str = ""  # Follows its place in a message.

    @classmethod
    def of(cls, example: Example, sentence: Sentence, found: list[Span], scheme: Scheme, remark: str = "") -> Self:
        if sentence.unknown or sentence.unmarked:
            found = [span for span in found if not sentence.is_open(span)]
        return cls(example, sentence, found, scheme, remark)

    def place_of(self, word: int) -> str:
        return self.sentence.place_of(self.example.place, word) + self.remark

    def only(self, labels: Container[str]) -> Self:
        """As if neither side had spans with other labels."""

        def chosen(spans: Iterable[Span]) -> list[Span]:
            return [span for span in spans if span.label in labels]

        sentence = replace(self.sentence, spans=chosen(self.sentence.spans), lost=chosen(self.sentence.lost))
        return self._replace(sentence=sentence, predicted=chosen(self.predicted))

    def tags(self) -> tuple[list[str], list[str]]:
        """Gold and predicted."""
        length = len(self.sentence.words)
        return tags_of(self.sentence.spans, length, self.scheme), tags_of(self.predicted, length, self.scheme)

    def outcomes(self) -> Iterator[tuple[str, float, bool]]:
        """Each predicted span's label and score, and whether it is right."""
        gold = {span.identity for span in self.sentence.spans}
        return ((span.label, span.score, span.identity in gold) for span in self.predicted)

    def disagreements(self) -> list[Disagreement]:
        """Spans that overlap are in the same one."""
        gold = {span.identity: span for span in self.sentence.spans}
        predicted = {span.identity: span for span in self.predicted}
        disagreements: list[Disagreement] = []
        reached = 0
        for identity in sorted(gold.keys() ^ predicted.keys()):
            start, end, _ = identity
            if start >= reached:
                disagreements.append(Disagreement([], []))
            if identity in gold:
                disagreements[-1].gold.append(gold[identity])
            else:
                disagreements[-1].predicted.append(predicted[identity])
            reached = max(reached, end)
        return disagreements
