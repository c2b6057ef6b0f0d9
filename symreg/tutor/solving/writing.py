"""The solution: what was given, the steps by subject, and what is left open."""

from symreg.core.expressions import Name
from symreg.core.markup import text
from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.regression.coding import write_codes, write_decoding
from symreg.regression.correlation.formulas import THREE_VARIABLES
from symreg.regression.formulas import SPREADS, SUMS
from symreg.regression.inference import fitted_equation, write_interval, write_prediction_intervals
from symreg.tutor.solving.corrections import BEFORE, CORRECTED
from symreg.tutor.solving.formulas import AT_A_POINT
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.problems import Problem
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.remarks import write_forks, write_givens, write_out_of_reach, write_surplus
from symreg.tutor.solving.sequels import Sequel
from symreg.tutor.solving.testing import ANOVA, write_tests

_CENTRED = ("mean_x", "mean_y", "Sxx", "Syy", "Sxy")


def write_solution(plain: Page, problem: Problem, reach: Reach, sequel: Sequel) -> None:
    question, route = problem.question, problem.route
    page = RoutePage(plain, route)
    write_givens(page, problem)
    if question.codes:
        write_codes(page, question.codes)
    if question.removed or question.added:
        page.section("The sums as they were")
        page.work_out(*(key for key in route.steps if key.endswith(BEFORE)))
        page.section("The corrected sums")
        page.work_out(*(key for key in CORRECTED if key + BEFORE in route.values))
    for source in question.sources:
        if source.write:
            source.write(page)
    if "rho" in route.sheet or "r12" in route.sheet:
        page.section("Correlation")
        page.work_out("n", "sum_d2", "rho", *THREE_VARIABLES)
        sequel.write(page)
    else:
        _write_regression(page, problem, sequel)
    write_forks(page)
    write_surplus(page, problem, reach)
    write_out_of_reach(page, problem, reach)


def _write_regression(page: RoutePage, problem: Problem, sequel: Sequel) -> None:
    route, question = page.route, problem.question
    summaries = {*SUMS, *SPREADS, *route.given, *page.shown}
    needed = route.behind(["b0", "b1", "r"])
    if set(route.behind(["n"])).isdisjoint((*ANOVA, "df", "df_total")):
        page.section("The number of observations")
        page.work_out("n")
    page.section("Means and sums of squares")
    page.work_out(*(key for key in _CENTRED if key in needed and summaries.issuperset(route.behind([key]))))
    _write_equation(page, problem)
    from_a_test = any(key.startswith(("t_", "se_")) or key == "F" for key in route.behind(["r2"]))
    has_sums = "SST" in route.values or "SSE" in route.values
    if has_sums or not from_a_test:
        _write_fit(page, has_sums)
    write_tests(page, question, problem.givens.names)
    _write_fit(page, has_sums)
    sequel.write(page)
    _write_predictions(page, problem)
    if question.codes:
        write_decoding(page, question.codes)
        page.work_out("x_hat_decoded")
        _write_coded_correlation(page, problem)
    page.section("What else follows" if page.find is None else "Working")
    page.work_out("n", "k", *_CENTRED, *SPREADS, "b_xy", "a_xy", *SUMS, "SSR", "MSE", "s", "se_b0")
    page.work_out(*(key for key in page.find or () if key in route.sheet or key in AT_A_POINT))


def _write_fit(page: RoutePage, has_sums: bool) -> None:
    page.section("Goodness of fit" if has_sums and page.wants("SST SSR SSE") else "Correlation")
    r_first = "r2" not in page.route.behind(["r"])
    page.work_out(*["r"] * r_first, *["SST", "SSR", "SSE"] * has_sums, "r2", "r")


def _write_coded_correlation(page: RoutePage, problem: Problem) -> None:
    codes = problem.question.codes.values()
    if "r" in page.route.values and all(isinstance(code.inner, Name) for code in codes):
        turned = sum(code.unit < 0 for code in codes) % 2
        said = "One code reverses its scale" if turned else "A change of origin and scale leaves $r$ as it is"
        r = page.style.numeral(page.route.values["r"] * (-1 if turned else 1))
        page.say(f"{said}, so the original variables have $r {r.relation} {{r}}$.", "r", r=r.math)


def _write_equation(page: RoutePage, problem: Problem) -> None:
    values = page.route.values
    keys = [key for key in page.route.sheet if key[0] == "b" and key[1:].isdigit()]
    page.section("The regression line" if "b_xy" in page.route.sheet else "The regression equation")
    page.work_out(*(["b1", "b0"] if "b_xy" in page.route.sheet else keys))
    typed = any({"b0", "b1"} <= source.given.keys() for source in problem.question.sources)
    unasked = page.find is not None and "b0" in page.route.given
    if values.get("k") == len(keys) - 1 and all(key in values for key in keys) and not (typed or unasked):
        names = ["x"] if len(keys) == 2 else [f"x{j}" for j in range(1, len(keys))]
        terms: list[tuple[Number, Math | None]] = [(values["b0"], None)]
        terms += [(values[f"b{j}"], variable(name)) for j, name in enumerate(names, 1)]
        page.add(fitted_equation(variable("y"), terms, page.style), "b0")
    if {"a_xy", "b_xy"} <= values.keys() and "x_hat" in values and "a_xy" not in page.route.given:
        page.section("The line of $x$ on $y$")
        page.work_out("b_xy", "a_xy")
        other: list[tuple[Number, Math | None]] = [(values["a_xy"], None), (values["b_xy"], variable("y"))]
        page.add(fitted_equation(variable("x"), other, page.style), "a_xy")


def _write_predictions(page: RoutePage, problem: Problem) -> None:
    if "y_hat" in page.route.sheet:
        page.section("Prediction{at}", at=_at(page, "x0"))
        page.work_out("x0", "y_hat", "y_observed", "e")
        if "se_pred" in page.route.values:
            write_prediction_intervals(page, problem.question.tail, (variable("y"),))
        else:
            page.work_out("se_mean")
            write_interval(page, "mean", problem.question.tail, text("the mean of $y$"))
    if "x_hat" in page.route.sheet:
        page.section("Prediction of $x${at}", at=_at(page, "y0"))
        page.say("This takes the line of $x$ on $y$, not the line of $y$ on $x$ turned round.", "x_hat")
        page.work_out("x_hat")


def _at(page: RoutePage, key: str) -> Text:
    given = [each for each in (f"{key}_decoded", key) if each in page.route.given]
    return (" at ", page.equals(given[0])) if given else ()
