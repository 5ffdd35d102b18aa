"""What a run leaves for its user to read. The reports quote the user's sentences, so no model folder holds them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError
from tagwright.runtime.folder import MANIFEST, RUN_MODEL, check_replaceable
from tagwright.runtime.tagger import Tagger

LOG, RESULTS, PREDICTIONS = "log", "results.txt", "predictions.conll"


class RunFolders(NamedTuple):
    model: Path
    reports: Path
    checkpoint: Path  # The best model so far. It is not `model` while an earlier model is there.

    @classmethod
    def at(cls, output: Source) -> "RunFolders":
        """The model in `output` and the reports in `output.run` or, if `output` is a run's own, beside the model."""
        model = Path(output)
        check_replaceable(model)
        if model.name == RUN_MODEL and model.parent.parent.parent.name == "results":
            return cls(model, model.parent, model)
        reports = model.resolve().with_name(model.resolve().name + ".run")
        reports = model.with_name(reports.name) if model.name == model.resolve().name else reports
        if reports.is_file() or (any(reports.glob("*")) and not _is_our_log(reports / LOG)):
            raise TagwrightError(
                "is where the run's reports go, but holds something else; choose another output", reports
            )
        return cls(model, reports, reports / RUN_MODEL if (model / MANIFEST).exists() else model)


def default_output(preset: str) -> Path:
    """results/<preset>/<timestamp>/model"""
    stamp = datetime.now().astimezone().strftime("%Y%m%d_%H%M%S")
    runs = (Path("results", preset, stamp + (f"_{attempt}" if attempt else "")) for attempt in count())
    return next(run for run in runs if not run.exists()) / RUN_MODEL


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
