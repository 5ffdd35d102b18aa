"""Whether a model's parts fit each other. Checksums can be made anew, and kernels trust every size they are given."""

from collections.abc import Iterator

import numpy as np

from tagwright.runtime.folder import SavedModel
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import POSITIONS


def is_consistent(model: SavedModel) -> bool:
    try:
        return all(_conditions(model))
    except (LookupError, TypeError, ValueError, AttributeError):
        return False


def _has(array: np.ndarray, kind: type, *shape: int) -> bool:
    return (
        array.dtype == kind and array.shape == shape and bool(np.isfinite(array).all() if kind is np.float32 else True)
    )


def _conditions(model: SavedModel) -> Iterator[bool | np.bool]:
    config, arrays = model.config, model.arrays
    labels = len(config["labels"])
    yield labels == len(set(config["labels"])) > 0 and all(isinstance(label, str) for label in config["labels"])
    if model.graphs:
        yield all(_has(keys, np.uint64, len(keys)) for keys in arrays["vocabularies"].values())
        for table in Lexicon.from_arrays(arrays["lexicon"]).tables:
            yield _has(table.codes, np.uint8, len(table.index.keys), table.width // 2)
            yield _has(table.steps, np.float32, 2 * table.codes.shape[1])
    for name in arrays.keys() & {"gazetteer", "rules"}:
        keys, values = arrays[name]["keys"], arrays[name]["values"]
        yield _has(keys, np.uint64, len(keys)) and _has(values, np.int64, len(keys)) and values.min(initial=0) >= 0
    if "several_labels" in config:
        yield (
            np.shape(config["biases"]) == (labels,)
            and np.isfinite([*config["biases"], *config["blend"].values()]).all()
        )
        yield "curve" not in config or (np.shape(config["curve"]) == (5,) and np.isfinite(config["curve"]).all())
        yield bool(config["blend"]) and set(config["blend"]) == {
            *["network"] * bool(model.graphs),
            *arrays.keys() & {"ngrams"},
        }
        yield config["architecture"]["ngrams"] in (range(1, 4) if "ngrams" in arrays else [0])
        if table_arrays := arrays.get("ngrams"):
            yield _has(table_arrays["weights"], np.float32, len(table_arrays["keys"]), labels)
            yield _has(table_arrays["biases"], np.float32, labels)
        return
    tags = labels if config["plain"] else 4 * labels + 1
    yield _has(arrays["chain"]["transitions"], np.float32, tags + 1, tags + 1) and 0.01 < config["temperature"] < 100
    if rules := arrays.get("rules"):
        yield _has(rules["allowed"], np.bool_, len(rules["allowed"]), POSITIONS, tags)
        yield rules["values"].max(initial=0) < len(rules["allowed"]) and rules["allowed"].any(2).all()
