"""What a format offers, and what its writers share."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example
from tagwright.core.spans import Span
from tagwright.io.containers.rows import Rows
from tagwright.io.files import Source
from tagwright.io.inputs import Certainty, Input
from tagwright.io.outputs import write_text

Record = Any  # What goes into JSON.
Kind = TypeVar("Kind", bound=Example)
Write = Callable[[Corpus[Kind], Source], None]


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    # Rows, for the shapes to make examples of. A format that has only one shape gives the examples itself.
    open: Callable[[Input], Rows | Corpus]
    certainty: Callable[[Input], Certainty] | None = None  # For a file of text. It depends on no other format's.
    suffixes: tuple[str, ...] = ()  # For a file that is not text.
    writers: Mapping[type[Example], Write[Any]] = field(default_factory=dict)  # A subclass needs its own entry.
    writes_tags_of: tuple[type[Example], ...] = ()  # The examples that it spells in the corpus's tag scheme.
    is_text: bool = False  # Whether, to predict on, its lines are taken as they are.

    def write(self, corpus: Corpus, path: Source) -> None:
        self.writers[corpus.example_type](corpus, path)


_encode = msgspec.json.Encoder(enc_hook=lambda value: float(value) if isinstance(value, float) else str(value)).encode


def json_line(record: Record) -> str:
    try:
        line = msgspec.json.format(_encode(record), indent=0).decode()
    except UnicodeEncodeError:  # Half an emoji, which JSON can hold only as an escape.
        line = json.dumps(record, default=str)
    if not line.isascii():  # Legal in JSON, but many readers take these for the end of a line.
        line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return line + "\n"


def score_field(span: Span) -> dict[str, float]:
    """For the record of a span, if a model made it."""
    return {"score": span.score} if span.score and span.is_scored else {}


def as_text_file(parts_of: Callable[[Corpus[Kind]], Iterable[str]]) -> Write[Kind]:
    return lambda corpus, path: write_text(parts_of(corpus), path, corpus.paths)


def as_json_lines(record_of: Callable[[Kind, Corpus[Kind]], Record]) -> Write[Kind]:
    def parts_of(corpus: Corpus[Kind]) -> Iterator[str]:
        return (json_line(record_of(example, corpus)) for example in corpus.examples)

    return as_text_file(parts_of)


def as_json_array(record_of: Callable[[Kind, Corpus[Kind]], Record]) -> Write[Kind]:
    def parts_of(corpus: Corpus[Kind]) -> list[str]:
        lines = (json_line(record_of(example, corpus)).rstrip("\n") for example in corpus.examples)
        return ["[\n", ",\n".join(lines), "\n]\n"]

    return as_text_file(parts_of)
