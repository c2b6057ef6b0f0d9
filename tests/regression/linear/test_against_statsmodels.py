"""Random well-conditioned models, short and long, against an independent implementation."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson, jarque_bera

import symreg
from tests.readback import assert_true_as_printed

# Each model, and the same with its columns in our order, as patsy writes it.
MODELS = {
    "y ~ a": "a",
    "y ~ 0 + a": "0 + a",
    "y ~ a + b": "a + b",
    "y ~ 0 + a + b + c": "0 + a + b + c",
    "y ~ a + I(a^2) + I(a^3)": "a + I(a**2) + I(a**3)",
    "y ~ log(a) + sqrt(b) + I(1/c)": "np.log(a) + np.sqrt(b) + I(1/c)",
    "y ~ a*b": "a*b",
    "y ~ g*a": "g + a + g:a",
    "y ~ 0 + g + g:a": "0 + g + g:a",
    "y ~ C(dose) + a + b + c + I(a*b) + I(b^2)": "C(dose) + a + b + c + I(a*b) + I(b**2)",
}


def sample(rows, seed):
    chance = np.random.default_rng(seed)
    frame = pd.DataFrame({name: chance.uniform(1, 9, rows).round(1) for name in "abc"})
    frame["g"] = chance.permutation(np.resize(["p", "q", "r"], rows))
    frame["dose"] = chance.permutation(np.resize([5, 10, 20], rows))
    frame["w"] = chance.integers(1, 6, rows)
    frame["y"] = (2 + frame.a - 0.4 * frame.b + (frame.g == "q") + chance.normal(size=rows)).round(2)
    return frame


def assert_values(solution, expected):
    found = {key: float(solution.value(key)) for key in expected}
    assert found == pytest.approx(expected, rel=1e-7, abs=1e-300)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("rows", "weighted"), [(18, False), (25, True), (450, False), (450, True)])
def test_fit_and_prediction(model, rows, weighted):
    frame = sample(rows, rows + len(model))
    peer = smf.wls(f"y ~ {MODELS[model]}", frame, weights=frame.w if weighted else 1.0).fit()
    point = {"a": 4.5, "b": 2, "c": 7, "g": "q", "dose": 10}
    used = {
        name: value for name, value in point.items() if name in model.replace("log", "").replace("sqrt", "")
    }
    solution = symreg.regress(frame, model, at=used, weights="w" if weighted else None, alpha=0.1)
    first, limits = int("0 +" in model), peer.conf_int(0.1).to_numpy()
    expected = {"SSE": peer.ssr, "df": peer.df_resid, "MSE": peer.mse_resid}
    if not model.startswith(
        "y ~ 0 + g"
    ):  # statsmodels centres where dummies add up to a constant; R does not
        expected |= {"r2": peer.rsquared, "r2_adj": peer.rsquared_adj, "F": peer.fvalue, "p_F": peer.f_pvalue}
    for place, values in enumerate(zip(peer.params, peer.bse, peer.pvalues, *limits.T, strict=True), first):
        keys = (pattern.format(place) for pattern in ("b{}", "se_b{}", "p_b{}", "ci_b{}_low", "ci_b{}_high"))
        expected |= zip(keys, values, strict=True)
    predicted = peer.get_prediction(pd.DataFrame([point]), weights=1.0).summary_frame(0.1).iloc[0]
    expected |= zip(
        ("y_hat", "se_mean", "mean_low", "mean_high", "pred_low", "pred_high"), predicted, strict=True
    )
    assert_values(solution, expected)
    assert_true_as_printed(solution)


@pytest.mark.parametrize("model", ["y ~ a", "y ~ a + b", "y ~ g*a", "y ~ a + I(a^2) + I(a^3)"])
@pytest.mark.parametrize("rows", [20, 120, 3000])
def test_diagnostics(model, rows):
    frame = sample(rows, rows)
    peer = smf.ols(f"y ~ {MODELS[model]}", frame).fit()
    influence, columns = peer.get_influence(), peer.model.exog
    solution = symreg.regress(frame, model, diagnostics=True)
    expected = {
        "durbin_watson": durbin_watson(peer.resid),
        "max_leverage": influence.hat_matrix_diag.max(),
        "max_cooks_d": influence.cooks_distance[0].max(),
        **dict(zip(("breusch_pagan", "p_bp"), het_breuschpagan(peer.resid, columns), strict=False)),
        **dict(zip(("jarque_bera", "p_jb", "skewness", "kurtosis"), jarque_bera(peer.resid), strict=True)),
        **{f"vif_b{j}": variance_inflation_factor(columns, j) for j in range(1, columns.shape[1])},
    }
    cells = frame.groupby([name for name in "abg" if name in model]).y
    if cells.ngroups < rows:
        expected["SSPE"] = pure = ((frame.y - cells.transform("mean")) ** 2).sum()
        lack = (peer.ssr - pure) / (cells.ngroups - columns.shape[1])
        expected["F_lof"] = lack / (pure / (rows - cells.ngroups))
    assert_values(solution, expected)
    assert_true_as_printed(solution)
    if rows == 20:
        assert list(map(float, solution["studentized"])) == pytest.approx(
            influence.resid_studentized_external
        )


@pytest.mark.parametrize("rows", [30, 500])
def test_weighted_diagnostics_are_those_of_the_rescaled_rows(rows):
    frame = sample(rows, 3)
    scaled = frame[["a", "b", "y"]].assign(one=1).mul(np.sqrt(frame.w), axis=0)
    peer = smf.ols("y ~ 0 + one + a + b", scaled).fit()
    expected = {
        "durbin_watson": durbin_watson(peer.resid),
        "jarque_bera": jarque_bera(peer.resid)[0],
        "max_cooks_d": peer.get_influence().cooks_distance[0].max(),
    }
    assert_values(symreg.regress(frame, "y ~ a + b", weights="w", diagnostics=True), expected)


@pytest.mark.parametrize(
    ("versus", "peer"), [("y ~ a", "a"), ("~ a + g", "a + g"), ("1", "1"), ("y ~ I(a + b)", "I(a + b)")]
)
def test_partial_f(versus, peer):
    frame = sample(24, 1)
    table = anova_lm(smf.ols(f"y ~ {peer}", frame).fit(), smf.ols("y ~ a + b + g", frame).fit())
    solution = symreg.regress(frame, "y ~ a + b + g", versus=versus)
    assert_values(solution, {"F_partial": table.F[1], "p_partial": table["Pr(>F)"][1]})
    assert solution.decision["based_on"] == "p_partial"
    assert_true_as_printed(solution)


def fit_of(frame, terms):
    return smf.ols(" + ".join(["y ~ 1", *terms]), frame).fit()


def chosen_by_refitting(frame, terms, method, alpha):
    def p(smaller, larger):
        return fit_of(frame, larger).compare_f_test(fit_of(frame, smaller))[1]

    kept = set(terms) if method == "backward" else set()
    while True:
        leaving = max(
            ((p(kept - {term}, kept), term) for term in kept if method != "forward"), default=(0, "")
        )
        if leaving[0] > alpha:
            kept.remove(leaving[1])
            continue
        outside = set(terms) - kept if method != "backward" else ()
        entering = min(((p(kept, kept | {term}), term) for term in outside), default=(1, ""))
        if entering[0] > alpha:
            return kept
        kept.add(entering[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "best"])
def test_selection(method, seed):
    frame, terms = sample(22, seed), ["a", "b", "c", "g"]
    # c stands in for a and b together, so it tends to enter first and leave later.
    frame["c"] = (frame.a - 0.4 * frame.b + 0.1 * frame.c).round(1)
    if method == "best":
        subsets = (each for size in range(5) for each in itertools.combinations(terms, size))
        peer = max((fit_of(frame, each) for each in subsets), key=lambda fit: fit.rsquared_adj)
    else:
        peer = fit_of(frame, chosen_by_refitting(frame, terms, method, 0.15))
    solution = symreg.regress(frame, "y ~ a + b + c + g", select=method, alpha=0.15)
    size = len(peer.params)
    mallows = peer.ssr / fit_of(frame, terms).mse_resid - 22 + 2 * size
    akaike = peer.aic - 22 * (1 + np.log(2 * np.pi))
    assert_values(solution, {"SSE": peer.ssr, "k": size - 1, "Cp": mallows, "AIC": akaike})
    assert any("too hopeful" in caution for caution in solution.cautions)
