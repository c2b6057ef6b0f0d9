"""The working that every regression shares: tests, intervals, the ANOVA table and prediction."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.core.blocks import Equation, Table
from symreg.core.layout import minus, plus, times
from symreg.core.markup import maths, text
from symreg.core.maths import Accent, Math, Text, negated
from symreg.core.numbers import Number
from symreg.core.numerals import Style, constant, percent
from symreg.core.page import Page
from symreg.core.significance import RELATION_OF_TAIL, Tail, write_decision, write_density, write_look_up
from symreg.regression.formulas import F_TEST, multiplier, t_test


def combination(
    terms: Sequence[tuple[Number, Math | None]], style: Style, extra: int = 0
) -> tuple[Math, bool]:
    """60 + 5x − 2x², and whether it is exact. A term of None is the constant."""
    total: Math | None = None
    exact = True
    for coefficient, term in terms:
        numeral = style.numeral(abs(coefficient), extra)
        exact &= numeral.exact
        if not coefficient:
            continue
        part = numeral.math if term is None else term if abs(coefficient) == 1 else times(numeral.math, term)
        if total is None:
            total = negated(part) if coefficient < 0 else part
        else:
            total = minus(total, part) if coefficient < 0 else plus(total, part)
    return total or maths("0"), exact


def fitted_equation(response: Math, terms: Sequence[tuple[Number, Math | None]], style: Style) -> Equation:
    right, exact = combination(terms, style)
    return Equation(Accent(response, "hat"), (("=" if exact else "≈", right),))


def confidence(page: Page) -> Math:
    return percent(1 - page.work.number("alpha"))


def write_interval(page: Page, name: str, tail: Tail, of: Text, kind: str = "confidence") -> None:
    low, high = f"{name}_low", f"{name}_high"
    if not page.work.defined(low, high):
        return
    if tail != "two":
        page.work_out(multiplier(tail), note="an interval is two-sided")
    page.work_out(low, high)
    page.conclude(
        "The {level} {kind} interval for {of} is $({low}, {high})$.",
        f"{low} {high}",
        level=confidence(page),
        kind=kind,
        of=of,
        low=page.number(low),
        high=page.number(high),
    )


def write_t_test(page: Page, key: str, parameter: Math, tail: Tail, finding: Text | None = None) -> None:
    """One coefficient's hypotheses, t, look-up and decision. `finding` is H₁ in words, for a null value of 0."""
    test, work = t_test(key, tail), page.work
    null = work.number(f"null_{key}") if f"null_{key}" in work else Fraction(0)
    holes = {"beta": parameter, "null": constant(null)}
    alternative = text(f"${{beta}} {RELATION_OF_TAIL[tail]} {{null}}$", **holes)
    if work.defined(test.statistic):
        page.say("$H_0: {beta} = {null}$ against $H_1$: {other}.", test.statistic, other=alternative, **holes)
    page.work_out(f"se_{key}", test.statistic)
    if work.defined(test.statistic, test.p):
        write_look_up(page, test)
        write_decision(page, test, finding if finding and not null else alternative)


def anova_table(page: Page) -> Table:
    def cell(key: str) -> Text:
        return (page.number(key),) if page.work.defined(key) else ()

    lines = {
        "Regression": ("SSR", "k", "MSR", "F", "p_F"),
        "Error": ("SSE", "df", "MSE", "", ""),
        "Total": ("SST", "df_total", "", "", ""),
    }
    *rows, totals = (((source,), *map(cell, keys)) for source, keys in lines.items())
    header = map(text, ("Source", "Sum of squares", "df", "Mean square", "$F$", "$p$"))
    return Table(tuple(header), tuple(rows), totals, labels=1)


def write_anova(page: Page, hypotheses: Text, finding: Text) -> None:
    """The F test. `hypotheses` is a sentence, and `finding` is H₁ in words."""
    if page.work.defined("F"):
        page.say(hypotheses, "F")
    page.work_out("MSR", "F")
    page.add(anova_table(page), "F")
    if page.work.defined("F"):
        write_look_up(page, F_TEST)
        write_decision(page, F_TEST, finding)


def write_prediction_intervals(page: Page, tail: Tail, response: Text) -> None:
    page.work_out("se_mean")
    write_interval(page, "mean", tail, text("the mean of {y}", y=response))
    page.work_out("se_pred")
    write_interval(page, "pred", tail, text("a single new value of {y}", y=response), "prediction")


def write_extrapolation(page: Page, name: Text, value: Number, extremes: tuple[Number, Number]) -> None:
    low, high = extremes
    if not low <= value <= high:
        page.caution(
            "{name} = {value} is outside the data, which run from {low} to {high}. This is extrapolation: "
            "the pattern may not hold there.",
            "y_hat",
            name=name,
            value=constant(value),
            low=constant(low),
            high=constant(high),
        )


def write_t_density(page: Page, key: str, tail: Tail) -> None:
    write_density(page, t_test(key, tail))
