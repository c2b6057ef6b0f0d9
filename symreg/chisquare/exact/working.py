"""Each exact test as lazy values for a sheet, and its working."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from symreg.chisquare.exact.enumeration import MOST_STEPS, TooMuchWorkError, fisher_p, multinomial_p
from symreg.chisquare.exact.one_count import MOST_VARIANCE, Binomial, Count, Hypergeometric
from symreg.chisquare.formulas import BINOMIAL_PROBABILITY, BINOMIAL_TEST, ENUMERATED, HYPERGEOMETRIC, TAILS
from symreg.core.blocks import Equation, Table
from symreg.core.columns import Column
from symreg.core.elementary import ln
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.expressions import Expression
from symreg.core.markup import maths, text
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.numerals import whole
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.significance import Tail, rejects
from symreg.core.work import Given, Value, Work
from symreg.core.worksheets import MOST_ROWS

MOST_SIMULATED = 10**9  # subjects
_CHEAP_BITS = 2000
_MOST_TERMS = 12
_MOST_SPELLED_OUT = 1000  # subjects; past this the binomial coefficients are of no use to anyone
_TOO_LARGE = "the counts are too large for the exact test"


@dataclass(frozen=True)
class ExactTest:
    name: str  # as it reads within a sentence
    sheet: Sheet
    given: Mapping[str, Given]
    write: Callable[[Page], None]
    feasible: bool
    cheap: bool = False  # takes no time worth counting, so it can be run unasked
    has_tails: bool = False


def _lazily(value: Callable[[], Value], feasible: bool) -> Given:
    def guarded() -> Value:
        try:
            return value() if feasible else Undefined(_TOO_LARGE)
        except UndefinedError as error:
            return Undefined(str(error))

    return guarded


def _one_count(
    name: str,
    count: Count,
    observed: int,
    tail: Tail,
    introduce: Callable[[Page, str], None],
    cells: Mapping[str, Callable[[int], int]],
    sheet: Sheet = TAILS,
) -> ExactTest:
    """`cells` heads the columns that describe an outcome, and gives each one's entry."""
    p = "p_exact" if "p_exact" in sheet else "p"
    about = f"{p} p_less p_greater p_doubled counted"

    @cache
    def limits() -> tuple[int, int]:
        if tail == "two":
            return count.no_likelier(observed)
        return (observed, count.high + 1) if tail == "lower" else (count.low - 1, observed)

    def counted() -> Column:
        left, right = limits()
        sides = range(count.low, left + 1), range(right, count.high + 1)
        if sum(map(len, sides)) <= _MOST_TERMS:
            return Column(count.probability(outcome) for side in sides for outcome in side)
        return Column(filter(None, (count.at_most(left), count.at_least(right))))

    def write(page: Page) -> None:
        if not page.work.defined(p):
            page.work_out(p)
            return
        introduce(page, about)
        page.add(_outcomes(page, count, observed, limits(), cells), about)
        page.work_out("p_less", "p_greater")
        left, right = limits()
        if tail == "two":
            ranges = [text("$X ≤ {x}$", x=left)] * (left >= count.low)
            ranges += [text("$X ≥ {x}$", x=right)] * (right <= count.high)
            page.say(
                "The two-sided p-value adds every outcome that is no likelier than the one observed: {which}.",
                p,
                which="all of them"
                if right == left + 1
                else (*ranges[0], *(" and ", *ranges[-1]) * (len(ranges) - 1)),
            )
        else:
            page.say(
                "The one-sided p-value is {tail}.",
                p,
                tail=page.symbol("p_less" if tail == "lower" else "p_greater"),
            )
        page.work_out(p, spell_sums=True)
        if tail == "two" or "p_doubled" in (page.find or ()):
            page.work_out("p_doubled", note="the other convention: one tail doubled")

    feasible = count.variance <= MOST_VARIANCE
    values: dict[str, Callable[[], Value]] = {
        "p_less": lambda: count.at_most(observed),
        "p_greater": lambda: count.at_least(observed),
        "counted": counted,
    }
    named = Sheet(
        sheet,
        replace(sheet["p_less"], symbol=maths("P(X ≤ {x})", x=observed)),
        replace(sheet["p_greater"], symbol=maths("P(X ≥ {x})", x=observed)),
    )
    given = {key: _lazily(value, feasible) for key, value in values.items()}
    return ExactTest(name, named, given, write, feasible, count.bits <= _CHEAP_BITS, has_tails=True)


def _outcomes(
    page: Page,
    count: Count,
    observed: int,
    limits: tuple[int, int],
    cells: Mapping[str, Callable[[int], int]],
) -> Table:
    left, right = limits
    every = range(count.low, count.high + 1)
    shown: Sequence[int] = every
    if len(every) > MOST_ROWS:
        near = [*range(left - 3, left + 2)] * (left in every) + [*range(right - 1, right + 4)] * (
            right in every
        )
        shown = sorted({outcome for outcome in near if outcome in every})
    gap: tuple[Text, ...] = (*[("⋮",)] * (len(cells) + 1), ())
    rows: list[tuple[Text, ...]] = []
    for previous, outcome in zip([count.low - 1, *shown], shown, strict=False):
        mark = "yes (observed)" if outcome == observed else "no" if left < outcome < right else "yes"
        entries = ((whole(cell(outcome)),) for cell in cells.values())
        rows += [gap] * (outcome > previous + 1)
        rows.append((*entries, (page.number(count.probability(outcome)),), (mark,)))
    rows += [gap] * (shown[-1] < count.high)
    return Table(tuple(map(text, (*cells, "Probability", "Counted"))), tuple(rows))


def _observed_probability(page: Page, written: Expression, count: Count, observed: int, n: int) -> Equation:
    left = maths("P(X = {x})", x=observed)
    if n <= _MOST_SPELLED_OUT:
        return page.line(written, left)
    result = page.style.numeral(count.probability(observed))
    return Equation(left, (("=", page.symbol(written)), (result.relation, result.math)))


def binomial_test(
    successes: int, trials: int, chance: Number, tail: Tail, counting: Text, sheet: Sheet = TAILS
) -> ExactTest:
    """`counting` says what X is, as in "the number of successes"."""
    count = Binomial(trials, chance)

    def introduce(page: Page, about: str) -> None:
        terms = Sheet(BINOMIAL_TEST.only("trials", "p0"), define("x", "x", "outcome"))
        own = page.on(Work(terms, {"trials": trials, "p0": chance, "x": successes}))
        own.say(
            "Let $X$ be {counting}. If $H_0$ is true, $X$ is binomial with {n} and {p}.",
            about,
            counting=counting,
            n=own.equals("trials"),
            p=own.equals("p0"),
        )
        own.add(_observed_probability(own, BINOMIAL_PROBABILITY, count, successes, trials), about)

    return _one_count("the exact binomial test", count, successes, tail, introduce, {"$x$": int}, sheet)


def fisher_two_by_two(table: Sequence[Sequence[int]], tail: Tail) -> ExactTest:
    (a, b), (c, d) = table
    count = Hypergeometric(a + b, a + c, a + b + c + d)

    def introduce(page: Page, about: str) -> None:
        page.say(
            "The row and column totals are held fixed, so the first cell settles the whole table. "
            "Let $X$ be its count; the cells are $a, b$ in the first row and $c, d$ in the second.",
            about,
        )
        page.add(_observed_probability(page, HYPERGEOMETRIC, count, a, a + b + c + d), about)

    cells: dict[str, Callable[[int], int]] = {
        "$a$": lambda x: x,
        "$b$": lambda x: a + b - x,
        "$c$": lambda x: a + c - x,
        "$d$": lambda x: d - a + x,
    }
    return _one_count("Fisher's exact test", count, a, tail, introduce, cells)


def _enumerated(
    name: str,
    explanation: str,
    n: int,
    in_full: Callable[[], Number],
    simulated: Callable[[], tuple[Number, int]],
) -> ExactTest:
    @cache
    def result() -> tuple[Number, int | Undefined]:
        try:
            return in_full(), Undefined("the p-value is exact, not simulated")
        except TooMuchWorkError:
            if n >= MOST_SIMULATED:
                raise UndefinedError(_TOO_LARGE) from None
            return simulated()

    def samples() -> Value:
        drawn = result()[1]
        return Fraction(drawn) if isinstance(drawn, int) else drawn

    def write(page: Page) -> None:
        page.say(explanation, "p_exact")
        if page.work.defined("samples"):
            _write_simulation(page)
        else:
            page.work_out("p_exact")

    given = {"p_exact": _lazily(lambda: result()[0], True), "samples": _lazily(samples, True)}
    return ExactTest(name, ENUMERATED, given, write, n < MOST_SIMULATED)


def _write_simulation(page: Page) -> None:
    from symreg.chisquare.exact.simulation import SEED

    work = page.work
    page.caution(
        "This p-value is simulated, since the full sum would take more than {steps} steps. It is the share of "
        "{samples} random samples (seed {seed}), with the one observed added, that are no likelier than it.",
        "p_exact",
        steps=f"{MOST_STEPS:,}",
        samples=page.equals("samples"),
        seed=SEED,
    )
    page.work_out("p_exact", note="simulated")
    if page.wants("p_exact"):
        page.add(replace(page.line("se_simulated", "se"), key="se_simulated"), "p_exact")
    if work.number("p_exact") * work.number("samples") < 1:
        page.say(
            "No random sample was as unlikely as the one observed, so the true p-value may be far smaller.",
            "p_exact",
        )
    if abs(work.number("p_exact") - work.number("alpha")) < work.number("se_simulated") * 3:
        page.caution(
            "The simulated p-value is within three standard errors of $α$, so the full sum might {act} $H_0$.",
            "p_exact",
            act="not reject" if rejects(work, "p_exact") else "reject",
        )


def fisher_test(table: Sequence[Sequence[int]], tail: Tail) -> ExactTest:
    if len(table) == len(table[0]) == 2:
        return fisher_two_by_two(table, tail)

    def simulated() -> tuple[Number, int]:
        from symreg.chisquare.exact.simulation import simulate_fisher

        return simulate_fisher(table)

    explanation = (
        "The row totals $R$ and column totals $C$ are held fixed. If $H_0$ is true, a table then has probability "
        "$frac(Π R! × Π C!)(n! × Π O!)$. The p-value adds this over every table no likelier than the one observed."
    )
    return _enumerated(
        "Fisher's exact test", explanation, sum(map(sum, table)), lambda: fisher_p(table), simulated
    )


def multinomial_test(counts: Sequence[int], shares: Sequence[Number], first: str, tail: Tail) -> ExactTest:
    """`first` names the first class, whose count is tested when there are only two."""
    if len(counts) == 2:
        return binomial_test(
            counts[0], sum(counts), shares[0], tail, text("the count in class {name}", name=first)
        )

    def simulated() -> tuple[Number, int]:
        from symreg.chisquare.exact.simulation import simulate_multinomial

        return simulate_multinomial(counts, list(map(float, shares)), [float(ln(share)) for share in shares])

    explanation = (
        "If $H_0$ is true, a sample with frequencies $O$ has probability $n! × Π frac((frac(E)(n))^O)(O!)$. "
        "The p-value adds this over every sample of the same size that is no likelier than the one observed."
    )
    return _enumerated(
        "the exact multinomial test",
        explanation,
        sum(counts),
        lambda: multinomial_p(counts, shares),
        simulated,
    )
