"""What a saved model that decodes a chain of tags says about itself."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta

from tagwright.chain.tagset import TagSet
from tagwright.core.description import Arrays, Description, check_phrases, has_form, require
from tagwright.text.phrases import POSITIONS


class ChainDescription(Description, frozen=True, omit_defaults=True):
    plain: bool  # Whether each word has a tag of its own, rather than being part of a span.
    temperature: Annotated[float, Meta(gt=0.01, lt=100)]  # Above 1, it makes scores less sure.

    @property
    def tags(self) -> TagSet:
        return TagSet(self.labels, plain=self.plain)

    @property
    def output_names(self) -> list[str]:
        return self.tags.names

    def check_parts(self, graphs: Mapping[str, bytes], arrays: Mapping[str, Arrays]) -> None:
        super().check_parts(graphs, arrays)
        tags = len(self.tags)
        require(has_form(arrays["chain"]["transitions"], np.float32, tags + 1, tags + 1), "each tag has transitions")
        if "rules" in arrays:
            check_phrases(arrays["rules"])
            allowed, rule_numbers = arrays["rules"]["allowed"], arrays["rules"]["values"]
            require(has_form(allowed, np.bool_, len(allowed), POSITIONS, tags), "each rule covers every tag")
            require(rule_numbers.max(initial=0) < len(allowed), "each phrase has a rule")
            require(allowed.any(2).all(), "each rule leaves some tag")
