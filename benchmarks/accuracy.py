"""Train presets from the command line, and report test F1, training time and size. Resumable."""

import argparse
import json
import time
from functools import partial
from pathlib import Path
from statistics import fmean

from common import WORK, print_table, remembered, tagwright


def train_and_score(model: Path, test: Path, arguments: list[object]) -> dict[str, float]:
    start = time.perf_counter()
    tagwright("train", *arguments, "-o", model)
    seconds = time.perf_counter() - start
    f1, alone = (
        json.loads(tagwright("evaluate", model, test, "--json", m))["f1"] for m in ("--documents", "--sentences")
    )
    size = sum(path.stat().st_size for path in model.iterdir()) / 1e6
    return {"f1": 100 * f1, "alone": 100 * alone, "seconds": seconds, "megabytes": size}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.txt, dev.txt and test.txt")
    parser.add_argument("--vectors", nargs="+", required=True)
    parser.add_argument("--presets", nargs="+", default=["fast", "accurate"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    options = parser.parse_args()

    train, dev, test = (options.corpus / f"{part}.txt" for part in ("train", "dev", "test"))
    shared = [train, "--dev", dev, *(f"--vectors={source}" for source in options.vectors)]
    rows = []
    for preset in options.presets:
        runs = []
        for seed in options.seeds:
            name, arguments = f"{options.corpus.name}-{preset}-{seed}", [*shared, "--preset", preset, "--seed", seed]
            runs.append(remembered(name, partial(train_and_score, WORK / "models" / name, test, arguments)))
        mean = {key: fmean(run[key] for run in runs) for key in runs[0]}
        each = ", ".join(f"{run['f1']:.2f}" for run in runs)
        times = f"{mean['seconds']:.0f} s"
        rows.append(
            [preset, f"{mean['f1']:.2f} ({each})", f"{mean['alone']:.2f}", times, f"{mean['megabytes']:.1f} MB"]
        )
    print_table(["Preset", "Test F1 (each seed)", "Sentences alone", "Training", "Model"], rows)


if __name__ == "__main__":
    main()
