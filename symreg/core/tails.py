"""Both tails of the incomplete gamma and beta functions, to full relative precision.

mpmath's own `gammainc` and `betainc` fail to converge at large df. Near the centre a series of
positive terms gives the lower tail, with enough extra bits to subtract it from 1. Far out, a
continued fraction gives the upper tail directly.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeAlias

from mpmath import libmp

from symreg.core.numbers import Approx, Number, approximate, as_fraction
from symreg.core.precision import current_bits, working_bits

_GUARD_BITS = 40

# The pairs (a, b) of a continued fraction, as whole numbers, given the whole number that stands for 1.
Terms: TypeAlias = Callable[[int], Iterator[tuple[int, int]]]


class Tails(NamedTuple):
    lower: Number
    upper: Number
    slope: Number  # of `lower` against the log of the statistic, for Newton's method


def _log(value: Fraction) -> Approx:
    return approximate(value).through("log")


@lru_cache(maxsize=512)
def _log_gamma(value: Fraction, bits: int) -> Approx:
    with working_bits(bits):
        return approximate(value).through("loggamma")


def _series(first: Fraction, step: Fraction, bottom: Fraction) -> Approx:
    """1 + first/bottom + first(first + step)/(bottom(bottom + 1)) + …, in fixed point."""
    bits = current_bits()
    point = bits + _GUARD_BITS
    top, rise = (int(part * bottom.denominator * (1 << point)) for part in (first, step))
    divisor, stride = bottom.numerator, bottom.denominator
    term = total = 1 << point
    while term:
        term = (term * top >> point) // divisor
        total += term
        top += rise
        divisor += stride
    return Approx(libmp.from_man_exp(total, -point, bits, "n"))


def _continued_fraction(terms: Terms) -> Approx:
    """1/(b₁ + a₂/(b₂ + …)), by Lentz's method in fixed point."""
    bits = current_bits()
    point = bits + _GUARD_BITS
    pairs = terms(1 << point)
    (_, value), (top, backward) = next(pairs), next(pairs)
    forward = backward + (top << point) // value
    while abs(forward - backward) > abs(backward) >> bits:
        value = value * forward // backward
        top, bottom = next(pairs)
        forward, backward = bottom + (top << point) // forward, bottom + (top << point) // backward
    return Approx(libmp.from_man_exp(value, -point, bits, "n")).reciprocal()


def _tails(
    log_front: Callable[[int], Number],
    size: Fraction,
    past_centre: bool,
    series: Callable[[], Number],
    fraction: Callable[[], Number],
) -> Tails:
    """`size` bounds the terms of `log_front`, whose whole parts cost bits."""
    bits = current_bits()
    extra = _GUARD_BITS + int(size).bit_length()
    with working_bits(bits + extra):
        front = approximate(log_front(bits + extra)).through("exp")
        lost = max(0, -front.magnitude) if past_centre else 0
        if lost > bits:
            upper = front * fraction()
            return Tails(1 - upper, upper, front)
    with working_bits(bits + extra + lost):
        if lost > _GUARD_BITS // 2:
            front = approximate(log_front(bits + extra + lost)).through("exp")
        lower = front * series()
        return Tails(lower, 1 - lower, front)


def _shortened(value: Fraction, size: Fraction) -> Fraction:
    """Exact statistics of long data run to thousands of digits, which would only slow the sums."""
    with working_bits(current_bits() + _GUARD_BITS + int(size).bit_length()):
        return as_fraction(approximate(value))


def gamma_tails(a: Fraction, x: Fraction) -> Tails:
    x = _shortened(x, a + x)

    def terms(one: int) -> Iterator[tuple[int, int]]:
        shape, start = int(a * one), int((x + 1 - a) * one)
        return ((i * (shape - i * one), start + 2 * i * one) for i in count())

    return _tails(
        lambda bits: _log(x) * a - x - _log_gamma(a, bits),
        a + x,
        x > a,
        lambda: _series(x, Fraction(0), a + 1) / a,
        lambda: _continued_fraction(terms),
    )


def beta_tails(a: Fraction, b: Fraction, odds: Fraction) -> Tails:
    """At x = odds/(1 + odds), which keeps both x and 1 − x precise."""
    if odds > 1:
        upper, lower, slope = beta_tails(b, a, 1 / odds)
        return Tails(lower, upper, slope)
    x = _shortened(odds / (1 + odds), a + b)

    def log_front(bits: int) -> Number:
        log_beta = _log_gamma(a, bits) + _log_gamma(b, bits) - _log_gamma(a + b, bits)
        return _log(x) * a + _log(1 - x) * b - log_beta

    def terms(one: int) -> Iterator[tuple[int, int]]:
        step = a.denominator * b.denominator  # in these units a and b are whole
        p, q, y = int(a * step), int(b * step), int((1 - x) * one)
        yield one, one
        for m in count(0, step):
            middle = q + 2 * m + step
            yield -(q + m) * (p + q + m) * y // ((middle - step) * middle), one
            yield (m + step) * (p - m - step) * y // (middle * (middle + step)), one

    return _tails(
        log_front,
        a + b,
        odds * b > a,
        lambda: _series((a + b) * x, x, a + 1) / a,
        lambda: _continued_fraction(terms) / b,
    )
