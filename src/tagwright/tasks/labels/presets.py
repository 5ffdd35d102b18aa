"""The classifiers of texts, and of pairs."""

from tagwright.core.architecture import TRANSFORMER, Architecture, Dropout
from tagwright.training.presets import TRANSFORMER_PRESET, Preset, by_name

_TEXTS = Preset(
    "fast",
    Architecture(window=3, window_width=192, word_width=96, pooling=("max", "mean"), ngrams=2),
    Dropout(inputs=0.4, word=0.1, tokens=0.1, outputs=0.3),
    learning_rate=2e-3,
    batch_size=32,
    epochs=4,
    least_steps=1500,
)
_KIM = Preset(
    "kim",
    Architecture(
        vectors="multichannel",
        embedding_width=300,
        features="none",
        word_width=0,
        filter_widths=(3, 4, 5),
        window_width=300,
    ),
    Dropout(word_identity=0.3, inputs=0.15, tokens=0.03, outputs=0.5),
    learning_rate=2e-3,
    batch_size=100,
    epochs=3,
    least_steps=400,
)
_TEXT_LSTM = _KIM.derived(
    "lstm",
    {"inputs": 0.3, "tokens": 0.1, "outputs": 0.2},
    batch_size=50,
    vectors="static",
    window=1,
    filter_widths=(),
    window_width=100,
    encoders=("lstm",),
    direction="forward",
    state_width=100,
    pooling=("last",),
    least_steps=1500,
    learning_rate=3e-3,
)
_TEXT_BILSTM = _TEXT_LSTM.derived("bilstm", direction="both", window_width=150, state_width=150, pooling=("max",))
_TRANSFORMER = TRANSFORMER_PRESET.derived(TRANSFORMER, learning_rate=3e-5, batch_size=32, least_steps=300)
_CLASSIFIERS = [
    _TEXTS,
    _TRANSFORMER,
    _KIM,
    Preset("nbsvm", Architecture(vectors="none", features="none", encoders=(), ngrams=2)),
    _TEXT_LSTM,
    _TEXT_BILSTM,
]

_PAIR_CLASSIFIERS = [
    preset.derived(preset.name, {"inputs": 0.15, "tokens": 0.0, "outputs": 0.15}, hidden_width=200, ngrams=0)
    for preset in [
        _TEXTS.derived("fast", marks_shared_words=True),
        _KIM.derived("kim", vectors="static", batch_size=50, least_steps=600),
        _TEXT_LSTM,
        _TEXT_LSTM.derived("lstm-300", window_width=300, state_width=300),
        _TEXT_BILSTM,
        _TEXT_LSTM.derived("bag", encoders=("linear",), pooling=("sum",)),
    ]
]

TEXT_PRESETS = by_name(_CLASSIFIERS)
PAIR_PRESETS = by_name([*_PAIR_CLASSIFIERS, _TRANSFORMER])
