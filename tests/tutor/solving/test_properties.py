"""Random subsets of a random data set's quantities: every value that is reported must be the true one."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import symreg
from tests.readback import calculate, check_line

COUNTS = {"n", "k", "df", "df_total", "levels", "df_pe", "df_lof", "k_reduced", "df_reduced", "df_extra"}
# They are reported, but a question does not give them under these names.
NEVER_GIVEN = {"p", "t_critical", "F_critical", "critical_lof", "critical_partial"}
ANOVA = ("n", "k", "df", "df_total", "SST", "SSR", "SSE", "MSR", "MSE", "F", "r2", "r2_adj", "s")
SUMMARIES = (
    "sum_x sum_y sum_x2 sum_y2 sum_xy mean_x mean_y Sxx Syy Sxy var_x var_y sd_x sd_y cov_xy r b0 b1 b_xy"
)


def data(chance, predictors):
    """The first two rows share their x's, so that there is pure error."""
    n = chance.randint(predictors + 6, 30)
    xs = np.array([[chance.randint(-20, 60) / 2 for _ in range(predictors)] for _ in range(n)])
    xs[1] = xs[0]
    noise = [chance.gauss(15, 12) for _ in range(n)]
    return xs, xs @ [chance.uniform(-2, 2) for _ in range(predictors)] + noise


def of_any_model(xs, y, ddof):
    (n, k), fit = xs.shape, sm.OLS(y, sm.add_constant(xs)).fit()
    true = {
        "n": n, "k": k, "df": n - k - 1, "df_total": n - 1,
        "sum_y": y.sum(), "sum_y2": y @ y, "mean_y": y.mean(), "Syy": fit.centered_tss,
        "var_y": y.var(ddof=ddof), "sd_y": y.std(ddof=ddof), "SST": fit.centered_tss, "SSR": fit.ess,
        "SSE": fit.ssr, "MSR": fit.mse_model, "MSE": fit.mse_resid, "s": fit.mse_resid**0.5, "r2": fit.rsquared,
        "r2_adj": fit.rsquared_adj, "F": fit.fvalue, "p_F": fit.f_pvalue, "r": fit.rsquared**0.5,
        "t_critical": stats.t.isf(0.025, n - k - 1), "F_critical": stats.f.isf(0.05, k, n - k - 1),
    }  # fmt: skip
    for j, (low, high) in enumerate(fit.conf_int()):
        true |= {f"b{j}": fit.params[j], f"se_b{j}": fit.bse[j], f"t_b{j}": fit.tvalues[j]}
        true |= {f"p_b{j}": fit.pvalues[j], f"ci_b{j}_low": low, f"ci_b{j}_high": high}
    return true, fit


def of_a_line(x, y, ddof, fit):
    n, r = len(x), stats.pearsonr(x, y)
    covariance, (b_xy, a_xy) = np.cov(x, y, ddof=ddof), np.polyfit(y, x, 1)
    return {
        "sum_x": x.sum(), "sum_x2": x @ x, "sum_xy": x @ y, "mean_x": x.mean(), "var_x": covariance[0, 0],
        "sd_x": x.std(ddof=ddof), "cov_xy": covariance[0, 1], "Sxx": covariance[0, 0] * (n - ddof),
        "Sxy": covariance[0, 1] * (n - ddof), "r": r.statistic, "b_xy": b_xy, "a_xy": a_xy,
        "t_r": fit.tvalues[1], "p": r.pvalue, "probable_error": 0.6745 * (1 - fit.rsquared) / n**0.5,
        "r_critical": stats.beta.isf(0.05, 0.5, n / 2 - 1) ** 0.5,
    }  # fmt: skip


def of_lack_of_fit(xs, y, fit):
    rows, level = np.unique(xs, axis=0, return_inverse=True)
    means = sm.OLS(y, np.eye(len(rows))[level.ravel()]).fit()
    f, p, df = means.compare_f_test(fit)
    return {
        "levels": len(rows), "SSPE": means.ssr, "SSLF": fit.ssr - means.ssr, "df_pe": round(means.df_resid),
        "df_lof": round(df), "MSPE": means.mse_resid, "MSLF": (fit.ssr - means.ssr) / df, "F_lof": f, "p_lof": p,
        "critical_lof": stats.f.isf(0.05, df, means.df_resid),
    }  # fmt: skip


def of_a_smaller_model(xs, y, fit):
    small = sm.OLS(y, sm.add_constant(xs[:, :1])).fit()
    f, p, df = fit.compare_f_test(small)
    return {
        "k_reduced": 1, "SSE_reduced": small.ssr, "SSR_reduced": small.ess, "r2_reduced": small.rsquared,
        "df_reduced": len(y) - 2, "df_extra": round(df), "SS_extra": small.ssr - fit.ssr, "F_partial": f,
        "p_partial": p, "critical_partial": stats.f.isf(0.05, df, fit.df_resid),
    }  # fmt: skip


def of_a_prediction(fit, at):
    row = fit.get_prediction([1, at]).summary_frame().iloc[0]
    names = ("y_hat", "se_mean", "mean_low", "mean_high", "pred_low", "pred_high")
    return dict(zip(names, row, strict=True)) | {"se_pred": (fit.mse_resid + row["mean_se"] ** 2) ** 0.5}


def question(seed, predictors, divisor, with_n):
    """The true values, from statsmodels, scipy and numpy; the keys to give; and the options."""
    chance, ddof = random.Random(f"{seed} {predictors} {divisor} {with_n}"), int(divisor != "n")
    xs, y = data(chance, predictors)
    (true, fit), options = of_any_model(xs, y, ddof), {"divisor": divisor}
    pools = [ANOVA]
    if predictors == 1:
        true |= of_a_line(xs[:, 0], y, ddof, fit)
        pools += [SUMMARIES.split()] * 2
        if chance.random() < 0.3:
            options["at"] = chance.randint(0, 20)
            true |= of_a_prediction(fit, options["at"])
    pools += [list(true)] * 2
    further = of_lack_of_fit(xs, y, fit) | (of_a_smaller_model(xs, y, fit) if predictors > 1 else {})
    pool = [key for key in chance.choice([*pools, [*ANOVA, *further]]) if key not in NEVER_GIVEN]
    keys = {*chance.sample(pool, chance.randint(2, 9))} - {"n"} | ({"n"} if with_n else set())
    # A solution that has to assume k says so. Here the question gives it instead.
    if (predictors > 1 and any(key == "r" or re.search(r"b\d", key) for key in keys)) or keys <= {"n", "df"}:
        keys.add("k")
    return true | further, sorted(keys), options


def solved(true, keys, options, digits):
    givens = {key: str(true[key]) if key in COUNTS else f"{true[key]:.{digits - 1}e}" for key in keys}
    return symreg.solve(**givens, **options)


def reported(solution):
    """The values, once every printed line has been read back."""
    record = solution.to_dict()
    for block in (block for section in record["sections"] for block in section["blocks"]):
        if block["kind"] == "equation":
            check_line(block["text"])
    return {key: float(value["decimal"]) for key, value in record["values"].items() if value["decimal"]}


def kinds(seeds):
    """Two questions in three are about a line, which has the most formulas."""
    cases = [(s, 1 if s % 3 else 3, d, n) for s in seeds for d in ("n-1", "n") for n in (True, False)]
    return pytest.mark.parametrize("case", cases, ids=str)


@kinds(range(36))
def test_precise_givens_give_the_true_values(case):
    true, keys, options = question(*case)
    solution = solved(true, keys, options, 17)
    for key, value in reported(solution).items():
        assert value == pytest.approx(true[key], rel=1e-6, abs=1e-9), (key, keys)
    for key in true.keys() & solution.answer.places.keys():
        open_choice = re.fullmatch(r"it is (.*), and nothing.*", getattr(solution.value(key), "reason", ""))
        if open_choice and "if it has" not in open_choice[1]:
            shown = [calculate(each)[0] for each in open_choice[1].split(" or ")]
            assert true[key] in [pytest.approx(float(each), rel=1e-3) for each in shown], (key, keys)


@kinds(range(100, 109))
def test_rounded_givens_are_accepted_and_give_nearly_the_true_values(case):
    true, keys, options = question(*case)
    coarse = solved(true, keys, options, 3)
    reported(coarse)
    assert not any("cannot come from" in each or "No data" in each for each in coarse.cautions)
    for key, value in reported(solved(true, keys, options, 8)).items():
        assert value == pytest.approx(true[key], rel=1e-2, abs=1e-4), (key, keys)


@kinds(range(200, 209))
def test_a_given_that_is_said_to_be_enough_is_enough(case):
    true, keys, options = question(*case)
    solution = solved(true, keys, options, 17)
    reasons = {key: getattr(solution.value(key), "reason", "") for key in true if key in solution}
    advice = {key: re.search("needed, and (.*) would", reason) for key, reason in reasons.items()}
    advised = [(key, other) for key, said in advice.items() if said for other in re.split(", | or ", said[1])]
    for key, other in random.Random(0).sample(advised, min(2, len(advised))):
        assume = ["k"] * (true["k"] > 1 and bool(re.search(r"^r$|b\d", other)))
        value = solved(true, [*keys, other, *assume], options, 17).value(key)
        assert float(value) == pytest.approx(true[key], rel=1e-6, abs=1e-9), (key, other, keys)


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
    givens = {key: true[key] for key in chance.sample(sorted(true), 6)}
    values = symreg.solve(k=1, **givens).to_dict()["values"]
    found = {key: values[key]["exact"] for key in true if values.get(key, {}).get("decimal")}
    assert found == {key: str(true[key]) for key in found}
    assert len(found) >= 6
