"""The tests of significance that a route reaches, and the tables of a printout, completed."""

from collections.abc import Collection

from symreg.core.blocks import Table
from symreg.core.markup import maths, text
from symreg.core.maths import Text
from symreg.core.numerals import constant
from symreg.core.significance import RELATION_OF_TAIL, Significance, write_decision, write_look_up
from symreg.regression.correlation.formulas import r_test
from symreg.regression.formulas import F_TEST, LACK_OF_FIT_TEST, PARTIAL_TEST, t_test
from symreg.regression.inference import anova_table, write_interval
from symreg.tutor.solving.givens import coefficient_of
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Question

_SQUARES = ("SST", "SSR", "SSE", "MSR", "MSE")
ANOVA = (*_SQUARES, "F", "p_F", "r2_adj")
_CORRELATED = {"two": "correlated", "upper": "positively correlated", "lower": "negatively correlated"}


def write_tests(page: RoutePage, question: Question, named: Collection[str]) -> None:
    """`named` are the keys that the question gives, which show what kind of answer it is after."""
    values, sheet = page.route.values, page.route.sheet
    of_r = "t_r" in sheet and ("r" in named or "t_r" in named or "se_b1" not in values)
    only_test = "F" in values and not {"t_r", "t_b1"} & values.keys()
    if any(key in named for key in ANOVA) or {"SSR", "SSE", "df"} <= values.keys() or only_test:
        _write_anova(page)
    indices = sorted({index for key in sheet if (index := coefficient_of(key)) is not None})
    for j in [*indices[1:], 0]:
        if f"se_b{j}" in values or f"t_b{j}" in named or f"b{j}" in question.nulls:
            _write_coefficient(page, question, j)
    if any(key.startswith(("se_b", "t_b", "p_b")) for key in named):
        _write_printout(page, indices)
    if of_r:
        page.section("Test of the correlation")
        hypotheses = text(f"$H_0: ρ = 0$ against $H_1: ρ {RELATION_OF_TAIL[question.tail]} 0$.")
        finding = text(f"$x$ and $y$ are {_CORRELATED[question.tail]}")
        _write_test(page, r_test(question.tail), hypotheses, finding)
        if "r" in values or page.find:
            page.work_out("r_critical", "probable_error")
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


def _write_anova(page: RoutePage) -> None:
    values = page.route.values
    page.section("Analysis of variance")
    page.work_out("k", "df", "df_total", "MSR", "MSE", "s", "r2_adj", "F")
    if sum(key in values for key in _SQUARES) > 1 and ("df" in values or "F" in values):
        if page.find is None:
            page.show("p_F")
        page.add(anova_table(page), "F")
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

    if len(rows := [cells for cells in map(row, indices) if any(cells[1:])]) > 1:
        page.section("The table of coefficients")
        header = map(text, ("Term", "Coefficient", "Standard error", "$t$", "$p$"))
        page.add(Table(tuple(header), tuple(rows), labels=1))
