"""Numbers: fractions, surds a + b√c, and approximations for what is neither.

The three mix freely under + − × ÷ and comparison, and a result stays exact whenever it can.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from mpmath import libmp

from symreg.core.errors import UndefinedError
from symreg.core.precision import current_bits

Mpf: TypeAlias = tuple[int, int, int, int]

_NOISE_BITS = 12
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89)


class Irrational(ABC):
    """The operators that surds and approximations share."""

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Number | int) -> Number: ...

    @abstractmethod
    def __mul__(self, other: Number | int) -> Number: ...

    @abstractmethod
    def __neg__(self) -> Number: ...

    @abstractmethod
    def reciprocal(self) -> Number: ...

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def approximate(self) -> Approx: ...

    def __radd__(self, other: Fraction | int) -> Number:
        return self + other

    def __sub__(self, other: Number | int) -> Number:
        return self + -other

    def __rsub__(self, other: Fraction | int) -> Number:
        return -self + other

    def __rmul__(self, other: Fraction | int) -> Number:
        return self * other

    def __truediv__(self, other: Number | int) -> Number:
        return self * (other.reciprocal() if isinstance(other, Irrational) else 1 / Fraction(other))

    def __rtruediv__(self, other: Fraction | int) -> Number:
        return self.reciprocal() * other

    def __abs__(self) -> Number:
        return -self if self.sign() < 0 else self

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __float__(self) -> float:
        return float(libmp.to_float(self.approximate().mpf))

    def __hash__(self) -> int:
        return int(libmp.mpf_hash(self.approximate().mpf))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Irrational | Fraction | int) and not self - other

    def __lt__(self, other: Number | int) -> bool:
        return sign(self - other) < 0

    def __le__(self, other: Number | int) -> bool:
        return sign(self - other) <= 0

    def __gt__(self, other: Number | int) -> bool:
        return sign(self - other) > 0

    def __ge__(self, other: Number | int) -> bool:
        return sign(self - other) >= 0


Number: TypeAlias = Fraction | Irrational


class Approx(Irrational):
    """An mpmath number that knows how many of its bits are `good`.

    A difference that is all rounding noise is 0, so a perfect fit in logs is seen to be perfect.
    """

    __slots__ = ("good", "mpf")

    def __init__(self, mpf: Mpf, good: int | None = None) -> None:
        self.mpf = mpf
        self.good = current_bits() if good is None else good

    def __repr__(self) -> str:
        return f"Approx({libmp.to_str(self.mpf, 25)})"

    @property
    def magnitude(self) -> int:
        """The power of two just above the absolute value."""
        return self.mpf[2] + self.mpf[3]

    def __add__(self, other: Number | int) -> Approx:
        if not isinstance(other, Irrational | Fraction | int):
            return NotImplemented
        right = approximate(other)
        if not self.mpf[1] or not right.mpf[1]:
            return self if self.mpf[1] else right
        bits = current_bits()
        total = libmp.mpf_add(self.mpf, right.mpf, bits, "n")
        good = total[2] + total[3] - max(self.magnitude - self.good, right.magnitude - right.good)
        return Approx(total, min(good, bits)) if good > _NOISE_BITS else Approx(libmp.fzero)

    def __mul__(self, other: Number | int) -> Approx:
        if not isinstance(other, Irrational | Fraction | int):
            return NotImplemented
        right, bits = approximate(other), current_bits()
        return Approx(libmp.mpf_mul(self.mpf, right.mpf, bits, "n"), min(self.good, right.good, bits))

    def __neg__(self) -> Approx:
        return Approx(libmp.mpf_neg(self.mpf), self.good)

    def reciprocal(self) -> Approx:
        return Approx(libmp.mpf_div(libmp.fone, self.mpf, current_bits(), "n"), self.good)

    def sign(self) -> int:
        return int(libmp.mpf_sign(self.mpf))

    def approximate(self) -> Approx:
        return self

    def through(self, function: str) -> Approx:
        """One of mpmath's functions of a real number, such as "exp", at the working precision."""
        bits = current_bits()
        return Approx(getattr(libmp, f"mpf_{function}")(self.mpf, bits, "n"), min(self.good, bits))


class Surd(Irrational):
    """rational + coefficient·√radicand, where the radicand is a whole number and not a square."""

    __slots__ = ("coefficient", "radicand", "rational")

    def __init__(self, rational: Fraction, coefficient: Fraction, radicand: int) -> None:
        self.rational = rational
        self.coefficient = coefficient
        self.radicand = radicand

    def __repr__(self) -> str:
        return f"Surd({self.rational} + {self.coefficient}√{self.radicand})"

    def _with(self, rational: Fraction, coefficient: Fraction) -> Number:
        return Surd(rational, coefficient, self.radicand) if coefficient else rational

    def _parts_of(self, other: Number | int) -> tuple[Fraction, Fraction] | None:
        """`other` as a + b√(this radicand), where it can be written so."""
        if isinstance(other, Fraction | int):
            return Fraction(other), Fraction(0)
        if isinstance(other, Surd) and (root := _whole_root(self.radicand * other.radicand)):
            return other.rational, other.coefficient * root / self.radicand
        return None

    def __add__(self, other: Number | int) -> Number:
        if parts := self._parts_of(other):
            return self._with(self.rational + parts[0], self.coefficient + parts[1])
        return self.approximate().__add__(other)

    def __mul__(self, other: Number | int) -> Number:
        a, b = self.rational, self.coefficient
        if parts := self._parts_of(other):
            return self._with(a * parts[0] + b * parts[1] * self.radicand, a * parts[1] + b * parts[0])
        if isinstance(other, Surd) and not a and not other.rational:
            shared = math.gcd(self.radicand, other.radicand)
            return Surd(a, b * other.coefficient * shared, self.radicand * other.radicand // shared**2)
        return self.approximate().__mul__(other)

    def __neg__(self) -> Surd:
        return Surd(-self.rational, -self.coefficient, self.radicand)

    def _norm(self) -> Fraction:
        return self.rational**2 - self.coefficient**2 * self.radicand

    def reciprocal(self) -> Surd:
        norm = self._norm()
        return Surd(self.rational / norm, -self.coefficient / norm, self.radicand)

    def sign(self) -> int:
        return sign(self.rational if self.rational and self._norm() > 0 else self.coefficient)

    def approximate(self) -> Approx:
        root = approximate(self.radicand).through("sqrt") * self.coefficient
        if sign(self.rational) * sign(self.coefficient) < 0:  # the conjugate avoids cancellation
            return (-root + self.rational).reciprocal() * self._norm()
        return root + self.rational


def approximate(value: Number | int) -> Approx:
    """The value at the working precision. Whatever is computed from it is marked inexact."""
    if isinstance(value, Irrational):
        return value.approximate()
    top, bottom = value.numerator, value.denominator
    if bottom & (bottom - 1):
        return Approx(libmp.from_rational(top, bottom, current_bits(), "n"))
    return Approx(libmp.from_man_exp(top, 1 - bottom.bit_length(), current_bits(), "n"))  # needs no division


def is_exact(value: Number) -> bool:
    return not isinstance(value, Approx)


def is_whole(value: Number) -> bool:
    return isinstance(value, Fraction) and value.denominator == 1


def as_fraction(value: Number) -> Fraction:
    """The value itself if it is rational, else the fraction that its approximation holds."""
    if isinstance(value, Fraction):
        return value
    top, bottom = libmp.to_rational(value.approximate().mpf)
    return Fraction(int(top), int(bottom))


def common_denominator(values: Iterable[Number], most_bits: int) -> int | None:
    """None if a value is not a fraction, or the denominator would be longer than `most_bits`."""
    common = 1
    for value in values:
        if not isinstance(value, Fraction):
            return None
        if common % value.denominator and (common := math.lcm(common, value.denominator)) >> most_bits:
            return None
    return common


def in_units(value: Number, unit: Fraction) -> int:
    """The nearest whole number of units."""
    if isinstance(value, Irrational) and approximate(value).magnitude < -unit.denominator.bit_length() - 2:
        return 0
    top, bottom = as_fraction(value).as_integer_ratio()
    top, bottom = top * unit.denominator, bottom * unit.numerator
    return (2 * top + bottom) // (2 * bottom)


def sign(value: Number | int) -> int:
    if isinstance(value, Irrational):
        return value.sign()
    return (value.numerator > 0) - (value.numerator < 0)


def _whole_root(square: int) -> int | None:
    root = math.isqrt(square)
    return root if root * root == square else None


def _split_square(whole: int) -> tuple[int, int]:
    """(m, c) with whole = m²c. Large square factors may stay in c: that costs only tidiness."""
    outside = inside = 1
    for prime in _SMALL_PRIMES:
        while whole % (prime * prime) == 0:
            whole //= prime * prime
            outside *= prime
        if whole % prime == 0:
            whole //= prime
            inside *= prime
    root = _whole_root(whole)
    return (outside * root, inside) if root else (outside, inside * whole)


def sqrt(value: Number) -> Number:
    if sign(value) < 0:
        raise UndefinedError("it needs the square root of a negative number")
    if isinstance(value, Irrational):
        return value.approximate().through("sqrt")
    if not value:
        return value
    top, top_left = _split_square(value.numerator)
    bottom, bottom_left = _split_square(value.denominator)
    coefficient, radicand = Fraction(top, bottom * bottom_left), top_left * bottom_left
    return coefficient if radicand == 1 else Surd(Fraction(0), coefficient, radicand)
