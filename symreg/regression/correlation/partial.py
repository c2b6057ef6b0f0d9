"""Partial and multiple correlation among three or more variables, numbered from 1."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

from symreg.core.answers import Answer
from symreg.core.columns import Column, cross_products
from symreg.core.expressions import formula
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, variable
from symreg.core.page import ALWAYS, Page
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import Significance, write_decision, write_look_up
from symreg.core.work import Given, Work
from symreg.regression.correlation import formulas
from symreg.regression.correlation.formulas import multiple_key, partial_key, subscripted
from symreg.regression.correlation.pearson import DIRECTIONS, Question, write_hypotheses
from symreg.regression.formulas import CORRELATION, F_TEST, FIT, NONNEGATIVE, SUMS
from symreg.regression.inference import write_explained, write_once

MOST_VARIABLES = 9  # each is one digit in r12.3
_WRITTEN_IN_FULL = 4  # variables
_NOTHING_LEFT = "the correlation is perfect, so no variation is left unexplained"


def _pairs(size: int) -> list[tuple[int, int]]:
    return list(combinations(range(1, size + 1), 2))


def _all_pairs(size: int) -> list[tuple[int, int]]:
    """Each variable with itself, and then each with each other."""
    return sorted(combinations_with_replacement(range(1, size + 1), 2), key=lambda pair: pair[0] != pair[1])


def _product(i: int, j: int) -> str:
    return f"x{i}^2" if i == j else f"x{i}*x{j}"


def _held(size: int, *free: int) -> list[int]:
    return [i for i in range(1, size + 1) if i not in free]


def _test(key: str, question: Question) -> Significance:
    return Significance("t", f"t_{key}", ("df",), question.tail, f"p_{key}", "t_critical")


def _sums_sheet(size: int) -> Sheet:
    """From the columns x1, x2, … to r12, r13, …"""
    parts = [SUMS["n"]]
    for i in range(1, size + 1):
        parts += [
            define(f"x{i}", f"x_{i}", f"variable {i}"),
            define(f"sum_x{i}", f"Σx_{i}", f"sum of variable {i}", f"sum(x{i})"),
        ]
    for i, j in _all_pairs(size):
        correction = f"sum_x{i}^2/n" if i == j else f"sum_x{i}*sum_x{j}/n"
        parts += [
            define(
                f"sum_x{i}x{j}", None, f"sum of products of variables {i} and {j}", f"sum({_product(i, j)})"
            ),
            define(
                f"S{i}{j}",
                f"S_{{{i}{j}}}",
                f"sum of products of variables {i} and {j} about their means",
                f"sum_x{i}x{j} - {correction}",
            ),
        ]
    for i, j in _pairs(size):
        (simple,) = formulas.partial_correlation(i, j).values()
        written = formula(CORRELATION.formula or "", Sxy=f"S{i}{j}", Sxx=f"S{i}{i}", Syy=f"S{j}{j}")
        parts.append(replace(simple, formula=written, undefined=formulas.CONSTANT))
    return Sheet(*parts)


def _sheet(size: int, question: Question) -> Sheet:
    others, sums = _held(size, 1), _sums_sheet(size)
    correlations = (
        formulas.THREE_VARIABLES
        if size == 3
        else Sheet(
            *(formulas.partial_correlation(1, j, _held(size, 1, j)) for j in others),
            formulas.multiple_correlation(1, others),
        )
    )
    return Sheet(sums, correlations.without(*sums), inference_sheet(size, question))


def inference_sheet(size: int, question: Question) -> Sheet:
    """All that follows from n, k and the partial and multiple correlations of variable 1."""
    others = _held(size, 1)
    partials = [partial_key(1, j, _held(size, 1, j)) for j in others]
    return Sheet(
        define(
            "r2",
            "R^2",
            "coefficient of multiple determination",
            formula("R^2", R=multiple_key(1, others)),
            Domain.UNIT,
        ),
        FIT.only("k", "df"),
        define("F", "F", "F statistic", FIT["F"].routes["r2"], NONNEGATIVE, undefined=_NOTHING_LEFT),
        F_TEST.sheet(),
        *(Sheet(formulas.t_statistic(key), _test(key, question).sheet()) for key in partials),
    )


def correlate_several(columns: Mapping[str, Column], question: Question) -> Answer:
    """The first column is the one that the others explain."""
    size, data = len(columns), list(columns.values())
    given: dict[str, Given] = {f"x{i}": column for i, column in enumerate(data, 1)}
    given |= {"n": len(data[0]), "k": size - 1, "alpha": question.alpha}
    products = cross_products(data)
    known = {f"sum_x{i}x{j}": products[i - 1][j - 1] for i, j in _all_pairs(size)}
    work = Work(_sheet(size, question), given, known)
    if _fixed_by(work, size):
        work = work.changed({multiple_key(1, _held(size, 1)): 1})
    names = [variable(name) for name in columns]
    return Answer("Partial and multiple correlation", work, lambda page: _write(page, names, question), "p_F")


def _fixed_by(work: Work, size: int) -> range:
    """Variables 2, 3, … if they fix variable 1 exactly without the last, so that R's formula fails at 0/0."""
    for last in range(2, size if size > 3 else 0):
        if work.defined(key := partial_key(1, last, range(2, last))) and abs(work.number(key)) == 1:
            return range(2, last + 1)
    return range(0)


def _write(page: Page, names: list[Math], question: Question) -> None:
    work, size = page.work, len(names)
    if names != [maths(f"x_{i}") for i in range(1, size + 1)]:
        legend = [text(f"{i} is {{name}}", name=name) for i, name in enumerate(names, 1)]
        page.say("The variables are numbered: {legend}.", ALWAYS, legend=listed(list(legend)))
    page.section("Worksheet, with {n}", n=page.equals("n"))
    singles = [f"x{i}" for i in range(1, size + 1)]
    products = [_product(i, j) for i, j in _all_pairs(size) if page.wants(f"S{i}{j}")]
    page.worksheet([*singles, *(products if size <= _WRITTEN_IN_FULL else [])], " ".join(singles))
    page.work_out(*(f"S{i}{j}" for i, j in _all_pairs(size)))
    page.section("Simple correlations")
    page.work_out(*(partial_key(i, j) for i, j in _pairs(size)))
    page.section("Partial correlations")
    partials = sorted((key for key in work.sheet if key[0] == "r" and "." in key), key=len)
    page.say("The numbers after the point are those of the variables held constant.", " ".join(partials))
    if size > _WRITTEN_IN_FULL and not page.find:
        partials = [key for key in partials if len(key) == len(partials[-1])]
        page.say("Those of lower order, which are not shown, come from the same formula.")
    page.work_out(*partials)
    page.section("Multiple correlation")
    if (multiple := multiple_key(1, _held(size, 1))) in work.given:
        fixing = listed([names[i - 1] for i in _fixed_by(work, size)])
        page.say("{y} is fixed exactly by {others}, so:", multiple, y=names[0], others=fixing)
    page.work_out(multiple, "r2")
    if page.find:
        page.work_out(*(multiple_key(i, _held(size, i)) for i in _held(size, 1)))
    write_explained(page, "regression on the others", (names[0],))
    if work.defined("r2"):
        write_tests(page, names, question)


def write_tests(page: Page, names: list[Math], question: Question) -> None:
    work, size = page.work, len(names)
    if work.number("n") <= size:
        page.say("There are no more rows than variables, so there are no tests.")
        return
    page.section("Test of the multiple correlation")
    page.say(
        "$H_0$: {y} is not linearly related to any of the other variables. $H_1$: it is.", "F", y=names[0]
    )
    page.say("The rows are assumed to be a random sample from a multivariate normal population.", "F")
    page.work_out("df", note=text("$k$ is the number of other variables"))
    page.work_out("F")
    if work.defined("F"):
        write_look_up(page, F_TEST)
        write_decision(
            page, F_TEST, text("{y} is linearly related to at least one of the others", y=names[0])
        )
    for j in _held(size, 1):
        held = _held(size, 1, j)
        test = _test(key := partial_key(1, j, held), question)
        page.section("Test of {r}", r=page.symbol(key))
        write_hypotheses(page, maths(subscripted("ρ" + key[1:])), question, test.statistic)
        page.work_out(test.statistic)
        if work.defined(test.statistic):
            write_once(page, test.critical, "critical value")
            page.work_out(test.p)
            finding = text(
                "{y} and {x} are {how} when {held} {verb} held constant",
                y=names[0],
                x=names[j - 1],
                how=DIRECTIONS[question.tail] + "correlated",
                held=listed([names[i - 1] for i in held]),
                verb="is" if len(held) == 1 else "are",
            )
            write_decision(page, test, finding)
