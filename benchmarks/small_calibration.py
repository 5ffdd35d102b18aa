"""How true a classifier's scores, and its estimate of its own accuracy, are after 64 texts.

python benchmarks/small_calibration.py DATA
"""

from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from common import all_remembered, run_options, write_table
from draws import draw

TEXTS = 64
CORPORA = ("SST-2", "TREC")
SEEDS = range(4)


def measure(data: Path, name: str, seed: int) -> dict[str, Any]:
    import tagwright

    drawn = draw(data, name, TEXTS, seed)
    model = tagwright.train(drawn.labelled, threads=1)
    scores = model.evaluate(drawn.test)
    return {
        "estimate": model.info["training"]["dev_score"],
        "accuracy": scores.accuracy,
        "error": scores.calibration_error,
        "dev_error": model.evaluate(drawn.dev).calibration_error,
    }


def main() -> None:
    options = run_options(__doc__).parse_args()
    runs = {f"small-{name}-{seed}": partial(measure, options.data, name, seed) for seed in SEEDS for name in CORPORA}
    results, rows = all_remembered(runs, options), []
    for name in CORPORA:
        each = [results[f"small-{name}-{seed}"] for seed in SEEDS]
        errors = [result["error"] for result in each]
        accuracies = [f"{100 * fmean(result[key] for result in each):.1f}" for key in ("estimate", "accuracy")]
        rows.append([name, *accuracies, f"{fmean(errors):.3f} ({min(errors):.3f} to {max(errors):.3f})"])
    write_table("small-calibration", ["64 texts", "Estimated accuracy", "Test accuracy", "Calibration error"], rows)


if __name__ == "__main__":
    main()
