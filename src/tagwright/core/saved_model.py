"""All of a model, as values that can be saved, pickled and changed."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any, Generic, Self

import msgspec
from typing_extensions import TypeVar

from tagwright.core.description import Arrays, Description
from tagwright.core.finite import is_finite_array, is_finite_config, is_finite_graph
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import Gazetteer

DescriptionType = TypeVar("DescriptionType", bound=Description, default=Any, covariant=True)


@dataclass(frozen=True)
class SavedModel(Generic[DescriptionType]):
    description: DescriptionType
    graphs: dict[str, bytes]  # In ONNX.
    arrays: dict[str, Arrays]

    @property
    def conventions(self) -> Conventions:
        """With the segmenter, if there is one."""
        return self.description.conventions.with_segmenter(self.arrays)

    @property
    def lexicon(self) -> Lexicon:
        """Empty if the model has no network."""
        return Lexicon.from_arrays(self.arrays.get("lexicon", {}))

    @property
    def gazetteer(self) -> Gazetteer | None:
        return Gazetteer(**self.arrays["gazetteer"]) if "gazetteer" in self.arrays else None

    def described(self, **changes: object) -> Self:
        """With these fields of its description changed."""
        return replace(self, description=msgspec.structs.replace(self.description, **changes))

    def with_arrays(self, name: str, arrays: Arrays) -> Self:
        return replace(self, arrays=self.arrays | {name: arrays})

    def digest(self, more: object) -> str:
        """Of all its content, and of something `more` that JSON can hold."""
        digest = hashlib.sha256(json.dumps([self.description.to_config(), more], sort_keys=True).encode())
        for _, graph in sorted(self.graphs.items()):
            digest.update(graph)
        for _, arrays in sorted(self.arrays.items()):
            for name in sorted(arrays):
                digest.update(arrays[name].tobytes())
        return digest.hexdigest()[:16]

    def is_finite(self) -> bool:
        # A word piece may score minus infinity, which means never. Its table refuses NaN.
        arrays = (
            array for group in self.arrays.values() for name, array in group.items() if not name.endswith(".scores")
        )
        return (
            is_finite_config(self.description.to_config())
            and all(map(is_finite_array, arrays))
            and all(map(is_finite_graph, self.graphs.values()))
        )
