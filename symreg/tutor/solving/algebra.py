"""The algebra that changing the subject cannot do: formulas with every figure put in but one unknown.

Each is then a ratio of two polynomials in that unknown, kept in lowest terms.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Binary, Constant, Expression, Name, Negative, names_in
from symreg.core.numbers import Number, approximate, as_fraction

Polynomial: TypeAlias = tuple[Fraction, ...]  # from the constant up, with no leading 0

_ONE: Polynomial = (Fraction(1),)
_HIGHEST_DEGREE = 6


def value_of(expression: Expression, values: Mapping[str, Number]) -> Number:
    value = evaluate(expression, values.__getitem__)
    assert not isinstance(value, Column)
    return value


def _total(*polynomials: Iterable[Fraction]) -> Polynomial:
    terms = [sum(column, Fraction(0)) for column in zip_longest(*polynomials, fillvalue=Fraction(0))]
    while terms and not terms[-1]:
        terms.pop()
    return tuple(terms)


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    return _total(*([Fraction(0)] * power + [a * b for b in second] for power, a in enumerate(first)))


def _divided(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    quotient: Polynomial = ()
    while len(top) >= len(bottom):
        term = (*[Fraction(0)] * (len(top) - len(bottom)), top[-1] / bottom[-1])
        quotient, top = _total(quotient, term), _total(top, (-each for each in _product(term, bottom)))
    return quotient, top


@dataclass(frozen=True)
class Ratio:
    top: Polynomial
    bottom: Polynomial = _ONE
    exact: bool = True

    def coefficients(self, over: Fraction) -> list[Number]:
        """Those of the top, each divided by `over`."""
        return [each / over if self.exact else approximate(each / over) for each in self.top]


def _combined(operator: str, left: Ratio, right: Ratio) -> Ratio:
    if operator in "+-":
        added = _product(right.top, left.bottom)
        top = _total(_product(left.top, right.bottom), added if operator == "+" else (-a for a in added))
        bottom = _product(left.bottom, right.bottom)
    else:
        above, below = (right.top, right.bottom) if operator == "*" else (right.bottom, right.top)
        top, bottom = _product(left.top, above), _product(left.bottom, below)
    if not bottom or max(len(top), len(bottom)) > _HIGHEST_DEGREE + 1:
        raise UndefinedError("it divides by 0, or its degree is too high")
    common, rest = bottom, top
    while rest:
        common, rest = rest, _divided(common, rest)[1]
    common = tuple(each * bottom[-1] / common[-1] for each in common)
    return Ratio(_divided(top, common)[0], _divided(bottom, common)[0], left.exact and right.exact)


def in_one_unknown(
    unknown: str, formulas: Iterable[tuple[str, Expression]], values: Mapping[str, Number]
) -> Ratio:
    """The last of the `formulas`, each of which may use those before it, but only in arithmetic."""
    moving = {unknown: (last := Ratio((Fraction(0), Fraction(1))))}

    def ratio(part: Expression) -> Ratio:
        if moving.keys().isdisjoint(names_in(part)):
            value = value_of(part, values)
            return Ratio(_total([as_fraction(value)]), exact=isinstance(value, Fraction))
        match part:
            case Name(key):
                return moving[key]
            case Negative(operand):
                return _combined("-", Ratio(()), ratio(operand))
            case Binary("^", base, Constant(power)) if power == 2:
                return _combined("*", root := ratio(base), root)
            case Binary(operator, left, right) if operator != "^":
                return _combined(operator, ratio(left), ratio(right))
        raise UndefinedError("it is not a ratio of polynomials")

    for key, expression in formulas:
        last = moving[key] = ratio(expression)
    return last
