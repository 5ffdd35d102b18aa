"""Writing files and folders whole or not at all: under a temporary name, which is changed once they are complete."""

import glob
import os
import shutil
import sys
import time
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from tagwright.errors import TagwrightError
from tagwright.io.files import ARCHIVES, PACKINGS, STANDARD_OUTPUT, Source, is_archive
from tagwright.io.guards import copy_access, file_mode, folder_mode, inherited_mode

_NEW, _OLD = "partial", "previous"  # In the temporary names, so that nobody takes them for the finished thing.
_RENAME_ATTEMPTS = 50
_RENAME_PAUSE = 0.1  # Seconds.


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
            new, mode = stack.enter_context(_output(path, file_mode(sources, path)))
            file = stack.enter_context(open(new, "xb", opener=lambda name, flags: os.open(name, flags, mode)))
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
    with _output(path, folder_mode(sources, path)) as (new, mode):
        new.mkdir(mode, parents=True)
        yield new


def replace_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """For a folder that others may be reading. The new one and its files are on the disk, and as private as the old."""
    with _replacing(path, sets_aside=True) as new:
        new.mkdir(0o700 if path.exists() else 0o777, parents=True)
        for name, data in files.items():
            with (new / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            copy_access(path / name, new / name)
        copy_access(path, new)


def current_folder(path: Path) -> Path:
    """`path` or, between the two renames of `replace_folder` or after a kill there, the folder that was set aside."""
    if path.exists():
        return path
    real = Path(os.path.realpath(path))
    name = glob.escape(real.name)
    if any(real.parent.glob(f"{name}.{_NEW}-*")):
        return next(real.parent.glob(f"{name}.{_OLD}-*"), path)
    return path


@contextmanager
def _output(path: Source, allowed: int) -> Iterator[tuple[Path, int]]:
    """A name to write under, and the mode to create it with. What it replaces keeps its mode, as far as `allowed`."""
    target = Path(path).resolve()
    inherited = inherited_mode(target, allowed)
    try:
        with _replacing(target) as new:
            yield new, allowed if inherited is None else inherited
            if inherited is not None:
                new.chmod(inherited)  # The umask had a say when it was created.
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror or error}", path) from error


@contextmanager
def _replacing(path: Path, *, sets_aside: bool = False) -> Iterator[Path]:
    """A name beside `path`, whose file or folder takes its place at the end. A failure leaves whatever was there.

    One rename replaces a file or an empty folder. No call replaces a full folder on every system, so with
    `sets_aside` it takes two. In between, readers find the old folder with `current_folder`.
    """
    new, old = _beside(path, _NEW), _beside(path, _OLD)
    try:
        yield new
        if sets_aside:
            if path.exists():
                _rename(path, old)
            _rename(new, path)
        else:
            new.replace(path)
    finally:
        if os.path.lexists(old) and not path.exists():
            old.rename(path)
        _remove(new)
        _remove(old)


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f"{path.name}.{role}-{uuid.uuid4().hex[:8]}")


def _rename(source: Path, target: Path) -> None:
    """Windows refuses to rename a folder while a reader has one of its files open."""
    for _ in range(_RENAME_ATTEMPTS if os.name == "nt" else 0):
        try:
            source.rename(target)
            return
        except PermissionError:
            time.sleep(_RENAME_PAUSE)
    source.rename(target)


def _remove(path: Path) -> None:
    """If it is there. A failure here must not hide the one that is being cleaned up after."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
