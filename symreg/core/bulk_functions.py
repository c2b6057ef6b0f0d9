"""A function of very many values at once, in fixed point: integer arithmetic where that serves, else FLINT."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from symreg.core.columns import reciprocal
from symreg.core.elementary import power
from symreg.core.functions import FUNCTIONS
from symreg.core.numbers import Number, as_fraction, sqrt
from symreg.core.precision import current_bits, flint_bits
from symreg.core.progress import progress

_POWERS: dict[Callable[..., Number], Fraction] = {reciprocal: Fraction(-1), sqrt: Fraction(1, 2)}
_NAMES = {
    FUNCTIONS[name].evaluate: name for name in ("ln", "log10", "log2", "exp", "sin", "cos", "tan", "atan")
}
_BASES = {"log10": 10, "log2": 2}
_MOST_BY_INTEGERS = 8  # the size of an exponent
_GUARD_BITS = 26
_MOST_SHIFT = 100_000  # bits; past this, values are too large or small for fixed point to pay


def in_bulk(
    function: Callable[..., Number],
    constants: Sequence[Number],
    wholes: Sequence[int],
    unit: Number,
    point: int,
) -> list[int] | None:
    """function(whole·unit, *constants)·2**point for each, to within 1.

    None if there is no fast way that is accurate, or if some value has no result: the function itself says why.
    """
    exponent = constants[0] if function is power else _POWERS.get(function)
    if abs(point) > _MOST_SHIFT or (exponent is None and function not in _NAMES):
        return None
    if isinstance(exponent, Fraction) and exponent.denominator <= 2 and abs(exponent) <= _MOST_BY_INTEGERS:
        try:
            return _powers(wholes, as_fraction(unit), exponent, point)
        except (ValueError, ZeroDivisionError):
            return None
    return _by_balls(_NAMES.get(function), exponent, wholes, as_fraction(unit), point)


def _powers(wholes: Sequence[int], unit: Fraction, exponent: Fraction, point: int) -> list[int]:
    degree, root = exponent.as_integer_ratio()
    top, bottom = (unit**degree * Fraction(2) ** (point * root)).as_integer_ratio()
    raised = wholes if abs(degree) == 1 else [whole ** abs(degree) for whole in wholes]
    values = [top * each // bottom if degree > 0 else top // (bottom * each) for each in raised]
    return values if root == 1 else list(map(math.isqrt, values))


def _by_balls(
    name: str | None, exponent: Number | None, wholes: Sequence[int], unit: Fraction, point: int
) -> list[int] | None:
    from flint import arb, fmpq

    def ball(value: Number) -> Any:
        return arb(fmpq(*as_fraction(value).as_integer_ratio()))

    with flint_bits(current_bits() + _GUARD_BITS):
        step, scale, half = ball(unit), arb(2) ** point, arb(0.5)
        if name in _BASES:
            scale /= arb(_BASES[name]).log()
        values = (step * whole for whole in progress(wholes, "Transforming"))
        results: Iterable[Any]
        if exponent is None:
            results = map(getattr(arb, "log" if name in ("ln", *_BASES) else str(name)), values)
        else:
            index = ball(exponent)
            results = (value**index for value in values)
        table = []
        for result in results:
            scaled = result * scale + half
            if not scaled.rad() < half:  # which a result that is not finite fails too
                return None
            table.append(int(scaled.mid().floor().unique_fmpz()))
        return table
