"""Scores as plain text, for a terminal or a log."""

from collections.abc import Sequence
from typing import Any

from tagwright.tasks.gold_labels import listed
from tagwright.tasks.scores import RoleScores, Scores, TextScores

_WIDEST_MATRIX = 20


def align(rows: Sequence[Sequence[object]]) -> list[str]:
    """A table with its first column to the left and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]


def label_rows(title: str, detail: dict[str, Any]) -> list[list[object]]:
    rows: list[list[object]] = [[title, "precision", "recall", "F1", "gold", "predicted", "correct"]]
    for name, counts in [*detail["labels"].items(), ("all", detail)]:
        shares = [f"{100 * counts[key]:.2f}" for key in ("precision", "recall", "f1")]
        rows.append([name, *shares, counts["gold"], counts["predicted"], counts["correct"]])
    return rows


def commonest_mistakes(scores: Scores, most: int) -> list[Sequence[object]]:
    mistakes = [(*pair, count) for pair, count in scores.confusion.most_common() if pair[0] != pair[1]]
    return [("gold", "mistaken for", "times"), *mistakes[:most]]


def _confusion(scores: Scores, matrix: dict[str, Any]) -> list[str]:
    if len(matrix["labels"]) > _WIDEST_MATRIX:
        return align(commonest_mistakes(scores, _WIDEST_MATRIX))
    rows = [[label, *row] for label, row in zip(matrix["labels"], matrix["rows"], strict=True)]
    return align([["gold \\ predicted", *matrix["labels"]], *rows])


def summary(scores: Scores) -> str:
    line = f"accuracy {100 * scores.accuracy:.2f} on {scores.total:,}"
    if isinstance(scores, TextScores):
        whose = "the likeliest label's " if scores.has_several_labels else ""
        return f"{_f1_of(scores)}, {whose}{line} texts"
    if isinstance(scores, RoleScores):
        return f"F1 {100 * scores.f1:.2f} with predicates given, and {100 * scores.predicates.f1:.2f} at finding them"
    mode = "strict" if scores.strict else "conlleval"
    return f"{line} tokens" if scores.plain else f"F1 {100 * scores.f1:.2f} ({mode} mode), {line} tokens"


def conclusions(scores: Scores) -> list[str]:
    """Which labels the two sides do not share, and the figures. The headline comes last."""
    lines = []
    if scores.unseen_labels:
        lines.append(f"Counted as missed, because the model lacks these labels: {', '.join(scores.unseen_labels)}")
    if scores.unseen_labels and scores.unmarked_labels:
        lines.append("If the model has other names for them, give evaluate --rename GOLD=MODEL")
    scope = f"the chosen labels ({listed(scores.chosen_labels)})" if scores.chosen_labels else "all labels"
    has_f1 = isinstance(scores, TextScores) or not scores.plain
    if has_f1 and scores.unmarked_labels and scores.gold:
        lines.append(f"Counted as wrong, because the gold data lacks these labels: {listed(scores.unmarked_labels)}")
        lines.append(f"On only the gold data's labels ({listed(scores.gold)}): {_f1_of(scores.on_gold_labels)}")
    elif not scores.chosen_labels:
        return [*lines, summary(scores)]
    return [*lines, f"{summary(scores)}, on {scope}"]


def _f1_of(scores: Scores) -> str:
    if not isinstance(scores, TextScores):
        return f"F1 {100 * scores.f1:.2f}"
    macro = f"macro F1 {100 * scores.macro_f1:.2f}"
    return f"{macro}, micro F1 {100 * scores.f1:.2f}" if scores.has_several_labels else macro


def report(scores: Scores) -> str:
    detail, lines = scores.to_dict(), []
    if "f1" in detail:
        lines += [*align(label_rows("labels" if isinstance(scores, TextScores) else "spans", detail)), ""]
    if "tokens" in detail:
        lines += [*align(label_rows("tokens", detail["tokens"])), ""]
    lines += [*_confusion(scores, detail["confusion"]), ""]
    if scores.calibration_error is not None:
        lines.append(f"Expected calibration error: {scores.calibration_error:.3f}")
    return "\n".join([*lines, *conclusions(scores)])
