"""What the benchmarks share: a work folder, the peers' own environment, and tables."""

import argparse
import json
import multiprocessing
import os
import re
import subprocess
import sys
import time
import timeit
import venv
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
WORK = HERE / ".work"
RESULTS, MODELS = WORK / "results", WORK / "models"
RESULTS.mkdir(parents=True, exist_ok=True)
PEERS = ["spacy~=3.8.0", "python-crfsuite~=0.9.12", "fasttext~=0.9.3"]
ONE_THREAD = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def peer_python() -> Path:
    """The interpreter of an environment that holds spaCy, CRFsuite and fastText. It is made on first use."""
    folder = WORK / "peers"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (done := folder / "complete").exists() or done.read_text() != str(PEERS):
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS], check=True)
        done.write_text(str(PEERS))
    return python


def run_json(*command: object, stdin: object = None) -> Any:
    """Run a command on one thread, and read its answer."""
    text = subprocess.check_output(list(map(str, command)), input=json.dumps(stdin), text=True, env=ONE_THREAD)
    return json.loads(text)


def tagwright(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "tagwright", *map(str, arguments)], text=True)


def remembered(name: str, measure: Callable[[], Any]) -> Any:
    """A result that is measured once, so that an interrupted benchmark goes on where it stopped."""
    path = RESULTS / f"{name}.json"
    if not path.exists():
        result = measure()
        path.write_text(json.dumps(result))
        print(f"Measured {name}", file=sys.stderr, flush=True)
    return json.loads(path.read_text())


def run_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--only", metavar="PATTERN", help="make the runs whose names match, and write no table")
    parser.add_argument("--jobs", type=int, default=1, help="how many runs to make at once, each on one thread")
    parser.add_argument("--device", default="cpu")
    parser.set_defaults(alone=False)  # Whether each run needs a process of its own, to measure its memory.
    return parser


def all_remembered(runs: dict[str, Callable[[], Any]], options: argparse.Namespace) -> dict[str, Any]:
    """The results of the runs that `run_options` choose. With --only, the program ends here."""
    names = [name for name in runs if re.search(options.only or "", name)]
    os.environ |= ONE_THREAD
    with ProcessPoolExecutor(
        options.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1 if options.alone else None
    ) as pool:
        results = dict(zip(names, pool.map(remembered, names, map(runs.get, names)), strict=True))
    return sys.exit() if options.only else results


def timed_training(data: Any, dev: Any, **options: Any) -> tuple[Any, dict[str, Any]]:
    """A model, and the seconds that it took: the processor's, which other runs do not add to, or a GPU's clock's."""
    from tagwright import train

    device = options.get("device", "cpu")
    clock = time.process_time if device == "cpu" else time.perf_counter
    start = clock()
    model = train(data, dev, threads=1, **{"seed": 1} | options)
    return model, {"seconds": clock() - start, "device": device, "dev": model.info["training"].get("dev_score")}


def best_rate(work: Callable[[], object], amount: float, rounds: int = 3) -> float:
    """`amount` over the least time that the work takes."""
    return amount / min(timeit.repeat(work, "import gc; gc.enable()", number=1, repeat=rounds))


def corpus_file(path: Path) -> Path:
    """Or its packed copy."""
    return path if path.exists() else path.with_name(path.name + ".gz")


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(table(header, rows), end="")


def write_table(name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table, and put it in place of the one that follows `<!-- name -->` in the manual."""
    print(text := table(header, rows))
    for page in (HERE.parent / "docs").glob("*.md"):
        content = page.read_text(encoding="utf-8")
        page.write_text(re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda old: old[1] + text, content), encoding="utf-8")
