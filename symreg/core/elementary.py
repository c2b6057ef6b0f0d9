"""Powers, logarithms and trigonometry on `Number`, exact in the cases that a student would spot."""

import math
from fractions import Fraction
from functools import lru_cache

from mpmath import libmp

from symreg.core.errors import UndefinedError
from symreg.core.numbers import Approx, Irrational, Number, Surd, approximate, is_exact, is_whole, sign, sqrt
from symreg.core.precision import current_bits

# Past these sizes a power is approximated, or refused, so that 9^9^9^9 takes no time.
_EXACT_POWER_BITS = 20_000
_LARGEST_ARGUMENT_BITS = 40


def _bounded(value: Number) -> Approx:
    near = approximate(value)
    if near.magnitude > _LARGEST_ARGUMENT_BITS:
        raise UndefinedError("it is too large or too small to work out")
    return near


def exp(value: Number) -> Number:
    return Fraction(1) if is_exact(value) and not value else _bounded(value).through("exp")


def ln(value: Number) -> Number:
    if sign(value) <= 0:
        raise UndefinedError("it needs the logarithm of a number that is not positive")
    if value == 1:
        return value - 1
    result = approximate(value).through("log")
    return Approx(result.mpf, result.good + min(0, result.magnitude))


def logarithm(value: Number, base: int) -> Number:
    result = ln(value) * _log_of_e(base, current_bits())
    simple = isinstance(value, Fraction) and 1 in (value.numerator, value.denominator)
    if simple and Fraction(base) ** (whole := round(float(result))) == value:
        return Fraction(whole)
    return result


@lru_cache(maxsize=16)
def _log_of_e(base: int, bits: int) -> Number:
    return 1 / ln(Fraction(base))


def _bit_size(value: Number) -> int:
    if isinstance(value, Surd):
        return _bit_size(value.rational) + _bit_size(value.coefficient) + value.radicand.bit_length()
    return (
        max(value.numerator.bit_length(), value.denominator.bit_length())
        if isinstance(value, Fraction)
        else 0
    )


def _whole_power(base: Number, exponent: int) -> Number:
    if abs(exponent) > 4 and abs(exponent) * _bit_size(base) > _EXACT_POWER_BITS and base not in (0, 1, -1):
        base = approximate(base)
    if not isinstance(base, Irrational):
        return base**exponent
    if isinstance(base, Approx):
        _bounded(Fraction(exponent * (abs(base.magnitude) + 1)))
        return Approx(libmp.mpf_pow_int(base.mpf, exponent, current_bits(), "n"), base.good)
    if exponent <= 0:
        return 1 / _whole_power(base, -exponent) if exponent else Fraction(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Fraction) and exponent.denominator <= 2:
        return _whole_power(base if is_whole(exponent) else sqrt(base), exponent.numerator)
    if not base and sign(exponent) > 0:
        return base
    if sign(base) <= 0:
        raise UndefinedError("it needs a fractional power of a number that is not positive")
    return exp(exponent * ln(base))


def pi() -> Number:
    return Approx(libmp.mpf_pi(current_bits(), "n"))


def circular(name: str, value: Number) -> Number:
    """sin, cos, tan or atan."""
    if is_exact(value) and not value:
        return Fraction(name == "cos")
    if name == "atan":
        return approximate(value).through(name)
    angle = _bounded(value)
    result = angle.through(name)
    # sin(π) is rounding noise: taking the angle away again leaves 0 in that case, and only then.
    return result if result + angle - angle else Approx(libmp.fzero)


def _count(value: Number) -> int:
    if not isinstance(value, Fraction) or not is_whole(value) or not 0 <= value <= 10**6:
        raise UndefinedError("it needs a whole number from 0 to a million")
    return value.numerator


def factorial(value: Number) -> Number:
    return Fraction(math.factorial(_count(value)))


def choose(total: Number, chosen: Number) -> Number:
    return Fraction(math.comb(_count(total), _count(chosen)))
