"""Presets, the training loop, export and distilling. Needs the `train` extra."""

from tagwright.errors import require_extra

require_extra("train", "torch", "onnx", "onnxscript", "pydantic", "sklearn", "matplotlib", "filelock")
