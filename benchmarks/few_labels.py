"""What raw text is worth beside few labels: the table for 200 labels, and the learning curves. This takes hours.

python benchmarks/few_labels.py DATA
"""

import time
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from common import HERE, MODELS, all_remembered, run_options, write_table
from draws import CORPORA, draw, write_raw

METHODS = {"labels": "Labels alone", "text": "With raw text", "teacher": "With raw text and a transformer teacher"}
TABLE_SIZE = 200
SIZES = {"labels": (50, 200, 1000), "text": (200, 1000), "teacher": (200,)}


def measure(data: Path, name: str, method: str, size: int, threads: int, device: str) -> dict[str, Any]:
    import tagwright

    drawn, folder = draw(data, name, size, seed=0), MODELS / f"few-{name}-{method}-{size}"
    options: dict[str, Any] = {"output": folder, "threads": threads, "device": device}
    if method != "labels":
        options["unlabelled"] = [write_raw(drawn.rest.examples, folder.with_suffix(".txt"))]
    if method == "teacher":
        options["teacher_preset"] = "transformer"
    start = time.process_time()
    model = tagwright.train(drawn.labelled, **options)
    return {"seconds": time.process_time() - start, **drawn.scores(model)}


def plot(results: dict[str, Any]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 3.1), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(CORPORA)), CORPORA, strict=True):
        for (method, title), marker in zip(METHODS.items(), "os*", strict=True):
            scores = [100 * results[f"few-{name}-{method}-{size}"]["test"] for size in SIZES[method]]
            axes.plot(SIZES[method], scores, marker=marker, markersize=11 if marker == "*" else 5, label=title)
        axes.set(title=name, xscale="log", xlabel="labelled examples")
        axes.set_xticks(SIZES["labels"], list(map(str, SIZES["labels"])))
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("test F1 or accuracy")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(HERE.parent / "docs" / "few-labels.png", dpi=100)


def main() -> None:
    parser = run_options(__doc__)
    parser.add_argument("--threads", type=int, default=1, help="for each run")
    options = parser.parse_args()
    runs = {
        f"few-{name}-{method}-{size}": partial(
            measure, options.data, name, method, size, options.threads, options.device
        )
        for method in METHODS
        for size in SIZES[method]
        for name in CORPORA
    }
    results, rows = all_remembered(runs, options), []
    for method, title in METHODS.items():
        scores = [100 * results[f"few-{name}-{method}-{TABLE_SIZE}"]["test"] for name in CORPORA]
        rows.append([title, *(f"{score:.1f}" for score in [*scores, fmean(scores)])])
    write_table("few-labels", ["200 labels", *CORPORA, "Mean"], rows)
    plot(results)


if __name__ == "__main__":
    main()
