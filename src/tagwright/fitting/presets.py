"""Named settings. The classic models are choices among the same parts as our own."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from annotated_types import Interval

from tagwright.core.architecture import Architecture, Dropout
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError

Share = Annotated[float, Interval(ge=0, le=1)]
Positive = Annotated[float, Interval(gt=0, le=1e9)]
Count = Annotated[int, Interval(ge=1, le=10**9)]


@dataclass(frozen=True)
class Preset:
    name: str
    architecture: Architecture = field(default_factory=Architecture)
    dropout: Dropout = field(default_factory=Dropout)
    learning_rate: Positive = 4e-3
    inherits: bool = False  # Whether, with no vectors given, it starts from the built-in model's weights.
    inherited_learning_rate: Positive = 1.8e-3  # From another model's weights, which a higher rate would wipe out.
    weight_decay: Share = 0.05
    warm_up: Annotated[float, Interval(gt=0, lt=1)] = 0.05  # The share of the steps over which the rate rises.
    clip: Positive = 5.0
    batch_size: Count = 600  # Words when tagging, and texts or pairs when classifying.
    lone_sentences: Share = 0.4  # The share of documents that an epoch shows sentence by sentence.
    # The length of training follows the data: `epochs` at first, but a small corpus still gets `least_steps`.
    epochs: Count = 16
    least_steps: Count = 1000
    svm_share: Share = 0.25  # NBSVM's weights are this much the SVM's own, and otherwise their mean magnitude.
    balance: Share = 0.0  # At 1, classes are scored as if they were equally common.


def _derived(name: str, base: Preset, dropout: dict[str, float] | None = None, **changes: Any) -> Preset:
    parts = {key: changes.pop(key) for key in list(changes) if hasattr(base.architecture, key)}
    architecture = replace(base.architecture, **parts)
    return replace(
        base, name=name, architecture=architecture, dropout=replace(base.dropout, **dropout or {}), **changes
    )


_FAST = Preset("fast", inherits=True)
_ACCURATE = _derived(
    "accurate",
    _FAST,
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
_WINDOW = _derived("window", _CLASSIC, feature_width=50, window=3, window_width=200, head="softmax", epochs=10)
_RNN = _derived("rnn", _WINDOW, encoders=("rnn",), direction="forward", window_width=300, state_width=300)
_COLLOBERT = _derived(
    "collobert-window", _CLASSIC, learning_rate=2e-3, feature_width=5, window_width=300, activation="hardtanh"
)
_SENTENCE = _derived("collobert-sentence", _COLLOBERT, window=3, encoders=("sentence",), state_width=300)
_BILSTM = _derived(
    "bilstm", _CLASSIC, epochs=10, window=1, window_width=150, encoders=("lstm",), state_width=100, head="softmax"
)
_TAGGERS = [
    _FAST,
    _ACCURATE,
    _WINDOW,
    _RNN,
    _derived("gru", _RNN, encoders=("gru",), epochs=8),
    _derived(
        "linear-crf",
        _CLASSIC,
        {"word_identity": 0.15, "shape": 0, "affixes": 0.6, "tokens": 0},
        vectors="none",
        features="indicators",
        encoders=("linear",),
        learning_rate=0.03,
        weight_decay=0.15,
        epochs=10,
    ),
    _derived("lstm", _BILSTM, direction="forward"),
    _BILSTM,
    _COLLOBERT,
    _SENTENCE,
    _derived("lample", _BILSTM, head="crf", features="none", characters="lstm", epochs=24),
    _derived("chiu-nichols", _BILSTM, head="crf", characters="cnn", character_width=53, feature_width=8, epochs=24),
]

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
    _derived("fast", _ROLES, word_width=64, window_width=64, state_width=64, layers=1, epochs=4, learning_rate=8e-3),
    *(
        _derived(preset.name, preset, {"outputs": 0.1, "layers": 0.1}, batch_size=1200, lone_sentences=1, epochs=4)
        for preset in [_COLLOBERT, _SENTENCE, _derived("bilstm", _BILSTM, head="crf")]
    ),
]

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
_TEXT_LSTM = _derived(
    "lstm",
    _KIM,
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
_TEXT_BILSTM = _derived("bilstm", _TEXT_LSTM, direction="both", window_width=150, state_width=150, pooling=("max",))
_CLASSIFIERS = [
    _TEXTS,
    _KIM,
    Preset("nbsvm", Architecture(vectors="none", features="none", encoders=(), ngrams=2)),
    _TEXT_LSTM,
    _TEXT_BILSTM,
]

_PAIR_CLASSIFIERS = [
    _derived(preset.name, preset, {"inputs": 0.15, "tokens": 0.0, "outputs": 0.15}, hidden_width=200, ngrams=0)
    for preset in [
        _derived("fast", _TEXTS, marks_shared_words=True),
        _derived("kim", _KIM, vectors="static", batch_size=50, least_steps=600),
        _TEXT_LSTM,
        _derived("lstm-300", _TEXT_LSTM, window_width=300, state_width=300),
        _TEXT_BILSTM,
        _derived("bag", _TEXT_LSTM, encoders=("linear",), pooling=("sum",)),
    ]
]

PRESETS = {
    task: {preset.name: preset for preset in presets}
    for task, presets in zip(TaskName, [_TAGGERS, _ROLE_LABELLERS, _CLASSIFIERS, _PAIR_CLASSIFIERS], strict=True)
}


def preset_named(name: str, task: TaskName | None = None) -> Preset:
    """Without a task, of the first that has the name."""
    choices = PRESETS[task] if task else {n: p for presets in reversed(PRESETS.values()) for n, p in presets.items()}
    if name not in choices:
        purpose = f" for {task.data}" if task else ""
        raise TagwrightError(f"there is no preset {name!r}{purpose}; choose from {', '.join(sorted(choices))}")
    return choices[name]
