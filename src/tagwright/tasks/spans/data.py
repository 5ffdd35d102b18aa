"""Tagged words and spans as data: cutting, limits, holding out and checks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.offsets import conventions_of, tokenised
from tagwright.tasks.data import inconsistencies
from tagwright.tasks.spans.sentence_data import SentenceData, placed_sentences
from tagwright.text.conventions import Conventions

_UNIT_SENTENCES = 10
_LONGEST_PHRASE = 8


class SpanData(SentenceData[TaggedDocument]):
    def cut(self, corpus: Corpus[TaggedDocument], conventions: Conventions | None) -> Corpus[TaggedDocument]:
        return tokenised(corpus, conventions)

    def cut_dev(self, dev: Corpus[TaggedDocument], corpus: Corpus[TaggedDocument]) -> Corpus[TaggedDocument]:
        if dev.plain != corpus.plain:
            remedy = "check their tags, or pass --scheme"
            raise TagwrightError(f"only one of the training and dev data marks spans; {remedy}")
        return tokenised(dev, conventions_of(corpus)) if dev.texts() else dev

    def check_trainable(self, corpus: Corpus[TaggedDocument], path: Source | None) -> None:
        super().check_trainable(corpus, path)
        if not corpus.plain:
            return
        distinct_words = {word for sentence in corpus.sentences() for word in sentence.words}
        if len(corpus.labels) > max(20, 0.8 * len(distinct_words)):
            raise TagwrightError("there are nearly as many tags as words; give one word and its tag a line", path)

    def kind(self, corpus: Corpus[TaggedDocument]) -> str:
        return f"{corpus.scheme} tags"

    def units(self, corpus: Corpus[TaggedDocument], least: int) -> Sequence[TaggedDocument]:
        if len(corpus.examples) >= least:
            return corpus.examples
        size = max(1, min(_UNIT_SENTENCES, len(corpus.sentences()) // (2 * least)))
        return [
            TaggedDocument(document.sentences[first : first + size], place=document.place)
            for document in corpus.examples
            for first in range(0, len(document.sentences), size)
        ]

    def unit_size(self, unit: TaggedDocument) -> int:
        return len(unit.sentences)

    def oddities(self, corpus: Corpus[TaggedDocument]) -> dict[str, list[str]]:
        if corpus.plain:
            return {}
        return {"phrases that are labelled in different ways": inconsistencies(_labelled_phrases(corpus))}


def _labelled_phrases(corpus: Corpus[TaggedDocument]) -> Iterator[tuple[str, str, str]]:
    """The phrase, label and place of each span, and then of each time that such a phrase stands outside all spans."""
    phrases = set()
    lengths_from: defaultdict[str, set[int]] = defaultdict(set)  # By a phrase's first word.
    for place, sentence in placed_sentences(corpus):
        for span in sentence.spans:
            phrase = " ".join(sentence.words[span.start : span.end])
            phrases.add(phrase)
            lengths_from[sentence.words[span.start]].add(min(span.end - span.start, _LONGEST_PHRASE))
            yield phrase, span.label, sentence.place_of(place, span.start)
    for place, sentence in placed_sentences(corpus):
        taken = sentence.words_in_spans().union(sentence.unknown)
        for start, word in enumerate(sentence.words):
            for length in lengths_from.get(word, ()):
                end = start + length
                is_free = end <= len(sentence.words) and taken.isdisjoint(range(start, end))
                if not is_free:
                    continue
                phrase = " ".join(sentence.words[start:end])
                if phrase in phrases:
                    yield phrase, OUTSIDE, sentence.place_of(place, start)
