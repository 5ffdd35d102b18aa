"""A Hugging Face token-classification model that answers as a Tagger does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from tagwright.core.schemes import OUTSIDE, Scheme, recognise, spans_of, split_tag
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import BATCH_CHARACTERS, batched
from tagwright.errors import TagwrightError
from tagwright.nn.transformer import PieceScorer
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.tokens import Tokens
from tagwright.training.backbones import load_pretrained

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 50, 300
# In the universal, the Penn and the Twitter sets of parts of speech.
_NOUN_AND_VERB = [{"NOUN", "VERB"}, {"NN", "VB"}, {"N", "V"}]


class HubTagger:
    """Reads our tokens sentence by sentence. Each token takes the tag of its first word piece."""

    task = TaskName.TAG

    def __init__(self, name: str, texts: Sequence[str] = ()) -> None:
        """`name` is a folder, or hf://org/name with or without @revision."""
        failure = "cannot be loaded as a teacher; choose a token-classification model with safetensors weights"
        pretrained = load_pretrained(name, "AutoModelForTokenClassification", failure)
        if pretrained.missing_weights:
            raise TagwrightError("has no trained tagging layer; choose a token-classification model", name)
        self._cutter, self._scorer = pretrained.cutter, PieceScorer(pretrained.network, nn.Identity()).eval()
        self.tokeniser = Tokeniser()
        self.tags = pretrained.outputs
        self._spelling = self._recognise(texts)
        self.scheme = Scheme.PLAIN if self._spelling is Scheme.PLAIN else Scheme.IOB2
        labels = np.array([split_tag(tag)[1] if self._spelling is Scheme.IOB2 else tag for tag in self.tags])
        self.labels = sorted(set(self.tags) if self.scheme is Scheme.PLAIN else set(labels.tolist()) - {OUTSIDE})
        self._same_label = (labels[:, None] == labels).astype(np.float32)
        self.fingerprint = pretrained.fingerprint(self._spelling)

    def _recognise(self, texts: Sequence[str]) -> Scheme:
        """Whether its tags are like B-PER, like PER beside an O for no span, or one for each word."""
        if recognise([[tag for tag in self.tags if tag != OUTSIDE]]) is not Scheme.PLAIN:
            return Scheme.IOB2
        if OUTSIDE not in self.tags or any(pair <= set(self.tags) for pair in _NOUN_AND_VERB):
            return Scheme.PLAIN
        # As in a file, an O that means "no span" is common, and any other is rare.
        sample = [text[:_SAMPLE_CHARACTERS] for text in texts[:: 1 + len(texts) // _SAMPLE_TEXTS]]
        tags = [self.tags[tag] for tag in self.probabilities(self.tokeniser(sample)[0]).argmax(axis=1)]
        return Scheme.PLAIN if recognise([tags]) is Scheme.PLAIN else Scheme.BARE

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        for batch in batched(texts, len, BATCH_CHARACTERS):
            yield from self._predict(batch)

    def _predict(self, texts: list[str]) -> Iterator[list[Span]]:
        tokens, text_starts = self.tokeniser(texts)
        bounds, probabilities = tokens.sentences.tolist(), self.probabilities(tokens)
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
    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """[words, tags]"""
        passages = self._cutter.for_words(tokens.words, tokens.sentences)
        if not passages:
            return np.zeros((0, len(self.tags)), np.float32)
        return self._scorer.answers(passages).softmax(1).numpy()
