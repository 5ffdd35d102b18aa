"""`tagwright predict`"""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from tagwright.cli.options import (
    Column,
    Encoding,
    Explain,
    Header,
    Holding,
    LoadingOptions,
    ModelOption,
    Threads,
    TokenColumn,
    format_held,
)
from tagwright.cli.terminal import announce_compiling, show_notes, showing_progress
from tagwright.errors import TagwrightError
from tagwright.io.reading import Reading

Output = StrEnum("Output", "jsonl terminal html conll conllu csv tsv parquet")


def predict(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...", help="Text, one document a line; columns; tables; folders. Default: standard input."
        ),
    ] = None,
    model: ModelOption = None,
    text: Annotated[
        list[str] | None, Option("--text", metavar="TEXT", help="In place of files. Twice for a pair.")
    ] = None,
    column: Column = None,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="It appears only once it is whole.")] = "-",
    to: Annotated[
        Output | None, Option(help="Default: by the output's name; colours in a terminal; JSON Lines in a pipe.")
    ] = None,
    holding: Holding = None,
    header: Header = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Give a bad record a null result, and go on.")] = False,
    explain: Explain = False,
    threads: Threads = 1,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    *,
    loading: LoadingOptions,
) -> None:
    """Tag or classify text."""
    from tagwright.io.files import check_exists, check_unpacked, source_named, suffix_of, target_named
    from tagwright.io.guards import check_distinct
    from tagwright.io.inputs import Input
    from tagwright.io.outputs import writing
    from tagwright.predicting.files import FilePrediction
    from tagwright.tasks.loading import load
    from tagwright.tasks.registry import predictor_of

    has_file_options = holding or keep_going or column or token_column is not None or header is not None
    if text and (files or has_file_options):
        raise TagwrightError("--text stands in place of files; leave out the files, and the options for reading them")
    if text and encoding and not loading["rules"]:
        raise TagwrightError("--encoding has no effect on --text; leave it out")
    paths = [] if text else list(map(source_named, files or ["-"]))
    target = target_named(output)
    check_distinct(target, [*paths, loading["rules"], model])
    for path in paths:  # A mistyped name should not wait for the files before it.
        check_exists(path)

    is_terminal = output == "-" and sys.stdout.isatty()
    usual_form = "terminal" if is_terminal else "jsonl"
    form = str(to or _form_named(suffix_of(output)) or usual_form)
    if form == "parquet":
        check_unpacked(output)
        if explain or is_terminal:
            raise TagwrightError("Parquet needs --output, and has no place for --explain")

    announce_compiling()
    opened = load(model, threads=threads, **loading)
    reading = Reading(encoding, token_column, format=format_held(holding), text_columns=column or (), header=header)
    predictor = predictor_of(opened, explains=explain)
    sources = [Input(path, opened.input_reading(reading), is_labelled=False, keeps_going=keep_going) for path in paths]
    prediction = FilePrediction(predictor, form, sources, is_text=holding == "text")

    with showing_progress(not is_terminal and not text) as progress, writing(target, paths) as file:
        done = 0

        def count(records: int) -> None:
            nonlocal done
            done += records
            progress(f"{done:,} records", None)

        prediction.write(text or [], file, count, is_terminal=is_terminal, flushes=output == "-")
    for source in sources:
        show_notes(source.notes)


def _form_named(suffix: str) -> str | None:
    if suffix in (".xlsx", ".xls", ".ods", ".spacy"):
        raise TagwrightError(f"{suffix} files are not written; end the output's name in .csv, .parquet or .jsonl")
    name = suffix.removeprefix(".")
    return name if name in list(Output) else None
