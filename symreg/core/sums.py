"""Algebra on sums of n terms, for symbolic n.

SymPy differentiates a `Sum` but cannot solve or compare one. So each is split by linearity, and what is
left (Σx, Σx², Σxε, …) gets a name. Everything is then a rational function of those names.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product

import sympy
from sympy.core.function import AppliedUndef

from symreg.core.identities import canonical, is_zero, multiplied_out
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
        for part in _outermost_sums(value):
            if part not in self._split:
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
        return [(constant, part) for part, constant in multiplied_out(canonical(summand), INDEX).items()]

    def _name(self, summand: Sym) -> Sym:
        if summand not in self._names:
            if summand == 1:
                return self.count
            if not summand.has(AppliedUndef):
                return sympy.summation(summand, (INDEX, 1, self.count))
            self._names[summand] = name = _name_for(summand)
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

    def solve(self, zeros: Iterable[Sym], unknowns: Iterable[Sym]) -> tuple[Sym, ...]:
        """The values of the unknowns that make each of `zeros` 0."""
        return _solution(tuple(map(self.split, zeros)), tuple(unknowns))

    def vanishes(self, value: Sym) -> bool:
        """Whether `value` is 0 whatever the data. Only a proof gives True."""
        if isinstance(value, sympy.MatrixBase):
            return all(map(self.vanishes, value))
        return is_zero(canonical(self.split(value)))


@lru_cache(maxsize=4096)
def _name_for(summand: Sym) -> Sym:
    """The same in every proof, so that what one has worked out serves the next."""
    return sympy.Dummy("Σ", real=True, positive=summand.is_positive or None)


@lru_cache(maxsize=64)
def _solution(zeros: tuple[Sym, ...], unknowns: tuple[Sym, ...]) -> tuple[Sym, ...]:
    (solution,) = sympy.linsolve(zeros, unknowns)
    return tuple(solution)


@lru_cache(maxsize=4096)
def _outermost_sums(value: Sym) -> tuple[Sym, ...]:
    if isinstance(value, sympy.Sum):
        return (value,)
    return tuple(dict.fromkeys(found for part in value.args for found in _outermost_sums(part)))


class Errors:
    """Expectations, where the errors have mean 0 and are uncorrelated.

    `error` is εᵢ, with variance `variance`, which may depend on the row. `others` are single errors that
    belong to no row of the sums, such as that of a new observation.
    """

    def __init__(self, sums: Sums, error: Sym, variance: Sym, others: Sequence[Sym] = ()) -> None:
        self._sums, self._error, self._variance, self._others = sums, error, variance, others

    def mean(self, value: Sym) -> Sym:
        if isinstance(value, sympy.MatrixBase):
            return value.applyfunc(self.mean)
        return sympy.Add(*(factor * self._moment(part) for part, factor in self._terms(value).items()))

    def covariance(self, first: Sym, second: Sym) -> Sym:
        if isinstance(first, sympy.MatrixBase):
            return sympy.Matrix([[self.covariance(row, column) for column in second] for row in first])
        pairs = product(self._terms(first).items(), self._terms(second).items())
        return sympy.Add(
            *(a * b * (self._moment(u * v) - self._moment(u) * self._moment(v)) for (u, a), (v, b) in pairs)
        )

    def _terms(self, value: Sym) -> Mapping[Sym, Sym]:
        value = self._sums.split(value)
        named = (name for name, part in self._sums.named_in(value).items() if part.has(self._error))
        return multiplied_out(value, self._error, *self._others, *named)

    def _moment(self, part: Sym) -> Sym:
        """The mean of a product of errors and of sums that hold errors."""
        if part == 1:
            return part
        factors = part.as_powers_dict()
        sums = [name for name in factors if name in self._sums.summands]
        in_one_row = part.xreplace(self._sums.summands)
        fixed, errors = in_one_row.as_independent(self._error, *self._others, as_Add=False)
        powers = errors.as_powers_dict()
        plain = all(
            error in (self._error, *self._others) and power in (1, 2) for error, power in powers.items()
        )
        whole = all(power in (1, 2) for power in factors.values())
        if not (plain and whole) or sum(powers.values()) > 2:
            raise ArithmeticError("the expectation needs more than the means and variances of the errors")
        if list(powers.values()) != [2]:
            return sympy.S.Zero
        # Errors of different rows are uncorrelated, so only the products within a row are left.
        mean = fixed * self._variance
        return self._sums.total(mean) if len(sums) == len(factors) else mean
