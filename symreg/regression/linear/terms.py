"""The columns of X, each a product of powers of variables, so that x·x² is known to be x³."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import TypeAlias

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative, Operator, names_in
from symreg.reading.frames import Category
from symreg.reading.models import MOST_TERMS, FormulaModel, Term

ONE: Expression = Constant(Fraction(1))
_HIGHEST_POWER = 40  # a higher power is a variable of its own


@dataclass(frozen=True)
class Dummy:
    """1 in the rows where a category has this level, and 0 in the others."""

    name: str
    level: str


Variable: TypeAlias = Expression | Dummy
Powers: TypeAlias = tuple[tuple[Variable, int], ...]


@dataclass(frozen=True)
class Regressor:
    powers: Powers  # empty for the intercept
    term: Term = ()  # the term of a formula that it belongs to
    parameter: str | None = None  # its coefficient's name in an equation

    @property
    def dummies(self) -> list[Dummy]:
        return [variable for variable, _ in self.powers if isinstance(variable, Dummy)]

    @property
    def is_constant(self) -> bool:
        return not any(isinstance(each, Dummy) or names_in(each) for each, _ in self.powers)

    @property
    def numeric_part(self) -> Expression:
        return written((each, power) for each, power in self.powers if not isinstance(each, Dummy))


def multiplied(*factors: Powers) -> Powers:
    total: dict[Variable, int] = {}
    for variable, power in (part for factor in factors for part in factor):
        total[variable] = 1 if isinstance(variable, Dummy) else total.get(variable, 0) + power
    return tuple((variable, power) for variable, power in total.items() if power)


def powers_of(expression: Expression) -> Powers:
    def raised(part: Expression, power: int) -> Powers | None:
        """None for a product with a number in it, such as x²/2, which is one variable."""
        match part:
            case Binary("*" | "/" as operator, left, right):
                first, second = raised(left, power), raised(right, power if operator == "*" else -power)
                return None if first is None or second is None else multiplied(first, second)
            case Binary("^", base, Constant(Fraction(denominator=1, numerator=times))):
                return raised(base, power * times)
            case Binary("^", base, Negative(Constant(Fraction(denominator=1, numerator=times)))):
                return raised(base, -power * times)
        if not names_in(part) or abs(power) > _HIGHEST_POWER:
            return () if part == ONE else None
        return multiplied(((part, power),))

    powers = raised(expression, 1)
    return ((expression, 1),) if powers is None else powers


def written(powers: Iterable[tuple[Expression, int]]) -> Expression:
    """The product as an expression, with negative powers under a fraction bar."""
    sides: tuple[list[Expression], list[Expression]] = ([], [])
    for base, power in powers:
        sides[power < 0].append(
            base if abs(power) == 1 else Binary("^", base, Constant(Fraction(abs(power))))
        )
    top, bottom = (reduce(lambda a, b: _joined("*", a, b), side, ONE) for side in sides)
    return _joined("/", top, bottom)


def _joined(operator: Operator, left: Expression, right: Expression) -> Expression:
    if right == ONE:
        return left
    return right if left == ONE and operator == "*" else Binary(operator, left, right)


def declared_category(factor: Expression) -> str | None:
    """The name within C(name)."""
    if not (isinstance(factor, Call) and factor.function == "category"):
        return None
    if not isinstance(factor.arguments[0], Name):
        raise InputError("C() takes the name of one column, as in C(dose).")
    return factor.arguments[0].key


def formula_regressors(model: FormulaModel, categories: Mapping[str, Category]) -> list[Regressor]:
    """A category gives up its first level, as the baseline, where an earlier term already stands for that."""

    def category(factor: Expression) -> str | None:
        plain = (
            isinstance(factor, Name) and factor.key in categories and Call("category", (factor,)) not in every
        )
        return factor.key if plain and isinstance(factor, Name) else declared_category(factor)

    every = {factor for term in model.terms for factor in term}
    regressors = [Regressor(())] if model.intercept else []
    present: set[frozenset[Expression]] = {frozenset()} if model.intercept else set()
    for term in model.terms:
        choices: list[list[Powers]] = []
        for factor in term:
            if (name := category(factor)) is None:
                choices.append([powers_of(factor)])
                continue
            rest = frozenset(term) - {factor}
            levels = categories[name].levels[rest in present :]
            if not levels:
                raise InputError(f"{name} has only one level in these rows, so leave it out of the model.")
            choices.append([((Dummy(name, level), 1),) for level in levels])
            if sum(category(each) is not None for each in term) == 1:
                present.add(rest)
        if len(regressors) + prod(map(len, choices)) > MOST_TERMS:
            raise InputError(
                f"The model has more than the limit of {MOST_TERMS} coefficients. "
                "A category needs one for each level: leave out any column of names or labels."
            )
        regressors += [Regressor(multiplied(*parts[::-1]), term) for parts in product(*choices[::-1])]
        present.add(frozenset(term))
    return regressors


def multipliers(curve: Expression, parameters: Collection[str]) -> dict[str | None, Expression] | None:
    """What each parameter multiplies, with the rest under None; or None if the curve is not linear in them."""

    def free(part: Expression) -> bool:
        return not any(name in parameters for name in names_in(part))

    if free(curve):
        return {None: curve}
    match curve:
        case Name(key):
            return {key: ONE}
        case Negative(operand) if inner := multipliers(operand, parameters):
            return {name: Negative(part) for name, part in inner.items()}
        case Binary("+" | "-" as operator, left, right):
            first, second = multipliers(left, parameters), multipliers(right, parameters)
            if not first or not second:
                return None
            for name, part in second.items():
                alone = part if operator == "+" else Negative(part)
                first[name] = Binary(operator, first[name], part) if name in first else alone
            return first
        case Binary("*" | "/" as operator, left, right) if free(right):
            inner = multipliers(left, parameters)
            return inner and {name: _joined(operator, part, right) for name, part in inner.items()}
        case Binary("*", left, right) if free(left):
            inner = multipliers(right, parameters)
            return inner and {name: _joined("*", left, part) for name, part in inner.items()}
    return None


def equation_regressors(parts: Mapping[str | None, Expression], parameters: Sequence[str]) -> list[Regressor]:
    """In the order written, but with the intercept first."""
    regressors = [Regressor(powers_of(parts[name]), (parts[name],), name) for name in parameters]
    return sorted(regressors, key=lambda regressor: bool(regressor.powers))
