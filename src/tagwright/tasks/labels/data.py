"""Labelled texts and pairs as data: limits, holding out and checks."""

from collections.abc import Container, Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.tasks.data import MOST_TRAINING_CHARACTERS, Placed, TaskData, inconsistencies

MOST_CLASSES = 10_000


class LabelData(TaskData[LabelledText]):
    labels_option = "--label-column"

    def __init__(self, examples_name: str) -> None:
        self._examples_name = examples_name

    def check_trainable(self, corpus: Corpus[LabelledText], path: Source | None) -> None:
        super().check_trainable(corpus, path)
        labels, remedy = corpus.labels, f"check {self.labels_option}"
        if not corpus.has_several_labels:
            if len(labels) == 1:
                raise TagwrightError(f"every text has the label {labels[0]!r}; add others, or {remedy}", path)
            if len(labels) > max(20, 0.8 * len(corpus.examples)):
                raise TagwrightError(f"nearly every text has a label of its own; {remedy}", path)
        for example in corpus.examples:
            length = sum(map(len, example.texts))
            if length > MOST_TRAINING_CHARACTERS:
                limit = f"the {MOST_TRAINING_CHARACTERS:,} allowed in training"
                raise TagwrightError(f"a text of {length:,} characters is over {limit}; split it", example.place)

    def most_labels(self, corpus: Corpus[LabelledText]) -> int:
        return MOST_CLASSES

    def size(self, corpus: Corpus[LabelledText]) -> str:
        return f"{len(corpus.examples):,} {self._examples_name}"

    def classes(self, corpus: Corpus[LabelledText]) -> list[str] | None:
        if corpus.has_several_labels:
            return None
        return [example.labels[0] for example in corpus.examples]

    def inputs(self, corpus: Corpus[LabelledText]) -> Iterator[tuple[str, ...]]:
        return (tuple(example.texts) for example in corpus.examples)

    def placed_inputs(self, corpus: Corpus[LabelledText]) -> Iterator[Placed]:
        return (Placed(_folded_texts(example), example.place) for example in corpus.examples)

    def placed_labels(self, corpus: Corpus[LabelledText], labels: Container[str]) -> Iterator[Placed]:
        for example in corpus.examples:
            yield from (Placed(label, example.place) for label in example.labels if label in labels)

    def oddities(self, corpus: Corpus[LabelledText]) -> dict[str, list[str]]:
        labelled = (
            (" | ".join(_folded_texts(example)), "|".join(sorted(example.labels)), example.place)
            for example in corpus.examples
        )
        return {
            "texts that are labelled in different ways": inconsistencies(labelled),
            "empty texts": [example.place for example in corpus.examples if not all(map(str.strip, example.texts))],
        }


def _folded_texts(example: LabelledText) -> tuple[str, ...]:
    return tuple(" ".join(text.lower().split()) for text in example.texts)
