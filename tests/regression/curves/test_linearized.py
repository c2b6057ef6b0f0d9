import numpy as np
import pytest
from sympy import Rational

import symreg
from tests.readback import assert_true_as_printed

X = np.array([1, 2, 3, 5, 8.0])
Y = np.array([2.4, 3.9, 5.1, 9.8, 17.5])


@pytest.mark.parametrize(
    ("model", "x", "y", "back"),
    [
        ("a*exp(b*x)", X, np.log(Y), lambda A, B: (np.exp(A), B)),
        ("a*exp(-x/b)", X, np.log(Y), lambda A, B: (np.exp(A), -1 / B)),
        ("exp(a + b*x)", X, np.log(Y), lambda A, B: (A, B)),
        ("a*b^x", X, np.log(Y), lambda A, B: (np.exp(A), np.exp(B))),
        ("a*(1 + b)^x", X, np.log(Y), lambda A, B: (np.exp(A), np.exp(B) - 1)),
        ("a*x^b", np.log(X), np.log(Y), lambda A, B: (np.exp(A), B)),
        ("a/x^b", np.log(X), np.log(Y), lambda A, B: (np.exp(A), -B)),
        ("a*x*exp(b*x)", X, np.log(Y / X), lambda A, B: (np.exp(A), B)),
        ("a + b/x", 1 / X, Y, lambda A, B: (A, B)),
        ("1/(a + b*x)", X, 1 / Y, lambda A, B: (A, B)),
        ("a/(b + x)", X, 1 / Y, lambda A, B: (1 / B, A / B)),
        ("x/(a + b*x)", 1 / X, 1 / Y, lambda A, B: (B, A)),
        ("a*x/(b + x)", 1 / X, 1 / Y, lambda A, B: (1 / A, B / A)),
        ("a*x + b*x^2", X, Y / X, lambda A, B: (A, B)),
        ("2 + a*exp(b*x)", X, np.log(Y - 2), lambda A, B: (np.exp(A), B)),
        ("20/(1 + a*exp(-b*x))", X, np.log(20 / Y - 1), lambda A, B: (np.exp(A), -B)),
    ],
)
def test_each_form_agrees_with_a_line_through_the_transformed_data(model, x, y, back):
    solution = symreg.regress(f"y = {model}", x=X, y=Y, linearize=True)
    slope, intercept = np.polyfit(x, y, 1)
    assert [float(solution["a"]), float(solution["b"])] == pytest.approx(back(intercept, slope))
    assert ("minimises" in " ".join(solution.cautions)) == (y is not Y)
    assert_true_as_printed(solution)


def test_reciprocals_stay_exact():
    solution = symreg.regress("y = 1/(a + b*x)", x="1 2 3", y="1/2 1/3 1/5", linearize=True, at=4)
    assert (solution["a"], solution["b"], solution["y_hat"]) == (
        Rational(1, 3),
        Rational(3, 2),
        Rational(3, 19),
    )
    assert "extrapolation" in " ".join(solution.cautions)


def test_a_perfect_fit_by_logarithms_is_exact():
    solution = symreg.regress("y = a*b^x", x="1 2 3 4", y="6 12 24 48", linearize=True, at=3)
    assert [solution[key] for key in ("a", "b", "SSE", "y_hat")] == [3, 2, 0, 24]
    assert solution["a"].is_Integer
    assert not solution.cautions


def test_parameters_keep_their_own_keys():
    solution = symreg.regress("y = b1*exp(k*x)", x=X, y=Y, linearize=True)
    slope, intercept = np.polyfit(X, np.log(Y), 1)
    assert [float(solution["b1"]), float(solution["param_k"])] == pytest.approx([np.exp(intercept), slope])
    assert_true_as_printed(solution)


def test_the_direct_fit_has_the_smaller_sum():
    by_logs = symreg.regress("y = a*b^x", x=X, y=Y, linearize=True)
    assert symreg.regress("y = a*b^x", x=X, y=Y)["SSE"] < by_logs["SSE"]


def test_the_direct_fit_knows_the_answer_by_logarithms():
    slope, intercept = np.polyfit(X, np.log(Y), 1)
    claims = {"a": f"{np.exp(intercept):.4f}", "b": f"{slope:.4f}"}
    marked = symreg.regress("y = a*exp(b*x)", x=X, y=Y).check(claims).to_dict()["check"]["claims"]
    assert [marked[key]["verdict"] for key in "ab"] == ["convention"] * 2


def test_the_printed_curve_gives_the_fitted_values_in_calendar_years():
    solution = symreg.regress("y = a*b^x", x=X + 2000, y=Y, linearize=True)
    base = " ".join(str(solution).split()).partition("The fitted curve is")[2].partition("^x")[0].split()[-1]
    assert float(base) ** 2008 == pytest.approx(float(solution["b"]) ** 2008, rel=0.005)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("y = a*x^b", {"x": "0 1 2"}, "row 1.*logarithm"),
        ("y = 1/(a + b*x)", {"y": "1 0 2"}, "row 2.*division by zero"),
        ("y = a*(1 - exp(-b*x))", {}, "cannot turn this curve"),
        ("y = a*b^x", {"start": "a=1"}, "--start belongs to the direct fit"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.regress(model, linearize=True, **{"x": "1 2 3", "y": "2 5 9", **options})


@pytest.mark.parametrize(
    ("model", "letters"), [("a*exp(b*x)", "AB"), ("b0*exp(b1*x)", "AB"), ("A*exp(B*x)", "CD")]
)
def test_the_line_answers_to_the_letters_that_are_printed(model, letters):
    solution = symreg.regress(f"y = {model}", x=X, y=Y, linearize=True)
    assert [float(solution[letter]) for letter in letters] == pytest.approx(np.polyfit(X, np.log(Y), 1)[::-1])
