"""The three arithmetics in which paths are added up. Each use names one by a constant, and is compiled for it.

                plus                   times   zero   one
PROBABILITIES   a + b                  a * b   0      1      fast, but may underflow
LOGARITHMS      log(exp(a) + exp(b))   a + b   -inf   0      cannot underflow
BEST            max(a, b)              a + b   -inf   0      the best path's score in place of a sum
"""

import math

import numpy as np

from tagwright.chain.lanes import Lanes, any_above, everywhere, maximum, minimum, rounded, two_to
from tagwright.jit import inlined

PROBABILITIES, LOGARITHMS, BEST = range(3)
# Finite stand-ins for zero, as a probability and as a logarithm.
_TINY = 1e-300
_LOWEST = -1e300
_LOG_2 = math.log(2)
# Taylor coefficients, highest degree first.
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
    value = maximum(value, -1023 * _LOG_2)  # From there down, the result is zero.
    power = rounded(value * (1 / _LOG_2))
    return _polynomial(value - power * _LOG_2, _EXP_SERIES) * two_to(power)


@inlined
def _log1p(value: Lanes) -> Lanes:
    """log(1 + value) for values from 0 to 1, as 2 * atanh(value / (2 + value))."""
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
    if semiring == PROBABILITIES:
        return 1 / maximum(value, _TINY)
    return 0 - maximum(value, _LOWEST)  # Lanes have no unary minus.


@inlined
def probability(value: Lanes, semiring: int) -> Lanes:
    if semiring == PROBABILITIES:
        return value
    return exp(value) if any_above(value, -np.inf) else everywhere(0)
