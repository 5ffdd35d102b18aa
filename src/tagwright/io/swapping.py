"""Replacing a whole folder while others read it.

No call swaps two folders on every system, so it takes two renames. In between, readers use the folder set aside.
"""

import glob
import os
import shutil
import stat
import time
from collections.abc import Mapping
from pathlib import Path

from tagwright.io.outputs import beside

_NEW, _OLD = "partial", "previous"
_RENAME_ATTEMPTS, _RENAME_PAUSE = 50, 0.1


def replace_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """A failure leaves whatever was there. The new folder and its files are as private as the old."""
    new, old = beside(path, _NEW), beside(path, _OLD)
    try:
        new.mkdir(0o700 if path.exists() else 0o777, parents=True)
        for name, data in files.items():
            with (new / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _copy_access(path / name, new / name)
        _copy_access(path, new)
        if path.exists():
            _rename(path, old)
        _rename(new, path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(new, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


def current_folder(path: Path) -> Path:
    """`path` or, between the two renames or after a kill there, the folder that was set aside."""
    if path.exists():
        return path
    real = Path(os.path.realpath(path))
    name = glob.escape(real.name)
    if any(real.parent.glob(f"{name}.{_NEW}-*")):
        return next(real.parent.glob(f"{name}.{_OLD}-*"), path)
    return path


def _copy_access(old: Path, new: Path) -> None:
    if not old.exists():
        return
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if status.st_gid != new.stat().st_gid:
        try:
            shutil.chown(new, group=status.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # Those rights were meant for another group.
    new.chmod(mode)


def _rename(source: Path, target: Path) -> None:
    """Windows refuses to rename a folder while a reader has one of its files open."""
    for _ in range(_RENAME_ATTEMPTS if os.name == "nt" else 0):
        try:
            source.rename(target)
            return
        except PermissionError:
            time.sleep(_RENAME_PAUSE)
    source.rename(target)
