from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import symreg
from tests.regression.combinations import blocks_of, faults

X, Y = [1, 2, 3, 4, 5, 6, 7], [3, 7, 5, 11, 14, 13, 19]
W, Z = [2, 1, 4, 3, 1, 5, 2], [9, 4, 6, 2, 5, 1, 3]
DATA = {"x": X, "y": Y, "w": W, "z": Z}


def said(solution):
    return " ".join(str(solution).split())


def test_seeded_combinations_of_options():
    found = {seed: faults(seed, keys=2, formats=["text", "latex", "json"]) for seed in range(1, 31)}
    assert sum(each is not None for each in found.values()) >= 15
    assert not {seed: each for seed, each in found.items() if each}


@pytest.mark.parametrize("model", ["y ~ x", "y ~ x + I(x^2)"])
def test_a_later_point_is_found_from_the_coefficients(model):
    keys = [block.get("key") for block in blocks_of(symreg.regress(model, DATA, at="2 4", find="y_hat_2"))]
    assert {"b0", "b1"} <= set(keys)
    assert (keys.count("y_hat_2"), keys.count("y_hat")) == (1, 0)


@pytest.mark.parametrize("model", ["y ~ x", "y ~ x + I(x^2)"])
def test_only_what_depends_on_the_point_is_numbered(model):
    solution = symreg.regress(model, DATA, at="2 4", find="pred_low_2")
    numbered = {key.removesuffix("_2") for key in solution if key.endswith("_2")}
    assert numbered == {"y_hat", "se_mean", "mean_low", "mean_high", "se_pred", "pred_low", "pred_high"}
    assert said(solution).count("t(0.05/2") == 1
    assert "Prediction at x = 2" not in said(solution)
    assert said(symreg.regress(model, DATA, at="2 4")).count("t(0.05/2") == 1


def test_a_later_point_follows_through():
    marked = symreg.regress("y ~ x", DATA, at="2 40", check="b1=2.6, b0=0.4, y_hat_2=104.4")
    assert marked.to_dict()["check"]["claims"]["y_hat_2"]["verdict"] == "follow_through"


@pytest.mark.parametrize(
    ("model", "code", "x", "y", "ending"),
    [
        ("x ~ y", "u = x - 4", Y, X, ""),
        ("x ~ y", ["u = x - 4", "v = y/2"], Y, X, ""),
        ("y ~ w", "v = w - 4", W, Y, ""),
        ("y + z ~ x", ["u = x - 4", "v = y - 3"], X, Y, "[v]"),
        ("y + z ~ x", ["u = x - 4", "v = y - 3"], X, Z, "[z]"),
    ],
)
def test_the_model_says_which_variable_a_code_is_of(model, code, x, y, ending):
    solution = symreg.regress(model, DATA, code=code)
    decoded = [float(solution[f"{key}_decoded{ending}"]) for key in ("b1", "b0")]
    assert decoded == pytest.approx(np.polyfit(x, y, 1))


def test_a_code_does_not_change_the_weight_of_a_new_observation():
    fit = sm.WLS(Y, sm.add_constant(X), weights=[1 / x for x in X]).fit()
    expected = fit.get_prediction([[1, 2]], weights=0.5).summary_frame()["obs_ci_lower"][0]
    solution = symreg.regress("y ~ x", DATA, weights="1/x", code="u = x - 4", at=2)
    assert float(solution["pred_low"]) == pytest.approx(expected)


def test_a_shift_of_origin_with_no_intercept_is_pointed_out():
    assert "moves the origin" in said(symreg.regress("y ~ 0 + x", DATA, code="u = x - 4"))
    assert "smaller model has no" in said(symreg.regress("y ~ x", DATA, code="u = x - 4", versus="y ~ 0 + x"))
    assert "moves the origin" not in said(symreg.regress("y ~ 0 + x", DATA, code="u = x/4"))
    assert "moves the origin" not in said(symreg.regress("y = a + b*x", DATA, code="u = x - 4"))


@pytest.mark.parametrize("linearize", [False, True])
def test_a_curve_in_a_coded_response_predicts_the_original(linearize):
    options = {"model": "y = a*exp(b*x)", "data": DATA, "at": 2, "linearize": linearize}
    coded = symreg.regress(**options, code="v = y/2")
    assert float(coded["y_hat_decoded"]) == pytest.approx(float(symreg.regress(**options)["y_hat"]))


def test_null_names_a_term_of_the_model_as_typed():
    solution = symreg.regress("y ~ z + x + w", DATA, select="backward", null="b2=1")
    fit = sm.OLS(Y, sm.add_constant(np.array([X, W]).T)).fit()
    assert float(solution["t_b1"]) == pytest.approx((fit.params[1] - 1) / fit.bse[1])
    with pytest.raises(symreg.InputError, match="drops"):
        symreg.regress("y ~ z + x + w", DATA, select="backward", null={"b1": Fraction(1)})


@pytest.mark.parametrize(
    ("model", "options"),
    [("y ~ x", {"deming": 1}), ("y = a*exp(b*x)", {}), ("y + z ~ x", {"both_lines": True})],
)
def test_no_value_in_at_is_ignored_or_given_to_another_variable(model, options):
    with pytest.raises(symreg.InputError, match="not a predictor"):
        symreg.regress(model, DATA, at="x=2, y=3", **options)


def test_options_that_a_linearized_fit_has_no_use_for_are_named():
    assert "--alternative" in said(symreg.regress("y = a*x^b", DATA, linearize=True, alternative="less"))


@pytest.mark.parametrize(
    ("model", "options"), [("y ~ x", {"versus": "y ~ 0 + x"}), ("y = 2 + b*x", {"diagnostics": True})]
)
def test_a_predictor_of_zeros_leaves_nothing_to_examine(model, options):
    assert "With no fitted line" in said(symreg.regress(model, x=[0, 0, 0], y=[1, 2, 4], **options))


def test_a_deming_prediction_is_taken_back_from_logs():
    solution = symreg.regress("log(y) ~ x", x=[1, 2, 3], y=[2, 4, 8], deming=1, at=5)
    assert float(solution["y_hat_decoded"]) == pytest.approx(32)
