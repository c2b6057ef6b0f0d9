"""Goodness of fit, whatever gives the classes their probabilities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache

from symreg.chisquare.conditions import ENOUGH_EXPECTED, Plan, Request, plan_for, write_conditions
from symreg.chisquare.exact.working import multinomial_test
from symreg.chisquare.formulas import ESTIMATED, GOODNESS_OF_FIT, POOLING
from symreg.chisquare.pooling import joined, members, pool_inward, pool_leniently
from symreg.chisquare.testing import (
    Cells,
    write_conclusion,
    write_disagreement,
    write_pearson_worksheet,
    write_statistic,
    write_tests,
)
from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.expressions import formula
from symreg.core.markup import listed, text
from symreg.core.maths import Text
from symreg.core.page import Page
from symreg.core.plots import CountsPlot
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work

MOST_CLASSES = 2000
MOST_BINS = 200


@dataclass(frozen=True)
class Sample:
    """Frequencies, and the name of each class."""

    observed: Sequence[int]
    labels: Sequence[str]
    name: str = ""  # of the variable


@dataclass(frozen=True)
class Model:
    """A null hypothesis. Its `sheet` and `given` yield `share`, from `observed` and `n` if need be."""

    sample: Sample
    null: Text
    alternative: Text  # reads on from "H₁:" and from "evidence that"
    given: Mapping[str, Given]
    sheet: Sheet = field(default_factory=Sheet)
    known: Mapping[str, Given] = field(default_factory=dict)
    estimates: Sequence[str] = ()  # the keys of the parameters that are estimated here
    estimated: int = 0  # how many come from the data, with any that the user estimated beforehand
    write: Callable[[Page], None] | None = None  # the working that leads to the shares
    span: Callable[[int, int], str] | None = None  # names a run of ordered classes, which may be pooled
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class _Pooling:
    groups: Sequence[int] | None = None
    reason: str = ""


def counted(observed: Sequence[int]) -> Column:
    return Column(map(Fraction, observed))


def _unpooled(model: Model) -> Work:
    observed = model.sample.observed
    given: dict[str, Given] = {**model.given, "observed": counted(observed), "k": len(observed)}
    sheet = Sheet(GOODNESS_OF_FIT.only("observed", "n"), model.sheet)
    sheet = Sheet(sheet, GOODNESS_OF_FIT.without(*sheet))
    if model.estimated:
        sheet, given = Sheet(sheet.without("df"), ESTIMATED), given | {"estimated": model.estimated}
    return Work(sheet, given, model.known)


def _pooled(before: Work, groups: Sequence[int]) -> Work:
    """Estimates still come from the classes as they were."""
    lenient = cache(lambda: pool_leniently(list(before.column("expected"))))
    earlier = {
        key: formula(quantity.formula, observed="observed_unpooled")
        for key, quantity in before.sheet.items()
        if quantity.formula and "observed" in quantity.inputs
    }
    given: dict[str, Given] = {key: value for key, value in before.given.items() if key != "observed"}
    given |= {
        "observed_unpooled": before["observed"],
        "k_unpooled": before["k"],
        "group": counted(groups),
        "k": len(set(groups)),
        "group_lenient": lambda: counted(lenient()),
        "k_lenient": lambda: Fraction(len(set(lenient()))),
    }
    last = before.sheet.only(*(key for key in ("k", "estimated", "df") if key in before.sheet))
    model = before.sheet.using(earlier).without("observed", "expected", *last)
    return Work(
        Sheet(POOLING.only("observed_unpooled"), model, POOLING, last), given, {"share": before["share"]}
    )


def _choose_pooling(model: Model, before: Work, pool: bool | None) -> _Pooling:
    expected = list(before.column("expected"))
    if min(expected) >= ENOUGH_EXPECTED or not (pool or model.span):
        return _Pooling()
    if pool is False:
        return _Pooling(reason="The classes are not pooled, as asked.")
    groups = pool_inward(expected)
    if len(set(groups)) < 2 + model.estimated:
        return _Pooling(reason="The classes are not pooled, since that would leave no degrees of freedom.")
    return _Pooling(
        groups, "Classes are pooled, from the ends inward, until every expected frequency is at least 5."
    )


def goodness_of_fit(
    model: Model, request: Request, pool: bool | None = None, merges: Sequence[int] | None = None
) -> Answer:
    """`pool` of None pools only the ordered classes of a fitted distribution. `merges` is the user's own grouping."""
    before = _unpooled(model)
    pooling = (
        _Pooling(merges, "Classes are joined as asked.") if merges else _choose_pooling(model, before, pool)
    )
    counts = _pooled(before, pooling.groups) if pooling.groups else before
    labels = _labels(model, pooling.groups)
    if len(labels) < 2 + model.estimated:
        raise InputError(
            f"There are no degrees of freedom: the test needs at least {2 + model.estimated} classes"
            f"{' when it estimates parameters' * bool(model.estimated)}, and has {len(labels)}."
        )
    expected = counts.column("expected")
    if empty := [label for label, cell in zip(labels, expected, strict=True) if not cell > 0]:
        raise InputError(
            f"Class {empty[0]} has an expected frequency of 0. Join it to another, or check the model."
        )
    observed = [int(cell) for cell in counts.column("observed") if isinstance(cell, Fraction)]
    shares = [cell / sum(observed) for cell in expected]
    plan = plan_for(counts, multinomial_test(observed, shares, labels[0], request.tail), request)
    if request.tail != "two":
        side = "less" if request.tail == "lower" else "more"
        one_sided = text("the share of class {first} is {side} than $H_0$ says", first=labels[0], side=side)
        model = replace(model, alternative=one_sided)
    return Answer(
        "Chi-square test of goodness of fit",
        plan.work,
        lambda page: _write(page, model, plan, pooling, labels),
        plan.based_on,
        ("pearson", "df", *plan.topics),
        tuple(model.notes),
    )


def _labels(model: Model, groups: Sequence[int] | None) -> Sequence[str]:
    labels = model.sample.labels
    if not groups:
        return labels
    return [
        model.span(run[0], run[-1]) if model.span and 1 < len(run) == run[-1] - run[0] + 1 else names
        for run, names in zip(members(groups), joined(labels, groups), strict=True)
    ]


def _write(page: Page, model: Model, plan: Plan, pooling: _Pooling, labels: Sequence[str]) -> None:
    places = [label if label[:1].isalpha() else f"class {label}" for label in labels]
    cells = Cells(model.sample.name or "Class", labels, places)
    page.section("Hypotheses")
    page.say("$H_0$: {null}.", null=model.null)
    page.say("$H_1$: {alternative}.", alternative=model.alternative)
    if model.write:
        model.write(page)
    page.section(
        "Expected frequencies, $E = {rule}$ with {n}", rule=page.symbol("n*share"), n=page.equals("n")
    )
    leading = ["observed", "share", "expected"]
    if pooling.groups:
        unpooled = ["observed_unpooled", "share", "expected_unpooled"]
        replace(cells, labels=model.sample.labels).worksheet(page, unpooled, "expected_unpooled")
        page.section("Pooled classes")
        leading.remove("share")
    if pooling.reason:
        page.say(pooling.reason, "expected k")
    if page.wants("term"):
        write_pearson_worksheet(page, cells, leading)
    else:
        wanted = [key for key in leading if page.wants(key)]
        cells.worksheet(page, wanted, " ".join(wanted))
    write_conditions(page, plan)
    _write_figure(page, plan.work, model.sample.name, labels)
    page.section("Test statistic")
    write_statistic(page)
    page.section("Degrees of freedom")
    _write_df(page, model, bool(pooling.groups))
    write_tests(page, plan, cells)
    write_conclusion(page, plan, cells, model.alternative)
    if pooling.groups and plan.request.tail == "two" and page.wants(plan.based_on):
        separate = counted(range(len(model.sample.labels)))
        rival = plan.work.changed({"group": separate, "k": len(separate)})
        write_disagreement(page, plan.based_on, [("Pearson's test without pooling", rival, "p")])


def _write_df(page: Page, model: Model, pooled: bool) -> None:
    if pooled or model.sheet or model.estimated:
        symbols = listed([page.symbol(key) for key in model.estimates])
        if len(model.estimates) != model.estimated:
            symbols = ("parameters" if model.estimated > 1 else "a parameter",)
        page.say(
            "There are {k} classes{when}. One degree of freedom is lost because the expected frequencies must "
            "add up to $n${more}.",
            "df",
            k=page.equals("k"),
            when=" after pooling" * pooled,
            more=text(
                ", and {m} more for {which}, estimated from these data",
                m=page.equals("estimated"),
                which=symbols,
            )
            if model.estimated
            else "; no parameter is estimated" * bool(model.sheet),
        )
    page.work_out("df")


def _write_figure(page: Page, work: Work, name: str, labels: Sequence[str]) -> None:
    def plot() -> CountsPlot:
        observed, expected = (tuple(map(float, work.column(key))) for key in ("observed", "expected"))
        return CountsPlot(name or "Class", tuple(labels), observed, expected)

    page.figure(plot, "Observed beside expected frequencies.")
