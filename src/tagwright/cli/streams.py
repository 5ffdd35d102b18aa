"""Feeding `predict`'s input through a model: lines of text, column files, and tables that keep their other columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from tagwright.cli.writers import JsonLines, Predictor, Writer
from tagwright.corpus.files import Source, line_blocks, suffix_of
from tagwright.corpus.formats.delimited import Sheet, delimited_rows
from tagwright.corpus.formats.format import Input, json_line, parquet_file
from tagwright.corpus.formats.propbank import blocks_of, has_roles, word_column
from tagwright.corpus.formats.rows import Row, text_columns
from tagwright.corpus.formats.table import parse_table
from tagwright.corpus.formats.table_roles import is_column_file, token_column
from tagwright.corpus.reading import Reading, Task
from tagwright.errors import TagwrightError, require_extra
from tagwright.runtime.batching import batched, map_in_order
from tagwright.runtime.model import BATCH_CHARACTERS
from tagwright.runtime.results import free_name

DELIMITERS = {"csv": ",", "tsv": "\t"}
_TABLE_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
}
_PARQUET_ROWS = 8192
Count = Callable[[int], None]  # Told how many more records are done.


def table_kind(path: Source, reading: Reading, given: str | None) -> str | None:
    """csv, tsv, jsonl or parquet, if the input is a table of texts. `given` is the user's word on it."""
    if given:
        return given if given in _TABLE_SUFFIXES.values() else None
    kind = _TABLE_SUFFIXES.get(suffix_of(path))
    if reading.text_columns or kind != "tsv":
        return kind or ("any" if reading.text_columns else None)
    head = Input(path, reading).head
    return (
        None
        if reading.token_column or is_column_file(path, head, words_alone=False) or "\t" not in "".join(head)
        else kind
    )


def from_lines(path: Source, reading: Reading, given: str | None, writer: Writer, count: Count) -> Iterator[str]:
    """Text, one input a line, or a column file."""
    model, blocks = writer.model, line_blocks(path, reading.encoding)
    first = next(blocks, [])
    is_columns = given == "conll" or (given is None and bool(reading.token_column))
    if given is None and not model.task.labels_texts:
        is_columns |= has_roles(first) or is_column_file(path, first, words_alone=writer.words_alone_are_columns)
    if is_columns:
        yield from [_from_columns(list(chain(first, *blocks)), path, reading, writer)] if first else []
        return

    def inputs() -> Iterator[Sequence[Any]]:
        done = 0
        for block in chain([first], blocks):
            yield _pairs(block, path, done) if model.task is Task.PAIR else block
            done += len(block)
            count(len(block))

    if Path(path).is_file():
        yield from map_in_order(writer.texts, inputs(), model.threads)
        return
    for block in filter(None, inputs()):  # Reading ahead in a pipe would keep its writer waiting for answers.
        share = -(-len(block) // model.threads)
        yield from map_in_order(
            writer.texts, (block[at : at + share] for at in range(0, len(block), share)), model.threads
        )


def _pairs(lines: list[str], path: Source, before: int) -> list[list[str]]:
    pairs = [line.split("\t") if line.strip() else ["", ""] for line in lines]
    for number, pair in enumerate(pairs, before + 1):
        if len(pair) != 2:
            raise TagwrightError(
                "a pair is two texts with a tab between them; for a table, pass --column twice", path, number
            )
    return pairs


def _from_columns(lines: list[str], path: Source, reading: Reading, writer: Writer) -> str:
    if writer.model.task.labels_texts:
        raise TagwrightError("a classifier reads texts, not columns of words; leave out --from and --token-column")
    if has_roles(lines[:1000]):
        rows = [[fields for _, fields in block] for block in blocks_of(lines)]
        return writer.tokenised([[[row[word_column(row, reading.token_column)] for row in its]] for its in rows], None)
    table = parse_table(lines, path)
    sentences = iter(table.column(token_column(table, reading.token_column)))
    return writer.tokenised([[next(sentences) for _ in document] for document in table.documents], table)


class Rows:
    """A table's rows, and which of their cells are the model's input."""

    def __init__(self, path: Source, reading: Reading, kind: str, predictor: Predictor) -> None:
        self._predictor, model = predictor, predictor.model
        task = Task.PAIR if model.task is Task.PAIR else Task.CLASSIFY
        self.source = source = Input(path, replace(reading, task=task))
        source.suffix = source.suffix if kind == "any" else f".{kind}"
        self.has_fixed_columns = source.suffix == ".parquet" or not source.has_records
        rows: Iterator[tuple[str, Row]] = (
            source.records() if source.has_records else iter(Sheet(source, is_labelled=False))
        )
        start = list(islice(rows, 1000))
        if odd := [place for place, row in start if not isinstance(row, dict)]:
            raise TagwrightError(
                'this record is not like {"text": ...}; to read lines as they are, pass --from text', odd[0]
            )
        self.columns = text_columns([row for _, row in start], source, "--column") if start else []
        if start and len(self.columns) != 1 + (task is Task.PAIR):
            raise TagwrightError(f"this model needs --column {'twice' if task is Task.PAIR else 'once'}")
        self._rows = chain(start, rows)

    def batches(self, count: Count) -> Iterator[list[tuple[Row, Any]]]:
        """Rows with their inputs, which are None where a cell is null."""
        pairs = ((row, self._input(row, place)) for place, row in self._rows)
        for batch in batched(
            pairs, lambda pair: len(pair[0][self.columns[0]] or "") if pair[1] else 1, BATCH_CHARACTERS
        ):
            yield batch
            count(len(batch))

    def with_results(self, batch: list[tuple[Row, Any]]) -> list[dict[str, Any]]:
        inputs, rows = self.inputs(batch), []
        for (row, given), filled, result in zip(batch, inputs, self._predictor.results(inputs), strict=True):
            rows.append(done := dict(row))
            for name, value in self._predictor.record(filled, result).items():
                if name[:4] != "text":
                    done[free_name(name, row)] = None if given is None else value
        return rows

    def inputs(self, batch: list[tuple[Row, Any]]) -> list[Any]:
        return [given or (["", ""] if self.columns[1:] else "") for _, given in batch]

    def _input(self, row: Row, place: str) -> Any:
        try:
            cells = [row[name] for name in self.columns]
        except (KeyError, TypeError):
            fault = f"this record has no {' and '.join(self.columns)}; give it one, if only null"
            raise TagwrightError(fault, place) from None
        for cell in cells:
            if cell is not None and not isinstance(cell, str):
                raise TagwrightError(f"{' and '.join(self.columns)} must hold text; check --column", place)
        return None if None in cells else cells if cells[1:] else cells[0]


def from_rows(rows: Rows, form: str, writer: Writer, count: Count) -> Iterator[str]:
    """`form` is what to write. JSON Lines, CSV and TSV keep the other columns."""
    threads, batches = writer.model.threads, rows.batches(count)
    if form in DELIMITERS:
        _check_fixed(rows, form)
        for number, done in enumerate(map_in_order(rows.with_results, batches, threads)):
            cells = ([json_line(v).rstrip() if isinstance(v, list | dict) else v for v in row.values()] for row in done)
            yield delimited_rows(chain([] if number else [done[0]], cells), DELIMITERS[form])
    elif isinstance(writer, JsonLines):
        yield from map_in_order(lambda batch: "".join(map(json_line, rows.with_results(batch))), batches, threads)
    else:
        yield from map_in_order(lambda batch: writer.texts(rows.inputs(batch)), batches, threads)


def write_parquet(rows: Rows, model: Any, file: BinaryIO, count: Count) -> None:
    require_extra("arrow", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet

    from tagwright.runtime.arrow import with_results

    def tables() -> Iterable[pa.Table]:
        if rows.source.suffix != ".parquet":
            yield from (pa.Table.from_pylist([row for row, _ in batch]) for batch in rows.batches(lambda _: None))
            return
        with parquet_file(rows.source.path) as source:
            yield from (pa.Table.from_batches([batch]) for batch in source.iter_batches(_PARQUET_ROWS))

    _check_fixed(rows, "parquet")
    if not rows.columns:
        raise TagwrightError("holds no rows", rows.source.path)
    try:
        results = (with_results(model, table, rows.columns) for table in tables())
        first = next(results)
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            for table in chain([first], results):
                writer.write_table(table)
                count(len(table))
    except TypeError as error:
        raise TagwrightError(
            f"{' and '.join(rows.columns)} must hold text; check --column", rows.source.path
        ) from error


def _check_fixed(rows: Rows, form: str) -> None:
    if not rows.has_fixed_columns:
        raise TagwrightError(
            f"JSON records need not all have the same fields, so {form} could lose some; use --to jsonl"
        )
