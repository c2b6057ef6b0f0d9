import random

import pytest
from scipy import stats
from sympy import Rational

import symreg
from symreg.core.errors import Undefined
from tests.readback import assert_true_as_printed

X, Y = [1, 2, 3, 4, 5], [3, 7, 5, 11, 14]


def words(solution):
    return " ".join(solution.render("text").split())


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_agrees_with_scipy_and_is_true_as_printed(seed, alternative):
    chance = random.Random(seed)
    x, y = ([round(chance.gauss(20, 9), seed % 3) for _ in range(4 + seed)] for _ in "xy")
    method = (None, "deviations", "sums", "matrix")[seed % 4]
    solution = symreg.regress(x=x, y=y, alternative=alternative, method=method, at=25)
    peer = stats.linregress(x, y, alternative=alternative)
    found = [float(solution.value(key)) for key in ("b1", "b0", "r", "p_b1", "se_b1", "se_b0")]
    assert found == pytest.approx([*peer, peer.intercept_stderr])
    assert_true_as_printed(solution)


@pytest.mark.parametrize("null", ["b1=1", "slope=1", "x=1", 1, {"b1": 1}])
def test_a_hypothesised_slope_is_that_of_the_line_less_x(null):
    solution = symreg.regress(x=X, y=Y, null=null, alternative="greater")
    peer = stats.linregress(X, [b - a for a, b in zip(X, Y, strict=True)], alternative="greater")
    assert float(solution["p_b1"]) == pytest.approx(peer.pvalue)
    assert solution.decision == {"reject": True, "based_on": "p_b1"}
    assert "H₀: β₁ = 1 against H₁: β₁ > 1" in words(solution)


@pytest.mark.parametrize(("alternative", "look_ups"), [("two-sided", 1), ("less", 2)])
def test_each_t_value_is_looked_up_once(alternative, look_ups):
    sections = symreg.regress(x=X, y=Y, at=3, alternative=alternative).to_dict()["sections"]
    keys = [block.get("key") for section in sections for block in section["blocks"]]
    assert keys.count("t_critical") + keys.count("t_interval") == look_ups


def test_the_line_of_x_on_y_is_shown_when_asked_for():
    assert "x̂ = 0.4 + 0.325y" in words(symreg.regress(x=X, y=Y, both_lines=True))
    assert "x̂ = 0.4 + 0.325y" in words(symreg.regress(x=X, y=Y, find="a_xy"))
    assert "x̂" not in words(symreg.regress(x=X, y=Y))


def test_a_fit_short_of_perfect_is_not_said_to_explain_everything():
    assert "about 99.99" in words(symreg.regress(x=[0, 100, 200], y=[0, 100, 201]))


@pytest.mark.parametrize(
    ("x", "y", "known", "undefined", "reason"),
    [
        ([2], [3], {"mean_y": 3}, "b1 df sd_x", "every x is the same"),
        ([2, 2, 2], [1, 2, 6], {"SST": 14, "rank": 1}, "b1 b0 r y_hat", "every x is the same"),
        ([1, 2, 4], [2, 2, 2], {"b1": 0, "b0": 2}, "r r2 t_b1 b_xy", "every y is the same"),
        ([2, 5], [3, 10], {"b1": Rational(7, 3)}, "MSE se_b1 pred_low", "no degrees of freedom"),
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], {"b0": 0, "se_b1": 0}, "t_b1 F", "Every residual is 0"),
    ],
)
def test_degenerate_data_gets_what_can_be_said(x, y, known, undefined, reason):
    solution = symreg.regress(x=x, y=y, at=3, diagnostics=True)
    assert {key: solution[key] for key in known} == known
    assert all(isinstance(solution[key], Undefined) for key in undefined.split())
    assert reason in words(solution)
    assert solution.decision is None
    assert_true_as_printed(solution)


def test_a_one_sided_claim_is_tested_only_on_the_coefficient_that_it_is_about():
    assert "β₀ <" not in words(symreg.regress(x=X, y=Y, alternative="less"))
    about_intercept = words(symreg.regress(x=X, y=Y, alternative="less", null="b0=2"))
    assert "β₀ < 2" in about_intercept
    assert "β₁ <" not in about_intercept


def test_the_one_x_that_was_observed_can_be_predicted_at():
    assert symreg.regress(x=[2, 2, 2], y=[1, 2, 6], at=2)["y_hat"] == 3
