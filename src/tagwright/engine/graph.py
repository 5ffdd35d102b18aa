"""One half of a network, run by ONNX Runtime."""

import numpy as np
import onnxruntime

from tagwright.errors import TagwrightError


class GraphError(TagwrightError):
    """A graph does not fit the rest of its model, in a way that shows only when it runs."""


class Graph:
    """Runs on the caller's thread alone. It therefore survives a fork, and sums always add up in the same order."""

    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It remembers a plan for every shape, and no two batches have the same.
        options.log_severity_level = 4  # It raises its errors anyway.
        # Its fallback prints on standard output, and then tries the same provider again.
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)
        self.inputs = [value.name for value in self._session.get_inputs()]
        self.input_width: int = self._session.get_inputs()[0].shape[-1]
        self.output_width: int = self._session.get_outputs()[0].shape[-1]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        try:
            output: np.ndarray = self._session.run(self._outputs, inputs)[0]
        except Exception as error:  # ONNX Runtime's errors share no base.
            cause = " ".join(str(error).split())
            raise GraphError(f"the model cannot run; copy it again, or train it anew ({cause:.300})") from error
        return output
