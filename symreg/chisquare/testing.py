"""What goodness of fit and independence share: the statistics, from the worksheet to the conclusion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symreg.chisquare.conditions import ANY_TEST, P_KEYS, Plan, Test
from symreg.chisquare.formulas import G_TEST, PEARSON_TEST, UNCAPPED_YATES, YATES_TEST
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import percent
from symreg.core.page import Page
from symreg.core.significance import p_comparison, rejects, write_decision, write_density, write_look_up
from symreg.core.work import Work

_APPROXIMATE = {"pearson": PEARSON_TEST, "yates": YATES_TEST, "g": G_TEST}
_MOST_NAMED = 3
MOST_LISTED = 8  # names within one sentence

Rival: TypeAlias = tuple[str, Work, str]  # another method: its name, its work and the key of its p-value


@dataclass(frozen=True)
class Cells:
    """The rows of a worksheet: classes, or the cells of a table."""

    heading: str
    labels: Sequence[str]
    places: Sequence[str]  # each as a sentence names it
    pattern: Text = ()  # how the data depart from H₀, where that says more than the largest contributions do

    def worksheet(
        self, page: Page, columns: Sequence[str], about: str, untotalled: Sequence[str] = ()
    ) -> None:
        page.worksheet(columns, about, labels=(self.heading, self.labels), untotalled=untotalled)


def asked(page: Page, keys: str) -> bool:
    """Whether --find names one of these keys, or a key that needs one."""
    return page.find is not None and page.wants(keys)


def write_hypotheses(page: Page, null: Text, alternative: Text) -> None:
    page.section("Hypotheses")
    page.say("$H_0$: {null}.", ANY_TEST, null=null)
    page.say("$H_1$: {alternative}.", ANY_TEST, alternative=alternative)


def write_pearson_worksheet(page: Page, cells: Cells, leading: Sequence[str]) -> None:
    if page.wants("term"):
        square = "(observed - expected)^2"
        cells.worksheet(page, [*leading, "observed - expected", square, "term"], "term", [square])


def write_statistic(page: Page) -> None:
    page.work_out("chi2")
    _write_shortcut(page, "chi2")


def _write_shortcut(page: Page, key: str) -> None:
    shortcut = f"{key}_shortcut"
    if shortcut in page.work and page.wants(f"{key} {shortcut}"):
        cells = ", with $a, b$ in the first row and $c, d$ in the second,"
        explained = key != "chi2" and page.wants("chi2")
        page.say(
            f"The shortcut for a 2×2 table{cells * (not explained)} gives the same:", f"{key} {shortcut}"
        )
        page.add(page.line(shortcut, page.symbol(shortcut)), f"{key} {shortcut}")


def write_tests(page: Page, plan: Plan, cells: Cells) -> None:
    """Pearson's look-up, then any other test that decides or is asked for."""
    page.section("Critical value and p-value")
    write_look_up(page, PEARSON_TEST)
    if "chi2_yates" in plan.work and (plan.test == "yates" or asked(page, "term_yates")):
        page.section("Yates's correction")
        capped = plan.work.sheet["gap_yates"].formula != UNCAPPED_YATES["gap_yates"]
        page.say("Each gap $|O - E|$ is reduced by 0.5" + ", but not below 0" * capped + ".", "term_yates")
        cells.worksheet(
            page, ["observed", "expected", "gap_yates", "term_yates"], "term_yates", ["gap_yates"]
        )
        page.work_out("chi2_yates")
        _write_shortcut(page, "chi2_yates")
        page.work_out("p_yates")
    if plan.test == "g" or asked(page, "term_G"):
        page.section("The G-test")
        ratios = ["observed/expected"]
        cells.worksheet(page, ["observed", "expected", *ratios, "term_G"], "term_G", ratios)
        if not all(plan.work.column("observed")):
            page.say("An observed 0 adds nothing: $0 × ln(0)$ is taken as 0, which is its limit.", "term_G")
        page.work_out("G", "p_G")
    exact_keys = " ".join(plan.exact.sheet)
    if page.wants(exact_keys) and (plan.test == "exact" or page.find is not None):
        name = plan.exact.name
        page.section((name[0].upper() + name[1:],))
        plan.exact.write(page)


def write_conclusion(
    page: Page, plan: Plan, cells: Cells, finding: Text, rivals: Iterable[Rival] = ()
) -> None:
    work, test = plan.work, _APPROXIMATE.get(plan.test)
    if not page.wants(plan.based_on) or not work.defined(plan.based_on):
        return
    how = plan.name(plan.test) + " (simulated)" * (plan.test == "exact" and work.defined("samples"))
    page.section("Conclusion" if plan.test == "pearson" else text("Conclusion, by {how}", how=how))
    write_decision(page, test or plan.based_on, finding)
    if plan.request.tail == "two":
        if rejects(work, plan.based_on):
            _write_contributions(page, cells, plan.based_on)
        write_disagreement(page, plan.based_on, [*_other_tests(plan), *rivals])
    if test:
        write_density(page, test)


def _other_tests(plan: Plan) -> list[Rival]:
    """An exact test that is costly is not run just to be compared."""
    others: list[Test] = ["pearson", "yates"]
    if "estimated" not in plan.work and plan.exact.cheap:
        others.append("exact")
    rivals = [(plan.name(other), plan.work, P_KEYS[other]) for other in others]
    if plan.test == "exact":
        rivals.append(("doubling one tail", plan.work, "p_doubled"))
    return rivals


def write_disagreement(page: Page, based_on: str, rivals: Sequence[Rival]) -> None:
    """Names each rival that would decide the other way."""
    rejected = rejects(page.work, based_on)
    against: list[Hole] = [
        text("{name} ({p})", name=name, p=p_comparison(page.on(work), p))
        for name, work, p in rivals
        if work.defined(p) and rejects(work, p) != rejected
    ]
    if against:
        page.caution(
            "The methods disagree at the {level} level: {others} would {act} $H_0$. Say which one you use.",
            based_on,
            level=percent(page.work.number("alpha")),
            others=listed(against),
            act="not reject" if rejected else "reject",
        )


def _write_contributions(page: Page, cells: Cells, about: str) -> None:
    if cells.pattern:
        page.say(cells.pattern, about)
        return
    terms = page.work.column("term")
    gaps = page.work.column("observed") - page.work.column("expected")
    runner_up, mean = sorted(terms)[-2], terms.total() / len(terms)
    largest = [row for row, term in enumerate(terms) if term >= runner_up and term > mean]
    if not 0 < len(largest) <= _MOST_NAMED:
        return
    largest.sort(key=lambda row: -terms[row])
    named: list[Hole] = [
        f"{cells.places[row]} ({'more' if gaps[row] > 0 else 'fewer'} than expected)" for row in largest
    ]
    subject = "contribution to $χ^2$ comes" if len(named) == 1 else "contributions to $χ^2$ come"
    page.say(f"The largest {subject} from {{named}}.", about, named=listed(named))
