"""Simple linear regression, worked as a textbook works it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.markup import maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import Number, is_whole
from symreg.core.page import Page
from symreg.core.plots import Band, Curve, ResidualPlot, ScatterPlot
from symreg.core.sheets import Sheet
from symreg.core.significance import Tail
from symreg.core.work import Given, Work
from symreg.regression import formulas
from symreg.regression.inference import (
    combination,
    fitted_equation,
    write_anova,
    write_extrapolation,
    write_interval,
    write_prediction_intervals,
    write_t_density,
    write_t_test,
)

_BAND_POINTS = 41


@dataclass(frozen=True)
class LineProblem:
    x: Column
    y: Column
    x_name: str = "x"
    y_name: str = "y"
    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    at: Number | None = None
    nulls: Mapping[str, Fraction] = field(default_factory=dict)
    method: str | None = None  # deviations or sums; None chooses


def line_work(problem: LineProblem) -> Work:
    parts = [formulas.SUMS, formulas.SPREADS, formulas.LINE, formulas.OTHER_LINE, formulas.FIT]
    parts.append(formulas.line_inference(problem.tail, frozenset(problem.nulls)))
    given: dict[str, Given] = {
        "x": problem.x,
        "y": problem.y,
        "n": len(problem.x),
        "k": 1,
        "alpha": problem.alpha,
    }
    given |= {f"null_{key}": value for key, value in problem.nulls.items()}
    if problem.at is not None:
        parts += [formulas.LINE_PREDICTION, formulas.prediction_intervals(problem.tail)]
        given["x0"] = problem.at
    sheet = Sheet(*parts).using({"df": "n - 2"})
    work = Work(sheet, given)
    short_means = all(is_whole(work.number(key) * 10) for key in ("mean_x", "mean_y"))
    by_deviations = problem.method == "deviations" if problem.method else short_means
    return Work(sheet.by("deviations"), given) if by_deviations else work


def fit_line(problem: LineProblem) -> Answer:
    topics = ("simple", "variances", "anova")
    return Answer(
        "Simple linear regression", line_work(problem), lambda page: _write(page, problem), "p_b1", topics
    )


def _write(page: Page, problem: LineProblem) -> None:
    names = {"x": (variable(problem.x_name),), "y": (variable(problem.y_name),)}
    if (problem.x_name, problem.y_name) != ("x", "y"):
        page.say("Here $x$ stands for {x} and $y$ for {y}.", "*", **names)
    write_sums(page)
    write_line(page, problem)
    if page.work.defined("b1"):
        _write_fit(page, problem, names)
        _write_inference(page, problem, names)
    if problem.at is not None:
        page.section("Prediction at {at}", at=page.equals("x0"))
        page.work_out("y_hat")
        write_extrapolation(page, names["x"], problem.at, problem.x.extremes())
        if page.work.defined("y_hat"):
            write_prediction_intervals(page, problem.tail, names["y"])


def write_sums(page: Page) -> None:
    """The worksheet, the means, and Sxx, Syy and Sxy, by the route that the sheet takes."""
    deviations = "mean_x" in page.work.sheet["Sxx"].inputs
    sums = {"sum_x": "x", "sum_y": "y", "sum_x2": "x^2", "sum_y2": "y^2", "sum_xy": "x*y"}
    centred = {"Sxx": "(x - mean_x)^2", "Syy": "(y - mean_y)^2", "Sxy": "(x - mean_x)*(y - mean_y)"}
    if deviations:
        page.section("Means")
        page.work_out("mean_x", "mean_y")
        sums = {key: column for key, column in sums.items() if page.find or key in ("sum_x", "sum_y")}
        sums |= {"Sxx Sxy": "x - mean_x", "Syy Sxy": "y - mean_y", **centred}
    page.section("Worksheet, with {n}", n=page.equals("n"))
    if columns := [column for about, column in sums.items() if page.wants(about)]:
        page.worksheet(columns, " ".join(sums))
    if not deviations:
        page.section("Means and sums of squares")
        page.work_out("mean_x", "mean_y")
    page.work_out(*centred)


def write_line(page: Page, problem: LineProblem) -> None:
    work = page.work
    if work.defined("b1") and page.wants(""):
        page.section("Normal equations")
        for total, first, second in (("sum_y", "n", "sum_x"), ("sum_xy", "sum_x", "sum_x2")):
            terms: list[tuple[Number, Math | None]] = [
                (work.number(first), maths("b_0")),
                (work.number(second), maths("b_1")),
            ]
            right, exact = combination(terms, page.style, extra=4)
            left = page.style.numeral(work.number(total), 4)
            general = page.symbol(f"b0*{first} + b1*{second}".replace("b0*n", "n*b0"))
            numbers = maths(f"{{a}} {'=' if exact and left.exact else '≈'} {{b}}", a=left.math, b=right)
            page.add(Equation(page.symbol(total), (("=", general), ("⇒", numbers))))
    page.section("The least squares line")
    page.work_out("b1", "b0")
    if not work.defined("b1") or not page.wants("b0"):
        return
    slope, intercept = work.number("b1"), work.number("b0")
    for x, y in dict.fromkeys([("x", "y"), (problem.x_name, problem.y_name)]):
        page.add(fitted_equation(variable(y), [(intercept, None), (slope, variable(x))], page.style), "b0")
    low, high = problem.x.extremes()
    page.say(
        (
            "For each increase of 1 in {x}, the predicted value of {y} {moves} by {slope}. "
            if slope
            else "The line is level. "
        )
        + "The intercept is the predicted value of {y} when {x} is 0"
        + ("." if low <= 0 <= high else ", which is outside the data, so it may have no practical meaning."),
        x=variable(problem.x_name),
        y=variable(problem.y_name),
        moves="rises" if slope > 0 else "falls",
        slope=page.number(abs(slope)),
    )
    page.figure(lambda: _scatter(work, problem), "Scatter diagram with the least squares line.")


def _write_fit(page: Page, problem: LineProblem, names: Mapping[str, Text]) -> None:
    work = page.work
    page.section("Fitted values and residuals")
    page.worksheet(["x", "y", "fitted", "residual", "residual^2"], "fitted residual")
    page.figure(
        lambda: ResidualPlot(
            "fitted value", work.column("fitted").floats(), work.column("residual").floats()
        ),
        "Residuals against fitted values.",
    )
    page.section("Goodness of fit")
    page.work_out("SST", "SSR", "SSE", "r2", "r")
    if work.defined("r2"):
        share = page.number(work.number("r2") * 100)
        page.say("The line explains {share}% of the variation in {y}.", "r2", share=share, y=names["y"])
    page.section("Standard error of the estimate")
    page.work_out("df", "MSE", "s")


def _write_inference(page: Page, problem: LineProblem, names: Mapping[str, Text]) -> None:
    if not page.work.defined("s") and not page.find:
        page.say("So there are no standard errors, tests or intervals.")
        return
    direction = {"two": "linearly", "upper": "positively", "lower": "negatively"}
    related = {tail: text("{y} is {how} related to {x}", how=how, **names) for tail, how in direction.items()}
    for key, name, finding in (("b1", "slope", related[problem.tail]), ("b0", "intercept", None)):
        parameter = maths(f"β_{key[1]}")
        page.section(f"Test and interval for the {name}")
        if key == "b1":
            page.say("The errors are assumed to be independent and normal, with constant variance.")
        write_t_test(page, key, parameter, problem.tail, finding)
        write_interval(page, f"ci_{key}", problem.tail, (parameter,))
        if key == "b1":
            write_t_density(page, key, problem.tail)
    page.section("Analysis of variance")
    write_anova(page, text("$H_0: β_1 = 0$ against $H_1: β_1 ≠ 0$."), related["two"])


def _scatter(work: Work, problem: LineProblem) -> ScatterPlot:
    low, high = problem.x.extremes()
    grid = Column(low + (high - low) * Fraction(i, _BAND_POINTS - 1) for i in range(_BAND_POINTS))
    sheet = Sheet(work.sheet, formulas.LINE_PREDICTION, formulas.prediction_intervals())
    along = Work(sheet, {**work.given, **{key: work[key] for key in ("b0", "b1", "s", "Sxx")}, "x0": grid})
    bands = tuple(
        Band(grid.floats(), along.column(f"{key}_low").floats(), along.column(f"{key}_high").floats(), name)
        for key, name in (("pred", "prediction interval"), ("mean", "confidence interval"))
        if along.defined(f"{key}_low")
    )
    line = Curve(grid.floats(), along.column("y_hat").floats(), "least squares line")
    fitted = work.column("fitted").floats()
    return ScatterPlot(
        problem.x_name, problem.y_name, problem.x.floats(), problem.y.floats(), (line,), bands, fitted
    )
