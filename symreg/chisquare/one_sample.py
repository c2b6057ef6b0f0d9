"""The exact binomial test of one proportion, and the chi-square test of one variance."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from symreg.chisquare.conditions import within_reach
from symreg.chisquare.exact.working import binomial_test
from symreg.chisquare.formulas import BINOMIAL_TEST, SCORES, one_variance, variance_test
from symreg.chisquare.testing import write_disagreement
from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import maths, text
from symreg.core.maths import Math, Text
from symreg.core.numerals import constant, percent
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.significance import RELATION_OF_TAIL, Tail, write_decision, write_density, write_look_up
from symreg.core.work import Given, Work

_DIRECTIONS: dict[Tail, str] = {"two": "differs from", "lower": "is less than", "upper": "is more than"}
_NULLS = {"sigma0": ("σ", "population standard deviation"), "variance0": ("σ^2", "population variance")}
_NORMALITY = "assumes a random sample from a normal population, and is unreliable if it is not normal."


def _write_hypotheses(page: Page, symbol: str, meaning: str, null: Math, tail: Tail) -> Text:
    """Returns H₁ in words."""
    page.section("Hypotheses")
    page.say("Let {symbol} be the {meaning}.", "p", symbol=maths(symbol), meaning=meaning)
    page.say(
        f"$H_0: {symbol} = {{null}}$ against $H_1: {symbol} {RELATION_OF_TAIL[tail]} {{null}}$.",
        "p",
        null=null,
    )
    return text("the {meaning} {differs} {null}", meaning=meaning, differs=_DIRECTIONS[tail], null=null)


def one_proportion(successes: int, trials: int, chance: Fraction, alpha: Fraction, tail: Tail) -> Answer:
    exact = binomial_test(successes, trials, chance, tail, ("the number of successes",), BINOMIAL_TEST)
    if not exact.feasible:
        raise InputError(
            "That is too many trials for the exact test. At this size the chi-square test is accurate: give the "
            "successes and failures to gof."
        )
    work = Work(
        exact.sheet, {"successes": successes, "trials": trials, "p0": chance, "alpha": alpha, **exact.given}
    )

    def write(page: Page) -> None:
        finding = _write_hypotheses(page, "π", "probability of success", constant(chance), tail)
        page.section("The sample")
        page.work_out("p_hat")
        page.work_out("expected", note=text("if $H_0$ is true"))
        page.section("Exact p-value")
        exact.write(page)
        page.section("Conclusion")
        write_decision(page, "p", finding)
        if tail == "two" and page.wants("p") and work.defined("p"):
            write_disagreement(page, "p", [("doubling one tail", work, "p_doubled")])

    return Answer("Exact binomial test", work, write, "p")


def one_spread(
    figures: Mapping[str, Fraction], scores: Column | None, alpha: Fraction, tail: Tail, divisor: str
) -> Answer:
    """`figures` has `n` with `sd` or `variance`, unless there are scores, and `sigma0` or `variance0` for a test."""
    sheet, test = one_variance(tail, divisor), variance_test(tail)
    given: dict[str, Given] = {**figures, "alpha": alpha}
    if scores is not None:
        sheet = Sheet(sheet.only("n"), SCORES.by("sums"), sheet.without(*SCORES))
        given |= {"score": scores, "n": len(scores)}
    null = next((key for key in _NULLS if key in figures), None)
    if null is None:
        sheet = sheet.without(*_NULLS, "chi2", "p", "p_doubled", "critical", "critical_low")
    work = Work(sheet, given)

    def write_sample(page: Page) -> None:
        page.section("The sample")
        if scores is None:
            page.say(
                "The sample's {what} is taken to have the divisor {divisor}.",
                "chi2 ci_variance_low ci_variance_high",
                what="standard deviation" if "sd" in figures else "variance",
                divisor=page.symbol(divisor),
            )
        else:
            page.worksheet(["score", "score^2"], "variance", labels=("Value", range(1, len(scores) + 1)))
        page.work_out(*["variance"] * ("variance" not in given))

    def write_interval(page: Page) -> None:
        write_sample(page)
        page.work_out("df")
        _write_interval(page, tail, looked_up=False)
        page.say(f"The interval {_NORMALITY}", "ci_variance_low ci_variance_high")

    if null is None:
        return Answer("Confidence interval for one variance", work, write_interval)

    def write(page: Page) -> None:
        finding = _write_hypotheses(page, *_NULLS[null], constant(figures[null]), tail)
        page.say(f"The test {_NORMALITY}", "p")
        write_sample(page)
        page.section("Test statistic")
        page.work_out(*["variance0"] * (null == "sigma0"), "chi2")
        page.section("Degrees of freedom")
        page.work_out("df")
        page.section("Critical values and p-value" if test.low else "Critical value and p-value")
        write_look_up(page, test)
        page.section("Conclusion")
        write_decision(page, test, finding)
        if scores is None and page.wants("p"):
            other = "n-1" if divisor == "n" else "n"
            rival = Work(one_variance(tail, other), given)
            write_disagreement(page, "p", [(f"the test with --divisor {other}", rival, "p")])
        write_density(page, test)
        _write_interval(page, tail, looked_up=tail == "two" and page.find is None)

    return Answer("Chi-square test of one variance", within_reach(work), write, "p")


def _write_interval(page: Page, tail: Tail, looked_up: bool) -> None:
    page.section("Confidence interval")
    if not looked_up:
        page.work_out("point_low", "point_high")
    for name, symbol in (("ci_variance", "σ^2"), ("ci_sd", "σ")):
        low, high = f"{name}_low", f"{name}_high"
        for key in filter(page.wants, (low, high)):
            line = page.line(key, page.symbol(key), show_formula=name == "ci_variance")
            page.add(replace(line, key=key), key)
        if page.wants(low):
            page.conclude(
                "The {sides}{level} confidence interval for {symbol} is $({low}, {high})$.",
                high,
                sides="two-sided " * (tail != "two"),
                level=percent(1 - page.work.number("alpha")),
                symbol=maths(symbol),
                low=page.number(low),
                high=page.number(high),
            )
