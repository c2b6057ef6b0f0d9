"""Algebra on sums of n terms, for symbolic n.

SymPy differentiates a `Sum` but cannot solve or compare one. So each is split by linearity, and what is
left (Σx, Σx², Σxε, …) gets a name. Everything is then a rational function of those names.
"""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, reduce

import sympy
from sympy.core.function import AppliedUndef

from symreg.core.symbolic import Sym

INDEX = sympy.Symbol("i", integer=True, positive=True)


def row_variable(name: str, positive: bool = False) -> Sym:
    """xᵢ"""
    return sympy.Function(name, **{"positive" if positive else "real": True})(INDEX)


class Sums:
    """Sums from 1 to `count`, or else over `cells`, each of which gives the row variables their values."""

    def __init__(self, count: Sym, cells: Sequence[Mapping[Sym, Sym]] = ()) -> None:
        self.count = count
        self.summands: dict[Sym, Sym] = {}  # by the name of their sum
        self.assumed: dict[Sym, Sym] = {}  # the values of named sums, such as Σc = 0
        self._names: dict[Sym, Sym] = {}
        self._split: dict[Sym, Sym] = {}
        self._cells = cells

    def over_rows(self, summand: Sym) -> Sym:
        if self._cells:
            return sympy.Add(*(summand.xreplace(cell) for cell in self._cells))
        return sympy.Sum(summand, (INDEX, 1, self.count))

    def split(self, value: Sym) -> Sym:
        """`value` in named sums: Σ(y − a − bx) becomes Σy − na − bΣx."""
        if isinstance(value, sympy.MatrixBase):
            return value
        for part in _outermost_sums(value) - self._split.keys():
            self._split[part] = self.total(self.split(part.function))
        return value.xreplace(self._split).xreplace(self.assumed)

    def assume(self, zero: Sym) -> None:
        """From here on `zero` is 0, which fixes the newest named sum in it."""
        zero = self.split(zero)
        *_, name = self.named_in(zero)
        (self.assumed[name],) = self.solve([zero], [name])

    def total(self, summand: Sym) -> Sym:
        """The sum of `summand`, in named sums."""
        total = sympy.Add(*(constant * self._name(part) for constant, part in self.terms(summand)))
        return total.xreplace(self.assumed)

    def terms(self, summand: Sym) -> list[tuple[Sym, Sym]]:
        """Each term, as what is the same in every row and what is not."""
        constants: dict[Sym, Sym] = {}

        def shielded(part: Sym) -> Sym:  # multiplying the constants out would only cost time
            if part.is_Atom or isinstance(part, AppliedUndef):
                return part
            if not part.has(INDEX):
                return constants.setdefault(part, sympy.Dummy())
            return part.func(*map(shielded, part.args))

        expanded = sympy.expand(shielded(_canonical(summand)))
        restore = {dummy: constant for constant, dummy in constants.items()}
        terms = (term.as_independent(INDEX, as_Add=False) for term in sympy.Add.make_args(expanded))
        return [(constant.xreplace(restore), part.xreplace(restore)) for constant, part in terms]

    def _name(self, summand: Sym) -> Sym:
        if summand not in self._names:
            if summand == 1:
                return self.count
            if not summand.has(AppliedUndef):
                return sympy.summation(summand, (INDEX, 1, self.count))
            self._names[summand] = name = sympy.Dummy("Σ", real=True, positive=summand.is_positive or None)
            self.summands[name] = summand
        return self._names[summand]

    def named_in(self, value: Sym) -> dict[Sym, Sym]:
        symbols = value.free_symbols
        return {name: summand for name, summand in self.summands.items() if name in symbols}

    def derivative(self, value: Sym, variable: Sym) -> Sym:
        """With respect to a parameter, a vector of them, or one row's own value."""
        if isinstance(variable, sympy.MatrixBase):
            return sympy.Matrix([value[0].diff(each) for each in variable])
        if not variable.has(INDEX):
            return value.diff(variable)
        value = self.split(value)
        through_sums = (
            value.diff(name) * summand.diff(variable) for name, summand in self.named_in(value).items()
        )
        return value.diff(variable) + sympy.Add(*through_sums)

    def second_order(self, value: Sym, variable: Sym, about: Sym) -> Sym:
        """The Taylor polynomial in a row variable, taken term by term within the sums."""

        def taylor(part: Sym) -> Sym:
            slopes = (part.diff(variable, order).subs(variable, about) for order in range(3))
            return sum(slope * (variable - about) ** k / sympy.factorial(k) for k, slope in enumerate(slopes))

        sums = {part: self.total(taylor(self.split(part.function))) for part in _outermost_sums(value)}
        return value.xreplace(sums) if sums else taylor(value)

    def solve(self, zeros: Sequence[Sym], unknowns: Sequence[Sym]) -> tuple[Sym, ...]:
        """The values of the unknowns that make each of `zeros` 0."""
        (solution,) = sympy.linsolve([self.split(zero) for zero in zeros], list(unknowns))
        return tuple(solution)

    def vanishes(self, value: Sym) -> bool:
        """Whether `value` is 0 whatever the data. Only a proof gives True."""
        if isinstance(value, sympy.MatrixBase):
            return all(map(self.vanishes, value))
        return _is_zero(_canonical(self.split(value)))


def _outermost_sums(value: Sym) -> set[Sym]:
    if isinstance(value, sympy.Sum):
        return {value}
    return {found for part in value.args for found in _outermost_sums(part)}


def _canonical(value: Sym) -> Sym:
    """One spelling for each logarithm, absolute value and binomial coefficient, so that equal ones cancel."""
    if not value.has(sympy.log, sympy.Abs, sympy.Max, sympy.binomial):
        return value
    value = value.replace(sympy.log, lambda inside: sympy.expand_log(sympy.log(sympy.factor(inside))))
    value = value.replace(sympy.Max, lambda a, b: (a + b + sympy.Abs(a - b)) / 2)
    value = value.replace(sympy.Abs, lambda inside: sympy.Abs(sympy.factor(inside)))
    return value.replace(
        sympy.binomial, lambda n, k: sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial(n - k))
    )


def _is_zero(value: Sym) -> bool:
    """Multiplies out over a common denominator, with whatever is not arithmetic as an unknown.

    `sympy.cancel` would do, but it looks for common factors at every step, which takes most of its time.
    """
    if value.has(sympy.nan, sympy.zoo):
        return False
    value = sympy.expand_power_exp(value) if _has_symbolic_power(value) else value
    unknowns = list(dict.fromkeys(_unknowns(value)))
    ring, *generators = sympy.ring(sympy.symbols(f"u:{len(unknowns) + 1}"), sympy.ZZ)

    def multiplied(factors: Counter[Sym]) -> Sym:
        return sympy.prod((factor**power for factor, power in factors.items()), ring.one)

    @cache
    def fraction(part: Sym) -> tuple[Sym, Counter[Sym]]:
        """A polynomial, and the factors below it."""
        if part.is_Rational:
            return ring(part.p), Counter({ring(part.q): 1} if part.q > 1 else {})
        if part in unknowns:
            return generators[unknowns.index(part)], Counter()
        if part.is_Pow:
            (top, below), power = fraction(part.base), abs(int(part.exp))
            if part.exp < 0:
                if not top:
                    raise ZeroDivisionError(f"{part.base} is 0")
                top, below = multiplied(below), Counter([top])
            return top**power, Counter({factor: times * power for factor, times in below.items()})
        tops, belows = zip(*map(fraction, part.args), strict=True)
        if part.is_Mul:
            return sympy.prod(tops), reduce(operator.add, belows)
        common = reduce(operator.or_, belows)
        return sum(top * multiplied(common - below) for top, below in zip(tops, belows, strict=True)), common

    return not fraction(value)[0]


def _has_symbolic_power(value: Sym) -> bool:
    return any(not power.exp.is_Number for power in value.atoms(sympy.Pow))


def _unknowns(value: Sym) -> list[Sym]:
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return [unknown for part in value.args for unknown in _unknowns(part)]
    return [] if value.is_Rational else [value]


class Errors:
    """Expectations, where the errors have mean 0 and are uncorrelated.

    `error` is εᵢ, with variance `variance`, which may depend on the row. `others` are single errors that
    belong to no row of the sums, such as that of a new observation.
    """

    def __init__(self, sums: Sums, error: Sym, variance: Sym, others: Sequence[Sym] = ()) -> None:
        self._sums, self._error, self._variance, self._others = sums, error, variance, others

    def mean(self, value: Sym) -> Sym:
        """Exact for anything up to quadratic in the errors, which equals its own Taylor polynomial."""
        if isinstance(value, sympy.MatrixBase):
            return value.applyfunc(self.mean)
        value = self._sums.split(value)
        named = {name: part for name, part in self._sums.named_in(value).items() if part.has(self._error)}
        squares = [name for name, part in named.items() if not (part / self._error**2).has(self._error)]
        linear = [
            each for each in (*named, self._error, *self._others) if value.has(each) and each not in squares
        ]
        random = [*linear, *squares]
        terms = [
            (value.diff(name), self._sums.total(named[name] / self._error**2 * self._variance))
            for name in squares
        ]
        for first in linear:
            slope = value.diff(first)
            terms += [(slope.diff(second), self._covariance(first, second) / 2) for second in linear]
        if any(part.has(*random, self._error) for term in terms for part in term):
            raise ArithmeticError("the expectation needs more than the means and variances of the errors")
        return value.xreplace(dict.fromkeys(random, sympy.S.Zero)) + sympy.Add(*(a * b for a, b in terms))

    def covariance(self, first: Sym, second: Sym) -> Sym:
        first, second = (self._sums.split(each) - self.mean(each) for each in (first, second))
        return self.mean(first * (second.T if isinstance(second, sympy.MatrixBase) else second))

    def _covariance(self, first: Sym, second: Sym) -> Sym:
        """Of two sums Σfε, or single errors."""
        summands = self._sums.summands
        if first in self._others or second in self._others:
            return self._variance if first == second else sympy.S.Zero
        product = first.xreplace(summands) * second.xreplace(summands)
        in_one_row = product / self._error**2 * self._variance
        return self._sums.total(in_one_row) if first in summands and second in summands else in_one_row
