"""`tagwright convert`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tagwright.cli.options import DataArgument, ReadingOptions
from tagwright.cli.terminal import show_notes
from tagwright.core.schemes import Scheme

if TYPE_CHECKING:
    from tagwright.core.corpus import Corpus
    from tagwright.io.files import Source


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
    from tagwright.io.converting import convert_files
    from tagwright.io.data import as_corpus

    def read(paths: "Sequence[Source]") -> "Corpus":
        if not model:
            return as_corpus(paths, reading)
        from tagwright.review.suggestions import pre_annotated
        from tagwright.tasks.loading import load

        return pre_annotated(load(model), paths, reading)

    show_notes(convert_files(data, read, to, output, to_scheme, other_inputs=[model]))
