import numpy as np
import pytest
import statsmodels.api as sm

import symreg
from tests.readback import assert_true_as_printed


@pytest.mark.parametrize("size", [3, 4, 6])
def test_agrees_with_regression(size):
    rng = np.random.default_rng(size)
    data = (rng.normal(size=(14, size)) @ rng.normal(size=(size, size))).round(1)
    solution = symreg.correlate(data={f"v{j}": data[:, j] for j in range(size)})
    fit = sm.OLS(data[:, 0], sm.add_constant(data[:, 1:])).fit()
    precision, others = np.linalg.inv(np.cov(data.T)), "".join(map(str, range(2, size + 1)))
    found = [float(solution[key]) for key in (f"R1.{others}", "F", "p_F")]
    assert found == pytest.approx([np.sqrt(fit.rsquared), fit.fvalue, fit.f_pvalue])
    for j, digit in enumerate(others, 1):
        key = f"r1{digit}.{others.replace(digit, '')}"
        partial = -precision[0, j] / np.sqrt(precision[0, 0] * precision[j, j])
        found = [float(solution[prefix + key]) for prefix in ("", "t_", "p_")]
        assert found == pytest.approx([partial, fit.tvalues[j], fit.pvalues[j]])
    assert_true_as_printed(solution)


def test_the_response_is_variable_1():
    data = {"a": [1, 2, 3, 4, 6], "b": [2, 1, 5, 3, 3], "y": [3, 4, 9, 7, 8]}
    solution = symreg.correlate("y ~ b + a", data=data)
    assert float(solution["r12"]) == pytest.approx(np.corrcoef(data["y"], data["b"])[0, 1])


def test_a_variable_that_another_fixes():
    solution = symreg.correlate(data={"p": [3, 4, 9, 7, 8], "q": [1, 2, 3, 4, 6], "u": [3, 5, 7, 9, 13]})
    assert solution["r23"] == 1
    assert isinstance(solution["r12.3"], symreg.Undefined)
    assert "fixed exactly" in " ".join(str(solution).split())


def test_too_many_variables():
    with pytest.raises(symreg.InputError, match="at most 9"):
        symreg.correlate(data={f"v{j}": [1, j, 4] for j in range(10)})


def test_a_response_fixed_by_some_of_the_others_has_a_perfect_multiple_correlation():
    a, b = np.array([2, 1, 5, 3, 6, 5, 1]), np.array([1, 2, 1, 6, 2, 7, 1])
    solution = symreg.correlate(data={"y": a + b, "a": a, "b": b, "c": [6, 3, 1, 9, 8, 2, 2]})
    assert solution["R1.234"] == solution["r2"] == 1
    assert "y is fixed exactly by a and b" in str(solution)
    assert_true_as_printed(solution)
