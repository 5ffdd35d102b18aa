"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError
from tagwright.runtime.folder import MANIFEST, RUN_MODEL, check_replaceable
from tagwright.runtime.tagger import Tagger
from tagwright.training.presets import preset_named

RUNS = Path("results")
LOG, RESULTS, PREDICTIONS = "log", "results.txt", "predictions.conll"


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
        run = RUNS / preset_named(preset).name / (f"{stamp}_{attempt}" if attempt else stamp)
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


def write_predictions(tagger: Tagger, dev: Corpus, folder: Path) -> None:
    """Each dev sentence as three aligned rows in `results.txt`, and as columns in `predictions.conll`."""
    results, predictions = [], []
    for sentence in tagger.compare(dev):
        columns = list(zip(*sentence, strict=True))
        widths = [max(map(len, column)) for column in columns]
        for title, row in zip(["x :", "y*:", "y':"], sentence, strict=True):
            results.append(" ".join([title, *map(str.ljust, row, widths)]).rstrip())
        results.append("")
        predictions += [*map("\t".join, columns), ""]
    for name, lines in [(RESULTS, results), (PREDICTIONS, predictions)]:
        try:
            (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise TagwrightError(f"cannot be written: {error.strerror}", folder / name) from error
