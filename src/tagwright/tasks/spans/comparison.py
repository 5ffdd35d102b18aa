"""A sentence's gold chunks beside a model's."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from tagwright.core.examples import Document, Sentence
from tagwright.core.schemes import Chunk, Scheme, tags_of


class Comparison(NamedTuple):
    document: Document
    sentence: Sentence
    predicted: dict[Chunk, float]  # In order, with their scores, and less those that the gold data leaves open.
    scheme: Scheme

    @classmethod
    def of(cls, document: Document, sentence: Sentence, found: dict[Chunk, float], scheme: Scheme) -> "Comparison":
        if sentence.unknown or sentence.unmarked:
            found = {chunk: score for chunk, score in found.items() if not sentence.is_open(chunk)}
        return cls(document, sentence, found, scheme)

    def only(self, labels: Container[str]) -> "Comparison":
        """As if neither side had spans with other labels."""
        chunks = [chunk for chunk in self.sentence.chunks if chunk.label in labels]
        lost = [mark for mark in self.sentence.lost if mark.label in labels]
        predicted = {chunk: score for chunk, score in self.predicted.items() if chunk.label in labels}
        return self._replace(sentence=replace(self.sentence, chunks=chunks, lost=lost), predicted=predicted)

    def tags(self) -> tuple[list[str], list[str]]:
        """Gold and predicted."""
        length = len(self.sentence.words)
        return tags_of(self.sentence.chunks, length, self.scheme), tags_of(self.predicted, length, self.scheme)

    def verdicts(self) -> Iterator[tuple[str, float, bool]]:
        """Each predicted chunk's label and score, and whether it is right."""
        gold = set(self.sentence.chunks)
        return ((chunk.label, score, chunk in gold) for chunk, score in self.predicted.items())

    def disagreements(self) -> list[tuple[list[Chunk], list[Chunk]]]:
        """The gold and the predicted chunks of each stretch where they differ. Overlaps join a stretch."""
        stretches: list[tuple[list[Chunk], list[Chunk]]] = []
        end = 0
        for chunk in sorted(set(self.sentence.chunks).symmetric_difference(self.predicted)):
            if chunk.start >= end:
                stretches.append(([], []))
            stretches[-1][chunk in self.predicted].append(chunk)
            end = max(end, chunk.end)
        return stretches
