"""What a saved classifier says about itself."""

from collections.abc import Mapping

import numpy as np

from tagwright.core.description import Arrays, Description, are_keys, has_form, require

# The two sources of a classifier's scores.
NETWORK, NGRAMS = "network", "ngrams"
HEAD_GRAPH = "verdict"  # The name under which the classifier head is saved.


class ClassifierDescription(Description, frozen=True, omit_defaults=True):
    several_labels: bool  # Whether a text may have any number of labels, as against exactly one.
    blend: dict[str, float]  # The weight of each source that it has.
    biases: list[float]  # For each label.
    curve: tuple[float, float, float, float, float] | None = None  # The weights of `curve_terms`.

    def __post_init__(self) -> None:
        super().__post_init__()
        require(len(self.biases) == len(self.labels), "each label has a bias")
        require((NGRAMS in self.blend) == (self.architecture.ngrams > 0), "n-grams that are counted are blended")

    def check_parts(self, graphs: Mapping[str, bytes], arrays: Mapping[str, Arrays]) -> None:
        super().check_parts(graphs, arrays)
        has_source = {NETWORK: bool(graphs), NGRAMS: NGRAMS in arrays}
        sources = {source for source, is_there in has_source.items() if is_there}
        require(bool(sources) and sources == self.blend.keys(), "each source has a weight")
        if NGRAMS in arrays:
            keys, weights, biases = (arrays[NGRAMS][name] for name in ("keys", "weights", "biases"))
            require(are_keys(keys), "n-grams have keys")
            require(has_form(weights, np.float32, len(keys), len(self.labels)), "each n-gram weighs each label")
            require(has_form(biases, np.float32, len(self.labels)), "each label has a bias")
