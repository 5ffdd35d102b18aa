"""What there is to predict on in a file or a folder: lines of text, sentences of words, or rows with a text each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.columns import Table, is_marker, parse_table
from tagwright.io.containers.names import TEXT_NAMES, WORD_NAMES, first_named, folded_name
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.files import UNDECODABLE, read_text, undecodable
from tagwright.io.formats.columns import CONLL, CONLLU
from tagwright.io.formats.detection import data_files, format_of, holds_data_files, parts_of
from tagwright.io.formats.propbank import PROPBANK, has_roles, sentence_rows, word_column
from tagwright.io.inputs import Evidence, Input
from tagwright.io.shapes import word_rows
from tagwright.io.shapes.texts import is_word_list_column, text_columns, text_in
from tagwright.io.shapes.word_columns import token_column

BAD_RECORDS = "bad records, which got a null result"
_NO_PAIR = "a pair is two texts with a tab between them; for a table, pass --column twice"


class Unread(NamedTuple):
    """A bad record, in the place of its input."""

    text: str
    fault: str


def _unread(text: str, fault: str, place: str, source: Input) -> Unread:
    if not source.keeps_going:
        raise TagwrightError(fault, place)
    source.notes.add(BAD_RECORDS, f"{place}: {fault}")
    return Unread(text, fault)


def _decoding_fault(text: str, source: Input) -> str:
    return undecodable(source.reading.encoding) if source.keeps_going and UNDECODABLE.search(text) else ""


class Lines:
    """A text a line, or a pair with a tab between its texts."""

    def __init__(self, source: Input) -> None:
        self.source = source

    def runs(self) -> Iterator[list[Any] | Unread]:
        """Good inputs that arrived together, and the bad records between them."""
        number = 1
        for lines in self.source.line_blocks():
            if self.source.reading.task == TaskName.PAIR or _decoding_fault("".join(lines), self.source):
                yield from self._checked(lines, number)
            else:
                yield lines
            number += len(lines)

    def _checked(self, lines: list[str], first: int) -> Iterator[list[Any] | Unread]:
        for fault, placed in groupby(enumerate(lines, first), lambda numbered: self._fault(numbered[1])):
            if fault:
                yield from (_unread(line, fault, f"{self.source.path}:{at}", self.source) for at, line in placed)
            elif self.source.reading.task == TaskName.PAIR:
                yield [line.split("\t") if line.strip() else ["", ""] for _, line in placed]
            else:
                yield [line for _, line in placed]

    def _fault(self, line: str) -> str:
        lacks_partner = self.source.reading.task == TaskName.PAIR and line.strip() and line.count("\t") != 1
        return _NO_PAIR if lacks_partner else _decoding_fault(line, self.source)


@dataclass
class Sentences:
    """Words that came already cut. They are read whole."""

    documents: list[list[list[str]]]
    table: Table | None = None  # The column file, if its lines can be written again.
    unread: dict[int, Unread] = field(default_factory=dict)  # By the number of the sentence.
    fault: TagwrightError | None = None  # What ended the reading early.


class Record(NamedTuple):
    cells: Cells
    input: Any  # A text, a pair, or None if a cell is null or the record is bad.
    fault: str = ""


class Records:
    """Rows, and which of their cells are the model's input."""

    def __init__(self, rows: Rows, is_parquet: bool = False) -> None:
        self.rows, self.is_parquet, source = rows, is_parquet, rows.source
        # Label Studio has a task's own fields one level down.
        tasks = [cells["data"] for cells in rows.sample if isinstance(cells.get("data"), dict)]
        names = [*map(folded_name, source.reading.text_columns)] or TEXT_NAMES
        self._is_nested = any(first_named(task, names) for task in tasks) and not first_named(rows.columns, names)
        fields = Rows(source, [Row("", task) for task in tasks]) if self._is_nested else rows
        self.columns = text_columns(fields, source.reading.task == TaskName.PAIR) if fields.columns else []
        self.are_word_lists = [_lists_words(fields, name) for name in self.columns]
        self._is_one_text = self.are_word_lists == [False]  # The usual case, which is quicker to read.
        source.used.add("text_columns")

    def __iter__(self) -> Iterator[Record]:
        source = self.rows.source
        for place, cells, fault in self.rows:
            texts = None
            if not fault:
                texts, fault = self._texts(cells)
            if source.keeps_going and not fault:
                fault = _decoding_fault("".join(cell for cell in cells.values() if isinstance(cell, str)), source)
            if fault:
                yield Record(cells, None, _unread("", fault, place, source).fault)
            else:
                yield Record(cells, texts if texts is None or texts[1:] else texts[0])

    def _texts(self, cells: Cells) -> tuple[list[str] | None, str]:
        """The texts, or else None and what is wrong, if anything."""
        try:
            fields = cells["data"] if self._is_nested else cells
            if self._is_one_text and isinstance(text := fields[self.columns[0]], str):
                return [text], ""
            if any(fields[name] is None for name in self.columns):
                return None, ""
            return [text_in(fields, *column) for column in zip(self.columns, self.are_word_lists, strict=True)], ""
        except KeyError:
            return None, f"this record has no {' and '.join(self.columns)}; give it one, if only null"
        except TypeError:
            return None, f"{' and '.join(self.columns)} must hold text; check --column"


def _lists_words(rows: Rows, column: str) -> bool:
    """A string that only looks like a list is a text, unless its column is named for words."""
    are_lists = any(isinstance(cells.get(column), list) for cells in rows.sample)
    return is_word_list_column(rows, column) and (are_lists or bool(first_named([column], WORD_NAMES)))


Part = Lines | Sentences | Records


def parts_in(source: Input, *, is_text: bool = False, takes_lone_words: bool = False) -> Iterator[Part]:
    """`is_text` is the user's word that it is plain lines. With `takes_lone_words`, a word a line is a column."""
    if source.is_folder:
        yield from _folder_parts(source, is_text, takes_lone_words)
        return
    format = None if is_text else format_of(source, Evidence.TELLING)
    if format is None and takes_lone_words and not is_text:
        lines = source.filled_head
        format = CONLL if lines[1:] and all(len(line.split()) == 1 for line in lines) else None
    if format is None:
        yield Lines(source)
    elif format in (CONLL, CONLLU, PROPBANK):
        yield _column_file(source)
    elif format.name == "brat":
        yield _documents([Path(source.path).with_suffix(".txt")], source)
    elif isinstance(rows := format.open(source), Rows):
        yield _table(rows, format.name == "parquet")


def _folder_parts(source: Input, is_text: bool, takes_lone_words: bool) -> Iterator[Part]:
    """Each file in its turn if they are tables or columns. Otherwise each file is one document."""
    paths = data_files(source)
    texts = [path for path in paths if path.suffix == ".txt"]
    has_standoff = any(path.suffix != ".txt" and path.with_suffix(".txt").exists() for path in paths[:100])
    is_data = any(isinstance(part, Rows) for part in parts_of(source, paths[:20]))
    if (
        is_text
        or source.reading.format
        or is_data
        or (holds_data_files(source, paths, Evidence.TELLING) and not has_standoff)
    ):
        for part in parts_of(source, paths):
            if isinstance(part, Rows):
                yield Records(part)
            else:
                yield from parts_in(source.within(part), is_text=is_text, takes_lone_words=takes_lone_words)
        return
    if not paths:
        raise TagwrightError("holds no files", source.path)
    for path in sorted(set(paths).difference(texts)) if has_standoff else []:
        source.notes.add("files beside the texts, left out", str(path))
    yield _documents(texts if has_standoff else paths, source)


def _documents(paths: list[Path], source: Input) -> Records:
    def row(path: Path) -> Row:
        try:
            return Row(str(path), {"file": str(path), "text": read_text(path, source.reading.encoding)})
        except TagwrightError as error:
            return Row(str(path), {"file": str(path), "text": ""}, str(error).removeprefix(str(path)).lstrip(": "))

    return Records(Rows(source, map(row, paths), is_table=True))


def _table(rows: Rows, is_parquet: bool) -> Part:
    source = rows.source
    if source.reading.task or source.reading.text_columns or not rows.sample or not word_rows.claim(rows):
        return Records(rows, is_parquet)
    return _sentences(word_rows.table_of(rows), source)


def _column_file(source: Input) -> Sentences:
    if source.reading.task:
        remedy = "a classifier reads texts; to read each line as one, pass --from text"
        raise TagwrightError(f"has a word a line, and {remedy}", source.path)
    source.used.add("token_column")
    lines, fault = list[str](), None
    try:
        lines.extend(source.lines())
    except TagwrightError as error:
        lines, fault = _whole_sentences(lines), error
    if has_roles(lines[:1000]):
        blocks = [[fields for _, fields in block] for block in sentence_rows(lines)]
        words = [[row[min(len(row) - 1, word_column(row, source.reading.token_column))] for row in b] for b in blocks]
        return Sentences([[sentence] for sentence in words], fault=fault)
    table = _parsed(lines, source)
    if table and table.faults and not source.keeps_going:
        line = min(table.faults)
        fault = TagwrightError(f"{table.faults[line]}. If this is text, pass --from text", table.place_of(line))
        table = _parsed(_whole_sentences(lines[:line]), source)
    return replace(_sentences(table, source) if table else Sentences([]), fault=fault)


def _parsed(lines: list[str], source: Input) -> Table | None:
    has_words = any(line.strip() and not is_marker(line) for line in lines)
    return parse_table(lines, source.path, source.notes, keeps_faults=True) if has_words else None


def _whole_sentences(lines: list[str]) -> list[str]:
    """Up to the last blank line."""
    return lines[: max((at for at, line in enumerate(lines) if not line.strip()), default=0)]


def _sentences(table: Table, source: Input) -> Sentences:
    source.used.add("token_column")
    word_rows.split_by_ids(table)
    words, unread = table.column(token_column(table, source.reading.token_column)), {}
    for number, lines in enumerate(table.sentences() if source.keeps_going else []):
        text = " ".join(words[number])
        line = next((line for line in lines if line in table.faults), lines[0])
        if fault := table.faults.get(line) or _decoding_fault(text, source):
            unread[number] = _unread(text, fault, table.place_of(line), source)
    remaining = iter(words)
    documents = [[next(remaining) for _ in document] for document in table.documents]
    return Sentences(documents, table if table.lines else None, unread)


def texts_in(source: Input) -> list[str]:
    """All that are not blank, for a model of single texts."""
    texts: list[str] = []
    for part in parts_in(source):
        if isinstance(part, Lines):
            texts += part.source.lines()
        elif isinstance(part, Records):
            texts += (record.input or "" for record in part)
        elif part.fault:
            raise part.fault
        else:
            texts += ("\n\n".join(map(" ".join, document)) for document in part.documents)
    for number, text in enumerate(texts, 1):
        if not text.strip():
            source.notes.add("blank texts, left out", f"{source.path} (text {number})")
    return [text for text in texts if text.strip()]
