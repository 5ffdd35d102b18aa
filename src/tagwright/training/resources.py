"""What a model knows before it has seen its corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tagwright.core.saved_model import SavedModel
from tagwright.text.lexicon import Lexicon
from tagwright.training.export import Tracer
from tagwright.training.warm_start import WarmStart


@dataclass(frozen=True)
class Resources:
    lexicon: Lexicon = field(default_factory=lambda: Lexicon([]))
    name_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    warm_start: WarmStart | None = None
    tracer: Tracer = field(default_factory=Tracer)

    @property
    def continued(self) -> SavedModel | None:
        """The model that the new one goes on from."""
        return self.warm_start.saved if self.warm_start and self.warm_start.is_continued else None
