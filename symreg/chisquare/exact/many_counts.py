"""The exact test of any table or any classes: summed in full, or else simulated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from symreg.chisquare.exact.enumeration import MOST_STEPS, TooMuchWorkError, fisher_p, multinomial_p
from symreg.chisquare.exact.one_count import log_factorials
from symreg.chisquare.exact.working import TOO_LARGE, ExactTest, binomial_test, fisher_two_by_two, lazily
from symreg.chisquare.formulas import ENUMERATED
from symreg.core.elementary import exp, ln
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.markup import text
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.significance import Tail, rejects
from symreg.core.work import Given, Value, Work

MOST_SIMULATED = 10**9  # subjects
_MOST_SPELLED_CELLS, _MOST_SPELLED_SUBJECTS = 9, 200


def _factorials(counts: Iterable[int]) -> str:
    return "*".join(f"factorial({count})" for count in counts)


def _is_short(counts: Sequence[int]) -> bool:
    return len(counts) <= _MOST_SPELLED_CELLS and sum(counts) <= _MOST_SPELLED_SUBJECTS


def _enumerated(
    name: str,
    explanation: str,
    n: int,
    log_probability: Callable[[], Number],
    spelled: tuple[str, Mapping[str, Given]] | None,
    in_full: Callable[[], Number],
    simulated: Callable[[], tuple[Number, int]],
) -> ExactTest:
    """`spelled` is the probability of the counts observed, as a formula and its operands, if it is short."""

    @cache
    def result() -> tuple[Number, int | Undefined]:
        try:
            return in_full(), Undefined("the p-value is exact, not simulated")
        except TooMuchWorkError:
            if n >= MOST_SIMULATED:
                raise UndefinedError(TOO_LARGE) from None
            return simulated()

    def samples() -> Value:
        drawn = result()[1]
        return Fraction(drawn) if isinstance(drawn, int) else drawn

    def write(page: Page) -> None:
        page.say(explanation, "p_exact p_observed")
        left = page.symbol("p_observed")
        if spelled:
            line = page.on(Work(Sheet(), spelled[1])).line(spelled[0], left, show_formula=False)
            page.add(replace(line, key="p_observed"), "p_exact p_observed")
        elif page.work.defined("p_observed"):
            page.add(replace(page.line("p_observed", left), key="p_observed"), "p_exact p_observed")
        if page.wants("p_exact samples") and page.work.defined("samples"):
            _write_simulation(page)
        else:
            page.work_out(
                "p_exact", *(key for key in ("samples", "se_simulated") if key in (page.find or ()))
            )

    given = {"p_exact": lazily(lambda: result()[0], True), "samples": lazily(samples, True)}
    given["p_observed"] = lazily(lambda: exp(log_probability()), True)
    return ExactTest(name, ENUMERATED, given, write, n < MOST_SIMULATED)


def _write_simulation(page: Page) -> None:
    from symreg.chisquare.exact.simulation import SEED

    work = page.work
    page.caution(
        "This p-value is simulated, since the full sum would take more than {steps} steps. It is the share of "
        "samples no likelier than the one observed, among that one and {samples} random ones (seed {seed}).",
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
    cells = [count for row in table for count in row]
    n, margins = sum(cells), [sum(line) for line in (*table, *zip(*table, strict=True))]
    return _enumerated(
        "Fisher's exact test",
        explanation,
        n,
        lambda: log_factorials(margins) - log_factorials([n, *cells]),
        (f"{_factorials(margins)}/({_factorials([n, *cells])})", {}) if _is_short(cells) else None,
        lambda: fisher_p(table),
        simulated,
    )


def multinomial_test(counts: Sequence[int], shares: Sequence[Number], first: str, tail: Tail) -> ExactTest:
    """`first` names the first class, whose count is tested when there are only two."""
    if len(counts) == 2:
        return binomial_test(
            counts[0], sum(counts), shares[0], tail, text("the count for {name}", name=first)
        )

    def simulated() -> tuple[Number, int]:
        from symreg.chisquare.exact.simulation import simulate_multinomial

        return simulate_multinomial(counts, list(map(float, shares)), [float(ln(share)) for share in shares])

    def log_probability() -> Number:
        chance = sum((ln(share) * count for share, count in zip(shares, counts, strict=True)), Fraction(0))
        return log_factorials([sum(counts)]) - log_factorials(counts) + chance

    explanation = (
        "If $H_0$ is true, a sample with frequencies $O$ has probability $frac(n!)(Π O!) × Π (frac(E)(n))^O$. "
        "The p-value adds this over every sample of the same size that is no likelier than the one observed."
    )
    spelled = None
    if _is_short(counts):
        powers = "*".join(f"share{index}^{count}" for index, count in enumerate(counts))
        operands = {f"share{index}": share for index, share in enumerate(shares)}
        spelled = f"factorial({sum(counts)})/({_factorials(counts)})*{powers}", operands
    return _enumerated(
        "the exact multinomial test",
        explanation,
        sum(counts),
        log_probability,
        spelled,
        lambda: multinomial_p(counts, shares),
        simulated,
    )
