"""brat's standoff format: a folder in which each NAME.txt has its spans in NAME.ann."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.spans import UNKNOWN, Span
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, read_lines, read_text, visible_files
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Input
from tagwright.io.mending import span_corpus
from tagwright.io.offsets import as_text
from tagwright.io.outputs import writing_folder

_SPAN = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_WITHIN_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_BYTE_ORDER_MARK = "\ufeff"


class _Annotation(NamedTuple):
    pieces: list[tuple[int, ...]]  # A start and an end each, in order.
    label: str
    quote: str | None
    place: str


def read_brat(source: Input) -> Corpus[TaggedDocument]:
    paths = visible_files(Path(source.path)) if source.is_folder else [Path(source.path).with_suffix(".ann")]
    annotated = {path.with_suffix(".txt") for path in paths if path.suffix == ".ann"}
    for path in paths:
        if path.suffix == ".txt" and path not in annotated:
            source.notes.add("texts without an .ann file, left out", str(path))
    return span_corpus([_document(path, source) for path in sorted(annotated)], source)


def _document(text_path: Path, source: Input) -> TaggedDocument:
    text = read_text(text_path, source.reading.encoding)
    path = text_path.with_suffix(".ann")
    annotations = list(_annotations(path, source))
    if _counts_byte_order_mark(annotations, text, text_path):
        text = _BYTE_ORDER_MARK + text
    variants = (text, text.replace("\r\n", "\n"))
    spans = []
    for pieces, label, quote, place in annotations:
        gaps = [(end, start) for (_, end), (start, _) in pairwise(pieces)]
        only_crosses_lines = any(all(not variant[start:end].strip() for start, end in gaps) for variant in variants)
        if only_crosses_lines:
            is_spaced = all(start < end for start, end in gaps)
            spans.append(Span(pieces[0][0], pieces[-1][1], label, text=quote if quote and is_spaced else ""))
        else:
            source.notes.add("discontinuous spans, whose words count as unknown", place, quote)
            spans += [Span(start, end, UNKNOWN) for start, end in pieces]
    return TaggedDocument(text=text, spans=spans, place=str(path))


def _annotations(path: Path, source: Input) -> Iterator[_Annotation]:
    for number, given in enumerate(read_lines(path, source.reading.encoding), 1):
        line = given.lstrip(f"{_BYTE_ORDER_MARK} \t")
        place = f"{path}:{number}"
        if match := _SPAN.fullmatch(line):
            label, offsets, quote = match.groups()
            pieces = sorted(tuple(map(int, piece.split())) for piece in offsets.split(";"))
            yield _Annotation(pieces, source.label(label, place), quote, place)
        elif line.startswith("T"):
            raise TagwrightError("this is not like T1<TAB>Label 0 5<TAB>words", place)
        elif line.strip():
            source.notes.add("relations, events, attributes and notes, left out", place)


def _counts_byte_order_mark(annotations: list[_Annotation], text: str, text_path: Path) -> bool:
    """brat counts one, unless an editor added it afterwards."""
    with text_path.open("rb") as file:
        if file.read(3) != _BYTE_ORDER_MARK.encode():
            return False
    first_words = [(quote.split()[0], pieces[0][0]) for pieces, _, quote, _ in annotations if quote and quote.strip()]

    def quotes_found(within: str) -> int:
        return sum(within.startswith(word, start) for word, start in first_words)

    return quotes_found(_BYTE_ORDER_MARK + text) >= quotes_found(text)


def _line(number: int, span: Span, text: str) -> str:
    """brat wants a span that crosses lines in a piece for each."""
    pieces = list(_WITHIN_LINE.finditer(text, span.start, span.end))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    quote = " ".join(piece[0] for piece in pieces)
    return f"T{number}\t{'_'.join(span.label.split())} {offsets}\t{quote}\n" if pieces else ""


def _write(corpus: Corpus[TaggedDocument], path: Source) -> None:
    with writing_folder(path, corpus.paths) as folder:
        for number, (text, spans) in enumerate(map(as_text, corpus.examples), 1):
            lines = (_line(at, span, text) for at, span in enumerate(spans, 1))
            for suffix, content in [(".txt", text), (".ann", "".join(lines))]:
                (folder / f"{number:06}{suffix}").write_bytes(content.encode(errors="replace"))


BRAT = Format("brat", read_brat, suffixes=(".ann",), writers={TaggedDocument: _write})
