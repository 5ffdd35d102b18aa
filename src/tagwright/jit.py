"""How Numba compiles every kernel."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir

from tagwright.jit_cache import CheckedCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise. Infinities keep their meaning: they stand for illegal paths.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "nnan"}}

# Numba's decorator for a function that writes LLVM instructions, given a type.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No cache folder is writable.
        compiled._cache = CheckedCache(function)  # Where `cache=True` would put Numba's own.
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper that is pasted into its kernels, and so is compiled for any constants that they pass it."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts fetching that element of a flat array and does not wait for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.gep(data, [arguments[1]])
        pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], function_type)
        for_reading, into_every_cache, as_data = int32(0), int32(3), int32(1)
        builder.call(function, [builder.bitcast(address, pointer), for_reading, into_every_cache, as_data])

    return numba.types.void(array, index), generate
