"""Named settings."""

from dataclasses import dataclass, field

from tagwright.errors import TagwrightError
from tagwright.nn.architecture import Architecture, Dropout


@dataclass(frozen=True)
class Preset:
    name: str
    architecture: Architecture = field(default_factory=Architecture)
    dropout: Dropout = field(default_factory=Dropout)
    learning_rate: float = 4e-3
    inherited_learning_rate: float = 1.8e-3  # From another model's weights, which a higher rate would wipe out.
    weight_decay: float = 0.05
    warm_up: float = 0.05  # The share of the steps over which the rate rises. It then falls to zero.
    clip: float = 5.0
    batch_words: int = 600
    lone_sentences: float = 0.4  # The share of documents that an epoch shows sentence by sentence.
    # The length of training follows the data: `epochs` at first, but a small corpus still gets `least_steps`.
    epochs: int = 16
    least_steps: int = 1000


PRESETS = {
    preset.name: preset
    for preset in [
        Preset("fast"),
        Preset(
            "accurate",
            Architecture(window_width=128, encoders=("bilstm", "window", "window"), note_width=64),
            epochs=24,
        ),
    ]
}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise TagwrightError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]
