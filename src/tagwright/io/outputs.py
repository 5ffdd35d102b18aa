"""Writing for users: whole or not at all, never over an input, and no more readable than what it was made from."""

import os
import shutil
import stat
import sys
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from tagwright.errors import TagwrightError
from tagwright.io.files import ARCHIVES, PACKINGS, STANDARD_INPUT, Source, is_archive, visible_files

STANDARD_OUTPUT = "<stdout>"
_OWNER, _GROUP, _OTHERS = 0o700, 0o070, 0o007


def target_named(name: str) -> str:
    return STANDARD_OUTPUT if name == "-" else name


def _status(path: Source) -> os.stat_result | None:
    """Of a file or a folder, also one that a standard stream is redirected to. Pipes and devices have none."""
    with suppress(OSError, ValueError):
        stream = {STANDARD_INPUT: sys.stdin, STANDARD_OUTPUT: sys.stdout}.get(str(path))
        status = os.fstat(stream.fileno()) if stream else Path(path).stat()
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            return status
    return None


def check_distinct(output: Source | None, inputs: Iterable[Source | None]) -> None:
    """Refuse an output that is one of the inputs, or lies in a folder that is one. None stands for no path."""
    if output is None:
        return
    written = _status(output)
    folders = [] if output == STANDARD_OUTPUT else list(filter(None, map(_status, Path(output).resolve().parents)))
    for path in filter(None, inputs):
        if (read := _status(path)) is None:
            continue
        if written and os.path.samestat(read, written):
            raise TagwrightError("is both input and output; choose another name for the output", path)
        if any(os.path.samestat(read, folder) for folder in folders):
            raise TagwrightError(f"is inside the input folder {path}; choose a place outside it", output)


def file_mode(sources: Iterable[Source | None], output: Source) -> int:
    """For an output with text from these files or folders: whoever may not read one of them gets no access."""
    mode, around_output = 0o666, Path(output).resolve().parents
    for source in filter(None, sources):
        files = visible_files(Path(source)) if Path(source).is_dir() else []
        for status in filter(None, map(_status, [source, *files])):
            mode &= _allowed(status, stat.S_IRGRP, stat.S_IROTH)
        # A folder that others cannot enter hides its files, but one that holds the output too hides that as well.
        folders = {folder for path in files or [Path(source)] for folder in path.resolve().parents}
        for status in filter(None, map(_status, folders.difference(around_output) if Path(source).exists() else [])):
            mode &= _allowed(status, stat.S_IXGRP, stat.S_IXOTH)
    return mode


def _allowed(status: os.stat_result, group_bit: int, others_bit: int) -> int:
    if status.st_mode & others_bit:
        return _OWNER | _GROUP | _OTHERS
    is_own_group = hasattr(os, "getegid") and status.st_gid == os.getegid()
    return _OWNER | _GROUP if status.st_mode & group_bit and is_own_group else _OWNER


def _folder_mode(sources: Iterable[Source | None], output: Source) -> int:
    """Whoever may read the files may also enter the folder."""
    mode = file_mode(sources, output)
    return sum(whose for whose in (_OWNER, _GROUP, _OTHERS) if mode & whose)


def beside(path: Path, role: str = "partial") -> Path:
    """A new name next to `path`, which nobody would take for the finished thing."""
    return path.with_name(f"{path.name}.{role}-{uuid.uuid4().hex[:8]}")


@contextmanager
def _replacing(path: Source, allowed: int) -> Iterator[tuple[Path, int]]:
    """A name to write under, and the mode to create it with. What it replaces keeps its mode, as far as `allowed`."""
    target = Path(path).resolve()
    partial = beside(target)
    try:
        earlier = _status(target)
        mode = stat.S_IMODE(earlier.st_mode) & (allowed | ~0o077) if earlier else allowed
        yield partial, mode
        if earlier:
            partial.chmod(mode)
        partial.replace(target)
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror or error}", path) from error
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        elif partial.exists():
            partial.unlink()


@contextmanager
def writing(path: Source, sources: Iterable[Source | None] = ()) -> Iterator[BinaryIO]:
    """A file that gets its name only once it is whole. It is packed if that name says so.

    `sources` are the files and folders that its content comes from.
    """
    suffix = Path(path).suffix.lower()
    if is_archive(path):
        raise TagwrightError(f"cannot be packed that way; end its name in .zip, {', '.join(PACKINGS)}", path)
    with ExitStack() as stack:
        if path == STANDARD_OUTPUT:
            file = sys.stdout.buffer
        elif Path(path).exists() and not Path(path).is_file():  # A device or a pipe must not be replaced.
            file = stack.enter_context(Path(path).open("wb"))
        else:
            partial, mode = stack.enter_context(_replacing(path, file_mode(sources, path)))
            file = stack.enter_context(open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)))
        if suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
            file = cast(BinaryIO, stack.enter_context(archive.open(Path(path).stem, "w", force_zip64=True)))
        elif suffix in PACKINGS:
            file = stack.enter_context(PACKINGS[suffix](file, "wb"))
        yield file


def write_text(parts: Iterable[str], path: Source, sources: Iterable[Source | None] = ()) -> None:
    with writing(path, sources) as file:
        file.writelines(part.encode(errors="backslashreplace") for part in parts)


@contextmanager
def writing_folder(path: Source, sources: Iterable[Source | None] = ()) -> Iterator[Path]:
    """Like `writing`, for a folder that is new or empty."""
    is_packed = Path(path).suffix.lower() in (".zip", *PACKINGS, *ARCHIVES)
    if path == STANDARD_OUTPUT or is_packed or Path(path).is_file() or any(Path(path).glob("*")):
        raise TagwrightError("this format is a folder; name a new or empty one with --output")
    with _replacing(path, _folder_mode(sources, path)) as (partial, mode):
        partial.mkdir(mode, parents=True)
        yield partial
