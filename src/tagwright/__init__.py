"""Train sequence taggers on a CPU, and run them fast without PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagwright.errors import TagwrightError

if TYPE_CHECKING:
    from tagwright.corpus.columns import Reading
    from tagwright.metrics.scores import Scores
    from tagwright.runtime.loading import load
    from tagwright.runtime.results import Span
    from tagwright.runtime.tagger import Tagger
    from tagwright.training.distilling import distill
    from tagwright.training.run import train

__version__ = "0.1.0"
__all__ = ["Reading", "Scores", "Span", "Tagger", "TagwrightError", "distill", "load", "train"]

# Imported on first use, so that `tagwright --help` is quick and only training needs PyTorch.
_HOMES = {
    "Reading": "corpus.columns",
    "Scores": "metrics.scores",
    "Span": "runtime.results",
    "Tagger": "runtime.tagger",
    "distill": "training.distilling",
    "load": "runtime.loading",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagwright' has no attribute {name!r}")
    return getattr(import_module(f"tagwright.{_HOMES[name]}"), name)
