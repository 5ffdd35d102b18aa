"""A model as a Spark function of a column."""

import pickle
import uuid
from collections.abc import Callable
from typing import Any

from tagwright.errors import require_extra
from tagwright.tasks.model import Model

_MOST_RESIDENT = 4
_resident: dict[str, Model] = {}  # In each of Spark's Python workers, which outlive their tasks.


def udf(model: Model) -> Callable[..., Any]:
    """`frame.withColumn("spans", udf(model)("text"))`. A model of pairs takes two columns.

    The model travels inside the function, so executors need the package but no shared disk.
    """
    require_extra("spark", "pyspark", "pyarrow")
    from pyspark.sql.functions import arrow_udf
    from pyspark.sql.pandas.types import from_arrow_type

    from tagwright.tasks.arrow import result_type

    # Bytes, because Spark unpickles the function anew for every task, and a model would lose its warm cache.
    name, packed = uuid.uuid4().hex, pickle.dumps(model)

    def of_one(texts: Any) -> Any:
        return _opened(name, packed).predict_arrow(texts)

    def of_two(texts: Any, partners: Any) -> Any:
        return _opened(name, packed).predict_arrow(texts, partners)

    function = of_one if model.texts_per_input == 1 else of_two
    function.__name__, function.__annotations__ = "tagwright", {}
    of_columns: Callable[..., Any] = arrow_udf(function, from_arrow_type(result_type(model.result_schema)))
    return of_columns


def _opened(name: str, packed: bytes) -> Model:
    if name not in _resident:
        if len(_resident) == _MOST_RESIDENT:
            del _resident[next(iter(_resident))]
        _resident[name] = pickle.loads(packed)
    return _resident[name]
