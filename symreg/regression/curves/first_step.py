"""The plain Gauss–Newton step from the starting values, as it is worked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from symreg.core.columns import Column, cross_products
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.long_columns import float_column
from symreg.core.matrices import Rows, Vector, applied, inverse
from symreg.core.numbers import Number, approximate
from symreg.core.work import Given
from symreg.regression.curves.calculus import Array
from symreg.regression.curves.iteration import Objective

_NEARLY_SINGULAR = 1e9  # past this condition number, floating point leaves too few digits of the step


@dataclass(frozen=True)
class NormalEquations:
    square: Rows  # J′J
    right: Vector  # J′e
    inverse: Rows
    step: Vector


@dataclass(frozen=True)
class FirstStep:
    """Its figures come from the compiled Jacobian, in floating point, and are worked out only when shown."""

    objective: Objective
    start: Sequence[Number]

    @property
    def theta(self) -> Array:
        return np.array([float(value) for value in self.start])

    def fitted(self) -> Column:
        return float_column(self.objective.calculus.value(self.theta, self.objective.columns))

    def _partial(self, j: int) -> Column | Undefined:
        slopes = self.objective.calculus.jacobian(self.theta, self.objective.columns)[:, j]
        return (
            float_column(slopes) if np.isfinite(slopes).all() else Undefined("the curve has no slope there")
        )

    @cached_property
    def equations(self) -> NormalEquations | None:
        """None where J′J has no inverse."""
        jacobian = self.objective.jacobian(self.theta)
        with np.errstate(all="ignore"):
            scaled = jacobian / np.abs(jacobian).max(axis=0)
        if not np.isfinite(scaled).all() or np.linalg.cond(scaled) > _NEARLY_SINGULAR:
            return None
        columns = [*jacobian.T, self.objective.residuals(self.theta)]
        *rows, _ = cross_products([float_column(np.ascontiguousarray(column)) for column in columns])
        square, right = (
            [[approximate(total) for total in row[:-1]] for row in rows],
            [approximate(row[-1]) for row in rows],
        )
        try:
            inverted = inverse(square)
        except UndefinedError:
            return None
        return NormalEquations(square, right, inverted, applied(inverted, right))

    def _step(self, j: int) -> Number | Undefined:
        return self.equations.step[j] if self.equations else Undefined("J′J has no inverse at the start")

    def given(self, keys: Sequence[str]) -> dict[str, Given]:
        """What `first_step_sheet` needs."""
        given: dict[str, Given] = {}
        for j, key in enumerate(keys):
            given[f"start_{key}"] = self.start[j]
            given[f"partial_{key}"] = partial(self._partial, j)
            given[f"step_{key}"] = partial(self._step, j)
        return given
