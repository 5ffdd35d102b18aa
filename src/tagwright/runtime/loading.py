"""Finding a model."""

from pathlib import Path

from tagwright.corpus.files import Source
from tagwright.runtime.folder import read_model
from tagwright.runtime.tagger import Tagger

BUILT_IN = Path(__file__).parent.parent / "english"


def load(model: Source | None = None, *, threads: int = 1) -> Tagger:
    """Open a model's folder, or the built-in English model. `threads` work on `predict_many` and `tag`."""
    return Tagger(read_model(BUILT_IN if model is None else model), threads)
