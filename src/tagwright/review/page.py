"""An evaluation as one self-contained page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from tagwright.core.markup import as_html, page_opening
from tagwright.review.mistakes import KINDS, Mistake
from tagwright.tasks.reliability import Reliability
from tagwright.tasks.report import commonest_mistakes, conclusions, label_rows
from tagwright.tasks.scores import Scores

_MOST_SHOWN = 200  # Of each kind.
_WIDEST_MATRIX = 30
_MEANINGS = [
    "gold, but not found",
    "found, but not gold",
    "overlapping, with other ends",
    "in the right place, but mislabelled",
]
_STYLE = """
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .15em .7em; text-align: right; border-bottom: 1px solid #e4e4e4 }
th:first-child { text-align: left }
summary { font-size: 1.1em; font-weight: 600; margin: .6em 0; cursor: pointer }
summary span, .place { color: #666; font-weight: 400 }
svg text { font-size: 12px; fill: #444 }
.wide { overflow-x: auto }
.mistake { display: grid; grid-template-columns: 5.5em 1fr; align-items: baseline; border-top: 1px solid #e4e4e4 }
.mistake p { margin: 0 }
.place { grid-column: 1 / 3; font-size: .8em; overflow-wrap: anywhere; margin-top: .4em }
"""


def evaluation_page(title: str, scores: Scores, mistakes: Iterable[Mistake]) -> Iterator[str]:
    detail = scores.to_dict()
    yield page_opening(title, _STYLE) + f"<h1>{escape(title)}</h1>\n"
    *remarks, headline = map(escape, conclusions(scores))
    yield f"<p><b>{headline}</b></p>\n" + "".join(f"<p>{remark}</p>\n" for remark in remarks)
    yield "<h2>By label</h2>\n" + _table(label_rows("label", detail if "f1" in detail else detail["tokens"]))
    yield "<h2>Confusion</h2>\n"
    labels, rows = detail["confusion"]["labels"], detail["confusion"]["rows"]
    if len(labels) <= _WIDEST_MATRIX:
        matrix = [[label, *row] for label, row in zip(labels, rows, strict=True)]
        yield _table([["gold \\ predicted", *labels], *matrix], is_shaded=True)
    else:
        yield _table(commonest_mistakes(scores, _WIDEST_MATRIX))
    if scores.calibration_error is not None:
        yield f"<h2>Calibration</h2>\n<p>Expected calibration error {scores.calibration_error:.3f}. "
        yield "On the diagonal, scores mean what they say.</p>\n" + _plot(scores.reliability)
    yield "<h2>Errors, the most confident first</h2>\n"
    ranked = sorted(mistakes, key=lambda mistake: -mistake.score)
    for kind, meaning in zip(KINDS, _MEANINGS, strict=True):
        if its := [mistake for mistake in ranked if mistake.kind == kind]:
            shown = f"; the first {_MOST_SHOWN} are shown" * (len(its) > _MOST_SHOWN)
            yield f"<details open><summary>{kind.title()}: {len(its):,} <span>({meaning}{shown})</span></summary>\n"
            for mistake in its[:_MOST_SHOWN]:
                sides = (
                    f"<span>gold</span>{as_html([mistake.gold])}<span>predicted</span>{as_html([mistake.predicted])}"
                )
                yield f'<div class="mistake"><div class="place">{escape(mistake.place)}</div>{sides}</div>\n'
            yield "</details>\n"


def _table(rows: Sequence[Sequence[object]], is_shaded: bool = False) -> str:
    lines = ["".join(f"<th>{escape(str(cell))}</th>" for cell in rows[0])]
    for name, *cells in rows[1:]:
        total = max(1, sum(cell for cell in cells if isinstance(cell, int)))
        shades = [(cell / total) ** 0.5 * 0.6 if is_shaded and isinstance(cell, int) else 0 for cell in cells]
        tags = (f'<td style="background:rgb(60 140 220 / {shade:.2f})">' for shade in shades)
        lines.append(
            f"<th>{escape(str(name))}</th>"
            + "".join(f"{tag}{escape(str(c))}</td>" for tag, c in zip(tags, cells, strict=True))
        )
    return '<div class="wide"><table>' + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table></div>\n"


def _plot(reliability: Reliability) -> str:
    """Drawn by hand, because evaluating must not need Matplotlib. The plot's square is 300 units wide."""
    points = [(round(300 * sums / n), round(300 - 300 * right / n), n) for n, sums, right in reliability.bins if n]
    line = " ".join(f"{x},{y}" for x, y, _ in points)
    parts = [
        '<path d="M0 0h300v300h-300zM0 300L300 0" fill="none" stroke="#bbb"/>',
        f'<polyline points="{line}" fill="none" stroke="#27c" stroke-width="2"/>',
        *(f'<circle cx="{x}" cy="{y}" r="4" fill="#27c"/>' for x, y, _ in points),
        *(f'<text x="{x + 6}" y="{y + 14}">{count}</text>' for x, y, count in points),
        *(f'<text x="{300 * tick}" y="316" text-anchor="middle">{tick}</text>' for tick in (0, 0.5, 1)),
        *(f'<text x="-6" y="{304 - 300 * tick}" text-anchor="end">{tick}</text>' for tick in (0, 0.5, 1)),
        '<text x="150" y="334" text-anchor="middle">mean score (and number of answers)</text>',
        '<text transform="translate(-36 150) rotate(-90)" text-anchor="middle">share that is right</text>',
    ]
    return f'<svg viewBox="-50 -10 400 350" width="400" role="img" aria-label="Calibration">{"".join(parts)}</svg>\n'
