"""What there is to predict on in a file or a folder: lines of text, sentences of words, or rows with a text each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from tagwright.errors import TagwrightError
from tagwright.io.containers.columns import Table, is_marker, parse_table
from tagwright.io.containers.names import TEXT_NAMES, WORD_NAMES, first_named, folded_name, is_named
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.files import UNDECODABLE, Source, read_text, undecodable
from tagwright.io.formats.brat import BRAT
from tagwright.io.formats.columns import CONLL, CONLLU
from tagwright.io.formats.detection import data_files, format_of, holds_data_files, holds_parallel_files, parts_of
from tagwright.io.formats.format import Format
from tagwright.io.formats.propbank import PROPBANK, has_roles, sentence_rows, word_column
from tagwright.io.formats.records import PARQUET
from tagwright.io.inputs import Certainty, Input, Peeked
from tagwright.io.reading import Reading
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
        self._are_pairs = source.reading.asks_for_pairs

    def runs(self) -> Iterator[list[Any] | Unread]:
        """Good inputs that arrived together, and the bad records between them."""
        number = 1
        for lines in self.source.line_blocks():
            if self._are_pairs or _decoding_fault("".join(lines), self.source):
                yield from self._checked(lines, number)
            else:
                yield lines
            number += len(lines)

    def _checked(self, lines: list[str], first: int) -> Iterator[list[Any] | Unread]:
        for fault, placed in groupby(enumerate(lines, first), lambda numbered: self._fault(numbered[1])):
            if fault:
                yield from (_unread(line, fault, f"{self.source.path}:{at}", self.source) for at, line in placed)
            elif self._are_pairs:
                yield [line.split("\t") if line.strip() else ["", ""] for _, line in placed]
            else:
                yield [line for _, line in placed]

    def _fault(self, line: str) -> str:
        lacks_partner = self._are_pairs and line.strip() and line.count("\t") != 1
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
        self.rows = rows
        self.is_parquet = is_parquet
        source = rows.source
        # Label Studio has a task's own fields one level down.
        tasks = [cells["data"] for cells in rows.sample if isinstance(cells.get("data"), dict)]
        names = [*map(folded_name, source.reading.text_columns)] or TEXT_NAMES
        self._is_nested = any(first_named(task, names) for task in tasks) and not first_named(rows.columns, names)
        fields = Rows(source, [Row("", task) for task in tasks]) if self._is_nested else rows
        self.columns = text_columns(fields, source.reading.asks_for_pairs) if fields.columns else []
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
            elif texts is not None and len(texts) == 1:
                yield Record(cells, texts[0])
            else:
                yield Record(cells, texts)

    def _texts(self, cells: Cells) -> tuple[list[str] | None, str]:
        """The texts, or else None and what is wrong, if anything."""
        try:
            fields = cells["data"] if self._is_nested else cells
            if self._is_one_text:
                text = fields[self.columns[0]]
                if isinstance(text, str):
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
    return is_word_list_column(rows, column) and (are_lists or is_named(column, WORD_NAMES))


Part = Lines | Sentences | Records


def parts_in(source: Input, *, is_text: bool = False, takes_lone_words: bool = False) -> Iterator[Part]:
    """`is_text` is the user's word that each line is a text. With `takes_lone_words`, a word a line is a column."""
    if source.is_folder:
        yield from _folder_parts(source, is_text, takes_lone_words)
        return
    format = None if is_text else _format(source, takes_lone_words)
    if format is None:
        yield Lines(source)
    elif format in (CONLL, CONLLU, PROPBANK):
        yield _column_file(source)
    elif format is BRAT:
        yield _documents([Path(source.path).with_suffix(".txt")], source)
    else:
        opened = format.open(source)
        if isinstance(opened, Rows):
            yield _table(opened, is_parquet=format is PARQUET)


def _format(source: Input, takes_lone_words: bool) -> Format | None:
    format = format_of(source, Certainty.TELLING)
    if format or not takes_lone_words:
        return format
    lines = source.filled_head
    are_lone_words = len(lines) > 1 and all(len(line.split()) == 1 for line in lines)
    return CONLL if are_lone_words else None


def _folder_parts(source: Input, is_text: bool, takes_lone_words: bool) -> Iterator[Part]:
    """Each file in its turn if they are tables or columns. Otherwise each file is one document."""
    paths = data_files(source)
    has_standoff = any(path.suffix != ".txt" and path.with_suffix(".txt").exists() for path in paths[:100])
    is_declared = is_text or source.reading.format
    if (
        holds_parallel_files(source, paths)
        or is_declared
        or (holds_data_files(source, paths, Certainty.TELLING) and not has_standoff)
    ):
        for part in parts_of(source, paths):
            if isinstance(part, Rows):
                yield Records(part)
            else:
                yield from parts_in(source.within(part), is_text=is_text, takes_lone_words=takes_lone_words)
        return
    if not paths:
        raise TagwrightError("holds no files", source.path)
    if has_standoff:
        for path in paths:
            if path.suffix != ".txt":
                source.notes.add("files beside the texts, left out", str(path))
        paths = [path for path in paths if path.suffix == ".txt"]
    yield _documents(paths, source)


def _documents(paths: list[Path], source: Input) -> Records:
    def row(path: Path) -> Row:
        try:
            return Row(str(path), {"file": str(path), "text": read_text(path, source.reading.encoding)})
        except TagwrightError as error:
            return Row(str(path), {"file": str(path), "text": ""}, str(error).removeprefix(str(path)).lstrip(": "))

    return Records(Rows(source, map(row, paths), is_table=True))


def _table(rows: Rows, *, is_parquet: bool) -> Part:
    reading = rows.source.reading
    wants_texts = reading.task or reading.text_columns
    if wants_texts or not rows.sample or not word_rows.claim(rows):
        return Records(rows, is_parquet)
    return _sentences(word_rows.table_of(rows), rows.source)


def _column_file(source: Input) -> Sentences:
    if source.reading.task:  # It is given only for a model that needs whole texts.
        remedy = "a classifier reads texts; to read each line as one, pass --from text"
        raise TagwrightError(f"has a word a line, and {remedy}", source.path)
    source.used.add("token_column")
    lines: list[str] = []
    fault = None
    try:
        lines.extend(source.lines())
    except TagwrightError as error:
        lines = _whole_sentences(lines)
        fault = error
    if has_roles(lines[:1000]):
        sentences = [[_word_beside_roles(row, source) for row in rows.values()] for rows in sentence_rows(lines)]
        return Sentences([[sentence] for sentence in sentences], fault=fault)
    table = _parsed(lines, source)
    if table and table.faults and not source.keeps_going:
        line = min(table.faults)
        fault = TagwrightError(f"{table.faults[line]}. If this is text, pass --from text", table.place_of(line))
        table = _parsed(_whole_sentences(lines[:line]), source)
    return replace(_sentences(table, source) if table else Sentences([]), fault=fault)


def _word_beside_roles(row: list[str], source: Input) -> str:
    column = word_column(row, source.reading.token_column)
    return row[min(column, len(row) - 1)]


def _parsed(lines: list[str], source: Input) -> Table | None:
    has_words = any(line.strip() and not is_marker(line) for line in lines)
    return parse_table(lines, source.path, source.notes, keeps_faults=True) if has_words else None


def _whole_sentences(lines: list[str]) -> list[str]:
    """Up to the last blank line."""
    return lines[: max((at for at, line in enumerate(lines) if not line.strip()), default=0)]


def _sentences(table: Table, source: Input) -> Sentences:
    source.used.add("token_column")
    word_rows.split_by_ids(table)
    words = table.column(token_column(table, source.reading.token_column))
    unread = _unread_sentences(table, words, source) if source.keeps_going else {}
    return Sentences(table.by_document(words), table if table.lines else None, unread)


def _unread_sentences(table: Table, words: list[list[str]], source: Input) -> dict[int, Unread]:
    unread = {}
    for number, lines in enumerate(table.sentences()):
        text = " ".join(words[number])
        line = next((line for line in lines if line in table.faults), lines[0])
        if fault := table.faults.get(line) or _decoding_fault(text, source):
            unread[number] = _unread(text, fault, table.place_of(line), source)
    return unread


def inputs_in(source: Input, *, is_text: bool = False) -> Iterator[Any]:
    """Each text that is not blank, as it is read. If the reading asks for pairs, each of those as a tuple."""
    for number, given in enumerate(_all_inputs(parts_in(source, is_text=is_text)), 1):
        texts = [given] if isinstance(given, str) else given or ()
        if not any(text.strip() for text in texts):
            source.notes.add("blank texts, left out", f"{source.path} (text {number})")
        else:
            yield given if isinstance(given, str) else tuple(given)


def _all_inputs(parts: Iterable[Part]) -> Iterator[Any]:
    for part in parts:
        if isinstance(part, Lines):
            yield from chain.from_iterable(run for run in part.runs() if not isinstance(run, Unread))
        elif isinstance(part, Records):
            yield from (record.input for record in part)
        elif part.fault:
            raise part.fault
        else:
            yield from ("\n\n".join(map(" ".join, document)) for document in part.documents)


def inputs_in_any_columns(path: Source, reading: Reading) -> Iterator[Any]:
    """The reading's columns were named for other data. A file that lacks them is read as if they were not."""
    inputs = Peeked(inputs_in(Input(path, reading, is_labelled=False)), lambda _: 1)
    can_be_read_again = Path(path).is_file() or Path(path).is_dir()
    if inputs.fault and reading.text_columns and can_be_read_again:
        return inputs_in(Input(path, replace(reading, text_columns=()), is_labelled=False))
    return iter(inputs)
