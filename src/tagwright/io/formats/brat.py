"""brat's standoff format: a folder in which each NAME.txt has its spans in NAME.ann."""

import re
from itertools import pairwise
from pathlib import Path

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.spans import UNKNOWN, Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, read_lines, read_text, visible_files
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Input
from tagwright.io.offsets import as_text
from tagwright.io.outputs import writing_folder
from tagwright.io.shapes.spans import span_corpus

_SPAN = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_WITHIN_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_BYTE_ORDER_MARK = "\ufeff"


def read_brat(source: Input) -> Corpus:
    paths = visible_files(Path(source.path)) if source.is_folder else [Path(source.path).with_suffix(".ann")]
    annotated = {path.with_suffix(".txt") for path in paths if path.suffix == ".ann"}
    for path in paths:
        if path.suffix == ".txt" and path not in annotated:
            source.notes.add("texts without an .ann file, left out", str(path))
    return span_corpus([_document(path, source) for path in sorted(annotated)], source)


def _document(text_path: Path, source: Input) -> TaggedDocument:
    path, text = text_path.with_suffix(".ann"), read_text(text_path, source.reading.encoding)
    spans = []
    for number, line in enumerate(read_lines(path, source.reading.encoding), 1):
        line, place = line.lstrip("\ufeff \t"), f"{path}:{number}"
        if match := _SPAN.fullmatch(line):
            pieces = sorted(tuple(map(int, piece.split())) for piece in match[2].split(";"))
            spans.append((pieces, source.label(match[1], place), match[3], place))
        elif line.startswith("T"):
            raise TagwrightError("this is not like T1<TAB>Label 0 5<TAB>words", place)
        elif line.strip():
            source.notes.add("relations, events, attributes and notes, left out", place)

    def quotes_found(within: str) -> int:
        return sum(
            within.startswith(quote.split()[0], pieces[0][0])
            for pieces, _, quote, _ in spans
            if quote and quote.strip()
        )

    with text_path.open("rb") as file:  # brat counts a byte-order mark, unless an editor added it afterwards.
        has_mark = file.read(3) == _BYTE_ORDER_MARK.encode()
    if has_mark and quotes_found(_BYTE_ORDER_MARK + text) >= quotes_found(text):
        text = _BYTE_ORDER_MARK + text
    marks, texts = [], (text, text.replace("\r\n", "\n"))
    for pieces, label, quote, place in spans:
        gaps = [(end, start) for (_, end), (start, _) in pairwise(pieces)]
        if any(all(not each[start:end].strip() for start, end in gaps) for each in texts):  # It crosses lines.
            is_spaced = all(start < end for start, end in gaps)
            marks.append(Span(pieces[0][0], pieces[-1][1], label, text=quote if quote and is_spaced else ""))
        else:
            source.notes.add("discontinuous spans, whose words count as unknown", place, quote)
            marks += [Span(start, end, UNKNOWN) for start, end in pieces]
    return TaggedDocument(text=text, spans=marks, place=str(path))


def _line(number: int, mark: Span, text: str) -> str:
    """brat wants a span that crosses lines in a piece for each."""
    pieces = list(_WITHIN_LINE.finditer(text, mark.start, mark.end))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    quote = " ".join(piece[0] for piece in pieces)
    return f"T{number}\t{'_'.join(mark.label.split())} {offsets}\t{quote}\n" if pieces else ""


def _write(corpus: Corpus, path: Source) -> None:
    with writing_folder(path, corpus.paths) as folder:
        for number, (text, marks) in enumerate(map(as_text, corpus.examples), 1):
            lines = (_line(at, mark, text) for at, mark in enumerate(marks, 1))
            for suffix, content in [(".txt", text), (".ann", "".join(lines))]:
                (folder / f"{number:06}{suffix}").write_bytes(content.encode(errors="replace"))


BRAT = Format("brat", read_brat, suffixes=(".ann",), write=_write, holds=(TaskName.TAG,))
