"""Taggers that vote."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.tasks.teaching import Committee, Teacher
from tagwright.text.tokeniser import Tokeniser

_LEAST_SUPPORT = 0.25


class SpanTeacher(Teacher, Protocol):
    scheme: Scheme
    tokeniser: Tokeniser


class SpanCommittee(Committee):
    """Of overlapping spans, the best is kept."""

    def __init__(self, members: Sequence[SpanTeacher]) -> None:
        if len({member.scheme for member in members}) > 1:
            raise TagwrightError("some teachers mark spans and others tag every word; choose one kind")
        super().__init__(members)
        self.scheme, self.tokeniser = members[0].scheme, members[0].tokeniser

    def _vote(self, answers: Sequence[list[Span]]) -> list[Span]:
        scores: defaultdict[Span, float] = defaultdict(float)  # By the span, less its own score.
        for spans in answers:
            for span in spans:
                scores[span._replace(score=0)] += span.score / self._voters[span.label]
        kept = []
        taken: set[int] = set()
        for span in sorted(scores, key=scores.__getitem__, reverse=True):
            if scores[span] >= _LEAST_SUPPORT and taken.isdisjoint(range(span.start, span.end)):
                taken.update(range(span.start, span.end))
                kept.append(span._replace(score=scores[span]))
        return sorted(kept)
