"""Both tails of the incomplete gamma and beta functions, to full relative precision.

mpmath's own `gammainc` and `betainc` fail to converge at large df. Near the centre a series of
positive terms gives the lower tail, with enough extra bits to subtract it from 1. Far out, a
continued fraction gives the upper tail directly.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from mpmath import libmp

from symreg.core.numbers import Approx, Number, approximate, as_fraction
from symreg.core.precision import current_bits, working_bits

_GUARD_BITS = 40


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


def _continued_fraction(terms: Iterator[tuple[Fraction, Fraction]]) -> Number:
    """a₁/(b₁ + a₂/(b₂ + …)) from the pairs (a, b), by Lentz's method."""
    first, start = next(terms)
    value: Number = approximate(start)
    forward: Number = value
    backward: Number = Fraction(0)
    for top, bottom in terms:
        backward = 1 / approximate(bottom + top * backward)
        forward = bottom + top / forward
        change = forward * backward
        value *= change
        if change == 1:
            break
    return first / value


def _tails(
    log_front: Callable[[int], Number],
    size: Fraction,
    past_centre: bool,
    series: Callable[[], Number],
    fraction: Iterator[tuple[Fraction, Fraction]],
) -> Tails:
    """`size` bounds the terms of `log_front`, whose whole parts cost bits."""
    bits = current_bits()
    extra = _GUARD_BITS + int(size).bit_length()
    with working_bits(bits + extra):
        front = approximate(log_front(bits + extra)).through("exp")
        lost = max(0, -front.magnitude) if past_centre else 0
        if lost > bits:
            upper = front * _continued_fraction(fraction)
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

    def fraction() -> Iterator[tuple[Fraction, Fraction]]:
        yield Fraction(1), x + 1 - a
        for i in count(1):
            yield i * (a - i), x + 2 * i + 1 - a

    return _tails(
        lambda bits: _log(x) * a - x - _log_gamma(a, bits),
        a + x,
        x > a,
        lambda: _series(x, Fraction(0), a + 1) / a,
        fraction(),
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

    def fraction() -> Iterator[tuple[Fraction, Fraction]]:
        one, y = Fraction(1), 1 - x
        yield 1 / b, one
        for m in count():
            yield -(b + m) * (a + b + m) * y / ((b + 2 * m) * (b + 2 * m + 1)), one
            yield (m + 1) * (a - m - 1) * y / ((b + 2 * m + 1) * (b + 2 * m + 2)), one

    return _tails(log_front, a + b, odds * b > a, lambda: _series((a + b) * x, x, a + 1) / a, fraction())
