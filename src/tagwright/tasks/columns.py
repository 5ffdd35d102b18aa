"""What a task must offer, for `predict` to write its results in columns, a word a row."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tagwright.io.unlabelled import Sentences


class Columns(ABC):
    @abstractmethod
    def write(self, sentences: Sentences, texts: Sequence[str | None]) -> Iterator[str]:
        """`texts` has each document's raw text, or None if its words came already cut."""

    def in_order(self, fragment: str) -> str:
        """Fragments are written on several threads, and then each passes through here in its turn."""
        return fragment


Layouts = Mapping[str, Callable[[Any], Columns]]  # Each makes the columns for a model.
