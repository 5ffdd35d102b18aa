"""`tagwright predict`"""

import io
import sys
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from tagwright.cli.options import Encoding, Threads, TokenColumn
from tagwright.cli.terminal import announce_compiling, printable_lines
from tagwright.errors import TagwrightError


class Input(StrEnum):
    TEXT = "text"
    CONLL = "conll"


class Output(StrEnum):
    JSONL = "jsonl"
    CONLL = "conll"
    HTML = "html"
    TERMINAL = "terminal"


def predict(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Text, one document a line, or column files. Default: standard input."),
    ] = None,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="Default: the built-in English one.")
    ] = None,
    text: Annotated[list[str] | None, Option("--text", metavar="TEXT", help="Tag this in place of files.")] = None,
    to: Annotated[Output | None, Option(help="Default: colours in a terminal, JSON Lines in a pipe.")] = None,
    source: Annotated[Input | None, Option("--from", help="What the files hold, if that is not recognised.")] = None,
    threads: Threads = 1,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
) -> None:
    """Tag text."""
    from tagwright.cli.writers import WRITERS
    from tagwright.corpus.columns import Reading
    from tagwright.corpus.files import STANDARD_INPUT
    from tagwright.runtime.loading import load

    if text and files:
        raise TagwrightError("give either files or --text, not both")
    announce_compiling()
    tagger = load(model, threads=threads)
    is_terminal = sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if is_terminal else "utf-8", errors="backslashreplace")
    writer = WRITERS[to or (Output.TERMINAL if is_terminal else Output.JSONL)](tagger)
    if text:
        parts = writer.framed([writer.texts(text)])
    else:
        paths = [STANDARD_INPUT if name == "-" else name for name in files or ["-"]]
        is_columns = None if source is None else source is Input.CONLL
        parts = writer.files(paths, Reading(encoding, token_column), is_columns)
    for part in parts:
        sys.stdout.write(printable_lines(part) if is_terminal and not writer.is_styled else part)
        sys.stdout.flush()
