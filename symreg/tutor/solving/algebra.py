"""The algebra that changing the subject cannot do. It imports SymPy, so import it only when it is needed.

Nothing here factorises: in several symbols that now and then takes many seconds.
"""

from collections.abc import Callable
from functools import lru_cache

import sympy

from symreg.core.expressions import Expression, formula
from symreg.core.numbers import Number
from symreg.core.symbolic import Sym, from_sympy, to_sympy


@lru_cache(maxsize=256)
def _as_fraction(expression: Expression) -> Sym:
    return sympy.cancel(sympy.together(to_sympy(expression, sympy.Symbol)))


def _tidy(value: Sym) -> Expression:
    return from_sympy(sympy.factor_terms(sympy.cancel(value)))


def without(expression: Expression, unknown: str) -> Expression | None:
    """The expression simplified, if `unknown` cancels from it."""
    simplified = _as_fraction(expression)
    return None if simplified.has(sympy.Symbol(unknown)) else _tidy(simplified)


def roots(
    expression: Expression, unknown: str, value: Callable[[Expression], Number | None]
) -> tuple[list[Expression], tuple[Expression, ...]]:
    """A formula for every root, and the coefficients of the polynomial that they solve, from the constant up.

    There are none unless, with the figures put in by `value`, the polynomial is linear or quadratic.
    """
    coefficients = sympy.Poly(sympy.numer(_as_fraction(expression)), sympy.Symbol(unknown)).all_coeffs()
    while coefficients and value(from_sympy(coefficients[0])) == 0:
        del coefficients[0]
    match coefficients:
        case [a, b]:
            found = [_tidy(-b / a)]
        case [a, 0, c]:
            found = [formula(root, square=_tidy(-c / a)) for root in ("sqrt(square)", "-sqrt(square)")]
        case [a, b, c]:
            parts = {"a": _tidy(2 * a), "b": _tidy(-b), "d": _tidy(b**2 - 4 * a * c)}
            found = [formula(f"(b {sign} sqrt(d))/a", **parts) for sign in "+-"]
        case _:
            return [], ()
    return found, tuple(map(from_sympy, reversed(coefficients)))
