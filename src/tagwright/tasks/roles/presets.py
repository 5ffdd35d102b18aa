"""The labellers of semantic roles."""

from tagwright.core.architecture import Architecture, Dropout
from tagwright.tasks.spans.presets import BILSTM, COLLOBERT_SENTENCE, COLLOBERT_WINDOW
from tagwright.training.presets import Preset, by_name

_ROLES = Preset(
    "accurate",
    Architecture(word_width=96, window=3, window_width=128, encoders=("lstm",), state_width=96, layers=2, note_width=0),
    Dropout(inputs=0.2, word=0.1, tokens=0.03, layers=0.15, outputs=0.15),
    batch_size=1200,
    lone_sentences=1,
    epochs=8,
)
_ROLE_LABELLERS = [
    _ROLES,
    _ROLES.derived("fast", word_width=64, window_width=64, state_width=64, layers=1, epochs=4, learning_rate=8e-3),
    *(
        preset.derived(preset.name, {"outputs": 0.1, "layers": 0.1}, batch_size=1200, lone_sentences=1, epochs=4)
        for preset in [COLLOBERT_WINDOW, COLLOBERT_SENTENCE, BILSTM.derived("bilstm", head="crf")]
    ),
]

ROLE_PRESETS = by_name(_ROLE_LABELLERS)
