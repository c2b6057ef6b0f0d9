"""Goodness of fit, whatever gives the classes their probabilities."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache

from symreg.chisquare.conditions import ENOUGH_EXPECTED, Plan, Request, plan_for, write_conditions
from symreg.chisquare.exact.many_counts import multinomial_test
from symreg.chisquare.formulas import ESTIMATED, GOODNESS_OF_FIT, POOLING
from symreg.chisquare.pooling import joined, members, pool_inward, pool_leniently
from symreg.chisquare.testing import (
    Cells,
    Rival,
    write_conclusion,
    write_hypotheses,
    write_pearson_worksheet,
    write_statistic,
    write_tests,
)
from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.expressions import formula
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.plots import CountsPlot
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work
from symreg.core.worksheets import MOST_ROWS

MOST_CLASSES = 2000
MOST_BINS = 200
_NEXT_TO_NOTHING = Fraction(1, 10**300)


@dataclass(frozen=True)
class Sample:
    """Frequencies, and the name of each class."""

    observed: Sequence[int]
    labels: Sequence[str]
    name: str = ""  # of the variable
    typed: Sequence[str] = ()  # the labels before the outer classes were widened


@dataclass(frozen=True)
class Model:
    """A null hypothesis. Its `sheet` and `given` yield `share`, from `observed` and `n` if need be."""

    sample: Sample
    null: Text
    alternative: Text  # reads on from "H₁:" and, unless there is a `finding`, from "evidence that"
    given: Mapping[str, Given]
    sheet: Sheet = field(default_factory=Sheet)
    known: Mapping[str, Given] = field(default_factory=dict)
    estimates: Sequence[str] = ()  # the keys of the parameters that are estimated here
    estimated: int = 0  # how many come from the data, with any that the user estimated beforehand
    write: Callable[[Page], None] | None = None  # the working that leads to the shares
    span: Callable[[int, int], str] | None = None  # names a run of ordered classes, which may be pooled
    notes: Sequence[str] = ()
    finding: Text = ()
    counts_given: bool = False  # the question states the expected frequencies themselves
    with_divisor_n: Callable[[], "Model"] | None = None  # the same fit, where it estimates a variance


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


def _pooled(before: Work, groups: Sequence[int], known: Mapping[str, Given]) -> Work:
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
    return Work(Sheet(POOLING.only("observed_unpooled"), model, POOLING, last), given, known)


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
    counts = _pooled(before, pooling.groups, model.known) if pooling.groups else before
    labels = _labels(model, pooling.groups)
    if len(labels) < 2 + model.estimated:
        raise InputError(
            f"There are no degrees of freedom: the test needs at least {2 + model.estimated} classes"
            f"{' when it estimates parameters' * bool(model.estimated)}, and has {len(labels)}."
        )
    expected = counts.column("expected")
    if empty := [label for label, cell in zip(labels, expected, strict=True) if cell < _NEXT_TO_NOTHING]:
        raise InputError(
            f"Class {empty[0]} has an expected frequency of 0, or next to it. Join it to another, or check the model."
        )
    observed = [int(cell) for cell in counts.column("observed") if isinstance(cell, Fraction)]
    shares = [cell / sum(observed) for cell in expected]
    plan = plan_for(counts, multinomial_test(observed, shares, _place(labels[0]), request.tail), request)
    if request.tail != "two":
        one_sided = text(
            "the share of {first} is {side} than {share}",
            first=_place(labels[0]),
            side="less" if request.tail == "lower" else "more",
            share=constant(shares[0]) if isinstance(shares[0], Fraction) else text("$H_0$ says"),
        )
        model = replace(model, alternative=one_sided, finding=())

    def rivals() -> Iterator[Rival]:
        if pooling.groups:
            yield from _other_poolings(plan.work)
        if model.with_divisor_n and plan.test != "exact":
            with suppress(InputError):
                other = goodness_of_fit(
                    model.with_divisor_n(), replace(request, test=plan.test), pool, merges
                )
                yield "estimating σ with the divisor n", other.work, plan.based_on

    return Answer(
        "Chi-square test of goodness of fit",
        plan.work,
        lambda page: _write(page, model, plan, pooling, labels, rivals()),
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


def _place(label: str) -> str:
    """A class as a sentence names it: Green, class 3, class “4 or more”."""
    if " " in label and any(map(str.isdigit, label)):
        return f"class “{label}”"
    return label if label[:1].isalpha() else f"class {label}"


def _write_expected(page: Page, model: Model, pooling: _Pooling, cells: Cells) -> None:
    leading = ["observed", "share", "expected"]
    if model.counts_given:
        page.section("Expected frequencies, as given")
        leading.remove("share")
    else:
        rule = page.symbol("n*share")
        page.section("Expected frequencies, $E = {rule}$ with {n}", rule=rule, n=page.equals("n"))
    about = "share expected p_exact"
    if pooling.groups:
        unpooled = [key if key == "share" else f"{key}_unpooled" for key in leading]
        replace(cells, labels=model.sample.labels).worksheet(page, unpooled, "share expected_unpooled k")
        page.section("Pooled classes")
        leading, about = ["observed", "expected"], "observed expected p_exact k"
    if pooling.reason:
        page.say(pooling.reason, about)
    if page.wants("term"):
        write_pearson_worksheet(page, cells, leading)
    else:
        cells.worksheet(page, leading, about)


def _other_poolings(work: Work) -> list[Rival]:
    classes = len(work.column("group"))
    separate = work.changed({"group": counted(range(classes)), "k": classes})
    rivals: list[Rival] = [("Pearson's test without pooling", separate, "p")]
    if classes <= MOST_ROWS and work.number("k") < work.number("k_lenient") < classes:
        lenient = work.changed({"group": work["group_lenient"], "k": work["k_lenient"]})
        rivals.append(("pooling only until at most 20% are below 5", lenient, "p"))
    return rivals


def _write(
    page: Page, model: Model, plan: Plan, pooling: _Pooling, labels: Sequence[str], rivals: Iterable[Rival]
) -> None:
    cells = Cells(model.sample.name or "Class", labels, list(map(_place, labels)))
    write_hypotheses(page, model.null, model.alternative)
    if model.write:
        model.write(page)
    _write_expected(page, model, pooling, cells)
    write_conditions(page, plan, "" if pooling.reason else "--pool or --merge")
    _write_figure(page, plan.work, model.sample.name, labels)
    page.section("Test statistic")
    write_statistic(page)
    page.section("Degrees of freedom")
    _write_df(page, model, bool(pooling.groups))
    write_tests(page, plan, cells)
    write_conclusion(page, plan, cells, model.finding or model.alternative, rivals)


def _write_df(page: Page, model: Model, pooled: bool) -> None:
    if pooled or model.sheet or model.estimated:
        symbols: Hole = listed([page.symbol(key) for key in model.estimates])
        if len(model.estimates) != model.estimated:
            symbols = "the parameters" if model.estimated > 1 else "the parameter"
        else:
            symbols = text("{symbols},", symbols=symbols)
        page.say(
            "There are {k} classes{when}. One degree of freedom is lost because the expected frequencies must "
            "add up to $n${more}.",
            "df",
            k=page.equals("k"),
            when=" after pooling" * pooled,
            more=text(
                ", and {m} more for {which} estimated from these data",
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
