"""The tests of one variance and of one proportion."""

import random
from fractions import Fraction

import pytest
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_variance_agrees_with_scipy(alternative):
    rng = random.Random(3)
    for _ in range(8):
        n, sd, sigma = rng.randint(2, 60), rng.randint(10, 40) / 10, rng.randint(10, 40) / 10
        law, squares = stats.chi2(n - 1), (n - 1) * sd**2
        lower, upper = law.cdf(squares / sigma**2), law.sf(squares / sigma**2)
        p, area = {"two-sided": (2 * min(lower, upper), 0.05), "less": (lower, 0.9), "greater": (upper, 0.1)}[
            alternative
        ]
        wanted = {
            "p": p,
            "critical": law.isf(area),
            "ci_variance_low": squares / law.isf(0.05),
            "ci_sd_high": (squares / law.ppf(0.05)) ** 0.5,
        }
        solution = symreg.variance(n=n, sd=sd, sigma=sigma, alternative=alternative, alpha="10%")
        assert {key: float(solution.value(key)) for key in wanted} == pytest.approx(wanted)
        assert solution.decision["reject"] == (p <= 0.1)
        assert_true_as_printed(solution)


@pytest.mark.parametrize(
    "problem",
    [
        {"n": 5, "variance": 10, "sigma": 2},
        {"n": 5, "variance": 10, "sigma2": 4},
        {"values": "2 4 6 8 10", "sigma": 2},
        {"data": [2, 4, 6, 8, 10], "sigma": 2},
        {"data": {"id": [1, 2, 3, 4, 5], "mass": [2, 4, 6, 8, 10]}, "values": "mass", "sigma": 2},
    ],
)
def test_each_way_to_give_a_variance(problem):
    solution = symreg.variance(**problem)
    assert (solution.value("chi2"), solution.value("df")) == (10, 4)
    assert_true_as_printed(solution)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({"n": 9, "sd": 2, "alternative": "less"}, "--sigma"),
        ({"values": "1 2", "divisor": "n"}, "either"),
        ({"n": 9, "sigma": 2}, "--sd"),
        ({"n": 1, "sd": 2, "sigma": 2}, "from 2"),
        ({"n": 9, "sd": -2, "sigma": 2}, "0 or more"),
        ({"n": 9, "sd": 2, "sigma": 0}, "more than 0"),
        ({"n": 9, "sd": 2, "variance": 4, "sigma": 1}, "not both"),
        ({"values": "3", "sigma": 1}, "at least 2"),
    ],
)
def test_variance_refusals(problem, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.variance(**problem)


def test_the_two_conventions_for_a_binomial_test_can_disagree():
    solution = symreg.binomial(successes=3, trials=3, p="1/3")
    assert (solution.value("p"), solution.value("p_doubled")) == (Fraction(1, 27), Fraction(2, 27))
    assert solution.decision == {"reject": True, "based_on": "p"}
    assert "doubling one tail" in solution.cautions[0]


@pytest.mark.parametrize("problem", [(5, 4, "0.5"), (1, 0, "0.5"), (1, 4, "1"), (None, 4, "0.5")])
def test_binomial_refusals(problem):
    with pytest.raises(symreg.InputError, match="--"):
        symreg.binomial(*problem)


@pytest.mark.parametrize(("divisor", "squares"), [("n-1", 19 * 16), ("n", 20 * 16)])
def test_the_interval_needs_no_hypothesis(divisor, squares):
    solution = symreg.variance(n=20, sd=4, divisor=divisor)
    assert float(solution["ci_variance_low"]) == pytest.approx(squares / stats.chi2.isf(0.025, 19))
    assert float(solution["ci_variance_high"]) == pytest.approx(squares / stats.chi2.ppf(0.025, 19))
    assert "H₀" not in solution.render("text")
    assert_true_as_printed(solution)


def test_a_divisor_that_would_change_the_conclusion_is_named():
    problem = {"n": 10, "variance": 45, "sigma": 5, "alternative": "greater"}
    usual, other = symreg.variance(**problem), symreg.variance(**problem, divisor="n")
    assert (usual["chi2"], other["chi2"]) == (Fraction(81, 5), 18)  # either side of 16.92
    assert "--divisor n (p" in " ".join(usual.render("text").split())
