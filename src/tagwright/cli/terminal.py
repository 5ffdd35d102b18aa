"""What the commands say on standard error: notes, the log and progress."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tagwright.text.escaping import printable, printable_lines

if TYPE_CHECKING:
    from tagwright.core.notes import Notes


def show_notes(notes: "Notes") -> None:
    for line in notes.summary():
        print(printable(line), file=sys.stderr)


def announce_compiling() -> None:
    """Say why the first run after installing takes a while, if anyone is watching."""
    from numba.core import event

    class Once(event.Listener):  # type: ignore[misc]
        is_said = not sys.stderr.isatty()

        def on_start(self, _: object) -> None:
            if not self.is_said:
                self.is_said = True
                print("Compiling for this machine. This happens once.", file=sys.stderr)

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Once())


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable_lines(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def showing_progress(is_wanted: bool = True) -> Iterator[Callable[[str, float | None], None]]:
    """Show the package's log on standard error and, if that is a terminal, a bar. Yields what moves the bar."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    logger, handler = logging.getLogger("tagwright"), _Messages(logging.INFO)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    bar = Progress(
        *("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()),  # The log says what is left.
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not (is_wanted and sys.stderr.isatty()),
    )
    task = bar.add_task("Preparing", total=None)

    def advance(stage: str, share: float | None) -> None:
        bar.update(task, description=stage, completed=share, total=None if share is None else 1)

    try:
        with bar:
            yield advance
    finally:
        logger.removeHandler(handler)
