"""Writing labelled data in another format."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tagwright.core.corpus import Corpus
from tagwright.core.notes import Notes
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import STANDARD_OUTPUT, Source, read_lines, source_named, target_named
from tagwright.io.formats.detection import FORMATS, format_named
from tagwright.io.formats.format import Format
from tagwright.io.guards import check_distinct
from tagwright.text.escaping import printable


def convert_files(
    names: Sequence[str],
    read: Callable[[Sequence[Source]], Corpus],
    to: str,
    output: str,
    scheme: Scheme | None = None,
    other_inputs: Sequence[Source | None] = (),
    task: TaskName | None = None,
) -> Notes:
    """Write what `read` makes of these files in the format `to`, and return its notes. `-` is a standard stream.

    What can be refused without the data is refused before it is read. `other_inputs` must not be overwritten either.
    `task` is that of the data, if it is known already.
    """
    format = format_named(to)
    paths = list(map(source_named, names))
    target = target_named(output)
    check_distinct(target, [*paths, *other_inputs])
    if scheme and not format.writes_tags_of:
        raise TagwrightError(f"--to-scheme has no effect on {to}, which has no tags; leave it out")
    if task:
        _check_writable(task, format)
    corpus = read(paths)
    check_distinct(target, corpus.paths)  # Reading may have taken in files that were not named.
    _check_writable(corpus.task, format)
    corpus = replace(corpus, scheme=_scheme_to_write(corpus, format, scheme))
    try:
        if target == STANDARD_OUTPUT and sys.stdout.isatty():
            _show(corpus, format)
        else:
            format.write(corpus, target)
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end]
        message = f"{around!a} ends in half an emoji, which {to} cannot hold; remove it, or use --to jsonl"
        raise TagwrightError(message, names[0]) from None
    return corpus.notes


def _check_writable(task: TaskName, format: Format) -> None:
    able = sorted(name for name, other in FORMATS.items() if any(kind.task == task for kind in other.writers))
    if format.name not in able:
        raise TagwrightError(f"{task.data} cannot be written as {format.name}; choose from {', '.join(able)}")


def _scheme_to_write(corpus: Corpus, format: Format, asked: Scheme | None) -> Scheme:
    if asked is None:
        return Scheme.PLAIN if corpus.plain else Scheme.IOB2
    if corpus.example_type not in format.writes_tags_of:
        raise TagwrightError(f"--to-scheme has no effect on {corpus.task.data}; leave it out")
    asks_for_plain = asked is Scheme.PLAIN
    if corpus.plain != asks_for_plain:
        raise TagwrightError(
            "spans and plain tags cannot be turned into each other; to read tags otherwise, use --scheme"
        )
    return asked


def _show(corpus: Corpus, format: Format) -> None:
    """On a terminal, with control characters spelled out."""
    if format.suffixes:
        raise TagwrightError(f"{format.name} cannot be shown on a terminal; pass --output")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "converted"
        format.write(corpus, path)
        for line in read_lines(path):
            print(printable(line))
