"""Turning a curve into a straight line Y = A + BX, by logarithms or reciprocals.

    y = a·e^(bx)     ln y = ln a + bx           y = 1/(a + bx)    1/y = a + bx
    y = a·b^x        log y = log a + x log b    y = ax/(b + x)    1/y = 1/a + (b/a)(1/x)

Each way expands the right side into terms, and succeeds if each term is parameters times columns.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from symreg.core.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Negative,
    formula,
    names_in,
)
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.rearranging import isolate

ONE = Constant(Fraction(1))
_MOST_TERMS = 50
# These stand for A and B in `way_back`. The backtick keeps them apart from any name that a user can type.
INTERCEPT, SLOPE = "`intercept", "`slope"


@dataclass(frozen=True)
class Straightened:
    """y = intercept + slope·x, in the user's names."""

    method: str  # an instruction, which the model completes
    y: Expression
    x: Expression
    intercept: Expression
    slope: Expression
    way_back: Mapping[str, Expression]  # each parameter, in the order in which they can be found


class _NotStraightError(Exception):
    pass


class _Term(NamedTuple):
    factor: Fraction
    powers: tuple[tuple[Expression, int], ...] = ()

    def times(self, other: "_Term") -> "_Term":
        powers = Counter(dict(self.powers))
        powers.update(dict(other.powers))
        return _Term(self.factor * other.factor, tuple((part, n) for part, n in powers.items() if n))

    def inverted(self) -> "_Term":
        return _Term(1 / self.factor, tuple((part, -n) for part, n in self.powers))

    def written(self) -> Expression:
        top, bottom = self._side(abs(self.factor.numerator), 1), self._side(self.factor.denominator, -1)
        size = top if bottom == ONE else Binary("/", top, bottom)
        return Negative(size) if self.factor < 0 else size

    def _side(self, whole: int, sign: int) -> Expression:
        """What stands above the fraction bar (1) or below it (−1)."""
        parts: list[Expression] = [] if whole == 1 else [Constant(Fraction(whole))]
        parts += [formula("a" if n == sign else f"a^{abs(n)}", a=a) for a, n in self.powers if n * sign > 0]
        return reduce(lambda a, b: Binary("*", a, b), parts) if parts else ONE


def _total(first: Expression, terms: list[_Term]) -> Expression:
    for term in terms:
        first = Binary(
            "-" if term.factor < 0 else "+", first, term._replace(factor=abs(term.factor)).written()
        )
    return first


def _times(left: list[_Term], right: list[_Term]) -> list[_Term]:
    if len(left) * len(right) > _MOST_TERMS:
        raise _NotStraightError
    return [a.times(b) for a in left for b in right]


def _negated(terms: list[_Term]) -> list[_Term]:
    return _times([_Term(Fraction(-1))], terms)


class _Expander:
    def __init__(self, parameters: Collection[str], logarithm: str) -> None:
        self._parameters, self._logarithm = parameters, logarithm

    def has_parameter(self, part: Expression) -> bool:
        return any(name in self._parameters for name in names_in(part))

    def _unmixed(self, part: Expression) -> list[_Term]:
        if len({name in self._parameters for name in names_in(part)}) > 1:
            raise _NotStraightError
        return [_Term(Fraction(1), ((part, 1),))]

    def terms(self, part: Expression) -> list[_Term]:
        match part:
            case Constant(Fraction() as value):
                return [_Term(value)] if value else []
            case Negative(operand):
                return _negated(self.terms(operand))
            case Binary("*", left, right):
                return _times(self.terms(left), self.terms(right))
            case Binary("/", left, right):
                return _times(self.terms(left), self.reciprocal(right))
            case Binary("^", Name(key), Constant(Fraction(denominator=1) as power)) if (
                key not in self._parameters and 0 < power < 10
            ):
                return [_Term(Fraction(1), ((Name(key), power.numerator),))]
            case Binary("+" | "-" as sign, left, right) if self.has_parameter(part):
                return self.terms(left) + (self.terms(right) if sign == "+" else _negated(self.terms(right)))
        return self._unmixed(part)

    def reciprocal(self, part: Expression) -> list[_Term]:
        match part:
            case Negative(operand):
                return _negated(self.reciprocal(operand))
            case Binary("*", left, right):
                return _times(self.reciprocal(left), self.reciprocal(right))
            case Binary("/", left, right):
                return _times(self.terms(right), self.reciprocal(left))
            case Binary("^", base, Negative(Constant(value))) if value == 1:
                return self.terms(base)
        if len(terms := self.terms(part)) != 1:
            raise _NotStraightError
        return [terms[0].inverted()]

    def logarithm(self, part: Expression) -> list[_Term]:
        match part:
            case Constant(value) if value == 1 or (value == 10 and self._logarithm == "log10"):
                return [_Term(Fraction(1))] * (value != 1)
            case Negative():
                raise _NotStraightError
            case Binary("*", left, right):
                return self.logarithm(left) + self.logarithm(right)
            case Binary("/", left, right):
                return self.logarithm(left) + _negated(self.logarithm(right))
            case Binary("^", base, power):
                return _times(self.terms(power), self.logarithm(base))
            case Call("exp", (power,)):
                return self.terms(power)
        return self._unmixed(Call(self._logarithm, (part,)))


def tidied(expression: Expression) -> Expression:
    """Minus signs moved outwards and absorbed, so that a + (−2)x reads a − 2x."""
    match expression:
        case Negative(operand):
            inner = tidied(operand)
            return inner.operand if isinstance(inner, Negative) else Negative(inner)
        case Call(name, arguments):
            return Call(name, tuple(map(tidied, arguments)))
        case Binary(operator, left, right):
            left, right = tidied(left), tidied(right)
            if operator in "+-" and isinstance(right, Negative):
                return Binary("-" if operator == "+" else "+", left, right.operand)
            if operator in "*/" and isinstance(left, Negative):
                return tidied(Negative(Binary(operator, left.operand, right)))
            if operator in "*/" and isinstance(right, Negative):
                return Negative(Binary(operator, left, right.operand))
            return Binary(operator, left, right)
    return expression


def straighten(problem: CurveProblem) -> Straightened | None:
    """None if the curve has no straight-line form with one parameter for each of A and B."""
    logarithm = "ln" if problem.has_exp else "log10"
    expander = _Expander(problem.parameters, logarithm)
    left, right = problem.response, problem.curve
    while len(problem.parameters) == 2:
        for method, y, expand in (
            ("Rearrange", left, expander.terms),
            (
                f"Take {'natural' if problem.has_exp else 'common'} logarithms of",
                Call(logarithm, (left,)),
                expander.logarithm,
            ),
            ("Take reciprocals of", Binary("/", ONE, left), expander.reciprocal),
        ):
            try:
                return _as_line(
                    method if left == problem.response else "Rearrange", y, expand(right), expander
                )
            except _NotStraightError:
                continue
        if not (peeled := _peeled(left, right, expander)):
            break
        left, right = peeled
    return None


def _peeled(left: Expression, right: Expression, expander: _Expander) -> tuple[Expression, Expression] | None:
    """The equation with its outermost operation moved to the left: y = 20 + f becomes y − 20 = f."""
    inner = Name(SLOPE)
    match right:
        case Binary(operator, first, second) if not expander.has_parameter(first):
            outer, rest = Binary(operator, first, inner), second
        case Binary(operator, first, second) if not expander.has_parameter(second):
            outer, rest = Binary(operator, inner, second), first
        case Negative(operand):
            return Negative(left), operand
        case Call(name, (body,)) if name != "abs":
            return next(((moved, body) for moved in isolate(Call(name, (inner,)), left, SLOPE)), None)
        case _:
            return None
    return next(((moved, rest) for moved in isolate(outer, left, SLOPE)), None)


def _as_line(method: str, y: Expression, terms: list[_Term], expander: _Expander) -> Straightened:
    coefficients: dict[_Term, list[_Term]] = {}
    known = [term for term in terms if not any(expander.has_parameter(part) for part, _ in term.powers)]
    for term in (term for term in terms if term not in known):
        data = tuple(
            (part, n) for part, n in term.powers if names_in(part) and not expander.has_parameter(part)
        )
        rest = term._replace(powers=tuple(power for power in term.powers if power not in data))
        coefficients.setdefault(_Term(Fraction(1), data), []).append(rest)
    if len(coefficients) != 2:
        raise _NotStraightError
    y = _total(y, _negated(known))
    common, other = sorted(coefficients, key=lambda data: bool(data.powers))
    if common.powers:  # y = ax + bx² is divided through by x
        method, y = "Rearrange", _Term(Fraction(1), ((y, 1),)).times(common.inverted()).written()
    intercept, slope = (
        _total(first.written(), rest) for first, *rest in map(coefficients.__getitem__, (common, other))
    )
    if not names_in(x := other.times(common.inverted()).written()):
        raise _NotStraightError
    return Straightened(method, y, x, intercept, slope, _solved({INTERCEPT: intercept, SLOPE: slope}))


def _solved(equations: dict[str, Expression]) -> dict[str, Expression]:
    """One equation must hold a single parameter, and the other then gives the second."""
    found: dict[str, Expression] = {}
    for coefficient, side in sorted(equations.items(), key=lambda item: len(names_in(item[1]))):
        unknown = [name for name in names_in(side) if name not in found]
        if len(unknown) != 1 or len(answers := isolate(side, Name(coefficient), unknown[0])) != 1:
            raise _NotStraightError
        found[unknown[0]] = answers[0]
    return found
