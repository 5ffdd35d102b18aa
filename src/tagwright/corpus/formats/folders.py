"""A folder for each class, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path

from tagwright.corpus.examples import Document
from tagwright.corpus.files import read_text, visible_files
from tagwright.corpus.formats.format import Format, Input


def _classes(source: Input) -> list[Path]:
    folders = Path(source.path).iterdir() if source.is_folder else []
    return sorted(folder for folder in folders if folder.is_dir() and not folder.name.startswith((".", "__MACOSX")))


def _read(source: Input) -> Iterator[Document]:
    for folder in _classes(source):
        for path in visible_files(folder):
            text = read_text(path, source.reading.encoding).replace("\r\n", "\n").strip()
            yield Document(text=text, labels=[source.label(folder.name, str(path))], place=str(path))


FOLDERS = Format("folders", _classes, _read)
