"""The algebra that changing the subject cannot do. It imports SymPy, so import it only when it is needed."""

from collections.abc import Callable

import sympy

from symreg.core.expressions import Expression, formula
from symreg.core.numbers import Number
from symreg.core.symbolic import Sym, from_sympy, to_sympy


def _as_fraction(expression: Expression) -> Sym:
    return sympy.cancel(sympy.together(to_sympy(expression, sympy.Symbol)))


def without(expression: Expression, unknown: str) -> Expression | None:
    """The expression simplified, if `unknown` cancels from it."""
    simplified = _as_fraction(expression)
    return None if simplified.has(sympy.Symbol(unknown)) else from_sympy(sympy.factor(simplified))


def roots(
    expression: Expression, unknown: str, value: Callable[[Expression], Number | None]
) -> tuple[list[Expression], tuple[Expression, ...]]:
    """A formula for every root, and the coefficients of the polynomial that they solve, from the constant up.

    There are none if a factor is of more than the second degree, or is 0 whatever the unknown is.
    """
    symbol = sympy.Symbol(unknown)
    _, factors = sympy.factor_list(sympy.numer(_as_fraction(expression)))
    if any(not factor.has(symbol) and not value(from_sympy(factor)) for factor, _ in factors):
        return [], ()
    solved = [factor for factor, _ in factors if factor.has(symbol)]
    found = []
    for factor in solved:
        coefficients = sympy.Poly(factor, symbol).all_coeffs()
        while coefficients and not value(from_sympy(coefficients[0])):
            del coefficients[0]
        match coefficients:
            case [_]:
                pass
            case [a, b]:
                found.append(from_sympy(sympy.factor(-b / a)))
            case [a, b, c]:
                parts = {"a": a, "b": -b, "d": b**2 - 4 * a * c}
                trees = {
                    name: from_sympy(sympy.factor_terms(sympy.expand(part))) for name, part in parts.items()
                }
                found += [formula(f"(b {sign} sqrt(d))/(2*a)", **trees) for sign in "+-"]
            case _:
                return [], ()
    polynomial = sympy.Poly(sympy.Mul(*solved), symbol).all_coeffs()
    return found, tuple(map(from_sympy, reversed(polynomial)))
