"""Tests of a correlation that is given as a summary, against counting, scipy and statsmodels."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed

SQUARES = [sum((a - b) ** 2 for a, b in enumerate(order)) for order in permutations(range(7))]
SHARES = {
    "greater": lambda total: sum(each <= total for each in SQUARES),
    "less": lambda total: sum(each >= total for each in SQUARES),
    "two-sided": lambda total: sum(abs(each - 56) >= abs(total - 56) for each in SQUARES),
}


@pytest.mark.parametrize("alternative", SHARES)
@pytest.mark.parametrize("total", [0, 12, 16, 50, 56, 100])
def test_spearman_is_counted_exactly_even_from_a_rounded_coefficient(total, alternative):
    p = Fraction(SHARES[alternative](total), len(SQUARES))
    for givens in ({"sum_d2": total}, {"rho": f"{1 - total / 56:.3f}"}):
        solution = symreg.solve(n=7, alternative=alternative, **givens)
        assert solution.value("p") == p
        assert solution.decision["reject"] == (p <= 0.05)
        assert_true_as_printed(solution)


@pytest.mark.parametrize(
    ("rho", "reject"), [("0.640", False), ("-0.640", False), ("0.648", True), ("0.7", True)]
)
def test_spearman_decides_as_the_table_does(rho, reject):
    """For n = 10 the table has 0.648, which is 107/165."""
    solution = symreg.solve(rho=rho, n=10)
    assert solution.value("critical") == Fraction(107, 165)
    assert solution.decision["reject"] == reject
    assert ("< 0.6485, so do not reject" in " ".join(str(solution).split())) != reject


def test_spearman_of_many_pairs_uses_t():
    chance = np.random.default_rng(1)
    true = stats.spearmanr(chance.normal(size=30), chance.normal(size=30))
    assert float(symreg.solve(rho=true.statistic, n=30).value("p")) == pytest.approx(true.pvalue)


def test_partial_and_multiple_correlation():
    data = np.random.default_rng(2).normal(size=(20, 3)) @ [[1, 0, 0], [0.5, 1, 0.3], [0.4, 0, 1]]
    r, fit = np.corrcoef(data.T), sm.OLS(data[:, 0], sm.add_constant(data[:, 1:])).fit()
    solution = symreg.solve(r12=r[0, 1], r13=r[0, 2], r23=r[1, 2], n=20)
    found = [float(solution.value(key)) for key in ("p_F", "p_r12.3", "p_r13.2")]
    assert found == pytest.approx([fit.f_pvalue, *fit.pvalues[1:]])
    assert_true_as_printed(solution)


def test_one_partial_correlation_alone():
    solution = symreg.solve({"r12.3": "0.5", "n": 20})
    assert float(solution.value("p_r12.3")) == pytest.approx(2 * stats.t.sf(0.5 * (17 / 0.75) ** 0.5, 17))
    assert solution.decision == {"reject": True, "based_on": "p_r12.3"}
    assert "Test of r₁₂.₃" in str(solution) and "r₁₃.₂" not in str(solution)


def test_fishers_test_and_interval():
    solution = symreg.solve(r="0.6", n=28, null="rho=0.5")
    z = np.arctanh(0.6)
    assert float(solution.value("p")) == pytest.approx(2 * stats.norm.sf(5 * (z - np.arctanh(0.5))))
    assert float(solution.value("ci_r_low")) == pytest.approx(np.tanh(z - stats.norm.isf(0.025) / 5))
    assert_true_as_printed(solution)
    assert "confidence interval for ρ" in str(symreg.solve(r="0.6", n=28, find="ci_r_low"))
