"""The last refinement: Newton's method in mpmath on the exact data, which also confirms the minimum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import mpmath
import numpy as np

from symreg.core.columns import LONG
from symreg.core.errors import InputError
from symreg.core.numbers import Approx, Number
from symreg.core.precision import current_bits
from symreg.regression.curves.calculus import Array
from symreg.regression.curves.iteration import Objective
from symreg.regression.curves.precise_sums import GUARD_BITS, LongSums, Real, Sums
from symreg.regression.curves.problem import CurveProblem

_SPARE_BITS = 88  # of the engine's own guard bits, which need not be right
_PASSES_BEFORE_PROGRESS = 4


@dataclass(frozen=True)
class Minimum:
    estimates: Sequence[Number]
    sse: Number
    inverse: Sequence[Sequence[Number]]  # of J′WJ
    slopes_at: Callable[[Sequence[Number]], list[Number]]  # the gradient at any values of the predictors


class Refinement:
    def __init__(self, objective: Objective, problem: CurveProblem) -> None:
        self._objective, self._bits = objective, current_bits()
        self._context = mpmath.MPContext()
        self._context.prec, self._context.trap_complex = self._bits + GUARD_BITS, True
        self._long = problem.n > LONG
        self._height = float(np.linalg.norm(objective.y * objective.root_weights)) or 1.0
        shared = objective.calculus, problem, self._context
        self._sums = LongSums(*shared, self._height) if self._long else Sums(*shared)

    def _number(self, value: Real) -> Number:
        return Approx(self._context.mpf(value)._mpf_, self._bits - _SPARE_BITS)

    def _newton_step(self, theta: Sequence[Real], sums: Real) -> Real:
        """Raises ValueError unless the sum of squares curves upwards in every direction."""
        context, size = self._context, len(theta)
        near = np.array([float(value) for value in theta])
        bend = self._objective.curvature(near)
        units = context.diag([1 / context.sqrt(sums[j, j]) for j in range(size)])
        hessian = units * (sums[:size, :size] - context.matrix(bend.tolist())) * units
        return units * context.cholesky_solve(hessian, units * sums[:size, size])

    def minimum_near(self, start: Array) -> Minimum | None:
        """None if Newton's method does not close in on a minimum at which J has full rank."""
        try:
            return self._refined([self._context.mpf(float(value)) for value in self._polished(start)])
        except (ValueError, ZeroDivisionError) as error:
            if isinstance(error, InputError):
                raise
            return None

    @np.errstate(all="ignore")
    def _polished(self, theta: Array) -> Array:
        """On long data a pass in high precision is costly, and Newton steps in floating point save one."""
        objective = self._objective
        for _ in range(2 if self._long else 0):
            jacobian, residuals = objective.jacobian(theta), objective.residuals(theta)
            bend = objective.curvature(theta)
            try:
                trial = theta + np.linalg.solve(jacobian.T @ jacobian - bend, jacobian.T @ residuals)
            except np.linalg.LinAlgError:
                break
            if objective.sum_of_squares(trial) <= objective.sum_of_squares(theta) * (1 + 1e-12):
                theta = trial
        return theta

    def _refined(self, theta: list[Real]) -> Minimum | None:
        context, size = self._context, len(theta)
        tolerance = context.ldexp(1, _SPARE_BITS - self._bits)
        nothing = context.ldexp(self._height, -self._bits)  # a change in the fit that is only rounding
        last_move = context.inf
        for passes in range(self._bits):
            sums = self._sums.products(theta)
            step = list(self._newton_step(theta, sums))
            lengths = [context.sqrt(sums[j, j]) for j in range(size)]
            move = max(abs(change) * length for change, length in zip(step, lengths, strict=True))
            theta = [value + change for value, change in zip(theta, step, strict=True)]
            sse, gain = sums[size, size], context.fdot(step, sums[:size, size])
            perfect = sse <= nothing**2
            settled = all(
                abs(change) <= tolerance * abs(value) or abs(change) * length <= nothing
                for change, value, length in zip(step, theta, lengths, strict=True)
            )
            if settled and (perfect or gain <= tolerance * sse):
                theta = [
                    value * (abs(value) * length > nothing)
                    for value, length in zip(theta, lengths, strict=True)
                ]
                return self._minimum(theta, 0 if perfect else sse, sums[:size, :size], lengths)
            lost = not np.isfinite(
                self._objective.sum_of_squares(np.array([float(value) for value in theta]))
            )
            if lost or (passes >= _PASSES_BEFORE_PROGRESS and move > last_move / 8):
                break
            last_move = move
        return None

    def _minimum(self, theta: list[Real], sse: Real, information: Real, lengths: list[Real]) -> Minimum:
        units = self._context.diag([1 / length for length in lengths])
        inverse = units * self._context.inverse(units * information * units) * units
        return Minimum(
            [self._number(value) for value in theta],
            self._number(sse),
            [[self._number(entry) for entry in row] for row in inverse.tolist()],
            lambda point: [self._number(slope) for slope in self._sums.slopes_at(theta, point)],
        )
