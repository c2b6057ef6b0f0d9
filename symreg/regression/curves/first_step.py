"""The plain Gauss–Newton step from the starting values, as it is worked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from symreg.core.columns import LONG, Column, cross_products
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.expressions import Expression
from symreg.core.long_columns import float_column
from symreg.core.matrices import Rows, Vector, applied, inverse
from symreg.core.numbers import Number, approximate, common_denominator
from symreg.core.work import Given
from symreg.regression.curves.calculus import Array
from symreg.regression.curves.iteration import Objective
from symreg.regression.curves.problem import CurveProblem, value_of

# Past these condition numbers of J, J′J would have to be printed with more digits than can be read, or
# than floating point holds.
_NEARLY_SINGULAR, _NEARLY_SINGULAR_IN_FLOATS = 1e6, 1e4
_EXACT_BITS = 40  # a column with a longer denominator is rounded to the working precision


@dataclass(frozen=True)
class NormalEquations:
    square: Rows  # J′J
    right: Vector  # J′e
    inverse: Rows
    step: Vector


@dataclass(frozen=True)
class FirstStep:
    """Worked out only when shown: in floating point on long data, and otherwise as exactly as all else."""

    problem: CurveProblem
    objective: Objective
    start: Sequence[Number]

    @property
    def in_floats(self) -> bool:
        return self.problem.n > LONG

    @property
    def theta(self) -> Array:
        return np.array([float(value) for value in self.start])

    def _column(self, written: Expression, floats: Array) -> Column:
        """`floats` also gives the limit where the expression is indeterminate, as x^b·ln x is at 0."""
        if self.in_floats:
            return float_column(np.ascontiguousarray(floats)) * approximate(1)
        start, cells = dict(zip(self.problem.parameters, self.start, strict=True)), []
        for row, rough in enumerate(floats):
            cell = value_of(written, self.problem.point(row) | start)
            cells.append(approximate(Fraction(rough)) if cell is None else cell)
        return Column(cells if common_denominator(cells, _EXACT_BITS) else map(approximate, cells))

    @cached_property
    def _fitted(self) -> Column:
        return self._column(
            self.problem.curve, self.objective.calculus.value(self.theta, self.objective.columns)
        )

    @cached_property
    def _partials(self) -> list[Column | Undefined]:
        calculus = self.objective.calculus
        slopes = zip(
            calculus.written_slopes(), calculus.jacobian(self.theta, self.objective.columns).T, strict=True
        )
        return [
            self._column(written, floats)
            if np.isfinite(floats).all()
            else Undefined("the curve has no slope there")
            for written, floats in slopes
        ]

    @cached_property
    def equations(self) -> NormalEquations | None:
        """None where J′J has no inverse, or nearly none."""
        jacobian = self.objective.jacobian(self.theta)
        with np.errstate(all="ignore"):
            scaled = jacobian / np.abs(jacobian).max(axis=0)
        limit = _NEARLY_SINGULAR_IN_FLOATS if self.in_floats else _NEARLY_SINGULAR
        if not np.isfinite(scaled).all() or np.linalg.cond(scaled) > limit:
            return None
        residuals = self.problem.observed - self._fitted
        columns = [column for column in self._partials if isinstance(column, Column)]
        *rows, _ = cross_products([*columns, residuals], self.problem.weights)
        square, right = [row[:-1] for row in rows], [row[-1] for row in rows]
        try:
            inverted = inverse(square)
        except UndefinedError:
            return None
        return NormalEquations(square, right, inverted, applied(inverted, right))

    def _step(self, j: int) -> Number | Undefined:
        return (
            self.equations.step[j]
            if self.equations
            else Undefined("J′J is singular, or nearly so, at the start")
        )

    def given(self, keys: Sequence[str]) -> dict[str, Given]:
        """What `first_step_sheet` needs."""
        given: dict[str, Given] = {"fitted_start": lambda: self._fitted}
        for j, key in enumerate(keys):
            given[f"start_{key}"] = self.start[j]
            given[f"partial_{key}"] = partial(lambda j: self._partials[j], j)
            given[f"step_{key}"] = partial(self._step, j)
        return given
