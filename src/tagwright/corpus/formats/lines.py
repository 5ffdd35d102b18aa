"""One labelled text a line: with fastText's `__label__` marks, or after one word that is its label."""

import re
from collections.abc import Iterator

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.files import Source
from tagwright.corpus.formats.format import Format, Input
from tagwright.corpus.outputs import write_text
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError

_PREFIX = "__label__"
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S+)\s*")


def _lines(source: Input) -> Iterator[tuple[str, str]]:
    lines = (line.removeprefix("\ufeff").strip() for line in source.lines())
    return ((f"{source.path}:{number}", line) for number, line in enumerate(lines, 1) if line)


def _unquoted(line: str) -> str:
    """Written as one column of a CSV file, a line with a comma or a quote comes in quotes."""
    return line[1:-1].replace('""', '"') if line.startswith(f'"{_PREFIX}') and line.endswith('"') else line


def _fits_fasttext(source: Input) -> bool:
    """A comma straight after the label, and then more, is a CSV file's."""
    marks = filter(None, map(_LABEL.search, map(_unquoted, source.head)))
    return 2 * sum("," not in mark[1].rstrip(",") for mark in marks) > sum(map(bool, map(str.strip, source.head)))


def _read_fasttext(source: Input) -> Iterator[Document]:
    for place, given in _lines(source):
        line = _unquoted(given)
        labels = dict.fromkeys(source.label(label.rstrip(","), place) for label in _LABEL.findall(line))
        yield Document(text=_LABEL.sub("", line).rstrip(), labels=list(labels), place=place)


def _write_fasttext(corpus: Corpus, path: Source) -> None:
    """The format has no way to keep a space in a label, or a line break in a text."""
    lines = (
        [*(_PREFIX + label.replace(" ", "_") for label in document.labels), *(document.text or "").split()]
        for document in corpus.documents
    )
    write_text((" ".join(words) + "\n" for words in lines), path)


def _read_label_first(source: Input) -> list[Document]:
    documents = []
    for place, line in _lines(source):
        label, *text = line.split(None, 1)
        documents.append(Document(text="".join(text), labels=[source.label(label, place)], place=place))
    labels = {document.labels[0] for document in documents}
    if not source.reading.format and len(labels) > max(2, len(documents) / 4):
        remedy = "give one word and its tag a line, or a label and a text a line, or name the format with --format"
        raise TagwrightError(f"holds no labels that can be recognised; {remedy}", source.path)
    return documents


FASTTEXT = Format("fasttext", _fits_fasttext, _read_fasttext, _write_fasttext, holds=(Task.CLASSIFY,))
LABEL_FIRST = Format("label-first", lambda source: not source.is_folder, _read_label_first)
