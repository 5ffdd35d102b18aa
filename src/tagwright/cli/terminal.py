"""Writing to a terminal. Users' text stays text: it can neither move the cursor nor set a colour."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tagwright.text.escaping import printable, printable_lines

if TYPE_CHECKING:
    from tagwright.core.markup import Line, Piece
    from tagwright.core.notes import Notes

_COLOURS = (36, 33, 35, 32, 34, 31)


def coloured(lines: Iterable["Line"]) -> str:
    """A span looks like [words LABEL score]. Evidence is green for a label and red against it, and bold if strong."""
    from tagwright.core.markup import AGAINST, FOR

    def styled(piece: "Piece") -> str:
        text = printable_lines(piece.text)
        if piece.colour is None:
            return text
        colour = {FOR: 32, AGAINST: 31}.get(piece.colour, _COLOURS[piece.colour % len(_COLOURS)])
        text = f"\x1b[1m{text}\x1b[22m" if piece.strength > 0.5 else text
        return (
            f"\x1b[{colour}m[{text} {printable(piece.note)}]\x1b[0m" if piece.note else f"\x1b[{colour};4m{text}\x1b[0m"
        )

    return "".join("".join(map(styled, line)) + "\n" for line in lines)


def bracketed(line: "Line") -> str:
    return printable("".join(piece.text if piece.colour is None else f"[{piece.text} {piece.note}]" for piece in line))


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
    from rich.progress import Progress

    logger, handler = logging.getLogger("tagwright"), _Messages(logging.INFO)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not (is_wanted and sys.stderr.isatty()),
    )
    task = bar.add_task("Preparing", total=None)
    try:
        with bar:
            yield lambda stage, share: bar.update(
                task, description=stage, completed=share, total=None if share is None else 1
            )
    finally:
        logger.removeHandler(handler)
