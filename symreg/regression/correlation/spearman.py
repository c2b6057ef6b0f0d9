"""Spearman's rank correlation, with ties worked out, and its test."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations

from symreg.core.answers import Answer
from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import Constant, added, formula
from symreg.core.markup import listed, maths, text
from symreg.core.maths import variable
from symreg.core.numbers import Number, as_fraction, sqrt
from symreg.core.numerals import constant, percent
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.significance import Significance, rejects, write_decision, write_look_up
from symreg.core.work import Given, Work
from symreg.regression.correlation import formulas
from symreg.regression.correlation.pearson import (
    Question,
    write_hypotheses,
    write_names,
    write_scatter,
    write_strength,
    write_totals,
)
from symreg.regression.correlation.permutations import Distribution
from symreg.regression.correlation.ranks import are_places, ranked
from symreg.regression.formulas import SUMS

EXACT_BY_DEFAULT = 15  # pairs; the work doubles with each one
EXACT_AT_MOST = 18
_LISTED_TIES = 12


def correlate_ranks(
    x: Column, y: Column, question: Question, test: str | None = None, items: Sequence[str] | None = None
) -> Answer:
    """`test` is "exact" or "t". `items` names the rows where the data were two orderings."""
    work = _work(x, y, question, test)

    def write(page: Page) -> None:
        write_names(page, question)
        _write_coefficient(page, question, items)
        if items is None:
            write_scatter(page, x, y, question)
        write_test(page, question)

    return Answer("Spearman's rank correlation", work, write, "p", ("spearman",))


def correlate_judges(columns: Mapping[str, Column], question: Question, test: str | None = None) -> Answer:
    """Every pair of three or more rankings. Each pair's keys end in its names: rho[A,B]."""
    pairs = {f"[{x},{y}]": replace(question, x_name=x, y_name=y) for x, y in combinations(columns, 2)}
    works = {
        end: _work(columns[each.x_name], columns[each.y_name], each, test) for end, each in pairs.items()
    }

    def write(page: Page) -> None:
        for end, pair in pairs.items():
            own = page.on(works[end], end)
            if not own.wants("rank_x rank_y p critical"):
                continue
            own.section("{x} and {y}", part=True, x=variable(pair.x_name), y=variable(pair.y_name))
            write_names(own, pair)
            _write_coefficient(own, pair, None)
            write_test(own, pair)
        if page.find is None and (
            rhos := {end: work.number("rho") for end, work in works.items() if work.defined("rho")}
        ):
            page.section("Comparison", part=True)
            best = [pairs[end] for end, rho in rhos.items() if rho == max(rhos.values())]
            page.conclude(
                "The rank correlation is highest, at {rho}, for {pairs}.",
                rho=page.number(max(rhos.values())),
                pairs=listed(
                    [text("{x} with {y}", x=variable(each.x_name), y=variable(each.y_name)) for each in best]
                ),
            )

    return Answer(
        "Spearman's rank correlation", next(iter(works.values())), write, None, ("spearman",), parts=works
    )


def _work(x: Column, y: Column, question: Question, test: str | None) -> Work:
    n, first, second = len(x), ranked(x), ranked(y)
    if test == "exact" and n > EXACT_AT_MOST:
        raise InputError(
            f"--test exact takes at most {EXACT_AT_MOST} pairs, and there are {n}. Leave it out."
        )
    exact = test == "exact" if test else n <= EXACT_BY_DEFAULT
    given: dict[str, Given] = {"x": x, "y": y, "n": n, "alpha": question.alpha}
    given |= {"rank_x": first.ranks, "rank_y": second.ranks}
    if tied := bool(len(first.ties) or len(second.ties)):
        given |= {"ties_x": first.ties, "ties_y": second.ties}

    @cache
    def distribution() -> Distribution:
        return Distribution(
            list(map(as_fraction, first.ranks)), list(map(as_fraction, second.ranks)), question.tail
        )

    def as_extreme() -> Number | Undefined:
        return Fraction(distribution().as_extreme()) if work.defined("rho") else Undefined(formulas.CONSTANT)

    def critical() -> Number | Undefined:
        if not work.defined("rho"):
            return Undefined(formulas.CONSTANT)
        if (product := distribution().critical(question.alpha)) is None:
            why = "these ranks and ties" if tied else "so few pairs"
            return Undefined(f"with {why}, no result is significant at this level")
        return product / sqrt(work.number("Sxx") * work.number("Syy")) if tied else product * 12 / (n**3 - n)

    sheet = Sheet(
        SUMS.only("x", "y"),
        formulas.SPEARMAN_WITH_TIES if tied else formulas.SPEARMAN,
        formulas.rho_inference(question.tail, exact),
    )
    work = Work(sheet, given | ({"as_extreme": as_extreme, "critical": critical} if exact else {}))
    return work


def _write_coefficient(page: Page, question: Question, items: Sequence[str] | None) -> None:
    work, tied = page.work, "tie_x" in page.work
    if page.find and page.wants("as_extreme"):  # the count has no formula, but rests on the coefficient
        page = copy(page)
        page.find = (*(page.find or ()), "rho")
        page = page.on(work)
    scores = [key for key in "xy" if any((work.column(key) - work.column(f"rank_{key}")).extremes())]
    about = "rank_x rank_y"
    page.section("Ranks, with {n}", n=page.equals("n"))
    if items is not None:
        page.say(
            "Each list is read as an ordering of the items, and an item's rank is its place in that list.",
            about,
        )
    elif scores:
        shared = " Tied values share the mean of the ranks that they cover." if tied else ""
        page.say("Each variable is ranked from its smallest value, which has rank 1." + shared, about)
        if len(scores) == 1 and not are_places(work.column(scores[0])):
            page.say(
                "The values of ${key}$ are their own ranks. If they are places in which 1 is the highest, rank "
                "${other}$ from its largest value too: that changes the sign of $r_s$.",
                about,
                key=variable("y" if scores == ["x"] else "x"),
                other=variable(scores[0]),
            )
        else:
            page.say("Ranking both from the largest value would give the same $r_s$.", about)
    else:
        page.say("The data are ranks already.", about)
    scores = ["x", "y"] if scores else []
    labels = None if items is None else ("Item", items)
    page.worksheet([*scores, "rank_x", "rank_y", "d", "d^2"], about, labels=labels, untotalled=scores)
    write_totals(page, "sum_d2")
    if tied:
        page.section("Ties")
        for key in "xy":
            _write_ties(page, key)
    page.section("The rank correlation")
    if tied:
        page.say("With ties, $r_s$ is Pearson's $r$ of the ranks, worked from their sums of squares.", "rho")
    page.work_out("Sxx", "Syy", "Sxy", "rho")
    write_strength(page, "rho", question, "rank")
    if tied and work.defined("rho"):
        page.say(
            "Many textbooks approximate $r_s$ by adding the corrections for ties to $Σd^2$:",
            "rho_tie_formula",
        )
        page.work_out("tie_correction", "rho_tie_formula")


def _write_ties(page: Page, key: str) -> None:
    sizes, about = page.work.column(f"ties_{key}"), f"tie_{key}"
    if not len(sizes):
        page.say(f"There are no ties in ${key}$, so $T_{key} = 0$.", about)
        return
    if len(sizes) > _LISTED_TIES or len(page.work.column(key)) > LONG:
        page.say(
            f"The groups of ties in ${key}$ number {{count}}, and $m$ is the size of each.",
            about,
            count=len(sizes),
        )
        page.work_out(about)
        return
    values = sorted(value for value, count in Counter(page.work.column(key)).items() if count > 1)
    groups = [
        text("{value} ($m = {size}$)", value=page.number(value), size=constant(size))
        for value, size in zip(values, sizes, strict=True)
    ]
    ties = "tie is" if len(groups) == 1 else "ties are"
    page.say(f"In ${key}$ the {ties} at {{groups}}.", about, groups=listed(list(groups)))
    spelled = page.line(
        added([formula(formulas.TIE_TERM, m=Constant(size)) for size in sizes]), page.symbol(about)
    )
    general = page.symbol(formula("sum(term)", term=formula(formulas.TIE_TERM, m=f"ties_{key}")))
    page.add(replace(spelled, links=(("=", general), *spelled.links), key=about), about)


def write_test(page: Page, question: Question) -> None:
    work = page.work
    if not work.defined("rho"):
        return
    page.section("Test of significance")
    write_hypotheses(page, maths("ρ_s"), question, "p critical")
    finding, by_table = question.finding("associated"), Significance("t", "rho", (), question.tail)
    if "as_extreme" in work:
        _write_exact_test(page, question)
        write_decision(page, by_table if work.defined("critical") else "p", finding)
        if page.wants("p") and work.defined("p_t") and rejects(work, "p_t") != rejects(work, "p"):
            page.caution(
                "Some courses use the $t$ approximation, which gives {p} and the opposite conclusion at the "
                "{level} level. With so few pairs, the exact test is the one to trust.",
                p=page.equals("p_t"),
                level=percent(question.alpha),
            )
        return
    too_many = work.number("n") > EXACT_BY_DEFAULT
    reason = f"With more than {EXACT_BY_DEFAULT} pairs, this" if too_many else "This"
    page.say(f"{reason} test uses the $t$ approximation.", "p critical")
    page.work_out("df", "t_rho")
    test = formulas.rho_test(question.tail, exact=False)
    if work.defined("t_rho"):
        write_look_up(page, test)
        write_decision(page, test, finding)
    elif work.defined("critical"):
        page.work_out(test.critical, note="critical value")
    page.work_out("critical", note=text("the critical value in terms of $r_s$"))
    if work.defined("critical") and not work.defined("t_rho"):
        # t is infinite, so it has no p-value to print, but its limit of 0 or 1 still decides.
        against = question.tail == ("lower" if work.number("rho") > 0 else "upper")
        write_decision(page.on(work.changed({"p": int(against)})), by_table, finding)


def _write_exact_test(page: Page, question: Question) -> None:
    extreme = {
        "two": "as far from 0 as this or further",
        "upper": "this large or larger",
        "lower": "this small or smaller",
    }
    if page.wants("p"):
        page.say(
            "If $H_0$ is true, all $n!$ ways of pairing the ranks are equally likely. Counted exactly, the number "
            f"that give an $r_s$ {extreme[question.tail]} is {{count}}.",
            "p",
            count=page.equals("as_extreme"),
        )
    page.work_out("p")
    page.work_out("critical", note="exact critical value")
    if "tie_x" in page.work and page.wants("critical") and page.work.defined("critical"):
        page.say(
            "That value allows for these ties. Printed tables assume none, so they may differ.", "critical"
        )
