"""A teacher's spans as data to train a student on."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.io.offsets import sentences_of
from tagwright.tasks.spans.partial_labels import LEAST_SCORE, left_open
from tagwright.text.tokeniser import Tokeniser

log = logging.getLogger(__name__)

_MOST_GOLD_REPEATS = 5


def taught_corpus(
    texts: Iterable[str], spans: Iterable[list[Span]], tokeniser: Tokeniser, scheme: Scheme
) -> Corpus[TaggedDocument]:
    documents = teacher_documents(texts, spans, tokeniser)
    if scheme is Scheme.PLAIN:
        documents = [list(map(_with_gaps_unknown, document)) for document in documents]
    return Corpus.of(documents, scheme)


def teacher_documents(texts: Iterable[str], spans: Iterable[list[Span]], tokeniser: Tokeniser) -> list[list[Sentence]]:
    """A doubted span stays, to score against, but its words are unknown to training."""
    documents = (
        sentences_of(text, its_spans, tokeniser, doubted_below=LEAST_SCORE)
        for text, its_spans in zip(texts, spans, strict=True)
    )
    return [sentences for sentences in documents if sentences]


def mixed(taught: Corpus[TaggedDocument], gold: Corpus[TaggedDocument]) -> Corpus[TaggedDocument]:
    """Gold data is repeated toward a quarter of the whole. Neither side denies a label that only the other has."""
    only_gold = sorted(set(gold.labels) - set(taught.labels))
    only_taught = sorted(set(taught.labels) - set(gold.labels))
    if only_gold or only_taught:
        log.warning(
            "Only the gold data has: %s. Only the teacher has: %s. Rename any that mean the same.",
            ", ".join(only_gold) or "nothing",
            ", ".join(only_taught) or "nothing",
        )
    if not taught.plain:
        taught, gold = left_open(taught, only_gold), left_open(gold, only_taught)
    repeats = min(_MOST_GOLD_REPEATS, max(1, taught.word_count() // (3 * gold.word_count())))
    return replace(taught, examples=[*taught.examples, *list(gold.examples) * repeats])


def _with_gaps_unknown(sentence: Sentence) -> Sentence:
    """Plain tags have no O for the words on which teachers disagree. They would be taught as the first tag."""
    gaps = set(range(len(sentence.words))) - sentence.words_in_spans()
    return replace(sentence, unknown=sorted(gaps.union(sentence.unknown)))
