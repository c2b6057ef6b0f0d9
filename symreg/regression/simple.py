"""Simple linear regression, worked as a textbook works it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from unicodedata import normalize

from symreg.core.columns import Column, cross_products
from symreg.core.errors import Undefined
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.matrices import Rows, submatrix
from symreg.core.numbers import Number, is_whole
from symreg.core.page import ALWAYS, Page
from symreg.core.plots import MOST_SKETCHED, Band, Curve, ScatterPlot
from symreg.core.sheets import Quantity, Sheet
from symreg.core.significance import Tail, write_density
from symreg.core.work import Given, Work
from symreg.regression import formulas, inference
from symreg.regression.pieces import Piece, assembled

TITLE = "Simple linear regression"

_BAND_POINTS = 41
_PLACES_OF_SUMS = {"sum_x": (0, 1), "sum_y": (0, 2), "sum_x2": (1, 1), "sum_y2": (2, 2), "sum_xy": (1, 2)}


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
    both_lines: bool = False
    terms: tuple[Math, Math] | None = None  # x and y as mathematics, where one is such as ln(t)
    letters: str = "xy"  # others, where x or y already means something else, as in ln(y) on 1/x

    @property
    def names(self) -> dict[str, Text]:
        x, y = self.symbols
        return {"x": (x,), "y": (y,)}

    @property
    def symbols(self) -> tuple[Math, Math]:
        return self.terms or (variable(self.x_name), variable(self.y_name))

    @cached_property
    def products(self) -> Rows:
        return cross_products([self.x * Fraction(0) + Fraction(1), self.x, self.y])


@lru_cache(maxsize=64)
def _sheet(tail: Tail, nulls: frozenset[str], predicting: bool, by_deviations: bool, letters: str) -> Sheet:
    parts = [formulas.SUMS, formulas.SPREADS, formulas.LINE, formulas.OTHER_LINE, formulas.FIT]
    parts.append(formulas.line_inference(tail, nulls))
    if predicting:
        parts += [formulas.LINE_PREDICTION, formulas.prediction_intervals(tail)]
    sheet = Sheet(*parts, formulas.RANK).using({"df": "n - 2"})
    if letters != "xy":
        sheet = Sheet(*(_lettered(quantity, letters) for quantity in sheet.values()))
    return sheet.by("deviations") if by_deviations else sheet


def _lettered(quantity: Quantity, letters: str) -> Quantity:
    if not isinstance(quantity.symbol, str) or '"' in quantity.symbol:
        return quantity
    return replace(quantity, symbol=normalize("NFD", quantity.symbol).translate(str.maketrans("xy", letters)))


def line_piece(problem: LineProblem) -> Piece:
    n = len(problem.x)
    sums = {key: problem.products[i][j] for key, (i, j) in _PLACES_OF_SUMS.items()}
    short_means = all(is_whole(sums[key] * 10 / n) for key in ("sum_x", "sum_y"))
    # Where Σx = 0, as in a coded trend, a column of x − x̄ would only repeat x.
    by_deviations = problem.method == "deviations" if problem.method else short_means and bool(sums["sum_x"])
    sheet = _sheet(
        problem.tail, frozenset(problem.nulls), problem.at is not None, by_deviations, problem.letters
    )
    given: dict[str, Given] = {
        "x": problem.x,
        "y": problem.y,
        "n": n,
        "k": 1,
        "rank": 2,
        "alpha": problem.alpha,
    }
    given |= {f"null_{key}": value for key, value in problem.nulls.items()}
    if not Work(formulas.SUMS, given, sums).number("Sxx"):
        given |= {"rank": 1, "df": Undefined(formulas.SAME_X)}
        if problem.at == problem.x[0]:
            sheet = sheet.using({"y_hat": "mean_y"})
    topics = ["simple", "variances", "anova"]
    if problem.at is not None:
        given["x0"] = problem.at
        topics.append("prediction")
    if problem.both_lines:
        topics.append("two-lines")
    based_on = "p_b0" if set(problem.nulls) == {"b0"} else "p_b1"
    return Piece(lambda page: _write(page, problem), sheet, given, sums, based_on, tuple(topics))


def line_work(problem: LineProblem) -> Work:
    return assembled(TITLE, [line_piece(problem)]).work


def write_legend(page: Page, names: Mapping[str, Text]) -> None:
    """Says what the keys x and y stand for, where that is not their own letter."""
    symbols = {page.symbol(key): name for key, name in names.items()}
    if renamed := [text("{a} stands for {b}", a=a, b=b) for a, b in symbols.items() if b != (a,)]:
        page.say("In the formulas, {legend}.", ALWAYS, legend=listed([*renamed]))


def _write(page: Page, problem: LineProblem) -> None:
    write_legend(page, problem.names)
    write_sums(page)
    write_line(page, problem)
    if problem.both_lines or (page.find and page.wants("b_xy")):
        _write_other_line(page, problem)
    if page.work.defined("b1"):
        _write_fit(page, problem)
        if inference.has_inference(page):
            _write_inference(page, problem)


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
        page.section("Means and sums of squares" if page.wants("mean_x mean_y") else "Sums of squares")
        page.work_out("mean_x", "mean_y")
    page.work_out(*centred)


def write_normal_equations(page: Page, intercept: str = "b0", slope: str = "b1") -> None:
    rows = (("n", "sum_x", "sum_y"), ("sum_x", "sum_x2", "sum_xy"))
    if "mean_x" in page.work.sheet["Sxx"].inputs:  # a worksheet of deviations has no column for these
        for key, written in (("sum_x2", "Sxx + n*mean_x^2"), ("sum_xy", "Sxy + n*mean_x*mean_y")):
            page.add(page.line(written, page.symbol(key)))
    inference.write_normal_equations_as_sums(page, rows, (intercept, slope))
    page.say("With the totals put in:")
    unknowns = [page.symbol(intercept), page.symbol(slope)]
    for row in rows:
        page.add(inference.linear_equation([page.work.number(key) for key in row], unknowns, page.style))


def write_line(page: Page, problem: LineProblem) -> None:
    work = page.work
    if work.defined("b1") and page.wants(""):
        page.section("Normal equations")
        write_normal_equations(page)
    page.section("The least squares line")
    page.work_out("b1", "b0")
    if not work.defined("b1"):
        page.say(
            "Every line through the point of the means fits equally well. All that can be predicted is {y} "
            "at this one value of {x}, by its mean.",
            "",
            **problem.names,
        )
        return
    if not page.wants("b0"):
        return
    slope, intercept = work.number("b1"), work.number("b0")
    extra = inference.digits_to_predict([intercept, slope], problem.products, page.style)
    x, y = problem.symbols
    page.add(inference.fitted_equation(y, [(intercept, None), (slope, x)], page.style, extra), "b0")
    low, high = problem.x.extremes()
    page.say(
        (
            "For each increase of 1 in {x}, the predicted value of {y} {moves} by {slope}. "
            if slope
            else "The line is level. "
        )
        + "The intercept is the predicted value of {y} when {x} is 0"
        + ("." if low <= 0 <= high else ", which is outside the data, so it may have no practical meaning."),
        "",
        **problem.names,
        moves="rises" if slope > 0 else "falls",
        slope=page.number(abs(slope)),
    )
    caption = "Scatter diagram with the least squares line."
    page.figure(lambda: _scatter(work, problem), caption, sketch=len(problem.x) <= MOST_SKETCHED)


def _write_other_line(page: Page, problem: LineProblem) -> None:
    work = page.work
    page.section("The line of {x} on {y}", part=False, **problem.names)
    page.work_out("b_xy", "a_xy")
    if not work.defined("a_xy"):
        return
    b = [work.number("a_xy"), work.number("b_xy")]
    extra = inference.digits_to_predict(b, submatrix(problem.products, (0, 2, 1), (0, 2, 1)), page.style)
    x, y = problem.symbols
    page.add(inference.fitted_equation(x, [(b[0], None), (b[1], y)], page.style, extra), "a_xy")
    if not work.defined("b1"):
        return
    page.say(
        "Use this line to predict {x} from {y}. Both lines pass through the point of the means, and the product "
        "of their slopes is $r^2$:",
        "",
        **problem.names,
    )
    slopes = Sheet(work.sheet, _lettered(replace(work.sheet["b1"], symbol="b_{yx}"), problem.letters))
    renamed = page.on(Work(slopes, {key: work[key] for key in ("b1", "b_xy")}))
    page.add(renamed.line("b1*b_xy", page.symbol("r2")))


def _write_fit(page: Page, problem: LineProblem) -> None:
    inference.write_residuals(page, ["x", "y", "fitted", "residual", "residual^2"])
    page.section("Goodness of fit")
    page.work_out("SST", "SSR", "SSE", "r2", "r")
    inference.write_explained(page, "line", problem.names["y"])
    page.section("Standard error of the estimate")
    page.work_out("df", "MSE", "s")


def _write_inference(page: Page, problem: LineProblem) -> None:
    direction = {"two": "linearly", "upper": "positively", "lower": "negatively"}
    related = {
        tail: text("{y} is {how} related to {x}", how=how, **problem.names) for tail, how in direction.items()
    }
    for key, name, finding in (("b1", "slope", related[problem.tail]), ("b0", "intercept", None)):
        parameter = maths(f"β_{key[1]}")
        # A one-sided H₁ is a claim about one coefficient, and would make no sense for the other.
        tested = problem.tail == "two" or key in (problem.nulls or ["b1"]) or bool(page.find)
        page.section(f"{inference.inference_title(page, key, tested)} for the {name}")
        if key == "b1":
            page.say(inference.ASSUMPTIONS)
        if tested:
            inference.write_t_test(page, key, parameter, problem.tail, finding)
        else:
            page.work_out(f"se_{key}")
        inference.write_interval(page, f"ci_{key}", problem.tail, (parameter,))
        if key == "b1" and tested:
            write_density(page, formulas.t_test(key, problem.tail))
    page.section("Analysis of variance")
    inference.write_anova(page, text("$H_0: β_1 = 0$ against $H_1: β_1 ≠ 0$."), related["two"])


def _scatter(work: Work, problem: LineProblem) -> ScatterPlot:
    def along(points: int) -> Work:
        grid = inference.grid_over(problem.x, points)
        settled = {key: work[key] for key in ("b0", "b1", "n", "mean_x", "Sxx")}
        return Work(formulas.LINE_PREDICTION, {**settled, "x0": grid})

    def bands() -> tuple[Band, ...]:
        return inference.prediction_bands(work, *map(along(_BAND_POINTS).column, ("x0", "y_hat", "h0")))

    ends = along(2)
    curves = [Curve(ends.column("x0"), ends.column("y_hat"), "least squares line")]
    if problem.both_lines and work.defined("a_xy"):
        heights = inference.grid_over(problem.y, 2)
        other = heights * work.number("b_xy") + work.number("a_xy")
        curves.append(Curve(other, heights, f"{problem.x_name} on {problem.y_name}"))
    return ScatterPlot(
        problem.x_name, problem.y_name, problem.x, problem.y, tuple(curves), bands, work.column("fitted")
    )
