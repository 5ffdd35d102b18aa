"""Finding a model, and opening it as what it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tagwright.corpus.files import Source
from tagwright.corpus.hub import HUB_PREFIX, download_model
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError
from tagwright.runtime.classifier import Classifier
from tagwright.runtime.consistency import is_consistent
from tagwright.runtime.folder import FILES, MANIFEST, SavedModel, read_model
from tagwright.runtime.model import Model
from tagwright.runtime.roles import RoleLabeller
from tagwright.runtime.tagger import Tagger

BUILT_IN = Path(__file__).parent.parent / "english"
BUILT_IN_NAME = "built-in"
_UNFIT = "has parts that do not fit each other; copy the model again, or train it anew"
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
    saved = find_model(model, revision)
    try:
        opened = open_model(saved, threads, min_score)
    except TagwrightError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base.
        raise TagwrightError(_UNFIT, model) from error
    if rules is None:
        return opened
    if not isinstance(opened, Tagger):
        raise TagwrightError(f"rules are for taggers, and this model was trained on {opened.task.data}")
    return opened.with_rules(rules)


def find_model(model: Source | None, revision: str | None = None) -> SavedModel:
    folder = BUILT_IN if model is None or (model == BUILT_IN_NAME and not Path(model).exists()) else model
    if isinstance(folder, str) and folder.startswith(HUB_PREFIX):
        folder = download_model(folder.removeprefix(HUB_PREFIX), [MANIFEST, *FILES], revision)
    elif revision is not None:
        raise TagwrightError(f"only a model on the Hub has revisions; name it like {HUB_PREFIX}org/name")
    saved = read_model(folder)
    if saved.config.get("task") not in list(_KINDS):
        raise TagwrightError(
            f"is for a task that this release lacks, {saved.config.get('task')}; upgrade tagwright", model
        )
    if not is_consistent(saved):
        raise TagwrightError(_UNFIT, model)
    return saved


def open_model(saved: SavedModel, threads: int = 1, min_score: float = 0) -> Model[Any]:
    return _KINDS[saved.config["task"]](saved, threads, min_score)
