"""What a task must offer, for its results to have a place in spaCy's `Doc`."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic

from tagwright.tasks.model import ModelType

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.training import Example as SpacyExample


class DocAnnotator(ABC, Generic[ModelType]):
    def __init__(self, model: ModelType) -> None:
        self.model = model

    @abstractmethod
    def annotate(self, doc: "Doc", result: Any, component_name: str) -> None: ...

    @abstractmethod
    def score(self, examples: "list[SpacyExample]", scorer_options: dict[str, Any]) -> dict[str, Any]:
        """Under the names that spaCy's own components use."""
