import numpy as np
import pytest
import statsmodels.api as sm

import symreg

X, Y = [1, 2, 3, 4, 5], [3, 7, 5, 11, 14]


def said(*arguments, **options):
    return " ".join(str(symreg.regress(*arguments, **options)).split())


def test_too_few_rows_for_an_outlier_is_not_called_no_outlier():
    text = said(x=X, y=[1, 2, 90, 4, 5.1], diagnostics=True)
    assert "with df = 3 none can pass" in text
    assert "No row has a standardized" not in text


def test_every_flagged_row_is_named_though_the_table_is_cut():
    random = np.random.default_rng(3)
    x, y = random.exponential(size=(2, 90)).round(2)
    rows = [
        str(row + 1)
        for row in np.flatnonzero(
            sm.OLS(y, sm.add_constant(x)).fit().get_influence().hat_matrix_diag > 4 / 90
        )
    ]
    assert len(rows) > 4
    assert f"Rows {', '.join(rows[:-1])} and {rows[-1]} have a leverage" in said(x=x, y=y, diagnostics=True)


def test_a_d_that_the_tables_reject_is_not_called_no_sign():
    # 4 − d = 0.776, and d_L is 0.879 for 10 rows at 5%.
    text = said(x="2 6 8 8 12 16 20 20 22 26", y="58 105 88 118 117 137 157 169 149 202", diagnostics=True)
    assert "weak sign of negative autocorrelation" in text


def test_a_term_inside_an_interaction_is_not_said_to_be_useless():
    data = {"u": [-2, -1, 1, 2] * 2, "g": list("aaaabbbb"), "y": [1, 0, 0, 1, -20, -11, 10, 21]}
    assert "u helps to predict" not in said("y ~ u*g", data)


def test_a_falling_line_is_written_in_x():
    text = said("y = a - b*x", x=X, y=Y[::-1])
    assert "ŷ = 15.8 − 2.6x" in text
    assert "For each increase of 1 in x, the predicted value of y falls by 2.6" in text


def test_an_inequality_in_the_null_points_to_the_alternative():
    with pytest.raises(symreg.InputError, match="--alternative"):
        symreg.regress(x=X, y=Y, null="b1>1")


def test_the_row_with_no_logarithm_is_named_in_a_long_column():
    x = np.arange(1.0, 5001)
    x[4321] = 0
    with pytest.raises(symreg.InputError, match="in row 4322"):
        symreg.regress("y ~ log(x)", x=x, y=x)


def test_repeats_in_a_long_column_are_found_exactly():
    x = np.append(1, np.arange(1, 500) * 1e-20)
    assert isinstance(symreg.regress(x=x, y=np.arange(500) % 7, diagnostics=True)["SSPE"], symreg.Undefined)


def test_long_weighted_diagnostics_agree_with_statsmodels():
    x, noise, w = np.random.default_rng(0).uniform(1, 9, (3, 3000))
    solution = symreg.regress(x=x, y=x + noise, weights=w, diagnostics=True)
    errors = sm.WLS(x + noise, sm.add_constant(x), w).fit().wresid
    assert float(solution["durbin_watson"]) == pytest.approx(sm.stats.durbin_watson(errors), rel=1e-10)
    assert float(solution["jarque_bera"]) == pytest.approx(sm.stats.jarque_bera(errors)[0], rel=1e-10)
    assert float(solution["breusch_pagan"]) == pytest.approx(
        sm.stats.het_breuschpagan(errors, sm.add_constant(x))[0], rel=1e-8
    )


def test_a_column_left_out_for_want_of_a_model_is_named():
    data = {"x": X, "y": Y, "x2": [3, 5, 4, 9, 9]}
    assert "the fit leaves out x2" in said(data=data)
    assert "leaves out" not in said("y ~ x", data) + said(data=data, weights="x2")


def test_periods_in_words_cannot_be_centred():
    with pytest.raises(symreg.InputError, match="first year of each period"):
        symreg.regress(x="2015-16 2016-17 2017-18", y="3 7 5", code="auto")


@pytest.mark.parametrize("rows", [300, 3000])
def test_dependent_transforms_and_perfect_fits_are_seen_at_any_length(rows):
    x = np.random.default_rng(0).uniform(1, 90, rows).round(4)
    data = {"x": x, "y": np.sin(x), "square": (x * x).round(8)}
    assert symreg.regress("y ~ log(x) + log10(x) + log(3*x^2)", data)["rank"] == 2
    assert symreg.regress("y ~ sqrt(x) + sqrt(2*x) + I(1/x) + I(1/(3*x))", data)["rank"] == 3
    assert not symreg.regress("log(square) ~ log(x)", data)["SSE"]


def test_selection_says_that_an_interaction_keeps_its_parts():
    data = {"u": [-2, -1, 1, 2] * 2, "g": list("aaaabbbb"), "y": [1, 0, 0, 1, -20, -11, 10, 21]}
    assert "keep the parts of each interaction" in said("y ~ u*g", data, select="best")
    assert "interaction" not in said("y ~ u + g", data, select="best")


@pytest.mark.parametrize("model", [None, "y = a*x + b/x"])
@pytest.mark.parametrize(
    ("key", "option"),
    [
        ("durbin_watson", "--diagnostics"),
        ("Durbin-Watson", "--diagnostics"),
        ("pred_low", "--at"),
        ("x_hat", "--both-lines"),
        ("F_partial", "--versus"),
        ("AIC", "--select"),
        ("b0_decoded", "--code"),
    ],
)
def test_a_key_that_needs_an_option_names_it(model, key, option):
    with pytest.raises(symreg.InputError, match=f"{key} needs {option}"):
        symreg.regress(model, x=X, y=Y, find=key)


def test_y_hat_with_no_point_is_the_fitted_values():
    assert "To predict at a new point, give --at" in said(x=X, y=Y, find="y_hat")
    assert not symreg.regress(x=X, y=Y, check="y_hat=2.8 5.4 8 10.6 13.2").has_error
