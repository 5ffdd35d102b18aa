"""How Numba compiles every kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise. Infinities keep their meaning: they mark illegal paths.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "nnan"}}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that is pasted into its kernels: a call would count references to each array it is given."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
