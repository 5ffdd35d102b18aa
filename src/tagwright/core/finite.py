"""Whether a model's numbers are all finite. One NaN weight makes every answer wrong, and raises no error."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

# Running a model needs no `onnx` package, so graphs are read as bare protobuf, by the field numbers in onnx.proto.
# For each kind of message, these fields lead towards its numbers.
_PARTS = {
    "model": {7: "graph", 25: "function"},
    "graph": {1: "node", 5: "tensor", 15: "sparse tensor"},
    "function": {7: "node"},
    "node": {5: "attribute"},
    "attribute": {2: "floats", 5: "tensor", 6: "graph", 7: "floats", 22: "sparse tensor"},
    "sparse tensor": {1: "tensor"},
    "tensor": {4: "floats", 10: "doubles"},
}
_LISTS: dict[str, np.dtype[Any]] = {"floats": np.dtype("<f4"), "doubles": np.dtype("<f8")}
_TENSOR_TYPE, _TENSOR_BYTES = 2, 9
_TENSOR_TYPES = {1: "<f4", 10: "<f2", 11: "<f8"}


def is_finite_config(config: Mapping[str, Any]) -> bool:
    try:
        json.dumps(config, allow_nan=False)
    except ValueError:
        return False
    return True


def is_finite_array(array: np.ndarray) -> bool:
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def is_finite_graph(graph: bytes) -> bool:
    return all(map(is_finite_array, _numbers_in(graph, "model")))


def _numbers_in(message: bytes, kind: str) -> Iterator[np.ndarray]:
    fields = [(field.field_number, field.data) for field in UnknownFieldSet(Empty.FromString(message))]
    if kind == "tensor":
        tensor = dict(fields)
        if tensor.get(_TENSOR_TYPE) in _TENSOR_TYPES:
            yield np.frombuffer(tensor.get(_TENSOR_BYTES, b""), _TENSOR_TYPES[tensor[_TENSOR_TYPE]])
    for number, value in fields:
        part = _PARTS[kind].get(number)
        if part in _LISTS:
            is_packed = isinstance(value, bytes)  # If not, it is the bits of one number.
            content = value if is_packed else value.to_bytes(_LISTS[part].itemsize, "little")
            yield np.frombuffer(content, _LISTS[part])
        elif part:
            yield from _numbers_in(value, part)
