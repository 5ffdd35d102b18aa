"""Scores as text, for a terminal or a log."""

from tagwright.tasks.gold_labels import listed
from tagwright.tasks.scores import LabelTable, Scores

TableRows = list[list[object]]  # A table's rows, of which the first names the columns.

_WIDEST_MATRIX = 20


def report(scores: Scores) -> str:
    lines = []
    for table in scores.tables():
        lines += [*_aligned(label_rows(table)), ""]
    has_matrix = len(scores.confusion_labels()) <= _WIDEST_MATRIX
    confusion = matrix_rows(scores) if has_matrix else commonest_mistakes(scores, _WIDEST_MATRIX)
    lines += [*_aligned(confusion), ""]
    if scores.calibration_error is not None:
        lines.append(f"Expected calibration error: {scores.calibration_error:.3f}")
    return "\n".join([*lines, *conclusions(scores)])


def label_rows(table: LabelTable) -> TableRows:
    rows: TableRows = [[table.title, "precision", "recall", "F1", "gold", "predicted", "correct"]]
    for name, counts in [*table.by_label.items(), ("all", table.overall)]:
        shares = [f"{100 * share:.2f}" for share in (counts.precision, counts.recall, counts.f1)]
        rows.append([name, *shares, counts.gold, counts.predicted, counts.correct])
    return rows


def matrix_rows(scores: Scores) -> TableRows:
    labels, rows = scores.confusion_matrix()
    return [["gold \\ predicted", *labels], *([label, *row] for label, row in zip(labels, rows, strict=True))]


def commonest_mistakes(scores: Scores, most: int) -> TableRows:
    pairs = scores.confusion.most_common()
    mistakes: TableRows = [[gold, predicted, count] for (gold, predicted), count in pairs if gold != predicted]
    return [["gold", "mistaken for", "times"], *mistakes[:most]]


def conclusions(scores: Scores) -> list[str]:
    """Which labels the two sides do not share, and the figures. The headline comes last."""
    lines = []
    if scores.unseen_labels:
        lines.append(f"Counted as missed, because the model lacks these labels: {', '.join(scores.unseen_labels)}")
    if scores.unseen_labels and scores.unmarked_labels:
        lines.append("If the model has other names for them, give evaluate --rename GOLD=MODEL")
    has_second_figure = bool(scores.unmarked_labels and scores.gold and scores.f1_summary())
    if has_second_figure:
        lines.append(f"Counted as wrong, because the gold data lacks these labels: {listed(scores.unmarked_labels)}")
        lines.append(f"On only the gold data's labels ({listed(scores.gold)}): {scores.on_gold_labels.f1_summary()}")

    headline = scores.summary()
    if scores.chosen_labels:
        headline += f", on the chosen labels ({listed(scores.chosen_labels)})"
    elif has_second_figure:
        headline += ", on all labels"
    return [*lines, headline]


def _aligned(rows: TableRows) -> list[str]:
    """With the first column to the left, and the others to the right."""
    cells = [list(map(str, row)) for row in rows]
    first_width, *widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([first.ljust(first_width), *map(str.rjust, rest, widths)]).rstrip() for first, *rest in cells]
