"""Rounding and writing numbers. Halves round away from zero, and no number but 0 is written as 0."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal, Inexact
from fractions import Fraction

from mpmath import libmp

from symreg.core.maths import SPACE, TIMES, Atom, Binding, Math, Row, Script, negated, ratio, root
from symreg.core.numbers import Approx, Number, Surd, approximate, is_exact

DEFAULT_DIGITS = 4
_IN_FULL = 7  # by default an exact decimal of up to this many digits is not rounded: 191.25
_SHORT_EXACT = 7  # digits in a fraction or surd that is worth printing: 485/18
_LONGEST_CONSTANT = 4000  # digits; Python refuses to print a longer integer
_PLAIN = range(-6, 15)  # powers of ten that are written without an exponent
_UNROUNDED = Context(prec=10**6, Emin=MIN_EMIN, Emax=MAX_EMAX)


@dataclass(frozen=True)
class Numeral:
    """A number as printed, with its trailing zeros. `exact` is false when it was rounded."""

    decimal: Decimal
    exact: bool

    @property
    def value(self) -> Number:
        if abs(self.decimal.adjusted()) < 4000:
            return Fraction(self.decimal)
        return Approx(libmp.from_str(str(self.decimal), 256), 256)

    @property
    def relation(self) -> str:
        return "=" if self.exact else "≈"

    @property
    def digits(self) -> int:
        return len(self.decimal.as_tuple().digits)

    @property
    def math(self) -> Math:
        size = self.decimal.copy_abs()
        written: Math
        if size.adjusted() in _PLAIN or not size or (self.exact and 0 < size.adjusted() < 25):
            written = Atom(f"{size:f}", "number")
        else:
            mantissa, power = f"{size.normalize(_UNROUNDED) if self.exact else size:e}".split("e")
            ten = Script(Atom("10", "number"), sup=whole(int(power)))
            written = Row((Atom(mantissa, "number"), TIMES, ten), Binding.PRODUCT)
        return negated(written) if self.decimal < 0 else written


def whole(value: int) -> Math:
    digits = Atom(str(abs(value)), "number")
    return negated(digits) if value < 0 else digits


def to_digits(value: Number, digits: int) -> Numeral:
    """Rounded to significant digits. An exact value that fits gets no trailing zeros."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    if not value:
        return Numeral(Decimal(0), is_exact(value))
    if isinstance(value, Fraction):
        rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
        if not context.flags[Inexact]:
            return Numeral(rounded, True)
    else:
        rounded = context.create_decimal(libmp.to_str(approximate(value).mpf, digits + 15))
    last_place = Decimal((0, (1,), rounded.adjusted() - digits + 1))
    return Numeral(rounded.quantize(last_place, context=context), False)


def power_of_ten(value: Number) -> int:
    """The place of the leading digit: 2 for 191.25."""
    return to_digits(value, 30).decimal.adjusted()


def to_places(value: Number, places: int) -> Numeral:
    """Rounded to decimal places, which may give 0."""
    digits = power_of_ten(value) + 1 + places
    last_place = Decimal((0, (1,), -places))
    if digits > 0:
        numeral = to_digits(value, digits)
        rounded = numeral.decimal
        return numeral if numeral.exact else Numeral(rounded.quantize(last_place, context=_UNROUNDED), False)
    if not value:
        return to_digits(value, 1)
    if abs(value) * 2 >= Fraction(last_place):
        return Numeral(last_place.copy_negate() if value < 0 else last_place, False)
    return Numeral(Decimal((0, (0,), -places)), False)


@dataclass(frozen=True)
class Style:
    """How results are rounded: to `places` if given, else to `digits` significant digits."""

    digits: int | None = None
    places: int | None = None

    def numeral(self, value: Number, extra: int = 0) -> Numeral:
        """The value as a result is printed, or with `extra` digits for a line that needs them."""
        size = power_of_ten(value)
        if self.places is not None and size < _PLAIN.stop:
            rounded = to_places(value, self.places + extra)
            return rounded if rounded.decimal or not value else to_digits(value, 2 + extra)
        if self.digits is None:
            in_full = to_digits(value, max(_IN_FULL, size + 3 if size < 25 else 0))
            if in_full.exact:
                return in_full
        whole_part = size + 1 if size in _PLAIN else 0
        return to_digits(value, max((self.digits or DEFAULT_DIGITS), whole_part) + extra)

    def places_for(self, values: list[Number]) -> int | None:
        """One number of places for a column of a table, or None if its values suit no single number."""
        sizes = [power_of_ten(value) for value in values if value]
        if self.places is not None or not sizes:
            return self.places
        if max(sizes) not in range(-4, _PLAIN.stop):
            return None
        return max(2, (self.digits or DEFAULT_DIGITS) - 1 - max(min(sizes), max(sizes) - 2))


def _integers_in(value: Fraction | Surd) -> list[int]:
    if isinstance(value, Surd):
        rational = _integers_in(value.rational) if value.rational else []
        return [*rational, *_integers_in(value.coefficient), value.radicand]
    return [abs(value.numerator), value.denominator]


def exact_length(value: Number) -> float:
    """The digits that it takes to write the value exactly."""
    if not isinstance(value, Fraction | Surd):
        return float("inf")
    return sum(Decimal(part).adjusted() + 1 for part in _integers_in(value) if part != 1)


def short_exact(value: Number) -> Math | None:
    """The value as a fraction or surd, if that is short enough to be of use."""
    limit = _SHORT_EXACT if isinstance(value, Fraction) else _SHORT_EXACT - 2
    return exact_form(value) if isinstance(value, Fraction | Surd) and exact_length(value) <= limit else None


def exact_form(value: Fraction | Surd) -> Math:
    if isinstance(value, Surd) and value.rational:
        irrational = exact_form(Surd(Fraction(0), abs(value.coefficient), value.radicand))
        operator = Atom("+" if value.coefficient > 0 else "−", "operator")
        return Row((exact_form(value.rational), operator, irrational))
    factor = value.coefficient if isinstance(value, Surd) else value
    top = whole(abs(factor.numerator))
    if isinstance(value, Surd):
        radical = root(whole(value.radicand))
        top = radical if abs(factor.numerator) == 1 else Row((top, radical), Binding.PRODUCT)
    size = top if factor.denominator == 1 else ratio(top, whole(factor.denominator))
    return negated(size) if factor < 0 else size


def constant(value: Number) -> Math:
    """A number that is part of a formula or of the question, so is never rounded if it can be helped."""
    numeral = to_digits(value, 40)
    if numeral.exact:
        return numeral.math
    if isinstance(value, Fraction | Surd) and exact_length(value) <= _LONGEST_CONSTANT:
        return exact_form(value)
    return to_digits(value, 10).math


def percent(share: Number) -> Math:
    """An exact share, such as a significance level: 5%."""
    size = constant(share * 100)
    return Row((size, *([] if isinstance(size, Atom) else [SPACE]), Atom("%", "mark")), Binding.PRODUCT)
