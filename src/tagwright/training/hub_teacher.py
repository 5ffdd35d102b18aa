"""A Hugging Face token-classification model that answers as a Tagger does."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
import torch

from tagwright.chain.schemes import Scheme, chunks_of, split_tag
from tagwright.errors import TagwrightError
from tagwright.runtime.results import Span
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import bounds_of

_PIECES_PER_BATCH = 1024
_LONGEST_WINDOW = 256


class HubTeacher:
    """Reads our tokens sentence by sentence. Each token takes the tag of its first word piece."""

    def __init__(self, name: str) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._pieces = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            self._network, loading = transformers.AutoModelForTokenClassification.from_pretrained(
                name, use_safetensors=True, dtype=torch.float32, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            raise TagwrightError(f"cannot load the teacher {name}: {str(error).splitlines()[0]}") from error
        if loading["missing_keys"]:
            raise TagwrightError(f"{name} has no trained tagging layer; choose a token-classification model")
        self.tags = [tag for _, tag in sorted(self._network.config.id2label.items())]
        has_chunks = "O" in self.tags or all(split_tag(tag)[0] for tag in self.tags)
        self.scheme = Scheme.IOB2 if has_chunks else Scheme.PLAIN
        labels = np.array([split_tag(tag)[1] if has_chunks else tag for tag in self.tags])
        self.labels = sorted(set(labels.tolist()) - {"O"} if has_chunks else self.tags)
        *_, last_weights = self._network.parameters()  # A name alone may stand for a retrained model.
        self.fingerprint = f"{name}@{zlib.crc32(last_weights.detach().numpy().tobytes()):08x}"
        self._same_label = (labels[:, None] == labels).astype(np.float32)
        self._window = min(_LONGEST_WINDOW, self._pieces.model_max_length)
        self.tokeniser = Tokeniser()

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        remaining = iter(texts)
        while batch := list(islice(remaining, 256)):
            yield from self._predict(batch)

    def _predict(self, texts: list[str]) -> Iterator[list[Span]]:
        tokens, text_starts = self.tokeniser(texts)
        words, bounds = tokens.words.plain().strings(), tokens.sentences.tolist()
        probabilities = self.probabilities([words[start:end] for start, end in pairwise(bounds)])
        # A word that is split between B-PER and I-PER is still surely a person.
        by_label = probabilities @ self._same_label
        confidence = by_label.max(axis=1)
        best = np.where(by_label >= confidence[:, None] - 1e-6, probabilities, -1).argmax(axis=1)
        for index, text in enumerate(texts):
            spans = []
            for start, end in pairwise(bounds[tokens.documents[index] : tokens.documents[index + 1] + 1]):
                for first, last, label in chunks_of([self.tags[tag] for tag in best[start:end]], self.scheme):
                    left = int(tokens.words.starts[start + first] - text_starts[index])
                    right = int(tokens.words.ends[start + last - 1] - text_starts[index])
                    score = float(confidence[start + first : start + last].min())
                    spans.append(Span(left, right, label, score, text[left:right]))
            yield spans

    @torch.inference_mode()
    def probabilities(self, sentences: list[list[str]]) -> np.ndarray:
        """[words, tags]. A long sentence is read in overlapping windows, and a word by the one it is deepest in."""
        offsets = bounds_of(list(map(len, sentences)))
        probabilities = np.zeros((offsets[-1], len(self.tags)), np.float32)
        probabilities[:, self.tags.index("O") if "O" in self.tags else 0] = 1  # For words that have no pieces.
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
                offset, word_ids = offsets[windows["overflow_to_sample_mapping"][window]], windows.word_ids(window)
                for piece, (previous, word) in enumerate(pairwise([None, *word_ids])):
                    is_first = word not in (None, previous) and windows["offset_mapping"][window][piece][0] == 0
                    depth = min(piece, len(word_ids) - piece)
                    if is_first and depth > depths[offset + word]:
                        depths[offset + word], probabilities[offset + word] = depth, rows[piece]
        return probabilities
