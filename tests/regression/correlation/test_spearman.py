import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from sympy import Rational

import symreg
from symreg.regression.correlation.permutations import product_counts
from tests.readback import assert_true_as_printed


def test_ties_by_hand():
    # Ranks 1 2.5 2.5 4 5 and 2 2 2 5 4.
    solution = symreg.correlate(x="10 20 20 35 40", y="7 7 7 12 9", rank=True)
    assert solution["rank_x"] == [1, Rational(5, 2), Rational(5, 2), 4, 5]
    assert (solution["sum_d2"], solution["tie_x"], solution["tie_y"]) == (Rational(7, 2), Rational(1, 2), 2)
    assert solution["rho_tie_formula"] == Rational(7, 10)
    assert solution["rho"] ** 2 == Rational(49, 76)
    assert "(3³ − 3)/12" in str(solution)


def test_two_orderings_of_names():
    solution = symreg.correlate(x="oak ash elm yew fir", y="ash oak fir elm yew")
    assert solution["rank_y"] == [2, 1, 4, 5, 3]
    assert solution["rho"] == Rational(3, 5)
    assert_true_as_printed(solution)


@pytest.mark.parametrize(("y", "message"), [("A B D", "'C' is in x but not"), ("A B B", "not in|2 times")])
def test_orderings_must_hold_the_same_items(y, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.correlate(x="A B C", y=y, rank=True)


@pytest.mark.parametrize("seed", range(20))
def test_counts_are_those_of_brute_force(seed):
    rng = random.Random(seed)
    n = rng.randint(1, 6)
    a, b = ([rng.randint(-3, 4) * step for _ in range(n)] for step in (2, 3))
    assert product_counts(tuple(a), tuple(b)) == Counter(int(np.dot(a, order)) for order in permutations(b))


@pytest.mark.parametrize("seed", range(18))
def test_exact_test_is_that_of_brute_force(seed):
    rng = random.Random(seed)
    n, alternative = rng.randint(5, 7), ("two-sided", "less", "greater")[seed % 3]
    x, y = ([rng.randint(1, 6 if seed % 2 else 1000) for _ in range(n)] for _ in "xy")
    solution = symreg.correlate(x=x, y=y, rank=True, alternative=alternative, alpha="0.1")
    a, b = (stats.rankdata(scores) - (n + 1) / 2 for scores in (x, y))
    rhos = np.array(list(permutations(b))) @ a / np.sqrt((a @ a) * (b @ b))
    towards = {"two-sided": np.abs, "less": np.negative, "greater": np.positive}[alternative]

    def p_of(rho):
        return np.mean(towards(rhos) >= towards(rho) - 1e-12)

    assert float(solution["rho"]) == pytest.approx(stats.spearmanr(x, y).statistic)
    assert float(solution["p"]) == pytest.approx(p_of(rhos[0]))
    significant = [towards(rho) for rho in np.unique(rhos) if p_of(rho) <= 0.1]
    if significant:
        assert towards(float(solution["critical"])) == pytest.approx(min(significant))
    else:
        assert isinstance(solution["critical"], symreg.Undefined)
    assert_true_as_printed(solution)


@pytest.mark.parametrize(
    ("n", "tabulated"), [(5, 0.9), (8, 0.6429), (10, 0.5636), (12, 0.5035), (15, 0.4464)]
)
def test_critical_values_are_the_tabulated_ones(n, tabulated):
    solution = symreg.correlate(x=range(n), y=range(n), rank=True, alternative="greater")
    assert round(float(solution["critical"]), 4) == tabulated


def test_too_few_pairs_to_be_significant():
    solution = symreg.correlate(x="1 2 3 4", y="1 2 3 4", rank=True)
    assert solution["p"] == Rational(1, 12)
    assert "no result is significant" in " ".join(str(solution).split())


@pytest.mark.parametrize("n", [16, 60, 5000])
def test_many_pairs_use_the_t_approximation(n):
    rng = np.random.default_rng(n)
    x, y = rng.integers(0, n // 2, n), rng.normal(size=n).round(2)
    solution = symreg.correlate(x=x, y=y, rank=True)
    assert [float(solution["rho"]), float(solution["p"])] == pytest.approx(list(stats.spearmanr(x, y)))
    assert "t approximation" in " ".join(str(solution).split())
    assert_true_as_printed(solution)


def test_values_too_close_for_floats_are_not_ties():
    x = [1 + Fraction(i, 10**30) for i in range(500)]
    assert symreg.correlate(x=x, y=range(500, 0, -1), rank=True)["rho"] == -1


def test_says_when_the_approximation_decides_otherwise():
    solution = symreg.correlate(x="1 2 3 4 5", y="1 2 3 5 4", rank=True)
    assert solution.decision == {"reject": False, "based_on": "p"}
    assert "opposite conclusion" in solution.cautions[0]
    assert symreg.correlate(x="1 2 3 4 5", y="1 2 3 5 4", rank=True, test="t").decision["reject"]


@pytest.mark.parametrize(("alternative", "act"), [("two-sided", "so reject"), ("less", "so do not reject")])
def test_perfect_agreement_of_many_pairs_has_a_conclusion(alternative, act):
    solution = symreg.correlate(x=range(20), y=range(20), rank=True, alternative=alternative)
    assert act in " ".join(str(solution).split())


def test_finding_p_shows_the_coefficient_that_it_tests():
    shown = str(symreg.correlate(x="1 2 3 4 5", y="20 10 40 30 50", rank=True, find="p"))
    assert "Σd² = 4" in shown
    assert "= 0.8" in shown
    assert "changes the sign" in " ".join(shown.split())


def test_the_exact_test_has_a_limit():
    with pytest.raises(symreg.InputError, match="at most 18"):
        symreg.correlate(x=range(19), y=range(19), rank=True, test="exact")


def test_a_constant_variable():
    solution = symreg.correlate(x="1 2 3 4", y="5 5 5 5", rank=True)
    assert [solution.to_dict()["values"][key]["decimal"] for key in ("rho", "p", "critical")] == [None] * 3


def test_three_judges():
    ranks = {"A": [1, 2, 3, 4, 5], "B": [2, 1, 3, 5, 4], "C": [5, 3, 4, 1, 2]}
    solution = symreg.correlate(data=ranks, rank=True)
    for x, y in ("AB", "AC", "BC"):
        assert float(solution[f"rho[{x},{y}]"]) == pytest.approx(stats.spearmanr(ranks[x], ranks[y])[0])
    assert "for A with B" in " ".join(str(solution).split())


@pytest.mark.parametrize(
    ("x", "places"),
    [
        ("2nd 3rd 1st 4th 5th", [2, 3, 1, 4, 5]),
        ("1 2= =2 4 5", [1, 2, 2, 4, 5]),
        ("II III I IV V", [2, 3, 1, 4, 5]),
    ],
)
def test_places_are_ranks_and_not_names_in_order(x, places):
    solution = symreg.correlate(x=x, y="2nd 1st 4th 5th 3rd", rank=True)
    assert float(solution["rho"]) == pytest.approx(stats.spearmanr(places, [2, 1, 4, 5, 3]).statistic)
    assert "changes the sign" not in " ".join(str(solution).split())


def test_grades_are_refused_with_advice_that_works():
    with pytest.raises(symreg.InputError, match="give a number for each"):
        symreg.correlate(x="A B B C", y="12 10 9 7", rank=True)


def test_serial_numbers_are_not_a_judge():
    data = {"id": [1, 2, 3, 4], "A": [2, 1, 3, 4], "B": [1, 3, 2, 4], "C": [4, 3, 1, 2]}
    solution = symreg.correlate(data=data, rank=True)
    assert [key for key in solution if key.startswith("rho")] == ["rho[A,B]", "rho[A,C]", "rho[B,C]"]
    assert "leaves out id" in str(solution)
