"""Train taggers and text classifiers on a CPU, and run them fast without PyTorch."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagwright.errors import TagwrightError

if TYPE_CHECKING:
    from tagwright.corpus.reading import Reading
    from tagwright.metrics.scores import Scores
    from tagwright.runtime.classifier import Classifier
    from tagwright.runtime.loading import load
    from tagwright.runtime.results import Evidence, Explanation, Frame, Prediction, Span
    from tagwright.runtime.roles import RoleLabeller
    from tagwright.runtime.tagger import Tagger
    from tagwright.training.distilling import distill
    from tagwright.training.pretraining import pretrain
    from tagwright.training.run import cross_validate, train

# ONNX Runtime reports to Microsoft unless this is set before its first import, whoever makes that.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.3.0"
__all__ = [
    "Classifier",
    "Evidence",
    "Explanation",
    "Frame",
    "Prediction",
    "Reading",
    "RoleLabeller",
    "Scores",
    "Span",
    "Tagger",
    "TagwrightError",
    "cross_validate",
    "distill",
    "load",
    "pretrain",
    "train",
]

# Imported on first use, so that `tagwright --help` is quick and only training needs PyTorch.
_HOMES = {
    "Classifier": "runtime.classifier",
    "Evidence": "runtime.results",
    "Explanation": "runtime.results",
    "Frame": "runtime.results",
    "Prediction": "runtime.results",
    "Reading": "corpus.reading",
    "RoleLabeller": "runtime.roles",
    "Scores": "metrics.scores",
    "Span": "runtime.results",
    "Tagger": "runtime.tagger",
    "cross_validate": "training.run",
    "distill": "training.distilling",
    "load": "runtime.loading",
    "pretrain": "training.pretraining",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagwright' has no attribute {name!r}")
    return getattr(import_module(f"tagwright.{_HOMES[name]}"), name)
