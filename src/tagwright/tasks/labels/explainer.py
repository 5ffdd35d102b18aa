"""A classifier as `--explain` uses it."""

from collections.abc import Sequence
from typing import Any

from tagwright.core.markup import Line
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.results import Explanation, draw_explanation
from tagwright.tasks.predictor import Predictor


class Explainer(Predictor[Classifier]):
    """Its results are explanations."""

    def results(self, inputs: Sequence[Any]) -> list[Explanation]:
        return list(map(self.model.explain, inputs))

    def record(self, given: Any, result: Explanation) -> dict[str, Any]:
        evidence = [item._asdict() for item in result.evidence]
        return self.model.record(given, result.prediction) | {"evidence": evidence}

    def draw(self, given: Any, result: Explanation) -> list[Line]:
        return draw_explanation(result)
