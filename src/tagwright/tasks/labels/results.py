"""A classifier's results, and their shapes in JSON and Arrow."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from tagwright.core.markup import Line, Snippet, as_html
from tagwright.tasks.labels.evidence import Evidence, draw_evidence

# With several labels to a text, it has those that score more than this.
LIKELY = 0.5


class Prediction(NamedTuple):
    """The likeliest label, and the probability of each. `label` is None if it scores less than `min_score`."""

    label: str | None
    score: float
    scores: dict[str, float]

    @property
    def labels(self) -> list[str]:
        return [] if self.label is None else [self.label]

    def _repr_html_(self) -> str:
        return as_html(draw_prediction(self, []))


class Predictions(Prediction):
    """From a model that gives a text any number of labels, each with a probability of its own."""

    __slots__ = ()

    @property
    def labels(self) -> list[str]:
        """Those that are more likely than not, the likeliest first."""
        if self.label is None:
            return []
        likely = [label for label, score in self.scores.items() if score > LIKELY]
        return sorted(likely, key=lambda label: -self.scores[label])


def prediction_of(scores: dict[str, float], *, has_several: bool) -> Prediction:
    label = max(scores, key=scores.__getitem__)
    return (Predictions if has_several else Prediction)(label, scores[label], scores)


class Explanation(NamedTuple):
    prediction: Prediction
    evidence: list[Evidence]  # The weightiest first, for or against.
    texts: list[str]

    def _repr_html_(self) -> str:
        return as_html(draw_explanation(self))


class LabelResult(TypedDict):
    label: str | None
    score: float


class SeveralLabelsResult(LabelResult):
    labels: list[LabelResult]


def draw_prediction(prediction: Prediction, texts: Sequence[str]) -> list[Line]:
    return [[*_label_line(prediction), Snippet(" | ".join(texts))]]


def draw_explanation(explanation: Explanation) -> list[Line]:
    return [_label_line(explanation.prediction), *draw_evidence(explanation.texts, explanation.evidence)]


def _label_line(prediction: Prediction) -> Line:
    """The likeliest label is shown even if it is not likely."""
    if prediction.label is None:
        return [Snippet("(unsure)"), Snippet(" ")]
    colours, line = list(prediction.scores), []
    for label in prediction.labels or [prediction.label]:
        line += [Snippet(label, colours.index(label), f"{prediction.scores[label]:.2f}"), Snippet(" ")]
    return line
