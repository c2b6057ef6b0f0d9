"""Which test the conclusion rests on, and why."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.chisquare.exact.working import ExactTest
from symreg.chisquare.formulas import LIKELIHOOD_RATIO, PEARSON, UNCAPPED_YATES, YATES
from symreg.core.equations import compared
from symreg.core.errors import InputError
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.significance import Tail
from symreg.core.work import Work

Test: TypeAlias = Literal["pearson", "yates", "g", "exact"]

P_KEYS: dict[Test, str] = {"pearson": "p", "yates": "p_yates", "g": "p_G", "exact": "p_exact"}
ENOUGH_EXPECTED = 5
_ENOUGH_UNCORRECTED = 10
_FEWEST_SUBJECTS = 10
MOST_SMALL = Fraction(1, 5)
_LARGEST_STATISTIC = 10**18
ANY_TEST = " ".join(P_KEYS.values())
_APPROXIMATIONS = "p p_yates p_G"


@dataclass(frozen=True)
class Request:
    alpha: Fraction = Fraction(1, 20)
    test: Test | None = None  # None leaves the choice to the conditions
    tail: Tail = "two"


@dataclass(frozen=True)
class Plan:
    work: Work
    exact: ExactTest
    request: Request
    usual: Test  # what the conditions call for
    test: Test

    @property
    def based_on(self) -> str:
        return P_KEYS[self.test]

    @property
    def topics(self) -> tuple[str, ...]:
        return {"yates": ("yates",), "g": ("g-test",)}.get(self.test, ())

    def name(self, test: Test) -> str:
        plain = "Pearson's test" + " without correction" * (self.test == "yates")
        return {
            "pearson": plain,
            "yates": "Yates's corrected test",
            "g": "the G-test",
            "exact": self.exact.name,
        }[test]


def _small(work: Work) -> int:
    return sum(cell < ENOUGH_EXPECTED for cell in work.column("expected"))


def _too_few(work: Work) -> tuple[bool, bool, bool]:
    """Whether n is too small, an expected frequency is below 1, and too many are below 5."""
    expected = work.column("expected")
    return work.number("n") < _FEWEST_SUBJECTS, min(expected) < 1, _small(work) > MOST_SMALL * len(expected)


def _needs_correction(work: Work) -> bool:
    return work.number("df") == 1 and min(work.column("expected")) < _ENOUGH_UNCORRECTED


def within_reach(work: Work) -> Work:
    """Past the limit, even the p-value's power of ten is too large to hold."""
    if work.number("chi2") > _LARGEST_STATISTIC:
        raise InputError(
            "χ² is above 10¹⁸, too large for a p-value to be written: H₀ is rejected at any level. "
            "Check that the hypothesis is the one you mean."
        )
    return work


def plan_for(counts: Work, exact: ExactTest, request: Request, extra: Sheet | None = None) -> Plan:
    """`counts` has `observed`, `expected`, `n` and `df`. `extra` is what follows from the statistic."""
    one_df = counts.number("df") == 1
    usual: Test = "yates" if _needs_correction(counts) else "pearson"
    # Estimates change from sample to sample, which an exact test does not allow for.
    if any(_too_few(counts)) and exact.feasible and "estimated" not in counts:
        usual = "exact"
    test = request.test or (usual if request.tail == "two" else "exact")
    if request.tail != "two" and not (exact.has_tails and test == "exact"):
        raise InputError(
            "A one-sided --alternative needs the exact test of a 2×2 table or of two classes. "
            "A chi-square statistic has no direction."
        )
    if test == "yates" and not one_df:
        raise InputError(f"Yates's correction is for df = 1, and here df = {counts.number('df')}.")
    if test == "exact" and not exact.feasible:
        raise InputError("These counts are too large for the exact test. Leave out --test and --alternative.")
    exact_sheet = exact.sheet
    if test != "exact" and not exact.cheap:
        exact_sheet = Sheet(*(replace(quantity, reported=False) for quantity in exact_sheet.values()))
    sheet = Sheet(counts.sheet, PEARSON, *[YATES] * one_df, LIKELIHOOD_RATIO, exact_sheet, extra or Sheet())
    gaps = counts.column("observed") - counts.column("expected")
    if one_df and all(abs(gap) >= Fraction(1, 2) for gap in gaps):
        sheet = sheet.using({key: plain for key, plain in UNCAPPED_YATES.items() if key in sheet})
    known = {key: counts[key] for key in ("share", "expected") if key in counts}
    work = Work(sheet, {**counts.given, **exact.given, "alpha": request.alpha}, known)
    return Plan(within_reach(work), exact, request, usual, test)


def write_conditions(page: Page, plan: Plan, remedy: str = "") -> None:
    """`remedy` names the options that join small classes, for courses that do that in place of an exact test."""
    work = plan.work
    poor = _write_sizes(page, plan)
    if plan.request.tail != "two":
        why = text(", since $H_1$ is one-sided. Pearson's test, which is two-sided, is shown first")
    elif plan.test != plan.usual:
        why = text(", as asked. The conditions call for {usual}", usual=plan.name(plan.usual))
    elif plan.test == "yates":
        why = text(", since $df = 1$ and an expected frequency is below 10")
    else:
        why = text(" instead. Pearson's working is shown first" * (plan.test == "exact"))
    if why:
        page.say(
            "The conclusion rests on {name}{why}.{unseen}",
            _APPROXIMATIONS,
            name=plan.name(plan.test),
            why=why,
            unseen=f" Add {plan.based_on} to --find to see the conclusion." * (not page.wants(plan.based_on)),
        )
    if "estimated" in work and plan.test == "exact":
        page.caution(
            "The exact test treats the estimated parameters as known, so its p-value tends to be too large.",
            "p_exact",
        )
    elif "estimated" in work and poor:
        page.say("No exact test is used, since parameters are estimated from the data.", _APPROXIMATIONS)
    if poor and remedy and work.number("df") > 1 and work.number("n") >= _FEWEST_SUBJECTS:
        page.say(
            "If your course joins small categories instead, use {remedy}.", _APPROXIMATIONS, remedy=remedy
        )


def _write_sizes(page: Page, plan: Plan) -> bool:
    """The conditions, with the numbers in. Returns whether one of them fails."""
    expected, small = plan.work.column("expected"), _small(plan.work)

    def smallest(limit: int) -> Hole:
        return compared(min(expected), "<", Fraction(limit), page.style)[0]

    every = "both" if len(expected) == 2 else f"all {len(expected)}"
    share = (
        f"{every} expected frequencies are below 5"
        if small == len(expected)
        else f"{small} of the {len(expected)} expected frequencies {'is' if small == 1 else 'are'} below 5"
    )
    faults: tuple[Text, ...] = (
        text("{n} is below 10", n=page.equals("n")),
        text("the smallest expected frequency ({least}) is below 1", least=smallest(1)),
        (share + " (more than 20%)" * (small < len(expected)),),
    )
    found: list[Hole] = [fault for fault, holds in zip(faults, _too_few(plan.work), strict=True) if holds]
    if found:
        page.caution(
            "The chi-square approximation may be poor: {faults}.", _APPROXIMATIONS, faults=listed(found)
        )
    elif small:
        page.say(
            "Only {share} (not more than 20%) and none is below 1 (the smallest is {least}), so the chi-square "
            "approximation holds.",
            _APPROXIMATIONS,
            share=share,
            least=smallest(ENOUGH_EXPECTED),
        )
    else:
        page.say(
            "Every expected frequency is at least 5 (the smallest is {least}), so the chi-square approximation holds.",
            _APPROXIMATIONS,
            least=smallest(_ENOUGH_UNCORRECTED if plan.usual == "yates" else ENOUGH_EXPECTED),
        )
    return bool(found)
