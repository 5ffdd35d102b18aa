"""One half of a network, run by ONNX Runtime."""

import numpy as np
import onnxruntime


class Graph:
    """Runs on the caller's thread alone. It therefore survives a fork, and sums always add up in the same order."""

    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It remembers a plan for every shape, and no two batches have the same.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self.inputs = [value.name for value in self._session.get_inputs()]
        self.input_width: int = self._session.get_inputs()[0].shape[-1]
        self.output_width: int = self._session.get_outputs()[0].shape[-1]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        output: np.ndarray = self._session.run(self._outputs, inputs)[0]
        return output
