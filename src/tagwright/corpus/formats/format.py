"""What every format is given, and what it must offer."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from tagwright.corpus.examples import Corpus, Document, Mark
from tagwright.corpus.files import Source, check_exists, read_lines, suffix_of
from tagwright.corpus.notes import Notes
from tagwright.corpus.outputs import write_text
from tagwright.corpus.reading import Reading, Task
from tagwright.errors import TagwrightError, require_extra

Record = Any  # Parsed JSON, or a row of Parquet.
_HEAD = 1000
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([\[{\]]|$))')
_BETWEEN = re.compile(r"[\s,]*")


class Input:
    """A file or a folder. Its start can be looked at before it is read, even if it is a pipe."""

    def __init__(self, path: Source, reading: Reading) -> None:
        check_exists(path)
        self.path, self.reading, self.notes = path, reading, Notes()
        self.suffix = suffix_of(path)
        self.is_folder = Path(path).is_dir()
        self.choices: list[str] = []  # What a reader has decided, for `check` to show.
        self._lines = read_lines(path, reading.encoding)

    @cached_property
    def head(self) -> list[str]:
        return [] if self.is_folder or self.suffix in (".parquet", ".spacy") else list(islice(self._lines, _HEAD))

    def lines(self) -> Iterator[str]:
        return chain(self.head, self._lines)

    @cached_property
    def has_records(self) -> bool:
        first = next(filter(str.strip, self.head), "")
        is_json = self.suffix in (".json", ".jsonl", ".ndjson") or (_JSON_START.match(first) and "\t" not in first)
        return self.suffix == ".parquet" or bool(is_json and first)

    @cached_property
    def _records(self) -> tuple[list[tuple[str, Record]], Iterator[tuple[str, Record]]]:
        records = self._parquet_rows() if self.suffix == ".parquet" else self._json_values()
        return list(islice(records, _HEAD)), records

    def sample(self) -> list[Record]:
        return [record for _, record in self._records[0]] if self.has_records else []

    def has_keys(self, *keys: str) -> bool:
        return any(isinstance(record, dict) and record.keys() >= set(keys) for record in self.sample())

    def records(self) -> Iterator[tuple[str, Record]]:
        """Each with its place."""
        return chain(*self._records)

    def documents(self, read: Callable[[Record, str], Document | None]) -> Iterator[Document]:
        """`read(record, place)` for each record. It need not guard against missing fields or wrong types."""
        for place, record in self.records():
            with expecting_fields(place):
                document = read(record, place)
            if document:
                yield document

    def label(self, value: object, place: str, *, needs_name: bool = False) -> str:
        """A number is looked up in the names that were given. As a class it may also stand for itself."""
        if value is None or isinstance(value, dict | list) or not str(value).strip():
            raise TagwrightError(f"{value!r:.40} is no label", place)
        label = " ".join(str(int(value) if isinstance(value, float) and value.is_integer() else value).split())
        if label in self._names:
            return self._names[label]
        if label.isdigit() and (self._names or (needs_name and not isinstance(value, str))):
            remedy = "give the names in order with --label-names O,B-PER,I-PER or by number, as in 12=LOC,13=PER"
            raise TagwrightError(f"the label {label} is a number without a name; {remedy}", place)
        return label

    def mark(self, start: object, end: object, label: object, place: str, **more: Any) -> Mark:
        if more.get("quote") is not None:
            string(more["quote"])
        return Mark(whole_number(start), whole_number(end), self.label(label, place, needs_name=True), **more)

    @cached_property
    def _names(self) -> dict[str, str]:
        return self.reading.names

    def _json_values(self) -> Iterator[tuple[str, Record]]:
        """JSON Lines stream. One array, or values that take several lines, are read whole."""
        first = next(filter(str.strip, self.head), "").strip()
        is_lines = first[:1] + first[-1:] == "{}" or bool(re.match(r'\[\s*"', first))
        number, decoder = 1, json.JSONDecoder()
        try:
            if is_lines:
                for number, line in enumerate(self.lines(), 1):
                    if line.strip():
                        yield f"{self.path}:{number}", json.loads(line.removeprefix("\ufeff"))
                return
            text = "\n".join(self.lines()).rstrip()
            is_array = text.lstrip()[:1] + text[-1:] == "[]"
            at, end, line_number, count = text.find("[") + 1 if is_array else 0, len(text) - is_array, 1, 0
            counted = 0
            while (at := _BETWEEN.match(text, at).end()) < end:  # type: ignore[union-attr]
                line_number, counted, count = line_number + text.count("\n", counted, at), at, count + 1
                value, at = decoder.raw_decode(text, at)
                yield f"{self.path}:{line_number} (record {count})", value
        except (ValueError, RecursionError) as error:
            if isinstance(error, TagwrightError):
                raise
            line_at = number + getattr(error, "lineno", 1) - 1
            raise TagwrightError(f"is not valid JSON: {getattr(error, 'msg', error)}", self.path, line_at) from None

    def _parquet_rows(self) -> Iterator[tuple[str, Record]]:
        with parquet_file(self.path) as file:
            # Hugging Face keeps the names of integer labels among the metadata.
            about = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            features = about.get("info", {}).get("features", {})
            kinds = {
                name: kind[0] if isinstance(kind, list) else kind.get("feature", kind)
                for name, kind in features.items()
                if name in file.schema_arrow.names  # Metadata outlives a column that is dropped.
            }
            names = {name: dict(enumerate(kind["names"])) for name, kind in kinds.items() if "names" in kind}
            rows = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(4096))
            for number, row in enumerate(rows, 1):
                for column, name_of in names.items():
                    value = row[column]
                    row[column] = list(map(name_of.get, value)) if isinstance(value, list) else name_of.get(value)
                yield f"{self.path} (row {number})", row


@dataclass(frozen=True)
class Format:
    name: str
    fits: Callable[[Input], object]  # Whether an input looks like it, given that no earlier format fits.
    read: Callable[[Input], Corpus | Iterable[Document]]
    write: Callable[[Corpus, Source], None] | None = None
    holds: tuple[Task, ...] = (Task.TAG, Task.CLASSIFY)  # What it can write.


@contextmanager
def expecting_fields(place: str) -> Iterator[None]:
    try:
        yield
    except TagwrightError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise TagwrightError(f"this record is not as expected ({cause}); correct it, or pass --format", place) from None


@contextmanager
def parquet_file(path: Source) -> Iterator[Any]:
    require_extra("arrow", "pyarrow")
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            yield file
    except pyarrow.ArrowException as error:
        raise TagwrightError(f"cannot be read as Parquet: {error}", path) from None


def whole_number(value: Any) -> int:
    if isinstance(value, bool) or int(value) != float(value):
        raise ValueError(f"{value!r} is no offset")
    return int(value)


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is no text")
    return value


_encode = msgspec.json.Encoder(enc_hook=lambda value: float(value) if isinstance(value, float) else str(value)).encode


def json_line(record: Record) -> str:
    try:
        line = msgspec.json.format(_encode(record), indent=0).decode()
    except UnicodeEncodeError:  # Half an emoji, which JSON can hold only as an escape.
        line = json.dumps(record, default=str)
    if not line.isascii():  # Legal in JSON, but many readers take these for the end of a line.
        line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return line + "\n"


def as_json_lines(record_of: Callable[[Document, Corpus], Record]) -> Callable[[Corpus, Source], None]:
    return lambda corpus, path: write_text((json_line(record_of(d, corpus)) for d in corpus.documents), path)


def as_json_array(record_of: Callable[[Document, Corpus], Record]) -> Callable[[Corpus, Source], None]:
    def write(corpus: Corpus, path: Source) -> None:
        lines = (json_line(record_of(document, corpus)).rstrip("\n") for document in corpus.documents)
        write_text(["[\n", ",\n".join(lines), "\n]\n"], path)

    return write
