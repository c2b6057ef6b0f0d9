"""The tests of `correlate` that need only a coefficient and n. They run forwards from the end of a route."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from math import ceil, floor

from symreg.core.errors import Undefined
from symreg.core.expressions import Name
from symreg.core.markup import maths, text
from symreg.core.numbers import Number, as_fraction
from symreg.core.page import ALWAYS
from symreg.core.sheets import Sheet
from symreg.core.work import Given
from symreg.regression.correlation import formulas, partial, pearson, spearman
from symreg.regression.correlation.permutations import Distribution
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.routes import Route

_FEWEST_RANKED = 3
_OF_THREE = ("p_F", "p_r12.3", "p_r13.2")


@dataclass(frozen=True)
class Sequel:
    sheet: Sheet = field(default_factory=Sheet)
    given: Mapping[str, Given] = field(default_factory=dict)
    write: Callable[[RoutePage], None] = lambda _: None
    deciding: tuple[str, ...] = ()  # the keys of its p-values, the main one first


def sequel_of(route: Route, question: Question) -> Sequel:
    about = pearson.Question(alpha=question.alpha, tail=question.tail, null=question.null_r)
    if "rho" in route.sheet:
        sequel = _of_ranks(route, about)
    elif "r12" in route.sheet:
        sequel = _of_three_variables(route, about)
    elif "b_xy" in route.sheet:
        sequel = _by_fisher(route, about)
    else:
        return Sequel()
    given = {**sequel.given, **pearson.inference_givens(about)}
    return replace(sequel, sheet=sequel.sheet.without(*route.sheet), given=given)


def _by_fisher(route: Route, about: pearson.Question) -> Sequel:
    """The interval for ρ is written only on request, or with a test against a ρ other than 0."""
    sheet = pearson.inference_sheet(about)

    def write(page: RoutePage) -> None:
        if wants_fisher(page) and {"r", "n"} <= route.values.keys():
            page.work_out("n", "r")
            pearson.write_inference(page, about)

    if about.null:
        return Sequel(sheet, write=write, deciding=("p",))
    return Sequel(Sheet(*(replace(each, reported=False) for each in sheet.values())), write=write)


def wants_fisher(page: RoutePage) -> bool:
    return "null_r" in page.work.given or (page.find is not None and page.wants("z_r se_z"))


def _of_three_variables(route: Route, about: pearson.Question) -> Sequel:
    def write(page: RoutePage) -> None:
        if not (tests := [key for key in _OF_THREE if page.work.defined(key)]):
            return
        if "p_F" in tests:
            page.work_out("r2")
        page.work_out("df", note=text("there are $k = 2$ other variables"))
        # Only the tests of the coefficients that are known.
        only = copy(page)
        only.find = page.find or (*tests, *("F_critical" if key == "p_F" else "t_critical" for key in tests))
        partial.write_tests(only.on(page.work), [maths(f"x_{i}") for i in (1, 2, 3)], about)

    return Sequel(partial.inference_sheet(3, about), {"k": 2}, write, _OF_THREE)


def _of_ranks(route: Route, about: pearson.Question) -> Sequel:
    if not {"rho", "n"} <= route.values.keys():
        return Sequel(formulas.rho_inference(about.tail, exact=False))
    n = int(as_fraction(route.values["n"]))
    if n < _FEWEST_RANKED:
        return Sequel()
    if n > spearman.EXACT_BY_DEFAULT:
        sheet = formulas.rho_inference(about.tail, exact=False)
        return Sequel(sheet, write=lambda page: spearman.write_test(page, about), deciding=("p",))
    spread = Fraction(n**3 - n, 12)  # of each set of ranks
    squares, rounded = _attainable(route, about)
    counted = 1 - squares / (2 * spread)

    @cache
    def distribution() -> Distribution:
        ranks = [Fraction(rank) for rank in range(1, n + 1)]
        return Distribution(ranks, ranks, about.tail)

    def critical() -> Number | Undefined:
        if (product := distribution().critical(about.alpha)) is None:
            return Undefined("with so few pairs, no result is significant at this level")
        return product / spread

    def write(page: RoutePage) -> None:
        if page.wants("p"):
            page.show("rho")
        if counted != route.values["rho"] and page.wants("p critical"):
            said = (
                "takes the unrounded value, {rho}"
                if rounded
                else "counts from {rho}, the next value towards $H_0$"
            )
            page.say(
                f"Without ties, $Σd^2$ is an even number, so the test {said} ($Σd^2 = {{squares}}$).",
                ALWAYS,
                rho=page.on(page.work.changed({"rho": counted})).equals("rho"),
                squares=squares,
            )
        spearman.write_test(page.on(page.work.changed({"rho": counted})) if rounded else page, about)

    given: dict[str, Given] = {
        "as_extreme": lambda: Fraction(distribution().as_extreme(counted * spread)),
        "critical": critical,
    }
    return Sequel(formulas.rho_inference(about.tail, exact=True), given, write, ("p",))


def _attainable(route: Route, about: pearson.Question) -> tuple[int, bool]:
    """The Σd² to count from, and whether it is the only one that the givens can have been rounded from.

    If it is not, it is the next one towards H₀, so that the decision is that of a printed table.
    """
    half = as_fraction(route.values["sum_d2"]) / 2
    slack = route.slack(Name("sum_d2"))
    if slack is not None and abs(half - round(half)) * 2 <= slack < 1:
        return 2 * round(half), True
    downwards = about.tail == "upper" or (about.tail == "two" and route.values["rho"] > 0)
    return 2 * (ceil(half) if downwards else floor(half)), False
