"""Finding a model."""

from tagwright.corpus.files import Source
from tagwright.runtime.folder import read_model
from tagwright.runtime.tagger import Tagger


def load(model: Source, *, threads: int = 1) -> Tagger:
    """Open a model's folder. `threads` is how many work on the batches of `predict_many` and `tag`."""
    return Tagger(read_model(model), threads)
