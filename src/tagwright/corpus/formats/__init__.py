"""Reading labelled data, and the table of formats."""

from tagwright.corpus.formats.corpora import read_corpus
from tagwright.corpus.formats.detection import FORMATS, format_named

__all__ = ["FORMATS", "format_named", "read_corpus"]
