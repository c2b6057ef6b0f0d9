"""A curve fitted by least squares on the data as they are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from symreg.core.answers import Answer
from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError, Undefined
from symreg.core.matrices import applied, dot
from symreg.core.numbers import Number
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Value, Work
from symreg.regression.curves.calculus import Array, Calculus
from symreg.regression.curves.first_step import FirstStep
from symreg.regression.curves.formulas import (
    data_of,
    direct_sheet,
    exact_if_so,
    first_step_sheet,
    parameter_keys,
)
from symreg.regression.curves.iteration import PLAIN, SAME_FIT, Objective, Run, Strategy, minimise
from symreg.regression.curves.linearized import linearized_work
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.curves.refinement import Minimum, Refinement
from symreg.regression.curves.starts import rounded, sample_rows, search
from symreg.regression.curves.transformations import straighten
from symreg.regression.curves.working import Fit, Origin, write_direct_fit

_NO_ESTIMATES = {
    "singular": "the iteration did not converge: it stopped where the data cannot tell the parameters apart",
    "adrift": "the iteration did not converge",
}


def fit_directly(problem: CurveProblem) -> Answer:
    if problem.n < len(problem.parameters):
        raise InputError(
            f"A curve with {len(problem.parameters)} parameters needs at least as many rows, "
            f"and the data have {problem.n}."
        )
    objective = _objective(problem)
    fit = _fit(problem, objective, Refinement(objective, problem))
    tested = [f"p_{key}" for name, key in parameter_keys(problem.parameters).items() if name in problem.nulls]
    work = _work(problem, fit)
    return Answer(
        "Nonlinear least squares",
        work,
        lambda page: write_direct_fit(page, problem, fit),
        next(iter(tested), None),
    )


def _objective(problem: CurveProblem) -> Objective:
    weights = np.ones(problem.n) if problem.weights is None else _floats(problem.weights)
    columns = [_floats(problem.columns[name]) for name in problem.predictors]
    return Objective(
        Calculus(problem.curve, problem.parameters, problem.predictors),
        columns,
        _floats(problem.observed),
        np.sqrt(weights),
    )


def _floats(column: Column) -> Array:
    if (largest := max(map(abs, column.extremes()))) and not 10**100 > largest > Fraction(1, 10**100):
        raise InputError("The iteration takes values between 1e-100 and 1e100 in size. Change the units.")
    return column.floats()


def _fit(problem: CurveProblem, objective: Objective, refinement: Refinement) -> Fit:
    """From the user's start; and if there is none, or it fails, from one that is found."""

    def from_start(start: Array, origin: Origin, strategy: Strategy = PLAIN) -> Fit:
        run = minimise(objective, start, strategy)
        minimum = refinement.minimum_near(run.end.theta) if run.outcome == "converged" else None
        typed = problem.start if origin in ("given", "partly given") else None
        values = [
            (typed or {}).get(name, Fraction(repr(float(value))))
            for name, value in zip(problem.parameters, start, strict=True)
        ]
        return Fit(objective, origin, FirstStep(problem, objective, values), run, minimum)

    @cache
    def favourite() -> Array | None:
        return _from_straight_line(problem)

    @cache
    def found() -> Run | None:
        return search(objective, {}, favourite())

    def lower(fit: Fit) -> float | None:
        """A smaller sum of squares than the fit's, if the search meets one."""
        sse = objective.sum_of_squares(rival.end.theta) if (rival := found()) else np.inf
        return sse if sse * SAME_FIT + 1e4 * objective.noise < fit.run.end.sse else None

    given = None
    if problem.start:
        start = _given_start(problem, objective)
        given = from_start(start, "given" if len(problem.start) == len(start) else "partly given")
        if given.minimum:
            return replace(given, lower=lambda: lower(given))
    if (trial := found()) is None or not np.isfinite(objective.sum_of_squares(trial.steps[0].theta)):
        if given:
            return given
        raise InputError(
            "No starting values were found at which the curve has a value in every row. "
            'Check the data against the curve, or give some, as in --start "a=1, b=0.5".'
        )
    own = from_start(
        trial.steps[0].theta, "line" if trial.steps[0].theta is favourite() else "search", trial.strategy
    )
    return own if not given else replace(own, second_attempt=True) if own.minimum else given


def _given_start(problem: CurveProblem, objective: Objective) -> Array:
    """The user's starting values, with any that are missing searched for."""
    typed = problem.start or {}
    if any(abs(value) > 10**300 for value in typed.values()):
        raise InputError("--start: a starting value must be below 1e300 in size.")
    fixed = {j: float(typed[name]) for j, name in enumerate(problem.parameters) if name in typed}
    start = np.array([fixed.get(j, 1.0) for j in range(len(problem.parameters))])
    if len(fixed) < len(start) and (trial := search(objective, fixed)):
        start = trial.steps[0].theta
    if not np.isfinite(objective.sum_of_squares(start)):
        row = int(np.argmax(np.nan_to_num(np.abs(objective.residuals(start)), nan=np.inf)))
        where = " and ".join(
            f"{x} = {column[row]:g}" for x, column in zip(problem.predictors, objective.columns, strict=True)
        )
        raise InputError(
            f"--start: with these values the curve is undefined or too large where {where}. "
            "Give others, or leave --start out to have some found."
        )
    return start


def _from_straight_line(problem: CurveProblem) -> Array | None:
    """The textbook's starting values: those that --linearize gives."""
    if (line := straighten(problem)) is None:
        return None
    keys = parameter_keys(problem.parameters).values()
    try:
        work = linearized_work(problem.on_rows(sample_rows(problem.n)), line)
        return rounded(np.array([float(work.number(key)) for key in keys])) if work.defined(*keys) else None
    except (InputError, OverflowError):
        return None


def _work(problem: CurveProblem, fit: Fit) -> Work:
    keys = parameter_keys(problem.parameters)
    sheet = Sheet(first_step_sheet(problem), direct_sheet(problem))
    given = data_of(problem) | fit.first_step.given(list(keys.values())) | {"parameters": len(keys)}
    given |= {f"null_{keys[name]}": value for name, value in problem.nulls.items()}
    known: dict[str, Given] = {"y_observed": problem.observed}
    if line := straighten(problem):
        by_line = cache(partial(linearized_work, problem, line))
        given |= {f"linearized_{key}": partial(_by_line, by_line, key) for key in keys.values()}
    if (minimum := fit.minimum) is None:
        reason = Undefined(_NO_ESTIMATES["singular" if fit.run.outcome == "singular" else "adrift"])
        unknown = [*keys.values(), *(f"inverse_{key}" for key in keys.values()), "h0"]
        return Work(sheet, given | dict.fromkeys(unknown, reason), known)
    given |= {f"inverse_{key}": minimum.inverse[j][j] for j, key in enumerate(keys.values())}
    if problem.at is not None:
        given["h0"] = lambda: _leverage(minimum, problem.at_point)
    work = Work(
        sheet, given | dict(zip(keys.values(), minimum.estimates, strict=True)), known | {"SSE": minimum.sse}
    )
    exact = {} if minimum.sse or problem.n > LONG else exact_if_so(work, keys.values())
    return work.changed(exact) if exact else work


def _by_line(work: Callable[[], Work], key: str) -> Value:
    try:
        return work()[key]
    except InputError:
        return Undefined("these data have no straight-line form")


def _leverage(minimum: Minimum, point: Sequence[Number]) -> Number | Undefined:
    try:
        slopes = minimum.slopes_at(point)
    except (ValueError, ZeroDivisionError):
        return Undefined("the curve has no slope there")
    return dot(slopes, applied(minimum.inverse, slopes))
