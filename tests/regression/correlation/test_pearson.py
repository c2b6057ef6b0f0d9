import math
import random

import numpy as np
import pytest
import sympy
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed

ALTERNATIVES = ("two-sided", "less", "greater")


def test_hand_calculation():
    solution = symreg.correlate(x="1 2 3 4 5", y="3 7 5 11 14")
    assert (solution["Sxx"], solution["Syy"], solution["Sxy"]) == (10, 80, 26)
    assert solution["r"] == 13 * sympy.sqrt(2) / 20
    assert float(solution["probable_error"]) == pytest.approx(0.6745 * (1 - 0.845) / math.sqrt(5))
    assert "strong positive" in str(solution)


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_scipy(seed):
    rng = random.Random(seed)
    x = [rng.randint(-400, 900) / 10 for _ in range(rng.randint(4, 25))]
    y = [round(rng.uniform(-1, 1) * value + rng.gauss(0, 20), 1) for value in x]
    alternative = ALTERNATIVES[seed % 3]
    solution = symreg.correlate(x=x, y=y, alternative=alternative, alpha="10%")
    expected = stats.pearsonr(x, y, alternative=alternative)
    found = [float(solution[key]) for key in ("r", "p", "ci_r_low", "ci_r_high")]
    assert found == pytest.approx([*expected, *stats.pearsonr(x, y).confidence_interval(0.9)], rel=1e-9)
    r, critical = found[0], float(solution["r_critical"])
    beyond = {"two-sided": abs(r) >= critical, "less": r <= critical, "greater": r >= critical}
    assert solution.decision["reject"] == beyond[alternative] == (expected.pvalue <= 0.1)
    assert_true_as_printed(solution)


def test_critical_r_is_the_tabulated_one():
    solution = symreg.correlate(x=range(10), y=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3])
    assert round(float(solution["r_critical"]), 4) == 0.6319


def test_against_another_value():
    x, y = [1, 2, 3, 4, 5, 7, 9], [3, 7, 5, 11, 14, 13, 20]
    solution = symreg.correlate(x=x, y=y, null="rho=0.5")
    z = (math.atanh(stats.pearsonr(x, y).statistic) - math.atanh(0.5)) * 2
    assert [float(solution["z"]), float(solution["p"])] == pytest.approx([z, 2 * stats.norm.sf(z)])
    assert_true_as_printed(solution)


@pytest.mark.parametrize(
    ("x", "y", "key", "words"),
    [
        ("1 2 3", "5 5 5", "r", "constant"),
        ("1 2 3 4", "8 6 4 2", "p", "no test or interval"),
        ("1 2", "3 9", "p", "nothing to test"),
        ("1 2 3", "3 9 4", "ci_r_low", "at least 4 pairs"),
    ],
)
def test_what_cannot_be_found_is_explained(x, y, key, words):
    solution = symreg.correlate(x=x, y=y)
    assert isinstance(solution[key], symreg.Undefined)
    assert words in " ".join(str(solution).split())


def test_columns_by_model():
    data = {"dose": [1, 2, 4, 8, 16], "effect": [2, 3, 5, 6, 9], "other": [1, 1, 2, 3, 5]}
    solution = symreg.correlate("effect ~ log(dose)", data=data)
    assert float(solution["r"]) == pytest.approx(stats.pearsonr(np.log(data["dose"]), data["effect"])[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one form"),
        ({"x": "1", "y": "2"}, "at least 2 pairs"),
        ({"x": "1 2 3", "y": "1 3 2", "null": "1"}, "strictly between"),
        ({"x": "1 2 3", "y": "1 3 2", "null": "b1=0.2"}, "correlation under"),
        ({"x": "1 2 3", "y": "1 3 2", "null": "0.2", "rank": True}, "--null does not apply"),
        ({"x": "1 2 3", "y": "1 3 2", "test": "exact"}, "--rank"),
        ({"x": "1 2 3", "y": "1 3 2", "model": "y = a*x"}, "y ~ x"),
        ({"x": "1 2 3", "y": "1 3 2", "model": "y ~ C(x)"}, "category"),
        ({"x": "1 2 3", "y": "1 3 2", "rows": "1 2"}, "--table"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.correlate(**options)


def test_two_lists_may_be_given_without_names():
    assert symreg.correlate([1, 2, 3, 4, 5], [3, 7, 5, 11, 14])["r"] == 13 * sympy.sqrt(2) / 20


def test_columns_called_x_and_y_keep_their_letters():
    solution = symreg.correlate("x ~ y", x=[1, 2, 3], y=[5, 9, 6])
    assert solution["sum_x"] == 6
    assert "stands for" not in str(solution)


def test_a_column_beside_x_and_y_is_said_to_be_left_out():
    assert "leaves out z" in str(symreg.correlate(data={"x": [1, 2, 3], "y": [2, 1, 5], "z": [3, 5, 4]}))
