"""The taggers. The classic models are choices among the same parts as our own."""

from tagwright.core.architecture import TRANSFORMER, Architecture, Dropout
from tagwright.training.presets import TRANSFORMER_PRESET, Preset, by_name

_FAST = Preset("fast", inherits=True)
_ACCURATE = _FAST.derived(
    "accurate",
    characters="cnn",
    window_width=128,
    encoders=("window",) * 3,
    note_width=48,
    epochs=24,
)

# Tuned vectors straight into the first layer, and each sentence alone.
_CLASSIC = Preset(
    "",
    Architecture(vectors="tuned", features="casing", word_width=0, note_width=0, reads_documents=False),
    Dropout(word_identity=0.8, inputs=0.3, tokens=0.1, outputs=0.3),
)
_WINDOW = _CLASSIC.derived("window", feature_width=50, window=3, window_width=200, head="softmax", epochs=10)
_RNN = _WINDOW.derived("rnn", encoders=("rnn",), direction="forward", window_width=300, state_width=300)
COLLOBERT_WINDOW = _CLASSIC.derived(
    "collobert-window", learning_rate=2e-3, feature_width=5, window_width=300, activation="hardtanh"
)
COLLOBERT_SENTENCE = COLLOBERT_WINDOW.derived("collobert-sentence", window=3, encoders=("sentence",), state_width=300)
BILSTM = _CLASSIC.derived(
    "bilstm", epochs=10, window=1, window_width=150, encoders=("lstm",), state_width=100, head="softmax"
)
_TAGGERS = [
    _FAST,
    _ACCURATE,
    TRANSFORMER_PRESET.derived(TRANSFORMER, batch_size=384, least_steps=500, lone_sentences=0.3),
    _WINDOW,
    _RNN,
    _RNN.derived("gru", encoders=("gru",), epochs=8),
    _CLASSIC.derived(
        "linear-crf",
        {"word_identity": 0.15, "shape": 0, "affixes": 0.6, "tokens": 0},
        vectors="none",
        features="indicators",
        encoders=("linear",),
        learning_rate=0.03,
        weight_decay=0.15,
        epochs=10,
    ),
    BILSTM.derived("lstm", direction="forward"),
    BILSTM,
    COLLOBERT_WINDOW,
    COLLOBERT_SENTENCE,
    BILSTM.derived("lample", head="crf", features="none", characters="lstm", epochs=24),
    BILSTM.derived("chiu-nichols", head="crf", characters="cnn", character_width=53, feature_width=8, epochs=24),
]

TAGGER_PRESETS = by_name(_TAGGERS)
