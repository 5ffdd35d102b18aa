"""`tagwright convert`"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tagwright.cli.options import DataArgument, ReadingOptions
from tagwright.cli.terminal import show_notes
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.text.escaping import printable

if TYPE_CHECKING:
    from tagwright.core.corpus import Corpus
    from tagwright.io.formats.format import Format


def convert(
    data: DataArgument,
    to: Annotated[
        str, Option(metavar="FORMAT", help="conll, conllu, doccano, label-studio, prodigy, brat, spacy, jsonl, csv...")
    ],
    output: Annotated[str, Option("--output", "-o", metavar="PATH", help="Default: standard output.")] = "-",
    to_scheme: Annotated[Scheme | None, Option(help="How to write tags. Default: iob2.", case_sensitive=False)] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="Write this model's labels for DATA, which is raw text."),
    ] = None,
    *,
    reading: ReadingOptions,
) -> None:
    """Write labelled data in another format, or pre-annotate text for an annotation tool."""
    from tagwright.io.data import as_corpus
    from tagwright.io.files import source_named
    from tagwright.io.formats import FORMATS, format_named
    from tagwright.io.outputs import check_distinct, target_named

    target, paths = format_named(to), list(map(source_named, data))
    check_distinct(target_named(output), [*paths, model])
    if to_scheme and not target.writes_tags:
        raise TagwrightError(f"--to-scheme has no effect on {to}, which has no tags; leave it out")
    if model:
        from tagwright.review.suggestions import pre_annotated
        from tagwright.tasks.loading import load

        corpus = pre_annotated(load(model), paths, reading)
    else:
        corpus = as_corpus(paths, reading)
    check_distinct(target_named(output), corpus.paths)
    if not target.write or corpus.task not in target.holds:
        able = [format.name for format in FORMATS.values() if format.write and corpus.task in format.holds]
        raise TagwrightError(f"{corpus.task.data} cannot be written as {to}; choose from {', '.join(sorted(able))}")
    if to_scheme and corpus.task is not TaskName.TAG:
        raise TagwrightError(f"--to-scheme has no effect on {corpus.task.data}; leave it out")
    if to_scheme and corpus.plain != (to_scheme is Scheme.PLAIN):
        raise TagwrightError(
            "spans and plain tags cannot be turned into each other; to read tags otherwise, use --scheme"
        )
    corpus = replace(corpus, scheme=to_scheme or (Scheme.PLAIN if corpus.plain else Scheme.IOB2))
    try:
        if output == "-" and sys.stdout.isatty():
            _show(target, corpus)
        else:
            target.write(corpus, target_named(output))
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end]
        message = f"{around!a} ends in half an emoji, which {to} cannot hold; remove it, or use --to jsonl"
        raise TagwrightError(message, data[0]) from None
    show_notes(corpus.notes)


def _show(target: "Format", corpus: "Corpus") -> None:
    """On a terminal, with control characters spelled out."""
    from tagwright.io.files import read_lines

    if target.suffixes or not target.write:
        raise TagwrightError(f"{target.name} cannot be shown on a terminal; pass --output")
    with TemporaryDirectory() as folder:
        target.write(corpus, path := Path(folder) / "converted")
        for line in read_lines(path):
            print(printable(line))
