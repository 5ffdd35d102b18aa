"""Keeping a network's training on disk as it goes, so that the same command can go on after a stop."""

import logging
import pickle
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.model_folder import write_model
from tagwright.io.outputs import writing
from tagwright.runs.history import History
from tagwright.tasks.loading import read_model
from tagwright.training.loop import Loop

log = logging.getLogger(__name__)

LEAST_PAUSE = 10.0  # Seconds between two saves. A shorter training saves nothing.
_WORK_PER_SAVING = 40  # So many times as long as the last save took lie before the next.


class Bookmark:
    """`folder` is named after all that decides how this training goes, so nothing stale is ever found there."""

    def __init__(self, folder: Path, sources: Sequence[Source]) -> None:
        self._state_file, self._best_folder, self._sources = folder / "state.pt", folder / "best", sources
        self._due = time.monotonic() + LEAST_PAUSE
        self._saved_best: SavedModel | None = None

    def restore(self, loop: Loop) -> tuple[History, SavedModel | None] | None:
        """Put the loop where it was. Returns the history and the best model so far, if there was an earlier try."""
        if not self._state_file.exists():
            return None
        try:
            state = torch.load(self._state_file, map_location="cpu", weights_only=True)
            self._saved_best = read_model(self._best_folder) if state["has_best"] else None
        except (TagwrightError, pickle.UnpicklingError, RuntimeError, EOFError, OSError):
            log.warning("What an earlier try left in %s is damaged, so this starts anew.", self._state_file.parent)
            return None
        if state["loop"]:
            loop.restore(state["loop"])
        else:
            loop.skip_to_end()
        log.info("Going on from where an earlier try stopped.")
        return History(**state["history"]), self._saved_best

    def save_if_due(self, loop: Loop, history: History, best: SavedModel | None) -> None:
        if time.monotonic() >= self._due:
            self._save(loop.state(), history, best)

    def save_end(self, history: History, best: SavedModel) -> None:
        """For a later stage of the run may be stopped."""
        if self._state_file.exists():
            self._save(None, history, best)

    def _save(self, loop_state: dict[str, Any] | None, history: History, best: SavedModel | None) -> None:
        start = time.monotonic()
        self._state_file.parent.mkdir(parents=True, exist_ok=True)
        if best is not None and best is not self._saved_best:
            write_model(best, self._best_folder)
            self._saved_best = best
        with writing(self._state_file, self._sources) as file:
            torch.save({"loop": loop_state, "history": asdict(history), "has_best": best is not None}, file)
        end = time.monotonic()
        self._due = end + max(LEAST_PAUSE, _WORK_PER_SAVING * (end - start))
