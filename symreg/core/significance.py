"""What every test of significance shares: the critical value, the p-value and the decision."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.core.distributions import SYMMETRIC, Family, density, upper_point
from symreg.core.equations import compared
from symreg.core.expressions import Call, Expression, Name, Negative, formula
from symreg.core.markup import text
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.numerals import percent
from symreg.core.page import Page
from symreg.core.plots import Curve, DensityPlot
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.work import Work

Tail: TypeAlias = Literal["upper", "lower", "two"]

TAIL_OF_ALTERNATIVE: dict[str, Tail] = {"two-sided": "two", "less": "lower", "greater": "upper"}
RELATION_OF_TAIL: dict[Tail, str] = {"two": "≠", "lower": "<", "upper": ">"}

LEVEL = Sheet(define("alpha", "α", "significance level", domain=Domain.UNIT, reported=False))
_CURVE_POINTS = 121  # odd, so that the peak of a symmetric curve is one of them
_DRAWABLE = 10**100


@dataclass(frozen=True)
class Significance:
    """A test, by the keys of its parts. A two-tailed χ² or F test also has `{critical}_low`."""

    family: Family
    statistic: str
    df: tuple[str, ...]
    tail: Tail = "upper"
    p: str = "p"
    critical: str = "critical"

    @property
    def low(self) -> str | None:
        return f"{self.critical}_low" if self.tail == "two" and self.family not in SYMMETRIC else None

    @property
    def keys(self) -> str:
        """For a page's `about`."""
        return f"{self.p} {self.critical}"

    def area(self, side: str, statistic: Expression) -> Expression:
        return Call(f"{self.family}_{side}", (statistic, *map(Name, self.df)))

    def point(self, area: str) -> Expression:
        return self.area("point", formula(area))

    def sheet(self) -> Sheet:
        statistic, symmetric = Name(self.statistic), self.family in SYMMETRIC
        upper, lower = self.area("upper", statistic), self.area("lower", statistic)
        if self.tail == "upper":
            p, critical = upper, self.point("alpha")
        elif self.tail == "lower":
            p, critical = lower, Negative(self.point("alpha")) if symmetric else self.point("1 - alpha")
        else:
            beyond = (
                self.area("upper", Call("abs", (statistic,))) if symmetric else Call("min", (lower, upper))
            )
            p, critical = formula("2*beyond", beyond=beyond), self.point("alpha/2")
        low = [define(self.low, None, "lower critical value", self.point("1 - alpha/2"))] if self.low else []
        return Sheet(
            LEVEL,
            *low,
            define(self.critical, None, "critical value", critical),
            define(self.p, "p", "p-value", p, Domain.UNIT),
        )


def rejects(work: Work, p: str) -> bool:
    return work.number(p) <= work.number("alpha")


def write_look_up(page: Page, test: Significance) -> None:
    """The critical value and the p-value."""
    if test.low:
        page.work_out(test.low, note="lower critical value")
    page.work_out(test.critical, note="upper critical value" if test.low else "critical value")
    page.work_out(test.p)


def comparison(page: Page, test: Significance) -> Text:
    """26.94 ≥ 9.488"""
    work = page.work
    statistic, critical = work.number(test.statistic), work.number(test.critical)
    if test.low and statistic < critical:
        shown, relation, low = compared(statistic, "≤", work.number(test.low), page.style)
        if relation == "≤":
            return text("${a} ≤ {b}$", a=shown, b=low)
        again, _, high = compared(statistic, "≥", critical, page.style)
        return text("${a} > {low}$ and ${b} < {high}$", a=shown, low=low, b=again, high=high)
    mirrored = test.tail == "two" and statistic < 0
    left, relation, right = compared(
        -statistic if mirrored else statistic, "≤" if test.tail == "lower" else "≥", critical, page.style
    )
    return text(f"$|−{{a}}| {relation} {{b}}$" if mirrored else f"${{a}} {relation} {{b}}$", a=left, b=right)


def p_comparison(page: Page, p: str) -> Text:
    """p ≈ 0.06061 > 0.05, for a test that has no critical value."""
    value = page.work.number(p)
    left, relation, right = compared(value, "≤", page.work.number("alpha"), page.style)
    return text(f"$p {page.style.numeral(value).relation} {{a}} {relation} {{b}}$", a=left, b=right)


def write_decision(page: Page, test: Significance | str, finding: str | Text) -> None:
    """The conclusion. `finding` is H₁ in words, reading on from "evidence that".

    A test with no critical value is given by the key of its p-value.
    """
    p, about = (test, test) if isinstance(test, str) else (test.p, test.keys)
    if not page.wants(p) or not page.work.defined(p):
        return
    rejected = rejects(page.work, p)
    page.conclude(
        "{reason}, so {act} $H_0$ at the {level} level: there is {amount} that {finding}.",
        about,
        reason=comparison(page, test)
        if isinstance(test, Significance) and page.wants(test.critical)
        else p_comparison(page, p),
        act="reject" if rejected else "do not reject",
        level=percent(page.work.number("alpha")),
        amount="evidence" if rejected else "not enough evidence",
        finding=text(finding),
    )


def write_density(page: Page, test: Significance, *, alone: bool = False) -> None:
    """`alone` is for a look-up, which has a statistic or a critical value but not both."""
    work = page.work
    present = [key for key in (test.statistic, test.critical) if work.defined(key)]
    drawable = all(abs(work.number(key)) < _DRAWABLE for key in present)
    if page.wants(test.keys) and len(present) == (1 if alone else 2) and drawable:
        page.figure(
            lambda: _density_plot(work, test),
            "The distribution of {statistic} if $H_0$ is true, with the {part} shaded.",
            test.keys,
            statistic=page.symbol(test.statistic),
            part="rejection region" if test.critical in present else "tail area",
        )


def _shaded(work: Work, test: Significance) -> tuple[float | None, float | None]:
    """Below the first and above the second: the rejection region or, with no critical value, the tail area."""
    has_critical = work.defined(test.critical)
    edge = float(work.number(test.critical if has_critical else test.statistic))
    if test.tail != "two":
        return (edge, None) if test.tail == "lower" else (None, edge)
    if not test.low:
        return -abs(edge), abs(edge)
    if has_critical:
        return float(work.number(test.low)), edge
    median = upper_point(test.family, Fraction(1, 2), *map(work.number, test.df))
    return (edge, None) if edge < float(median) else (None, edge)


def _density_plot(work: Work, test: Significance) -> DensityPlot:
    import numpy as np

    df: list[Number] = [work.number(key) for key in test.df]
    statistic = float(work.number(test.statistic)) if work.defined(test.statistic) else None
    shaded, symmetric = _shaded(work, test), test.family in SYMMETRIC
    critical = [edge for edge in shaded if edge is not None and work.defined(test.critical)]
    start, end = (float(upper_point(test.family, Fraction(area), *df)) for area in ("0.999", "0.02"))
    reach = max([end, *map(abs, critical)])
    start = 0 if start < reach / 4 else min([start, *critical])
    end = reach + (reach - start) * 0.5
    if statistic and end < abs(statistic) < 2 * end - start:
        end = abs(statistic) + (end - start) * 0.08
    x = np.linspace(-end if symmetric else start + (end - start) / 400, end, _CURVE_POINTS)
    return DensityPlot(
        "χ²" if test.family == "chi2" else test.family,
        Curve(x, np.array([density(test.family, point, *df) for point in x])),
        *shaded,
        statistic,
        rejection=bool(critical),
    )
