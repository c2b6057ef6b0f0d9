"""Prediction from a linear model at a new point."""

from dataclasses import replace
from itertools import combinations_with_replacement

from symreg.core.equations import stated
from symreg.core.errors import Undefined
from symreg.core.expressions import Call, Expression, Name, added, formula, names_in
from symreg.core.layout import lay_out
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Accent, variable
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Given
from symreg.regression import formulas, inference
from symreg.regression.linear.design import Point, value_at
from symreg.regression.linear.matrix_working import write_matrix
from symreg.regression.linear.model_sheet import LinearProblem
from symreg.regression.pieces import Piece
from symreg.regression.rearranging import isolate

_NOT_ESTIMABLE = (
    "this point breaks the dependency among the columns of X, so each solution predicts differently"
)


def _leverage(problem: LinearProblem) -> Expression:
    """x₀'Cx₀, multiplied out."""
    terms = []
    for i, j in combinations_with_replacement(range(len(problem.coefficients)), 2):
        a, b = (problem.naming.product(problem.coefficients[p].regressor.powers, "_0") for p in (i, j))
        terms.append(formula("C*a^2" if i == j else "2*C*a*b", C=problem.inverse_key(i, j), a=a, b=b))
    return added(terms)


def prediction_piece(problem: LinearProblem, point: Point) -> Piece:
    design, naming, fit = problem.design, problem.naming, problem.design.fit
    row = design.row_at(point)
    given: dict[str, Given] = {f"{key}_0": value_at(each, point) for each, key in naming.keys.items()}
    quantities = [
        define(f"{key}_0", naming.symbols[key], "value to predict at", reported=False)
        for key in naming.keys.values()
    ]
    terms = problem.combination("_0")
    if design.offset is not None:
        given["offset_0"] = value_at(design.offset, point)
        quantities.append(
            define("offset_0", lay_out(design.offset), "known part of the prediction", reported=False)
        )
        terms.insert(0, Name("offset_0"))
    hat = (
        inference.predicted(lay_out(design.response)) if design.offset else Accent(naming.symbols["y"], "hat")
    )
    leverage = _leverage(problem) if problem.in_matrices else None
    quantities += [
        define("y_hat", hat, "predicted value", added(terms)),
        define("h0", "h_0", "leverage of the new point", leverage, formulas.NONNEGATIVE, reported=False),
    ]
    known: dict[str, Given] = {}
    if not fit.estimates(row):
        given |= dict.fromkeys(("y_hat", "h0"), Undefined(_NOT_ESTIMABLE))
    else:
        (known if leverage else given)["h0"] = lambda: fit.leverage(row)
    sheet = Sheet(*quantities, formulas.prediction_intervals(problem.tail))
    return Piece(lambda page: _write(page, problem, point), sheet, given, known)


def _write(page: Page, problem: LinearProblem, point: Point) -> None:
    design, work = problem.design, page.work
    values = [
        text(
            "{name} = {value}",
            name=variable(name),
            value=value if isinstance(value, str) else constant(value),
        )
        for name, value in point.items()
    ]
    page.section("Prediction at {values}" if values else "Prediction", values=listed([*values]))
    page.work_out("y_hat")
    if not work.defined("y_hat"):
        return
    for name in design.numeric_names:
        if not isinstance(value := point[name], str):
            inference.write_extrapolation(
                page, (variable(name),), value, design.data.numbers[name].extremes()
            )
    square, _ = problem.product_names
    inverse = maths("C") if design.fit.dependencies else maths("({square})^{-1}", square=square)
    if problem.in_matrices:
        write_matrix(page, maths("x_0 ′"), [design.row_at(point)], "h0", sums=True)
    line = stated(page.symbol("h0"), work.number("h0"), page.style, "h0")
    page.add(replace(line, links=(("=", maths("x_0 ′ {inverse} x_0", inverse=inverse)), *line.links)), "h0")
    if design.weights is not None:
        page.say("The new observation is taken to have weight 1.", "se_pred")
    inference.write_prediction_intervals(page, problem.tail, (lay_out(design.response),))


def untransformed_piece(response: Expression) -> Piece | None:
    """The way back from a prediction of ln y, say, to y itself; None if there is no single way back."""
    names = names_in(response)
    ways = isolate(formula(response, **{names[0]: "`"}), Name("y_hat"), "`") if len(names) == 1 else []
    if isinstance(response, Name) or len(ways) != 1:
        return None
    original = variable(names[0])

    def write(page: Page) -> None:
        if not page.work.defined("y_hat"):
            return
        page.section("Back to {y}", y=original)
        page.work_out("y_hat_decoded")
        page.say("This estimates the median of {y}, which need not be its mean.", y=original)
        ends = [page.work.evaluate(formula(ways[0], y_hat=f"pred_{end}")) for end in ("low", "high")]
        limits = sorted(end for end in ends if isinstance(end, Number))
        if monotone and len(limits) == 2 and page.work.number("s"):
            page.conclude(
                "Taken back in the same way, the {level} prediction interval for {y} is $({low}, {high})$.",
                y=original,
                level=inference.confidence(page),
                low=page.number(limits[0]),
                high=page.number(limits[1]),
            )

    monotone = (
        isinstance(response, Call)
        and response.function in ("ln", "log10", "log2")
        and isinstance(response.arguments[0], Name)
    )
    symbol = maths('"predicted" ~ {y}', y=original)
    return Piece(
        write, Sheet(define("y_hat_decoded", symbol, "predicted value in the original variable", ways[0]))
    )
