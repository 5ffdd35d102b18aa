"""Scores of semantic roles."""

from dataclasses import dataclass, field
from typing import Any

from tagwright.tasks.scores import Counts
from tagwright.tasks.spans.scores import SpanScores


@dataclass
class RoleScores(SpanScores):
    """Arguments, with their predicates given. Finding the predicates is scored apart."""

    predicates: Counts = field(default_factory=lambda: Counts(0, 0, 0))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"predicates": self.predicates.to_dict()}

    def summary(self) -> str:
        return f"{self.f1_summary()} with predicates given, and {100 * self.predicates.f1:.2f} at finding them"
