"""What the review tools ask a task about a model: where it and the gold data disagree, and what it suggests."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import Any, ClassVar, Generic, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.markup import Line
from tagwright.errors import TagwrightError
from tagwright.tasks.model import ModelType


class MistakeKind(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "boundary"
    TYPE = "type"


class Mistake(NamedTuple):
    kind: MistakeKind
    place: str
    gold: Line
    predicted: Line
    score: float  # Of what was predicted, or 0 if nothing was.


class Suspect(NamedTuple):
    """A mistake, which may be the gold data's."""

    gold_probability: float  # As the model sees it.
    mistake: Mistake


class SideBySide(NamedTuple):
    """A model's answers beside the gold ones, for a run's reports."""

    file_parts: Iterable[str]  # The content of `Review.predictions_file`.
    lines: list[list[str]]  # For each sentence or text: itself, its gold answer, and the model's.
    header: str = ""  # What the file starts with.


class Review(ABC, Generic[ModelType]):
    predictions_file: ClassVar[str]
    scores_on_threads: ClassVar[bool] = True  # Whether `evaluate` uses the model's threads.

    def __init__(self, model: ModelType) -> None:
        self.model = model

    @abstractmethod
    def mistakes(self, corpus: Corpus, labels: Collection[str] | None = None) -> Iterator[Mistake]:
        """With `labels`, only the mistakes that count against one of them."""

    @abstractmethod
    def suspects(self, corpus: Corpus) -> list[Suspect]: ...

    @abstractmethod
    def side_by_side(self, corpus: Corpus) -> SideBySide: ...

    def suggestions(self, texts: Iterable[Any]) -> Corpus:
        """The model's answers as labelled data, for people to correct. A refusal comes before any text is read."""
        raise TagwrightError(f"annotation tools take spans and classes, not {self.model.task.data}; use predict")

    @property
    def reads_documents(self) -> bool:
        """Whether the answer for a sentence depends on the sentences around it."""
        return False

    def sentences_alone(self, corpus: Corpus) -> Corpus:
        """With each sentence as a document of its own, for a model that reads documents."""
        return corpus

    def colours(self, corpus: Corpus) -> dict[str, int]:
        """One for each label of either side."""
        of_raw_text = (label for example in corpus.examples for label in example.text_labels)  # Also of lost spans.
        labels = dict.fromkeys([*self.model.labels, *corpus.labels, *of_raw_text])
        return {label: colour for colour, label in enumerate(labels)}
