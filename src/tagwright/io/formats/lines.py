"""Formats with one example a line."""

from collections.abc import Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.io.formats.format import Format, as_text_file
from tagwright.io.inputs import Evidence, Input
from tagwright.io.shapes import inline, lines


def _fasttext_lines(corpus: Corpus) -> Iterator[str]:
    """The format has no way to keep a space in a label, or a line break in a text."""
    for document in corpus.examples:
        markers = [lines.FASTTEXT_PREFIX + label.replace(" ", "_") for label in document.labels]
        yield " ".join([*markers, *(document.text or "").split()]) + "\n"


def _inline_evidence(source: Input) -> Evidence:
    """In a table, it is a shape of the texts' column."""
    is_table = source.suffix in (".csv", ".tsv") or all("\t" in line for line in source.filled_head)
    if is_table or source.reading.task not in (None, TaskName.TAG) or not inline.has_spans(source.filled_head):
        return Evidence.NONE
    may_be_classes = not source.reading.task and lines.label_first_evidence(source)
    return Evidence.LOOSE if may_be_classes else Evidence.TELLING


def _read_inline(source: Input) -> Corpus:
    return inline.inline_corpus(source.placed_lines(), source)


_write = as_text_file(_fasttext_lines)
FASTTEXT = Format(
    "fasttext", lines.read_fasttext, lines.fasttext_evidence, write=_write, holds=(TaskName.CLASSIFY,), is_text=True
)
LABEL_FIRST = Format("label-first", lines.read_label_first, lines.label_first_evidence, is_text=True)
TREES = Format("trees", lines.read_trees, lines.tree_evidence, is_text=True)
INLINE = Format("inline", _read_inline, _inline_evidence, is_text=True)
