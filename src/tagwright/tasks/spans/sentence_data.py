"""What holds for any data that is made of tagged sentences, be they of spans or of roles."""

from collections.abc import Container, Iterator, Sequence
from typing import TypeVar

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example, Sentence
from tagwright.tasks.data import Placed, TaskData

_Example = TypeVar("_Example", bound=Example)

# A tag costs time with the square of their number. So many are nearly always a column of words, chosen by mistake.
MOST_TAGS = 2000
_TAGS_FOR_A_LABEL = 4  # B, I, E and S.
_LEAST_DUPLICATE_WORDS = 4  # Shorter sentences repeat by themselves.


class SentenceData(TaskData[_Example]):
    labels_option = "--tag-column"

    def distinct_sentences(self, example: _Example) -> Sequence[Sentence]:
        return example.sentences

    def most_labels(self, corpus: Corpus[_Example]) -> int:
        return MOST_TAGS if corpus.plain else MOST_TAGS // _TAGS_FOR_A_LABEL

    def size(self, corpus: Corpus[_Example]) -> str:
        lengths = [len(sentence.words) for example in corpus.examples for sentence in self.distinct_sentences(example)]
        if not lengths:
            return f"{len(corpus.examples):,} texts"
        return f"{len(lengths):,} sentences, {sum(lengths):,} words"

    def inputs(self, corpus: Corpus[_Example]) -> Iterator[tuple[str, ...]]:
        return (tuple(sentence.words) for sentence in corpus.sentences())

    def placed_inputs(self, corpus: Corpus[_Example]) -> Iterator[Placed]:
        for example in corpus.examples:
            for sentence in self.distinct_sentences(example):
                if len(sentence.words) >= _LEAST_DUPLICATE_WORDS:
                    yield Placed(tuple(sentence.words), sentence.place_of(example.place))

    def placed_labels(self, corpus: Corpus[_Example], labels: Container[str]) -> Iterator[Placed]:
        for place, sentence in placed_sentences(corpus):
            for span in sentence.spans:
                if span.label in labels:
                    yield Placed(span.label, sentence.place_of(place, span.start))


def placed_sentences(corpus: Corpus) -> Iterator[tuple[str, Sentence]]:
    return ((example.place, sentence) for example in corpus.examples for sentence in example.sentences)
