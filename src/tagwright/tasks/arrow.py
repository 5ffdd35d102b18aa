"""Arrow columns in and out, with no Python object for a row or a span."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from tagwright.engine.batching import map_in_order
from tagwright.errors import require_extra
from tagwright.text.characters import code_points
from tagwright.text.layout import group_runs, items_of

require_extra("arrow", "pyarrow")
import pyarrow as pa  # noqa: E402
import pyarrow.compute as pc  # noqa: E402

_SCALARS = {int: pa.int64(), float: pa.float64(), str: pa.string()}


class ArrowTexts(NamedTuple):
    """A batch of inputs. Their texts lie end to end, the two of a pair side by side."""

    characters: np.ndarray
    bounds: np.ndarray  # Of the texts among the characters.
    utf8: np.ndarray
    byte_offsets: np.ndarray | None  # Of each character and of the end, if not all take one byte.
    is_null: pa.Array  # For each input.

    def quotes(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """These stretches of the characters, as strings."""
        edges = np.stack([starts, ends], 1).ravel()
        if self.byte_offsets is not None:
            edges = self.byte_offsets[edges]
        quoted_bytes, bounds = items_of(edges, np.arange(0, len(edges), 2))  # Every second run is a gap.
        buffers = pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(self.utf8[quoted_bytes])
        return pa.StringArray.from_buffers(len(starts), *buffers)


@cache
def arrow_type(annotation: Any) -> pa.DataType:
    """Of a number, a string, a list, or a class with annotated fields. Any value may be null."""
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is UnionType:
        (kind,) = set(get_args(annotation)) - {NoneType}
        return arrow_type(kind)
    if get_origin(annotation) is list:
        return pa.list_(arrow_type(*get_args(annotation)))
    return pa.struct({name: arrow_type(kind) for name, kind in get_type_hints(annotation).items()})


def result_type(schema: type) -> pa.DataType:
    """Of the column that holds a model's results: a struct or, if its schema has only one field, that field."""
    struct = arrow_type(schema)
    return struct.field(0).type if struct.num_fields == 1 else struct


def strings(values: Sequence[str]) -> pa.Array:
    return pa.array(values, pa.string())


def structs(fields: Sequence[Any], schema: type, is_null: pa.Array | None = None) -> pa.Array:
    return pa.StructArray.from_arrays(fields, fields=list(arrow_type(schema)), mask=is_null)


def lists(bounds: np.ndarray, items: pa.Array, is_null: pa.Array | None = None) -> pa.Array:
    return pa.ListArray.from_arrays(bounds.astype(np.int32), items, mask=is_null)


def map_texts(
    answer: Callable[[ArrowTexts], pa.Array],
    given: list[Any],
    kind: pa.DataType,
    *,
    batch_characters: int,
    batch_length: int,
    threads: int,
) -> pa.Array | pa.ChunkedArray:
    """The answers for a column of texts, or two: an array for an array, and a chunked array for any other column."""
    columns = list(map(_strings, given))
    if len(columns[0]) != len(columns[-1]):
        raise ValueError(f"the columns have {len(columns[0])} and {len(columns[-1])} rows")
    parts = map_in_order(
        lambda batch: answer(_texts(batch)), _batches(columns, batch_characters, batch_length), threads
    )
    results = pa.chunked_array(list(parts), kind)
    return results.combine_chunks() if isinstance(given[0], pa.Array) else results


def _strings(column: Any) -> pa.ChunkedArray:
    if isinstance(column, str | bytes):
        raise TypeError("predict_arrow takes a column of texts, not a string; for one text, use predict")
    if not isinstance(column, pa.ChunkedArray):
        hands_over_buffers = hasattr(column, "__arrow_c_stream__")  # As Polars and pandas do.
        column = pa.chunked_array(column if hands_over_buffers else [pa.array(column, from_pandas=True)])
    is_dictionary = pa.types.is_dictionary(column.type)
    kind = column.type.value_type if is_dictionary else column.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view()) and column.null_count < len(column):
        raise TypeError(f"predict_arrow takes a column of strings, not of {column.type}")
    if is_dictionary:
        column = column.cast(pa.dictionary(pa.int64(), pa.large_string()))
    return column.cast(pa.large_string())


def _batches(columns: list[pa.ChunkedArray], most_bytes: int, most_rows: int) -> Iterator[list[pa.Array]]:
    """As `Model.batches` cuts them, but by bytes."""
    sizes = sum(pc.binary_length(column).fill_null(0).to_numpy() for column in columns)
    least_size = most_bytes // most_rows
    bounds = np.append(0, np.maximum(sizes, least_size).cumsum())
    for first, last in pairwise(group_runs(bounds, most_bytes).tolist()):
        yield [pa.concat_arrays(column[first:last].chunks) for column in columns]


def _texts(columns: list[pa.Array]) -> ArrowTexts:
    is_null = pc.or_(columns[0].is_null(), columns[-1].is_null())
    if is_null.true_count:
        columns = [pc.if_else(is_null, "", column) for column in columns]
    texts = pa.concat_arrays(columns)
    if len(columns) == 2:  # From all the first texts and then all the second, to pair after pair.
        texts = texts.take(np.arange(len(texts)).reshape(2, -1).T.ravel())
    _, offsets, data = texts.buffers()
    byte_bounds = np.frombuffer(offsets, np.int64, len(texts) + 1)
    utf8 = np.frombuffer(data or b"", np.uint8, byte_bounds[-1])
    characters = code_points(str(utf8.data, "utf-8"))
    if len(characters) == len(utf8):
        return ArrowTexts(characters, byte_bounds.copy(), utf8, None, is_null)
    starts_character = utf8 & 0xC0 != 0x80  # The other bytes are 10xxxxxx.
    byte_offsets = np.append(np.flatnonzero(starts_character), len(utf8))
    return ArrowTexts(characters, byte_offsets.searchsorted(byte_bounds), utf8, byte_offsets, is_null)
