"""A network's parts as ONNX graphs."""

import logging
import warnings
from collections.abc import Hashable
from typing import Any

import onnx
import torch
from torch import Tensor, nn

_OPSET = 18


class ExportedPart:
    """Tracing takes seconds, so it is done once. Each weight keeps its name in the graph and is refreshed by it."""

    def __init__(self, part: nn.Module, example: dict[str, Tensor]) -> None:
        self._model = _trace(part, example)

    def to_bytes(self, part: nn.Module) -> bytes:
        """With the weights of `part`, which is built like the one that was traced."""
        weights = part.state_dict()
        for tensor in self._model.graph.initializer:
            if tensor.name in weights:
                tensor.CopyFrom(onnx.numpy_helper.from_array(weights[tensor.name].cpu().numpy(), tensor.name))
        graph: bytes = self._model.SerializeToString()
        return graph


class Tracer:
    """A run's networks often differ only in their weights and vocabularies, and then share one trace."""

    def __init__(self) -> None:
        self._traced: dict[Hashable, ExportedPart] = {}

    def exported(self, part: nn.Module, example: dict[str, Tensor], design: Hashable) -> ExportedPart:
        """`design` stands for all that shapes the part, but for the sizes of its weights and its inputs."""
        tables = {f"{name}.weight" for name, module in part.named_modules() if isinstance(module, nn.Embedding)}
        tensors = [*part.state_dict().items(), *example.items()]
        key = design, *((name, tensor.shape[1:] if name in tables else tensor.shape) for name, tensor in tensors)
        if key not in self._traced:
            self._traced[key] = ExportedPart(part, example)
        return self._traced[key]


def _trace(part: nn.Module, example: dict[str, Tensor]) -> onnx.ModelProto:
    """Every size in the example must be 2 or more: the tracer takes a size of 1 to be fixed."""
    varying = torch.export.Dim.DYNAMIC
    shapes = {name: {0: varying} for name in example}
    shapes |= {name: {0: varying, 1: varying} for name in example if name.endswith("grid")}  # [steps, tracks]
    chatter = logging.getLogger("torch.onnx")
    level = chatter.level
    chatter.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                part.eval(),
                kwargs={"inputs": example},
                input_names=list(example),
                output_names=["output"],
                dynamic_shapes={"inputs": shapes},
                opset_version=_OPSET,
                dynamo=True,
                optimize=False,  # It would fold weights together. ONNX Runtime does so anyway, on loading.
                verbose=False,
            )
    finally:
        chatter.setLevel(level)
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    if missing := part.state_dict().keys() - {tensor.name for tensor in model.graph.initializer}:
        raise RuntimeError(f"the ONNX exporter lost the names of {sorted(missing)}")
    # The exporter notes a stack trace on each node, with local paths.
    graph = model.graph
    items: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for item in items:
        item.ClearField("metadata_props")
        item.ClearField("doc_string")
    # A weight states its own shape, which may then change with it.
    weights = part.state_dict()
    computed = [value for value in graph.value_info if value.name not in weights]
    graph.ClearField("value_info")
    graph.value_info.extend(computed)
    return model
