"""One type of labelled example for each task, whatever it was read from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Protocol, Self

from tagwright.core.spans import UNKNOWN, Span
from tagwright.core.task_name import TaskName

# The semantic role of a predicate itself.
PREDICATE = "V"
PREDICATE_ROLES = (PREDICATE, f"C-{PREDICATE}")  # The predicate itself, and its continuation.

Rename = Callable[[str], str]  # From a label to its new name.


def _renamed(spans: Iterable[Span], rename: Rename) -> list[Span]:
    return [span._replace(label=rename(span.label)) for span in spans]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words, and the spans that count them."""

    words: Sequence[str]
    spans: Sequence[Span]
    unknown: Sequence[int] = ()  # Words that may have any tag.
    unmarked: Sequence[str] = ()  # Labels that nobody looked for: words outside the spans may have them.
    lost: Sequence[Span] = field(default=(), compare=False)  # Spans of the raw text that these words cannot spell.
    lost_words: Sequence[int] = field(default=(), compare=False)  # The unknown words that those spans touch.
    lines: Sequence[int] = field(default=(), compare=False)  # Of its words in a column file, from 0.

    def is_open(self, span: Span) -> bool:
        """Whether nobody has said if this span is right or wrong."""
        if span.label in self.unmarked:
            return True
        undecided = (word for word in self.unknown if span.start <= word < span.end and word not in self.lost_words)
        return any(not self._is_in_a_span(word) for word in undecided)

    def words_in_spans(self) -> set[int]:
        return {word for span in self.spans for word in range(span.start, span.end)}

    def place_of(self, example_place: str, word: int = 0) -> str:
        return f"{example_place}:{self.lines[word] + 1}" if self.lines else example_place

    def relabelled(self, rename: Rename) -> Self:
        spans, lost = _renamed(self.spans, rename), _renamed(self.lost, rename)
        return replace(self, spans=spans, lost=lost, unmarked=list(map(rename, self.unmarked)))

    def _is_in_a_span(self, word: int) -> bool:
        return any(span.start <= word < span.end for span in self.spans)


class Example(Protocol):
    """What may be asked of an example without knowing its task."""

    task: ClassVar[TaskName]

    @property
    def place(self) -> str:
        """Where it was read, for messages."""

    @property
    def texts(self) -> Sequence[str]:
        """Its raw texts, if it has any."""

    @property
    def sentences(self) -> Sequence[Sentence]:
        """Its tagged words, if it has any."""

    @property
    def labels(self) -> Sequence[str]:
        """Each as often as it occurs."""

    @property
    def text_labels(self) -> Sequence[str]:
        """Those that were given to raw text, rather than spelled as tags."""

    def relabelled(self, rename: Rename) -> Self: ...


@dataclass(frozen=True, slots=True)
class TaggedDocument:
    """Tagged sentences, or a raw text with spans of its characters. Once such a text is cut, it has both."""

    task: ClassVar[TaskName] = TaskName.TAG

    sentences: Sequence[Sentence] = ()
    text: str | None = None
    spans: Sequence[Span] = ()
    place: str = field(default="", compare=False)

    @property
    def texts(self) -> Sequence[str]:
        return [] if self.text is None else [self.text]

    @property
    def labels(self) -> Sequence[str]:
        if self.sentences:
            return [span.label for sentence in self.sentences for span in sentence.spans]
        return [label for label in self.text_labels if label != UNKNOWN]

    @property
    def text_labels(self) -> Sequence[str]:
        return [span.label for span in self.spans]

    def relabelled(self, rename: Rename) -> Self:
        sentences = [sentence.relabelled(rename) for sentence in self.sentences]
        return replace(self, sentences=sentences, spans=_renamed(self.spans, rename))


class GoldFrame(NamedTuple):
    """A predicate, and the spans of words that have a role for it. Its own words are among them, as `PREDICATE`."""

    predicate: int
    spans: Sequence[Span]


@dataclass(frozen=True, slots=True)
class RoleSentence:
    """A sentence, with the roles for each of its predicates."""

    task: ClassVar[TaskName] = TaskName.SRL
    texts: ClassVar[Sequence[str]] = ()
    text_labels: ClassVar[Sequence[str]] = ()

    words: Sequence[str]
    frames: Sequence[GoldFrame]
    lines: Sequence[int] = field(default=(), compare=False)  # Of its words in its file, from 0.
    place: str = field(default="", compare=False)

    @property
    def predicates(self) -> list[int]:
        return sorted({frame.predicate for frame in self.frames})

    @property
    def sentences(self) -> Sequence[Sentence]:
        """As a network reads it: once with its predicates as the spans, and then once for each frame."""
        predicates = [Span(word, word + 1, PREDICATE) for word in self.predicates]
        taggings = [predicates, *(frame.spans for frame in self.frames)]
        return [Sentence(self.words, spans, lines=self.lines) for spans in taggings]

    @property
    def labels(self) -> Sequence[str]:
        return [span.label for sentence in self.sentences for span in sentence.spans]

    def relabelled(self, rename: Rename) -> Self:
        return replace(self, frames=[GoldFrame(predicate, _renamed(spans, rename)) for predicate, spans in self.frames])


@dataclass(frozen=True, slots=True)
class LabelledText:
    task: ClassVar[TaskName] = TaskName.CLASSIFY
    sentences: ClassVar[Sequence[Sentence]] = ()

    text: str
    labels: Sequence[str]
    scores: Sequence[float] = ()  # Of its labels, if a model chose them.
    place: str = field(default="", compare=False)

    @property
    def texts(self) -> Sequence[str]:
        return [self.text]

    @property
    def text_labels(self) -> Sequence[str]:
        return self.labels

    def relabelled(self, rename: Rename) -> Self:
        """Labels that get the same name become one."""
        return replace(self, labels=list(dict.fromkeys(map(rename, self.labels))))


@dataclass(frozen=True, slots=True)
class LabelledPair(LabelledText):
    task: ClassVar[TaskName] = TaskName.PAIR

    partner: str = field(kw_only=True)  # The second text.

    @property
    def texts(self) -> Sequence[str]:
        return [self.text, self.partner]


def labelled(texts: Sequence[str], labels: Sequence[str], place: str) -> LabelledText:
    """Of one text, or of two."""
    if len(texts) == 1:
        return LabelledText(texts[0], labels, place=place)
    return LabelledPair(texts[0], labels, place=place, partner=texts[1])
