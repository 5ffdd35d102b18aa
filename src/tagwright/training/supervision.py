"""What gold data says about each word: one tag, or a set of tags that it may have."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tagwright.chain.schemes import Chunk
from tagwright.chain.tagset import TagSet
from tagwright.corpus.examples import Sentence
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


def _cut_at_limit(chunks: Sequence[Chunk]) -> Iterator[Chunk]:
    """An overlong sentence is read in parts, and a chunk that crosses into the next must be one in each."""
    for start, end, label in chunks:
        cuts = range(start - start % MAX_SENTENCE + MAX_SENTENCE, end, MAX_SENTENCE)
        yield from (Chunk(left, right, label) for left, right in pairwise([start, *cuts, end]))
