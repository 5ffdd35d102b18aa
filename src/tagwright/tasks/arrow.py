"""Arrow columns in and out, with no Python object for a row or a span."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tagwright.core.spans import SpanArrays, owner_bounds
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import map_in_order
from tagwright.errors import require_extra
from tagwright.tasks.model import BATCH_CHARACTERS, Model
from tagwright.tasks.results import free_name
from tagwright.tasks.spans.locating import in_characters
from tagwright.text.characters import code_points
from tagwright.text.layout import group_runs, items_of
from tagwright.text.tokens import Tokens

require_extra("arrow", "pyarrow")
import pyarrow as pa  # noqa: E402
import pyarrow.compute as pc  # noqa: E402

_SPAN = pa.struct(
    {"start": pa.int64(), "end": pa.int64(), "label": pa.string(), "score": pa.float64(), "text": pa.string()}
)
_FRAME = pa.struct({"predicate": _SPAN, "arguments": pa.list_(_SPAN)})
_LABEL = {"label": pa.string(), "score": pa.float64()}


def result_type(model: Model[Any]) -> pa.DataType:
    if not model.task.labels_texts:
        return pa.list_(_FRAME if model.task is TaskName.SRL else _SPAN)
    several = {"labels": pa.list_(pa.struct(_LABEL))} if model.has_several_labels else {}
    return pa.struct(_LABEL | several)


def predict_arrow(model: Model[Any], column: Any, partners: Any = None) -> pa.Array | pa.ChunkedArray:
    """An array for an array, and a chunked array for any other column."""
    if (partners is not None) != (model.task is TaskName.PAIR):
        raise TypeError(f"this model takes {'two columns' if model.task is TaskName.PAIR else 'one column'} of strings")
    columns = [_strings(given) for given in (column, partners) if given is not None]
    if len(columns[0]) != len(columns[-1]):
        raise ValueError(f"the columns have {len(columns[0])} and {len(columns[-1])} rows")
    parts = map_in_order(partial(_predict, model), _batches(columns, model.batch_length), model.threads)
    results = pa.chunked_array(list(parts), result_type(model))
    return results.combine_chunks() if isinstance(column, pa.Array) else results


def with_results(model: Model[Any], table: pa.Table, columns: list[str]) -> pa.Table:
    """The table with columns added as `Model.record` names them."""
    results = model.predict_arrow(*(table[name] for name in columns))
    added = {"frames" if model.task is TaskName.SRL else "spans": results}
    if model.task.labels_texts:
        added = dict(zip(results.type.names, results.flatten(), strict=True))
    for name, values in added.items():
        table = table.append_column(free_name(name, table.column_names), values)
    return table


def _strings(column: Any) -> pa.ChunkedArray:
    if isinstance(column, str | bytes):
        raise TypeError("predict_arrow takes a column of texts, not a string; for one text, use predict")
    if not isinstance(column, pa.ChunkedArray):  # Polars and pandas hand over their buffers.
        column = pa.chunked_array(
            column if hasattr(column, "__arrow_c_stream__") else [pa.array(column, from_pandas=True)]
        )
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view()) and column.null_count < len(column):
        raise TypeError(f"predict_arrow takes a column of strings, not of {column.type}")
    if pa.types.is_dictionary(column.type):
        return column.cast(pa.dictionary(pa.int64(), pa.large_string())).cast(pa.large_string())
    return column.cast(pa.large_string())


def _batches(columns: list[pa.ChunkedArray], most_rows: int) -> Iterator[list[pa.Array]]:
    """As `Model.batches` cuts them, but by bytes."""
    sizes = sum(pc.binary_length(column).fill_null(0).to_numpy() for column in columns)
    bounds = np.append(0, np.maximum(sizes, BATCH_CHARACTERS // most_rows).cumsum())
    for first, last in pairwise(group_runs(bounds, BATCH_CHARACTERS).tolist()):
        yield [pa.concat_arrays(column[first:last].chunks) for column in columns]


def _predict(model: Any, columns: list[pa.Array]) -> pa.Array:
    rows = len(columns[0])
    is_null = pc.or_(columns[0].is_null(), columns[-1].is_null())
    texts = pa.concat_arrays([pc.if_else(is_null, "", column) if is_null.true_count else column for column in columns])
    if len(columns) == 2:
        texts = texts.take(np.arange(2 * rows).reshape(2, rows).T.ravel())
    _, offsets, data = texts.buffers()
    byte_bounds = np.frombuffer(offsets, np.int64, len(texts) + 1)
    content = np.frombuffer(data or b"", np.uint8, byte_bounds[-1])
    chars = code_points(str(content.data, "utf-8"))
    # Where each character starts, if not all take one byte.
    places = None if len(chars) == len(content) else np.append(np.flatnonzero(content & 0xC0 != 0x80), len(content))
    bounds = byte_bounds.copy() if places is None else places.searchsorted(byte_bounds)
    tokens, labels = model.tokeniser.cut(chars, bounds), pa.array(model.labels, pa.string())
    if model.task.labels_texts:
        return _label_column(model, tokens, labels, is_null)

    def span_column(found: SpanArrays) -> tuple[pa.Array, np.ndarray]:
        located, owners = in_characters(found, tokens, bounds)
        edges = np.stack([located.starts, located.ends], 1).ravel() + bounds[owners].repeat(2)
        quoted, quote_bounds = items_of(edges if places is None else places[edges], np.arange(0, len(edges), 2))
        quotes = pa.StringArray.from_buffers(
            len(found.starts), pa.py_buffer(quote_bounds.astype(np.int32)), pa.py_buffer(content[quoted])
        )
        fields = [located.starts, located.ends, labels.take(located.labels), located.scores, quotes]
        return pa.StructArray.from_arrays(fields, fields=list(_SPAN)), owner_bounds(owners, rows)

    found = model.find(tokens)
    items, firsts = span_column(found.predicates if model.task is TaskName.SRL else found)
    if model.task is TaskName.SRL:
        arguments = _lists(found.bounds, span_column(found.arguments)[0])
        items = pa.StructArray.from_arrays([items, arguments], fields=list(_FRAME))
    return _lists(firsts, items, is_null)


def _lists(bounds: np.ndarray, items: pa.Array, is_null: pa.Array | None = None) -> pa.Array:
    return pa.ListArray.from_arrays(bounds.astype(np.int32), items, mask=is_null)


def _label_column(model: Any, tokens: Tokens, labels: pa.Array, is_null: pa.Array) -> pa.Array:
    probabilities = model.probabilities(tokens)
    best, scores = probabilities.argmax(1), probabilities.max(1)
    is_unsure = scores < model.min_score
    fields = [labels.take(pa.array(best, mask=is_unsure)), scores]
    if model.has_several_labels:
        owners, chosen = np.nonzero((probabilities > 0.5) & ~is_unsure[:, None])
        order = np.lexsort([-probabilities[owners, chosen], owners])
        columns = [labels.take(chosen[order]), probabilities[owners, chosen][order]]
        fields.append(
            _lists(owners.searchsorted(np.arange(len(best) + 1)), pa.StructArray.from_arrays(columns, list(_LABEL)))
        )
    return pa.StructArray.from_arrays(fields, fields=list(result_type(model)), mask=is_null)
