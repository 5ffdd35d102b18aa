"""A folder for each class, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path

from tagwright.corpus.examples import Document
from tagwright.corpus.files import read_text, visible_files
from tagwright.corpus.formats.format import Format, Input
from tagwright.errors import TagwrightError

_SPLITS = frozenset(["train", "training", "dev", "val", "valid", "validation", "test", "testing"])


def _classes(source: Input) -> list[Path]:
    folders = Path(source.path).iterdir() if source.is_folder else []
    return sorted(folder for folder in folders if folder.is_dir() and not folder.name.startswith((".", "__MACOSX")))


def _read(source: Input) -> Iterator[Document]:
    folders = _classes(source)
    if all(folder.name.lower() in _SPLITS for folder in folders) and folders:
        raise TagwrightError(f"holds parts of a data set, not classes; give one, such as {folders[-1]}", source.path)
    for folder in folders:
        for path in visible_files(folder):
            text = read_text(path, source.reading.encoding).replace("\r\n", "\n").strip()
            yield Document(text=text, labels=[source.label(folder.name, str(path))], place=str(path))


FOLDERS = Format("folders", _classes, _read)
