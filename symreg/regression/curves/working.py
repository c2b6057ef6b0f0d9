"""The working of a direct fit: the derivatives, the first step in full, the iterations, and the errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.core.blocks import Equation, Table
from symreg.core.columns import LONG
from symreg.core.expressions import Expression, Name
from symreg.core.layout import lay_out
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import approximate
from symreg.core.numerals import Style, constant, to_digits
from symreg.core.page import Page
from symreg.core.plots import MOST_SKETCHED, ResidualPlot
from symreg.core.worksheets import shown_rows
from symreg.regression.curves.first_step import FirstStep
from symreg.regression.curves.fitted import model_equation, write_curve, write_prediction, write_residuals
from symreg.regression.curves.formulas import information, inverse_symbol, parameter_keys, squares
from symreg.regression.curves.iteration import Objective, Run
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.curves.refinement import Minimum
from symreg.regression.curves.starts import sample_rows
from symreg.regression.inference import (
    has_inference,
    write_interval,
    write_prediction_intervals,
    write_t_test,
)
from symreg.regression.linear.matrix_working import write_matrix, write_matrix_solution

Origin: TypeAlias = Literal["given", "partly given", "line", "search"]

_ORIGINS: dict[Origin, str] = {
    "given": "The starting values are given",
    "partly given": "Some starting values are given, and a search of trial values gives the rest",
    "line": "Fitting the straight-line form of the curve gives the starting values",
    "search": "A search of trial values gives the starting values",
}
_FLOAT_DIGITS = 6  # the most that are shown of a figure from floating point
_EXTREME_POWER = 290  # of 10; floating point ends at 308
_WIDEST_WORKSHEET = 4  # parameters


@dataclass(frozen=True)
class Fit:
    objective: Objective
    origin: Origin
    first_step: FirstStep
    run: Run
    minimum: Minimum | None
    second_attempt: bool = False  # the user's own start failed
    lower: Callable[[], float | None] = lambda: None  # a smaller SSE, found elsewhere


def write_direct_fit(page: Page, problem: CurveProblem, fit: Fit) -> None:
    keys = list(parameter_keys(problem.parameters).values())
    about = " ".join(keys)
    rough = page.on(page.work)
    if fit.first_step.in_floats and (page.style.digits or page.style.places or 0) > _FLOAT_DIGITS:
        rough.style = Style(_FLOAT_DIGITS)
    _write_start(page, problem, fit, " ".join([about, _first_step_keys(keys)]))
    perfect_start = fit.minimum and not fit.minimum.sse and not page.work.number("SSE_start")
    if perfect_start and not page.find:
        page.say("With these values the curve passes through every point, so no iteration is needed.")
    else:
        _write_first_step(rough, problem, fit, keys)
        _write_iterations(page, problem, fit, about)
    if fit.minimum is None:
        page.section("No estimates")
        page.caution(_failure(fit))
        return
    page.section("The fitted curve")
    if not perfect_start:
        last = "the last row" if fit.run.steps[1:] else "the start"
        page.say(
            f"Newton's method in high precision refines {last}, and confirms a local minimum of SSE.", about
        )
    page.work_out(*keys)
    write_curve(page, problem)
    if (lower := fit.lower()) is not None:
        page.caution(
            "This minimum is only local: other values of the parameters bring SSE down to about {sse}. "
            "Leave out --start to look for them.",
            sse=_rough(lower, 3),
        )
    _write_fit(page, problem, fit)
    _write_errors(page, problem, fit.minimum)
    if problem.at is not None:
        write_prediction(page, problem)
        if page.work.defined("y_hat", "se_mean") and (page.find or page.work.number("s")):
            _write_prediction_intervals(page, problem, fit.minimum)


def _write_prediction_intervals(page: Page, problem: CurveProblem, minimum: Minimum) -> None:
    if page.wants("h0"):
        page.say("The derivatives at this point, with the estimates put in, are:", "h0")
        write_matrix(page, maths("J_0"), [minimum.slopes_at(problem.at_point)], "h0")
        _write_given(page, "h0", maths(f"J_0 {inverse_symbol(problem)} J_0 ′"))
    if problem.weights is not None:
        page.say("A single new value is taken to have weight 1.", "se_pred")
    write_prediction_intervals(page, problem.tail, (lay_out(problem.response),))


def _write_given(page: Page, key: str, formula: Math) -> None:
    value = page.style.numeral(page.work.number(key))
    page.add(Equation(page.symbol(key), (("=", formula), (value.relation, value.math)), key=key), key)


def _first_step_keys(keys: list[str]) -> str:
    return " ".join(["SSE_start", *(f"{part}_{key}" for key in keys for part in ("partial", "step"))])


def _rough(value: float, digits: int = _FLOAT_DIGITS) -> Math:
    return to_digits(approximate(Fraction(value)), digits).math


def _rough_sse(sse: float, objective: Objective) -> Math:
    """Near a perfect fit, floating point leaves few digits of SSE, and then none."""
    if sse <= (noise := objective.noise):
        return maths("0")
    return _rough(sse, next((d for d in range(1, _FLOAT_DIGITS) if sse < noise * 100**d), _FLOAT_DIGITS))


def _failure(fit: Fit) -> str:
    if fit.run.outcome == "singular":
        return (
            "The iteration did not converge to a single best fit, so there are no estimates. Where it stopped, "
            "the parameters can change without changing the fitted values, so the data cannot tell them apart. "
            "Use a model with fewer parameters, or try other values with --start."
        )
    distant = any(abs(column).min() > column.max() - column.min() for column in fit.objective.columns)
    cause = (
        "A parameter became too large or too small for floating point."
        if any(value and abs(math.log10(abs(value))) > _EXTREME_POWER for value in fit.run.end.theta)
        else "SSE may keep falling as a parameter grows without limit, in which case this curve does not suit "
        "the data. Try another model, or other values with --start."
    )
    coding = " A predictor's values are far from 0, so coding them, as with --code auto, may help."
    return f"The iteration did not converge, so there are no estimates. {cause}{coding * distant}"


def _write_start(page: Page, problem: CurveProblem, fit: Fit, about: str) -> None:
    page.section("The model and its derivatives")
    page.say(
        "The model {model} is not linear in its parameters, so {total} is minimised by iteration. "
        "With {f} for the right side, the columns of the Jacobian $J$ are:",
        about,
        model=model_equation(problem),
        f=page.symbol("fitted_start"),
        total=page.symbol(f"sum({squares(problem, 'residual')})"),
    )
    keys = parameter_keys(problem.parameters)
    for key, slope in zip(keys.values(), fit.objective.calculus.written_slopes(), strict=True):
        page.add(Equation(page.symbol(f"partial_{key}"), (("=", lay_out(slope)),)), about)
    page.section("Starting values")
    if fit.second_attempt:
        page.caution("The iteration did not converge from the values given with --start, so others are used.")
    starts = [
        maths(
            "{a} = {value}", a=page.symbol(f"start_{key}"), value=constant(page.work.number(f"start_{key}"))
        )
        for key in keys.values()
    ]
    sampled = fit.origin == "line" and len(sample_rows(problem.n)) < problem.n
    origin = _ORIGINS[fit.origin] + ", from a sample of the rows" * sampled
    page.say(origin + ": {starts}.", about, starts=listed(list(starts)))
    if fit.origin == "line" and fit.run.steps[1:] and not (page.find or sampled) and problem.weights is None:
        page.say("Many textbooks stop at that fit. --linearize shows its working.")


def _write_first_step(page: Page, problem: CurveProblem, fit: Fit, keys: list[str]) -> None:
    page.section("The first Gauss–Newton step")
    e = str(page.work.sheet["residual_start"].symbol)
    page.say(
        "Near the start, {f} is replaced by its tangent plane. The step $δ$ is then a linear least squares fit "
        "of the residuals {e} on the columns of $J$.",
        about := " ".join(f"step_{key}" for key in keys),
        f=page.symbol("fitted_start"),
        e=maths(f"{e} = {{difference}}", difference=page.symbol("y_observed - fitted_start")),
    )
    data: list[str | Expression] = [*(Name(f"column_{x}") for x in problem.predictors), "y_observed"]
    data += [] if problem.weights is None else ["w"]
    data += ["fitted_start", "residual_start"]
    partials: list[str | Expression] = [Name(f"partial_{key}") for key in keys]
    summed = squares(problem, "residual_start")
    for columns in (
        [[*data, summed, *partials]] if len(keys) <= _WIDEST_WORKSHEET else [[*data, summed], partials]
    ):
        page.worksheet(columns, _first_step_keys(keys), untotalled=[*data, *partials])
    page.work_out("SSE_start")
    if (equations := fit.first_step.equations) is None:
        page.say(
            "Here {square} is singular, or too nearly so for a plain step to be of use.",
            about,
            square=information(problem),
        )
        return
    write_matrix_solution(
        page, equations.square, equations.right, equations.inverse, equations.step, about,
        problem.weights is not None, letters=("J", e, "δ"),
    )  # fmt: skip
    page.work_out(*(f"next_{key}" for key in keys))
    start, *steps = fit.run.steps
    reached = fit.objective.sum_of_squares(start.theta + [float(change) for change in equations.step])
    if fit.run.strategy.in_logs:
        page.say(
            "Such steps make little headway here, so those below are taken in the logarithms of the parameters' sizes."
        )
    elif steps and not steps[0].damping:
        sse = _rough_sse(steps[0].sse, fit.objective)
        page.say("This brings SSE down to about {sse}, so the step is taken.", sse=sse)
    elif steps and reached < start.sse:
        page.say("This lowers SSE, but so long a step is not safe here, and a shorter one is taken.")
    elif steps and math.isfinite(reached):
        page.say(
            "This would not lower SSE (it gives about {sse}), so a shorter step is taken.",
            sse=_rough(reached, 4),
        )
    elif steps:
        page.say("There the curve is undefined or far too large, so a shorter step is taken.")


def _write_iterations(page: Page, problem: CurveProblem, fit: Fit, about: str) -> None:
    page.section("Iterations")
    steps = fit.run.steps
    if len(steps) == 1:
        page.say("No step lowers SSE appreciably from the start.", about)
        return
    damped = any(step.damping for step in steps)

    def line(index: int | None) -> tuple[Text, ...]:
        if index is None:
            return (("⋮",),) * (len(problem.parameters) + 2 + damped)
        theta, sse, damping = steps[index]
        figures = [*map(_rough, theta), _rough_sse(sse, fit.objective)]
        if not index:
            figures[:-1] = map(constant, fit.first_step.start)
        return (
            (str(index),),
            *((figure,) for figure in figures),
            *[(_rough(damping, 2),) if index else ()] * damped,
        )

    header = (
        ("Step",),
        *((variable(name),) for name in problem.parameters),
        ("SSE",),
        *[text("$λ$")] * damped,
    )
    page.add(Table(header, tuple(map(line, shown_rows(len(steps)))), labels=1), about)
    if damped:
        page.say(
            "Where $λ > 0$ the step is damped (Levenberg–Marquardt): $λ D$ is added to {square}, where the "
            "diagonal matrix $D$ holds the largest value so far of each of its diagonal entries.",
            about,
            square=information(problem),
        )


def _write_fit(page: Page, problem: CurveProblem, fit: Fit) -> None:
    page.section("Residuals and the standard error of the estimate")
    if problem.n <= LONG:
        write_residuals(page, problem)
    objective, theta = fit.objective, fit.run.end.theta

    def residual_plot() -> ResidualPlot:
        fitted = objective.calculus.value(theta, objective.columns)
        return ResidualPlot("fitted value", fitted, objective.y - fitted)

    if page.work.number("SSE"):
        page.figure(residual_plot, "Residuals against fitted values.", sketch=problem.n <= MOST_SKETCHED)
    if page.wants("SSE"):
        _write_given(page, "SSE", page.symbol(f"sum({squares(problem, 'residual')})"))
    page.work_out("df", note=text("{m} is the number of parameters", m=page.symbol("parameters")))
    page.work_out("MSE", "s")


def _write_errors(page: Page, problem: CurveProblem, minimum: Minimum) -> None:
    keys = parameter_keys(problem.parameters)
    if not has_inference(page):
        return
    errors = [f"se_{key}" for key in keys.values()]
    about = " ".join([*errors, "h0"])
    page.section("Asymptotic standard errors")
    page.say(
        "These rest on the tangent plane at the estimates, so they and the intervals are only approximate. "
        "The errors are assumed to be independent and normal, with {spread}.",
        about,
        spread="constant variance"
        if problem.weights is None
        else "variances in inverse proportion to the weights",
    )
    name_of_inverse = maths(f"{inverse_symbol(problem)} = ({{square}})^{{-1}}", square=information(problem))
    write_matrix(page, name_of_inverse, minimum.inverse, about)
    page.work_out(*errors)
    page.section("Confidence intervals")
    for name, key in keys.items():
        if page.wants(f"ci_{key}_low ci_{key}_high"):
            write_interval(page, f"ci_{key}", problem.tail, (variable(name),))
    for name, key in keys.items():
        asked = page.wants(f"t_{key}") if page.find else problem.tail != "two" and not problem.nulls
        if asked or name in problem.nulls:
            page.section("Test of {name}", name=variable(name))
            write_t_test(page, key, variable(name), problem.tail, with_error=False)
