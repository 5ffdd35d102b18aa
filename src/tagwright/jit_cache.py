"""Numba's cache of machine code, made safe: what is broken is compiled again, and what cannot be written is not kept.

Numba has no public hook for this, so `tests/test_jit_cache.py` checks that these overrides still take effect.
"""

# Numba's classes are untyped.
# mypy: allow-subclassing-any

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps


class _CheckedFiles(IndexDataCacheFile):
    """Each entry has a checksum, because damaged machine code crashes the process instead of raising an error."""

    def save(self, key: Any, data: Any) -> None:
        content = dumps((self._source_stamp, key, data))
        super().save(key, (zlib.crc32(content), content))

    def load(self, key: Any) -> Any:
        """None if there is no sound entry."""
        try:
            checksum, content = super().load(key)
            if zlib.crc32(content) != checksum:
                return None
            source_stamp, saved_key, data = pickle.loads(content)
        except Exception:  # Unpickling garbage can raise anything.
            return None
        # The index is written first, so after a failed save it points at code for other types or an older source.
        if source_stamp != self._source_stamp or saved_key != key:
            return None
        return data

    def _load_index(self) -> dict[Any, str]:
        try:
            return dict(super()._load_index())
        except Exception:
            return {}


class CheckedCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        source_stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, source_stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # A full disk only means compiling again next time.
            super().save_overload(signature, compiled)
