"""What users may say about their data, where it cannot be seen from the file."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tagwright.core.examples import Example, LabelledPair, LabelledText, TaggedDocument
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError

# The fields of `Reading` that only some data has a use for, as the command line names them.
_OPTIONS = {
    "token_column": "--token-column",
    "tag_column": "--tag-column",
    "scheme": "--scheme",
    "text_columns": "--text-column",
    "label_columns": "--label-column",
    "label_names": "--label-names",
    "header": "--header or --no-header",
    "several_labels": "--several-labels",
    "offsets": "--offsets",
    "span_keys": "--span-keys",
}


class Offsets(StrEnum):
    """What the start and the end of a span count."""

    CHARACTERS = "characters"
    WORDS = "words"
    WORDS_INCLUSIVE = "words-inclusive"  # The end is the last word, not the one after it.

    def exclusive(self, end: int) -> int:
        """An end that is counted this way, as a slice takes it."""
        return end + 1 if self is Offsets.WORDS_INCLUSIVE else end


@dataclass(frozen=True)
class Reading:
    """Columns count from 1. Those of texts and labels may also be named."""

    encoding: str | None = None
    token_column: int | None = None
    tag_column: int | None = None
    scheme: Scheme | None = None
    format: str | None = None
    task: TaskName | str | None = None
    text_columns: Sequence[str | int] = ()  # Two for pairs.
    label_columns: Sequence[str | int] = ()  # With several, each is a label and holds 1 or 0.
    label_names: Sequence[str] = ()  # For labels that are numbers: in order from 0, or each like "12=LOC".
    header: bool | None = None  # Whether a table's first row names its columns.
    several_labels: bool = False  # Whether a text may have any number of labels, though none here has two.
    offsets: Offsets | str | None = None
    span_keys: Sequence[str] = ()  # Of a span's start, end and label.

    def __post_init__(self) -> None:
        if self.task is not None and self.task not in list(TaskName):
            raise TagwrightError(f"there is no task {self.task!r}; choose from {', '.join(TaskName)}")
        if self.offsets is not None and self.offsets not in list(Offsets):
            raise TagwrightError(f"offsets cannot count {self.offsets!r}; choose from {', '.join(Offsets)}")
        lists = (self.text_columns, self.label_columns, self.label_names, self.span_keys)
        if any(isinstance(value, str) for value in lists):
            raise TypeError("text_columns, label_columns, label_names and span_keys take a list, not a string")
        if len(self.span_keys) not in (0, 3):
            raise TagwrightError("--span-keys takes three keys: those of a span's start, end and label")

    def unused(self, used: Container[str]) -> str | None:
        """The option for a field that is set but is not among the `used`."""
        for name, option in _OPTIONS.items():
            value = getattr(self, name)
            is_set = value is not None if name == "header" else bool(value)
            if is_set and name not in used:
                return option
        return None

    def asks_for(self, kind: type[Example]) -> bool:
        """Whether the task is given, and its examples are of exactly this type."""
        return self.task == kind.task

    @property
    def asks_for_tags(self) -> bool:
        """Whether spans or words' tags are wanted, where the data might also be read as classes."""
        return self.asks_for(TaggedDocument)

    @property
    def asks_for_pairs(self) -> bool:
        return self.asks_for(LabelledPair)

    @property
    def asks_for_classes(self) -> bool:
        """Of texts, or of pairs."""
        return self.asks_for(LabelledText) or self.asks_for_pairs

    @property
    def names(self) -> dict[str, str]:
        """Each label's name, by its number."""
        entries = (entry.strip().rpartition("=") for entry in self.label_names)
        return {number or str(index): name for index, (number, _, name) in enumerate(entries)}
