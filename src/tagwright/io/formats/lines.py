"""Formats with one example a line."""

from collections.abc import Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, TaggedDocument
from tagwright.io.formats.format import Format, as_text_file
from tagwright.io.inputs import Certainty, Input
from tagwright.io.shapes import inline, lines


def _fasttext_lines(corpus: Corpus[LabelledText]) -> Iterator[str]:
    """The format has no way to keep a space in a label, or a line break in a text."""
    for example in corpus.examples:
        markers = [lines.FASTTEXT_PREFIX + label.replace(" ", "_") for label in example.labels]
        yield " ".join([*markers, *example.text.split()]) + "\n"


def _inline_certainty(source: Input) -> Certainty:
    """In a table, it is a shape of the texts' column."""
    reading = source.reading
    is_table = source.suffix in (".csv", ".tsv") or all("\t" in line for line in source.filled_head)
    is_unwanted = reading.task and not reading.asks_for_tags
    if is_table or is_unwanted or not inline.has_spans(source.filled_head):
        return Certainty.NONE
    may_be_classes = not reading.task and lines.label_first_certainty(source)
    return Certainty.LOOSE if may_be_classes else Certainty.TELLING


def _read_inline(source: Input) -> Corpus[TaggedDocument]:
    return inline.inline_corpus(source.placed_lines(), source)


FASTTEXT = Format(
    "fasttext",
    lines.read_fasttext,
    lines.fasttext_certainty,
    writers={LabelledText: as_text_file(_fasttext_lines)},
    is_text=True,
)


LABEL_FIRST = Format("label-first", lines.read_label_first, lines.label_first_certainty, is_text=True)
TREES = Format("trees", lines.read_trees, lines.tree_certainty, is_text=True)
INLINE = Format("inline", _read_inline, _inline_certainty, is_text=True)
