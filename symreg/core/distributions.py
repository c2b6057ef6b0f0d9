"""Tail areas and critical values of χ², t, F and z, at the working precision."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from symreg.core.elementary import exp, ln
from symreg.core.errors import UndefinedError
from symreg.core.numbers import Number, approximate, as_fraction, sign, sqrt
from symreg.core.precision import current_bits, working_bits
from symreg.core.tails import Tails, beta_tails, gamma_tails

Family: TypeAlias = Literal["chi2", "t", "F", "z"]
Degrees: TypeAlias = tuple[Fraction, ...]

DEGREES_NEEDED: dict[Family, int] = {"chi2": 1, "t": 1, "F": 2, "z": 0}
SYMMETRIC = ("t", "z")
MOST_DEGREES = 10**9

_SEARCH_BITS = 64
_HALF = Fraction(1, 2)


def _degrees(family: Family, df: Sequence[Number]) -> Degrees:
    """The df of the statistic, or of its square: t² is F(1, df) and z² is χ²(1)."""
    if not all(0 < each <= MOST_DEGREES for each in df):
        raise UndefinedError("there are no degrees of freedom" if min(df) <= 0 else "df is too large")
    degrees = tuple(map(as_fraction, df))
    return (Fraction(1), *degrees) if family in SYMMETRIC else degrees


def _tails(degrees: Degrees, statistic: Number) -> Tails:
    if sign(statistic) <= 0:
        return Tails(Fraction(0), Fraction(1), Fraction(0))
    if abs(approximate(statistic).magnitude) > 100_000:
        raise UndefinedError("the statistic is too large or too small to work with")
    x = as_fraction(statistic)
    if len(degrees) == 1:
        return gamma_tails(degrees[0] / 2, x / 2)
    return beta_tails(degrees[0] / 2, degrees[1] / 2, x * degrees[0] / degrees[1])


def upper_tail(family: Family, statistic: Number, *df: Number) -> Number:
    """P(X ≥ statistic)."""
    if family not in SYMMETRIC:
        return _tails(_degrees(family, df), statistic).upper
    beyond = _tails(_degrees(family, df), statistic * statistic).upper / 2
    return beyond if sign(statistic) >= 0 else 1 - beyond


def lower_tail(family: Family, statistic: Number, *df: Number) -> Number:
    """P(X ≤ statistic)."""
    if family in SYMMETRIC:
        return upper_tail(family, -statistic, *df)
    return _tails(_degrees(family, df), statistic).lower


def upper_point(family: Family, area: Number, *df: Number) -> Number:
    """The value that has `area` to its right."""
    if not 0 < area < 1:
        raise UndefinedError("a tail area lies between 0 and 1")
    degrees, right = _degrees(family, df), as_fraction(area)
    if family not in SYMMETRIC:
        return _point(degrees, right, current_bits())
    if right == _HALF:
        return Fraction(0)
    return sqrt(_point(degrees, 2 * min(right, 1 - right), current_bits())) * sign(_HALF - right)


def _rough_point(degrees: Degrees, right: Fraction) -> Fraction:
    """Paulson's: the cube root of χ²/df is nearly normal, and F is the ratio of two such."""
    z = 4.91 * (float(1 - right) ** 0.14 - float(right) ** 0.14)
    top, bottom = (*(2 / (9 * float(each)) for each in degrees), 0.0)[:2]
    square, middle = (1 - bottom) ** 2 - z * z * bottom, (1 - top) * (1 - bottom)
    spread = max(0, (1 - top) ** 2 * bottom + square * top)
    root = (middle + z * math.sqrt(spread)) / square if square > 0.05 else 1
    return Fraction(max(root, 0.1) ** 3) * (degrees[0] if len(degrees) == 1 else 1)


@lru_cache(maxsize=1024)
def _point(degrees: Degrees, right: Fraction, bits: int) -> Number:
    """Newton's method on log area against log x, which is concave, so it converges from any start.

    Each precision starts from the answer at half as many bits.
    """
    if bits > _SEARCH_BITS:
        x = as_fraction(_point(degrees, right, max(_SEARCH_BITS, bits // 2 + 16)))
    else:
        x = _rough_point(degrees, right)
    with working_bits(bits + 32):
        while True:
            lower, upper, slope = _tails(degrees, x)
            area, excess = (upper, upper / right) if right <= _HALF else (lower, (1 - right) / lower)
            step = ln(excess) * area / slope
            # A light upper tail falls so fast that a full step upwards would overshoot by far.
            point = approximate(x * (1 + step if step > 1 else exp(step)))
            if abs(step) < Fraction(1, 1 << (bits // 2 + 12)):
                return point
            x = as_fraction(point)


def density(family: Family, x: float, *df: Number) -> float:
    """The height of the curve, to drawing precision."""
    a, *others = (float(each) / 2 for each in _degrees(family, df))
    size = abs(x) or 1e-12
    point = size**2 if family in SYMMETRIC else size
    if not others:
        return math.exp(a * math.log(point / 2) - point / 2 - math.lgamma(a)) / size
    b, odds = others[0], point * a / others[0]
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(odds) - (a + b) * math.log1p(odds) - log_beta) / size
