"""Opening what users give."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, cast

from tagwright.errors import TagwrightError
from tagwright.text.tokeniser import MOST_CHARACTERS

Source = str | PathLike[str]
STANDARD_INPUT = "<stdin>"
STANDARD_OUTPUT = "<stdout>"
# How to open a file, or wrap an open one, whose name ends so.
PACKINGS: dict[str, Callable[[Any, str], Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ARCHIVES = frozenset([".tar", ".tgz", ".7z", ".rar", ".zst"])  # Neither read nor written.
# What file managers drop into any folder that they show.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
# What bytes that do not decode turn into. No valid text has these.
UNDECODABLE = re.compile("[\udc80-\udcff]")
_LINE_END = re.compile("[\r\n]")
_READ_BYTES = 1 << 17


def source_named(name: str) -> str:
    return STANDARD_INPUT if name == "-" else name


def target_named(name: str) -> str:
    return STANDARD_OUTPUT if name == "-" else name


def suffix_of(path: Source) -> str:
    """That of the content, if the file is packed."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in (".zip", *PACKINGS) else name.suffix


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in LITTER)
    hidden = (".", "__MACOSX", "~$")  # The last is Office's lock on an open file.
    return sorted(path for path in files if not any(part.startswith(hidden) for part in path.relative_to(folder).parts))


def check_exists(path: Source) -> None:
    """Without opening it, which would disturb a named pipe."""
    if path != STANDARD_INPUT and not Path(path).exists():
        raise TagwrightError("there is no such file; check the name", path)


def is_archive(path: Source) -> bool:
    return bool(ARCHIVES.intersection(Path(str(path).lower()).suffixes[-2:]))


def check_unpacked(path: Source) -> None:
    if suffix_of(path) != Path(path).suffix.lower():
        raise TagwrightError("Parquet is packed already; end the name in .parquet", path)


@contextmanager
def open_bytes(path: Source) -> Iterator[io.BufferedIOBase]:
    """A file's content, unpacked if its name says that it is packed."""
    check_exists(path)
    if is_archive(path):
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


def text_blocks(
    path: Source, encoding: str | None = None, *, keeps_undecodable: bool = False, is_limited: bool = True
) -> Iterator[str]:
    """Whole lines with their endings, as many as have arrived, so that a slow pipe is answered at once.

    All lines before a fault come before its error. `keeps_undecodable` passes bad bytes on as `UNDECODABLE`.
    """
    name = encoding or "utf-8"
    try:
        "a".encode(name)
    except LookupError:
        raise TagwrightError(f"{encoding!r} is no encoding; try utf-8, utf-16, cp1252 or latin-1") from None
    lines_before = 0
    try:
        for block in _whole_lines(_decoded(path, name), MOST_CHARACTERS if is_limited else sys.maxsize):
            if not lines_before:
                block = block.removeprefix("\ufeff")
                if _seems_utf16(block[:100]):
                    raise UnicodeError
            bad = None if keeps_undecodable or block.isascii() else UNDECODABLE.search(block)
            good = block[: _after_last_line(block[: bad.start()])] if bad else block
            if good:
                yield good
            lines_before += good.count("\n") or good.count("\r")
            if bad:
                raise UnicodeError
    except UnicodeError:
        raise TagwrightError(undecodable(encoding), path, lines_before + 1) from None
    except _LongLineError:
        message = f"this line is longer than the {MOST_CHARACTERS:,} characters allowed; split it"
        raise TagwrightError(message, path, lines_before + 1) from None


def _seems_utf16(start: str) -> bool:
    """ASCII in UTF-16 is valid UTF-8 too, in which every other character is a zero."""
    return start.count("\0") > len(start) / 3


def undecodable(encoding: str | None) -> str:
    return f"is not {encoding or 'utf-8'} text; save it as UTF-8, or name its encoding with --encoding"


class _LongLineError(Exception):
    pass


def _decoded(path: Source, encoding: str) -> Iterator[str]:
    """No piece ends between a CR and its LF."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("surrogateescape"), translate=False)
    with open_bytes(path) as file:
        while data := file.read1(_READ_BYTES):
            yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


def _after_last_line(text: str) -> int:
    return max(text.rfind("\n"), text.rfind("\r")) + 1


def _whole_lines(pieces: Iterator[str], longest: int) -> Iterator[str]:
    unfinished, length = bytearray(), 0  # Many strings would take twice the memory.
    for piece in pieces:
        end = _after_last_line(piece)
        if length + len(piece) > longest and length + len(_LINE_END.split(piece, 1)[0]) > longest:
            raise _LongLineError
        if end:
            block = unfinished.decode(errors="surrogatepass") + piece[:end]
            unfinished, length = bytearray(), 0
            yield block
        unfinished += piece[end:].encode(errors="surrogatepass")
        length += len(piece) - end
    if length:
        yield unfinished.decode(errors="surrogatepass")


def lines_in(block: str) -> list[str]:
    """Without their endings. Unlike `str.splitlines`, it breaks only at CR and LF."""
    if "\r" in block:
        block = block.replace("\r\n", "\n").replace("\r", "\n")
    lines = block.split("\n")
    return lines if lines[-1] else lines[:-1]


def read_lines(path: Source, encoding: str | None = None) -> Iterator[str]:
    for block in text_blocks(path, encoding):
        yield from lines_in(block)


def read_text(path: Source, encoding: str | None = None) -> str:
    """With its line endings as they are, because offsets count them."""
    return "".join(text_blocks(path, encoding))
