"""What the server asks a task: which parameters it takes, and its answers as JSON.

Answers come in small fragments, because a whole one may be a hundred times the size of its request.
"""

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Generic

from tagwright.io.counting import ASTRAL
from tagwright.tasks.model import ModelType
from tagwright.tasks.query import Parameters, Query

Fragments = Iterator[bytes]


class ParameterError(ValueError):
    """Its message never quotes a request's texts."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(f"parameters.{parameter}: {message}")


class Serving(ABC, Generic[ModelType]):
    answer_schema: ClassVar[type]  # Of one item in an answer's list.
    longest_text: ClassVar[int]  # In characters, unless the server is told otherwise.
    page_script: ClassVar[Path]  # It defines `parameters` and `paragraphs` for the server's page.

    def __init__(self, model: ModelType) -> None:
        self.model = model

    @abstractmethod
    def check(self, parameters: Parameters) -> None:
        """Raises ParameterError for one that would have no effect."""

    @abstractmethod
    def results(self, query: Query) -> Iterator[Any]:
        """One for each input, computed as they are needed, so that few are in memory at once."""

    @abstractmethod
    def answer(self, query: Query, results: Iterable[Any], is_for_hub_client: bool) -> Fragments:
        """From `results`, or from the model's own `predict_many`."""


def refuse(parameters: Parameters, names: Iterable[str], cause: str) -> None:
    for name in names:
        if getattr(parameters, name):
            raise ParameterError(name, f"{cause}; leave it out")


def json_array(items: Iterable[Iterable[bytes]]) -> Fragments:
    yield b"["
    for number, item in enumerate(items):
        if number:
            yield b","
        yield from item
    yield b"]"


def offsets_in(text: str, parameters: Parameters) -> Callable[[int], int]:
    """From an offset in code points to one in the units that the client asked for."""
    if parameters.offsets == "code-points":
        return int
    counted_twice = array("q", (match.start() for match in ASTRAL.finditer(text)))
    return lambda offset: offset + bisect_left(counted_twice, offset)
