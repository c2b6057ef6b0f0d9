import inspect
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import symreg

pytestmark = pytest.mark.filterwarnings("error")

DRAW = random.Random(3)
DATA = {name: [DRAW.randint(1, 60) / 4 for _ in range(9)] for name in ("x", "y", "w", "x1", "x2")}


def function(topic, key):
    return symreg.derive(topic).lambdify(key)


def test_the_slope_takes_its_own_names_or_sums_or_data():
    slope = function("simple", "b1")
    assert list(inspect.signature(slope).parameters) == ["Sxx", "Sxy"]
    assert slope(Sxy=2840, Sxx=568) == 5
    assert slope(x=[1, 2, 3], y=[2, 4, 9]) == 3.5
    assert slope(n=3, sum_x=6, sum_y=15, sum_xy=37, sum_x2=14) == 3.5
    assert slope(Sxy=[[2], [4]], Sxx=[1, 2]).tolist() == [[2, 1], [4, 2]]
    assert slope(x=[1, 2, 3], y=[[2, 4, 9], [3, 2, 1]]).tolist() == [3.5, -1]


def test_a_column_comes_back_along_the_last_axis():
    fitted = function("simple", "fitted")(x=[1, 2, 3], y=[[1, 3, 5], [3, 2, 1]])
    assert fitted.tolist() == [[1, 3, 5], [3, 2, 1]]
    assert function("prediction", "y_hat")(x=[1, 2, 3], y=[1, 3, 5], x0=[0, 10]).tolist() == [-1, 19]
    expected = function("expected", "expected")(row_total=[[10], [30]], column_total=[20, 12, 8], n=40)
    assert expected.tolist() == [[5, 3, 2], [15, 9, 6]]


@pytest.mark.parametrize(
    ("topic", "model", "options", "keys"),
    [
        ("simple", "y ~ x", {}, "b0 b1 r2 p_b1"),
        ("variances", "y ~ x", {}, "se_b0 se_b1"),
        ("anova", "y ~ x", {}, "SST SSR SSE"),
        ("prediction", "y ~ x", {"at": 3}, "y_hat se_mean se_pred"),
        ("f-t", "y ~ x", {}, "F"),
        ("two-lines", "y ~ x", {}, "b_xy r2"),
        ("origin", "y ~ 0 + x", {}, "b1 SSE"),
        ("weighted", "y ~ x", {"weights": "w"}, "b0 b1"),
        ("parabola", "y ~ x + I(x^2)", {}, "b0 b1 b2"),
        ("two-predictors", "y ~ x1 + x2", {}, "b0 b1 b2"),
        ("y = a*x + b/x", "y = a*x + b/x", {}, "a b"),
        ("y ~ x1 + log(x2)", "y ~ x1 + log(x2)", {}, "b0 b1 b2"),
    ],
)
def test_derived_functions_agree_with_the_solutions(topic, model, options, keys):
    solution = symreg.regress(model, data=DATA, **options)
    names = ["x1", "x2", "y"] if "x1" in model else ["x", "y", *["w"] * ("weights" in options)]
    given = {name: DATA[name] for name in names} | ({"x0": 3} if "at" in options else {})
    for key in keys.split():
        assert function(topic, key)(**given) == pytest.approx(float(solution.value(key)), rel=1e-12)


@pytest.mark.parametrize(
    ("topic", "model", "options"), [("origin", "y ~ 0 + x", {}), ("weighted", "y ~ x", {"weights": "w"})]
)
def test_derived_variances_give_the_solutions_standard_errors(topic, model, options):
    solution = symreg.regress(model, data=DATA, **options)
    columns = {name: DATA[name] for name in ("x", *options.values())}
    variance = function(topic, "var_b1")(sigma=float(solution.value("s")), **columns)
    assert variance == pytest.approx(float(solution.value("se_b1")) ** 2, rel=1e-12)


def test_x_near_a_billion():
    x, y = 10**9 + np.arange(10), np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3])
    slope = float(Fraction(45, 2) / Fraction(165, 2))
    assert function("simple", "Sxx")(x=x) == 82.5
    assert function("simple", "b1")(x=x, y=y) == pytest.approx(slope, rel=1e-14)
    assert function("simple", "b1")(x=x + 17 * 10**17, y=y) == slope
    weighted = np.polyfit(np.arange(10), y, 1, w=np.sqrt(y))[0]
    assert function("weighted", "b1")(x=x, y=y, w=y) == pytest.approx(weighted, rel=1e-13)
    sums = {"sum_x": x.sum(), "sum_x2": sum(int(each) ** 2 for each in x), "sum_y": y.sum(), "sum_xy": x @ y}
    assert function("simple", "b1")(n=10, **sums) == slope
    curvature = np.polyfit(np.arange(10), y, 2)[0]
    assert function("parabola", "b2")(x=x, y=y) == pytest.approx(curvature, rel=1e-12)
    assert function("y = a + bx + cx^2", "c")(x=x, y=y) == pytest.approx(curvature, rel=1e-12)


def test_large_counts_do_not_overflow():
    table = np.array([[3_000_000_000, 3_000_300_000], [4_000_500_000, 4_000_000_000]])
    cells = dict(zip("abcd", table.ravel(), strict=True))
    expected = stats.contingency.expected_freq(table.astype(float)).ravel()
    exact = symreg.independence(table.tolist(), test="g")
    assert function("shortcut", "chi2")(**cells) == pytest.approx(float(exact.value("chi2")), rel=1e-10)
    assert function("yates", "chi2_yates")(**cells) == pytest.approx(
        float(exact.value("chi2_yates")), rel=1e-10
    )
    for topic, key in (("pearson", "chi2"), ("g-test", "G")):
        value = function(topic, key)(observed=table.ravel(), expected=expected)
        assert value == pytest.approx(float(exact.value(key)), rel=1e-6)


def test_the_other_results():
    assert function("hypergeometric", "probability")(a=3, b=1, c=1, d=3) == pytest.approx(16 / 70)
    assert function("yates", "chi2_yates")(a=5, b=5, c=5, d=6) == 0
    assert function("g-test", "G")(observed=[0, 4], expected=[2, 2]) == pytest.approx(8 * np.log(2))
    assert function("spearman", "rho")(rank_x=[1, 2, 3, 4], rank_y=[2, 1, 3, 4]) == pytest.approx(0.8)
    assert function("variances", "cov_b0_b1")(sigma=2, x=[1, 2, 3]) == -4
    assert (function("df", "df")(rows=3, columns=4), function("df", "df")(k=5)) == (6, 4)


def test_what_has_no_value_is_nan():
    assert np.isnan(function("simple", "b1")(x=[0.1, 0.1, 0.1], y=[1, 2, 4]))
    assert np.isnan(function("simple", "b1")(Sxy=1, Sxx=0))
    values = function("parabola", "b2")(x=[[1, 1, 2], [1, 2, np.nan], [1, 2, 3]], y=[1, 4, 9])
    np.testing.assert_array_equal(values, [np.nan, np.nan, 1])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"Sxy": 1}, "takes Sxx, Sxy"),
        ({"Sxy": 1, "sxx": 2}, "no argument 'sxx'"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "same number of values"),
        ({"x": 1, "y": 2}, "same number of values"),
        ({"Sxy": [1, 2, 3], "Sxx": [1, 2]}, "broadcast"),
        ({"Sxy": "1", "Sxx": 2}, "real numbers"),
    ],
)
def test_bad_arguments_are_refused(given, message):
    with pytest.raises(symreg.InputError, match=message):
        function("simple", "b1")(**given)


def test_a_key_with_no_formula_is_refused():
    with pytest.raises(symreg.InputError, match="Its results are b0, b1"):
        function("simple", "slope")
