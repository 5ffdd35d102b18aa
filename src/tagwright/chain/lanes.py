"""A number for each of several sentences, in one of the processor's vectors. For use in kernels only.

Numba vectorises long loops by itself, but loops over a few tags are too short for that. Lanes have +, -, * and /, also
with a plain number, and no lane ever depends on another.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 8
Lanes = Any  # What the functions here take and give.
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
extending.register_model(_LanesType)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR))


def _vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    first = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.float64), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _operation(result: Any, arguments: tuple[Any, ...], build: Callable[..., Any]) -> Any:
    """An intrinsic's signature and code, from `build(builder, *vectors)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *(_vector(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    return result(*arguments), generate


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    indices = [*values[1:3], context.get_constant(types.intp, 0)]
    cell = cgutils.get_item_pointer(
        context, builder, signature.args[0], array, indices, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(cell, _VECTOR.as_pointer())


@_intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column]`, of a float64 array whose third and last axis is the lanes."""
    return _LANES(array, types.intp, types.intp), lambda *call: call[1].load(_address(*call), align=8)


@_intrinsic
def store(_: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(_vector(context, builder, values[3], value), _address(context, builder, signature, values), 8)

    return types.void(array, types.intp, types.intp, value), generate


@_intrinsic
def everywhere(_: Any, number: Any) -> Any:
    return _operation(_LANES, (number,), lambda builder, vector: vector)


@_intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    return _operation(_LANES, (left, right), lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


@_intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    return _operation(_LANES, (left, right), lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))


@_intrinsic
def any_above(_: Any, left: Any, right: Any) -> Any:
    def build(builder: Any, x: Any, y: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", x, y), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return _operation(types.boolean, (left, right), build)


@_intrinsic
def rounded(_: Any, lanes: Any) -> Any:
    return _operation(_LANES, (lanes,), lambda b, x: _call(b, f"rint.v{LANES}f64", _VECTOR, x))


@_intrinsic
def two_to(_: Any, powers: Any) -> Any:
    """For whole powers from -1022 to 1023, which go straight into the exponent's bits. -1023 gives zero."""

    def build(builder: Any, vector: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (32, 64))
        biased = builder.zext(builder.add(builder.fptosi(vector, narrow), narrow([1023] * LANES)), wide)
        return builder.bitcast(builder.shl(biased, wide([52] * LANES)), _VECTOR)

    return _operation(_LANES, (powers,), build)


@_intrinsic
def total(_: Any, lanes: Any) -> Any:
    zero = ir.DoubleType()(0)
    return _operation(
        types.float64, (lanes,), lambda b, x: _call(b, f"vector.reduce.fadd.v{LANES}f64", zero.type, zero, x)
    )


def _define(function: Callable[[Any, Any], Any], instruction: str) -> None:
    @extending.type_callable(function)  # type: ignore[untyped-decorator]
    def result_type(_: Any) -> Any:
        return lambda left, right: _LANES if _LANES in (left, right) else None

    # Free to reorder, the compiler might round two copies of a kernel differently.
    _, generate = _operation(_LANES, (), lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))
    for arguments in [(_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)]:
        extending.lower_builtin(function, *arguments)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
