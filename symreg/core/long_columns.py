"""Exact columns made from numpy arrays."""

import math
from fractions import Fraction

import numpy as np

from symreg.core.columns import LONG, SHORT_DECIMAL, Column, exact_floats
from symreg.core.limbs import COARSE_BITS, Array, Binary, Listed, Scaled
from symreg.core.polynomial_columns import LongColumn, listed_column

_PIECE = 1 << 16  # rows checked at once, which stay in cache
_FIRST_FEW = 8
_SAMPLE = 64
_EXACT_TENS = 22  # the largest power of ten that a double holds exactly
_WIDEST_EXPONENT = 450
_MANTISSA = 53  # bits
_ORDINARY_SPAN = 10  # powers of two below the largest of the first values


def scaled_column(whole: Array, denominator: int = 1) -> Column:
    """whole/denominator, for an array of integers (Python's, in an object array, if need be) or booleans."""
    if len(whole) <= LONG:
        return Column(Fraction(int(cell), denominator) for cell in whole.tolist())
    bound = max(int(whole.max()), -int(whole.min()))
    stored = (
        Scaled(whole, 1.0, bound) if bound < 2**53 and whole.dtype != object else Listed(whole.astype(object))
    )
    return LongColumn({(stored,): Fraction(1, denominator)}, len(whole))


def constant_column(value: Fraction, length: int) -> Column:
    return Column([value] * length) if length <= LONG else LongColumn({(): value}, length)


def float_column(values: Array) -> Column:
    """Finite floats: their decimals if every value has a short decimal form, else their binary values."""
    if values.dtype != np.float64:
        values = _as_doubles(values)
    if len(values) <= LONG:
        return Column(exact_floats(values.tolist()))
    return _fixed_decimals(values) or _floating_decimals(values) or _binary(values)


def _as_doubles(values: Array) -> Array:
    """The float32 nearest to 0.1 also means one tenth."""
    if values.itemsize < 8:
        distinct, codes = np.unique(values, return_inverse=True)
        written = np.char.mod(f"%.{np.finfo(values.dtype).precision + 1}g", distinct)
        if np.array_equal(written.astype(values.dtype), distinct):
            return np.asarray(distinct.astype(str).astype(np.float64)[codes])
    return values.astype(np.float64)


def _places(values: Array) -> int:
    """The decimal places that the first few need."""
    return max(len(np.format_float_positional(value).partition(".")[2]) for value in values[:_FIRST_FEW])


def _fixed_decimals(values: Array) -> Column | None:
    """The usual case: one number of places serves the whole column."""
    places, largest, first = _places(values), 0.0, 0
    scratch = np.empty(_PIECE)
    while first < len(values):
        piece = np.ascontiguousarray(values[first : first + _PIECE])
        largest = max(largest, piece.max(), -piece.min())
        if places > _EXACT_TENS or largest >= 10.0 ** (SHORT_DECIMAL - places):
            return None
        rounded = np.multiply(piece, 10.0**places, out=scratch[: len(piece)])
        np.rint(rounded, out=rounded)
        rounded /= 10.0**places
        if (differs := rounded != piece).any():
            places = max(places + 1, _places(piece[differs]))
        else:
            first += _PIECE
    stored = Scaled(values, 10.0**places, round(largest * 10.0**places))
    return LongColumn({(stored,): Fraction(1, 10**places)}, len(values))


def _floating_decimals(values: Array) -> Column | None:
    """Short decimals of very different sizes: each is its digits times its own power of ten."""
    if any(
        float(f"{value:.{SHORT_DECIMAL}g}") != value for value in values[:: len(values) // _SAMPLE].tolist()
    ):
        return None
    sizes = np.where(values == 0, 1.0, np.abs(values))
    tens = np.array([float(f"1e{power}") for power in range(-324, 309)])
    places = SHORT_DECIMAL - (np.searchsorted(tens, sizes, side="right") - 324)
    plain = (places >= 0) & (places <= _EXACT_TENS)
    scale = tens[324 + np.where(plain, places, 0)]
    digits = np.rint(values * scale)
    if np.any(plain & (digits / scale != values)):
        return None
    for row in np.flatnonzero(~plain).tolist():
        written = f"{values[row]:.{SHORT_DECIMAL - 1}e}"
        if float(written) != values[row]:
            return None
        mantissa, power = written.split("e")
        digits[row], places[row] = int(mantissa.replace(".", "")), SHORT_DECIMAL - 1 - int(power)
    most = int(places.max())
    shifts = Listed(
        [10**shift for shift in range(most - int(places.min()) + 1)], (most - places).astype(np.int16)
    )
    return LongColumn({(shifts, Scaled(digits, 1.0, 10**SHORT_DECIMAL)): Fraction(10) ** -most}, len(values))


def _binary(values: Array) -> Column:
    """One pass finds the largest size, and the few values so small that their last bits set the unit."""
    ordinary = max(math.frexp(np.abs(values[:_PIECE]).max())[1] - _ORDINARY_SPAN, -2 * _WIDEST_EXPONENT)
    largest, found, scratch = 0.0, [], np.empty(_PIECE)
    for first in range(0, len(values), _PIECE):
        piece = values[first : first + _PIECE]
        sizes = np.abs(piece, out=scratch[: len(piece)])
        largest = max(largest, sizes.max())
        found.append(np.flatnonzero(sizes < 2.0**ordinary) + first)
    rows = np.concatenate(found)
    rows = rows[values[rows] != 0]
    sizes = np.abs(values[rows])
    low, high = math.frexp(sizes.min(initial=2.0**ordinary))[1] - _MANTISSA, math.frexp(largest)[1]
    if max(-low, high) > _WIDEST_EXPONENT:
        return listed_column(list(map(Fraction, values.tolist())))
    coarse = max(low, min(ordinary + 1 - _MANTISSA, high - COARSE_BITS))
    stored = Binary(values, low, high, coarse - low, rows[sizes < 2.0 ** (coarse + _MANTISSA - 1)])
    return LongColumn({(stored,): Fraction(2) ** low}, len(values))
