"""A number for each of several sentences, in one of the processor's vectors. For use in kernels only.

                  lane 0       lane 1       ...   lane 7
    load(...)   [ sentence 4 | sentence 0 | ... | sentence 9 ]     one word and tag of each
    * 0.5       [    0.5     |    0.5     | ... |    0.5     ]     a single number goes to every lane
    =           one instruction for all eight, or a few on a processor with narrower vectors

Numba vectorises long loops by itself, but loops over a few tags are too short for that. Lanes have +, -, * and /, and
no lane ever depends on another.

Each public function is an intrinsic. Numba calls it while compiling, with a typing context and the types of the
arguments, and it returns a signature and a function that writes the LLVM instructions.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from tagwright.jit import intrinsic

LANES = 8
Lanes = Any  # What the functions here take and give.
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_EXPONENT_BIAS = 1023  # Of a float64.
_FRACTION_BITS = 52


class _LanesType(types.Type):  # type: ignore[misc]  # Numba's classes are untyped.
    """Numba finds a type's data model and operators by its class, so lanes need one of their own."""


def _data_model(manager: Any, numba_type: Any) -> Any:
    return extending.models.PrimitiveModel(manager, numba_type, _VECTOR)


_LANES = _LanesType("Lanes")
extending.register_model(_LanesType)(_data_model)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    """Lanes as they are, or a number copied into every lane."""
    if numba_type == _LANES:
        return value
    number = context.cast(builder, value, numba_type, types.float64)
    in_lane_zero = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    all_from_lane_zero = ir.VectorType(ir.IntType(32), LANES)(None)
    return builder.shuffle_vector(in_lane_zero, in_lane_zero, all_from_lane_zero)


def _on_vectors(build: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator that calls `build(builder, *vectors)`, with each argument as a vector."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed_values = zip(values, signature.args, strict=True)
        vectors = [_as_vector(context, builder, value, numba_type) for value, numba_type in typed_values]
        return build(builder, *vectors)

    return generate


def _call_llvm(builder: Any, name: str, result_type: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result_type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A pointer to the vector `array[row, column]`. Those are the first three of `values`."""
    array_type = signature.args[0]
    array = context.make_array(array_type)(context, builder, values[0])
    indices = [values[1], values[2], context.get_constant(types.intp, 0)]
    lane_zero = cgutils.get_item_pointer(
        context, builder, array_type, array, indices, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(lane_zero, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column]`, of a float64 array whose third and last axis is the lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _LANES(array, types.intp, types.intp), generate


@intrinsic
def store(_: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    """`array[row, column] = value`"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _as_vector(context, builder, values[3], value)
        builder.store(vector, _address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, types.intp, value), generate


@intrinsic
def everywhere(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _LANES(number), _on_vectors(lambda builder, vector: vector)


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    def build(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", first, second), first, second)

    return _LANES(left, right), _on_vectors(build)


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    def build(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", first, second), first, second)

    return _LANES(left, right), _on_vectors(build)


@intrinsic
def any_above(_: Any, left: Any, right: Any) -> Any:
    """Whether `left > right` in any lane."""

    def build(builder: Any, first: Any, second: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", first, second), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(left, right), _on_vectors(build)


@intrinsic
def rounded(_: Any, lanes: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        return _call_llvm(builder, f"rint.v{LANES}f64", _VECTOR, vector)

    return _LANES(lanes), _on_vectors(build)


@intrinsic
def two_to(_: Any, powers: Any) -> Any:
    """For whole powers from -1022 to 1023, which go straight into the exponent's bits. -1023 gives zero."""

    def build(builder: Any, vector: Any) -> Any:
        int32s = ir.VectorType(ir.IntType(32), LANES)
        int64s = ir.VectorType(ir.IntType(64), LANES)
        exponents = builder.add(builder.fptosi(vector, int32s), int32s([_EXPONENT_BIAS] * LANES))
        bits = builder.shl(builder.zext(exponents, int64s), int64s([_FRACTION_BITS] * LANES))
        return builder.bitcast(bits, _VECTOR)

    return _LANES(powers), _on_vectors(build)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum across the lanes, as one number."""

    def build(builder: Any, vector: Any) -> Any:
        zero = ir.DoubleType()(0)
        return _call_llvm(builder, f"vector.reduce.fadd.v{LANES}f64", zero.type, zero, vector)

    return types.float64(lanes), _on_vectors(build)


def _define(function: Callable[[Any, Any], Any], instruction: str) -> None:
    """Teach Numba an operator, for lanes on either side or on both."""

    def result_type(left: Any, right: Any) -> Any:
        return _LANES if _LANES in (left, right) else None

    def build(builder: Any, first: Any, second: Any) -> Any:
        # Only fusing is allowed. Free to reorder, the compiler might round two copies of a kernel differently.
        return getattr(builder, instruction)(first, second, flags=["contract"])

    extending.type_callable(function)(lambda typing_context: result_type)
    for arguments in [(_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)]:
        extending.lower_builtin(function, *arguments)(_on_vectors(build))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
