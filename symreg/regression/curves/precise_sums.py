"""The sums of squares and products of [J e] in high precision, from the exact data."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np

from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.long_columns import scaled_column
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.precision import current_bits, flint_bits, working_bits
from symreg.core.progress import progress
from symreg.regression.correlation.groups import exact_groups
from symreg.regression.curves.calculus import FUNCTIONS, Calculus
from symreg.regression.curves.problem import CurveProblem

Real: TypeAlias = Any  # mpmath ships no type annotations

_BLOCK = 2000  # rows of J held at once
_NOISE_BITS = 16
GUARD_BITS = 96  # carried beyond the engine's precision
# FLINT has one precision for the whole process, so callers in several threads take turns at it.


class Sums:
    """Row by row, in mpmath."""

    def __init__(self, calculus: Calculus, problem: CurveProblem, context: Real) -> None:
        self._context, self._row_numbers = context, problem.row_numbers
        self._row = calculus.value_and_slopes(self._functions())
        self._constants = self._reals(calculus.constants)
        self._load([problem.columns[name] for name in problem.predictors], problem.observed, problem.weights)

    def _functions(self) -> dict[str, Any]:
        return {name: getattr(self._context, name) for name in (*FUNCTIONS, "mpf", "pi", "e")}

    def _reals(self, values: Column | Sequence[Number]) -> list[Real]:
        with working_bits(self._context.prec):
            return [self._context.make_mpf(approximate(value).mpf) for value in values]

    def _load(self, predictors: list[Column], y: Column, weights: Column | None) -> None:
        self._predictors, self._y = [self._reals(column) for column in predictors], self._reals(y)
        self._roots = None if weights is None else list(map(self._functions()["sqrt"], self._reals(weights)))

    def _at(self, theta: Sequence[Real], predictors: Sequence[Real]) -> list[Real]:
        """The value and the slopes. As in floating point, an indeterminate slope is 0."""
        value, *slopes = self._row(*theta, *predictors, *self._constants)
        return [value, *(0 if slope != slope else slope for slope in slopes)]

    def _line(self, theta: Sequence[Real], row: int) -> list[Real]:
        try:
            value, *line = self._at(theta, [column[row] for column in self._predictors])
        except ZeroDivisionError:
            raise InputError(
                f"The curve or its slope needs a division by zero in row {self._row_numbers[row]}. "
                "Leave that row out, or write the curve another way."
            ) from None
        line.append(self._y[row] - value)
        return line if self._roots is None else [cell * self._roots[row] for cell in line]

    def products(self, theta: Sequence[Real]) -> Real:
        """[J e]′W[J e]"""
        columns = list(zip(*(self._line(theta, row) for row in range(len(self._y))), strict=True))
        sums = self._context.zeros(len(columns))
        for i, j in combinations_with_replacement(range(len(columns)), 2):
            sums[i, j] = sums[j, i] = self._context.fdot(columns[i], columns[j])
        return sums

    def slopes_at(self, theta: Sequence[Real], point: Sequence[Number]) -> list[Real]:
        return self._at(theta, self._reals(point))[1:]


class LongSums(Sums):
    """In FLINT's arithmetic, which is compiled, and once for all the rows that share their predictors.

    Any other user of FLINT in the process can lower its precision at any moment. So every input is exact,
    every result's radius is checked, and one that is too wide is worked again in mpmath.
    """

    def __init__(self, calculus: Calculus, problem: CurveProblem, context: Real, height: float) -> None:
        """`height` is the length of the weighted column y."""
        import flint

        self._flint, self._calculus, self._problem = flint, calculus, problem
        self._height = flint.arb(height)
        with flint_bits(context.prec):
            super().__init__(calculus, problem, context)

    @cached_property
    def _in_mpmath(self) -> Sums:
        return Sums(self._calculus, self._problem, self._context)

    def _functions(self) -> dict[str, Any]:
        arb = self._flint.arb

        def of_any_number(method: Callable[[Real], Real]) -> Callable[[Real], Real]:
            return lambda value: method(arb(value))

        functions = {name: of_any_number(getattr(arb, name)) for name in FUNCTIONS}
        return {**functions, "mpf": arb, "pi": arb.pi(), "e": arb.const_e()}

    def _reals(self, values: Column | Sequence[Number]) -> list[Real]:
        """Balls of no radius, so that x − 0.1 is exactly 0 where x is 0.1."""
        arb, bits, balls = self._flint.arb, self._context.prec, []
        for ratio in map(as_fraction, progress(values, "Converting")):
            shift = bits + ratio.denominator.bit_length()
            balls.append(arb(((ratio.numerator << shift) // ratio.denominator, -shift)))
        return balls

    def _load(self, predictors: list[Column], y: Column, weights: Column | None) -> None:
        """SSE is the weighted SSE of the groups' means, and the sum of squares within the groups."""
        self._within: Real = 0
        if (found := exact_groups(predictors)) is None or len(found.firsts) > len(y) // 2:
            return super()._load(predictors, y, weights)
        weighted = y if weights is None else y * weights
        sizes = self._reals(
            scaled_column(found.sizes) if weights is None else weights.totals_by(found.of_rows)
        )
        totals, (squares,) = (
            self._reals(weighted.totals_by(found.of_rows)),
            self._reals([(weighted * y).total()]),
        )
        self._row_numbers = np.asarray(self._row_numbers)[found.firsts].tolist()
        self._predictors = [self._reals(column.take(found.firsts)) for column in predictors]
        self._y = [total / size for total, size in zip(totals, sizes, strict=True)]
        self._roots = [size.sqrt() for size in sizes]
        within = squares - sum(total * mean for total, mean in zip(totals, self._y, strict=True))
        self._within = 0 if within * 2 ** (current_bits() - _NOISE_BITS) <= squares else within

    def _at(self, theta: Sequence[Real], predictors: Sequence[Real]) -> list[Real]:
        """Where mpmath raises an error, FLINT gives a ball that is not finite."""
        results = self._row(*theta, *predictors, *self._constants)
        if not results[0].is_finite():
            raise ZeroDivisionError
        return [each if isinstance(each, int) or each.is_finite() else 0 for each in results]

    def _midpoint(self, ball: Real) -> Real:
        return self._context.mpf(tuple(map(int, self._flint.arb(ball).mid().man_exp())))

    def products(self, theta: Sequence[Real]) -> Real:
        flint, size, rows = self._flint, len(theta) + 1, range(len(self._y))
        with flint_bits(self._context.prec):
            balls, sums = list(map(flint.arb, theta)), flint.arb_mat(size, size)
            sums[size - 1, size - 1] = self._within
            for first in progress(rows[::_BLOCK], "Refining"):
                block = flint.arb_mat([self._line(balls, row) for row in rows[first : first + _BLOCK]])
                sums += block.transpose() * block
            # The residuals are differences, so they are only as precise as y is large.
            squares = [*(sums[j, j] for j in range(size - 1)), sums[size - 1, size - 1] + self._height**2]
            slack = 4 ** (self._context.prec - GUARD_BITS // 2)
            pairs = combinations_with_replacement(range(size), 2)
            if all(sums[i, j].rad() ** 2 * slack <= squares[i] * squares[j] for i, j in pairs):
                return self._context.matrix([list(map(self._midpoint, line)) for line in sums.tolist()])
        return self._in_mpmath.products(theta)

    def slopes_at(self, theta: Sequence[Real], point: Sequence[Number]) -> list[Real]:
        return Sums(self._calculus, self._problem.on_rows([0]), self._context).slopes_at(theta, point)
