"""What users may say about their data, where it cannot be seen from the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from tagwright.chain.schemes import Scheme
from tagwright.errors import TagwrightError


class Task(StrEnum):
    TAG = "tag"
    SRL = "srl"
    CLASSIFY = "classify"
    PAIR = "pair"

    @property
    def labels_texts(self) -> bool:
        return self in (Task.CLASSIFY, Task.PAIR)

    @property
    def data(self) -> str:
        """What its data holds, for messages."""
        names = ["tagged words or spans", "semantic roles", "labelled texts", "labelled pairs of texts"]
        return names[list(Task).index(self)]


@dataclass(frozen=True)
class Reading:
    """Columns count from 1. Those of texts and labels may also be named."""

    encoding: str | None = None
    token_column: int | None = None
    tag_column: int | None = None
    scheme: Scheme | None = None
    format: str | None = None
    task: Task | str | None = None
    text_columns: Sequence[str | int] = ()  # Two for pairs.
    label_columns: Sequence[str | int] = ()  # With several, each is a label and holds 1 or 0.
    label_names: Sequence[str] = ()  # For labels that are numbers: in order from 0, or each like "12=LOC".

    def __post_init__(self) -> None:
        if self.task is not None and self.task not in list(Task):
            raise TagwrightError(f"there is no task {self.task!r}; choose from {', '.join(Task)}")
        if any(isinstance(value, str) for value in (self.text_columns, self.label_columns, self.label_names)):
            raise TypeError("text_columns, label_columns and label_names take a list, not a string")

    @property
    def names(self) -> dict[str, str]:
        """Each label's name, by its number."""
        entries = (entry.strip().rpartition("=") for entry in self.label_names)
        return {number or str(index): name for index, (number, _, name) in enumerate(entries)}
