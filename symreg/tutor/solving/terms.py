"""Sums of products of letters, such as 17 + 2p + 3pq, with like terms collected."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import TypeAlias

from symreg.core.errors import UndefinedError
from symreg.core.expressions import Binary, Constant, Expression, Name, Negative, formula, names_in
from symreg.core.maths import variable
from symreg.core.sheets import Quantity, define
from symreg.tutor.solving.algebra import value_of

Terms: TypeAlias = dict[tuple[str, ...], Fraction]  # each factor, by its letters in order; none is 0

UNKNOWN = "unknown_"  # and the letter: the key of a value that the question leaves as a letter


def unknown(letter: str, meaning: str) -> Quantity:
    return define(UNKNOWN + letter, variable(letter), f"{meaning} {letter}")


def shadowed(keys: Collection[str]) -> list[str]:
    """The keys that give way to a letter of the question. n and r are needed too often for that."""
    return [key for key in ("k", "p", "s", "e") if UNKNOWN + key in keys]


def collected(terms: Iterable[tuple[Iterable[str], Fraction]]) -> Terms:
    factors: Terms = defaultdict(Fraction)
    for letters, factor in terms:
        factors[tuple(sorted(letters))] += factor
    return {letters: factor for letters, factor in factors.items() if factor}


def scaled(terms: Terms, by: Fraction) -> Terms:
    return {letters: factor * by for letters, factor in terms.items()}


def multiplied_out(expression: Expression) -> Terms:
    """Raises `UndefinedError` unless each term is a fraction times at most two letters."""
    if not names_in(expression) and isinstance(value := value_of(expression, {}), Fraction):
        return collected([((), value)])
    match expression:
        case Name(key):
            return {(key,): Fraction(1)}
        case Negative(operand):
            return scaled(multiplied_out(operand), Fraction(-1))
        case Binary("+" | "-" as operator, left, right):
            second = multiplied_out(right if operator == "+" else Negative(right))
            return collected([*multiplied_out(left).items(), *second.items()])
        case Binary("/", left, right) if (bottom := multiplied_out(right)).keys() == {()}:
            return scaled(multiplied_out(left), 1 / bottom[()])
        case Binary("*", left, right):
            first, second = multiplied_out(left), multiplied_out(right)
            if max(map(len, first), default=0) + max(map(len, second), default=0) <= 2:
                return collected((a + b, p * q) for a, p in first.items() for b, q in second.items())
    raise UndefinedError("it is not a sum of such terms")


def written(terms: Terms) -> Expression:
    """The number first."""
    total: Expression | None = Constant(terms[()]) if () in terms else None
    for letters, factor in terms.items():
        if not letters:
            continue
        factors: list[Expression] = [*map(Name, letters)]
        if len(letters) > len(set(letters)):
            factors = [formula("a^2", a=letters[0])]
        term = reduce(partial(Binary, "*"), [Constant(abs(factor))] * (abs(factor) != 1) + factors)
        if total:
            total = Binary("+" if factor > 0 else "-", total, term)
        elif factor > 0:
            total = term
        else:
            total = Negative(term)
    return total or Constant(Fraction(0))


def quotient(top: Terms, bottom: Terms) -> Expression:
    if all(factor < 0 for factor in bottom.values()):
        top, bottom = scaled(top, Fraction(-1)), scaled(bottom, Fraction(-1))
    return written(top) if bottom == {(): 1} else Binary("/", written(top), written(bottom))
