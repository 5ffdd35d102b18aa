"""brat's standoff format: a folder in which each NAME.txt has its spans in NAME.ann."""

import re
from collections.abc import Iterator
from pathlib import Path

from tagwright.corpus.examples import UNKNOWN, Corpus, Document
from tagwright.corpus.files import Source, read_lines, read_text, visible_files
from tagwright.corpus.formats.format import Format, Input
from tagwright.corpus.offsets import as_text
from tagwright.corpus.outputs import writing_folder
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError

_SPAN = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")


def _annotation_files(source: Input) -> list[Path]:
    paths = visible_files(Path(source.path)) if source.is_folder else [Path(source.path)]
    return [path for path in paths if path.suffix == ".ann"]


def _read(source: Input) -> Iterator[Document]:
    for path in visible_files(Path(source.path)) if source.is_folder else []:
        if path.suffix == ".txt" and not path.with_suffix(".ann").exists():
            source.notes.add("texts without an .ann file, left out", str(path))
    for path in _annotation_files(source):
        marks = []
        for number, line in enumerate(read_lines(path, source.reading.encoding), 1):
            place = f"{path}:{number}"
            if not (line := line.lstrip("\ufeff \t")).startswith("T"):  # Attributes, relations, events and notes.
                continue
            if not (match := _SPAN.fullmatch(line)):
                raise TagwrightError("this is not like T1<TAB>Label 0 5<TAB>words", place)
            pieces = [piece.split() for piece in match[2].split(";")]
            if len(pieces) == 1:
                marks.append(source.mark(*pieces[0], match[1], place, quote=match[3]))  # type: ignore[call-arg]
            else:
                source.notes.add("discontinuous spans, whose words count as unknown", place, match[3])
                marks += [source.mark(start, end, UNKNOWN, place) for start, end in pieces]
        yield Document(text=read_text(path.with_suffix(".txt"), source.reading.encoding), marks=marks, place=str(path))


def _write(corpus: Corpus, path: Source) -> None:
    with writing_folder(path) as folder:
        for number, (text, marks) in enumerate(map(as_text, corpus.documents), 1):
            lines = (
                f"T{at}\t{'_'.join(label.split())} {start} {end}\t{' '.join(text[start:end].split())}\n"
                for at, (start, end, label, *_) in enumerate(marks, 1)
            )
            for suffix, content in [(".txt", text), (".ann", "".join(lines))]:
                (folder / f"{number:06}{suffix}").write_bytes(content.encode(errors="replace"))


BRAT = Format("brat", _annotation_files, _read, _write, holds=(Task.TAG,))
