"""Results as highlighted text, for a terminal, a page or a notebook."""

import html
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tagwright.core.spans import Span
from tagwright.tasks.results import Evidence, Explanation, Frame, Prediction

FOR, AGAINST = -1, -2  # The colours of evidence. Those of labels count from 0.


class Piece(NamedTuple):
    text: str
    colour: int | None = None
    note: str = ""
    strength: float = 1


Line = list[Piece]


class Shown(list[Any]):
    """One text's spans or frames. It is a list like any other, which a notebook shows in its text."""

    __slots__ = ("_labels", "_text")

    def __init__(self, items: Iterable[Any] = (), text: str = "", labels: Sequence[str] = ()) -> None:
        super().__init__(items)
        self._text, self._labels = text, labels

    def _repr_html_(self) -> str:
        return as_html(lines_of([self._text], self, self._labels))


def lines_of(
    texts: Sequence[str], result: Sequence[Span] | Sequence[Frame] | Prediction | Explanation, labels: Sequence[str]
) -> list[Line]:
    if isinstance(result, Explanation):
        parts = [[item for item in result.evidence if item.part == part] for part in range(len(result.texts))]
        strongest = max((abs(item.weight) for item in result.evidence), default=1)
        listed = [Piece(e.text, FOR if e.weight > 0 else AGAINST, f"{e.weight:+.2f}", 0.5) for e in result.evidence]
        weighed = [_weighed(text, its, strongest) for text, its in zip(result.texts, parts, strict=True)]
        return [
            _verdict(result.prediction, labels),
            *weighed,
            [part for piece in listed for part in (piece, Piece(" "))],
        ]
    if isinstance(result, Prediction):
        return [[*_verdict(result, labels), Piece(" | ".join(texts))]]
    if not (frames := [item for item in result if isinstance(item, Frame)]):
        return [_marked(texts[0], result, labels, 0, len(texts[0]))]  # type: ignore[arg-type]
    spans = [sorted([frame.predicate, *frame.arguments]) for frame in frames]
    return [
        [Piece(texts[0])],
        *([Piece("  "), *_marked(texts[0], its, labels, its[0].start, its[-1].end)] for its in spans),
    ]


def _marked(text: str, spans: Sequence[Span], labels: Sequence[str], start: int, end: int) -> Line:
    pieces = []
    for span in spans:
        pieces += [
            Piece(text[start : span.start]),
            Piece(span.text, labels.index(span.label), f"{span.label} {span.score:.2f}"),
        ]
        start = span.end
    return [*pieces, Piece(text[start:end])]


def _verdict(prediction: Prediction, labels: Sequence[str]) -> Line:
    order = list(labels or prediction.scores)
    shown = prediction.labels or filter(None, [prediction.label])
    marks = [Piece(label, order.index(label), f"{prediction.scores[label]:.2f}") for label in shown]
    return [part for piece in marks or [Piece("(unsure)")] for part in (piece, Piece(" "))]


def _weighed(text: str, evidence: Sequence[Evidence], strongest: float) -> Line:
    """Where n-grams overlap, their weights add up."""
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for item in evidence for edge in item[:2])})):
        weight = sum(item.weight for item in evidence if item.start <= start < item.end)
        colour = FOR if weight > 0 else AGAINST if weight else None
        pieces.append(Piece(text[start:end], colour, strength=min(1, abs(weight) / strongest)))
    return pieces


def as_html(lines: Iterable[Line]) -> str:
    """Styles are inline, because a notebook has no place for a style sheet."""
    style = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2"
    return "".join(f'<p dir="auto" style="{style}">{"".join(map(_piece_html, line))}</p>\n' for line in lines)


def _piece_html(piece: Piece) -> str:
    if piece.colour is None:
        return html.escape(piece.text)
    hue = {FOR: 130, AGAINST: 0}.get(piece.colour, (200 + 137 * piece.colour) % 360)
    style = f"background:hsl({hue} 80% {96 - (9 if piece.colour >= 0 else 24) * piece.strength:.0f}%);color:#000"
    if not piece.note:
        return f'<mark style="{style}">{html.escape(piece.text)}</mark>'
    note = f'<small style="font-weight:600;margin-left:.5em;white-space:nowrap">{html.escape(piece.note)}</small>'
    return f'<mark style="{style};border-radius:.3em;padding:.15em .3em">{html.escape(piece.text)}{note}</mark>'


def page_opening(title: str, style: str = "") -> str:
    return f"""<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{html.escape(title)}</title>
<style>body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }}{style}</style>
"""
