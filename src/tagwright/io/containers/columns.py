"""The layout of a column file: its rows, sentences, documents and comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from tagwright.core.notes import Notes
from tagwright.core.schemes import OUTSIDE, split_tag
from tagwright.errors import TagwrightError
from tagwright.io.containers.names import folded_name, names_words_and_tags
from tagwright.io.files import Source

_DOCUMENT_START = re.compile(r"[-_ ]*DOC[-_ ]?START[-_]*(\s|$)|(?i:-+ ?doc[-_ ]?start ?-*)(\s|$)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_METADATA = re.compile(r"#+ *[\w.:-]+( \w+)? *= +\S|#+ *[\w.:-]+=\S*$|# *new(doc|par)\b")
# CoNLL-U rows that are no words of their own: a range (2-3) or an empty node (5.1).
_NO_WORD = re.compile(r"\d+[-.]\d+")
_PLUS_HEADER = "# global.columns ="  # CoNLL-U Plus names its columns in a comment.
_LABEL_STUDIO_FILLER = ["-X-", "_"]
_QUOTED = re.compile(r'"(.*)"')
_ESCAPED = re.compile(r'"[^"]*(?:""[^"]*)+"')
CONLLU_WIDTH = 10


@dataclass
class Table:
    path: Source
    lines: list[str]
    rows: dict[int, list[str]]  # The fields of each word's line, by its index in `lines`.
    width: int
    header: list[str] = field(default_factory=list)
    header_line: int | None = None
    documents: list[list[list[int]]] = field(default_factory=list)  # Indexes of lines.
    has_document_markers: bool = False
    faults: dict[int, str] = field(default_factory=dict)  # What is wrong with a line, if faults are kept.
    places: list[str] = field(default_factory=list)  # Of each row, if the rows are not lines of a file.

    def place_of(self, line: int) -> str:
        return self.places[line] if self.places else f"{self.path}:{line + 1}"

    def values(self, column: int) -> Counter[str]:
        return Counter(map(itemgetter(column), self.rows.values()))

    def sentences(self) -> list[list[int]]:
        return [sentence for document in self.documents for sentence in document]

    def column(self, index: int) -> list[list[str]]:
        return [[self.rows[line][index] for line in sentence] for sentence in self.sentences()]

    def named(self, names: Sequence[str]) -> list[int]:
        """The columns to which the header gives one of these names."""
        return [index for index, name in enumerate(self.header) if folded_name(name) in names]

    def with_column(self, values: Iterable[str]) -> Iterator[str]:
        """The file's lines, with one more field on each word's."""
        added = dict(zip(self.rows, values, strict=True))
        if self.header_line is not None:
            added[self.header_line] = "predicted"
        for index, line in enumerate(self.lines):
            if index not in added and line.strip() and not line.startswith("#"):
                added[index] = "O" if _DOCUMENT_START.match(line) else "_"
            separator = "\t" if "\t" in line or self.width == 1 else " "
            yield line.rstrip(" \t") + separator + added[index] if index in added else line


def is_marker(line: str) -> bool:
    """Whether this is a line that only column files have."""
    return bool(_DOCUMENT_START.match(line) or _NEW_DOCUMENT.match(line) or line.startswith("# sent_id"))


def _fields(line: str, tabs_only: bool) -> list[str]:
    """Only tabs and ASCII spaces separate: a no-break space belongs to its token."""
    if tabs_only and "\t" in (line := line.rstrip(" \t")):
        fields = [part.strip(" ") for part in line.split("\t")]
    else:
        fields = list(filter(None, line.replace("\t", " ").split(" ")))
        if len(fields) > 4 and fields[1:3] == _LABEL_STUDIO_FILLER and _is_prefixed(fields[3]):
            is_appended = fields[-1] == OUTSIDE or _is_prefixed(fields[-1])  # A second tag, not a label's next word.
            fields = fields if is_appended else [*fields[:3], " ".join(fields[3:])]
    if line[:1] == '"' and len(fields) > 1 and all(map(_QUOTED.fullmatch, fields)):  # As a spreadsheet may save them.
        return [field[1:-1].replace('""', '"') for field in fields]
    if '""' in line:  # A CSV writer quotes only the fields that have quotes.
        return [field[1:-1].replace('""', '"') if _ESCAPED.fullmatch(field) else field for field in fields]
    return fields


def _is_prefixed(field: str) -> bool:
    return len(field) > 2 and bool(split_tag(field)[0])


def _is_comment(line: str, fields: list[str], width: int, last_fields: set[str]) -> bool:
    """Whether a line that starts with # before a sentence's first word is no word: `#monday O` and `# SYM` are."""
    last = fields[-1]
    if (_METADATA.match(line) and "\t" not in line) or ("=" in last and last not in last_fields):
        return True
    if len(fields) != width:
        return not fields[0].strip("#") or (len(fields) > width and not _is_prefixed(last))
    return (
        "\t" not in line
        and width > 1
        and not (last in last_fields or last.isupper() or last == "#" or _is_prefixed(last))
    )


def _words_after_tag(fields: list[str], width: int) -> list[str]:
    are_tags = [field == OUTSIDE or _is_prefixed(field) for field in fields[width - 1 :]]
    return fields[width:] if width > 1 and any(are_tags[:1]) and not any(are_tags[1:]) else []


def _spaced_labels(rows: list[list[str]], width: int) -> set[str]:
    """The first words of labels that have several: again and again, and always, the same words come after them."""
    tails: dict[str, list[list[str]]] = {}
    for fields in rows:
        if len(fields) >= width and _is_prefixed(fields[width - 1]):
            tails.setdefault(fields[width - 1][2:], []).append(fields[width:])
    return {word for word, its in tails.items() if len(its) > 1 and all(tail[:1] and tail[0].isalpha() for tail in its)}


def parse_table(lines: Iterable[str], path: Source, notes: Notes | None = None, *, keeps_faults: bool = False) -> Table:
    """Without document marks, each sentence is a document: nothing says that its neighbours belong with it."""
    lines = [line.removeprefix("\ufeff") for line in lines]  # Files that were joined have one mark each.
    tabbed = [line.strip(" \t") for line in lines[:2000] if "\t" in line]
    tabs_only = 2 * sum(" " in line.replace(" \t", "").replace("\t ", "") for line in tabbed) < max(20, len(tabbed))
    split = {index: fields for index, line in enumerate(lines) if line.strip() and (fields := _fields(line, tabs_only))}
    starts = {index for index, fields in split.items() if _DOCUMENT_START.match(lines[index])}
    sure = [fields for index, fields in split.items() if index not in starts and lines[index][0] != "#"]
    sure = sure or [fields for index, fields in split.items() if index not in starts]
    if not sure:
        raise TagwrightError("holds no words", path)
    width = Counter(map(len, sure)).most_common(1)[0][0]
    last_fields = {fields[-1] for fields in sure}
    may_be_spaced = not tabbed and any(len(fields) > width for fields in sure)
    spaced_labels = _spaced_labels(sure, width) if may_be_spaced else set()

    table, notes = Table(path, lines, {}, width, documents=[[]]), notes or Notes()
    if lines[0].startswith(_PLUS_HEADER):
        table.header = lines[0].removeprefix(_PLUS_HEADER).split()
    has_markers, in_sentence = bool(starts), False
    for index, line in enumerate(lines):
        fields = split.get(index, [])
        if not fields:
            in_sentence = False
        elif index in starts or (not in_sentence and _NEW_DOCUMENT.match(line)):
            table.documents.append([])
            has_markers, in_sentence = True, False
        elif line[0] == "#" and not in_sentence and _is_comment(line, fields, width, last_fields):
            continue
        elif not table.rows and not table.header and len(fields) == width and names_words_and_tags(fields):
            table.header, table.header_line = fields, index
        elif fields == table.header:
            notes.add("repeated headers, left out", table.place_of(index))
        elif width >= CONLLU_WIDTH and _NO_WORD.fullmatch(fields[0]):
            continue
        else:
            if len(fields) > width:
                fields = list(filter(None, fields))  # Columns may be lined up with several tabs.
                if (more := _words_after_tag(fields, width)) and fields[width - 1][2:] in spaced_labels:
                    fields = [*fields[: width - 1], " ".join(fields[width - 1 :])]
                elif more:
                    notes.add("remarks after a tag, left out", table.place_of(index), " ".join(more))
                    fields = fields[:width]
            if len(fields) != width:
                remedy = "add what is missing" if len(fields) < width else "use tabs if a token holds a space"
                message = f"{len(fields)} column{'s' * (len(fields) > 1)} where other lines have {width}; {remedy}"
                if not keeps_faults:
                    raise TagwrightError(message, path, index + 1)
                table.faults[index], fields = message, (fields + ["_"] * width)[:width]
            if not in_sentence:
                table.documents[-1].append([])
            table.documents[-1][-1].append(index)
            table.rows[index], in_sentence = fields, True
    if not table.rows:
        raise TagwrightError("holds no words", path)
    table.has_document_markers = has_markers
    table.documents = list(filter(None, table.documents)) if has_markers else [[s] for s in table.documents[0]]
    return table
