"""What the benchmarks share: a work folder, the peers' own environment, and tables."""

import json
import os
import subprocess
import sys
import venv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
WORK = HERE / ".work"
ONE_THREAD = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def peer_python() -> Path:
    """The interpreter of an environment that holds spaCy and CRFsuite. It is made on first use."""
    folder = WORK / "peers"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / "complete").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "spacy~=3.8.0", "python-crfsuite~=0.9.12"], check=True)
        (folder / "complete").touch()
    return python


def run_json(*command: object, stdin: object = None) -> Any:
    """Run a command on one thread, and read its answer."""
    text = subprocess.check_output(list(map(str, command)), input=json.dumps(stdin), text=True, env=ONE_THREAD)
    return json.loads(text)


def tagwright(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "tagwright", *map(str, arguments)], text=True)


def remembered(name: str, measure: Callable[[], Any]) -> Any:
    """A result that is measured once, so that an interrupted benchmark goes on where it stopped."""
    path = WORK / "results" / f"{name}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
