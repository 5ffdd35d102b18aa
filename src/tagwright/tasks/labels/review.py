"""Reviewing a classifier."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, labelled
from tagwright.core.markup import Line, Snippet
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.results import Prediction
from tagwright.tasks.model import texts_of
from tagwright.tasks.review import Mistake, MistakeKind, Review, SideBySide, Suspect

_CONTEXT_CHARACTERS = 300


class LabelReview(Review[Classifier]):
    predictions_file = "predictions.csv"

    def mistakes(self, corpus: Corpus[LabelledText], labels: Collection[str] | None = None) -> Iterator[Mistake]:
        return (suspect.mistake for suspect in self._wrong_labels(corpus, labels))

    def suspects(self, corpus: Corpus[LabelledText]) -> list[Suspect]:
        return list(self._wrong_labels(corpus, None))

    def side_by_side(self, corpus: Corpus[LabelledText]) -> SideBySide:
        from tagwright.io.containers.names import TEXT_HEADERS
        from tagwright.io.formats.delimited import delimited_rows

        text_columns = TEXT_HEADERS if self.model.is_pair else TEXT_HEADERS[:1]
        header = [*text_columns, "label", "predicted", "score"]
        rows: list[list[object]] = []
        lines = []
        for example, prediction in self.model.compare(corpus):
            gold, predicted = "|".join(example.labels), "|".join(prediction.labels)
            rows.append([*example.texts, gold, predicted, prediction.score])
            on_one_line = " ".join(" | ".join(example.texts).split())
            lines.append([on_one_line, gold, predicted])
        return SideBySide([delimited_rows(rows, ",")], lines, delimited_rows([header], ","))

    def suggestions(self, texts: Iterable[Any]) -> Corpus:
        model = self.model
        inputs = list(texts)
        examples = []
        for given, prediction in zip(inputs, model.predict_many(inputs), strict=True):
            scores = [prediction.scores[label] for label in prediction.labels]
            examples.append(replace(labelled(texts_of(given), prediction.labels, ""), scores=scores))
        return Corpus(examples, is_predicted=True, has_several_labels=model.has_several_labels)

    def _wrong_labels(self, corpus: Corpus[LabelledText], labels: Collection[str] | None) -> Iterator[Suspect]:
        colours = self.colours(corpus)
        for example, prediction in self.model.compare(corpus, labels):
            disputed = set(example.labels) ^ set(prediction.labels)
            if disputed and (not labels or not disputed.isdisjoint(labels)):
                yield Suspect(_gold_probability(example, prediction, disputed), _mistake(example, prediction, colours))


def _gold_probability(example: LabelledText, prediction: Prediction, disputed: set[str]) -> float:
    """That of the least likely of the gold data's decisions. Of labels that it lacks, the model can know nothing."""
    scores = {label: prediction.scores[label] for label in disputed if label in prediction.scores}
    return min((score if label in example.labels else 1 - score for label, score in scores.items()), default=1)


def _mistake(example: LabelledText, prediction: Prediction, colours: Mapping[str, int]) -> Mistake:
    def drawn(labels: Sequence[str]) -> Line:
        return [Snippet(label, colours.get(label, 0), f"{prediction.scores.get(label, 0):.2f}") for label in labels]

    text = " | ".join(example.texts)
    if len(text) > _CONTEXT_CHARACTERS:
        text = text[:_CONTEXT_CHARACTERS] + "..."
    gold_line = [*drawn(example.labels), Snippet(" " + text)]
    kind = _kind_of(set(example.labels), set(prediction.labels))
    return Mistake(kind, example.place, gold_line, drawn(prediction.labels), prediction.score)


def _kind_of(gold: set[str], predicted: set[str]) -> MistakeKind:
    if predicted < gold:
        return MistakeKind.MISSED
    return MistakeKind.SPURIOUS if gold < predicted else MistakeKind.TYPE
