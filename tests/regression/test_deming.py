import numpy as np
import pytest

import symreg
from tests.readback import assert_true_as_printed


@pytest.mark.parametrize(("seed", "ratio"), [(0, 1), (1, 4), (2, 0.25), (3, 2.5)])
def test_is_the_principal_axis_of_the_rescaled_data(seed, ratio):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 20, 12).round(1)
    y = (rng.uniform(-2, 2) * x + rng.normal(5, 3, 12)).round(1)
    solution = symreg.regress(x=x, y=y, deming=ratio, at=4)
    across, up = np.linalg.eigh(np.cov(x, y / np.sqrt(ratio))).eigenvectors[:, -1]
    slope = up / across * np.sqrt(ratio)
    intercept = y.mean() - slope * x.mean()
    found = [float(solution[key]) for key in ("b1", "b0", "y_hat")]
    assert found == pytest.approx([slope, intercept, intercept + 4 * slope])
    assert_true_as_printed(solution)


def test_standard_errors_match_the_spread_in_simulation():
    rng = np.random.default_rng(0)
    true = rng.normal(10, 3, (2000, 400))
    x, y = true + rng.normal(0, 1, true.shape), 2 + 1.5 * true + rng.normal(0, 2, true.shape)
    axes = np.array([np.linalg.eigh(np.cov(a, b / 2)).eigenvectors[:, -1] for a, b in zip(x, y, strict=True)])
    slopes = 2 * axes[:, 1] / axes[:, 0]
    fits = [symreg.regress(x=x[i].round(3), y=y[i].round(3), deming=4) for i in range(8)]
    errors = [np.mean([float(fit.value(key)) for fit in fits]) for key in ("se_b1", "se_b0")]
    assert errors == pytest.approx([slopes.std(), (y.mean(1) - slopes * x.mean(1)).std()], rel=0.07)


def test_uncorrelated_data():
    level = symreg.regress(x="-3 0 3 0", y="0 1 0 -1", deming=1)
    upright = symreg.regress(x="-1 0 1 0", y="0 3 0 -3", deming=1)
    assert level["b1"] == 0
    assert "no tests or intervals" in " ".join(str(level).split())
    assert "vertical" in upright["b1"].reason


def test_a_perfect_fit_has_no_intervals():
    solution = symreg.regress(x="1 2 3", y="2 4 6", deming=3)
    assert solution["b1"] == 2
    assert "confidence interval" not in str(solution)


def test_the_ratio_is_positive():
    with pytest.raises(symreg.InputError, match="more than 0"):
        symreg.regress(x="1 2 3", y="1 3 2", deming=0)


def test_the_decision_is_that_of_the_coefficient_asked_about():
    solution = symreg.regress(x="1 2 3 4 5", y="2 3 7 8 12", deming=1, null="b0=0")
    assert solution.decision == {"reject": False, "based_on": "p_b0"}
