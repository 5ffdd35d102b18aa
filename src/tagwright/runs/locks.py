"""Keeping two runs from writing to one place."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tagwright.errors import TagwrightError


@contextmanager
def locked(path: Path, option: str) -> Iterator[None]:
    """`option` is the one that names another place. The system frees the lock if the process is killed."""
    real = path.resolve()
    file = real.with_name(f".{real.name}.tagwright-lock")
    lock = FileLock(file, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise TagwrightError(f"is in use by another run; wait for it, or choose another {option}", path) from None
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror}", path) from error
    try:
        yield
    finally:
        # While it is still held, so that nobody else's lock is removed. On Windows the library removes it.
        with suppress(OSError):
            file.unlink()
        lock.release()
