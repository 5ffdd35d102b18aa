"""Whether scores mean what they say."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

BINS = 10


@dataclass
class Bin:
    """The answers whose scores lie in one tenth of the range."""

    answers: int = 0
    score_sum: float = 0
    right: int = 0

    def include(self, other: "Bin") -> None:
        self.answers += other.answers
        self.score_sum += other.score_sum
        self.right += other.right


@dataclass
class Reliability:
    cells: dict[tuple[str, int], Bin] = field(default_factory=dict)  # By label and the number of the bin.

    def add(self, outcomes: Iterable[tuple[str, float, bool]]) -> None:
        """From each answer's label and score, and whether it is right."""
        for label, score, is_right in outcomes:
            number = min(int(score * BINS), BINS - 1)
            cell = self.cells.setdefault((label, number), Bin())
            cell.answers += 1
            cell.score_sum += score
            cell.right += is_right

    def __add__(self, other: "Reliability") -> "Reliability":
        total = Reliability()
        for key, cell in [*self.cells.items(), *other.cells.items()]:
            total.cells.setdefault(key, Bin()).include(cell)
        return total

    def only(self, labels: Container[str]) -> "Reliability":
        kept = {(label, number): replace(cell) for (label, number), cell in self.cells.items() if label in labels}
        return Reliability(kept)

    @property
    def bins(self) -> list[Bin]:
        """Of all labels together, from the lowest scores to the highest."""
        bins = [Bin() for _ in range(BINS)]
        for (_, number), cell in self.cells.items():
            bins[number].include(cell)
        return bins

    @property
    def error(self) -> float | None:
        """The expected calibration error, if there are any scores."""
        bins = self.bins
        answers = sum(each.answers for each in bins)
        return sum(abs(each.score_sum - each.right) for each in bins) / answers if answers else None
