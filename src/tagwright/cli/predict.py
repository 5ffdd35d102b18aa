"""`tagwright predict`"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import Encoding, Explain, Header, LoadingOptions, ModelOption, Threads, TokenColumn
from tagwright.cli.terminal import announce_compiling, show_notes, showing_progress
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.reading import Reading
from tagwright.text.escaping import printable_lines

if TYPE_CHECKING:
    from tagwright.io.inputs import Input
    from tagwright.io.unlabelled import Part, Records

Form = StrEnum("Form", "text conll csv tsv jsonl parquet")
Output = StrEnum("Output", "jsonl terminal html conll conllu csv tsv parquet")
_TABLES = ("csv", "tsv", "parquet")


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
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The texts' column in CSV, JSON Lines or Parquet. Twice for pairs."),
    ] = None,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="It appears only once it is whole.")] = "-",
    to: Annotated[
        Output | None, Option(help="Default: by the output's name; colours in a terminal; JSON Lines in a pipe.")
    ] = None,
    holding: Annotated[Form | None, Option("--from", help="What the files hold, if that is not recognised.")] = None,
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
    from tagwright.predicting import streams
    from tagwright.predicting.writers import WRITERS, Predictor
    from tagwright.tasks.loading import load

    reading = Reading(encoding, token_column, text_columns=column or (), header=header)
    if text and (files or holding or keep_going or replace(reading, encoding=None) != Reading()):
        raise TagwrightError("--text stands in place of files; leave out the files, and the options for reading them")
    if text and encoding and not loading["rules"]:
        raise TagwrightError("--encoding has no effect on --text; leave it out")
    paths, target = [] if text else list(map(source_named, files or ["-"])), target_named(output)
    check_distinct(target, [*paths, loading["rules"], model])
    for path in paths:  # A mistyped name should not wait for the files before it.
        check_exists(path)
    is_terminal = output == "-" and sys.stdout.isatty()
    form = str(to or _form_named(suffix_of(output)) or ("terminal" if is_terminal else "jsonl"))
    if form == "parquet":
        check_unpacked(output)
        if explain or is_terminal:
            raise TagwrightError("Parquet needs --output, and has no place for --explain")
    announce_compiling()
    predictor = Predictor(load(model, threads=threads, **loading), explain)
    writer, task, done = WRITERS.get(form, WRITERS["jsonl"])(predictor), predictor.model.task, 0
    named = None if holding in (None, "text") else str(holding)
    reading = replace(reading, format=named, task=task if task.labels_texts else None)
    sources = [Input(path, reading, is_labelled=False, keeps_going=keep_going) for path in paths]
    parts = _parts(sources, holding == "text", writer.takes_lone_words)
    if form in _TABLES:
        parts = iter([table := _one_table(parts, form)])

    with showing_progress(not is_terminal and not text) as progress, writing(target, paths) as file:

        def count(records: int) -> None:
            nonlocal done
            done += records
            progress(f"{done:,} records", None)

        if form == "parquet":
            streams.write_parquet(table, predictor.model, file, count)
        else:
            given = map(writer.texts, predictor.model.batches(_inputs(text or [], task)))
            read = chain.from_iterable(streams.written(part, form, writer, count) for part in parts)
            for piece in map(writer.in_order, chain([writer.opening], given, read)):
                shown = printable_lines(piece) if is_terminal and not writer.is_styled else piece
                file.write(shown.encode(sys.stdout.encoding if is_terminal else "utf-8", "backslashreplace"))
                if output == "-":
                    file.flush()
    for source in sources:
        show_notes(source.notes)


def _form_named(suffix: str) -> str | None:
    if suffix in (".xlsx", ".xls", ".ods", ".spacy"):
        raise TagwrightError(f"{suffix} files are not written; end the output's name in .csv, .parquet or .jsonl")
    return suffix[1:] if suffix[1:] in list(Output) else None


def _parts(sources: "list[Input]", is_text: bool, takes_lone_words: bool) -> "Iterator[Part]":
    """Each is opened in its turn. An option that the first has no use for is refused before anything is written."""
    from tagwright.io.unlabelled import parts_in

    for source in sources:
        for part in parts_in(source, is_text=is_text, takes_lone_words=takes_lone_words):
            if source is sources[0] and (option := source.reading.unused(source.used)):
                option = option.replace("--text-column", "--column")
                raise TagwrightError(
                    f"{option} has no effect on this input; leave it out, or check --from", source.path
                )
            yield part


def _one_table(parts: "Iterator[Part]", form: str) -> "Records":
    from tagwright.io.unlabelled import Records

    table = next(parts, None)
    if not isinstance(table, Records) or next(parts, None):
        raise TagwrightError(
            f"{form} is written for one input table at a time; name it and its --column, or use --to jsonl"
        )
    if not table.rows.is_table:
        raise TagwrightError(
            f"JSON records need not all have the same fields, so {form} could lose some; use --to jsonl"
        )
    return table


def _inputs(texts: list[str], task: TaskName) -> list[Any]:
    if task is TaskName.PAIR and len(texts) % 2:
        raise TagwrightError("this model classifies pairs; give --text twice")
    return list(zip(texts[::2], texts[1::2], strict=True)) if task is TaskName.PAIR else texts
