"""What it takes, in each task, for one model's answers on raw text to train another."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from typing import Any, ClassVar, Generic, Protocol

from typing_extensions import TypeVar

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.tasks.model import Model, input_size
from tagwright.tasks.scores import Scores

_Answer = TypeVar("_Answer", default=Any)

_MOST_GOLD_REPEATS = 5


class Teacher(Protocol):
    """Anything that answers raw text as a model of its task does. A task may ask more of it."""

    task: TaskName
    labels: list[str]

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change its labels, so that those on disk are never stale."""

    def predict_many(self, texts: Iterable[Any]) -> Iterator[Any]: ...


class Committee(ABC):
    """Teachers of one task that vote. A label's score is its mean over the members that have it."""

    def __init__(self, members: Sequence[Teacher]) -> None:
        self._members = members
        self._voters = Counter(label for member in members for label in member.labels)
        self.task, self.labels = members[0].task, sorted(self._voters)
        self.fingerprint = "+".join(member.fingerprint for member in members)

    def predict_many(self, texts: Iterable[Any]) -> Iterator[Any]:
        copies = tee(texts, len(self._members))
        answers = [member.predict_many(copy) for member, copy in zip(self._members, copies, strict=True)]
        return map(self._vote, zip(*answers, strict=True))

    @abstractmethod
    def _vote(self, answers: Sequence[Any]) -> Any: ...


class Teaching(ABC, Generic[_Answer]):
    """An input is a text, or the two of a pair."""

    polishes: ClassVar[bool] = False  # Whether a student is better for some last epochs on the gold data.

    @abstractmethod
    def hub_teacher(self, name: str, task: TaskName, inputs: Sequence[Any]) -> Teacher:
        """A Hugging Face model, which is to label these inputs."""

    @abstractmethod
    def committee(self, members: Sequence[Any]) -> Teacher: ...

    @abstractmethod
    def record(self, answer: _Answer) -> dict[str, Any]:
        """As the file of a teacher's labels keeps it."""

    @abstractmethod
    def answer(self, record: dict[str, Any]) -> _Answer:
        """From its `record`."""

    @abstractmethod
    def check_agrees(self, teacher: Any, gold: Corpus) -> None:
        """Refuse labelled data of another kind than the teacher's answers."""

    @abstractmethod
    def evened(self, teacher: Any, inputs: Sequence[Any], gold: Corpus) -> Model:
        """A model of few examples shuns what is rare. This one gives its labels about as often as `gold` has them."""

    @abstractmethod
    def taught(
        self, teacher: Any, inputs: Sequence[Any], answers: Sequence[_Answer], gold: Corpus | None, share: float = 1
    ) -> Corpus:
        """The answers as labelled data that goes with `gold`. With a `share`, only so much of it."""

    @abstractmethod
    def agreement(self, scores: Scores, teacher: Teacher) -> tuple[str, float]:
        """The name and value of the figure that says how well a student follows, from its scores on taught data."""

    def mixed(self, taught: Corpus, gold: Corpus, known: Collection[str], repeats: int) -> Corpus:
        """With `gold` so many times. `known` are the teacher's labels."""
        return replace(taught, examples=[*taught.examples, *list(gold.examples) * repeats])

    def varied(self, gold: Corpus, taught: Corpus) -> tuple[Corpus, int]:
        """What a student is polished on, and how many times that has the gold data, in one form or another."""
        return gold, 1

    def gold_repeats(self, taught: Corpus, gold: Corpus) -> int:
        """Gold data is repeated toward a quarter of the whole."""
        return min(_MOST_GOLD_REPEATS, max(1, self._amount(taught) // (3 * self._amount(gold))))

    @abstractmethod
    def _amount(self, corpus: Corpus) -> int:
        """How many things in it get an answer."""


def sample_of(inputs: Sequence[Any], characters: int) -> list[Any]:
    """From all over the inputs, with about so many characters."""
    total = sum(map(input_size, inputs))
    return list(inputs[:: max(1, total // characters)])
