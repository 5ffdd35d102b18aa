"""Results as further columns of a table."""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from tagwright.tasks.model import Model

if TYPE_CHECKING:
    import pyarrow as pa


def free_name(name: str, taken: Container[str]) -> str:
    """For a result's column in a table, which may have its own `label`."""
    return free_name(f"predicted_{name}", taken) if name in taken else name


def with_results(model: Model, table: "pa.Table", text_columns: Sequence[str]) -> "pa.Table":
    """The table with a column added for each field of the model's results."""
    results = model.predict_arrow(*(table[name] for name in text_columns))
    names = list(model.result_schema.__annotations__)
    columns = [results] if len(names) == 1 else results.flatten()
    for name, column in zip(names, columns, strict=True):
        table = table.append_column(free_name(name, table.column_names), column)
    return table
