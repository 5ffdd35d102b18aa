"""Finding a model, and opening it as what it is."""

from pathlib import Path
from typing import cast, overload

from tagwright.core.description import Description
from tagwright.core.finite import is_finite_config
from tagwright.core.saved_model import SavedModel
from tagwright.engine.graph import GraphError
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.hub import HUB_PREFIX, download_model
from tagwright.io.model_folder import FILES, MANIFEST, ModelFiles, read_model_files
from tagwright.tasks.registry import TASKS, AnyModel, BuiltInModel, task_of
from tagwright.tasks.task import RulesSource

BUILT_IN = Path(__file__).parent.parent / "english"
BUILT_IN_NAME = "built-in"
_UNFIT = "has parts that do not fit each other; copy the model again, or train it anew"
_NOT_FINITE = "has NaN or infinite weights, so its answers would mean nothing; train it anew"


@overload
def load(
    model: None = None, *, threads: int = 1, min_score: float = 0, rules: RulesSource | None = None
) -> BuiltInModel: ...


@overload
def load(
    model: Source | None,
    *,
    threads: int = 1,
    min_score: float = 0,
    rules: RulesSource | None = None,
    revision: str | None = None,
) -> AnyModel: ...


def load(
    model: Source | None = None,
    *,
    threads: int = 1,
    min_score: float = 0,
    rules: RulesSource | None = None,
    revision: str | None = None,
) -> AnyModel:
    """Open a trained model. PyTorch is not needed.

    Args:
        model: A model's folder or `hf://org/name`. By default, the built-in English model.
        threads: How many threads work on `predict_many`, `tag` and `predict_arrow`.
        min_score: Spans and frames that score less are left out, and such a label becomes None.
        rules: For a tagger, phrases that must have a label (`"LOC"`), must not (`"!LOC"`) or have none (`"O"`).
            A dict, or a file with a phrase, a tab and its label on each line.
        revision: A branch, tag or commit of a model on the Hub.

    Returns:
        A `Tagger`, a `RoleLabeller` or a `Classifier`, by what the model was trained on.

    Raises:
        TagwrightError: If the model is missing, damaged, or from a later release.
    """
    files = read_model_files(_folder_of(model, revision))
    try:
        saved = _described(files, model)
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
    if with_rules := task_of(opened).with_rules:
        return cast(AnyModel, with_rules(opened, rules))
    raise TagwrightError(f"rules are for taggers, and this model was trained on {opened.task.data}")


def open_model(saved: SavedModel[Description], threads: int = 1, min_score: float = 0) -> AnyModel:
    return cast(AnyModel, TASKS[saved.description.task].model(saved, threads, min_score))


def read_model(folder: Source) -> SavedModel:
    """The parts of a model that is trusted, such as the built-in one. It is neither checked nor opened."""
    return _described(read_model_files(folder), folder)


def _folder_of(model: Source | None, revision: str | None) -> Source:
    if isinstance(model, str) and model.startswith(HUB_PREFIX):
        return download_model(model.removeprefix(HUB_PREFIX), [MANIFEST, *FILES], revision)
    if revision is not None:
        raise TagwrightError(f"only a model on the Hub has revisions; name it like {HUB_PREFIX}org/name")
    if model is None or (model == BUILT_IN_NAME and not Path(model).exists()):
        return BUILT_IN
    return model


def _described(files: ModelFiles, name: Source | None) -> SavedModel[Description]:
    task = files.config["task"]
    if task not in TASKS:
        raise TagwrightError(f"is for a task that this release lacks, {task}; upgrade tagwright", name)
    if not is_finite_config(files.config):
        raise TagwrightError(_NOT_FINITE, name)
    return SavedModel(TASKS[task].description.from_config(files.config), files.graphs, files.arrays)


def _check(saved: SavedModel[Description], name: Source | None) -> None:
    """Checksums can be made anew, so they do not show that the parts belong together."""
    if not saved.is_finite():
        raise TagwrightError(_NOT_FINITE, name)
    saved.description.check_parts(saved.graphs, saved.arrays)
