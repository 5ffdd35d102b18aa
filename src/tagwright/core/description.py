"""What a saved model says about itself. Each task adds its own fields in a subclass."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from msgspec import Meta, Struct

from tagwright.core.architecture import LONGEST_NGRAM, LONGEST_PASSAGE, Architecture
from tagwright.core.task_name import TaskName
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon

Arrays = dict[str, np.ndarray]  # One safetensors file of a model.


class Training(Struct, frozen=True, omit_defaults=True):
    """How a model came about. One without a network has no epochs."""

    preset: str
    seed: int
    dev_data: str | None = None  # What the dev data was, if it was not held out.
    words: int | None = None
    epoch: int | None = None  # The one that was kept.
    epochs: int | None = None
    dev_score: float | None = None


class Backbone(Struct, frozen=True):
    """The pretrained encoder that a transformer was fine-tuned from."""

    name: str
    passage_length: Annotated[int, Meta(ge=8, le=LONGEST_PASSAGE)]  # The most pieces that it reads at once.


class Description(Struct, frozen=True, kw_only=True, omit_defaults=True):
    task: TaskName
    labels: Annotated[list[str], Meta(min_length=1)]
    architecture: Architecture
    parameters: int
    parameter_counts: dict[str, int]  # By layer.
    gazetteers: dict[str, int]  # The number of names in each list.
    conventions: Conventions  # Without the segmenter, which is among the arrays.
    training: Training
    backbone: Backbone | None = None  # Only a transformer has one.

    def __post_init__(self) -> None:
        architecture = self.architecture
        require(len(set(self.labels)) == len(self.labels), "each label is listed once")
        require(min((architecture.window, *architecture.filter_widths)) >= 1, "windows and filters have a width")
        require(0 <= architecture.ngrams <= LONGEST_NGRAM, "n-grams are short")
        require(architecture.is_transformer == bool(self.backbone), "a transformer has a backbone")

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """From JSON in today's format. Raises ValueError, rather than drop a field or fill one in."""
        try:
            description = msgspec.convert(config, cls)
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from error
        written_again = description.to_config()
        odd = [name for name in written_again | dict(config) if written_again.get(name) != config.get(name)]
        require(not odd, f"nothing is unknown or missing in {', '.join(odd)}")
        return description

    def to_config(self) -> dict[str, Any]:
        """As JSON holds it."""
        config = {"task": self.task, "labels": self.labels} | msgspec.to_builtins(self, enc_hook=_as_builtin)
        config["architecture"] = asdict(self.architecture)  # msgspec leaves out the fields that it never set.
        config["conventions"] = self.conventions.to_config()
        with_lists: dict[str, Any] = json.loads(json.dumps(config))
        return with_lists

    @property
    def output_names(self) -> list[str]:
        """What each of the network's scores stands for."""
        return self.labels

    def check_parts(self, graphs: Mapping[str, bytes], arrays: Mapping[str, Arrays]) -> None:
        """Raises ValueError or LookupError if they do not fit. Kernels trust every size that they are given."""
        if graphs and not self.backbone:
            require(all(map(are_keys, arrays["vocabularies"].values())), "vocabularies hold keys")
        _check_lexicon(arrays.get("lexicon", {}))
        if "gazetteer" in arrays:
            check_phrases(arrays["gazetteer"])


def _as_builtin(value: object) -> object:
    """Users' labels may be NumPy's strings, or of some other subclass of `str`."""
    return value.item() if isinstance(value, np.generic) else str(value)


def require(condition: bool | np.bool, expectation: str) -> None:
    if not condition:
        raise ValueError(f"expected that {expectation}")


def has_form(array: np.ndarray, dtype: type, *shape: int) -> bool:
    return array.dtype == dtype and array.shape == shape


def are_keys(array: np.ndarray) -> bool:
    return has_form(array, np.uint64, array.size)


def check_phrases(arrays: Arrays) -> None:
    keys, values = arrays["keys"], arrays["values"]
    require(are_keys(keys) and has_form(values, np.int64, len(keys)), "each phrase has a key and a value")
    require(values.min(initial=0) >= 0, "no phrase has a negative value")


def _check_lexicon(arrays: Arrays) -> None:
    require(all(are_keys(array) for name, array in arrays.items() if name.endswith(".keys")), "words have keys")
    for table in Lexicon.from_arrays(arrays).tables:
        require(has_form(table.codes, np.uint8, len(table.index.keys), table.width // 2), "each key has a vector")
        require(has_form(table.steps, np.float32, 2 * table.codes.shape[1]), "each dimension has a step")
