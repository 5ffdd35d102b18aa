"""Finding a model, and opening it as what it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tagwright.core.task_name import TaskName
from tagwright.engine.graph import GraphError
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.hub import HUB_PREFIX, download_model
from tagwright.io.model_folder import FILES, MANIFEST, SavedModel, read_model
from tagwright.tasks.consistency import is_consistent
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.model import Model
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.spans.model import Tagger

BUILT_IN = Path(__file__).parent.parent / "english"
BUILT_IN_NAME = "built-in"
_UNFIT = "has parts that do not fit each other; copy the model again, or train it anew"
_KINDS: dict[str, type[Model[Any]]] = {
    TaskName.TAG: Tagger,
    TaskName.SRL: RoleLabeller,
    TaskName.CLASSIFY: Classifier,
    TaskName.PAIR: Classifier,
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
    saved = read_model(_folder_of(model, revision))
    try:
        _check(saved, model)
        opened = open_model(saved, threads, min_score)
    except GraphError as error:
        raise TagwrightError(_UNFIT, model) from error
    except (TagwrightError, OSError, MemoryError):
        raise
    except Exception as error:  # A part that is missing or of the wrong kind can raise anything.
        raise TagwrightError(_UNFIT, model) from error
    if rules is None:
        return opened
    if not isinstance(opened, Tagger):
        raise TagwrightError(f"rules are for taggers, and this model was trained on {opened.task.data}")
    return opened.with_rules(rules)


def find_model(model: Source | None) -> SavedModel:
    """The parts of a model that is known to open."""
    opened: Model[Any] = load(model)
    return opened.saved


def open_model(saved: SavedModel, threads: int = 1, min_score: float = 0) -> Model[Any]:
    return _KINDS[saved.config["task"]](saved, threads, min_score)


def _folder_of(model: Source | None, revision: str | None) -> Source:
    if isinstance(model, str) and model.startswith(HUB_PREFIX):
        return download_model(model.removeprefix(HUB_PREFIX), [MANIFEST, *FILES], revision)
    if revision is not None:
        raise TagwrightError(f"only a model on the Hub has revisions; name it like {HUB_PREFIX}org/name")
    if model is None or (model == BUILT_IN_NAME and not Path(model).exists()):
        return BUILT_IN
    return model


def _check(saved: SavedModel, name: Source | None) -> None:
    if (task := saved.config["task"]) not in _KINDS:
        raise TagwrightError(f"is for a task that this release lacks, {task}; upgrade tagwright", name)
    if not saved.is_finite():
        raise TagwrightError("has NaN or infinite weights, so its answers would mean nothing; train it anew", name)
    if not is_consistent(saved):
        raise TagwrightError(_UNFIT, name)
