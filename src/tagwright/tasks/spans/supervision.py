"""What gold data says about each word: one tag, or a set of tags that it may have."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.examples import Corpus, Sentence
from tagwright.core.schemes import Chunk
from tagwright.text.tokens import MAX_SENTENCE


def supervision(sentences: Sequence[Sentence], tags: TagSet) -> tuple[np.ndarray, np.ndarray]:
    """For each word a rule, and for each rule the tags that it allows. A known tag's rule is the tag itself."""
    allowed = list(np.eye(len(tags), dtype=bool))
    rules: dict[tuple[int, ...], int] = {}
    ids = {label: index for index, label in enumerate(tags.labels)}

    def any_tag_of(*labels: int) -> int:
        """-1 is the label of O."""
        if labels not in rules:
            rules[labels] = len(allowed)
            allowed.append(np.isin(tags.label_of, labels))
        return rules[labels]

    paths, anything = [], any_tag_of(-1, *ids.values())
    for sentence in sentences:
        path = tags.encode(_cut_at_limit(sentence.chunks), len(sentence.words))
        if sentence.unmarked:
            path[path == tags.outside] = any_tag_of(-1, *(ids[label] for label in sentence.unmarked))
        if unknown := set(sentence.unknown):
            for start, end, label in sentence.chunks:  # Next to an unknown word, a span may go on.
                for edge, beyond in [(start, start - 1), (end - 1, end)]:
                    if beyond in unknown:
                        path[edge] = any_tag_of(ids[label])
            path[list(unknown)] = anything
        paths.append(path)
    return np.concatenate(paths), np.array(allowed)


def cut_between_chunks(corpus: Corpus) -> Corpus:
    """With each long sentence in parts that the network can read whole, and no chunk in two of them."""
    if all(len(sentence.words) <= MAX_SENTENCE for sentence in corpus.sentences()):
        return corpus
    documents = [
        replace(document, sentences=[part for sentence in document.sentences for part in _parts(sentence)])
        for document in corpus.documents
    ]
    return replace(corpus, documents=documents)


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    length, unknown = len(sentence.words), sorted(sentence.unknown)
    may_cut = np.ones(length + 1, bool)  # Before each word.
    for start, end, _ in sentence.chunks:
        may_cut[start + 1 : end] = False
    for word in unknown:  # A chunk may go on through it.
        may_cut[word : word + 2] = False
    may_cut[length] = True
    places, bounds = np.flatnonzero(may_cut), [0]
    while bounds[-1] < length:
        # The last place within the limit or, if there is none, the first after it.
        following, beyond_limit = places.searchsorted([bounds[-1], bounds[-1] + MAX_SENTENCE], side="right")
        bounds.append(int(places[max(following, beyond_limit - 1)]))

    chunk_starts = [chunk.start for chunk in sentence.chunks]
    for left, right in pairwise(bounds):
        chunks = sentence.chunks[bisect_left(chunk_starts, left) : bisect_left(chunk_starts, right)]
        yield Sentence(
            sentence.words[left:right],
            [Chunk(start - left, end - left, label) for start, end, label in chunks],
            [word - left for word in unknown[bisect_left(unknown, left) : bisect_left(unknown, right)]],
            sentence.unmarked,
        )


def _cut_at_limit(chunks: Sequence[Chunk]) -> Iterator[Chunk]:
    """A sentence that is still too long is cut at the limit, and a chunk that crosses a cut is one on each side."""
    for start, end, label in chunks:
        cuts = range(start - start % MAX_SENTENCE + MAX_SENTENCE, end, MAX_SENTENCE)
        yield from (Chunk(left, right, label) for left, right in pairwise([start, *cuts, end]))
