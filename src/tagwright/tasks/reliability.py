"""Whether scores mean what they say."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

BINS = 10


@dataclass
class Reliability:
    # By label and bin: the number of answers, the sum of their scores, and how many were right.
    cells: dict[tuple[str, int], list[float]] = field(default_factory=dict)

    def add(self, verdicts: Iterable[tuple[str, float, bool]]) -> None:
        for label, score, is_right in verdicts:
            cell = self.cells.setdefault((label, min(int(score * BINS), BINS - 1)), [0, 0, 0])
            cell[0] += 1
            cell[1] += score
            cell[2] += is_right

    def only(self, labels: Container[str]) -> "Reliability":
        return Reliability({key: list(cell) for key, cell in self.cells.items() if key[0] in labels})

    @property
    def bins(self) -> list[list[float]]:
        """The cells of all labels together, from the lowest scores to the highest."""
        bins: list[list[float]] = [[0, 0, 0] for _ in range(BINS)]
        for (_, number), cell in self.cells.items():
            bins[number] = [total + more for total, more in zip(bins[number], cell, strict=True)]
        return bins

    @property
    def error(self) -> float | None:
        """The expected calibration error, if there are any scores."""
        total = sum(count for count, _, _ in self.bins)
        return sum(abs(scores - right) for _, scores, right in self.bins) / total if total else None
