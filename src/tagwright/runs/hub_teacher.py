"""A Hugging Face token-classification model that answers as a Tagger does."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, pairwise
from typing import Any

import numpy as np
import torch
import transformers

from tagwright.core.schemes import OUTSIDE, Scheme, recognise, spans_of, split_tag
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.hub import HUB_PREFIX
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import bounds_of, by_bounds

_PIECES_PER_BATCH = 1024
_LONGEST_WINDOW = 256
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 50, 300
# In the universal, the Penn and the Twitter sets of parts of speech.
_NOUN_AND_VERB = [{"NOUN", "VERB"}, {"NN", "VB"}, {"N", "V"}]


class HubTeacher:
    """Reads our tokens sentence by sentence. Each token takes the tag of its first word piece."""

    def __init__(self, name: str, texts: Sequence[str] = ()) -> None:
        """`name` is a folder, or hf://org/name with or without @revision."""
        self._pieces, self._network = _load(name)
        self._window = min(_LONGEST_WINDOW, self._pieces.model_max_length)
        self.tokeniser = Tokeniser()
        self.tags = [tag for _, tag in sorted(self._network.config.id2label.items())]
        self._spelling = self._recognise(texts)
        self.scheme = Scheme.PLAIN if self._spelling is Scheme.PLAIN else Scheme.IOB2
        labels = np.array([split_tag(tag)[1] if self._spelling is Scheme.IOB2 else tag for tag in self.tags])
        self.labels = sorted(set(self.tags) if self.scheme is Scheme.PLAIN else set(labels.tolist()) - {OUTSIDE})
        self._same_label = (labels[:, None] == labels).astype(np.float32)
        self.fingerprint = self._fingerprint()

    def _recognise(self, texts: Sequence[str]) -> Scheme:
        """Whether its tags are like B-PER, like PER beside an O for no span, or one for each word."""
        if recognise([[tag for tag in self.tags if tag != OUTSIDE]]) is not Scheme.PLAIN:
            return Scheme.IOB2
        if OUTSIDE not in self.tags or any(pair <= set(self.tags) for pair in _NOUN_AND_VERB):
            return Scheme.PLAIN
        # As in a file, an O that means "no span" is common, and any other is rare.
        sample = [text[:_SAMPLE_CHARACTERS] for text in texts[:: 1 + len(texts) // _SAMPLE_TEXTS]]
        sentences = [sentence for text in sample for sentence in self.tokeniser.sentences(text)]
        tags = [self.tags[tag] for tag in self.probabilities(sentences).argmax(axis=1)]
        return Scheme.PLAIN if recognise([tags]) is Scheme.PLAIN else Scheme.BARE

    def _fingerprint(self) -> str:
        """Of its content, because a name may come to stand for another model."""
        config = self._network.config.to_diff_dict()
        config.pop("transformers_version", None)
        pieces = json.loads(self._pieces.backend_tokenizer.to_str())
        pieces["truncation"] = pieces["padding"] = None  # Each call sets them.
        facts = [config, pieces, self._window, self._spelling]
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode())
        for weights in self._network.state_dict().values():
            digest.update(weights.contiguous().numpy().data)
        return digest.hexdigest()[:16]

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        remaining = iter(texts)
        while batch := list(islice(remaining, 256)):
            yield from self._predict(batch)

    def _predict(self, texts: list[str]) -> Iterator[list[Span]]:
        tokens, text_starts = self.tokeniser(texts)
        words, bounds = tokens.words.normalised().strings(), tokens.sentences.tolist()
        probabilities = self.probabilities(by_bounds(words, tokens.sentences))
        # A word that is split between B-PER and I-PER is still surely a person.
        by_label = probabilities @ self._same_label
        confidence = by_label.max(axis=1)
        has_best_label = by_label >= confidence[:, None] - 1e-6
        best = np.where(has_best_label, probabilities, -1).argmax(axis=1)
        for index, text in enumerate(texts):
            spans = []
            first_sentence, end_sentence = tokens.documents[index : index + 2]
            for start, end in pairwise(bounds[first_sentence : end_sentence + 1]):
                for span in spans_of([self.tags[tag] for tag in best[start:end]], self._spelling):
                    first, last = start + span.start, start + span.end - 1
                    left = int(tokens.words.starts[first] - text_starts[index])
                    right = int(tokens.words.ends[last] - text_starts[index])
                    score = float(confidence[first : last + 1].min())
                    spans.append(Span(left, right, span.label, score, text[left:right]))
            yield spans

    @torch.inference_mode()
    def probabilities(self, sentences: list[list[str]]) -> np.ndarray:
        """[words, tags]. A long sentence is read in overlapping windows, and a word by the one it is deepest in.

        pieces     ------------------------------
        window 1   [1111111111111...]
        window 2              [...22222222222222]
        """
        offsets = bounds_of(list(map(len, sentences)))
        probabilities = np.zeros((offsets[-1], len(self.tags)), np.float32)
        if OUTSIDE in self.tags:  # For words that have no pieces. It is too unsure to be taught as a part of speech.
            probabilities[:, self.tags.index(OUTSIDE)] = 0.5
        if not sentences:
            return probabilities
        depths = np.full(offsets[-1], -1)
        windows = self._pieces(
            sentences,
            is_split_into_words=True,
            truncation=True,
            max_length=self._window,
            stride=self._window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        waiting = sorted(range(len(windows["input_ids"])), key=lambda window: -len(windows["input_ids"][window]))
        while waiting:
            size = max(1, _PIECES_PER_BATCH // len(windows["input_ids"][waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            inputs = self._pieces.pad({"input_ids": [windows["input_ids"][w] for w in batch]}, return_tensors="pt")
            for window, rows in zip(batch, self._network(**inputs).logits.softmax(-1).numpy(), strict=True):
                offset = offsets[windows["overflow_to_sample_mapping"][window]]  # Of its sentence's first word.
                word_ids = windows.word_ids(window)
                for piece, (previous, word) in enumerate(pairwise([None, *word_ids])):
                    is_first = word not in (None, previous) and windows["offset_mapping"][window][piece][0] == 0
                    depth = min(piece, len(word_ids) - piece)
                    if is_first and depth > depths[offset + word]:
                        depths[offset + word], probabilities[offset + word] = depth, rows[piece]
        return probabilities


def _load(name: str) -> tuple[Any, Any]:
    """The tokeniser and the network."""
    source, revision = name, ""
    if name.startswith(HUB_PREFIX):
        source, _, revision = name.removeprefix(HUB_PREFIX).partition("@")
    try:
        with _quietly():
            pieces = transformers.AutoTokenizer.from_pretrained(
                source, revision=revision or None, add_prefix_space=True, trust_remote_code=False
            )
            network, loading = transformers.AutoModelForTokenClassification.from_pretrained(
                source,
                revision=revision or None,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                output_loading_info=True,
            )
    except Exception as error:  # Errors in the config, the tokeniser and the weights share no base.
        cause = (str(error).strip() or repr(error)).splitlines()[0]
        remedy = "choose a token-classification model with safetensors weights"
        raise TagwrightError(f"cannot be loaded as a teacher; {remedy} ({cause})", name) from error
    # A classifier of texts has a last layer of the same name and shape, and would load without complaint.
    is_classifier = any("SequenceClassification" in kind for kind in network.config.architectures or [])
    if is_classifier or loading["missing_keys"]:
        raise TagwrightError("has no trained tagging layer; choose a token-classification model", name)
    if not pieces.is_fast:
        raise TagwrightError("has a tokeniser that gives no offsets; choose a model with a tokenizer.json", name)
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise TagwrightError("has NaN or infinite weights; choose another teacher", name)
    return pieces, network


@contextmanager
def _quietly() -> Iterator[None]:
    """The caller's own settings come back afterwards."""
    verbosity, shows_bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)
        if shows_bars:
            transformers.logging.enable_progress_bar()
