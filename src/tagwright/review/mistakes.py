"""Where a model and the gold data disagree, and which of the two is likelier to be wrong."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.markup import Line, Piece
from tagwright.core.schemes import OUTSIDE, Scheme
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.offsets import tokenised
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.model import Model
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.model import Tagger

MISSED, SPURIOUS, BOUNDARY, TYPE = KINDS = "missed", "spurious", "boundary", "type"
_CONTEXT_WORDS = 8
_CONTEXT_CHARACTERS = 300


class Mistake(NamedTuple):
    kind: str
    place: str
    gold: Line
    predicted: Line
    score: float  # Of what was predicted, or 0 if nothing was.


def mistakes_of(model: Model[Any], corpus: Corpus, labels: Collection[str] | None = None) -> Iterator[Mistake]:
    """With `labels`, only the mistakes that count against one of them."""
    colours = {label: colour for colour, label in enumerate(dict.fromkeys([*model.labels, *corpus.labels]))}
    if isinstance(model, Classifier):
        yield from (mistake for mistake, _ in _wrong_labels(model, corpus, colours, labels))
        return
    for comparison in model.compare(corpus):  # type: ignore[attr-defined]
        if labels and comparison.scheme is not Scheme.PLAIN:
            comparison = comparison.only(labels)
        for gold, found in comparison.disagreements():
            if not labels or any(chunk.label in labels for chunk in gold + found):
                yield _mistake(comparison, gold, found, colours)
        for mark in comparison.sentence.lost:
            text, place = comparison.example.text or "", comparison.example.place
            gold = [
                Piece(text[max(0, mark.start - 40) : mark.start]),
                Piece(text[mark.start : mark.end], colours[mark.label], mark.label),
            ]
            yield Mistake(MISSED, place, [*gold, Piece(text[mark.end : mark.end + 40])], [Piece("(it cuts a word)")], 0)


def suspects(model: Model[Any], corpus: Corpus) -> list[tuple[float, Mistake]]:
    """Each disagreement with the model's probability of the gold answer, the lowest first."""
    colours = {label: colour for colour, label in enumerate(dict.fromkeys([*model.labels, *corpus.labels]))}
    if isinstance(model, Classifier):
        return sorted(
            ((chance, mistake) for mistake, chance in _wrong_labels(model, corpus, colours)), key=lambda pair: pair[0]
        )
    if not isinstance(model, Tagger):
        raise TagwrightError("labels can be ranked with a tagger or a classifier; for roles, use evaluate --html")
    corpus = tokenised(corpus, model.conventions)
    mistakes, stretches, paths, offset = [], [], [], 0
    for comparison in model.compare(corpus):
        sentence = comparison.sentence
        paths.append(model.tags.encode([c for c in sentence.spans if c.label in model.labels], len(sentence.words)))
        for gold, found in comparison.disagreements():
            if all(chunk.label in model.labels for chunk in gold):  # Of other labels it can know nothing.
                mistakes.append(_mistake(comparison, gold, found, colours))
                stretches.append([offset + edge for edge in _extent(gold + found)])
        offset += len(sentence.words)
    path, (starts, ends) = np.concatenate(paths), np.array(stretches, int).reshape(-1, 2).T

    def read(scores: np.ndarray, sentences: np.ndarray, first: int) -> np.ndarray:
        inside = slice(*starts.searchsorted([first, first + len(scores)]))
        lefts = starts[inside] - first
        rights = np.minimum(ends[inside] - first, sentences[sentences.searchsorted(lefts, side="right")])
        return model.decoder.probabilities(scores, sentences, path[first : first + len(scores)], lefts, rights)

    chances = np.concatenate([[], *model.map_scores(corpus.tokens(), read)]).tolist()
    return sorted(zip(chances, mistakes, strict=True), key=lambda pair: pair[0])


def _extent(chunks: Sequence[Span]) -> tuple[int, int]:
    return min(chunk.start for chunk in chunks), max(chunk.end for chunk in chunks)


def _mistake(comparison: Comparison, gold: list[Span], found: list[Span], colours: dict[str, int]) -> Mistake:
    sentence, (start, end) = comparison.sentence, _extent(gold + found)
    same_words = [chunk[:2] for chunk in gold] == [chunk[:2] for chunk in found]
    kind = MISSED if not found else SPURIOUS if not gold else TYPE if same_words else BOUNDARY

    def line(chunks: list[Span]) -> Line:
        pieces, at = [], max(0, start - _CONTEXT_WORDS)
        for chunk in chunks or [Span(start, end, OUTSIDE)]:
            score = f" {chunk.score:.2f}" if chunk in found else ""
            pieces.append(Piece("".join(word + " " for word in sentence.words[at : chunk.start])))
            colour = colours[chunk.label] if chunks else None
            pieces += [
                Piece(" ".join(sentence.words[chunk.start : chunk.end]), colour, chunk.label + score),
                Piece(" "),
            ]
            at = chunk.end
        return [*pieces, Piece(" ".join(sentence.words[at : end + _CONTEXT_WORDS]))]

    place = comparison.place_of(start)
    return Mistake(kind, place, line(gold), line(found), max((c.score for c in found), default=0))


def _wrong_labels(
    model: Classifier, corpus: Corpus, colours: dict[str, int], labels: Collection[str] | None = None
) -> Iterator[tuple[Mistake, float]]:
    for document, prediction in model.compare(corpus, labels):
        gold, found, scores = set(document.labels), set(prediction.labels), prediction.scores
        if any(not labels or label in labels for label in gold ^ found):
            text = " | ".join(document.texts)
            shown = Piece(" " + text[:_CONTEXT_CHARACTERS] + "..." * (len(text) > _CONTEXT_CHARACTERS))
            chips = [
                [Piece(label, colours.get(label, 0), f"{scores.get(label, 0):.2f}") for label in side]
                for side in (document.labels, prediction.labels)
            ]
            kind = MISSED if found < gold else SPURIOUS if gold < found else TYPE
            chances = [
                scores[label] if label in gold else 1 - scores[label] for label in (gold ^ found) & scores.keys()
            ]
            yield Mistake(kind, document.place, [*chips[0], shown], chips[1], prediction.score), min(chances, default=1)
