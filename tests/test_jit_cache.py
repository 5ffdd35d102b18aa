import errno
import os
import random

import numba
import pytest

from tagwright.jit import kernel


def double(number):
    return 2 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A folder that holds `double`, compiled for integers."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert not is_loaded(4)
    return tmp_path


def is_loaded(number):
    """Call `double` as a new process would, and say whether its code came from the cache."""
    compiled = kernel(double)
    assert compiled(number) == 2 * number
    return bool(compiled.stats.cache_hits)


def zero_the_machine_code(data):
    """As a crash can leave a file: the right length, and still a pickle."""
    return data[:300] + bytes(600) + data[900:]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-40], lambda data: random.Random(0).randbytes(len(data)), zero_the_machine_code],
)
def test_a_broken_file_is_compiled_again_and_mended(cache, pattern, damage):
    (path,) = cache.rglob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert not is_loaded(4)
    assert is_loaded(4)


def test_a_full_disk_neither_fails_nor_leaves_the_wrong_code(cache, monkeypatch):
    replace = os.replace

    def with_room_for_the_index_only(source, target):
        if target.endswith(".nbc"):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    next(cache.rglob("*.nbi")).unlink()
    monkeypatch.setattr(os, "replace", with_room_for_the_index_only)
    assert not is_loaded(0.25)
    assert not is_loaded(0.25)  # The new index names the file that holds the code for integers.
