"""What gold data says about each word: one tag, or a set of tags that it may have."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tagwright.chain.tagset import NO_LABEL_NUMBER, TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import Span
from tagwright.text.tokens import MAX_SENTENCE


def supervision(sentences: Sequence[Sentence], tags: TagSet) -> tuple[np.ndarray, np.ndarray]:
    """For each word a row of [rows, tags], which says the tags that it may have. A known tag's row is the tag itself.

    gold       O      B-PER          ?          O, where nobody looked for LOC
    allowed    O      any of PER     any tag    O, or any of LOC
    """
    allowed = list(np.eye(len(tags), dtype=bool))
    rows: dict[tuple[int, ...], int] = {}
    numbers = {label: number for number, label in enumerate(tags.labels)}

    def any_tag_of(*labels: int) -> int:
        if labels not in rows:
            rows[labels] = len(allowed)
            allowed.append(np.isin(tags.label_of, labels))
        return rows[labels]

    any_tag = any_tag_of(NO_LABEL_NUMBER, *numbers.values())
    paths = []
    for sentence in sentences:
        path = tags.encode(_cut_at_limit(sentence.spans), len(sentence.words))
        if sentence.unmarked:
            path[path == tags.outside] = any_tag_of(NO_LABEL_NUMBER, *(numbers[label] for label in sentence.unmarked))
        if unknown := set(sentence.unknown):
            for span in sentence.spans:  # Next to an unknown word, a span may go on.
                if span.start - 1 in unknown:
                    path[span.start] = any_tag_of(numbers[span.label])
                if span.end in unknown:
                    path[span.end - 1] = any_tag_of(numbers[span.label])
            path[list(unknown)] = any_tag
        paths.append(path)
    return np.concatenate(paths), np.array(allowed)


def cut_between_spans(corpus: Corpus[TaggedDocument]) -> Corpus[TaggedDocument]:
    """With each long sentence in parts that the network can read whole, and no span in two of them."""
    if all(len(sentence.words) <= MAX_SENTENCE for sentence in corpus.sentences()):
        return corpus
    documents = [
        replace(document, sentences=[part for sentence in document.sentences for part in _parts(sentence)])
        for document in corpus.examples
    ]
    return replace(corpus, examples=documents)


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    length, unknown = len(sentence.words), sorted(sentence.unknown)
    may_cut = np.ones(length + 1, bool)  # Before each word.
    for start, end, *_ in sentence.spans:
        may_cut[start + 1 : end] = False
    for word in unknown:  # A span may go on through it.
        may_cut[word : word + 2] = False
    may_cut[length] = True
    places, bounds = np.flatnonzero(may_cut), [0]
    while bounds[-1] < length:
        # The last place within the limit or, if there is none, the first after it.
        following, beyond_limit = places.searchsorted([bounds[-1], bounds[-1] + MAX_SENTENCE], side="right")
        bounds.append(int(places[max(following, beyond_limit - 1)]))

    span_starts = [span.start for span in sentence.spans]
    for left, right in pairwise(bounds):
        spans = sentence.spans[bisect_left(span_starts, left) : bisect_left(span_starts, right)]
        yield Sentence(
            sentence.words[left:right],
            [Span(start - left, end - left, label) for start, end, label, *_ in spans],
            [word - left for word in unknown[bisect_left(unknown, left) : bisect_left(unknown, right)]],
            sentence.unmarked,
        )


def _cut_at_limit(spans: Sequence[Span]) -> Iterator[Span]:
    """A sentence that is still too long is cut at the limit, and a span that crosses a cut is one on each side."""
    for start, end, label, *_ in spans:
        cuts = range(start - start % MAX_SENTENCE + MAX_SENTENCE, end, MAX_SENTENCE)
        yield from (Span(left, right, label) for left, right in pairwise([start, *cuts, end]))
