"""A disagreement about spans, drawn in its context."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from tagwright.core.examples import Example
from tagwright.core.markup import Line, Snippet
from tagwright.core.schemes import OUTSIDE, Scheme
from tagwright.core.spans import Span
from tagwright.tasks.review import Mistake, MistakeKind
from tagwright.tasks.spans.comparison import Comparison, Disagreement

_CONTEXT_WORDS = 8
_CONTEXT_CHARACTERS = 40


def mistakes_in(
    comparisons: Iterable[Comparison], colours: Mapping[str, int], labels: Collection[str] | None
) -> Iterator[Mistake]:
    for comparison in comparisons:
        if labels and comparison.scheme is not Scheme.PLAIN:
            comparison = comparison.only(labels)
        for disagreement in comparison.disagreements():
            if not labels or any(span.label in labels for span in disagreement.gold + disagreement.predicted):
                yield mistake_of(disagreement, comparison, colours)
        for span in comparison.sentence.lost:
            yield _lost(span, comparison.example, colours)


def mistake_of(disagreement: Disagreement, comparison: Comparison, colours: Mapping[str, int]) -> Mistake:
    words, (start, end) = comparison.sentence.words, disagreement.extent

    def line(spans: list[Span]) -> Line:
        """A side without spans shows the whole stretch without a colour."""
        snippets, done = [], max(0, start - _CONTEXT_WORDS)
        for span in spans or [Span(start, end, OUTSIDE)]:
            caption = f"{span.label} {span.score:.2f}" if span.is_scored else span.label
            snippets.append(Snippet("".join(word + " " for word in words[done : span.start])))
            snippets.append(
                Snippet(" ".join(words[span.start : span.end]), colours[span.label] if spans else None, caption)
            )
            snippets.append(Snippet(" "))
            done = span.end
        return [*snippets, Snippet(" ".join(words[done : end + _CONTEXT_WORDS]))]

    gold, predicted = disagreement
    score = max((span.score for span in predicted), default=0)
    return Mistake(_kind_of(disagreement), comparison.place_of(start), line(gold), line(predicted), score)


def _kind_of(disagreement: Disagreement) -> MistakeKind:
    if not disagreement.predicted:
        return MistakeKind.MISSED
    if not disagreement.gold:
        return MistakeKind.SPURIOUS
    gold_edges = [(span.start, span.end) for span in disagreement.gold]
    predicted_edges = [(span.start, span.end) for span in disagreement.predicted]
    return MistakeKind.TYPE if gold_edges == predicted_edges else MistakeKind.BOUNDARY


def _lost(span: Span, example: Example, colours: Mapping[str, int]) -> Mistake:
    (text,) = example.texts
    before = text[max(0, span.start - _CONTEXT_CHARACTERS) : span.start]
    after = text[span.end : span.end + _CONTEXT_CHARACTERS]
    gold = [Snippet(before), Snippet(span.text, colours[span.label], span.label), Snippet(after)]
    return Mistake(MistakeKind.MISSED, example.place, gold, [Snippet("(it cuts a word)")], 0)
