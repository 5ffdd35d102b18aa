"""Where a run writes. It never writes over its inputs, and no two runs write to one place."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.io.files import LITTER, Source
from tagwright.io.guards import check_distinct
from tagwright.io.model_folder import MANIFEST, RUN_MODEL, check_replaceable, model_folder, write_model
from tagwright.runs.journals import LOG_TITLE, logging_to, restrict
from tagwright.runs.locks import locked
from tagwright.runs.options import Options
from tagwright.runs.reports import LOG, REPORTS

RUNS = Path("results")
_UNFINISHED = "unfinished"


class RunFolders(NamedTuple):
    model: Path
    reports: Path
    unfinished: Path  # What a run that is stopped goes on from. It is removed at the end.

    @classmethod
    def at(cls, output: "Source | RunFolders") -> "RunFolders":
        """The model in `output`, and the reports in `output.run`."""
        if isinstance(output, RunFolders):
            return output
        model = Path(output)
        check_replaceable(model)
        real = model.resolve()
        named = model if model.name == real.name else real  # A link, or a path that ends in "..", has another name.
        reports = named.with_name(real.name + ".run")
        if reports.exists() and not _holds_only_reports(reports):
            raise TagwrightError(
                "is where the run's reports go, but holds something else; choose another output", reports
            )
        return cls(model, reports, reports / _UNFINISHED)

    def check_inputs(self, inputs: Sequence[Source], options: Options) -> None:
        """Refuse a run that would change one of these files or folders, or one that the options name."""
        inputs = [*inputs, *options.files()]
        if isinstance(options.start_from, str | os.PathLike):
            parent = model_folder(options.start_from)
            if parent.resolve() != self.model.resolve():  # Going on from a model may replace it on purpose.
                inputs.append(parent)
        replaced = [self.model, self.reports / RUN_MODEL, self.unfinished]
        for output in [self.reports, *replaced, *(self.reports / name for name in REPORTS)]:
            check_distinct(output, inputs)
        for path in inputs:
            for folder in replaced:
                if Path(path).resolve().is_relative_to(folder.resolve()):
                    raise TagwrightError(f"is inside {folder}, which the run replaces; choose another place", path)


def _holds_only_reports(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    names = {entry.name for entry in folder.iterdir()}.difference(LITTER)
    log = (folder / LOG).read_bytes() if (folder / LOG).is_file() else None
    if names == {LOG} and log == b"":  # As a full disk leaves it.
        return True
    return not names or (log is not None and log.startswith(LOG_TITLE.encode()))


@contextmanager
def dated_run(preset: str, command: str = "") -> Iterator[RunFolders]:
    """results/<preset>/<timestamp>, with the model inside. It is made at once, and removed if it stays empty.

    It is new each time, so unfinished work is kept beside it, where the same `command` finds it again.
    """
    unfinished = RUNS / preset / f"{_UNFINISHED}-{hashlib.sha256(ascii(command).encode()).hexdigest()[:8]}"
    stamp = datetime.now().astimezone().strftime("%Y%m%d_%H%M%S")
    for attempt in count():
        run = RUNS / preset / (f"{stamp}_{attempt}" if attempt else stamp)
        with suppress(FileExistsError):
            run.mkdir(parents=True)
            break
        run.parent.mkdir(parents=True, exist_ok=True)  # Raises if a file is in the way.
    try:
        yield RunFolders(run / RUN_MODEL, run, unfinished)
    finally:
        with suppress(OSError):
            os.removedirs(run)


class Destination:
    """Folders that one run has to itself. `sources` hold the text that its reports quote."""

    def __init__(self, folders: RunFolders, sources: Sequence[Source]) -> None:
        self.model, self.reports, self.sources = folders.model, folders.reports, sources
        self.unfinished = folders.unfinished
        self.has_earlier_model = (self.model / MANIFEST).exists()
        # Where the best model so far goes. An earlier model is replaced only at the end.
        self.checkpoint = self.reports / RUN_MODEL if self.has_earlier_model else self.model
        self.has_checkpoint = False
        self._is_new_folder = not self.checkpoint.exists()

    def write_checkpoint(self, model: SavedModel) -> None:
        write_model(model, self.checkpoint)
        self.has_checkpoint = True

    def discard_checkpoint(self) -> None:
        if not self.has_checkpoint:
            return
        for file in self.checkpoint.iterdir():
            file.unlink()
        if self._is_new_folder:  # One that the user made keeps its mode for the next run.
            self.checkpoint.rmdir()

    def discard_unfinished(self) -> None:
        shutil.rmtree(self.unfinished, ignore_errors=True)

    def write_final(self, model: SavedModel) -> None:
        write_model(model, self.model)
        self.discard_unfinished()
        if self.has_earlier_model:
            shutil.rmtree(self.checkpoint, ignore_errors=True)


@contextmanager
def claiming(folders: RunFolders, sources: Sequence[Source]) -> Iterator[Destination]:
    """Lock the folders and start the log. The reports' folder becomes as private as the model's."""
    with locked(folders.model, "--output"):
        try:
            folders.reports.mkdir(parents=True, exist_ok=True)
            if folders.model.exists():
                _make_as_private(folders.reports, folders.model)
        except OSError as error:
            raise TagwrightError(f"cannot be written: {error.strerror}", folders.reports) from error
        with logging_to(folders.reports / LOG, sources):
            yield Destination(folders, sources)


def _make_as_private(folder: Path, example: Path) -> None:
    status = example.stat()
    is_same_group = folder.stat().st_gid == status.st_gid
    restrict(folder, status.st_mode if is_same_group else status.st_mode & ~stat.S_IRWXG)
