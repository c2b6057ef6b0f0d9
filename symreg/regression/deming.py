"""Deming regression: a straight line when x, like y, is measured with error."""

from dataclasses import replace

from symreg.core.answers import Answer
from symreg.core.errors import InputError
from symreg.core.markup import maths
from symreg.core.maths import variable
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.core.plots import MOST_SKETCHED, Curve, ScatterPlot
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.work import Work
from symreg.regression import formulas
from symreg.regression.correlation.pearson import Question, write_names
from symreg.regression.inference import (
    digits_to_predict,
    fitted_equation,
    inference_title,
    predicted,
    write_extrapolation,
    write_interval,
    write_t_test,
)
from symreg.regression.simple import LineProblem, line_work, write_sums

_ROOT = "sqrt((Syy - ratio*Sxx)^2 + 4*ratio*Sxy^2)"
_SLOPE_ERROR = "abs(b1/r)*sqrt((1 - r^2)/df)"

DEMING = Sheet(
    define("ratio", "δ", "ratio of the error variance of y to that of x", domain=Domain.POSITIVE),
    define(
        "b1", "b_1", "slope", f"(Syy - ratio*Sxx + {_ROOT})/(2*Sxy)",
        undefined="Sxy is 0, so either the best line is vertical or no one line is best",
        conjugate=f"2*ratio*Sxy/(ratio*Sxx - Syy + {_ROOT})",
    ),
    formulas.LINE.only("b0", "fitted", "residual", "r"),
    define(
        "SSE", "SSE", "sum of the squared vertical residuals", "Syy - 2*b1*Sxy + b1^2*Sxx", Domain.NONNEGATIVE,
        residuals="sum(residual^2)",
    ),
    formulas.FIT.only("df", "MSE", "s").using({"df": "n - 2"}),
)  # fmt: skip


def fit_deming(problem: LineProblem, ratio: Number) -> Answer:
    """`ratio` is the error variance of y over that of x."""
    if ratio <= 0:
        raise InputError(
            "--deming is a ratio of two variances, so it must be more than 0. Use 1 if they are equal."
        )
    ordinary = line_work(problem)
    sheet = Sheet(
        ordinary.sheet.only(*formulas.SUMS),
        DEMING if ordinary.number("Sxy") else DEMING.by("conjugate"),
        formulas.inference("b1", "b_1", _SLOPE_ERROR, problem.tail, "b1" in problem.nulls),
        formulas.inference(
            "b0", "b_0", "sqrt(MSE/n + mean_x^2*se_b1^2)", problem.tail, "b0" in problem.nulls
        ),
        Sheet() if problem.at is None else formulas.LINE_PREDICTION.only("x0", "y_hat"),
    )
    if "y_hat" in sheet and not problem.y_name.isidentifier():  # ŷ would be taken for y's own prediction
        sheet = Sheet(sheet, replace(sheet["y_hat"], symbol=predicted(problem.symbols[1])))
    work = Work(sheet, {**ordinary.given, "ratio": ratio})
    based_on = "p_b0" if set(problem.nulls) == {"b0"} else "p_b1"
    return Answer("Deming regression", work, lambda page: _write(page, problem, ordinary), based_on)


def _write(page: Page, problem: LineProblem, ordinary: Work) -> None:
    work, x, y = page.work, variable(problem.x_name), variable(problem.y_name)
    write_names(page, Question(problem.x_name, problem.y_name))
    page.say(
        "Both variables are measured with error. The ratio of the error variance of $y$ to that of $x$ is "
        "{ratio}. The line minimises {total}"
        + (", the sum of the squared perpendicular distances." if work.number("ratio") == 1 else "."),
        "b1",
        ratio=page.equals("ratio"),
        total=maths("frac(Σ(y - b_0 - b_1 x)^2)(δ + b_1^2)"),
    )
    write_sums(page)
    page.section("The Deming line")
    page.work_out("b1", "b0")
    if not work.defined("b1"):
        return
    b = [work.number("b0"), work.number("b1")]
    extra = digits_to_predict(b, problem.products, page.style)
    page.add(fitted_equation(y, [(b[0], None), (b[1], x)], page.style, extra), "b0")
    if ordinary.defined("b1") and ordinary.number("b1") != b[1]:
        slope = page.on(ordinary).equals("b1")
        page.say("Ordinary least squares, which takes $x$ to be free of error, gives {slope}.", slope=slope)
    caption = "Scatter diagram with the Deming line."
    page.figure(lambda: _scatter(work, problem), caption, sketch=len(problem.x) <= MOST_SKETCHED)
    _write_inference(page, problem)
    if problem.at is not None:
        page.section("Prediction at {at}", at=page.equals("x0"))
        page.work_out("y_hat")
        write_extrapolation(page, (x,), problem.at, problem.x.extremes())


def _write_inference(page: Page, problem: LineProblem) -> None:
    work = page.work
    page.section("Standard errors")
    if not page.find and not work.number("SSE"):
        page.say(
            "The line passes through every point, so there is no scatter on which to base a test or interval."
        )
        return
    if not work.number("Sxy"):
        page.say(
            "The formula for $se(b_1)$ divides by $r$, which is 0, so there are no tests or intervals.",
            "se_b1",
        )
        return
    page.say("These formulas are for large samples, with independent normal errors.", "se_b1")
    page.work_out("r", "df", "se_b1", "SSE", "MSE", "se_b0")
    for key, name in (("b1", "slope"), ("b0", "intercept")):
        parameter = maths(f"β_{key[1]}")
        page.section(f"{inference_title(page, key)} for the {name}")
        write_t_test(page, key, parameter, problem.tail, with_error=False)
        if page.wants(f"ci_{key}_low ci_{key}_high"):
            write_interval(page, f"ci_{key}", problem.tail, (parameter,))


def _scatter(work: Work, problem: LineProblem) -> ScatterPlot:
    ends = [float(end) for end in problem.x.extremes()]
    heights = [float(work.number("b0")) + float(work.number("b1")) * end for end in ends]
    return ScatterPlot(
        problem.x_name, problem.y_name, problem.x, problem.y, (Curve(ends, heights, "Deming line"),)
    )
