"""Labelled documents, whatever they were read from."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tagwright.core.notes import Notes
from tagwright.core.schemes import Chunk, Scheme
from tagwright.core.task_name import TaskName
from tagwright.io.files import Source
from tagwright.text.conventions import Conventions
from tagwright.text.layout import NO_PREDICATE
from tagwright.text.tokens import Tokens

# The tag of a word, or the label of a stretch of text, that nobody has decided on.
UNKNOWN = "?"
# The semantic role of a predicate itself.
PREDICATE = "V"
PREDICATE_ROLES = (PREDICATE, f"C-{PREDICATE}")  # The predicate itself, and its continuation.


class Mark(NamedTuple):
    """A label on `text[start:end]`."""

    start: int
    end: int
    label: str
    is_sure: bool = True
    score: float | None = None  # If a model made it.
    quote: str | None = None  # What its file says that it covers.


@dataclass(frozen=True, slots=True)
class Sentence:
    """With semantic roles, a sentence comes once with its predicates as chunks, and then once for each of them."""

    words: Sequence[str]
    chunks: Sequence[Chunk]
    unknown: Sequence[int] = ()  # Words that may have any tag.
    unmarked: Sequence[str] = ()  # Labels that nobody looked for: words outside the chunks may have them.
    predicate: int = NO_PREDICATE
    lost: Sequence[Mark] = field(default=(), compare=False)  # Marks that these words cannot spell.
    lost_words: Sequence[int] = field(default=(), compare=False)  # The unknown words that those marks touch.
    lines: Sequence[int] = field(default=(), compare=False)  # Of its words in a column file, from 0.

    def is_open(self, chunk: Chunk) -> bool:
        """Whether nobody has said if this chunk is right or wrong."""
        if chunk.label in self.unmarked:
            return True
        words = [word for word in self.unknown if chunk.start <= word < chunk.end and word not in self.lost_words]
        return any(not any(start <= word < end for start, end, _ in self.chunks) for word in words)


@dataclass(frozen=True, slots=True)
class Document:
    """One example of any task: tagged sentences, a text with marks, or a text or two with labels."""

    sentences: Sequence[Sentence] = ()
    text: str | None = None
    marks: Sequence[Mark] = ()
    labels: Sequence[str] = ()
    partner: str | None = None  # The second text of a pair.
    place: str = field(default="", compare=False)
    scores: Sequence[float] = ()  # Of its labels, if a model chose them.

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.text, self.partner) if text is not None]

    def place_of(self, sentence: Sentence, word: int = 0) -> str:
        return f"{self.place}:{sentence.lines[word] + 1}" if sentence.lines else self.place


@dataclass(frozen=True)
class Corpus:
    documents: Sequence[Document]
    scheme: Scheme = Scheme.IOB2
    task: TaskName = TaskName.TAG
    conventions: Conventions | None = None  # Those that its texts were cut by, if they came uncut.
    is_predicted: bool = False  # Whether a model made its labels.
    has_several_labels: bool = False  # Whether a text may have any number of labels, as against exactly one.
    paths: Sequence[Source] = field(default=(), compare=False)  # Where it was read from.
    source: str = field(default="", compare=False)  # Its format, and how that was read.
    used: Collection[str] = field(default=(), compare=False)  # The fields of `Reading` that had a say in that.
    notes: Notes = field(default_factory=Notes, compare=False)

    @classmethod
    def of(cls, documents: Iterable[Sequence[Sentence]], scheme: Scheme = Scheme.IOB2) -> "Corpus":
        return cls(list(map(Document, documents)), scheme)

    @property
    def plain(self) -> bool:
        return self.scheme is Scheme.PLAIN

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self.label_counts())

    def sentences(self) -> list[Sentence]:
        return [sentence for document in self.documents for sentence in document.sentences]

    def texts(self) -> list[str]:
        """The two of each pair come one after the other."""
        return [text for document in self.documents for text in document.texts]

    def labels_of(self, document: Document) -> list[str]:
        if self.task.labels_texts:
            return list(document.labels)
        if document.sentences:
            return [chunk.label for sentence in document.sentences for chunk in sentence.chunks]
        return [mark.label for mark in document.marks if mark.label != UNKNOWN]

    def label_counts(self) -> Counter[str]:
        return Counter(label for document in self.documents for label in self.labels_of(document))

    def word_count(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences())

    def tokens(self) -> Tokens:
        return Tokens.of([[sentence.words for sentence in document.sentences] for document in self.documents])

    def without_documents(self) -> "Corpus":
        alone = [replace(whole, sentences=[sentence]) for whole in self.documents for sentence in whole.sentences]
        return replace(self, documents=alone)

    def sizes(self) -> str:
        if not (sentences := [sentence for sentence in self.sentences() if sentence.predicate == NO_PREDICATE]):
            return f"{len(self.documents):,} {'pairs' if self.task is TaskName.PAIR else 'texts'}"
        return f"{len(sentences):,} sentences, {sum(len(sentence.words) for sentence in sentences):,} words"
