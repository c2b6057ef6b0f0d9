"""The verdict on a decision, which is judged on the student's own statistic, critical value and p-value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.chisquare.mistakes import DECISION_REVERSED, OTHER_TESTS
from symreg.core.equations import compared
from symreg.core.expressions import Call, Name, names_in, walk
from symreg.core.markup import text
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.numerals import Style
from symreg.core.significance import rejects
from symreg.core.work import Work
from symreg.reading.claims import Bound
from symreg.tutor.checking.claims import Claim, is_p_value
from symreg.tutor.checking.findings import Cause, Finding
from symreg.tutor.checking.habits import Habit
from symreg.tutor.checking.judging import Judge
from symreg.tutor.checking.search import Search

_CORRELATIONS = (("r", "r_critical"), ("rho", "critical"))  # compared with a critical value of their own


@dataclass(frozen=True)
class _Comparison:
    rejects: bool
    reason: Text
    keys: tuple[str, ...]  # the student's own figures that it rests on


def judge_decision(claim: Claim, based_on: str, judge: Judge, style: Style) -> Finding:
    work = claim.work
    if not work.defined(based_on):
        return Finding(claim, "wrong", manner="undefined")
    right = _by_p(work.number(based_on), work, style, ())
    own = list(_own_comparisons(based_on, judge, style))
    if claim.value == right.rejects:
        against = own and not any(each.rejects == claim.value for each in own)
        return Finding(claim, "correct", reason=own[0].reason if against else ())
    others = [
        Cause(test)
        for p, test in OTHER_TESTS.items()
        if all(key in work for key in (p, *test.needs.split()))
        and (work.sheet[p].reported or p in judge.findings or p != "p_exact")
        and work.defined(p)
        and rejects(work, p) == claim.value
    ]
    for comparison in own:
        if comparison.rejects == claim.value:
            findings = [judge.findings[key] for key in comparison.keys if key in judge.findings]
            if errors := tuple(each.claim.key for each in findings if each.in_error):
                return Finding(claim, "follow_through", errors=errors, reason=comparison.reason)
            causes = tuple(cause for each in findings for cause in each.causes) or tuple(others)
            return Finding(
                claim, "convention" if causes else "rounding", None, causes[:1], reason=comparison.reason
            )
    if others and not own:
        return Finding(claim, "convention", causes=(others[0],))
    sound = (
        each
        for each in own
        if not any(judge.findings[key].in_error for key in each.keys if key in judge.findings)
    )
    return Finding(claim, "wrong", causes=(Cause(DECISION_REVERSED),), reason=next(sound, right).reason)


def as_decided(finding: Finding, based_on: str | None) -> Finding:
    """χ² with Yates's correction is no other course's convention where that is the test that decides."""
    deciding = OTHER_TESTS.get(based_on or "")
    used = [each.id for each in finding.named]
    ours = finding.verdict == "convention" and deciding and used == [deciding.id]
    return replace(finding, manner="deciding") if ours else finding


def _by_p(p: Number, work: Work, style: Style, keys: tuple[str, ...]) -> _Comparison:
    left, relation, right = compared(p, "≤", work.number("alpha"), style)
    reason = text(f"$p {style.numeral(p).relation} {{a}} {relation} {{b}}$", a=left, b=right)
    return _Comparison(relation == "≤", reason, keys)


def _same_test(work: Work, p: str, other: str) -> bool:
    """F and t are one test only for one slope, two tails and a null of 0, and then their p-values agree."""
    return work.defined(p) and abs(work.number(p) - work.number(other)) * 10**15 <= work.number(p)


def _own_comparisons(based_on: str, judge: Judge, style: Style) -> Iterator[_Comparison]:
    """What the student's figures point to, in the deciding test and in any that answers the same question."""
    work = judge.methods.work
    rivals = [p for p in OTHER_TESTS if p in work and is_p_value(work, p)]
    rivals += [p for p in ("p_F", "p_b1") if _same_test(work, p, based_on)]
    for p in dict.fromkeys([based_on, *rivals]):
        finding = judge.findings.get(p)
        bound = finding.claim.value if finding else None
        if isinstance(bound, Bound) and finding:
            alpha = work.number("alpha")
            below, above = bound.high and bound.high.value <= alpha, bound.low and bound.low.value >= alpha
            if below or above:
                yield _Comparison(bool(below), (finding.claim.given,), (p,))
        elif p in judge.own and (value := _own_value(p, judge)):
            yield _by_p(value[0], work, style, value[1])
        for statistic, critical, side in _tests(work, p):
            if comparison := _by_table(statistic, critical, side, judge, style):
                yield comparison


def _tests(work: Work, p: str) -> Iterator[tuple[str, str, str]]:
    """The keys of each statistic and its critical value, and the tail, as the formula of `p` shows them."""
    parts = list(walk(work.sheet[p].formula or Name(p)))
    areas = [
        part for part in parts if isinstance(part, Call) and part.function.endswith(("_upper", "_lower"))
    ]
    two = not areas or parts[0] is not areas[0]
    side = "two" if two else areas[0].function.rpartition("_")[2]
    for area in areas[:1]:
        point = area.function.rpartition("_")[0] + "_point"
        for key, quantity in work.sheet.items():
            looks_up = (part for part in walk(quantity.formula or Name(key)) if isinstance(part, Call))
            same = any(
                part.function == point and part.arguments[1:] == area.arguments[1:] for part in looks_up
            )
            if same and key.endswith("critical"):
                yield names_in(area.arguments[0])[0], key, side
    if p == "p":
        yield from ((*pair, side) for pair in _CORRELATIONS if all(key in work for key in pair))


def _own_value(key: str, judge: Judge) -> tuple[Fraction, tuple[str, ...]] | None:
    """The student's figure, or else what follows from their figures, with the keys of those."""
    value, keys = judge.calculator.exact(key), []
    if key in judge.own:
        value, keys = judge.own[key].written, [key]
    elif step := next(Search(judge.calculator, judge.own, Habit()).to(key), None):
        value, keys = step.value, [each.key for each in step.story() if each.own]
    return (value, tuple(keys)) if isinstance(value, Fraction) else None


def _by_table(statistic: str, critical: str, side: str, judge: Judge, style: Style) -> _Comparison | None:
    work = judge.methods.work
    found, limit = _own_value(statistic, judge), _own_value(critical, judge)
    low = _own_value(f"{critical}_low", judge) if f"{critical}_low" in work else None
    if not found or not limit:
        return None
    if low and found[0] <= low[0]:
        limit, side = low, "lower"
    keys, value, bound = (*found[1], *limit[1]), found[0], limit[0]
    if side == "two":
        value, bound = abs(value), abs(bound)
    elif work.defined(critical) and work.number(critical) < 0:
        bound = -abs(bound)
    left, relation, right = compared(value, "≤" if side == "lower" else "≥", bound, style)
    return (
        _Comparison(relation in "≤≥", text(f"${{a}} {relation} {{b}}$", a=left, b=right), keys)
        if keys
        else None
    )
