"""Runs, from files to a saved model and its reports: training, distilling and pretraining. Needs the `train` extra."""

from tagwright.errors import require_extra

require_extra("train", "torch", "onnx", "onnxscript", "pydantic", "sklearn", "matplotlib", "filelock")
