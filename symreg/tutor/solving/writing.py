"""The solution: what was given, the steps by subject, and what is left open."""

from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.regression.coding import write_codes, write_decoding
from symreg.regression.correlation.formulas import THREE_VARIABLES
from symreg.regression.formulas import SPREADS, SUMS
from symreg.regression.inference import fitted_equation, write_prediction_intervals
from symreg.tutor.solving.corrections import BEFORE, CORRECTED
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.problems import Problem
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.remarks import write_forks, write_givens, write_out_of_reach, write_surplus
from symreg.tutor.solving.testing import write_tests

_CENTRED = ("mean_x", "mean_y", "Sxx", "Syy", "Sxy")


def write_solution(plain: Page, problem: Problem, reach: Reach) -> None:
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
    else:
        _write_regression(page, problem)
    write_forks(page)
    write_surplus(page, problem)
    write_out_of_reach(page, problem, reach)


def _write_regression(page: RoutePage, problem: Problem) -> None:
    route, question = page.route, problem.question
    summaries = {*SUMS, *SPREADS, *route.given, *page.shown}
    needed = route.behind(["b0", "b1", "r"])
    page.section("Means and sums of squares")
    page.work_out(*(key for key in _CENTRED if key in needed and summaries.issuperset(route.behind([key]))))
    _write_equation(page)
    has_sums = "SST" in route.values or "SSE" in route.values
    page.section("Goodness of fit" if has_sums else "Correlation")
    page.work_out(*["r"] * ("r2" not in route.behind(["r"])), *["SST", "SSR", "SSE"] * has_sums, "r2", "r")
    write_tests(page, question, problem.givens.names)
    _write_predictions(page, problem)
    if question.codes:
        write_decoding(page, question.codes)
        page.work_out("x_hat_decoded")
    page.section("What else follows")
    page.work_out("n", "k", "df", "df_total", *_CENTRED, *SPREADS, "b_xy", "a_xy", *SUMS)
    page.work_out("SSR", "MSR", "MSE", "s", "r2_adj")


def _write_equation(page: RoutePage) -> None:
    values = page.route.values
    keys = [key for key in page.route.sheet if key[0] == "b" and key[1:].isdigit()]
    page.section("The regression line" if "b_xy" in page.route.sheet else "The regression equation")
    page.work_out(*(["b1", "b0"] if "b_xy" in page.route.sheet else keys))
    if values.get("k") == len(keys) - 1 and all(key in values for key in keys):
        names = ["x"] if len(keys) == 2 else [f"x{j}" for j in range(1, len(keys))]
        terms: list[tuple[Number, Math | None]] = [(values["b0"], None)]
        terms += [(values[f"b{j}"], variable(name)) for j, name in enumerate(names, 1)]
        page.add(fitted_equation(variable("y"), terms, page.style), "b0")


def _write_predictions(page: RoutePage, problem: Problem) -> None:
    if "y_hat" in page.route.sheet:
        page.section("Prediction{at}", at=_at(page, "x0"))
        page.work_out("x0", "y_hat", "y_observed", "e")
        write_prediction_intervals(page, problem.question.tail, (variable("y"),))
    if "x_hat" in page.route.values:
        page.section("Prediction of $x${at}", at=_at(page, "y0"))
        page.say("This takes the line of $x$ on $y$, not the line of $y$ on $x$ turned round.", "x_hat")
        page.work_out("x_hat")


def _at(page: RoutePage, key: str) -> Text:
    given = [each for each in (f"{key}_decoded", key) if each in page.route.given]
    return (" at ", page.equals(given[0])) if given else ()
