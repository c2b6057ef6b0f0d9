"""A curve fitted by hand: transform it to a straight line, fit the line, and transform back."""

from collections.abc import Mapping
from dataclasses import replace

from symreg.core.answers import Answer
from symreg.core.blocks import Equation
from symreg.core.columns import LONG
from symreg.core.equations import inline
from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Expression, Name, names_in, substitute, walk
from symreg.core.layout import lay_out
from symreg.core.markup import listed, maths
from symreg.core.page import ALWAYS, Page
from symreg.core.sheets import Quantity, Sheet
from symreg.core.work import Given, Work
from symreg.regression import formulas
from symreg.regression.curves.fitted import (
    model_equation,
    write_curve,
    write_prediction,
    write_residuals,
)
from symreg.regression.curves.formulas import (
    curve_sheet,
    data_of,
    exact_if_so,
    in_keys,
    parameter_keys,
    symbol_for,
)
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.curves.transformations import INTERCEPT, SLOPE, Straightened, straighten, tidied
from symreg.regression.inference import digits_to_predict, fitted_equation
from symreg.regression.simple import LineProblem, write_normal_equations

_FORMS = "y = a*exp(b*x), y = a*b^x, y = a*x^b, y = a + b/x, y = 1/(a + b*x) and y = a*x/(b + x)"
_NO_TESTS = (
    "This method has no tests of the curve's parameters, so --alpha and --alternative do not affect the fit. "
    "For such tests, leave out --linearize."
)
_SUMS = {"sum_x": "x", "sum_y": "y", "sum_x2": "x^2", "sum_xy": "x*y", "sum_y2": "y^2"}


def fit_linearized(problem: CurveProblem) -> Answer:
    for option, given in (
        ("--weights", problem.weights),
        ("--null", problem.nulls),
        ("--start", problem.start),
    ):
        if given:
            raise InputError(f"{option} belongs to the direct fit. Leave out either it or --linearize.")
    if (line := straighten(problem)) is None:
        raise InputError(
            f"--linearize cannot turn this curve into a straight line. It takes two parameters, as in {_FORMS}. "
            "Leave out --linearize to fit the curve directly"
            + (
                ', or give the transformed model, as in "ln(y) ~ ln(x1) + ln(x2)".'
                if len(problem.parameters) > 2
                else "."
            )
        )
    try:
        work = linearized_work(problem, line)
    except InputError as error:
        raise InputError(f"{error} Or leave out --linearize to fit the curve directly.") from None
    return Answer(
        "Fitting a curve by way of a straight line",
        work,
        lambda page: _write(page, problem, line),
        None,
        ("simple",),
        notes=(_NO_TESTS,) * (problem.tail != "two" or problem.alpha != LineProblem.alpha),
    )


def _letters(problem: CurveProblem, *choices: str) -> list[str]:
    """The first pair of letters of which the question uses neither."""
    return list(next((pair for pair in choices if problem.letters.isdisjoint(pair)), choices[0]))


def _line_keys(problem: CurveProblem) -> dict[str, str]:
    """The line's coefficients give up their usual keys to parameters of the same names."""
    clash = {"b0", "b1"} & set(problem.parameters)
    return {"b0": "b0_line" if clash else "b0", "b1": "b1_line" if clash else "b1"}


def _line_sheet(problem: CurveProblem) -> Sheet:
    """The straight line's own sheet, written in X, Y, A and B."""
    (x, y), (a, b) = _letters(problem, "XY", "UV", "ZW"), _letters(problem, "AB", "CD", "PQ")
    capitals = str.maketrans({"x": x, "y": y, "ȳ": f"{y}\u0304", "ŷ": f"{y}\u0302"})
    others = {"r": symbol_for(problem, "r", "r_{xy}"), "s": symbol_for(problem, "s", "s_e"), "SSE": "SSE_y"}
    keys = _line_keys(problem) | {key: f"{key}_line" for key in ("fitted", "residual", "SSE")}
    names = {usual: Name(key) for usual, key in keys.items()}

    def relettered(quantity: Quantity) -> Quantity:
        symbol = {"b0": a, "b1": b, **others}.get(quantity.key, quantity.symbol)
        return replace(
            quantity,
            key=keys.get(quantity.key, quantity.key),
            symbol=symbol.translate(capitals) if isinstance(symbol, str) else symbol,
            formula=quantity.formula and substitute(quantity.formula, names),
            routes={name: substitute(route, names) for name, route in quantity.routes.items()},
        )

    sheet = Sheet(formulas.SUMS, formulas.LINE, formulas.FIT.only("r2", "df", "MSE", "s")).using(
        {"df": "n - 2"}
    )
    if keys["b1"] == "b1":
        sheet = Sheet(sheet, *(
            formulas.inference(key, symbol, formulas.line_inference()[f"se_{key}"].formula, problem.tail)
            for key, symbol in (("b1", b), ("b0", a))
        ))  # fmt: skip
    return Sheet(*map(relettered, sheet.values()))


def linearized_work(problem: CurveProblem, line: Straightened) -> Work:
    keys = _line_keys(problem)
    coefficients: Mapping[str, Expression] = {INTERCEPT: Name(keys["b0"]), SLOPE: Name(keys["b1"])}
    way_back = {
        name: substitute(in_keys(problem, back), coefficients) for name, back in line.way_back.items()
    }
    straight = _line_sheet(problem).using({"x": in_keys(problem, line.x), "y": in_keys(problem, line.y)})
    known: dict[str, Given] = {"x": problem.values_of(line.x), "y": problem.values_of(line.y)}
    work = Work(Sheet(straight, curve_sheet(problem, way_back)), data_of(problem), known)
    estimates = parameter_keys(problem.parameters).values()
    if problem.n > LONG or not _is_perfect(work) or not work.defined(*estimates):
        return work
    return Work(work.sheet, work.given, known | exact_if_so(work, estimates))


def _is_perfect(work: Work) -> bool:
    return work.defined("SSE_line") and not work.number("SSE_line")


def _write(page: Page, problem: CurveProblem, line: Straightened) -> None:
    work, keys = page.work, parameter_keys(problem.parameters)
    intercept, slope = _line_keys(problem).values()
    _write_transformation(page, problem, line)
    page.section("Worksheet, with {n}", n=page.equals("n"))
    used = [*problem.predictors, *names_in(problem.response)]
    raw = [Name(f"column_{name}") for name in used if Name(name) not in (line.x, line.y)]
    sums = [column for key, column in _SUMS.items() if page.wants(key)]
    if sums:
        leading = [sums.pop(0)] if isinstance(line.x, Name) and sums[0] == "x" else []
        page.worksheet([*leading, *raw, *sums], " ".join(_SUMS), untotalled=raw)
    if work.defined(slope) and page.wants(""):
        page.section("Normal equations")
        write_normal_equations(page, intercept, slope)
    page.section("The straight line")
    page.work_out("mean_x", "mean_y", "Sxx", "Sxy", slope, intercept)
    if not work.defined(slope):
        page.say("So no curve can be fitted.", ALWAYS)
        return
    b = [work.number(intercept), work.number(slope)]
    extra = digits_to_predict(b, LineProblem(work.column("x"), work.column("y")).products, page.style)
    page.add(fitted_equation(page.symbol("y"), [(b[0], None), (b[1], page.symbol("x"))], page.style, extra))
    page.work_out("Syy")
    page.work_out("r", note="for the transformed data")
    page.section("Back to the curve")
    page.work_out(*(keys[name] for name in line.way_back))
    if not work.defined(*keys.values()):
        return
    write_curve(page, problem)
    if line.y != problem.response and not _is_perfect(work):
        page.caution(
            "This method minimises {transformed}, not {direct}. Those are different sums, so the direct fit "
            "(without --linearize) generally gives other estimates, with a smaller SSE.",
            " ".join(keys.values()),
            transformed=page.symbol("sum(residual_line^2)"),
            direct=page.symbol("sum(residual^2)"),
        )
    if problem.n <= LONG and work.defined("SSE"):
        page.section("Fitted values" + ", in the original units" * (line.y != problem.response))
        write_residuals(page, problem)
        page.work_out("SSE")
    if problem.at is not None:
        write_prediction(page, problem)


def _write_transformation(page: Page, problem: CurveProblem, line: Straightened) -> None:
    intercept, slope = _line_keys(problem).values()
    page.section("Transformation")
    if line.y != problem.response:
        page.say(f"{line.method} {{model}}:", ALWAYS, model=model_equation(problem))
        # x·log(b), since in log(b)·x the x could be taken to be inside the logarithm
        x_leads = isinstance(line.x, Name) and any(isinstance(part, Call) for part in walk(line.slope))
        term = Binary("*", line.x, line.slope) if x_leads else Binary("*", line.slope, line.x)
        right = tidied(Binary("+", line.intercept, term))
        page.add(Equation(lay_out(line.y), (("=", lay_out(right)),)), ALWAYS)
    meanings = {"y": line.y, "x": line.x, intercept: line.intercept, slope: line.slope}
    page.say(
        "{subject} is the straight line {line}, where {meanings}.",
        ALWAYS,
        subject="This" if line.y != problem.response else model_equation(problem),
        line=maths("{y} = {right}", y=page.symbol("y"), right=page.symbol(f"{intercept} + {slope}*x")),
        meanings=listed(
            [inline(Equation(page.symbol(key), (("=", lay_out(part)),))) for key, part in meanings.items()]
        ),
    )
