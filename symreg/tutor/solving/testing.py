"""The tests of significance that a route reaches, and the tables of a printout, completed."""

from collections.abc import Collection

from symreg.core.blocks import Table
from symreg.core.markup import maths, text
from symreg.core.maths import Text
from symreg.core.numerals import constant
from symreg.core.significance import RELATION_OF_TAIL, Significance, write_decision, write_look_up
from symreg.regression.correlation.formulas import r_test
from symreg.regression.correlation.pearson import DIRECTIONS
from symreg.regression.formulas import F_TEST, LACK_OF_FIT_TEST, PARTIAL_TEST, t_test
from symreg.regression.inference import anova_table, write_interval
from symreg.tutor.solving.givens import coefficient_of
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.sequels import wants_fisher

_SQUARES = ("SST", "SSR", "SSE", "MSR", "MSE")
ANOVA = (*_SQUARES, "F", "p_F", "r2_adj")


def write_tests(page: RoutePage, question: Question, named: Collection[str]) -> None:
    """`named` are the keys that the question gives, which show what kind of answer it is after."""
    values, sheet = page.route.values, page.route.sheet
    by_t = not values.keys().isdisjoint(("t_r", "t_b1")) and values.get("k") == 1
    tabled = sum(key in values for key in _SQUARES) > 1 and ("df" in values or "F" in values)
    tabled &= not values.keys().isdisjoint(("SST", "SSR", "MSR"))
    tabled &= "SSE" in values or any(key in named for key in ANOVA)
    if tabled or ("F" in values and (not by_t or any(key in named for key in ANOVA))):
        _write_anova(page, tabled)
        if question.tail != "two" and "p_F" in values:
            page.say("The $F$ test has no direction, so --alternative does not apply to it.", "p_F")
    indices = sorted({index for key in sheet if (index := coefficient_of(key)) is not None})
    of_slope = "se_b1" in values or "t_b1" in named
    for j in [*indices[1:], 0]:
        asked = f"b{j}" in question.nulls or any(f"{part}_b{j}" in named for part in ("se", "t", "p"))
        if not page.wants(f"se_b{j} t_b{j} p_b{j} ci_b{j}_low ci_b{j}_high"):
            continue
        if asked or (f"se_b{j}" in values and (j or page.find or len(indices) > 2 or "ci_b0_low" in named)):
            _write_coefficient(page, question, j)
    if any(key.startswith(("se_b", "t_b", "p_b")) for key in named) and page.find is None:
        _write_printout(page, indices)
    repeats = of_slope or "p_F" in page.shown
    of_r = "t_r" in sheet and page.wants("t_r p r_critical probable_error") and not wants_fisher(page)
    if of_r and ("r" in named or "t_r" in named or page.find or not repeats):
        page.section("Test of the correlation")
        hypotheses = text(f"$H_0: ρ = 0$ against $H_1: ρ {RELATION_OF_TAIL[question.tail]} 0$.")
        finding = text(f"$x$ and $y$ are {DIRECTIONS[question.tail]}correlated")
        _write_test(page, r_test(question.tail), hypotheses, finding)
        if "r" in values or page.find or set(named) <= {"n", "df"}:
            page.work_out("r_critical", note="the critical value in terms of $r$")
            page.work_out("probable_error", note="probable error")
    if "F_lof" in sheet:
        page.section("Test for lack of fit")
        page.work_out("SSPE", "SSLF", "levels", "df_pe", "df_lof", "MSPE", "MSLF")
        hypotheses = text("$H_0$: the model fits the mean of $y$ at each level. $H_1$: it does not.")
        _write_test(page, LACK_OF_FIT_TEST, hypotheses, text("the model lacks fit"))
    if "F_partial" in sheet:
        page.section("Partial F test")
        page.work_out("SSE_reduced", "SS_extra", "df_extra")
        hypotheses = text(
            "$H_0$: the coefficients left out of the smaller model are all 0. $H_1$: they are not."
        )
        _write_test(page, PARTIAL_TEST, hypotheses, text("the extra predictors improve the model"))


def _write_test(page: RoutePage, test: Significance, hypotheses: Text, finding: Text) -> None:
    values, given = page.route.values, page.route.given
    if test.p in values:
        page.say(hypotheses, test.p)
    page.work_out(test.statistic)
    if test.p in values:
        write_look_up(page, test)
        # A p-value or a critical value from the question may be rounded to the other side of the line.
        by_table = {test.statistic, test.critical} <= values.keys() and not given.keys() & {
            test.p,
            test.critical,
        }
        write_decision(page, test if by_table else test.p, finding)


def _write_anova(page: RoutePage, tabled: bool) -> None:
    values = page.route.values
    page.section("Analysis of variance")
    page.work_out("k", "df", "n", "df_total", "MSR", "MSE", "s", "r2_adj", "F")
    if tabled and page.find is None:
        page.show("p_F")
        page.add(anova_table(page))
        if any(relation.of_the_table for relation in page.route.inexact):
            page.say("The givens are rounded, so the entries of the table agree only roughly.")
    if values.get("k") == 1:
        hypotheses, finding = "$H_0: β_1 = 0$ against $H_1: β_1 ≠ 0$.", "$y$ is linearly related to $x$"
    else:
        hypotheses = "$H_0$: the coefficient of every predictor is 0. $H_1$: at least one is not."
        finding = "$y$ is linearly related to at least one predictor"
    _write_test(page, F_TEST, text(hypotheses), text(finding))


def _write_coefficient(page: RoutePage, question: Question, j: int) -> None:
    key, parameter = f"b{j}", maths(f"β_{{{j}}}")
    name = "the intercept" if not j else "the slope" if page.route.values.get("k") == 1 else parameter
    page.section("Test and interval for {name}", name=name)
    holes = {
        "beta": parameter,
        "null": constant(question.nulls[key]) if key in question.nulls else maths("0"),
    }
    alternative = text(f"${{beta}} {RELATION_OF_TAIL[question.tail]} {{null}}$", **holes)
    page.work_out(f"se_{key}")
    hypotheses = text("$H_0: {beta} = {null}$ against $H_1$: {other}.", other=alternative, **holes)
    _write_test(page, t_test(key, question.tail), hypotheses, alternative)
    if {f"ci_{key}_low", f"ci_{key}_high"} <= page.route.values.keys():
        write_interval(page, f"ci_{key}", question.tail, (parameter,))


def _write_printout(page: RoutePage, indices: list[int]) -> None:
    values = page.route.values

    def row(j: int) -> tuple[Text, ...]:
        keys = (f"{prefix}b{j}" for prefix in ("", "se_", "t_", "p_"))
        return (page.symbol(f"b{j}"),), *((page.number(key),) if key in values else () for key in keys)

    rows = [cells for cells in map(row, indices) if any(cells[1:])]
    if sum(any(cells[2:]) for cells in rows) > 1:
        page.section("The table of coefficients")
        header = map(text, ("Term", "Coefficient", "Standard error", "$t$", "$p$"))
        page.add(Table(tuple(header), tuple(rows), labels=1))
