from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import symreg
from symreg import InputError, Undefined, batch

pytestmark = pytest.mark.filterwarnings("error")


def assert_agrees(results, index, solution, rel=1e-11):
    for key in results.keys() - {"reject"}:
        exact = solution.value(key)
        expected = np.nan if isinstance(exact, Undefined) else float(exact)
        assert results[key][index] == pytest.approx(expected, rel=rel, abs=1e-13, nan_ok=True), key
    assert results["reject"][index] == bool(solution.decision and solution.decision["reject"])


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_lines_agree_with_scipy_and_the_exact_path(alternative):
    draw = np.random.default_rng(1)
    x, y = draw.normal(size=(2, 3, 1500, 15)).round(2)  # more than one block
    results = batch.regress(x, y, alpha="10%", alternative=alternative)
    peer = stats.linregress(x[:, -60:], y[:, -60:], alternative=alternative, axis=-1)
    np.testing.assert_allclose(results["se_b1"][:, -60:], peer.stderr, rtol=1e-10)
    np.testing.assert_array_equal(results["reject"][:, -60:], peer.pvalue <= 0.1)
    assert {values.shape for values in results.values()} == {(3, 1500)}
    assert_agrees(
        results, (1, 700), symreg.regress(x=x[1, 700], y=y[1, 700], alpha=0.1, alternative=alternative)
    )


@pytest.mark.parametrize("n", [7, 300])
@pytest.mark.parametrize("far", [10**9, 10**12])
def test_x_and_y_far_from_zero(n, far):
    draw = np.random.default_rng(n)
    x, y = far + draw.integers(0, 20, n), far + draw.integers(0, 20, (2, n))
    assert_agrees(batch.regress(x, y), 1, symreg.regress(x=x, y=y[1]))


def test_a_nearly_perfect_fit_keeps_its_error():
    x = np.arange(8)
    y = 10**6 * x + np.array([0, 1, 0, 0, -1, 0, 1, 0])
    assert_agrees(batch.regress(x, y), (), symreg.regress(x=x, y=y), rel=1e-7)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0.1, 0.1, 0.1], [1, 2, 4]),
        ([1, 2, 4], [0.7, 0.7, 0.7]),
        ([0.1, 0.2, 0.4], [1.3, 1.6, 2.2]),
        ([1, 3], [0.1, 0.8]),
    ],
)
def test_degenerate_lines_are_nan_where_the_exact_path_is_undefined(x, y):
    assert_agrees(batch.regress([x], [y]), 0, symreg.regress(x=x, y=y))


@pytest.mark.parametrize(
    "expected", [None, "2:1:1", "50% 25% 25%", [0.5, 0.3, 0.2], [50, 30, 20], [30, 20, 10]]
)
def test_gof_agrees_with_the_exact_path(expected):
    observed = np.random.default_rng(2).multinomial(60, [0.45, 0.3, 0.25], size=4)
    results = batch.gof(observed, expected)
    for index, counts in enumerate(observed):
        assert_agrees(results, index, symreg.gof(counts, expected=expected, test="pearson"))


def test_gof_on_large_counts():
    observed = np.random.default_rng(5).multinomial(16 * 10**9, np.array([9, 3, 3, 1]) / 16, size=3)
    assert_agrees(batch.gof(observed, "9:3:3:1"), 2, symreg.gof(observed[2], expected="9:3:3:1"), rel=1e-9)


def test_gof_with_expected_counts_for_each_problem():
    draw = np.random.default_rng(3)
    observed = draw.integers(5, 40, (9000, 5))
    expected = draw.dirichlet([30] * 5, 9000) * observed.sum(axis=1, keepdims=True)
    results, peer = batch.gof(observed, expected, estimated=1), stats.chisquare(observed, expected, 1, axis=1)
    np.testing.assert_allclose(results["chi2"], peer.statistic, rtol=1e-10)
    np.testing.assert_array_equal(results["reject"], peer.pvalue <= 0.05)


@pytest.mark.parametrize("shape", [(2, 2), (3, 4), (9, 9)])
@pytest.mark.parametrize(("low", "high"), [(20, 60), (4 * 10**9, 4 * 10**9 + 10**5)])
def test_tables_agree_with_the_exact_path(shape, low, high):
    tables = np.random.default_rng(4).integers(low, high, (2, 300, *shape))
    solution = symreg.independence(tables[1, 299].tolist(), test="pearson")
    assert_agrees(batch.independence(tables), (1, 299), solution, rel=1e-9)


def test_empty_samples_and_margins_are_nan():
    results = batch.independence([[[0, 0], [3, 4]], [[0, 5], [5, 0]]])
    np.testing.assert_array_equal(results["chi2"], [np.nan, 10])
    assert results["reject"].tolist() == [False, True]
    assert np.isnan(batch.gof([0, 0, 0])["chi2"])
    assert batch.regress(np.empty((0, 5)), np.empty((0, 5)))["b1"].shape == (0,)


def test_any_numeric_type():
    assert batch.regress([Fraction(1, 2), 1, 2], np.array([1, 2, 4], dtype=np.uint8))["b1"] == pytest.approx(
        2
    )
    assert batch.gof(np.array([200, 100], dtype=np.uint8))["chi2"] == pytest.approx(100 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: batch.regress([1, 2, 3], [1, 2]), r"x has shape \(3,\) and y has shape \(2,\)"),
        (lambda: batch.regress([1], [1]), "2 or more values"),
        (lambda: batch.regress(np.ones((2, 3)), np.ones((4, 3))), "leading axes"),
        (lambda: batch.regress([1, 2, 3], [[1, 2, 3], [1, np.nan, 3]]), r"y\[1, 1\] is nan"),
        (lambda: batch.regress([1, 2, np.inf], [1, 2, 3]), r"x\[2\] is inf"),
        (lambda: batch.regress([1, 2, 1e200], [1, 2, 3]), "smaller than"),
        (lambda: batch.regress([1e90, 2e90, 4e90], [1e90, 3e90, 4e90]), "smaller than"),
        (lambda: batch.regress([1e-170, 2e-170, 4e-170], [1, 2, 3]), "x varies by less than"),
        (lambda: batch.regress([1, 2, 10**400], [1, 2, 3]), "too large"),
        (lambda: batch.regress([[1, 2], [1]], [1, 2]), "same size"),
        (lambda: batch.regress("1 2 3", [1, 2, 3]), "real numbers"),
        (lambda: batch.regress([1, None, 3], [1, 2, 3]), "real numbers"),
        (lambda: batch.regress(np.ma.masked_equal([1, 2, 3], 2), [1, 2, 3]), "masked"),
        (lambda: batch.regress([1, 2], [1, 2], alpha=5), "alpha"),
        (lambda: batch.regress([1, 2], [1, 2], alternative="up"), "two-sided"),
        (lambda: batch.gof([[1, 2], [3, -4]]), r"observed\[1, 1\] is -4"),
        (lambda: batch.regress(17 * 10**17 + np.arange(3), [1, 2, 4]), "Subtract an origin"),
        (lambda: batch.independence([[1e200, 1e200], [3e200, 1e199]]), "total more than"),
        (lambda: batch.gof([1.5, 2]), "whole numbers"),
        (lambda: batch.gof([5, 5], [1, 0]), "above 0"),
        (lambda: batch.gof([[5, 5], [9, 9]], [4, 6]), r"total 10, but the observed counts at \[1\] total 18"),
        (lambda: batch.gof([5, 5, 5], estimated=2), "estimated"),
        (lambda: batch.gof(5), "2 or more values"),
        (lambda: batch.independence([1, 2]), "2 rows and 2 columns"),
        (lambda: batch.independence([[1, 2], [3, np.inf]]), "whole numbers"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
