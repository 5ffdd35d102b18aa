"""A trained classifier of texts, or of pairs of texts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.core.markup import Line
from tagwright.core.notes import Notes
from tagwright.core.saved_model import SavedModel
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import batched
from tagwright.io.spelling import one_spelling
from tagwright.io.tags import folded
from tagwright.tasks.labels.description import NETWORK, NGRAMS, ClassifierDescription
from tagwright.tasks.labels.explaining import evidence_for
from tagwright.tasks.labels.ngram_table import NgramTable
from tagwright.tasks.labels.probabilities import curved, probabilities_of
from tagwright.tasks.labels.results import (
    Explanation,
    LabelResult,
    Prediction,
    Predictions,
    SeveralLabelsResult,
    draw_prediction,
)
from tagwright.tasks.labels.scores import TextScores
from tagwright.tasks.labels.text_network import SavedTextNetwork
from tagwright.tasks.labels.text_transformer import SavedTextTransformer
from tagwright.tasks.model import Model, checked_list, checked_text, input_size, texts_of
from tagwright.text.tokens import Tokens

if TYPE_CHECKING:
    import pyarrow as pa

    from tagwright.tasks.arrow import ArrowTexts

_FEW_LABELS = 16


class Classifier(Model[Prediction, TextScores]):
    """Its log-odds are a weighted sum of a network's scores and an n-gram table's, or of the one that it has."""

    def __init__(self, saved: SavedModel[ClassifierDescription], threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        self._description = description = saved.description
        self.is_pair = self.task is TaskName.PAIR
        self.texts_per_input = 2 if self.is_pair else 1
        self.scores_per_input = len(self.labels)
        self.has_several_labels = description.several_labels
        self.result_schema = SeveralLabelsResult if self.has_several_labels else LabelResult
        network_type = SavedTextTransformer if description.backbone else SavedTextNetwork
        self._network = network_type(saved, self.texts_per_input) if saved.graphs else None
        longest = description.architecture.ngrams
        self._table = NgramTable(longest, **saved.arrays[NGRAMS]) if longest else None
        self._biases = np.array(description.biases, float)

    def predict(self, text: str | Sequence[str], partner: str | None = None) -> Prediction:
        """The label of one text, or of a pair: `predict(first, second)` or `predict((first, second))`."""
        return self.predict_batch([self._one_input(text, partner)])[0]

    def predict_batch(self, texts: Sequence[Any]) -> list[Prediction]:
        return self._predictions(self.probabilities(self._tokens(checked_list(texts))))

    def batches(self, texts: Iterable[Any]) -> Iterator[list[Any]]:
        if not self.is_pair:
            return super().batches(texts)
        pairs = map(_checked_pair, texts)
        return batched(pairs, input_size, self.batch_characters, self.batch_length)

    def explain(self, text: str | Sequence[str], partner: str | None = None, *, most: int = 8) -> Explanation:
        """The prediction, and the n-grams that weighed most for or against its label."""
        given = self._one_input(text, partner)
        tokens = self._tokens([given])
        probabilities = self.probabilities(tokens)
        # How the label's log-odds move with each score: against the runner-up or, with several labels, by itself.
        ranking = np.argsort(-probabilities[0], kind="stable")
        contrast = np.zeros(len(self.labels))
        contrast[ranking[0]] = 1
        if not self.has_several_labels:
            contrast[ranking[1]] = -1
        texts = list(texts_of(given))
        evidence = evidence_for(texts, tokens, contrast, self._description.blend, self._network, self._table, most)
        return Explanation(self._predictions(probabilities)[0], evidence, texts)

    def record(self, text: Any, result: Prediction) -> dict[str, Any]:
        record = {"text": text[0], "text_pair": text[1]} if self.is_pair else {"text": text}
        record["label"], record["score"] = result.label, result.score
        if self.has_several_labels:
            record["labels"] = [{"label": label, "score": result.scores[label]} for label in result.labels]
        return record

    def draw(self, text: Any, result: Prediction) -> list[Line]:
        return draw_prediction(result, texts_of(text))

    def compare(
        self, corpus: Corpus[LabelledText], labels: Collection[str] | None = None
    ) -> Iterator[tuple[LabelledText, Prediction]]:
        """If each label is decided by itself, then with `labels` it is as if neither side had any others."""
        examples = one_spelling(corpus.examples, Notes(), known=self.labels)
        predictions = self.predict_many(self.input_of(example.texts) for example in examples)
        compared = zip(examples, predictions, strict=True)
        if labels and self.has_several_labels:
            return (self._among(labels, example, prediction) for example, prediction in compared)
        return compared

    def source_scores(self, tokens: Tokens) -> dict[str, np.ndarray]:
        """[inputs, labels] from the network and from the n-grams, before they are blended."""
        scores = {}
        if self._network:
            scores[NETWORK] = self._network.scores(tokens)
        if self._table:
            scores[NGRAMS] = self._table.scores(tokens.words.normalised_folded_keys(), tokens.texts)
        return scores

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """[inputs, labels]"""
        logits = self._biases
        for source, scores in self.source_scores(tokens).items():
            logits = logits + self._description.blend[source] * scores
        if self._description.curve:
            logits = curved(logits, self._description.curve)
        return probabilities_of(logits, self.has_several_labels)

    def _uncertainties(self, texts: Sequence[Any]) -> np.ndarray:
        """The chance that the likeliest label, or the likeliest set of labels, is not right."""
        probabilities = self.probabilities(self._tokens(texts))
        if self.has_several_labels:
            chances = np.maximum(probabilities, 1 - probabilities).prod(1)
        else:
            chances = probabilities.max(1)
        uncertainties: np.ndarray = 1 - chances
        return uncertainties

    def _tokens(self, inputs: Sequence[Any]) -> Tokens:
        if self.is_pair:
            inputs = list(chain.from_iterable(map(_checked_pair, inputs)))
        return self.tokeniser(inputs)[0]

    def _one_input(self, text: object, partner: str | None) -> Any:
        if self.is_pair:
            return _checked_pair(text if partner is None else (text, partner))
        if not isinstance(text, str) or partner is not None:
            raise TypeError("this model takes one string; for several, use predict_many")
        return text

    def _predictions(self, probabilities: np.ndarray) -> list[Prediction]:
        best = probabilities.argmax(1)
        labels, scores = self.label_names[best], probabilities[np.arange(len(best)), best]
        if self.min_score:
            labels[scores < self.min_score] = None
        kind = Predictions if self.has_several_labels else Prediction
        fields = zip(labels.tolist(), scores.tolist(), _score_dicts(self.labels, probabilities), strict=True)
        return list(map(tuple.__new__, repeat(kind), fields))  # Twice as fast as calling the class.

    def _arrow_results(self, texts: "ArrowTexts") -> "pa.Array":
        from tagwright.tasks.labels.arrow import label_column

        probabilities = self.probabilities(self.tokeniser.cut(texts.characters, texts.bounds))
        return label_column(
            probabilities, self.labels, self.min_score, texts.is_null, has_several=self.has_several_labels
        )

    def _among(
        self, labels: Collection[str], example: LabelledText, found: Prediction
    ) -> tuple[LabelledText, Prediction]:
        scores = {label: score for label, score in found.scores.items() if label in labels}
        best, score = max(scores.items(), key=lambda item: item[1], default=(None, 0.0))
        gold = [label for label in example.labels if label in labels]
        return replace(example, labels=gold), Predictions(best if score >= self.min_score else None, score, scores)

    def _score(self, corpus: Corpus[LabelledText], labels: Collection[str] | None = None) -> TextScores:
        scores = TextScores(has_several_labels=self.has_several_labels or corpus.has_several_labels)
        for example, prediction in self.compare(corpus, labels):
            scores.add_text(example.labels, prediction.labels, prediction.label)
            if prediction.label:
                scores.reliability.add([(prediction.label, prediction.score, prediction.label in example.labels)])
        scores.unseen_labels = sorted(scores.gold.keys() - set(self.labels))
        return scores

    def _score_only(self, corpus: Corpus[LabelledText], labels: Collection[str]) -> TextScores:
        return self._score(corpus, labels).only(labels)

    def _scored_labels(self, corpus: Corpus[LabelledText]) -> set[str]:
        """A gold label is scored under the model's spelling of it."""
        spellings = set(map(folded, self.labels))
        return {label for label in corpus.labels if folded(label) not in spellings}.union(self.labels)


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
