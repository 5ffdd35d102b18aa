"""Whether a model's parts fit each other. Checksums can be made anew, and kernels trust every size they are given."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from tagwright.core.task_name import TaskName
from tagwright.io.model_folder import SavedModel
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import POSITIONS

_Positive = Annotated[int, Meta(ge=1)]
_Conditions = Iterator[bool | np.bool]


# What is read of a config, with its types. A field has a default where the first saved models lack it.
class _Architecture(Struct):
    window: _Positive
    encoders: list[str]
    reads_documents: bool
    filter_widths: list[_Positive] = []
    marks_shared_words: bool = False
    pooling: list[Literal["max", "sum", "mean", "last"]] = []
    ngrams: Annotated[int, Meta(ge=0, le=3)] = 0


class _Training(Struct):
    preset: str = ""


class _Config(Struct):
    labels: Annotated[list[str], Meta(min_length=1)]
    architecture: _Architecture
    conventions: Conventions
    parameters: int
    training: _Training


class _TaggerConfig(_Config):
    plain: bool
    temperature: Annotated[float, Meta(gt=0.01, lt=100)]


class _ClassifierConfig(_Config):
    several_labels: bool
    blend: dict[str, float]
    biases: list[float]
    curve: tuple[float, float, float, float, float] | None = None


def is_consistent(model: SavedModel) -> bool:
    try:
        return all(_conditions(model))
    except (LookupError, TypeError, ValueError, msgspec.ValidationError):
        return False


def _has(array: np.ndarray, kind: type, *shape: int) -> bool:
    return array.dtype == kind and array.shape == shape


def _are_keys(array: np.ndarray) -> bool:
    return _has(array, np.uint64, array.size)


def _conditions(model: SavedModel) -> _Conditions:
    """Each is tried only if those before it hold."""
    if TaskName(model.config["task"]).labels_texts:
        yield from _classifier_conditions(msgspec.convert(model.config, _ClassifierConfig), model)
    else:
        yield from _tagger_conditions(msgspec.convert(model.config, _TaggerConfig), model)
    labels, arrays = model.config["labels"], model.arrays
    yield len(labels) == len(set(labels))
    yield "abbreviations" in model.config["conventions"]
    if model.graphs:
        yield all(map(_are_keys, arrays["vocabularies"].values()))
    yield from _lexicon_conditions(arrays.get("lexicon", {}))
    for name in arrays.keys() & {"gazetteer", "rules"}:
        keys, values = arrays[name]["keys"], arrays[name]["values"]
        yield _are_keys(keys) and _has(values, np.int64, len(keys)) and values.min(initial=0) >= 0
    if "gazetteer" in arrays:
        yield isinstance(model.config["gazetteers"], dict)


def _lexicon_conditions(arrays: dict[str, np.ndarray]) -> _Conditions:
    yield all(_are_keys(array) for name, array in arrays.items() if name.endswith(".keys"))
    for table in Lexicon.from_arrays(arrays).tables:
        yield _has(table.codes, np.uint8, len(table.index.keys), table.width // 2)
        yield _has(table.steps, np.float32, 2 * table.codes.shape[1])


def _classifier_conditions(config: _ClassifierConfig, model: SavedModel) -> _Conditions:
    labels, ngrams = len(config.labels), model.arrays.get("ngrams")
    sources = {"network": bool(model.graphs), "ngrams": ngrams is not None}
    yield any(sources.values()) and set(config.blend) == {name for name, is_there in sources.items() if is_there}
    yield len(config.biases) == labels
    yield bool(config.architecture.ngrams) == sources["ngrams"]
    if ngrams is not None:
        yield _are_keys(ngrams["keys"])
        yield _has(ngrams["weights"], np.float32, len(ngrams["keys"]), labels)
        yield _has(ngrams["biases"], np.float32, labels)


def _tagger_conditions(config: _TaggerConfig, model: SavedModel) -> _Conditions:
    tags = len(config.labels) if config.plain else 4 * len(config.labels) + 1
    yield _has(model.arrays["chain"]["transitions"], np.float32, tags + 1, tags + 1)
    if rules := model.arrays.get("rules"):
        yield _has(rules["allowed"], np.bool_, len(rules["allowed"]), POSITIONS, tags)
        yield rules["values"].max(initial=0) < len(rules["allowed"]) and rules["allowed"].any(2).all()
