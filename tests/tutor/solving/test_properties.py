"""Random subsets of a random data set's quantities: every value that is reported must be the true one."""

import random
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import symreg
from tests.readback import check_line

COUNTS = ("n", "k", "df", "df_total")


def true_values(chance, predictors):
    """Every quantity, from statsmodels and numpy."""
    n = chance.randint(predictors + 4, 30)
    xs = np.array([[chance.randint(-20, 60) / 2 for _ in range(predictors)] for _ in range(n)])
    y = xs @ [chance.uniform(-2, 2) for _ in range(predictors)] + [chance.gauss(15, 12) for _ in range(n)]
    fit = sm.OLS(y, sm.add_constant(xs)).fit()
    true = {
        "n": n, "k": predictors, "df": n - predictors - 1, "df_total": n - 1,
        "sum_y": y.sum(), "sum_y2": y @ y, "mean_y": y.mean(), "Syy": fit.centered_tss,
        "var_y": y.var(ddof=1), "sd_y": y.std(ddof=1), "SST": fit.centered_tss, "SSR": fit.ess, "SSE": fit.ssr,
        "MSR": fit.mse_model, "MSE": fit.mse_resid, "s": fit.mse_resid**0.5, "r2": fit.rsquared,
        "r2_adj": fit.rsquared_adj, "F": fit.fvalue, "p_F": fit.f_pvalue, "r": fit.rsquared**0.5,
    }  # fmt: skip
    for j, (low, high) in enumerate(fit.conf_int()):
        true |= {f"b{j}": fit.params[j], f"se_b{j}": fit.bse[j], f"t_b{j}": fit.tvalues[j]}
        true |= {f"p_b{j}": fit.pvalues[j], f"ci_b{j}_low": low, f"ci_b{j}_high": high}
    if predictors == 1:
        x = xs[:, 0]
        covariance, (b_xy, a_xy) = np.cov(x, y), np.polyfit(y, x, 1)
        true |= {
            "sum_x": x.sum(), "sum_x2": x @ x, "sum_xy": x @ y, "mean_x": x.mean(), "var_x": covariance[0, 0],
            "sd_x": x.std(ddof=1), "cov_xy": covariance[0, 1], "Sxx": covariance[0, 0] * (n - 1),
            "Sxy": covariance[0, 1] * (n - 1), "r": np.corrcoef(x, y)[0, 1], "b_xy": b_xy, "a_xy": a_xy,
            "t_r": fit.tvalues[1], "p": fit.pvalues[1],
        }  # fmt: skip
    return true


def subset(chance, true):
    keys = chance.sample([key for key in true if key != "p"], chance.randint(2, 9))
    # Where only b1 or r is named, one predictor is assumed unless the question says otherwise.
    return keys if true["k"] == 1 else [*{*keys, "k"}]


def typed(key, value, digits):
    return str(value) if key in COUNTS else f"{value:.{digits - 1}e}"


def reported(solution):
    record = solution.to_dict()
    for section in record["sections"]:
        for block in section["blocks"]:
            if block["kind"] == "equation":
                check_line(block["text"])
    return {key: float(value["decimal"]) for key, value in record["values"].items() if value["decimal"]}


@pytest.mark.parametrize("predictors", [1, 3])
@pytest.mark.parametrize("seed", range(30))
def test_precise_givens_give_the_true_values(seed, predictors):
    chance = random.Random(seed)
    true = true_values(chance, predictors)
    givens = {key: typed(key, true[key], 17) for key in sorted(subset(chance, true))}
    for key, value in reported(symreg.solve(**givens)).items():
        assert value == pytest.approx(true.get(key, value), rel=1e-6, abs=1e-9), (key, givens)


@pytest.mark.parametrize("predictors", [1, 3])
@pytest.mark.parametrize("seed", range(100, 125))
def test_rounded_givens_are_accepted_and_give_nearly_the_true_values(seed, predictors):
    chance = random.Random(seed)
    true = true_values(chance, predictors)
    keys = sorted(subset(chance, true))
    reported(symreg.solve(**{key: typed(key, true[key], 3) for key in keys}))
    givens = {key: typed(key, true[key], 7) for key in keys}
    for key, value in reported(symreg.solve(**givens)).items():
        assert value == pytest.approx(true.get(key, value), rel=1e-2, abs=1e-4), (key, givens)


@pytest.mark.parametrize("seed", range(15))
def test_exact_givens_give_exact_values(seed):
    chance = random.Random(seed)
    pairs = [(Fraction(chance.randint(0, 9) + i), Fraction(chance.randint(0, 30))) for i in range(8)]
    mean_x, mean_y = (sum(each) / 8 for each in zip(*pairs, strict=True))
    sxx, syy = sum((x - mean_x) ** 2 for x, _ in pairs), sum((y - mean_y) ** 2 for _, y in pairs)
    slope = sum((x - mean_x) * (y - mean_y) for x, y in pairs) / sxx
    error = sum((y - mean_y - slope * (x - mean_x)) ** 2 for x, y in pairs)
    true = {
        "n": 8, "mean_x": mean_x, "mean_y": mean_y, "Sxx": sxx, "var_y": syy / 7, "b1": slope,
        "b0": mean_y - slope * mean_x, "SSE": error, "r2": 1 - error / syy, "F": 6 * (syy - error) / error,
        "sum_xy": sum(x * y for x, y in pairs), "sum_x2": sum(x * x for x, _ in pairs),
    }  # fmt: skip
    values = symreg.solve(k=1, **{key: true[key] for key in chance.sample(sorted(true), 6)}).to_dict()[
        "values"
    ]
    found = {key: values[key]["exact"] for key in true if values.get(key, {}).get("decimal")}
    assert found == {key: str(true[key]) for key in found}
    assert len(found) >= 6
