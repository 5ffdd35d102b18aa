"""Examples of one task, and what is known about them as a whole."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any, Generic, Self

from typing_extensions import TypeVar

from tagwright.core.examples import Example, Rename, Sentence, TaggedDocument
from tagwright.core.notes import Notes
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.text.conventions import Conventions
from tagwright.text.tokens import Tokens

ExampleType = TypeVar("ExampleType", bound=Example, default=Any, covariant=True)

LOST_SPANS = "spans that cut a word or cross sentences, whose words count as unknown"


@dataclass(frozen=True)
class Corpus(Generic[ExampleType]):
    examples: Sequence[ExampleType]
    scheme: Scheme = Scheme.IOB2
    conventions: Conventions | None = None  # Those that its texts were cut by, if they came uncut.
    is_predicted: bool = False  # Whether a model made its labels.
    has_several_labels: bool = False  # Whether a text may have any number of labels, as against exactly one.
    paths: Sequence[str | PathLike[str]] = field(default=(), compare=False)  # Where it was read from.
    source: str = field(default="", compare=False)  # Its format, and how that was read.
    used: Collection[str] = field(default=(), compare=False)  # The fields of `Reading` that had a say in that.
    notes: Notes = field(default_factory=Notes, compare=False)

    @staticmethod
    def of(documents: Iterable[Sequence[Sentence]], scheme: Scheme = Scheme.IOB2) -> "Corpus[TaggedDocument]":
        return Corpus(list(map(TaggedDocument, documents)), scheme)

    @property
    def example_type(self) -> type[ExampleType]:
        """An empty corpus has none."""
        return type(self.examples[0])

    @property
    def task(self) -> TaskName:
        return self.example_type.task

    @property
    def plain(self) -> bool:
        """Whether each word has a tag of its own, rather than being part of a span."""
        return self.scheme is Scheme.PLAIN

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self.label_counts())

    def label_counts(self) -> Counter[str]:
        return Counter(label for example in self.examples for label in example.labels)

    def sentences(self) -> list[Sentence]:
        return [sentence for example in self.examples for sentence in example.sentences]

    def texts(self) -> list[str]:
        """The two of each pair come one after the other."""
        return [text for example in self.examples for text in example.texts]

    def word_count(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences())

    def tokens(self) -> Tokens:
        return Tokens.of([[sentence.words for sentence in example.sentences] for example in self.examples])

    def lost_spans(self) -> Iterator[tuple[str, str]]:
        """The place and text of each span of a raw text that its words cannot spell."""
        for example in self.examples:
            for sentence in example.sentences:
                yield from ((example.place, span.text) for span in sentence.lost)

    def relabelled(self, rename: Rename) -> Self:
        return replace(self, examples=[example.relabelled(rename) for example in self.examples])
