"""Sums and maxima over groups of rows."""

from typing import Literal

import torch
from torch import Tensor


def reduce_groups(start: Tensor, groups: Tensor, values: Tensor, reduction: Literal["add", "max"]) -> Tensor:
    """`start` [groups, width], with each row of `values` taken into its group's row."""
    if torch.onnx.is_in_onnx_export():  # Left to itself, the exporter would spend twenty operators on this.
        arguments = (start, groups.unsqueeze(1), values)
        return torch.onnx.ops.symbolic(
            "ScatterND", arguments, {"reduction": reduction}, dtype=start.dtype, shape=start.shape
        )
    if reduction == "add":
        return start.index_add(0, groups, values)
    return start.scatter_reduce(0, groups.unsqueeze(1).expand_as(values), values, "amax")
