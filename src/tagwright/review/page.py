"""An evaluation as one self-contained page."""

from collections.abc import Iterable, Iterator
from html import escape

from tagwright.core.markup import as_html, page_opening
from tagwright.review.report import TableRows, commonest_mistakes, conclusions, label_rows, matrix_rows
from tagwright.tasks.reliability import Reliability
from tagwright.tasks.review import Mistake, MistakeKind
from tagwright.tasks.scores import Scores

_MOST_SHOWN = 200  # Of each kind.
_WIDEST_MATRIX = 30
_MEANINGS = {
    MistakeKind.MISSED: "gold, but not found",
    MistakeKind.SPURIOUS: "found, but not gold",
    MistakeKind.BOUNDARY: "overlapping, with other ends",
    MistakeKind.TYPE: "in the right place, but mislabelled",
}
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
    yield page_opening(title, _STYLE) + f"<h1>{escape(title)}</h1>\n"
    *remarks, headline = map(escape, conclusions(scores))
    yield f"<p><b>{headline}</b></p>\n"
    yield from (f"<p>{remark}</p>\n" for remark in remarks)

    yield "<h2>By label</h2>\n"
    yield _table(label_rows(scores.tables()[0]._replace(title="label")))

    yield "<h2>Confusion</h2>\n"
    if len(scores.confusion_labels()) <= _WIDEST_MATRIX:
        yield _table(matrix_rows(scores), is_shaded=True)
    else:
        yield _table(commonest_mistakes(scores, _WIDEST_MATRIX))

    if scores.calibration_error is not None:
        yield f"<h2>Calibration</h2>\n<p>Expected calibration error {scores.calibration_error:.3f}. "
        yield "On the diagonal, scores mean what they say.</p>\n" + _plot(scores.reliability)

    yield "<h2>Errors, the most confident first</h2>\n"
    ranked = sorted(mistakes, key=lambda mistake: -mistake.score)
    for kind in MistakeKind:
        if of_kind := [mistake for mistake in ranked if mistake.kind is kind]:
            yield from _mistake_list(kind, of_kind)


def _mistake_list(kind: MistakeKind, mistakes: list[Mistake]) -> Iterator[str]:
    remark = _MEANINGS[kind]
    if len(mistakes) > _MOST_SHOWN:
        remark += f"; the first {_MOST_SHOWN} are shown"
    yield f"<details open><summary>{kind.title()}: {len(mistakes):,} <span>({remark})</span></summary>\n"
    for mistake in mistakes[:_MOST_SHOWN]:
        sides = f"<span>gold</span>{as_html([mistake.gold])}<span>predicted</span>{as_html([mistake.predicted])}"
        yield f'<div class="mistake"><div class="place">{escape(mistake.place)}</div>{sides}</div>\n'
    yield "</details>\n"


def _table(rows: TableRows, is_shaded: bool = False) -> str:
    """If it is shaded, a cell is the darker the more it has of its row's total."""
    lines = ["".join(f"<th>{escape(str(cell))}</th>" for cell in rows[0])]
    for name, *cells in rows[1:]:
        total = max(1, sum(cell for cell in cells if isinstance(cell, int)))
        line = f"<th>{escape(str(name))}</th>"
        for cell in cells:
            shade = 0.6 * (cell / total) ** 0.5 if is_shaded and isinstance(cell, int) else 0
            line += f'<td style="background:rgb(60 140 220 / {shade:.2f})">{escape(str(cell))}</td>'
        lines.append(line)
    return '<div class="wide"><table>' + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table></div>\n"


def _plot(reliability: Reliability) -> str:
    """Drawn by hand, because evaluating must not need Matplotlib. The plot's square is 300 units wide."""
    points = [
        (round(300 * each.score_sum / each.answers), round(300 - 300 * each.right / each.answers), each.answers)
        for each in reliability.bins
        if each.answers
    ]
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
