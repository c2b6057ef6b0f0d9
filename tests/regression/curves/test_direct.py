from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats
from sympy import Matrix, Rational

import symreg
from tests.readback import assert_true_as_printed

RISE = {"x": "0.5 1 1.5 2 3 4", "y": "1.9 3.2 3.9 4.4 4.7 5.0"}
FORMS = {
    "a*exp(b*x)": (lambda x, a, b: a * np.exp(b * x), (3, 0.2)),
    "a*x^b": (lambda x, a, b: a * x**b, (2, 1.4)),
    "a*x/(b + x)": (lambda x, a, b: a * x / (b + x), (20, 3)),
    "a*(1 - exp(-b*x))": (lambda x, a, b: a * (1 - np.exp(-b * x)), (30, 0.4)),
    "a*exp(-b*x) + c": (lambda x, a, b, c: a * np.exp(-b * x) + c, (40, 0.5, -6)),
    "a/(1 + exp(-b*(x - c)))": (lambda x, a, b, c: a / (1 + np.exp(-b * (x - c))), (25, 1.1, 5)),
    "a*exp(-b*exp(-c*x))": (lambda x, a, b, c: a * np.exp(-b * np.exp(-c * x)), (25, 4, 0.6)),
    "a*exp(-((x - b)/c)^2)": (lambda x, a, b, c: a * np.exp(-(((x - b) / c) ** 2)), (12, 4, 2)),
    "a*sin(b*x + c)": (lambda x, a, b, c: a * np.sin(b * x + c), (9, 1.3, 0.4)),
}


def words(solution):
    return " ".join(str(solution).split())


def by_scipy(function, x, y, start, **options):
    return optimize.curve_fit(function, x, y, start, xtol=1e-14, ftol=1e-14, **options)


@pytest.mark.parametrize(("seed", "model"), list(enumerate(FORMS)))
def test_finds_its_own_start_and_agrees_with_scipy(seed, model):
    (function, true), rng = FORMS[model], np.random.default_rng(seed)
    x = np.sort(rng.uniform(0.2, 10, 16)).round(1)
    y = (function(x, *true) + rng.normal(0, 0.3, 16)).round(2)
    solution = symreg.regress(f"y = {model}", x=x, y=y)
    estimates, covariance = by_scipy(function, x, y, true)
    names = "abc"[: len(true)]
    assert [float(solution[name]) for name in names] == pytest.approx(estimates, rel=1e-6)
    errors = [float(solution[f"se_{name}"]) for name in names]
    assert errors == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    assert_true_as_printed(solution)


def test_weights_tests_and_prediction():
    x, y = (np.array(RISE[key].split(), float) for key in "xy")
    weights, function = np.array([1, 2, 1, 4, 1, 3]), FORMS["a*x/(b + x)"][0]
    solution = symreg.regress("y = a*x/(b + x)", **RISE, weights=weights, at=2.5, null="b=1")
    (a, b), covariance = by_scipy(function, x, y, (6, 1), sigma=weights**-0.5)
    slopes = np.array([2.5 / (b + 2.5), -a * 2.5 / (b + 2.5) ** 2])
    t = (b - 1) / np.sqrt(covariance[1, 1])
    expected = [a, b, function(2.5, a, b), np.sqrt(slopes @ covariance @ slopes), 2 * stats.t.sf(abs(t), 4)]
    found = [float(solution[key]) for key in ("a", "b", "y_hat", "se_mean", "p_b")]
    assert found == pytest.approx(expected, rel=1e-5)
    assert solution.decision["based_on"] == "p_b"
    assert_true_as_printed(solution)


def test_the_first_step_by_hand():
    # At a = 1, b = 0: J has the rows (1, x), and the residuals are 0, 1 and 4.
    solution = symreg.regress("y = a*exp(b*x)", x="0 1 2", y="1 2 5", start="a=1, b=0")
    assert solution["SSE_start"] == 17
    assert [float(solution["next_a"]), float(solution["next_b"])] == pytest.approx([2 / 3, 2])
    assert "would not lower SSE" in words(solution)


def test_gives_the_digits_asked_for():
    solution = symreg.regress("y = exp(b*x)", x="1 2", y="3 7", digits=60)
    with mpmath.workdps(90):  # with u = e^b, the normal equation is 2u³ − 13u − 3 = 0
        expected = mpmath.log(mpmath.findroot(lambda u: 2 * u**3 - 13 * u - 3, 2.6))
        assert abs(mpmath.mpf(solution.to_dict()["values"]["b"]["decimal"]) - expected) < 1e-59


def test_a_perfect_fit_is_exact():
    solution = symreg.regress("y = a*x^b + c", x="0 1 2 3 4", y="0 1.5 6 13.5 24")
    assert [solution[key] for key in ("a", "b", "c", "SSE")] == [Rational(3, 2), 2, 0, 0]
    assert isinstance(solution["t_a"], symreg.Undefined)
    assert_true_as_printed(solution)


def test_as_many_rows_as_parameters():
    solution = symreg.regress("y = a*exp(b*x)", x="0 1", y="3 6")
    assert float(solution["b"]) == pytest.approx(np.log(2))
    assert isinstance(solution["se_b"], symreg.Undefined)
    assert "no standard errors" in words(solution)


@pytest.mark.parametrize(
    ("model", "y", "reason"),
    [("y = a*(1 - exp(-b*x))", "1 2 3 4 5", "did not converge"), ("y = a*b*x", "1 3 2 5 6", "cannot tell")],
)
def test_no_estimates_without_convergence(model, y, reason):
    solution = symreg.regress(model, x="1 2 3 4 5", y=y, at=2)
    values = solution.to_dict()["values"]
    assert [values[key]["decimal"] for key in ("a", "b", "se_a", "SSE", "y_hat")] == [None] * 5
    assert reason in solution.cautions[-1]


@pytest.mark.parametrize("start", ["a=-100, b=30", "a=0, b=0", "b=0.001"])
def test_poor_starts(start):
    expected = symreg.regress("y = a*(1 - exp(-b*x))", **RISE, start="a=5, b=1")
    solution = symreg.regress("y = a*(1 - exp(-b*x))", **RISE, start=start)
    assert float(solution["b"]) == float(expected["b"])
    assert_true_as_printed(solution)


def test_a_local_minimum_is_called_one():
    x = np.arange(1, 21) / 2
    solution = symreg.regress("y = a*sin(b*x)", x=x, y=(3 * np.sin(0.8 * x)).round(1), start="a=1, b=2.6")
    assert "minimum is only local" in solution.cautions[0]


@pytest.mark.parametrize("model", ["y = a*exp(b*x)", "y = a*x^b", "y = a/(1 + c*exp(-b*x))"])
def test_calendar_years(model):
    years, y = np.arange(1970, 2021, 10), [100, 131, 178, 236, 330, 420]
    shifted = years / 2000 if "^" in model else years - 2000
    assert float(symreg.regress(model, x=years, y=y)["b"]) == pytest.approx(
        float(symreg.regress(model, x=shifted, y=y)["b"]), rel=1e-12
    )


def test_names_that_python_and_sympy_own():
    solution = symreg.regress("E = lambda*`sqrt`/(k + `sqrt`)", data={"sqrt": RISE["x"], "E": RISE["y"]})
    plain = symreg.regress("y = a*x/(b + x)", **RISE)
    assert (solution["lambda"], solution["param_k"]) == (plain["a"], plain["b"])


@pytest.mark.parametrize("model", ["y = a*x^b", "y = a*atan(b*x/3) + log10(x + 1) + sqrt(abs(x - 0.5))/pi"])
@pytest.mark.parametrize("copies", ["equal", "too close for floats"])
def test_long_data_keep_every_digit(model, copies):
    # Seventy copies of each row have the same estimates, and seventy times the SSE.
    x, y = ([Fraction(each) for each in f"0 {RISE[key]} {last}".split()] for key, last in ("x5", "y4"))
    nudge, weights = Fraction(copies != "equal", 10**40), [1, 2, 1, 4, 1, 3, 2, 1]
    short = symreg.regress(model, x=x, y=y, weights=weights, at=2)
    long_x = [value * (1 + copy * nudge) for copy in range(70) for value in x]
    spread = [value + (-1) ** copy for copy in range(70) for value in y]
    start = {name: f"{float(short[name]):.3g}" for name in "ab"}
    long = symreg.regress(model, x=long_x, y=spread, weights=weights * 70, at=2, start=start)
    expected = [short["a"], short["b"], 70 * (short["SSE"] + sum(weights)), short["h0"] / 70]
    for key, value in zip(("a", "b", "SSE", "h0"), expected, strict=True):
        assert abs(long[key] / value - 1) < 1e-20


def test_a_long_perfect_fit():
    solution = symreg.regress("y = a*b^x", x=[0, 1, 2, 3] * 150, y=["0.3", "0.6", "1.2", "2.4"] * 150)
    assert [float(solution[key]) for key in ("a", "b", "SSE")] == [0.3, 2, 0]


def test_the_first_step_is_exact_where_it_can_be():
    # J has the rows (x/(2 + x), −6x/(2 + x)²), and the residuals are 0, 1 and 0.
    solution = symreg.regress("y = a*x/(b + x)", x="1 2 4", y="2 4 4", start="a=6, b=2", find="next_a")
    rows = Matrix([[Rational(x, 2 + x), Rational(-6 * x, (2 + x) ** 2)] for x in (1, 2, 4)])
    assert solution["next_a"] == 6 + rows.solve_least_squares(Matrix([0, 1, 0]))[0]
    assert "∂f/∂b = −ax/(b + x)²" in words(solution)


def test_the_residuals_are_not_called_e_beside_an_exponential():
    assert "residuals r = y − f" in words(symreg.regress("y = a*exp(b*x)", **RISE))


def test_an_alternative_alone_tests_each_parameter():
    assert "H₁: b > 0" in words(symreg.regress("y = a*x^b", **RISE, alternative="greater"))


def test_long_data():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 3000).round(3)
    y = (3 * np.exp(0.2 * x) + rng.normal(size=3000)).round(3)
    solution = symreg.regress("y = a*exp(b*x)", x=x, y=y)
    estimates, _ = by_scipy(FORMS["a*exp(b*x)"][0], x, y, (3, 0.2))
    assert [float(solution["a"]), float(solution["b"])] == pytest.approx(estimates, rel=1e-7)
    assert_true_as_printed(solution)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("y = a*exp(b*x)", {"start": "a=1, c=2"}, "no 'c'"),
        ("y = a*exp(b*x)", {"start": "a=1, b=900"}, "undefined or too large"),
        ("y = a*exp(b*x) + c", {"x": "1 2", "y": "3 4"}, "at least as many rows"),
        ("y = a*exp(b*x)*exp(exp(99))", {}, "too large"),
        ("y = a*sqrt(-x)^b", {}, "No starting values"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.regress(model, **{**RISE, **options})


def test_years_that_put_a_parameter_out_of_range_are_named_as_the_cause():
    data = {"x": "2001 2002 2003 2004 2005", "y": "20 31 44 70 98"}
    (caution,) = symreg.regress("y = a*exp(b*x)", **data).cautions
    assert "too small for floating point" in caution and "--code auto" in caution
    (_, rate), _ = by_scipy(FORMS["a*exp(b*x)"][0], np.arange(5), [20, 31, 44, 70, 98], (20, 0.4))
    assert float(symreg.regress("y = a*exp(b*x)", **data, code="auto")["b"]) == pytest.approx(rate)


def test_rounding_error_is_not_printed_as_a_sum_of_squares():
    assert "10⁻³" not in str(symreg.regress("y = a*exp(b*x)", x="1 2", y="2 3"))


def test_a_weighted_prediction_interval_says_what_weight_it_assumes():
    assert "taken to have weight 1" in words(symreg.regress("y = a*x^b", **RISE, weights="1/x", at=2))


def test_the_derivative_of_a_power_is_written_as_a_student_would():
    assert "∂f/∂b = axb^(x − 1)" in str(symreg.regress("y = a*b^x", **RISE))


def test_a_power_has_its_slope_where_the_base_is_zero():
    # At a = 1, b = 0 the rows of J are (1, 0), (0, 1) and (0, 0), and the residuals are 0, 3 and 7.
    solution = symreg.regress("y = a*b^x", x="0 1 2", y="1 3 7", start="a=1, b=0")
    assert [float(solution["step_a"]), float(solution["step_b"])] == pytest.approx([0, 3])
