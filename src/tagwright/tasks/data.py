"""What training and `check` ask a task about its labelled data."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.text.conventions import Conventions

_Example = TypeVar("_Example", bound=Example, default=Any)

# A classifier's batch holds whole texts, and each of their words takes some kilobytes in training.
MOST_TRAINING_CHARACTERS = 2_000_000


class Placed(NamedTuple):
    """Something that was found in the data, and where."""

    value: Any
    place: str


class TaskData(ABC, Generic[_Example]):
    labels_option: str  # The option that says where a file has its labels.

    def cut(self, corpus: Corpus[_Example], conventions: Conventions | None) -> Corpus[_Example]:
        """As a learner takes it. Raw texts that must become words are cut by these conventions, or by fitting ones."""
        return corpus

    def cut_dev(self, dev: Corpus[_Example], corpus: Corpus[_Example]) -> Corpus[_Example]:
        """Like the training data, which is cut already."""
        return dev

    def check_trainable(self, corpus: Corpus[_Example], path: Source | None) -> None:
        """Refuse data that is too large, or was plainly misread."""
        labels, most, remedy = len(corpus.labels), self.most_labels(corpus), f"check {self.labels_option}"
        if not labels:
            raise TagwrightError(f"every tag is O, so there is nothing to learn; {remedy}", path)
        if labels > most:
            raise TagwrightError(f"{labels:,} different labels are more than the {most:,} allowed; {remedy}", path)

    @abstractmethod
    def most_labels(self, corpus: Corpus[_Example]) -> int: ...

    @abstractmethod
    def size(self, corpus: Corpus[_Example]) -> str:
        """In words, such as "300 texts"."""

    def kind(self, corpus: Corpus[_Example]) -> str:
        """What its labels are, in words."""
        return corpus.task.data

    # Holding data out

    def units(self, corpus: Corpus[_Example], least: int) -> Sequence[_Example]:
        """What may go to one side or the other. Large examples are parted if there are fewer than `least`."""
        return corpus.examples

    def unit_size(self, unit: _Example) -> int:
        """In sentences, or in texts."""
        return 1

    def classes(self, corpus: Corpus[_Example]) -> list[str] | None:
        """Each unit's one class, if the parts should keep the classes' proportions."""
        return None

    @abstractmethod
    def inputs(self, corpus: Corpus[_Example]) -> Iterator[tuple[str, ...]]:
        """What a model is shown of each sentence or text, to tell whether dev data is really held out."""

    # Checking

    @abstractmethod
    def placed_inputs(self, corpus: Corpus[_Example]) -> Iterator[Placed]:
        """A value for each input that should not repeat. Inputs that a reader would take for one have the same."""

    @abstractmethod
    def placed_labels(self, corpus: Corpus[_Example], labels: Container[str]) -> Iterator[Placed]:
        """Each use of these labels."""

    def oddities(self, corpus: Corpus[_Example]) -> dict[str, list[str]]:
        """What else looks like a slip, by kind. Each line starts with its place."""
        return {}


def inconsistencies(labelled: Iterable[tuple[str, str, str]]) -> list[str]:
    """From (phrase, label, place). The more lopsided the counts, the likelier the rare label is a slip."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    first_places: dict[tuple[str, str], str] = {}
    for phrase, label, place in labelled:
        counts[phrase][label] += 1
        first_places.setdefault((phrase, label), place)
    ranked = []
    for phrase, labels in counts.items():
        (usual, usual_count), *others = labels.most_common()
        elsewhere = f"{usual} at {first_places[phrase, usual]} ({usual_count})"
        is_mostly_unlabelled = usual == OUTSIDE  # Such as "May". These come last.
        for label, count in others:
            line = f"{first_places[phrase, label]}: {phrase!r:.80} is {label} here ({count} in all), and {elsewhere}"
            ranked.append((is_mostly_unlabelled, count / usual_count, line))
    return [line for _, _, line in sorted(ranked)]
