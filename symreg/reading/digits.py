"""Many cells of plain digits, such as -12.5 or 1.2e-3, read at once and exactly."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symreg.core.columns import Column
from symreg.core.limbs import Array
from symreg.core.long_columns import scaled_column

POINT, COMMA, TWO_WAYS, PLAIN, NEGATIVE = 1, 2, 4, 8, 16  # the bits of `Digits.flags`
MARKS = POINT | COMMA | TWO_WAYS

_MOST_SIGNIFICANT = 19  # what 64 bits hold
_MOST_PLACES = 28  # with an exponent of two digits, the power still fits a byte
_PART = 15  # digits in one part of a wide number: few enough for a double
_MOST_PARTS = 6
_TENS = 10 ** np.arange(_MOST_SIGNIFICANT + 1, dtype=np.uint64)


class Digits(NamedTuple):
    """Each plain cell is ±digits × 10^power. For the other cells these are all 0."""

    flags: Array
    digits: Array
    power: Array


def _count(flags: Array) -> Array:
    counts: Array = flags.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _onward(flags: Array) -> Array:
    """True from the first true character of each cell."""
    result = flags.copy()
    for place in range(1, len(result)):
        result[place] |= result[place - 1]
    return result


def _whole(values: Array, used: Array) -> Array:
    """The number that the `used` characters of each cell spell."""
    total: Array = np.zeros(values.shape[1], np.uint32 if len(values) <= 9 else np.uint64)
    factors, values = used.view(np.uint8) * np.uint8(9) + np.uint8(1), values * used
    for factor, value in zip(factors, values, strict=True):
        total *= factor
        total += value
    return total


def read_digits(cells: Array) -> Digits:
    """`cells` are fixed-width bytes. A cell is plain only if `numbers.figure_of` would read it in the same way."""
    characters = np.ascontiguousarray(cells.view(np.uint8).reshape(len(cells), cells.itemsize).T)
    characters = characters[: max(1, np.count_nonzero(characters.any(axis=1)))]
    values = characters - np.uint8(ord("0"))
    digit, point, comma = values < 10, characters == ord("."), characters == ord(",")
    minus, letter = characters == ord("-"), (characters | 32) == ord("e")
    sign = minus | (characters == ord("+"))
    allowed = digit | point | comma | letter | (characters == 0)
    allowed[0] |= sign[0]
    plain, power = np.ones(len(cells), bool), np.zeros(len(cells), np.int8)
    if letter.any():
        allowed[1:] |= sign[1:] & letter[:-1]
        exponent = _onward(letter)
        allowed &= ~(exponent & (point | comma))
        size = _count(digit & exponent)
        plain = (_count(letter) == (size > 0)) & (size <= 2)
        power = _whole(values, digit & exponent).astype(np.int8)
        np.negative(power, out=power, where=(minus & exponent).any(axis=0))
        digit &= ~exponent
    length, places = _count(digit), _count(digit & _onward(point | comma))
    points, commas = _count(point), _count(comma)
    plain &= allowed.all(axis=0) & (length > 0) & (points + commas <= 1) & (places <= _MOST_PLACES)
    plain &= (commas == 0) | ((places > 0) & (places < length))
    if len(characters) > _MOST_SIGNIFICANT:
        plain &= _count(digit & _onward(digit & (values > 0))) <= _MOST_SIGNIFICANT
    digits = _whole(values, digit) * plain
    leading_zero = (values[0] == 0) | (sign[0] & (values[min(1, len(values) - 1)] == 0))
    two_ways = (places == 3) & (length > 3) & (length <= 6) & ~leading_zero & ~letter.any(axis=0)
    flags = points * np.uint8(POINT) + commas * np.uint8(COMMA) + two_ways * np.uint8(TWO_WAYS)
    flags += minus[0] * np.uint8(NEGATIVE) + np.uint8(PLAIN)
    return Digits(flags * plain, digits, (power - places.view(np.int8)) * plain)


def exact_column(flags: Array, digits: Array, power: Array) -> Column:
    """As whole multiples of the smallest power of ten, in parts if they are too wide for one."""
    least, most = int(power.min(initial=0)), int(power.max(initial=0))
    shift, signs = (power - np.int8(least)).view(np.uint8), 1 - 2 * (flags >= NEGATIVE).view(np.int8)
    width = len(str(digits.max(initial=0))) + most - least
    if width > _PART * _MOST_PARTS:
        tens = np.array([10**place for place in range(most - least + 1)], object)
        return scaled_column(digits.astype(object) * signs * tens[shift], 10**-least)
    parts: list[Column] = []
    kind = np.int32 if width <= 9 else np.int64
    for start in range(0, width, _PART):
        zeros = np.clip(np.arange(most - least + 1) - start, 0, _PART)
        last = digits
        if start + _PART < width:
            digits, last = np.divmod(digits, _TENS[_PART - zeros].take(shift))
        part: Array = _TENS[zeros].astype(kind).take(shift)
        np.multiply(part, last, out=part, dtype=kind, casting="unsafe")
        part *= signs
        if part.any() or not parts:
            parts.append(scaled_column(part) * Fraction(10) ** (start + least))
    return sum(parts[1:], parts[0])
