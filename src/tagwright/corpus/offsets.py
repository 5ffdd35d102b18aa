"""Spans over raw text, as labelled sentences."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tagwright.chain.schemes import Chunk
from tagwright.corpus.examples import Sentence
from tagwright.text.tokeniser import Tokeniser


class Mark(NamedTuple):
    """A label on `text[start:end]`."""

    start: int
    end: int
    label: str
    is_sure: bool = True


def sentences_of(text: str, marks: Iterable[Mark], tokeniser: Tokeniser) -> list[Sentence]:
    """Marks are in order and apart. Words are unknown under one that is unsure, or cuts a word or sentence."""
    tokens, _ = tokeniser([text])
    words, (_, starts, ends), bounds = tokens.words.strings(), tokens.words, tokens.sentences.tolist()
    chunks: list[list[Chunk]] = [[] for _ in bounds]
    unknown: list[list[int]] = [[] for _ in bounds]
    owners = [sentence for sentence, (start, end) in enumerate(pairwise(bounds)) for _ in range(start, end)]
    for start, end, label, is_sure in marks:
        first, last = int(ends.searchsorted(start, side="right")), int(starts.searchsorted(end)) - 1
        if first > last:
            continue
        owner = owners[first]
        fits = (starts[first], ends[last], owners[last]) == (start, end, owner)
        if fits:
            chunks[owner].append(Chunk(first - bounds[owner], last + 1 - bounds[owner], label))
        if not (fits and is_sure):
            for word in range(first, last + 1):
                unknown[owners[word]].append(word - bounds[owners[word]])
    return [Sentence(words[start:end], chunks[at], unknown[at]) for at, (start, end) in enumerate(pairwise(bounds))]
