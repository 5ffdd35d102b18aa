"""Scores of semantic roles."""

from dataclasses import dataclass, field, replace
from operator import add
from typing import Any, Self

from tagwright.tasks.scores import Counts
from tagwright.tasks.spans.scores import SpanScores


@dataclass
class RoleScores(SpanScores):
    """Arguments, with their predicates given. Finding the predicates is scored apart."""

    predicates: Counts = field(default_factory=lambda: Counts(0, 0, 0))

    def joined(self, other: Self) -> Self:
        return replace(super().joined(other), predicates=Counts(*map(add, self.predicates, other.predicates)))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"predicates": self.predicates.to_dict()}

    def summary(self) -> str:
        return f"{self.f1_summary()} with predicates given, and {100 * self.predicates.f1:.2f} at finding them"
