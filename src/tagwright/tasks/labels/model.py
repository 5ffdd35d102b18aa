"""A trained classifier of texts, or of pairs of texts."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.core.notes import Notes
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import batched
from tagwright.io.model_folder import SavedModel
from tagwright.io.spelling import one_spelling
from tagwright.jit import kernel
from tagwright.tasks.labels.explaining import evidence_for
from tagwright.tasks.labels.ngram_table import NgramTable
from tagwright.tasks.labels.text_network import TextNetwork
from tagwright.tasks.model import BATCH_CHARACTERS, Model, checked_list, checked_text
from tagwright.tasks.results import Explanation, Prediction, Predictions
from tagwright.tasks.scores import Scores, TextScores
from tagwright.text.tokens import Tokens

_KNOTS = -7, -1
_FEW_LABELS = 16


class Classifier(Model[Prediction]):
    """Its log-odds are a weighted sum of a network's scores and an n-gram table's, or of the one that it has."""

    def __init__(self, saved: SavedModel, threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        self.is_pair = self.task is TaskName.PAIR
        self._network = TextNetwork(saved) if saved.graphs else None
        longest = saved.config["architecture"]["ngrams"]
        self._table = NgramTable(longest, **saved.arrays["ngrams"]) if longest else None
        self._blend: dict[str, float] = saved.config["blend"]
        self._biases = np.array(saved.config["biases"], float)
        self._curve: list[float] | None = saved.config.get("curve")

    def predict(self, text: str | Sequence[str], partner: str | None = None) -> Prediction:
        """The label of one text, or of a pair: `predict(first, second)` or `predict((first, second))`."""
        return self.predict_batch([self._one_input(text, partner)])[0]

    def predict_batch(self, texts: Sequence[Any]) -> list[Prediction]:
        return self._predictions(self.probabilities(self._tokens(checked_list(texts))))

    def batches(self, texts: Iterable[Any]) -> Iterator[list[Any]]:
        if not self.is_pair:
            return super().batches(texts)
        pairs = map(_checked_pair, texts)
        return batched(pairs, lambda pair: len(pair[0]) + len(pair[1]), BATCH_CHARACTERS, self.batch_length)

    def explain(self, text: str | Sequence[str], partner: str | None = None, *, most: int = 8) -> Explanation:
        """The prediction, and the n-grams that weighed most for or against its label."""
        given = self._one_input(text, partner)
        tokens = self._tokens([given])
        probabilities = self.probabilities(tokens)
        label = int(probabilities.argmax())
        # How the label's log-odds move with each score: against the runner-up, or by itself.
        contrast = np.eye(1, len(self.labels), label)[0]
        if not self.has_several_labels:
            contrast[np.argsort(-probabilities[0], kind="stable")[1]] = -1
        texts = list(given) if self.is_pair else [given]
        evidence = evidence_for(texts, tokens, contrast, self._blend, self._network, self._table, most)
        return Explanation(self._predictions(probabilities)[0], evidence, texts)

    def compare(
        self, corpus: Corpus, labels: Collection[str] | None = None
    ) -> Iterator[tuple[LabelledText, Prediction]]:
        """If each label is decided by itself, then with `labels` it is as if neither side had any others."""
        documents = one_spelling(corpus.examples, Notes(), known=self.labels)
        inputs = (document.texts if self.is_pair else document.text for document in documents)
        pairs = zip(documents, self.predict_many(inputs), strict=True)
        if labels and self.has_several_labels:
            return (self._among(labels, document, prediction) for document, prediction in pairs)
        return pairs

    def record(self, text: Any, result: Prediction) -> dict[str, Any]:
        record = {"text": text[0], "text_pair": text[1]} if self.is_pair else {"text": text}
        record["label"], record["score"] = result.label, result.score
        if self.has_several_labels:
            record["labels"] = [{"label": label, "score": result.scores[label]} for label in result.labels]
        return record

    def source_scores(self, tokens: Tokens) -> dict[str, np.ndarray]:
        """[inputs, labels] from the network and from the n-grams, before they are blended."""
        scores = {"network": self._network.scores(tokens)} if self._network else {}
        if self._table:
            scores["ngrams"] = self._table.scores(tokens.words.normalised_folded_keys(), tokens.texts)
        return scores

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        logits = self._biases
        for source, scores in self.source_scores(tokens).items():
            logits = logits + self._blend[source] * scores
        if self._curve:
            terms = zip(self._curve, curve_terms(logits), strict=True)
            logits = sum((weight * term for weight, term in terms), np.zeros(1))
        return _probabilities(logits, self.has_several_labels)

    def _tokens(self, inputs: Sequence[Any]) -> Tokens:
        return self.tokeniser(list(chain.from_iterable(map(_checked_pair, inputs))) if self.is_pair else inputs)[0]

    def _predictions(self, probabilities: np.ndarray) -> list[Prediction]:
        best = probabilities.argmax(1)
        labels, scores = self.label_names[best], probabilities[np.arange(len(best)), best]
        if self.min_score:
            labels[scores < self.min_score] = None
        kind = Predictions if self.has_several_labels else Prediction
        dicts = _score_dicts(self.labels, probabilities)
        return list(map(tuple.__new__, repeat(kind), zip(labels.tolist(), scores.tolist(), dicts, strict=True)))

    def _one_input(self, text: object, partner: str | None) -> Any:
        if self.is_pair:
            return _checked_pair(text if partner is None else (text, partner))
        if not isinstance(text, str) or partner is not None:
            raise TypeError("this model takes one string; for several, use predict_many")
        return text

    def _among(
        self, labels: Collection[str], document: LabelledText, found: Prediction
    ) -> tuple[LabelledText, Prediction]:
        scores = {label: score for label, score in found.scores.items() if label in labels}
        best, score = max(scores.items(), key=lambda item: item[1], default=(None, 0.0))
        gold = [label for label in document.labels if label in labels]
        return replace(document, labels=gold), Predictions(best if score >= self.min_score else None, score, scores)

    def _score_only(self, corpus: Corpus, labels: Collection[str]) -> Scores:
        return self._score(corpus, labels).only(labels)

    def _score(self, corpus: Corpus, labels: Collection[str] | None = None) -> Scores:
        scores = TextScores(has_several_labels=self.has_several_labels or corpus.has_several_labels)
        for document, prediction in self.compare(corpus, labels):
            scores.add_text(document.labels, prediction.labels, prediction.label)
            if prediction.label:
                scores.reliability.add([(prediction.label, prediction.score, prediction.label in document.labels)])
        scores.unseen_labels = sorted(scores.gold.keys() - set(self.labels))
        return scores


def curve_terms(logits: np.ndarray) -> list[np.ndarray]:
    """A score's low, middle and high stretch, its text's soft maximum, and 1. Saved models hold a weight for each.

    Labels that are learned one by one are too sure at both ends, and do not know that a text has only so many.
    """
    low, high = _KNOTS
    stretches = [np.minimum(logits - low, 0), logits.clip(low, high), np.maximum(logits - high, 0)]
    top = logits.max(1, keepdims=True)
    return [*stretches, top + np.log(np.exp(logits - top).sum(1, keepdims=True)), np.ones((1, 1))]


def _score_dicts(labels: list[str], probabilities: np.ndarray) -> list[dict[str, float]]:
    """Few labels are filled in a label at a time, and many a text at a time. The other way takes twice as long."""
    blank = dict.fromkeys(labels, 0.0)
    dicts = list(map(dict.copy, repeat(blank, len(probabilities))))
    if len(labels) > _FEW_LABELS:
        for scores, row in zip(dicts, probabilities, strict=True):
            scores.update(zip(labels, row.tolist(), strict=True))
        return dicts
    for label, column in zip(labels, probabilities.T.tolist(), strict=True):
        for scores, score in zip(dicts, column, strict=True):
            scores[label] = score
    return dicts


def _checked_pair(pair: Any) -> tuple[str, str]:
    if pair is None:
        return "", ""
    if isinstance(pair, str | bytes | dict) or not hasattr(pair, "__len__") or len(pair) != 2:
        raise TypeError("this model classifies pairs, so each input is two strings: (first, second)")
    first, second = pair
    return checked_text(first), checked_text(second)


@kernel
def _probabilities(logits: np.ndarray, are_independent: bool) -> np.ndarray:
    probabilities = np.empty_like(logits)
    for row in range(len(logits)):
        top, total = logits[row].max(), 0.0
        for label, logit in enumerate(logits[row]):
            probabilities[row, label] = 1 / (1 + math.exp(-logit)) if are_independent else math.exp(logit - top)
            total += probabilities[row, label]
        for label in range(0 if are_independent else logits.shape[1]):
            probabilities[row, label] /= total
    return probabilities
