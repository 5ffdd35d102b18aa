"""The commands, and how their failures reach the user."""

import io
import os
import signal
import sys

import typer

from tagwright import __version__
from tagwright.cli import check, convert, deploy, inspect, predict, shell, train
from tagwright.cli.commands import StrictCommand, ungrouped
from tagwright.errors import TagwrightError
from tagwright.text.escaping import printable

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    train.train,
    predict.predict,
    shell.shell,
    inspect.evaluate,
    inspect.score,
    inspect.info,
    check.check,
    convert.convert,
    convert.select,
    train.distill,
    train.pretrain,
    deploy.serve,
    deploy.push,
):
    app.command(cls=StrictCommand)(ungrouped(command))


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context, version: bool = typer.Option(False, "--version", help="Show the version.")
) -> None:
    """Train taggers and text classifiers on a CPU, and run them fast."""
    if context.invoked_subcommand is None:
        print(f"tagwright {__version__}" if version else context.get_help())


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that unfinished files are removed.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a redirected stream its code page.
            errors = "replace" if stream is sys.stdin else "backslashreplace"
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors=errors)
    try:
        status = app(prog_name="tagwright", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains again as it exits.
        status = 0
    except (TagwrightError, OSError) as error:
        status = _fail(str(error))
    except typer.TyperException as error:
        status = _fail(f"{error.format_message()} See --help.")
    sys.exit(status)


def _fail(message: str) -> int:
    print(f"tagwright: {printable(message)}", file=sys.stderr)
    return 2
