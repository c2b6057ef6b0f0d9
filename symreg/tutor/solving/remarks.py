"""What a solution says about its givens: how they were read, which were spare, and what they leave open."""

from symreg.core.blocks import Table
from symreg.core.equations import inline, stated
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS
from symreg.core.sheets import Domain
from symreg.regression.formulas import SPREADS
from symreg.tutor.solving.agreement import SIGN_WORDS
from symreg.tutor.solving.corrections import BEFORE
from symreg.tutor.solving.givens import OF_A_LINE, SUMMARIES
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
    if givens.letters:
        said = "Below, $x$ stands for {x} and $y$ for {y}."
        page.say(said, ALWAYS, x=givens.letters[0], y=givens.letters[1])
    spreads = "".join(name for key, name in givens.names.items() if key in SPREADS)
    if spreads and _as_given(page, "n") in route.values:
        used, other = ("n", "n-1") if problem.question.divisor == "n" else ("n − 1", "n")
        write = page.caution if "σ" in spreads and other == "n" else page.say
        write(
            f"Variances are taken to have the divisor ${used}$ (for the other, give --divisor {other}).",
            ALWAYS,
        )
    if problem.misfit:
        page.caution(
            "These figures cannot come from a model with $k = {k}$, because then {why}. Either it has more "
            "predictors, so give k, or a figure is wrong.",
            k=problem.assumed or 0,
            why=problem.misfit,
        )
    elif problem.assumed and (problem.assumed > 1 or "r" not in givens.names):
        said = "No other predictor is mentioned, so $k = {k}$ is assumed. If the model has more, give k."
        page.say(said, ALWAYS, k=problem.assumed)
    if route.doubt:
        page.caution(
            "No data could give this standard error of $b_0$: {why}. "
            "It is used only for the intercept's own test and interval.",
            why=route.doubt,
        )


def write_surplus(page: RoutePage, problem: Problem, reach: Reach) -> None:
    route, named = page.route, [_as_given(page, key) for key in problem.givens.stated]
    used = set(route.behind(key for key in page.shown if key in route.steps))
    others = route.given.keys() - set(named)
    borne_out = reach.following(used | others) - used - ({"k"} if "b_xy" in route.sheet else set())
    spare = [key for key in named if key in borne_out]
    page.section("Agreement of the givens")
    if route.inexact:
        relation = min(route.inexact, key=lambda each: len(set(route.behind(each.keys)) - page.shown))
        for key in route.behind(relation.keys):
            page.show(key)
        page.say(
            "The givens agree, but only to within their rounding: {other}, against {own}.",
            ALWAYS,
            other=inline(page.line(relation.expression)),
            own=inline(stated(page.symbol(relation.key), route.values[relation.key], page.style)),
        )
        if symbols := [page.symbol(key) for key in named if key in used]:
            unused = text(", and not {keys}", keys=listed([*map(page.symbol, spare)], "or")) if spare else ()
            said = "The working uses {used}{unused}. Another route may give slightly different answers."
            page.say(said, ALWAYS, used=listed([*symbols]), unused=unused)
    elif spare and page.find is None:
        said = "The working does not need {keys}, which the other givens bear out."
        page.say(said, keys=listed([*map(page.symbol, spare)], "or"))


def write_forks(page: RoutePage) -> None:
    printout = SUMMARIES.keys().isdisjoint(page.route.given)
    for fork in page.route.forks:
        if printout and fork.key in SUMMARIES and page.find is None:
            continue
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
        *(["r", "n"] if question.null_r else []),
        *(key for source in question.sources for key in source.sought),
        *(f"p_{key}" for key in question.nulls),
    ]
    forked = {key for fork in route.forks for branch in fork.branches for key in branch.values}

    def is_open(key: str) -> bool:
        return (
            key in route.sheet
            and key in page.work.sheet
            and not {key} & {*route.values, *forked}
            and not page.work.sheet[key].formula
        )

    beyond = [key for key in page.find or () if key not in route.sheet]  # the tests that follow a route
    needed = sorted(page.work.sheet.leading_to(beyond, route.sheet))
    keys = [key for key in (asked if page.find is None else (*page.find, *needed)) if is_open(key)]
    if page.find is None and not asked and not question.codes:
        stuck = not route.steps and page.shown <= route.given.keys()
        keys += [key for key in _headlines(problem) if is_open(key) and (stuck or reach.enough_for(key))]
    coarse = [key for key in route.too_rounded if is_open(key)]
    impossible = [key for key in coarse if route.sheet[key].domain is not Domain.COUNT]
    if page.find is None:
        keys += [key for key in coarse if key not in impossible][:1]
    page.section("What the givens do not fix")
    page.excused.update(keys, impossible[:1])
    for key in impossible[:1]:
        page.caution("{key} cannot be found: {reason}.", key=page.symbol(key), reason=reach.reason(key))
    by_reason: dict[str, list[Hole]] = {}
    for key in dict.fromkeys(keys):
        if key not in impossible[:1]:
            by_reason.setdefault(reach.reason(key), []).append(_name(page, key))
    for reason, symbols in by_reason.items():
        page.say("{keys} cannot be found: {reason}.", ALWAYS, keys=listed(symbols), reason=reason)
    if (
        by_reason
        and "sum_xy" in problem.givens.names
        and route.values.keys().isdisjoint(("mean_x", "sum_x", "Sxy"))
    ):
        page.say(
            "If $x$ and $y$ are deviations from their means, give Σxy as Sxy, Σx² as Sxx and Σy² as Syy.",
            ALWAYS,
        )


def _name(page: RoutePage, key: str) -> Hole:
    """In words where the symbol could be that of a figure that has been found."""
    if key.endswith(("_low", "_high")):
        return f"The {page.route.sheet[key].meaning}"
    if key.startswith("p_b") and key[2:] in page.route.sheet:
        return text("The p-value for {coefficient}", coefficient=page.symbol(key[2:]))
    return page.symbol(key)


def _headlines(problem: Problem) -> list[str]:
    """What a question with these givens is likely to ask for."""
    named, sheet = problem.givens.names.keys(), problem.route.sheet
    line = "b_xy" in sheet and (named & OF_A_LINE or problem.question.sources)
    keys = [key for key in _HEADLINES if line or key not in ("b0", "b1", "r")]
    keys += ["F"] * (not named.isdisjoint(ANOVA) and "F_lof" not in sheet and "F_partial" not in sheet)
    return keys + ["pred_low"] * (not named.isdisjoint(("se_mean", "se_pred")))
