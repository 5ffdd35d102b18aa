"""Whether scores mean what they say."""

from collections.abc import Iterable
from dataclasses import dataclass, field

BINS = 10


@dataclass
class Reliability:
    """Answers in bins by their score: how many, the sum of their scores, and how many were right."""

    bins: list[list[float]] = field(default_factory=lambda: [[0, 0, 0] for _ in range(BINS)])

    def add(self, verdicts: Iterable[tuple[float, bool]]) -> None:
        for score, is_right in verdicts:
            its_bin = self.bins[min(int(score * BINS), BINS - 1)]
            its_bin[0] += 1
            its_bin[1] += score
            its_bin[2] += is_right

    @property
    def error(self) -> float | None:
        """The expected calibration error, if there are any scores."""
        total = sum(count for count, _, _ in self.bins)
        return sum(abs(scores - right) for _, scores, right in self.bins) / total if total else None
