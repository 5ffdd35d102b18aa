"""Scores as plain text, for a terminal or a log."""

from collections.abc import Sequence
from typing import Any

from tagwright.metrics.scores import Scores

_WIDEST_MATRIX = 20


def align(rows: Sequence[Sequence[object]]) -> list[str]:
    """A table with its first column to the left and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]


def _table(title: str, total: dict[str, Any], labels: dict[str, dict[str, Any]]) -> list[str]:
    rows: list[list[object]] = [[title, "precision", "recall", "F1", "gold", "predicted", "correct"]]
    for name, counts in [*labels.items(), ("all", total)]:
        shares = [f"{100 * counts[key]:.2f}" for key in ("precision", "recall", "f1")]
        rows.append([name, *shares, counts["gold"], counts["predicted"], counts["correct"]])
    return [*align(rows), ""]


def _confusion(scores: Scores, matrix: dict[str, Any]) -> list[str]:
    if len(matrix["labels"]) <= _WIDEST_MATRIX:
        rows = [[label, *row] for label, row in zip(matrix["labels"], matrix["rows"], strict=True)]
        return align([["gold \\ predicted", *matrix["labels"]], *rows])
    mistakes = [(*pair, count) for pair, count in scores.confusion.most_common() if pair[0] != pair[1]]
    return align([("gold", "mistaken for", "tokens"), *mistakes[:_WIDEST_MATRIX]])


def report(scores: Scores) -> str:
    detail = scores.to_dict()
    summary = f"accuracy {100 * scores.accuracy:.2f} on {detail['words']:,} tokens"
    lines = []
    if not scores.plain:
        summary = f"F1 {100 * scores.f1:.2f} ({detail['mode']} mode), {summary}"
        lines += _table("spans", detail, detail["labels"])
    lines += _table("tokens", detail["tokens"], detail["tokens"]["labels"])
    lines += [*_confusion(scores, detail["confusion"]), ""]
    if scores.unseen_labels:
        lines.append(f"Counted as missed, because the model lacks these labels: {', '.join(scores.unseen_labels)}")
    return "\n".join([*lines, summary])
