"""Files that grow while a run goes on, and quote the user's text: the log, and a teacher's labels."""

import logging
import os
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.guards import file_mode
from tagwright.text.escaping import printable_lines

LOG_TITLE = "Tagwright training log"


def restrict(path: Path, allowed: int) -> None:
    """Take from the group and from others the rights that the mode `allowed` does not give them."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if excess := mode & ~allowed & (stat.S_IRWXG | stat.S_IRWXO):
        path.chmod(mode - excess)


def append(text: str, path: Path, mode: int) -> None:
    """The file is closed each time, so that a full disk shows at once and a kill loses nothing."""
    try:
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            restrict(path, mode)
            file.write(text.encode(errors="backslashreplace"))
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror}", path) from error


class _LogFile(logging.Handler):
    """Unlike `logging.FileHandler`, it raises its errors instead of printing a traceback for each message."""

    def __init__(self, path: Path, mode: int) -> None:
        super().__init__()
        self._path, self._mode, self._thread = path, mode, threading.get_ident()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        if threading.get_ident() == self._thread:  # Another thread's messages are about another run.
            append(printable_lines(self.format(record)) + "\n", self._path, self._mode)


@contextmanager
def logging_to(path: Path, sources: Sequence[Source]) -> Iterator[None]:
    """Add what the package logs to a file that is no more readable than `sources`."""
    mode = file_mode(sources, path)
    append(LOG_TITLE + "\n", path, mode)
    logger, handler = logging.getLogger("tagwright"), _LogFile(path, mode)
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
