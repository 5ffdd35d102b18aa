"""What every learner is made of: settings, batches, the loop, warm starts and export. Needs the `train` extra."""

from tagwright.errors import require_extra

require_extra("train", "torch", "onnx", "onnxscript", "pydantic", "sklearn", "matplotlib", "filelock")
