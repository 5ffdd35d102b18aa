"""Data that speaks of only some of a model's labels."""

from collections.abc import Container, Sequence
from dataclasses import replace

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import Span
from tagwright.tasks.spans.model import Tagger

# A span that the model which made it doubts is neither taught nor denied.
LEAST_SCORE = 0.6


def left_open(corpus: Corpus[TaggedDocument], labels: Sequence[str]) -> Corpus[TaggedDocument]:
    """With words outside the spans free to have these labels."""
    if not labels:
        return corpus
    documents = [
        replace(document, sentences=[replace(sentence, unmarked=labels) for sentence in document.sentences])
        for document in corpus.examples
    ]
    return replace(corpus, examples=documents)


def with_own_spans(corpus: Corpus[TaggedDocument], model: Tagger, labels: Container[str]) -> Corpus[TaggedDocument]:
    """With the model's spans of these labels where the corpus has none, so that it does not unlearn them."""
    documents = []
    for document, found in zip(corpus.examples, model.word_spans(corpus.examples), strict=True):
        sentences = [
            _with_spans(sentence, [span for span in spans if span.label in labels])
            for sentence, spans in zip(document.sentences, found, strict=True)
        ]
        documents.append(replace(document, sentences=sentences))
    return replace(corpus, examples=documents)


def _with_spans(sentence: Sentence, found: list[Span]) -> Sentence:
    taken, spans, unknown = sentence.words_in_spans(), list(sentence.spans), set(sentence.unknown)
    for span in found:
        words = range(span.start, span.end)
        if not taken.isdisjoint(words):
            continue
        if span.score >= LEAST_SCORE:
            spans.append(Span(*span.identity))
        else:
            unknown.update(words)
    return replace(sentence, spans=sorted(spans), unknown=sorted(unknown))
