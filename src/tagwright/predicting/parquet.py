"""A table with its results, as Parquet."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet

from tagwright.errors import TagwrightError
from tagwright.io.containers.records import parquet_file
from tagwright.io.files import Source
from tagwright.io.unlabelled import Record, Records
from tagwright.predicting.streams import Count, record_batches
from tagwright.predicting.tables import free_name, with_results
from tagwright.tasks.model import Model

_ROWS_AT_ONCE = 8192


def write_parquet(part: Records, model: Model, file: BinaryIO, count: Count) -> None:
    path = part.rows.source.path
    try:
        results = _tables_with_results(part, model)
        first = next(results, None) if part.columns else None
        if first is None:
            raise TagwrightError("holds no rows", path)
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            for table in chain([first], results):
                writer.write_table(table)
                count(len(table))
    except TypeError as error:
        raise TagwrightError(f"{' and '.join(part.columns)} must hold text; check --column", path) from error


def _tables_with_results(part: Records, model: Model) -> Iterator[pa.Table]:
    if not part.is_parquet:
        for batch in record_batches(part, model, lambda _: None):
            rows = [{name: _encodable(cell) for name, cell in record.cells.items()} for record in batch]
            yield _with_results_of(batch, pa.Table.from_pylist(rows), model)
    elif any(part.are_word_lists):
        records = iter(part)
        for table in _tables_in(part.rows.source.path):
            yield _with_results_of(list(islice(records, len(table))), table, model)
    else:
        for table in _tables_in(part.rows.source.path):
            yield with_results(model, table, part.columns)


def _tables_in(path: Source) -> Iterator[pa.Table]:
    with parquet_file(path) as file:
        yield from (pa.Table.from_batches([batch]) for batch in file.iter_batches(_ROWS_AT_ONCE))


def _with_results_of(records: list[Record], table: pa.Table, model: Model) -> pa.Table:
    """The records' inputs stand in the table only until their results are there."""
    names = []
    for side in range(model.texts_per_input):
        texts = [record.input[side] if isinstance(record.input, list) else record.input for record in records]
        names.append(free_name(f"input_{side}", table.column_names))
        table = table.append_column(names[-1], pa.array(texts, pa.large_string()))
    return with_results(model, table, names).drop_columns(names)


def _encodable(cell: object) -> object:
    return cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell
