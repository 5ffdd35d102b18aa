"""What models answer."""

from collections.abc import Container
from typing import NamedTuple

from tagwright.core.spans import Span


class Frame(NamedTuple):
    """A predicate, with the probability that it is one, and its arguments, with theirs given that it is."""

    predicate: Span
    arguments: list[Span]


class Prediction(NamedTuple):
    """The likeliest label, and the probability of each. `label` is None if it scores less than `min_score`."""

    label: str | None
    score: float
    scores: dict[str, float]

    @property
    def labels(self) -> list[str]:
        return [] if self.label is None else [self.label]

    def _repr_html_(self) -> str:
        return _in_notebook(self)


class Predictions(Prediction):
    """From a model that gives a text any number of labels, each with a probability of its own."""

    __slots__ = ()

    @property
    def labels(self) -> list[str]:
        """Those that are more likely than not, the likeliest first."""
        likely = [label for label, score in self.scores.items() if score > 0.5 and self.label is not None]
        return sorted(likely, key=lambda label: -self.scores[label])


class Evidence(NamedTuple):
    """An n-gram, and how much it adds to the predicted label's log-odds. `part` is 1 in the second text of a pair."""

    start: int
    end: int
    text: str
    weight: float
    part: int = 0


class Explanation(NamedTuple):
    prediction: Prediction
    evidence: list[Evidence]  # The weightiest first, for or against.
    texts: list[str]

    def _repr_html_(self) -> str:
        return _in_notebook(self)


def free_name(name: str, taken: Container[str]) -> str:
    """For a result's column in a table, which may have its own `label`."""
    return free_name(f"predicted_{name}", taken) if name in taken else name


def _in_notebook(result: Prediction | Explanation) -> str:
    from tagwright.core.markup import as_html, lines_of

    return as_html(lines_of([], result, []))
