"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.corpus.formats.delimited import delimited_rows
from tagwright.corpus.outputs import write_text
from tagwright.errors import TagwrightError
from tagwright.runtime.classifier import Classifier
from tagwright.runtime.folder import MANIFEST, RUN_MODEL, check_replaceable
from tagwright.runtime.model import Model

RUNS = Path("results")
LOG, RESULTS, PLOT = "log", "results.txt", "training.png"
TAGS, LABELS = "predictions.conll", "predictions.csv"


class RunFolders(NamedTuple):
    model: Path
    reports: Path
    checkpoint: Path  # The best model so far. It is not `model` while an earlier model is there.

    @classmethod
    def at(cls, output: "Source | RunFolders") -> "RunFolders":
        """The model in `output`, and the reports in `output.run`."""
        if isinstance(output, RunFolders):
            return output
        model = Path(output)
        check_replaceable(model)
        reports = model.resolve().with_name(model.resolve().name + ".run")
        reports = model.with_name(reports.name) if model.name == model.resolve().name else reports
        if reports.is_file() or (any(reports.glob("*")) and not _is_our_log(reports / LOG)):
            raise TagwrightError(
                "is where the run's reports go, but holds something else; choose another output", reports
            )
        return cls(model, reports, reports / RUN_MODEL if (model / MANIFEST).exists() else model)


@contextmanager
def dated_run(preset: str) -> Iterator[RunFolders]:
    """results/<preset>/<timestamp>, with the model inside. It is claimed at once, and removed if it stays empty."""
    stamp = datetime.now().astimezone().strftime("%Y%m%d_%H%M%S")
    for attempt in count():
        run = RUNS / preset / (f"{stamp}_{attempt}" if attempt else stamp)
        with suppress(FileExistsError):
            run.mkdir(parents=True)
            break
        run.parent.mkdir(parents=True, exist_ok=True)  # Raises if a file is in the way.
    try:
        yield RunFolders(run / RUN_MODEL, run, run / RUN_MODEL)
    finally:
        with suppress(OSError):
            os.removedirs(run)


_LOG_TITLE = "Tagwright training log\n"


def _is_our_log(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(_LOG_TITLE.strip().encode())


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """Add what the package logs to the run's `log`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(folder / LOG, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror}", folder) from error
    assert handler.stream is not None
    handler.stream.write(_LOG_TITLE)
    handler.stream.flush()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("tagwright")
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        handler.close()


def write_predictions(model: Model[Any], dev: Corpus, folder: Path) -> None:
    """Each dev example as three rows in `results.txt`, and as columns in a file of predictions."""
    if isinstance(model, Classifier):
        compared = [(d.texts, "|".join(d.labels), "|".join(p.labels), p.score) for d, p in model.compare(dev)]
        rows = [[" ".join(" | ".join(texts).split()), gold, predicted] for texts, gold, predicted, _ in compared]
        header = [*["text", "text_pair"][: 1 + model.is_pair], "label", "predicted", "score"]
        write_text([delimited_rows([header, *([*texts, *rest] for texts, *rest in compared)], ",")], folder / LABELS)
    else:
        tables = [list(zip(c.sentence.words, *c.tags(), strict=True)) for c in model.compare(dev)]  # type: ignore[attr-defined]
        padded = ([[cell.ljust(max(map(len, word))) for cell in word] for word in table] for table in tables)
        rows = [[" ".join(row).rstrip() for row in zip(*table, strict=True)] for table in padded]
        write_text(("".join("\t".join(word) + "\n" for word in table) + "\n" for table in tables), folder / TAGS)
    write_text((f"x : {text}\ny*: {gold}\ny': {predicted}\n\n" for text, gold, predicted in rows), folder / RESULTS)
