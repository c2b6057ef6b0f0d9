"""What a solution says about its givens: how they were read, which were spare, and what they leave open."""

from symreg.core.blocks import Table
from symreg.core.equations import inline, stated
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS
from symreg.regression.formulas import SPREADS
from symreg.tutor.solving.agreement import SIGN_WORDS
from symreg.tutor.solving.corrections import BEFORE
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.problems import Problem
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.testing import ANOVA
from symreg.tutor.solving.works import work_of

_FOLLOWED = ("unknown_", "mean_x", "mean_y", "b0", "b1", "y_hat", "x_hat")  # into each possibility
_HEADLINES = ("b1", "b0", "r", "rho", "sum_d2", "r12.3", "R1.23", "F_lof", "F_partial")


def _as_given(page: RoutePage, key: str) -> str:
    return key + BEFORE if key + BEFORE in page.route.given else key


def write_givens(page: RoutePage, problem: Problem) -> None:
    givens, route = problem.givens, page.route
    page.section("What is given")

    def value(key: str) -> Text:
        if key in givens.stated:
            return (constant(givens.stated[key].value),)
        return (SIGN_WORDS[givens.signs[key]],) if key in givens.signs else (givens.bounds[key],)

    rows = [
        ((name,), (route.sheet[key].meaning,), (page.symbol(_as_given(page, key)),), value(key))
        for key, name in givens.names.items()
    ]
    if rows:
        page.add(Table((("Typed",), ("Read as",), ("Symbol",), ("Value",)), tuple(rows), labels=3), ALWAYS)
    if givens.bounds:
        page.say("A p-value printed as 0 or as a bound is too rough to work from, so it is not used.", ALWAYS)
    if not givens.names.keys().isdisjoint(SPREADS) and _as_given(page, "n") in route.values:
        used, other = ("n", "n-1") if problem.question.divisor == "n" else ("n − 1", "n")
        page.say(
            f"Variances are taken to have the divisor ${used}$ (for the other, give --divisor {other}).",
            ALWAYS,
        )
    if problem.assumed and (problem.assumed > 1 or "r" not in givens.names):
        said = "No other predictor is mentioned, so $k = {k}$ is assumed. If the model has more, give k."
        page.say(said, ALWAYS, k=problem.assumed)
    if problem.misfit:
        page.caution(
            "These figures cannot come from a model with $k = {k}$. Either it has more predictors, so give k, "
            "or a figure is wrong.",
            k=problem.misfit,
        )


def write_surplus(page: RoutePage, problem: Problem) -> None:
    route, named = page.route, [_as_given(page, key) for key in problem.givens.stated]
    used = route.behind(key for key in page.shown if key in route.steps)
    spare = [key for key in named if key not in used]
    page.section("Agreement of the givens")
    if route.inexact:
        relation = route.inexact[0]
        for key in relation.keys:
            page.show(key)
        page.say(
            "The givens are more than enough, and agree only to within their rounding: {other}, against {own}.",
            ALWAYS,
            other=inline(page.line(relation.expression)),
            own=inline(stated(page.symbol(relation.key), route.values[relation.key], page.style)),
        )
        symbols: list[Hole] = [page.symbol(key) for key in named if key in used]
        said = "The working uses {used}{spare}. Another choice would change the last digits of the answers."
        left_out = text(", and not {keys}", keys=listed([*map(page.symbol, spare)], "or")) if spare else ()
        page.say(said if symbols else "No step uses them.", ALWAYS, used=listed(symbols), spare=left_out)
        return
    relations = [each for each in route.system.relations if each.keys <= route.values.keys()]
    agreeing = [key for key in spare if any(key in relation.keys for relation in relations)]
    if agreeing and page.find is None:
        said = "The working does not need {keys}, which the other givens bear out."
        page.say(said, keys=listed([*map(page.symbol, agreeing)], "or"))


def write_forks(page: RoutePage) -> None:
    for fork in page.route.forks:
        reached = dict.fromkeys(
            key for each in fork.branches for key in each.steps if key not in page.route.steps
        )
        followed = (key for key in reached if key == "r" or key.startswith(_FOLLOWED))
        keys = [fork.key, *followed] if page.find is None else [key for key in reached if key in page.find]
        if not keys:
            continue
        page.section("The possible values of {key}", key=page.symbol(fork.key))
        for branch in fork.branches:
            for key in branch.behind(key for key in keys if key in branch.values):
                page.show(key)
        for place, branch in enumerate(fork.branches):
            within = RoutePage(page.on(work_of(branch, Reach(branch))), branch, page.shown)
            if not place:
                within.explain(branch.steps[fork.key])
            within.say("Or:" if place else "Nothing given settles which is right. Either:", ALWAYS)
            within.write_line(branch.steps[fork.key])
            for key in keys:
                within.show(key)


def write_out_of_reach(page: RoutePage, problem: Problem, reach: Reach) -> None:
    route, question = page.route, problem.question
    asked = [
        *(key for source in question.sources for key in source.sought),
        *(f"p_{key}" for key in question.nulls),
    ]
    forked = {key for fork in route.forks for branch in fork.branches for key in branch.values}

    def is_open(key: str) -> bool:
        return (
            key in page.work.sheet
            and not {key} & {*route.values, *forked}
            and not page.work.sheet[key].formula
        )

    keys = [key for key in (asked if page.find is None else page.find) if is_open(key)]
    if page.find is None:
        of_a_line = (
            problem.givens.names.keys() - {"r", "n", "t_r", "p", "df", "probable_error"} or question.sources
        )
        line = "b_xy" in route.sheet and of_a_line
        headlines = (key for key in _HEADLINES if is_open(key) and (line or key not in ("b0", "b1", "r")))
        keys += [key for key in headlines if reach.enough_for(key) or not route.steps]
        keys += ["F"] * (is_open("F") and not problem.givens.names.keys().isdisjoint(ANOVA))
        keys += [key for key in route.sheet if key in route.too_rounded and is_open(key)]
    page.section("What the givens do not fix")
    by_reason: dict[str, list[Hole]] = {}
    for key in dict.fromkeys(keys):
        by_reason.setdefault(reach.reason(key), []).append(page.symbol(key))
    for reason, symbols in by_reason.items():
        page.say("{keys}: {reason}.", ALWAYS, keys=listed(symbols), reason=reason)
