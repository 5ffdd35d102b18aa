"""What a format offers, and what its writers share."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.task_name import TaskName
from tagwright.io.containers.rows import Rows
from tagwright.io.files import Source
from tagwright.io.inputs import Evidence, Input
from tagwright.io.outputs import write_text

Record = Any  # What goes into JSON.
Write = Callable[[Corpus, Source], None]


@dataclass(frozen=True)
class Format:
    name: str
    # Rows, for the shapes to make examples of. A format that has only one shape gives the examples itself.
    open: Callable[[Input], Rows | Corpus]
    evidence: Callable[[Input], Evidence] | None = None  # For a file of text. It depends on no other format's.
    suffixes: tuple[str, ...] = ()  # For a file that is not text.
    write: Write | None = None
    holds: tuple[TaskName, ...] = (TaskName.TAG, TaskName.CLASSIFY)  # What it can write.
    writes_tags: bool = False
    is_text: bool = False  # Whether, to predict on, its lines are taken as they are.


_encode = msgspec.json.Encoder(enc_hook=lambda value: float(value) if isinstance(value, float) else str(value)).encode


def json_line(record: Record) -> str:
    try:
        line = msgspec.json.format(_encode(record), indent=0).decode()
    except UnicodeEncodeError:  # Half an emoji, which JSON can hold only as an escape.
        line = json.dumps(record, default=str)
    if not line.isascii():  # Legal in JSON, but many readers take these for the end of a line.
        line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return line + "\n"


def as_text_file(parts_of: Callable[[Corpus], Iterable[str]]) -> Write:
    return lambda corpus, path: write_text(parts_of(corpus), path, corpus.paths)


def as_json_lines(record_of: Callable[[TaggedDocument, Corpus], Record]) -> Write:
    return as_text_file(lambda corpus: (json_line(record_of(document, corpus)) for document in corpus.examples))


def as_json_array(record_of: Callable[[TaggedDocument, Corpus], Record]) -> Write:
    def parts_of(corpus: Corpus) -> list[str]:
        lines = (json_line(record_of(document, corpus)).rstrip("\n") for document in corpus.examples)
        return ["[\n", ",\n".join(lines), "\n]\n"]

    return as_text_file(parts_of)
