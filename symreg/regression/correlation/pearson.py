"""Pearson's r, with its test and its interval."""

from dataclasses import dataclass
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.equations import compared, stated
from symreg.core.markup import maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS, Page
from symreg.core.plots import MOST_SKETCHED, ScatterPlot
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import RELATION_OF_TAIL, Tail, write_decision, write_density, write_look_up
from symreg.core.work import Given, Work
from symreg.regression.correlation import formulas
from symreg.regression.formulas import CORRELATION, SPREADS, SUMS
from symreg.regression.inference import confidence
from symreg.regression.simple import LineProblem, line_work, write_sums

_STRENGTHS = ((Fraction(4, 5), "strong"), (Fraction(1, 2), "moderate"), (Fraction(0), "weak"))
DERIVATIONS = ("two-lines", "f-t")
DIRECTIONS: dict[Tail, str] = {"two": "", "upper": "positively ", "lower": "negatively "}


@dataclass(frozen=True)
class Question:
    """What is asked about two variables, whatever form their data take."""

    x_name: str = "x"
    y_name: str = "y"
    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    null: Number = Fraction(0)

    def finding(self, related: str = "correlated") -> Text:
        """H₁ in words."""
        names = {"x": variable(self.x_name), "y": variable(self.y_name)}
        return text("{x} and {y} are {how}{related}", how=DIRECTIONS[self.tail], related=related, **names)


def correlate_pairs(x: Column, y: Column, question: Question, method: str | None = None) -> Answer:
    sums = line_work(LineProblem(x, y, method=method))
    sheet = Sheet(sums.sheet.only(*SUMS), SPREADS, CORRELATION, inference_sheet(question))
    work = Work(sheet, {"x": x, "y": y, "n": len(x), **inference_givens(question)})

    def write(page: Page) -> None:
        write_names(page, question)
        write_sums(page)
        page.section("The correlation coefficient")
        write_coefficient(page, question)
        write_scatter(page, x, y, question)
        write_inference(page, question)

    return Answer("Pearson's correlation", work, write, "p", DERIVATIONS)


def inference_sheet(question: Question) -> Sheet:
    """All that follows from r and n."""
    return Sheet(
        define("r2", "r^2", "coefficient of determination", "r^2", Domain.UNIT),
        formulas.PROBABLE_ERROR,
        Sheet() if question.null else formulas.r_inference(question.tail),
        formulas.R_INTERVAL,
        formulas.fisher_inference(question.tail) if question.null else Sheet(),
    )


def inference_givens(question: Question) -> dict[str, Given]:
    return {"alpha": question.alpha, **({"null_r": question.null} if question.null else {})}


def write_names(page: Page, question: Question) -> None:
    if (question.x_name, question.y_name) != ("x", "y"):
        names = {"x": variable(question.x_name), "y": variable(question.y_name)}
        page.say("Here $x$ stands for {x} and $y$ for {y}.", ALWAYS, **names)


def write_totals(page: Page, *keys: str) -> None:
    """Totals that are read off the worksheet above."""
    for key in keys:
        page.add(stated(page.symbol(key), page.work.number(key), page.style, key), key)


def write_scatter(page: Page, x: Column, y: Column, question: Question) -> None:
    plot = ScatterPlot(question.x_name, question.y_name, x, y)
    page.figure(lambda: plot, "Scatter diagram.", sketch=len(x) <= MOST_SKETCHED)


def write_strength(page: Page, key: str, question: Question, kind: str) -> None:
    if not page.work.defined(key):
        return
    value = page.work.number(key)
    strength = (
        "perfect" if abs(value) == 1 else next(word for least, word in _STRENGTHS if abs(value) >= least)
    )
    page.say(
        "In this sample {x} and {y} have {amount} {kind} correlation.",
        key,
        x=variable(question.x_name),
        y=variable(question.y_name),
        amount=f"a {strength} {'positive' if value > 0 else 'negative'}" if value else "no",
        kind=kind,
    )


def write_coefficient(page: Page, question: Question) -> None:
    page.work_out("r")
    write_strength(page, "r", question, "linear")
    if page.find:
        page.work_out("r2", "probable_error")


def write_hypotheses(page: Page, parameter: Math, question: Question, about: str) -> None:
    page.say(
        f"$H_0: {{rho}} = {{null}}$ against $H_1: {{rho}} {RELATION_OF_TAIL[question.tail]} {{null}}$.",
        about,
        rho=parameter,
        null=constant(question.null),
    )


def write_inference(page: Page, question: Question) -> None:
    work = page.work
    if not work.defined("r"):
        return
    if not page.find and (work.number("n") < 3 or abs(work.number("r")) == 1):
        page.say(
            "Two points always lie on a line, so there is nothing to test."
            if work.number("n") < 3
            else "With a perfect correlation, $t$ and Fisher's $z$ are infinite, so there is no test or interval."
        )
        return
    if not question.null:
        _write_t_test(page, question)
    page.section(
        "Fisher's transformation" if question.null else "Confidence interval, by Fisher's transformation"
    )
    if work.number("n") < 4 and not page.find:
        page.say(
            "Its standard error, $frac(1)(√(n - 3))$, needs at least 4 pairs, so there is no {what}.",
            what="test or interval" if question.null else "interval",
        )
        return
    page.work_out("z_r", "se_z")
    if question.null and work.defined("z"):
        _write_fisher_test(page, question)
        page.section("Confidence interval")
    if work.defined("ci_r_low"):
        page.work_out("z_interval", "z_low", "z_high", "ci_r_low", "ci_r_high")
        page.conclude(
            "An approximate {level} confidence interval for $ρ$ is $({low}, {high})$.",
            "ci_r_low ci_r_high",
            level=confidence(page),
            low=_short_of_one(page, "ci_r_low"),
            high=_short_of_one(page, "ci_r_high"),
        )


def _short_of_one(page: Page, key: str) -> Math:
    """0.99997 is not rounded to 1, which would say that the correlation may be perfect."""
    value = page.work.number(key)
    return compared(value, "<", Fraction(1 if value > 0 else -1), page.style)[0]


def _write_t_test(page: Page, question: Question) -> None:
    test = formulas.r_test(question.tail)
    page.section("Test of significance")
    write_hypotheses(page, maths("ρ"), question, "t_r")
    page.say("The pairs are assumed to be a random sample from a bivariate normal population.", "t_r")
    page.work_out("df", "t_r")
    write_look_up(page, test)
    write_decision(page, test, question.finding())
    write_density(page, test)
    if page.work.defined("r_critical"):
        rule = {"two": "|r| ≥", "upper": "r ≥", "lower": "r ≤"}[question.tail]
        page.say(f"The same test, in terms of $r$, rejects $H_0$ when ${rule} r_{{crit}}$:", "r_critical")
    page.work_out("r_critical")


def _write_fisher_test(page: Page, question: Question) -> None:
    test = formulas.fisher_test(question.tail)
    page.section("Test of significance")
    write_hypotheses(page, maths("ρ"), question, "z")
    page.say("The $t$ test serves only for $ρ = 0$. For bivariate normal data, $z_r$ is nearly normal.", "z")
    page.work_out("z_null", "z")
    write_look_up(page, test)
    write_decision(
        page, test, text(f"$ρ {RELATION_OF_TAIL[question.tail]} {{null}}$", null=constant(question.null))
    )
    write_density(page, test)
