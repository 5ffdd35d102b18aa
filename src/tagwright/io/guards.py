"""An output never replaces an input, and is no more readable than what it was made from or what it replaces."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tagwright.errors import TagwrightError
from tagwright.io.files import STANDARD_INPUT, STANDARD_OUTPUT, Source, visible_files

_OWNER, _GROUP, _OTHERS = 0o700, 0o070, 0o007


def _status(path: Source) -> os.stat_result | None:
    """Of a file or a folder, also one that a standard stream is redirected to. Pipes and devices have none."""
    with suppress(OSError, ValueError):
        stream = {STANDARD_INPUT: sys.stdin, STANDARD_OUTPUT: sys.stdout}.get(str(path))
        status = os.fstat(stream.fileno()) if stream else Path(path).stat()
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            return status
    return None


def _statuses(paths: Iterable[Source]) -> list[os.stat_result]:
    return [status for status in map(_status, paths) if status]


def check_distinct(output: Source | None, inputs: Iterable[Source | None]) -> None:
    """Refuse an output that is one of the inputs, or lies in a folder that is one. None stands for no path."""
    if output is None:
        return
    written = _status(output)
    folders = [] if output == STANDARD_OUTPUT else _statuses(Path(output).resolve().parents)
    for path in filter(None, inputs):
        read = _status(path)
        if read is None:
            continue
        if written and os.path.samestat(read, written):
            raise TagwrightError("is both input and output; choose another name for the output", path)
        if any(os.path.samestat(read, folder) for folder in folders):
            raise TagwrightError(f"is inside the input folder {path}; choose a place outside it", output)


def file_mode(sources: Iterable[Source | None], output: Source) -> int:
    """For an output with text from these files or folders: whoever may not read one of them gets no access."""
    mode = 0o666
    around_output = Path(output).resolve().parents
    for source in filter(None, sources):
        files = visible_files(Path(source)) if Path(source).is_dir() else []
        for status in _statuses([source, *files]):
            mode &= _allowed(status, stat.S_IRGRP, stat.S_IROTH)
        if not Path(source).exists():  # Standard input lies in no folder.
            continue
        # A folder that others cannot enter hides its files, but one that holds the output too hides that as well.
        folders = {folder for path in files or [Path(source)] for folder in path.resolve().parents}
        for status in _statuses(folders.difference(around_output)):
            mode &= _allowed(status, stat.S_IXGRP, stat.S_IXOTH)
    return mode


def _allowed(status: os.stat_result, group_bit: int, others_bit: int) -> int:
    if status.st_mode & others_bit:
        return _OWNER | _GROUP | _OTHERS
    is_own_group = hasattr(os, "getegid") and status.st_gid == os.getegid()
    if status.st_mode & group_bit and is_own_group:
        return _OWNER | _GROUP
    return _OWNER


def folder_mode(sources: Iterable[Source | None], output: Source) -> int:
    """Whoever may read the files may also enter the folder."""
    mode = file_mode(sources, output)
    return sum(whose for whose in (_OWNER, _GROUP, _OTHERS) if mode & whose)


def inherited_mode(path: Path, allowed: int) -> int | None:
    """The mode of what is there, if anything is, less the rights of its group and of others that are not `allowed`."""
    status = _status(path)
    if status is None:
        return None
    forbidden = (_GROUP | _OTHERS) & ~allowed
    return stat.S_IMODE(status.st_mode) & ~forbidden


def copy_access(old: Path, new: Path) -> None:
    """Give `new` the mode and the group of `old`, if that exists."""
    if not old.exists():
        return
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if status.st_gid != new.stat().st_gid:
        try:
            shutil.chown(new, group=status.st_gid)
        except PermissionError:
            mode &= ~_GROUP  # Those rights were meant for another group.
    new.chmod(mode)
