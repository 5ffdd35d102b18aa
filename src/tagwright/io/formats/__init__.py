"""Reading labelled data, and the table of formats."""

from tagwright.io.formats.corpora import read_corpus
from tagwright.io.formats.detection import FORMATS, format_named

__all__ = ["FORMATS", "format_named", "read_corpus"]
