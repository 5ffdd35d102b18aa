"""A model as the command line uses it: inputs in, and records or highlighted text out."""

from collections.abc import Sequence
from typing import Any, Generic

from tagwright.core.markup import Line
from tagwright.tasks.model import ModelType


class Predictor(Generic[ModelType]):
    def __init__(self, model: ModelType) -> None:
        self.model = model
        self.empty_input = model.input_of([""] * model.texts_per_input)

    def results(self, inputs: Sequence[Any]) -> list[Any]:
        return self.model.predict_batch(inputs)

    def record(self, given: Any, result: Any) -> dict[str, Any]:
        return self.model.record(given, result)

    def draw(self, given: Any, result: Any) -> list[Line]:
        return self.model.draw(given, result)
