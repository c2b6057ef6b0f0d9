"""Gauss–Newton iteration in floating point, damped by Levenberg and Marquardt's method in Moré's form.

Each step stays within a radius, which shrinks when a step does worse than the tangent plane promised.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from symreg.core.progress import progress
from symreg.regression.curves.calculus import Array, Calculus

MOST_ITERATIONS = 1000
_MOST_ROW_VISITS = 10**8  # long data get fewer iterations, but never under _FEWEST_ITERATIONS
_FEWEST_ITERATIONS = 60
_SETTLED = 1e-12  # the share of the sum of squares that a further step could remove
_NEARLY_SETTLED = 1e-6
_ROUNDING = 1e-14
SAME_FIT = 1 + 1e-6  # sums of squares within this ratio are one minimum


@dataclass(frozen=True)
class Objective:
    """The sum of squares to be made least."""

    calculus: Calculus
    columns: Sequence[Array]
    y: Array
    root_weights: Array

    def residuals(self, theta: Array) -> Array:
        with np.errstate(all="ignore"):
            return (self.y - self.calculus.value(theta, self.columns)) * self.root_weights

    def jacobian(self, theta: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.calculus.jacobian(theta, self.columns) * self.root_weights[:, None]

    def curvature(self, theta: Array) -> Array:
        return self.calculus.curvature(theta, self.columns, self.residuals(theta) * self.root_weights)

    def sum_of_squares(self, theta: Array) -> float:
        """Infinite where the curve has no value."""
        with np.errstate(all="ignore"):
            total = float(np.sum(self.residuals(theta) ** 2))
        return total if np.isfinite(total) else np.inf

    @property
    def noise(self) -> float:
        """A sum of squares that rounding alone could leave."""
        return float(np.sum((_ROUNDING * self.y * self.root_weights) ** 2))

    def on_rows(self, rows: Sequence[int]) -> "Objective":
        columns = [column[rows] for column in self.columns]
        return Objective(self.calculus, columns, self.y[rows], self.root_weights[rows])


class Strategy(NamedTuple):
    reach: float = np.inf  # the first radius, as a share of the size of the start
    in_logs: bool = False  # steps multiply the parameters, which straightens the valley of a·e^(b·year)


PLAIN, IN_LOGS = Strategy(), Strategy(in_logs=True)
_STRATEGIES = (PLAIN, Strategy(1.0), IN_LOGS, Strategy(0.1), Strategy(0.01))


class Step(NamedTuple):
    theta: Array
    sse: float
    damping: float  # the λ that led here


class Run(NamedTuple):
    steps: Sequence[Step]  # the start comes first
    outcome: Literal["converged", "singular", "adrift"]
    strategy: Strategy

    @property
    def end(self) -> Step:
        return self.steps[-1]


def minimise(objective: Objective, start: Array, first: Strategy = PLAIN) -> Run:
    """Bold steps can leap onto a plateau, so a run that fails is tried again in other ways."""
    most = int(
        np.clip(_MOST_ROW_VISITS // len(objective.y) // len(start), _FEWEST_ITERATIONS, MOST_ITERATIONS)
    )
    runs = []
    for strategy in dict.fromkeys((first, *_STRATEGIES)):
        runs.append(iterate(objective, start, most, strategy))
        if runs[-1].outcome == "converged":
            return runs[-1]
    return min(runs, key=lambda run: run.end.sse)


@np.errstate(all="ignore")
def iterate(objective: Objective, start: Array, most: int, strategy: Strategy) -> Run:
    steps = [Step(start, objective.sum_of_squares(start), 0.0)]
    scale, radius, noise, size = np.zeros(len(start)), None, objective.noise, len(start)
    for _ in progress(range(most), "Iterating"):
        theta, sse, _ = steps[-1]
        jacobian = objective.jacobian(theta) * (theta if strategy.in_logs else 1.0)
        beside = np.column_stack([jacobian, objective.residuals(theta)])
        reduced = np.asarray(np.linalg.qr(beside, "r"))
        triangle, lengths = reduced[:size, :size], np.hypot.reduce(reduced[:size, :size], axis=0, initial=0.0)
        if not np.isfinite(reduced).all() or not np.isfinite(lengths).all():
            break
        scale = np.maximum(scale, lengths)
        units = np.where(scale > 0, scale, 1.0)
        left, singular, right = np.linalg.svd(triangle / units)
        pulls = left.T @ reduced[:size, size] * (singular > 0)
        radius = radius or strategy.reach * (float(np.linalg.norm(theta * units)) or 1.0)
        gain = float(pulls @ pulls)
        step = None
        while step is None and gain > _SETTLED * sse + noise and radius > _ROUNDING * np.sqrt(noise + sse):
            move, damping = _within(radius, singular, pulls)
            change = right.T @ move / units
            trial = theta * np.exp(change) if strategy.in_logs else theta + change
            reached = objective.sum_of_squares(trial)
            achieved = (sse - reached) / (gain - np.sum((pulls - singular * move) ** 2))
            length = min(float(np.linalg.norm(move)), radius, 1e300)
            if achieved > 1e-4 and reached < sse:
                step = Step(trial, reached, damping)
            if step is None or achieved <= 0.25:
                radius = 0.4 * length
            else:
                radius = length * (10.0 if not damping else 2.0 if achieved > 0.75 else 1.0)
        if step is None:
            if not lengths.all() or np.linalg.cond(triangle / lengths) > 1 / _ROUNDING:
                return Run(steps, "singular", strategy)
            return Run(
                steps, "converged" if gain <= _NEARLY_SETTLED * sse + 1e4 * noise else "adrift", strategy
            )
        steps.append(step)
    return Run(steps, "adrift", strategy)


def _within(radius: float, singular: Array, pulls: Array) -> tuple[Array, float]:
    """The best step no longer than about `radius`, along the singular vectors, and the λ that gives it."""
    damping = 0.0 if singular[-1] > _ROUNDING * singular[0] else (_ROUNDING * singular[0]) ** 2 + 1e-300
    for _ in range(30):
        move = singular * pulls / (singular**2 + damping)
        length = float(np.linalg.norm(move))
        if not length > 1.1 * radius:
            break
        damping += (length / radius - 1) / float(np.sum((move / length) ** 2 / (singular**2 + damping)))
    return move, damping
