"""The layout of a column file: its rows, sentences, documents and comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TypeVar

from tagwright.core.notes import Notes
from tagwright.core.schemes import OUTSIDE, split_tag
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import column_count
from tagwright.io.containers.names import folded_name, names_words_and_tags
from tagwright.io.files import Source
from tagwright.io.shares import commonest

Item = TypeVar("Item")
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

    def by_document(self, items: Iterable[Item]) -> list[list[Item]]:
        """An item for each sentence, in a list for each document."""
        remaining = iter(items)
        return [[next(remaining) for _ in document] for document in self.documents]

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
    line = line.rstrip(" \t")
    if tabs_only and "\t" in line:
        fields = [part.strip(" ") for part in line.split("\t")]
    else:
        fields = list(filter(None, line.replace("\t", " ").split(" ")))
        if len(fields) > 4 and fields[1:3] == _LABEL_STUDIO_FILLER and _is_prefixed(fields[3]):
            is_appended = _is_span_tag(fields[-1])  # A second tag, not a label's next word.
            fields = fields if is_appended else [*fields[:3], " ".join(fields[3:])]
    if line[:1] == '"' and len(fields) > 1 and all(map(_QUOTED.fullmatch, fields)):  # As a spreadsheet may save them.
        return list(map(_unquoted, fields))
    if '""' in line:  # A CSV writer quotes only the fields that have quotes.
        return [_unquoted(field) if _ESCAPED.fullmatch(field) else field for field in fields]
    return fields


def _unquoted(field: str) -> str:
    return field[1:-1].replace('""', '"')


def _only_tabs_separate(tabbed_lines: list[str]) -> bool:
    """Spaces belong to words, unless many of the lines with tabs have some that are not next to a tab."""
    spaced = sum(" " in line.replace(" \t", "").replace("\t ", "") for line in tabbed_lines)
    return spaced < max(10, len(tabbed_lines) / 2)


def _is_span_tag(field: str) -> bool:
    return field == OUTSIDE or _is_prefixed(field)


def _is_prefixed(field: str) -> bool:
    return len(field) > 2 and bool(split_tag(field)[0])


def _is_comment(line: str, fields: list[str], width: int, last_fields: set[str]) -> bool:
    """Whether a line that starts with # before a sentence's first word is no word: `#monday O` and `# SYM` are."""
    last = fields[-1]
    has_tabs = "\t" in line
    if (_METADATA.match(line) and not has_tabs) or ("=" in last and last not in last_fields):
        return True
    if len(fields) != width:
        starts_with_hashes_alone = not fields[0].strip("#")
        return starts_with_hashes_alone or (len(fields) > width and not _is_prefixed(last))
    ends_in_tag = last in last_fields or last.isupper() or last == "#" or _is_prefixed(last)
    return not has_tabs and width > 1 and not ends_in_tag


def _spaced_labels(rows: list[list[str]], width: int) -> set[str]:
    """The first words of labels that have several: again and again, and always, the same words come after them."""
    tails: dict[str, list[list[str]]] = {}
    for fields in rows:
        if len(fields) >= width and _is_prefixed(fields[width - 1]):
            tails.setdefault(fields[width - 1][2:], []).append(fields[width:])
    return {
        word
        for word, its_tails in tails.items()
        if len(its_tails) > 1 and all(tail and tail[0].isalpha() for tail in its_tails)
    }


def _narrowed(fields: list[str], width: int, spaced_labels: set[str], place: str, notes: Notes) -> list[str]:
    """A row with too many fields. Words after its tag are the rest of its label, or else a remark."""
    fields = list(filter(None, fields))  # Columns may be lined up with several tabs.
    if not 1 < width < len(fields):
        return fields
    tag, more = fields[width - 1], fields[width:]
    if not _is_span_tag(tag) or any(map(_is_span_tag, more)):
        return fields
    if tag[2:] in spaced_labels:
        return [*fields[: width - 1], " ".join([tag, *more])]
    notes.add("remarks after a tag, left out", place, " ".join(more))
    return fields[:width]


def parse_table(lines: Iterable[str], path: Source, notes: Notes | None = None, *, keeps_faults: bool = False) -> Table:
    """Without markers of documents, each sentence is a document: nothing says that its neighbours belong with it."""
    notes = notes or Notes()
    lines = [line.removeprefix("\ufeff") for line in lines]  # Files that were joined have a byte-order mark each.
    tabbed = [line.strip(" \t") for line in lines[:2000] if "\t" in line]
    tabs_only = _only_tabs_separate(tabbed)
    split = {index: _fields(line, tabs_only) for index, line in enumerate(lines) if line.strip()}
    markers = {index for index in split if _DOCUMENT_START.match(lines[index])}

    # The layout is learnt from the lines that are surely words.
    sure = [fields for index, fields in split.items() if index not in markers and lines[index][0] != "#"]
    sure = sure or [fields for index, fields in split.items() if index not in markers]
    if not sure:
        raise TagwrightError("holds no words", path)
    width = commonest(Counter(map(len, sure)), default=0)
    last_fields = {fields[-1] for fields in sure}
    may_be_spaced = not tabbed and any(len(fields) > width for fields in sure)
    spaced_labels = _spaced_labels(sure, width) if may_be_spaced else set()

    table = Table(path, lines, {}, width, documents=[[]])
    if lines[0].startswith(_PLUS_HEADER):
        table.header = lines[0].removeprefix(_PLUS_HEADER).split()
    in_sentence = False
    for index, line in enumerate(lines):
        fields = split.get(index)
        if not fields:
            in_sentence = False
        elif index in markers or (not in_sentence and _NEW_DOCUMENT.match(line)):
            table.documents.append([])
            table.has_document_markers = True
            in_sentence = False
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
                fields = _narrowed(fields, width, spaced_labels, table.place_of(index), notes)
            if len(fields) != width:
                remedy = "add what is missing" if len(fields) < width else "use tabs if a token holds a space"
                message = f"{column_count(fields)} where other lines have {width}; {remedy}"
                if not keeps_faults:
                    raise TagwrightError(message, path, index + 1)
                table.faults[index] = message
                fields = (fields + ["_"] * width)[:width]
            if not in_sentence:
                table.documents[-1].append([])
                in_sentence = True
            table.documents[-1][-1].append(index)
            table.rows[index] = fields
    if not table.rows:
        raise TagwrightError("holds no words", path)
    if table.has_document_markers:
        table.documents = [document for document in table.documents if document]
    else:
        table.documents = [[sentence] for sentence in table.sentences()]
    return table
