"""`tagwright predict`"""

import sys
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain
from typing import Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import Encoding, Explain, LoadingOptions, ModelOption, Threads, TokenColumn
from tagwright.cli.terminal import announce_compiling, printable_lines, showing_progress
from tagwright.corpus.reading import Reading, Task
from tagwright.errors import TagwrightError

Input = StrEnum("Input", "text conll csv tsv jsonl parquet")
Output = StrEnum("Output", "jsonl terminal html conll conllu csv tsv parquet")
_TABLES = ("csv", "tsv", "parquet")


def predict(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Text, one document a line; column files; tables. Default: standard input."),
    ] = None,
    model: ModelOption = None,
    text: Annotated[
        list[str] | None, Option("--text", metavar="TEXT", help="In place of files. Twice for a pair.")
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The texts' column in CSV, JSON Lines or Parquet. Twice for pairs."),
    ] = None,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="It appears only once it is whole.")] = "-",
    to: Annotated[
        Output | None, Option(help="Default: by the output's name; colours in a terminal; JSON Lines in a pipe.")
    ] = None,
    source: Annotated[Input | None, Option("--from", help="What the files hold, if that is not recognised.")] = None,
    explain: Explain = False,
    threads: Threads = 1,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    *,
    loading: LoadingOptions,
) -> None:
    """Tag or classify text."""
    from tagwright.cli import streams
    from tagwright.cli.writers import WRITERS, Predictor
    from tagwright.corpus.files import check_exists, source_named, suffix_of
    from tagwright.corpus.outputs import check_distinct, target_named, writing
    from tagwright.runtime.loading import load

    if text and files:
        raise TagwrightError("give either files or --text, not both")
    paths = [] if text else list(map(source_named, files or ["-"]))
    check_distinct(output, paths)
    for path in paths:  # A mistyped name should not wait for the files before it.
        check_exists(path)
    is_terminal = output == "-" and sys.stdout.isatty()
    named = suffix_of(output)[1:]
    form = str(to or (named if named in list(Output) else "terminal" if is_terminal else "jsonl"))
    reading = Reading(encoding, token_column, text_columns=column or ())
    kinds = [streams.table_kind(path, reading, source) for path in paths]
    if form in _TABLES and not (len(kinds) == 1 and kinds[0]):
        raise TagwrightError(
            f"{form} is written for one input table at a time; name it and its --column, or use --to jsonl"
        )
    if form == "parquet" and (explain or is_terminal):
        raise TagwrightError("Parquet needs --output, and has no place for --explain")
    announce_compiling()
    predictor = Predictor(load(model, threads=threads, **loading), explain)
    writer, done = WRITERS.get(form, WRITERS["jsonl"])(predictor), 0

    with showing_progress(not is_terminal and not text) as progress, writing(target_named(output)) as file:

        def count(records: int) -> None:
            nonlocal done
            done += records
            progress(f"{done:,} records", None)

        def parts(path: str, kind: str | None) -> Iterator[str]:
            if kind is None:
                return streams.from_lines(path, reading, source, writer, count)
            return streams.from_rows(streams.Rows(path, reading, kind, predictor), form, writer, count)

        if form == "parquet":
            streams.write_parquet(
                streams.Rows(paths[0], reading, str(kinds[0]), predictor), predictor.model, file, count
            )
            return
        given = [writer.texts(_inputs(text, predictor.model.task))] if text else []
        for part in chain([writer.opening], given, chain.from_iterable(map(parts, paths, kinds))):
            shown = printable_lines(part) if is_terminal and not writer.is_styled else part
            file.write(shown.encode(sys.stdout.encoding if is_terminal else "utf-8", "backslashreplace"))
            if output == "-":
                file.flush()


def _inputs(texts: list[str], task: Task) -> list[Any]:
    if task is Task.PAIR and len(texts) % 2:
        raise TagwrightError("this model classifies pairs; give --text twice")
    return list(zip(texts[::2], texts[1::2], strict=True)) if task is Task.PAIR else texts
