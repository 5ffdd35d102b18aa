"""WebAnno TSV 3, as INCEpTION exports it: a word a row, and a column for each feature of each layer."""

import re
from collections.abc import Iterator
from itertools import groupby

from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Certainty, Input, expecting_fields

_WORD = re.compile(r"\d+-\d+\t")
_PART_OF_WORD = re.compile(r"\d+-\d+\.\d+\t")
_STACKED = re.compile(r"((?:\\.|[^|\[\\])+)(\[\d+\])?")  # A label, and the id that joins a span's words.
_FIRST_FEATURE = 3


def _certainty(source: Input) -> Certainty:
    return Certainty.DECLARED if source.head and source.head[0].startswith("#FORMAT=WebAnno TSV 3") else Certainty.NONE


def _rows(source: Input) -> Iterator[Row]:
    features = []
    for line in source.head:
        if line.startswith("#T_SP="):
            layer, *names = line.strip().split("|")
            features += [f"{layer.rpartition('.')[2]}.{name}" for name in names]
    lines = []
    for place, line in source.placed_lines():
        if _PART_OF_WORD.match(line):
            source.notes.add("spans on part of a word, left out", place)
        elif _WORD.match(line):
            lines.append((place, line.split("\t")))
        elif not line.startswith("#"):
            raise TagwrightError("this is not like 1-2<TAB>5-10<TAB>word; export the file again", place)
    for _, sentence in groupby(lines, lambda placed: placed[1][0].partition("-")[0]):
        places, words = zip(*sentence, strict=True)
        with expecting_fields(places[0]):
            cells: Cells = {"tokens": [_unescaped(fields[2]) for fields in words]}
            for column, name in enumerate(features, _FIRST_FEATURE):
                cells[name] = _spans([fields[column] for fields in words], cells["tokens"])
        yield Row(places[0], cells)


def _spans(cells: list[str], words: list[str]) -> list[tuple[str, int, int, str]]:
    edges: dict[tuple[str, str | int], tuple[int, int]] = {}
    for word, cell in enumerate(cells):
        for label, span_id in _STACKED.findall(cell):
            if label not in ("_", "*"):  # No span, and one that lacks this feature.
                key = (_unescaped(label), span_id or word)
                start = edges[key][0] if key in edges else word
                edges[key] = (start, word + 1)
    return [(" ".join(words[start:end]), start, end, label) for (label, _), (start, end) in edges.items()]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


WEBANNO = Format("webanno", lambda source: Rows(source, _rows(source)), _certainty)
