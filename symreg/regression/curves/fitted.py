"""The fitted curve on the page, however it was found: its equation, its picture and a prediction."""

from collections.abc import Mapping
from dataclasses import replace

from symreg.core.blocks import Equation
from symreg.core.equations import inline
from symreg.core.expressions import Expression, Name, Negative, substitute
from symreg.core.layout import lay_out
from symreg.core.markup import listed, maths
from symreg.core.maths import Math, variable
from symreg.core.numbers import Number, approximate
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.plots import MOST_SKETCHED, Curve, ScatterPlot
from symreg.core.work import Work
from symreg.regression.curves.formulas import parameter_keys, squares
from symreg.regression.curves.problem import CurveProblem, value_of
from symreg.regression.curves.transformations import tidied
from symreg.regression.inference import grid_over, write_extrapolation
from symreg.render.linear import linear

_CURVE_POINTS = 160
_CHECKED_ROWS = 8
_MOST_EXTRA_DIGITS = 12


def model_equation(problem: CurveProblem) -> Math:
    return maths("{y} = {f}", y=lay_out(problem.response), f=lay_out(problem.curve))


def estimates_in(work: Work, problem: CurveProblem) -> dict[str, Number]:
    return {name: work.number(key) for name, key in parameter_keys(problem.parameters).items()}


def _value(problem: CurveProblem, values: Mapping[str, Number]) -> float:
    value = value_of(problem.curve, values)
    return float(approximate(value)) if value is not None else float("nan")


def curve_equation(page: Page, problem: CurveProblem) -> Equation:
    """With the digits it takes to give the fitted values: ab^x in calendar years needs many."""
    estimates = estimates_in(page.work, problem)
    rows = {(problem.n - 1) * step // _CHECKED_ROWS for step in range(_CHECKED_ROWS + 1)}
    points = [problem.point(row) for row in rows]
    true = [_value(problem, point | estimates) for point in points]
    slack = max(map(abs, true)) * 5 * 10.0 ** (1 - min(page.style.digits or 4, 12))
    for extra in range(_MOST_EXTRA_DIGITS):
        shown = {name: page.style.numeral(value, extra) for name, value in estimates.items()}
        values = {name: numeral.value for name, numeral in shown.items()}
        if all(
            abs(_value(problem, point | values) - y) <= slack for point, y in zip(points, true, strict=True)
        ):
            break
    signed = substitute(problem.curve, {name: Negative(Name(name)) for name in shown if estimates[name] < 0})
    sizes: dict[Expression, Math] = {
        Name(name): replace(numeral, decimal=numeral.decimal.copy_abs()).math
        for name, numeral in shown.items()
    }
    relation = "=" if all(numeral.exact for numeral in shown.values()) else "≈"
    return Equation(page.symbol("fitted"), ((relation, lay_out(tidied(signed), sizes.get)),))


def write_curve(page: Page, problem: CurveProblem) -> None:
    if all(map(page.wants, keys := parameter_keys(problem.parameters).values())):
        page.conclude(
            "The fitted curve is {curve}.", " ".join(keys), curve=inline(curve_equation(page, problem))
        )
    if len(problem.predictors) == 1:
        caption = "Scatter diagram with the fitted curve."
        page.figure(lambda: _scatter(page.work, problem), caption, sketch=problem.n <= MOST_SKETCHED)


def _scatter(work: Work, problem: CurveProblem) -> ScatterPlot:
    (name,), estimates = problem.predictors, estimates_in(work, problem)
    x, y = problem.columns[name], work.column("y_observed")
    grid, (low, high) = grid_over(x, _CURVE_POINTS), map(float, y.extremes())
    heights = {float(place): _value(problem, {name: place, **estimates}) for place in grid}
    margin = 2 * (high - low or abs(high) or 1)  # near a pole the curve would dwarf the data
    near = {place: height for place, height in heights.items() if low - margin <= height <= high + margin}
    fitted = work.column("fitted") if problem.n <= MOST_SKETCHED and work.defined("fitted") else None
    curve = Curve(list(near), list(near.values()), "fitted curve")
    return ScatterPlot(name, linear(lay_out(problem.response)), x, y, (curve,), fitted=fitted)


def write_residuals(page: Page, problem: CurveProblem) -> None:
    data: list[str | Expression] = [Name(f"column_{name}") for name in problem.predictors]
    data += [] if problem.weights is None else [Name("w")]
    columns = [*data, "y_observed", "fitted", "residual", squares(problem, "residual")]
    page.worksheet(columns, "fitted residual", untotalled=data)


def write_prediction(page: Page, problem: CurveProblem) -> None:
    at = problem.at or {}
    where = [maths("{x} = {value}", x=variable(name), value=constant(value)) for name, value in at.items()]
    page.section("Prediction at {where}", where=listed(list(where)))
    page.work_out("y_hat")
    for name, value in at.items():
        write_extrapolation(page, (variable(name),), value, problem.columns[name].extremes())
