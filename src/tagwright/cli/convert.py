"""`tagwright convert` and `select`"""

import sys
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import (
    Column,
    DataArgument,
    Encoding,
    Header,
    Holding,
    LoadingOptions,
    ModelOption,
    ReadingOptions,
    Threads,
    format_held,
)
from tagwright.cli.terminal import announce_compiling, show_notes, showing_progress
from tagwright.core.schemes import Scheme
from tagwright.io.reading import Reading

Output = Annotated[str, Option("--output", "-o", metavar="PATH", help="Default: standard output.")]


def convert(
    data: DataArgument,
    to: Annotated[
        str, Option(metavar="FORMAT", help="conll, conllu, doccano, label-studio, prodigy, brat, spacy, jsonl, csv...")
    ],
    output: Output = "-",
    to_scheme: Annotated[Scheme | None, Option(help="How to write tags. Default: iob2.", case_sensitive=False)] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="Write this model's labels for DATA, which is raw text."),
    ] = None,
    *,
    reading: ReadingOptions,
) -> None:
    """Write labelled data in another format, or pre-annotate text for an annotation tool."""
    from tagwright.io.converting import convert_files
    from tagwright.io.data import as_corpus

    if not model:
        show_notes(convert_files(data, lambda paths: as_corpus(paths, reading), to, output, to_scheme))
        return
    from tagwright.review.suggestions import pre_annotated
    from tagwright.tasks.loading import load

    opened = load(model)
    read = partial(pre_annotated, opened, reading=reading)
    show_notes(convert_files(data, read, to, output, to_scheme, other_inputs=[model], task=opened.task))


def select(
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Raw text, one document a line; tables; folders.")],
    number: Annotated[int, Option("--number", "-n", metavar="N", help="How many to choose.")],
    to: Annotated[str, Option(metavar="FORMAT", help="doccano, label-studio, prodigy, brat, csv...")],
    output: Output = "-",
    model: ModelOption = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="DATA", help="What is labelled already, in any known format. Repeatable.")
    ] = None,
    column: Column = None,
    holding: Holding = None,
    header: Header = None,
    encoding: Encoding = None,
    threads: Threads = 1,
    *,
    loading: LoadingOptions,
) -> None:
    """Choose the texts that are most worth labelling, and pre-annotate them for an annotation tool."""
    from tagwright.io.converting import convert_files
    from tagwright.review import selecting
    from tagwright.review.suggestions import labelled_inputs, pre_annotated
    from tagwright.tasks.loading import load

    announce_compiling()
    opened = load(model, threads=threads, **loading)
    reading = Reading(encoding, format=format_held(holding), text_columns=column or (), header=header)
    labelled = labelled_inputs(opened, exclude or [], reading)
    with showing_progress(output != "-" or not sys.stdout.isatty()) as progress:

        def choose(inputs: Iterable[Any]) -> list[Any]:
            progress("Selecting", None)
            return selecting.select(opened, inputs, number, exclude=labelled)

        read = partial(pre_annotated, opened, reading=reading, choose=choose, is_text=holding == "text")
        other_inputs = [model, loading["rules"], *(exclude or [])]
        notes = convert_files(texts, read, to, output, other_inputs=other_inputs, task=opened.task)
    show_notes(notes)
