"""An exact test as lazy values for a sheet, and the working of those that test a single count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from symreg.chisquare.exact.one_count import MOST_VARIANCE, Binomial, Count, Hypergeometric
from symreg.chisquare.formulas import BINOMIAL_PROBABILITY, BINOMIAL_TEST, HYPERGEOMETRIC, TAILS
from symreg.core.blocks import Equation, Table
from symreg.core.columns import Column
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.expressions import Expression
from symreg.core.markup import maths, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import Number
from symreg.core.numerals import DEFAULT_DIGITS, Style, whole
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.significance import Tail
from symreg.core.work import Given, Value, Work
from symreg.core.worksheets import MOST_ROWS

_CHEAP_BITS = 2000
_MOST_TERMS = 12
_MOST_SPELLED_OUT = 1000  # subjects; past this the binomial coefficients are of no use to anyone
TOO_LARGE = "the counts are too large for the exact test"


@dataclass(frozen=True)
class ExactTest:
    name: str  # as it reads within a sentence
    sheet: Sheet
    given: Mapping[str, Given]
    write: Callable[[Page], None]
    feasible: bool
    cheap: bool = False  # takes no time worth counting, so it can be run unasked
    has_tails: bool = False


def lazily(value: Callable[[], Value], feasible: bool) -> Given:
    def guarded() -> Value:
        try:
            return value() if feasible else Undefined(TOO_LARGE)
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
        if (
            page.style == Style()
        ):  # or a short exact probability, such as 0.0009765625, would be printed in full
            page = page.on(page.work)
            page.style = Style(DEFAULT_DIGITS)
        introduce(page, about)
        page.add(_outcomes(page, count, observed, limits(), cells), about)
        page.work_out(*(key for key in ("p_less", "p_greater") if key in (page.find or ())))
        if tail == "two":
            page.say("The two-sided p-value adds every outcome that is no likelier than the one observed.", p)
        page.add(replace(_sum_of_tails(page, count, *limits()), key=p), p)
        if tail == "two" or "p_doubled" in (page.find or ()):
            page.add(_doubled(page), "p_doubled")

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
    given = {key: lazily(value, feasible) for key, value in values.items()}
    return ExactTest(name, named, given, write, feasible, count.bits <= _CHEAP_BITS, has_tails=True)


def _sum_of_tails(page: Page, count: Count, left: int, right: int) -> Equation:
    if right == left + 1:
        return Equation(maths("p"), (("=", whole(1)),), ("every outcome is counted",))
    tails: list[Math] = [maths("P(X ≤ {x})", x=left)] if left >= count.low else []
    tails += [maths("P(X ≥ {x})", x=right)] * (right <= count.high)
    event = tails[0] if len(tails) == 1 else maths("{low} + {high}", low=tails[0], high=tails[1])
    line = page.line("sum(counted)", "p", show_formula=False, spell_sums=True)
    return replace(line, links=(("=", event), *line.links))


def _doubled(page: Page) -> Equation:
    smaller = min("p_less", "p_greater", key=page.work.number)
    written = f"2*{smaller}" if page.work.number(smaller) * 2 <= 1 else f"min(2*{smaller}, 1)"
    line = page.line(written, page.symbol("p_doubled"))
    return replace(line, note=("the other convention",), key="p_doubled")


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
