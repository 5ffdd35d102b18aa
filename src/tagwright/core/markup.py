"""Highlighted text, for a terminal, a page or a notebook. Each task draws its results as lines of snippets.

Users' text stays text: it can neither hold HTML, nor move a terminal's cursor, nor set a colour.
"""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tagwright.text.escaping import printable, printable_lines

FOR, AGAINST = -1, -2  # The colours of evidence. Those of labels count from 0.

_EVIDENCE_CODES = {FOR: 32, AGAINST: 31}
_LABEL_CODES = (36, 33, 35, 32, 34, 31)
_EVIDENCE_HUES = {FOR: 130, AGAINST: 0}


class Snippet(NamedTuple):
    text: str
    colour: int | None = None
    caption: str = ""  # Such as a label and a score.
    strength: float = 1


Line = list[Snippet]


class Shown(list[Any]):
    """One text's spans or frames. It is a list like any other, which a notebook shows in its text."""

    __slots__ = ("_draw", "_labels", "_text")

    def __init__(
        self,
        items: Iterable[Any] = (),
        text: str = "",
        labels: Sequence[str] = (),
        draw: Callable[[str, list[Any], Sequence[str]], list[Line]] | None = None,
    ) -> None:
        super().__init__(items)
        self._text, self._labels, self._draw = text, labels, draw

    def _repr_html_(self) -> str | None:
        return as_html(self._draw(self._text, self, self._labels)) if self._draw else None


def bracketed(line: Line) -> str:
    """Without colours: a span looks like [words LABEL score]."""
    snippets = (snippet.text if snippet.colour is None else f"[{snippet.text} {snippet.caption}]" for snippet in line)
    return printable("".join(snippets))


def coloured(lines: Iterable[Line]) -> str:
    """For a terminal. Evidence is green for a label and red against it, and bold if strong."""
    return "".join("".join(map(_coloured_snippet, line)) + "\n" for line in lines)


def _coloured_snippet(snippet: Snippet) -> str:
    text = printable_lines(snippet.text)
    if snippet.colour is None:
        return text
    code = _EVIDENCE_CODES.get(snippet.colour, _LABEL_CODES[snippet.colour % len(_LABEL_CODES)])
    if snippet.strength > 0.5:
        text = f"\x1b[1m{text}\x1b[22m"
    if snippet.caption:
        return f"\x1b[{code}m[{text} {printable(snippet.caption)}]\x1b[0m"
    return f"\x1b[{code};4m{text}\x1b[0m"


def as_html(lines: Iterable[Line]) -> str:
    """Styles are inline, because a notebook has no place for a style sheet."""
    style = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2"
    return "".join(f'<p dir="auto" style="{style}">{"".join(map(_snippet_html, line))}</p>\n' for line in lines)


def _snippet_html(snippet: Snippet) -> str:
    text = html.escape(snippet.text)
    if snippet.colour is None:
        return text
    if snippet.colour in _EVIDENCE_HUES:
        hue, depth = _EVIDENCE_HUES[snippet.colour], 24
    else:
        hue, depth = (200 + 137 * snippet.colour) % 360, 9  # Steps of the golden angle keep any number of hues apart.
    style = f"background:hsl({hue} 80% {96 - depth * snippet.strength:.0f}%);color:#000"
    if not snippet.caption:
        return f'<mark style="{style}">{text}</mark>'
    caption = (
        f'<small style="font-weight:600;margin-left:.5em;white-space:nowrap">{html.escape(snippet.caption)}</small>'
    )
    return f'<mark style="{style};border-radius:.3em;padding:.15em .3em">{text}{caption}</mark>'


def page_opening(title: str, style: str = "") -> str:
    return f"""<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{html.escape(title)}</title>
<style>body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }}{style}</style>
"""
