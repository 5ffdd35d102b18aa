"""Opening what users give."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, cast

from tagwright.errors import TagwrightError

Source = str | PathLike[str]
STANDARD_INPUT = "<stdin>"
# How to open a file, or wrap an open one, whose name ends so.
PACKINGS: dict[str, Callable[[Any, str], Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ARCHIVES = frozenset([".tar", ".tgz", ".7z", ".rar", ".zst"])  # Neither read nor written.
# What file managers drop into any folder that they show.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_BLOCK_BYTES = 1 << 17


def source_named(name: str) -> str:
    return STANDARD_INPUT if name == "-" else name


def suffix_of(path: Source) -> str:
    """That of the content, if the file is packed."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in (".zip", *PACKINGS) else name.suffix


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in LITTER)
    return sorted(path for path in files if not any(part[0] == "." for part in path.relative_to(folder).parts))


def check_exists(path: Source) -> None:
    """Without opening it, which would disturb a named pipe."""
    if path != STANDARD_INPUT and not Path(path).exists():
        raise TagwrightError("there is no such file; check the name", path)


@contextmanager
def open_bytes(path: Source) -> Iterator[io.BufferedIOBase]:
    """A file's content, unpacked if its name says that it is packed."""
    check_exists(path)
    if ARCHIVES.intersection(Path(str(path).lower()).suffixes[-2:]):
        raise TagwrightError("is an archive; unpack it, and give the file or folder that it holds", path)
    suffix = Path(path).suffix.lower()
    try:
        with ExitStack() as stack:
            if path == STANDARD_INPUT:
                yield cast(io.BufferedIOBase, sys.stdin.buffer)
            elif suffix == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
                if len(names) != 1:
                    raise TagwrightError(f"holds {len(names)} files; unzip it and give the one you want", path)
                try:
                    member = stack.enter_context(archive.open(names[0]))
                except RuntimeError as error:  # A password, or a method that Python lacks.
                    raise TagwrightError(f"cannot be unpacked ({error}); unzip it first", path) from error
                yield cast(io.BufferedIOBase, member)
            else:
                file = stack.enter_context(Path(path).open("rb"))
                yield stack.enter_context(PACKINGS[suffix](file, "rb")) if suffix in PACKINGS else file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise TagwrightError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from error


def line_blocks(path: Source, encoding: str | None = None, *, keeps_returns: bool = False) -> Iterator[list[str]]:
    """Lines without their endings, in blocks of as many as have arrived, so that a slow pipe is answered at once."""
    name = encoding or "utf-8"
    try:
        "a".encode(name)
    except LookupError:
        raise TagwrightError(f"{encoding!r} is no encoding; try utf-8, utf-16, cp1252 or latin-1") from None
    remedy = f"is not {name} text; save it as UTF-8, or name its encoding with --encoding"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(name)(), translate=not keeps_returns)
    unfinished: list[str] = []
    count = 0
    with open_bytes(path) as file:
        while True:
            data = file.read1(_BLOCK_BYTES)
            try:
                *lines, rest = decoder.decode(data, final=not data).split("\n")
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                raise TagwrightError(remedy, path, count + before.count(b"\n") + 1) from None
            if not data and not lines and (rest or any(unfinished) or keeps_returns):
                lines, rest = [rest], ""
            if lines:
                lines[0] = "".join([*unfinished, lines[0]]).removeprefix("" if count else "\ufeff")
                if not count and 3 * lines[0].count("\0") > len(lines[0]):  # UTF-16 of ASCII is valid UTF-8.
                    raise TagwrightError(remedy, path, 1)
                unfinished = []
                count += len(lines)
                yield lines
            unfinished.append(rest)
            if not data:
                return


def read_lines(path: Source, encoding: str | None = None) -> Iterator[str]:
    for block in line_blocks(path, encoding):
        yield from block


def read_text(path: Source, encoding: str | None = None) -> str:
    """With its line endings as they are, because offsets count them."""
    return "\n".join(line for block in line_blocks(path, encoding, keeps_returns=True) for line in block)
