"""Opening what users give."""

import codecs
import gzip
import io
import shutil
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

from tagwright.errors import TagwrightError

Source = str | PathLike[str]
STANDARD_INPUT = "<stdin>"
STANDARD_OUTPUT = "<stdout>"
# What file managers drop into any folder that they show.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_BLOCK_BYTES = 1 << 17


def source_named(name: str) -> str:
    return STANDARD_INPUT if name == "-" else name


def target_named(name: str) -> str:
    return STANDARD_OUTPUT if name == "-" else name


def check_distinct(output: Source | None, inputs: Iterable[Source]) -> None:
    if (
        output
        and Path(output).is_file()
        and any(Path(path).exists() and Path(path).samefile(output) for path in inputs)
    ):
        raise TagwrightError("is both input and output; choose another name for the output", output)


def suffix_of(path: Source) -> str:
    """That of the content, if the file is packed."""
    return Path(str(path).lower().removesuffix(".gz").removesuffix(".zip")).suffix


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in LITTER)
    return sorted(path for path in files if not any(part[0] == "." for part in path.relative_to(folder).parts))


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


def beside(path: Path, role: str = "partial") -> Path:
    """A new name next to `path`, which nobody would take for the finished thing."""
    return path.with_name(f"{path.name}.{role}-{uuid.uuid4().hex[:8]}")


@contextmanager
def _replacing(path: Source) -> Iterator[Path]:
    partial = beside(target := Path(path).resolve())
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror}", path) from error
    finally:
        shutil.rmtree(partial) if partial.is_dir() else partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Source) -> Iterator[BinaryIO]:
    """A file that gets its name only once it is whole. It is packed if that name ends in .gz."""
    if path == STANDARD_OUTPUT:
        yield sys.stdout.buffer
    elif Path(path).exists() and not Path(path).is_file():  # A device or a pipe must not be replaced.
        with Path(path).open("wb") as file:
            yield file
    else:
        with _replacing(path) as partial, partial.open("wb") as file, ExitStack() as stack:
            is_packed = Path(path).suffix == ".gz"
            yield cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, file))) if is_packed else file


@contextmanager
def writing_folder(path: Source) -> Iterator[Path]:
    """Likewise, for a folder that is new or empty."""
    if path == STANDARD_OUTPUT or Path(path).is_file() or any(Path(path).glob("*")):
        raise TagwrightError("this format is a folder; name a new or empty one with --output")
    with _replacing(path) as partial:
        partial.mkdir(parents=True)
        yield partial
