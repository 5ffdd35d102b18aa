"""Between marks on raw text and chunks of words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, Sentence, TaggedDocument
from tagwright.core.spans import UNKNOWN, Span
from tagwright.core.task_name import TaskName
from tagwright.io.mending import visible
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

# From coarse to fine. Finer words mean less context, so they must be needed by this share of the marks.
_CUTS = [
    (Conventions(split_hyphens=True), 0.01),
    (Conventions(split_hyphens=True, split_punctuation=True), 0.03),
    (Conventions(split_characters=True), 0.3),
]


def sentences_of(
    text: str, marks: Sequence[Span], tokeniser: Tokeniser, *, split: bool = False, doubted_below: float = -math.inf
) -> list[Sentence]:
    """Spans are in order and apart. One that cuts a word or crosses sentences is lost, and its words are unknown.

    With `split`, words and sentences give way to the spans instead. A doubted span is kept, but its words are unknown.
    """
    tokens = _fitted(tokeniser([text])[0], marks) if split else tokeniser([text])[0]
    words, (_, starts, ends), bounds = tokens.words.strings(), tokens.words, tokens.sentences.tolist()
    chunks: list[list[Span]] = [[] for _ in bounds]
    unknown: list[list[int]] = [[] for _ in bounds]
    lost: list[list[Span]] = [[] for _ in bounds]
    lost_words: list[list[int]] = [[] for _ in bounds]
    owners = [sentence for sentence, (start, end) in enumerate(pairwise(bounds)) for _ in range(start, end)]
    for mark in marks:
        first, last = int(ends.searchsorted(mark.start, side="right")), int(starts.searchsorted(mark.end)) - 1
        if first > last:
            continue
        owner = owners[first]
        overhang = text[starts[first] : mark.start] + text[mark.end : ends[last]]
        is_taken = bool(chunks[owner]) and chunks[owner][-1].end > first - bounds[owner]
        fits = not visible(overhang) and owners[last] == owner and not is_taken
        if mark.label != UNKNOWN and fits:
            chunks[owner].append(Span(first - bounds[owner], last + 1 - bounds[owner], mark.label))
        elif mark.label != UNKNOWN:
            lost[owner].append(mark._replace(text=text[mark.start : mark.end]))
        if not fits or mark.score < doubted_below or mark.label == UNKNOWN:
            for word in range(first, last + 1):
                unknown[owners[word]].append(word - bounds[owners[word]])
                if mark.label != UNKNOWN and not fits:
                    lost_words[owners[word]].append(word - bounds[owners[word]])
    return [
        Sentence(words[start:end], chunks[at], unknown[at], lost=lost[at], lost_words=lost_words[at])
        for at, (start, end) in enumerate(pairwise(bounds))
    ]


def tokenised(corpus: Corpus, conventions: Conventions | None = None, *, split: bool = False) -> Corpus:
    """Its marked texts cut into words: by these conventions, or like its other words, or as suits its marks."""
    if corpus.task is not TaskName.TAG or not any(d.text and not d.sentences for d in corpus.examples):
        return corpus
    conventions = conventions or corpus.conventions
    if conventions is None:
        sentences = corpus.sentences()
        conventions = Conventions.learn(s.words for s in sentences) if sentences else _suiting(corpus.examples)
    tokeniser = Tokeniser(conventions)
    documents = [
        replace(d, sentences=d.sentences or sentences_of(d.text or "", d.spans, tokeniser, split=split))
        for d in corpus.examples
    ]
    return replace(corpus, examples=documents, conventions=conventions)


def lost_spans(corpus: Corpus) -> Iterable[tuple[str, str]]:
    """The place and text of each mark that the corpus's words cannot spell."""
    for example in corpus.examples:
        for sentence in example.sentences:
            yield from ((example.place, span.text) for span in sentence.lost)


def as_text(document: TaggedDocument | LabelledText) -> tuple[str, Sequence[Span]]:
    """Words that came already cut are joined by spaces, and their sentences by blank lines."""
    if isinstance(document, LabelledText):
        return document.text, []
    if document.text is not None:
        return document.text, document.spans
    marks, offset = [], 0
    for sentence in document.sentences:
        starts = list(accumulate((len(word) + 1 for word in sentence.words), initial=offset))
        chunks = [*sentence.spans, *(Span(word, word + 1, UNKNOWN) for word in sentence.unknown)]
        marks += [Span(starts[start], starts[end] - 1, label) for start, end, label, *_ in sorted(chunks)]
        offset = starts[-1] + 1
    return "\n\n".join(" ".join(sentence.words) for sentence in document.sentences), marks


def _suiting(documents: Sequence[TaggedDocument]) -> Conventions:
    def misfits(conventions: Conventions) -> int:
        tokens, _ = Tokeniser(conventions)([document.text or "" for document in documents])
        return int(_cut_words(tokens.words, edges).reshape(-1, 2).any(1).sum())

    offsets = accumulate((len(document.text or "") for document in documents), initial=0)
    pairs = [
        (at + m.start, at + m.end) for at, document in zip(offsets, documents, strict=False) for m in document.spans
    ]
    edges = np.array(pairs, np.int64).ravel()
    best, least = Conventions(), misfits(Conventions())
    for finer, share in _CUTS:
        needed = max(3, share * len(pairs))
        if least >= needed and least - (count := misfits(finer)) >= needed:
            best, least = finer, count
    return best


def _cut_words(words: Words, offsets: np.ndarray) -> np.ndarray:
    """Which offsets lie inside a word."""
    return words.starts.searchsorted(offsets) > words.ends.searchsorted(offsets, side="right")


def _fitted(tokens: Tokens, marks: Sequence[Span]) -> Tokens:
    edges = np.array([(mark.start, mark.end) for mark in marks if mark.label != UNKNOWN], np.int64).ravel()
    words, cuts = tokens.words, edges[_cut_words(tokens.words, edges)]
    starts, ends = np.union1d(words.starts, cuts), np.union1d(words.ends, cuts)
    openings = words.starts[tokens.sentences[:-1]]
    is_inside = (edges.searchsorted(openings) % 2 == 1) & ~np.isin(openings, edges)
    sentences = np.append(starts.searchsorted(openings[~is_inside]), len(starts))
    return Tokens(Words(words.chars, starts, ends), sentences, np.array([0, len(sentences) - 1]))
