"""One file or folder that is being read, and what is found out about it on the way."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar

from tagwright.core.notes import Notes
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, check_exists, lines_in, suffix_of, text_blocks
from tagwright.io.reading import Reading

Item = TypeVar("Item")
_HEAD_LINES = 1000
_HEAD_CHARACTERS = 1_000_000


class Certainty(IntEnum):
    """How surely a file's start shows its format."""

    NONE = 0
    LOOSE = 1  # Its lines could be read that way.
    REGULAR = 2  # They also have the same number of fields.
    TELLING = 3  # They hold tags, labels or column names that text does not.
    DECLARED = 4  # Its name or its syntax admits nothing else.


class Peeked(Generic[Item]):
    """A stream whose `start` has been read ahead. A fault that is met there is raised in its turn."""

    def __init__(self, items: Iterable[Item], share_of: Callable[[Item], float]) -> None:
        """The start ends once the items' shares add up to 1."""
        self.start: list[Item] = []
        self.fault: TagwrightError | None = None
        self._rest = iter(items)
        filled = 0.0
        try:
            for item in self._rest:
                self.start.append(item)
                filled += share_of(item)
                if filled >= 1:
                    break
        except TagwrightError as fault:
            self.fault = fault

    def __iter__(self) -> Iterator[Item]:
        yield from self.start
        if self.fault:
            raise self.fault
        yield from self._rest


def _share_of_head(block: str) -> float:
    return max(block.count("\n") / _HEAD_LINES, len(block) / _HEAD_CHARACTERS)


class Input:
    """Its start can be looked at before it is read, even if it is a pipe.

    Input that is not labelled is there to be predicted on. With `keeps_going`, its bad records are passed on as such.
    """

    def __init__(self, path: Source, reading: Reading, *, is_labelled: bool = True, keeps_going: bool = False) -> None:
        check_exists(path)
        self.path = path
        self.reading = reading
        self.is_labelled = is_labelled
        self.keeps_going = keeps_going
        self.suffix = suffix_of(path)
        self.is_folder = Path(path).is_dir()
        self.notes = Notes()
        self.choices: list[str] = []  # What has been decided, for `check` to show.
        self.used: set[str] = set()  # The fields of `reading` that had a say.
        self._found: dict[object, Any] = {}

    def within(self, path: Source) -> "Input":
        """A file of this folder. What is found in it is noted here."""
        part = Input(path, self.reading, is_labelled=self.is_labelled, keeps_going=self.keeps_going)
        part.notes, part.choices, part.used = self.notes, self.choices, self.used
        return part

    @cached_property
    def _blocks(self) -> Peeked[str]:
        is_table = bool(self.reading.text_columns) or self.reading.format in ("csv", "tsv")
        # Reading ahead in a pipe would keep its writer waiting for answers.
        reads_ahead = Path(self.path).is_file() or self.is_labelled or is_table
        is_limited = not (self.is_labelled and self.suffix == ".json")  # Tools export a whole project as one line.
        blocks = text_blocks(
            self.path, self.reading.encoding, keeps_undecodable=self.keeps_going, is_limited=is_limited
        )
        peeked = Peeked(blocks, _share_of_head if reads_ahead else lambda _: 1)
        if peeked.fault and (self.is_labelled or not peeked.start):
            raise peeked.fault
        return peeked

    @cached_property
    def head(self) -> list[str]:
        """The first lines. Of a very long one, only the start."""
        return lines_in("".join(block[:_HEAD_CHARACTERS] for block in self._blocks.start))[:_HEAD_LINES]

    @cached_property
    def filled_head(self) -> list[str]:
        return [line for line in self.head if line.strip()]

    @property
    def first_line(self) -> str:
        """The first that is not blank, if there is one."""
        return self.filled_head[0] if self.filled_head else ""

    def once(self, find: "Callable[[Input], Item]") -> Item:
        """What `find` says of this input, which several formats may ask."""
        if find not in self._found:
            self._found[find] = find(self)
        found: Item = self._found[find]
        return found

    def line_blocks(self) -> Iterator[list[str]]:
        return map(lines_in, self._blocks)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.line_blocks())

    def lines_with_endings(self) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(block, newline="") for block in self._blocks)

    def text(self) -> str:
        return "".join(self._blocks)

    def placed_lines(self) -> Iterator[tuple[str, str]]:
        """Those that are not blank, without the space around them."""
        # Files that were joined have a byte-order mark each.
        lines = (line.removeprefix("\ufeff").strip() for line in self.lines())
        return ((f"{self.path}:{number}", line) for number, line in enumerate(lines, 1) if line)

    def label(self, value: object, place: str, *, needs_name: bool = False) -> str:
        """A number is looked up in the names that were given. As a class it may also stand for itself."""
        if value is None or isinstance(value, dict | list | tuple) or not str(value).strip():
            raise TagwrightError(f"{value!r:.40} is no label", place)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        label = " ".join(str(value).split())
        if label in self._names:
            self.used.add("label_names")
            return self._names[label]
        if label.isdigit() and (self._names or (needs_name and not isinstance(value, str))):
            remedy = "give the names in order with --label-names O,B-PER,I-PER or by number, as in 12=LOC,13=PER"
            raise TagwrightError(f"the label {label} is a number without a name; {remedy}", place)
        return label

    def span(self, start: object, end: object, label: object, place: str) -> Span:
        return Span(whole_number(start), whole_number(end), self.label(label, place, needs_name=True))

    @cached_property
    def _names(self) -> dict[str, str]:
        return self.reading.names


@contextmanager
def expecting_fields(place: str, remedy: str = "correct it") -> Iterator[None]:
    """Code inside need not guard against a record's missing fields or wrong types."""
    try:
        yield
    except TagwrightError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise TagwrightError(f"this record is not as expected ({cause}); {remedy}", place) from None


def whole_number(value: Any) -> int:
    if isinstance(value, bool) or int(value) != float(value):
        raise ValueError(f"{value!r} is no offset")
    return int(value)


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is no text")
    return value
