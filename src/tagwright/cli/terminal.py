"""Writing to a terminal. Users' text stays text: it can neither move the cursor nor set a colour."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagwright.runtime.results import Span

_ESCAPES = {code: repr(chr(code))[1:-1] for code in [*range(0x20), *range(0x7F, 0xA0)] if chr(code) != "\t"}
_COLOURS = (36, 33, 35, 32, 34, 31)


def printable(text: str) -> str:
    return text.translate(_ESCAPES)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def coloured(text: str, spans: Sequence["Span"], labels: Sequence[str]) -> str:
    """The text with each span as [words LABEL score]."""
    parts, at = [], 0
    for span in spans:
        colour = _COLOURS[labels.index(span.label) % len(_COLOURS)]
        note = f"{printable(span.label)} {span.score:.2f}"
        marked = f"\x1b[{colour}m[\x1b[1m{printable_lines(span.text)}\x1b[22m {note}]\x1b[0m"
        parts += [printable_lines(text[at : span.start]), marked]
        at = span.end
    return "".join([*parts, printable_lines(text[at:])])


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
def showing_progress() -> Iterator[Callable[[str, float], None]]:
    """Show the package's log on standard error and, if that is a terminal, a bar. Yields what moves the bar."""
    from rich.console import Console
    from rich.progress import Progress

    logger, handler = logging.getLogger("tagwright"), _Messages(logging.INFO)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not sys.stderr.isatty())
    task = bar.add_task("Preparing", total=None)
    try:
        with bar:
            yield lambda stage, share: bar.update(task, description=stage, completed=share, total=1)
    finally:
        logger.removeHandler(handler)
