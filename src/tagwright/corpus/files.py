"""Opening what users give."""

import codecs
import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import cast

from tagwright.errors import TagwrightError

Source = str | PathLike[str]
STANDARD_INPUT = "<stdin>"
_BLOCK_BYTES = 1 << 17


def check_exists(path: Source) -> None:
    """Without opening it, which would disturb a named pipe."""
    if path != STANDARD_INPUT and not Path(path).exists():
        raise TagwrightError("there is no such file; check the name", path)


@contextmanager
def open_bytes(path: Source) -> Iterator[io.BufferedIOBase]:
    """A file's content, unpacked if its name ends in .gz or .zip."""
    check_exists(path)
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
            elif suffix == ".gz":
                yield stack.enter_context(gzip.open(path))
            else:
                yield stack.enter_context(Path(path).open("rb"))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise TagwrightError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from error


def line_blocks(path: Source, encoding: str | None = None) -> Iterator[list[str]]:
    """Lines without their endings, in blocks of as many as have arrived, so that a slow pipe is answered at once."""
    name = encoding or "utf-8"
    try:
        "a".encode(name)
    except LookupError:
        raise TagwrightError(f"{encoding!r} is no encoding; try utf-8, utf-16, cp1252 or latin-1") from None
    remedy = f"is not {name} text; save it as UTF-8, or name its encoding with --encoding"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(name)(), translate=True)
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
            if not data and not lines and (rest or any(unfinished)):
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
