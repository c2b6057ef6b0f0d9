from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import symreg

X, Y = [1, 2, 3, 4, 5], [3, 7, 5, 11, 14]
PLANE = {"a": [1, 2, 3, 4, 5, 6, 7, 8], "b": [2, 1, 4, 3, 6, 5, 8, 7], "y": [3, 5, 9, 8, 15, 13, 20, 22]}


def said(solution):
    return " ".join(str(solution).split())


@pytest.mark.parametrize("at", ["6 7", "6, 7", "x=6, x=7", "x=6, 7", [6, 7], [{"x": 6}, {"x": 7}]])
def test_each_point_gets_its_prediction(at):
    solution = symreg.regress(x=X, y=Y, at=at)
    frame = sm.OLS(Y, sm.add_constant(X)).fit().get_prediction([[1, 6], [1, 7]]).summary_frame()
    assert [float(solution[key]) for key in ("y_hat", "y_hat_2")] == pytest.approx(list(frame["mean"]))
    assert float(solution["pred_low_2"]) == pytest.approx(frame["obs_ci_lower"][1])
    assert "Prediction at x = 6" in said(solution)
    assert "0.2 + 2.6 × 7 = 18.4" in said(solution)


@pytest.mark.parametrize("at", ["2 3; 5 4", "a=2, b=3; a=5, b=4", [[2, 3], [5, 4]]])
def test_points_in_two_predictors(at):
    solution = symreg.regress("y ~ a + b", PLANE, at=at)
    fit = sm.OLS(PLANE["y"], sm.add_constant(np.array([PLANE["a"], PLANE["b"]]).T)).fit()
    assert [float(solution[key]) for key in ("y_hat", "y_hat_2")] == pytest.approx(
        fit.predict([[1, 2, 3], [1, 5, 4]])
    )


def test_each_point_is_taken_back_from_logs():
    solution = symreg.regress("log(y) ~ x", x=X, y=Y, at="2 4")
    assert float(solution["y_hat_decoded_2"]) == pytest.approx(
        np.exp(np.polyval(np.polyfit(X, np.log(Y), 1), 4))
    )


@pytest.mark.parametrize("at", ["2,5", "1 000"])
def test_what_may_be_one_number_is_not_taken_for_two_points(at):
    with pytest.raises(symreg.InputError, match="--at"):
        symreg.regress(x=X, y=Y, at=at)


@pytest.mark.parametrize("extra", [{}, {"code": ["u = (x - 3)/2", "v = y - 7"]}, {"model": "y = a + bx"}])
def test_x_is_predicted_from_the_line_of_x_on_y(extra):
    solution = symreg.regress(x=X, y=Y, both_lines=True, at="x=2, y=10, 20", **extra)
    # x̄ + (Sxy/Syy)(y − ȳ) = 3 + (26/80)(y − 8)
    assert (solution["x_hat"], solution["x_hat_2"]) == (Fraction(73, 20), Fraction(69, 10))
    assert "y = 20 is outside the data" in said(solution)


def test_a_value_of_y_is_never_ignored():
    with pytest.raises(symreg.InputError, match="--both-lines"):
        symreg.regress(x=X, y=Y, at="x=2, y=10")
    with pytest.raises(symreg.InputError, match="transformed"):
        symreg.regress("log(y) ~ x", x=X, y=Y, at="x=2, y=10", both_lines=True)


def test_hidden_extrapolation_is_pointed_out():
    assert "hidden extrapolation" in said(symreg.regress("y ~ a + b", PLANE, at="1 8"))
    assert "extrapolation" not in said(symreg.regress("y ~ a + b", PLANE, at="2 1"))


def test_a_way_back_through_a_pole_is_not_called_a_median():
    text = said(symreg.regress("1/y ~ x", x=X, y=Y, at=7))
    assert "cannot be trusted" in text
    assert "median" not in text
