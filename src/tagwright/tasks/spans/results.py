"""A tagger's result: its shape, and how it is drawn."""

from collections.abc import Sequence
from typing import TypedDict

from tagwright.core.markup import Line, Snippet
from tagwright.core.spans import Span


class SpansResult(TypedDict):
    spans: list[Span]


def draw_spans(text: str, spans: Sequence[Span], labels: Sequence[str]) -> list[Line]:
    return [highlighted(text, spans, labels, 0, len(text))]


def highlighted(text: str, spans: Sequence[Span], labels: Sequence[str], start: int, end: int) -> Line:
    """`text[start:end]` with these spans, each in the colour of its place in `labels`."""
    snippets = []
    for span in spans:
        snippets.append(Snippet(text[start : span.start]))
        snippets.append(Snippet(span.text, labels.index(span.label), f"{span.label} {span.score:.2f}"))
        start = span.end
    return [*snippets, Snippet(text[start:end])]
