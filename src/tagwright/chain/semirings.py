"""The three arithmetics in which paths are added up. Each use names one by a constant, and is compiled for it."""

import math

import numpy as np

from tagwright.chain.lanes import Lanes, any_above, everywhere, maximum, minimum, rounded, two_to
from tagwright.jit import inlined

# Probabilities are fast. Their logarithms cannot underflow. BEST keeps the best path's score in place of a sum.
PROBABILITIES, LOGARITHMS, BEST = range(3)
_TINY, _LOWEST = 1e-300, -1e300
_LOG_2 = math.log(2)
_EXP_SERIES = tuple(1 / math.factorial(degree) for degree in range(8, -1, -1))
_ATANH_SERIES = tuple(2 / degree for degree in range(19, 0, -2))


@inlined
def _polynomial(value: Lanes, coefficients: tuple[float, ...]) -> Lanes:
    result = everywhere(0)
    for index in range(len(coefficients)):
        result = result * value + coefficients[index]
    return result


@inlined
def exp(value: Lanes) -> Lanes:
    """To nine digits, and twenty times as fast as the C library's, which takes one lane at a time."""
    value = maximum(value, -1023 * _LOG_2)
    power = rounded(value * (1 / _LOG_2))
    return _polynomial(value - power * _LOG_2, _EXP_SERIES) * two_to(power)


@inlined
def _log1p(value: Lanes) -> Lanes:
    """For values from 0 to 1."""
    ratio = value / (2 + value)
    return ratio * _polynomial(ratio * ratio, _ATANH_SERIES)


@inlined
def zero(semiring: int) -> float:
    return 0.0 if semiring == PROBABILITIES else -np.inf


@inlined
def one(semiring: int) -> float:
    return 1.0 if semiring == PROBABILITIES else 0.0


@inlined
def times(left: Lanes, right: Lanes, semiring: int) -> Lanes:
    return left * right if semiring == PROBABILITIES else left + right


@inlined
def plus(left: Lanes, right: Lanes, semiring: int) -> Lanes:
    if semiring == PROBABILITIES:
        return left + right
    low, high = minimum(left, right), maximum(left, right)
    if semiring == BEST or not any_above(low, -np.inf):
        return high
    return high + _log1p(exp(low - maximum(high, _LOWEST)))


@inlined
def inverse(value: Lanes, semiring: int) -> Lanes:
    """Finite even for zero, so that an idle lane stays zero."""
    return 1 / maximum(value, _TINY) if semiring == PROBABILITIES else 0 - maximum(value, _LOWEST)


@inlined
def probability(value: Lanes, semiring: int) -> Lanes:
    if semiring == PROBABILITIES:
        return value
    return exp(value) if any_above(value, -np.inf) else everywhere(0)
