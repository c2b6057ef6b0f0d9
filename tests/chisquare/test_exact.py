"""The exact tests against brute force in fractions, and against scipy."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from scipy import stats

import symreg
from symreg.chisquare.exact import enumeration, one_count, simulation
from tests.readback import assert_true_as_printed

ALTERNATIVES = ("two-sided", "less", "greater")


def compositions(total, parts):
    for bars in itertools.combinations(range(total + parts - 1), parts - 1):
        yield [high - low - 1 for low, high in itertools.pairwise([-1, *bars, total + parts - 1])]


def no_likelier(observed, outcomes, probability):
    limit = probability(observed)
    return sum(chance for chance in map(probability, outcomes) if chance <= limit)


def brute_fisher(table):
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table, strict=True)]
    margins = Fraction(math.prod(map(math.factorial, rows + columns)), math.factorial(sum(rows)))
    tables = (
        each
        for each in itertools.product(*(compositions(total, len(columns)) for total in rows))
        if [sum(column) for column in zip(*each, strict=True)] == columns
    )
    return no_likelier(
        table, tables, lambda each: margins / math.prod(math.factorial(x) for row in each for x in row)
    )


def brute_multinomial(counts, shares):
    def probability(each):
        terms = (share**count / math.factorial(count) for share, count in zip(shares, each, strict=True))
        return math.factorial(sum(counts)) * math.prod(terms)

    return no_likelier(counts, compositions(sum(counts), len(counts)), probability)


def random_table(rng, height, width, most):
    while True:
        table = [[rng.randint(0, most) for _ in range(width)] for _ in range(height)]
        if all(map(any, table)) and all(map(any, zip(*table, strict=True))):
            return table


@pytest.mark.parametrize(
    ("height", "width", "most"),
    [(2, 2, 9), (2, 3, 5), (3, 2, 6), (3, 3, 2), (4, 3, 1), (2, 5, 2), (6, 2, 2), (4, 4, 1)],
)
def test_fisher_equals_brute_force(height, width, most):
    rng = random.Random(height * 10 + width)
    for _ in range(6):
        table = random_table(rng, height, width, most)
        assert symreg.independence(table, test="exact").value("p_exact") == brute_fisher(table), table


def test_multinomial_equals_brute_force():
    rng = random.Random(4)
    for _ in range(40):
        parts = [rng.randint(1, 3) for _ in range(rng.randint(2, 5))]
        counts = [rng.randint(1, 2), *(rng.randint(0, 3) for _ in parts[1:])]
        solution = symreg.gof(counts, expected=":".join(map(str, parts)), test="exact")
        assert solution.value("p_exact") == brute_multinomial(
            counts, [Fraction(part, sum(parts)) for part in parts]
        )


def test_irrational_shares_that_tie_are_ties():
    """Under Poisson(2), P(1) = P(2), so swapping those two counts must not change the p-value."""
    shares = [*stats.poisson.pmf(range(3), 2), stats.poisson.sf(2, 2)]
    shares[2] = shares[1]
    for counts in ([1, 5, 0, 2], [1, 0, 5, 2]):
        p = symreg.gof(counts, fit="poisson(2)", no_pool=True).value("p_exact")
        assert float(p) == pytest.approx(
            float(brute_multinomial(counts, list(map(Fraction, shares)))), rel=1e-12
        )


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("most", [6, 60, 40_000])
def test_fisher_two_by_two_agrees_with_scipy(alternative, most):
    rng = random.Random(most)
    for _ in range(8):
        table = [[most // 2 + rng.randint(1, math.isqrt(9 * most)) for _ in range(2)] for _ in range(2)]
        solution = symreg.independence(table, test="exact", alternative=alternative)
        wanted = stats.fisher_exact(table, alternative=alternative).pvalue
        assert float(solution.value("p_exact")) == pytest.approx(wanted, rel=1e-8), table
        assert_true_as_printed(solution)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("most", [12, 300, 10**6])
def test_binomial_agrees_with_scipy(alternative, most):
    rng = random.Random(most)
    for _ in range(8):
        n, p = rng.randint(1, most), Fraction(rng.randint(1, 9), 10)
        k = min(n, max(0, round(n * p + rng.gauss(0, 1) * math.sqrt(n))))
        solution = symreg.binomial(k, n, p, alternative=alternative)
        wanted = stats.binomtest(k, n, float(p), alternative).pvalue
        doubled = min(1, 2 * stats.binom.cdf(k, n, float(p)), 2 * stats.binom.sf(k - 1, n, float(p)))
        assert float(solution.value("p")) == pytest.approx(wanted, rel=1e-8), (k, n, p)
        assert float(solution.value("p_doubled")) == pytest.approx(doubled, rel=1e-8)
        assert_true_as_printed(solution)


@pytest.mark.parametrize(
    "problem", [(37, 100, "1/2"), (2, 11, "1/4"), (0, 50, "0.3"), (50, 100, "1/2"), (61, 90, "1/3")]
)
def test_long_sums_match_the_integers_to_forty_digits_with_their_ties(problem, monkeypatch):
    exact = symreg.binomial(*problem).value("p")
    monkeypatch.setattr(one_count, "_MOST_EXACT_BITS", 0)
    summed = symreg.binomial(*problem).value("p")
    assert isinstance(exact, Fraction)
    assert abs(summed / exact - 1) < Fraction(1, 10**40)


def test_a_rare_event_in_a_vast_sample_is_poisson():
    p = symreg.binomial(3, 10**18, "1e-17", alternative="less").value("p")
    assert float(p) == pytest.approx(stats.poisson.cdf(3, 10))


def test_a_rare_row_of_a_large_table_is_summed_in_full():
    """Five subjects barely change columns of millions, so the row is multinomial."""
    solution = symreg.independence([[10**8, 2 * 10**8, 10**8], [1, 0, 4]])
    shares = [Fraction(1, 4), Fraction(1, 2), Fraction(1, 4)]
    assert isinstance(solution.value("p_exact"), Fraction)
    # The margins break the tie with [4, 0, 1], which is the less likely of the two.
    assert float(solution.value("p_exact")) == pytest.approx(
        float(brute_multinomial([1, 0, 4], shares)), rel=1e-5
    )


@pytest.mark.parametrize(
    ("table", "from_r"),
    [
        ([[12, 10, 11], [10, 14, 9], [10, 9, 15]], 0.559078747116272),
        ([[4, 2, 1, 1], [2, 3, 2, 2], [1, 3, 4, 3], [2, 2, 2, 6]], 0.620798156536986),
    ],
)
def test_classroom_tables_are_exact(table, from_r):
    p = symreg.independence(table, test="exact").value("p_exact")
    assert isinstance(p, Fraction)
    assert float(p) == pytest.approx(from_r, rel=1e-9)


@pytest.mark.parametrize(
    "solve",
    [
        lambda: symreg.independence([[3, 1, 0], [1, 2, 2], [0, 2, 4]]),
        lambda: symreg.gof([6, 1, 2, 0], expected="2:2:1:1"),
    ],
)
def test_past_the_limit_a_labelled_and_repeatable_simulation_takes_over(solve, monkeypatch):
    exact = float(solve().value("p_exact"))
    monkeypatch.setattr(enumeration, "MOST_STEPS", 1)
    simulated = solve()
    p, error = float(simulated.value("p_exact")), float(simulated.value("se_simulated"))
    assert error == pytest.approx(math.sqrt(p * (1 - p) / 100_000))
    assert abs(p - exact) < 4 * error
    assert float(solve().value("p_exact")) == p
    assert simulated.to_dict()["values"]["p_exact"]["exact"] is None
    assert any("simulated" in caution for caution in simulated.cautions)
    assert_true_as_printed(simulated)


def test_shuffling_a_sparse_table_estimates_the_exact_p_value(monkeypatch):
    table = [[3, 1, 0], [1, 2, 2], [0, 2, 4]]
    monkeypatch.setattr(enumeration, "MOST_STEPS", 1)
    monkeypatch.setattr(simulation, "_MANY_CELLS", 0)
    monkeypatch.setattr(simulation, "_MOST_SAMPLES", 20_000)
    solution = symreg.independence(table)
    assert abs(solution.value("p_exact") - brute_fisher(table)) < solution.value("se_simulated") * 4


def test_the_probability_of_the_frequencies_observed():
    table, counts = [[3, 1, 0], [1, 2, 2], [0, 2, 4]], [6, 1, 2, 0]
    wanted = stats.random_table([4, 5, 6], [4, 5, 6]).pmf(table)
    assert float(symreg.independence(table).value("p_observed")) == pytest.approx(wanted)
    wanted = stats.multinomial(9, [0.4, 0.3, 0.2, 0.1]).pmf(counts)
    assert float(symreg.gof(counts, expected="4:3:2:1").value("p_observed")) == pytest.approx(wanted)


def test_a_costly_exact_test_is_neither_run_nor_reported_unasked(monkeypatch):
    monkeypatch.setattr(enumeration, "_Budget", None)
    solution = symreg.independence([[111, 96, 48], [96, 133, 61], [91, 150, 53]])
    assert "p_exact" in solution
    assert "p_exact" not in solution.to_dict()["values"]


def test_fisher_lists_every_table_and_marks_those_counted():
    sections = symreg.independence([[3, 1], [1, 3]]).to_dict()["sections"]
    (fisher,) = (section for section in sections if section["title"] == "Fisher's exact test")
    (table,) = (block for block in fisher["blocks"] if block["kind"] == "table")
    assert table["rows"] == [
        ["0", "4", "4", "0", "0.01429", "yes"],
        ["1", "3", "3", "1", "0.2286", "yes"],
        ["2", "2", "2", "2", "0.5143", "no"],
        ["3", "1", "1", "3", "0.2286", "yes (observed)"],
        ["4", "0", "0", "4", "0.01429", "yes"],
    ]
    assert "held fixed" in fisher["blocks"][0]["text"]


def test_counts_past_all_summing_are_refused():
    with pytest.raises(symreg.InputError, match="too many trials"):
        symreg.binomial(10**14, 2 * 10**14)
    with pytest.raises(symreg.InputError, match="too large for the exact test"):
        symreg.independence([[10**14] * 3] * 2, test="exact")


def test_the_fillings_of_a_row_are_counted_without_listing_them():
    for room in [(0, 2), (2, 2, 2), (1, 3, 4, 7)]:
        for size in range(sum(room) + 1):
            listed = sum(sum(row) == size for row in itertools.product(*(range(space + 1) for space in room)))
            assert enumeration._count_fillings(room, size) == listed
