"""Prediction from a linear model at a new point."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations_with_replacement

from symreg.core.columns import LONG
from symreg.core.equations import stated
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import Expression, Name, added, formula, names_in
from symreg.core.layout import lay_out
from symreg.core.markup import maths
from symreg.core.maths import Accent, Math, variable
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.core.sheets import Quantity, Sheet, define
from symreg.core.work import Given, Work
from symreg.regression import formulas, inference
from symreg.regression.coding import Code, decoded_prediction
from symreg.regression.linear.design import Design, value_at
from symreg.regression.linear.matrix_working import write_matrix
from symreg.regression.linear.problem import LinearProblem
from symreg.regression.linear.terms import Dummy, Variable
from symreg.regression.pieces import Piece
from symreg.regression.points import NewPoint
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


def prediction_piece(problem: LinearProblem, point: NewPoint, weighting: Expression | None = None) -> Piece:
    """`weighting` gives the weight of the new observation, if it is a formula in the predictors."""
    design, naming, fit, values = problem.design, problem.naming, problem.design.fit, point.values
    row = design.row_at(values)
    given: dict[str, Given] = {}
    quantities: list[Quantity | Sheet] = []
    wanted: dict[str, tuple[Math, Variable]] = {
        f"{key}_0": (naming.symbols[key], each) for each, key in naming.keys.items()
    }
    numeric = {name: value for name, value in point.uncoded.values.items() if not isinstance(value, str)}
    if weighting and set(names_in(weighting)) <= numeric.keys():
        if value_at(weighting, numeric) <= 0:
            raise InputError("--weights is not more than 0 at the point given by --at. Choose another point.")
        wanted["w_0"] = maths("w_0"), weighting
    for key, (symbol, each) in wanted.items():
        if isinstance(each, Dummy):
            quantities.append(define(key, symbol, "value to predict at", reported=False))
            given[key] = value_at(each, values)
        else:
            sheet, stated_values = (point.uncoded if key == "w_0" else point).worked(key, symbol, each)
            quantities.append(sheet)
            given |= stated_values
    terms = problem.combination("_0")
    if design.offset is not None:
        given["offset_0"] = value_at(design.offset, values)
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
    if "w_0" in sheet:
        sheet = Sheet(sheet, replace(sheet["se_pred"], formula=formula("s*sqrt(1/w_0 + h0)"), routes={}))
    return Piece(lambda page: _write(page, problem, point), sheet, given, known)


def _write(page: Page, problem: LinearProblem, point: NewPoint) -> None:
    design, work = problem.design, page.work
    point.write_prediction(page, *(f"{key}_0" for key in problem.naming.keys.values()))
    if not work.defined("y_hat"):
        return
    if not page.find and not (work.defined("s") and work.number("s")):
        return
    square, _ = problem.product_names
    inverse = maths("C") if design.fit.dependencies else maths("({square})^{-1}", square=square)
    if problem.in_matrices:
        write_matrix(page, maths("x_0 ′"), [design.row_at(point.values)], "h0", sums=True)
    line = stated(page.symbol("h0"), work.number("h0"), page.style, "h0")
    page.add(replace(line, links=(("=", maths("x_0 ′ {inverse} x_0", inverse=inverse)), *line.links)), "h0")
    _write_hidden_extrapolation(page, design, point)
    if "w_0" in work:
        page.work_out("w_0", note="the weight of the new observation")
    elif design.weights is not None:
        page.say("The new observation is taken to have weight 1.", "se_pred")
    inference.write_prediction_intervals(page, problem.tail, (lay_out(design.response),))


def _write_hidden_extrapolation(page: Page, design: Design, point: NewPoint) -> None:
    """Each predictor may be within its range while their combination is far from every row."""
    h0 = page.work.number("h0")
    # The rows' average leverage is rank/n. A pass over long data is made only for a point well beyond that.
    ordinary = h0 * design.n <= design.fit.rank * (1 if design.n <= LONG else 3)
    if ordinary or len(design.numeric_names) < 2 or design.weights is not None or not point.within_ranges:
        return
    from symreg.regression.linear.influence import leverages, rows_to_examine

    largest = max(leverages(design, rows_to_examine(design, design.ones)))
    if h0 > largest:
        page.caution(
            "Each predictor is within its own range, but $h_0$ is above the largest leverage of any row, which "
            "is about {largest}. This is hidden extrapolation: the data hold no such combination.",
            "h0",
            largest=page.number(largest),
        )


def way_back_piece(response: Expression, codes: Mapping[str, Code]) -> Piece | None:
    """From a prediction of a coded y, or of ln y, to y itself; None if there is no single way back."""
    name, *others = names_in(response)
    code = codes.get(name)
    if others or (isinstance(response, Name) and not codes):
        return None
    forward = formula(response, **{name: code.of("`") if code else "`"})
    if len(ways := isolate(forward, Name("y_hat"), "`")) != 1:
        return None
    original = code.symbol if code else variable(name)
    straight = isinstance(response, Name) and (not code or isinstance(code.inner, Name))

    def taken_back(work: Work, interval: str) -> list[Number]:
        """The limits, unless they straddle a point where the way back turns or breaks, as 0 does for √y or 1/y."""
        limits = []
        for key in (f"{interval}_low", f"{interval}_high"):
            back = formula(ways[0], y_hat=key)
            value, again = work.evaluate(back), work.evaluate(formula(forward, **{"`": back}))
            if isinstance(value, Number) and again == work[key]:
                limits.append(value)
        return (
            sorted(limits) if limits[1:] and min(limits) < work.number("y_hat_decoded") < max(limits) else []
        )

    def write(page: Page) -> None:
        if not page.work.defined("y_hat") or forward == Name("`"):
            return
        page.section("Back to {y}", y=original)
        page.work_out("y_hat_decoded")
        if not page.work.defined("y_hat_decoded"):
            return
        if page.work.evaluate(formula(forward, **{"`": "y_hat_decoded"})) != page.work["y_hat"]:
            page.caution(
                "No value of {y} gives the prediction above, so this has no meaning.",
                "y_hat_decoded",
                y=original,
            )
            return
        spread = page.work.defined("se_pred") and page.work.number("se_pred")
        if spread and not straight and not taken_back(page.work, "mean"):
            page.caution(
                "The interval for the mean reaches a value at which the way back to {y} breaks, so this "
                "prediction cannot be trusted, and the intervals are not taken back.",
                "y_hat_decoded",
                y=original,
            )
            return
        if not straight:
            page.say("This estimates the median of {y}, which need not be its mean.", y=original)
        kinds = {
            "mean": f"confidence interval for the {'mean' if straight else 'median'} of",
            "pred": "prediction interval for a single new value of",
        }
        for interval, kind in kinds.items():
            if spread and page.wants("") and (limits := taken_back(page.work, interval)):
                low, high = map(inference.telling_apart(page, *limits).number, limits)
                page.conclude(
                    "Taken back in the same way, the {level} {kind} {y} is $({low}, {high})$.",
                    y=original,
                    kind=kind,
                    level=inference.confidence(page),
                    low=low,
                    high=high,
                )

    return Piece(write, decoded_prediction(original, ways[0]))
