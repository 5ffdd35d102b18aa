"""Train taggers and text classifiers on a CPU, and run them fast without PyTorch."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagwright.errors import TagwrightError

if TYPE_CHECKING:
    from tagwright.core.spans import Span
    from tagwright.io.reading import Reading
    from tagwright.review.selecting import select
    from tagwright.runs.distilling import distill
    from tagwright.runs.pretraining import pretrain
    from tagwright.runs.train import cross_validate, train
    from tagwright.tasks.labels.evidence import Evidence
    from tagwright.tasks.labels.model import Classifier
    from tagwright.tasks.labels.results import Explanation, Prediction
    from tagwright.tasks.loading import load
    from tagwright.tasks.roles.model import RoleLabeller
    from tagwright.tasks.roles.results import Frame
    from tagwright.tasks.scores import Scores
    from tagwright.tasks.spans.model import Tagger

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
    "select",
    "train",
]

# Imported on first use, so that `tagwright --help` is quick and only training needs PyTorch.
_HOMES = {
    "Classifier": "tasks.labels.model",
    "Evidence": "tasks.labels.evidence",
    "Explanation": "tasks.labels.results",
    "Frame": "tasks.roles.results",
    "Prediction": "tasks.labels.results",
    "Reading": "io.reading",
    "RoleLabeller": "tasks.roles.model",
    "Scores": "tasks.scores",
    "Span": "core.spans",
    "Tagger": "tasks.spans.model",
    "cross_validate": "runs.train",
    "distill": "runs.distilling",
    "load": "tasks.loading",
    "pretrain": "runs.pretraining",
    "select": "review.selecting",
    "train": "runs.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagwright' has no attribute {name!r}")
    return getattr(import_module(f"tagwright.{_HOMES[name]}"), name)
