"""Finding a model, and opening it as what it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tagwright.corpus.files import Source
from tagwright.corpus.hub import HUB_PREFIX, download_model
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError
from tagwright.runtime.classifier import Classifier
from tagwright.runtime.folder import FILES, MANIFEST, SavedModel, read_model
from tagwright.runtime.model import Model
from tagwright.runtime.roles import RoleLabeller
from tagwright.runtime.tagger import Tagger

BUILT_IN = Path(__file__).parent.parent / "english"
BUILT_IN_NAME = "built-in"
_KINDS: dict[str, type[Model[Any]]] = {
    Task.TAG: Tagger,
    Task.SRL: RoleLabeller,
    Task.CLASSIFY: Classifier,
    Task.PAIR: Classifier,
}


def load(
    model: Source | None = None,
    *,
    threads: int = 1,
    min_score: float = 0,
    rules: Source | Mapping[str, str] | None = None,
    revision: str | None = None,
) -> Any:
    """Open a model's folder, `hf://org/name` or the built-in English model: a Tagger, RoleLabeller or Classifier.

    `threads` work on `predict_many` and `tag`. What scores less than `min_score` is left out of every result.
    """
    opened = open_model(find_model(model, revision), threads, min_score)
    if rules is None:
        return opened
    if not isinstance(opened, Tagger):
        raise TagwrightError(f"rules are for taggers, and this model was trained on {opened.task.data}")
    return opened.with_rules(rules)


def find_model(model: Source | None, revision: str | None = None) -> SavedModel:
    if isinstance(model, str) and model.startswith(HUB_PREFIX):
        return read_model(download_model(model.removeprefix(HUB_PREFIX), [MANIFEST, *FILES], revision))
    if revision is not None:
        raise TagwrightError(f"only a model on the Hub has revisions; name it like {HUB_PREFIX}org/name")
    is_built_in = model is None or (model == BUILT_IN_NAME and not Path(model).exists())
    return read_model(BUILT_IN if is_built_in or model is None else model)


def open_model(saved: SavedModel, threads: int = 1, min_score: float = 0) -> Model[Any]:
    if saved.config["task"] not in _KINDS:
        raise TagwrightError(f"this release has no task {saved.config['task']!r}; upgrade tagwright")
    return _KINDS[saved.config["task"]](saved, threads, min_score)
