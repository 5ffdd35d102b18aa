"""Feeding `predict`'s input through a model, in the model's own batches and in order."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from tagwright.engine.batching import batched, map_in_order
from tagwright.errors import TagwrightError, require_extra
from tagwright.io.containers.delimited import GUARD, is_formula
from tagwright.io.containers.records import parquet_file
from tagwright.io.formats.delimited import delimited_rows
from tagwright.io.formats.format import json_line
from tagwright.io.unlabelled import Lines, Part, Record, Records, Sentences, Unread
from tagwright.predicting.writers import JsonLines, Predictor, Writer
from tagwright.tasks.model import BATCH_CHARACTERS
from tagwright.tasks.results import free_name

Item = TypeVar("Item")
DELIMITERS = {"csv": ",", "tsv": "\t"}
_PARQUET_ROWS = 8192
Count = Callable[[int], None]  # Told how many more records are done.


class _UntilFault:
    """Ends a stream at its first fault, so that what came before is still answered."""

    def __init__(self) -> None:
        self.fault: TagwrightError | None = None

    def __call__(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            yield from items
        except TagwrightError as fault:
            self.fault = fault


def written(part: Part, form: str, writer: Writer, count: Count) -> Iterator[str]:
    """The output for one part of the input, piece by piece. `form` is what to write."""
    until = _UntilFault()
    if isinstance(part, Lines):
        yield from _from_lines(part, until(part.runs()), writer, count)
    elif isinstance(part, Sentences):
        until.fault = part.fault
        yield from writer.tokenised(part) if part.documents else []
    else:
        yield from _from_records(part, _batches(until(part), writer.model, count), form, writer)
    if until.fault:
        raise until.fault


def _from_lines(part: Lines, runs: Iterator[list[Any] | Unread], writer: Writer, count: Count) -> Iterator[str]:
    model = writer.model

    def batches(run: list[Any] | Unread, shares: int) -> Iterator[list[Any] | Unread]:
        if isinstance(run, Unread):
            yield run
            return
        share = -(-len(run) // shares)
        for first in range(0, len(run), share):
            yield from model.batches(run[first : first + share])
        count(len(run))

    def answer(batch: list[Any] | Unread) -> str:
        return writer.unread(batch) if isinstance(batch, Unread) else writer.texts(batch)

    if Path(part.source.path).is_file():
        yield from map_in_order(answer, chain.from_iterable(batches(run, 1) for run in runs), model.threads)
        return
    for run in runs:  # Reading ahead in a pipe would keep its writer waiting for answers.
        yield from map_in_order(answer, batches(run, model.threads), model.threads)


def _batches(records: Iterable[Record], model: Any, count: Count) -> Iterator[list[Record]]:
    """By the models' rule, but with a row's other cells counted too."""

    def size(record: Record) -> int:
        return max(len(record.input or ""), sum(len(cell) for cell in record.cells.values() if isinstance(cell, str)))

    for batch in batched(records, size, BATCH_CHARACTERS, model.batch_length):
        yield batch
        count(len(batch))


def _from_records(part: Records, batches: Iterator[list[Record]], form: str, writer: Writer) -> Iterator[str]:
    """JSON Lines, CSV and TSV keep the other columns."""
    predictor, threads = writer.predictor, writer.model.threads
    if form in DELIMITERS:
        answers = map_in_order(lambda batch: _with_results(batch, part, predictor, is_guarded=True), batches, threads)
        for number, rows in enumerate(answers):
            header = [] if number else [rows[0].keys()]
            yield delimited_rows([*header, *(row.values() for row in rows)], DELIMITERS[form])
    elif isinstance(writer, JsonLines):
        answers = map_in_order(lambda batch: _with_results(batch, part, predictor, is_guarded=False), batches, threads)
        yield from ("".join(map(json_line, rows)) for rows in answers)
    else:
        yield from map_in_order(lambda batch: writer.texts(_inputs(batch, predictor)), batches, threads)


def _inputs(batch: list[Record], predictor: Predictor) -> list[Any]:
    return [record.input or predictor.empty_input for record in batch]


def _with_results(batch: list[Record], part: Records, predictor: Predictor, is_guarded: bool) -> list[dict[str, Any]]:
    inputs, rows = _inputs(batch, predictor), []
    adds_text = any(part.are_word_lists)  # The offsets count in the words as they were joined.
    for record, given, result in zip(batch, inputs, predictor.results(inputs), strict=True):
        answer = predictor.record(given, result)
        if is_guarded:
            texts = [given] if isinstance(given, str) else given
            _shift(answer, [len(GUARD) if is_formula(text) else 0 for text in texts])
        rows.append(row := dict(record.cells))
        for name, value in answer.items():
            if adds_text or name not in ("text", "text_pair"):
                row[free_name(name, record.cells)] = None if record.input is None else value
        if record.fault and not is_guarded:
            row[free_name("error", row)] = record.fault
    return rows


def _shift(value: Any, steps: list[int]) -> None:
    """Move the offsets anywhere in a result, each by the step of its text."""
    if not any(steps) or not isinstance(value, list | dict):
        return
    if isinstance(value, dict) and "start" in value:
        step = steps[value.get("part", 0)]
        value.update(start=value["start"] + step, end=value["end"] + step)
    for inner in value.values() if isinstance(value, dict) else value:
        _shift(inner, steps)


def write_parquet(part: Records, model: Any, file: BinaryIO, count: Count) -> None:
    require_extra("arrow", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet

    from tagwright.tasks.arrow import with_results

    def tables() -> Iterator[pa.Table]:
        with parquet_file(part.rows.source.path) as source:
            yield from (pa.Table.from_batches([batch]) for batch in source.iter_batches(_PARQUET_ROWS))

    def from_records(batch: list[Record], table: pa.Table | None = None) -> pa.Table:
        if table is None:
            rows = [{name: _encodable(cell) for name, cell in record.cells.items()} for record in batch]
            table = pa.Table.from_pylist(rows)
        inputs = [record.input if isinstance(record.input, list) else [record.input] * 2 for record in batch]
        names = [free_name(f"input_{side}", table.column_names) for side in range(len(part.columns))]
        for side, name in enumerate(names):
            table = table.append_column(name, pa.array([texts[side] for texts in inputs], pa.large_string()))
        return with_results(model, table, names).drop_columns(names)

    if not part.columns:
        raise TagwrightError("holds no rows", part.rows.source.path)
    results: Iterator[pa.Table]
    if not part.is_parquet:
        results = map(from_records, _batches(part, model, lambda _: None))
    elif any(part.are_word_lists):
        records = iter(part)
        results = (from_records(list(islice(records, len(table))), table) for table in tables())
    else:
        results = (with_results(model, table, part.columns) for table in tables())
    try:
        if (first := next(results, None)) is None:
            raise TagwrightError("holds no rows", part.rows.source.path)
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            for table in chain([first], results):
                writer.write_table(table)
                count(len(table))
    except TypeError as error:
        message = f"{' and '.join(part.columns)} must hold text; check --column"
        raise TagwrightError(message, part.rows.source.path) from error


def _encodable(cell: Any) -> Any:
    return cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell
