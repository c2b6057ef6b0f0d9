"""Models whose answers are known by hand, and the awkward cases."""

import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from sympy import Rational

import symreg
from symreg.core.errors import Undefined
from tests.readback import assert_true_as_printed

X, Y = [1, 2, 3, 4, 5], [3, 7, 5, 11, 14]
SHIFTS = {
    "day": [1, 1, 1, 0, 0, 0],
    "night": [0, 0, 0, 1, 1, 1],
    "t": [1, 2, 4, 1, 3, 4],
    "y": [9, 12, 16, 8, 15, 15],
}
GROUPS = {"x": [1, 2, 3, 1, 2, 3], "g": list("aaabbb"), "y": [3, 5, 7, 9, 8, 7]}


def words(solution):
    return " ".join(solution.render("text").split())


def test_the_frame_may_come_before_or_after_the_model():
    data = {"x": X, "y": Y}
    for solution in (symreg.regress(data, "y ~ x"), symreg.regress("y ~ x", data), symreg.regress(data)):
        assert solution["b1"] == Rational(13, 5)


def test_an_equation_keeps_its_own_letters():
    solution = symreg.regress("y = a*x + k/x", x=[1, 2, 4], y=[10, 8, 10])
    assert (solution["a"], solution["param_k"], solution["SSE"]) == (2, 8, 0)
    assert "∂SSE/∂a" in words(solution)


def test_a_part_with_no_parameter_is_not_fitted_but_is_predicted():
    solution = symreg.regress("y = x + a - c*x^2", x=[0, 1, 2, 3], y=[5, 4, -1, -10], at=4)
    assert (solution["a"], solution["c"], solution["y_hat"]) == (5, 2, -23)


def test_dependent_columns_are_named_and_the_rest_is_still_estimated():
    solution = symreg.regress("y ~ day + night + t", SHIFTS, at="1 0 3")
    smaller = symreg.regress("y ~ day + t", SHIFTS, at="1 3")
    assert "night = 1 − day" in solution.cautions[0]
    assert all(isinstance(solution[key], Undefined) for key in ("b0", "b1", "b2", "se_b1", "p_b2", "vif_b1"))
    assert [solution[key] for key in ("b3", "se_b3")] == [smaller[key] for key in ("b2", "se_b2")]
    assert all(solution[key] == smaller[key] for key in ("rank", "df", "SSE", "F", "y_hat", "se_pred"))
    assert isinstance(symreg.regress("y ~ day + night + t", SHIFTS, at="1 1 3")["y_hat"], Undefined)
    assert_true_as_printed(solution)


def test_the_shortest_solution_is_the_pseudo_inverse():
    columns = np.column_stack([np.ones(6), *(SHIFTS[name] for name in ("day", "night", "t"))])
    sections = symreg.regress("y ~ day + night + t", SHIFTS, digits=12).to_dict()["sections"]
    matrices = (
        block["parts"] for section in sections for block in section["blocks"] if block["kind"] == "matrix"
    )
    (grid,) = (parts[-1] for parts in matrices if "shortest" in parts[0])
    assert [float(entry) for (entry,) in grid] == pytest.approx(np.linalg.pinv(columns) @ SHIFTS["y"])


def test_a_dependency_is_found_through_logarithms():
    assert symreg.regress("y ~ log(x) + log(3*x)", x=X, y=Y)["rank"] == 2


def test_as_many_rows_as_coefficients_and_fewer():
    exactly = symreg.regress(x=[0, 1, 2], y=[1, 0, 3], degree=2)
    assert [exactly[key] for key in ("b0", "b1", "b2", "SSE", "df")] == [1, -3, 2, 0, 0]
    assert isinstance(exactly["se_b1"], Undefined)
    fewer = symreg.regress(x=[0, 1], y=[1, 0], degree=2)
    assert (fewer["b0"], fewer["rank"]) == (1, 2)
    assert "fewer rows" in fewer.cautions[0]


def test_each_group_gets_its_line():
    page = words(symreg.regress("y ~ x*g", GROUPS))
    assert "= 1 + 2x (g = a)" in page
    assert "= 10 − x (g = b)" in page


def test_several_responses_are_fitted_to_the_same_rows():
    solution = symreg.regress("y + z ~ x", {"x": [*X, 6], "y": [*Y, 0], "z": [2, 4, 6, 8, 10, None]}, at=7)
    assert [solution[key] for key in ("b1[y]", "b1[z]", "n[y]", "y_hat[z]")] == [Rational(13, 5), 2, 5, 14]
    assert "Response: y" not in words(symreg.regress("y + t ~ day", SHIFTS, find="b1[t]"))


def test_a_zero_weight_drops_the_row_and_whole_weights_repeat_it():
    weighted = symreg.regress(x=X, y=Y, weights=[1, 2, 0, 1, 1])
    repeated = symreg.regress(x=[1, 2, 2, 4, 5], y=[3, 7, 7, 11, 14])
    assert all(weighted[key] == repeated[key] for key in ("b0", "b1", "SSE", "r2"))
    assert (weighted["n"], weighted["df"]) == (4, 2)
    assert "Row 3 has weight 0" in words(weighted)


def test_weights_as_a_formula_give_the_ratio_estimate():
    assert symreg.regress("y ~ 0 + x", x=X, y=Y, weights="1/x")["b1"] == Rational(40, 15)


def test_the_dot_leaves_out_the_weights():
    assert symreg.regress("y ~ .", {"x": X, "w": [1, 2, 1, 2, 1], "y": Y}, weights="w")["k"] == 1


@pytest.mark.parametrize(("years", "squares"), [(range(2001, 2008), 28), (range(1990, 2020, 5), 70)])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_coded_trend_decodes_to_the_uncoded_fit(years, squares, degree):
    data = {"year": years, "sales": [12, 15, 14, 19, 25, 24, 33][: len(years)]}
    coded = symreg.regress(data, degree=degree, code="auto", at=2020)
    plain = symreg.regress(data, degree=degree, at=2020)
    assert (coded["sum_x"], coded["sum_x2"]) == (0, squares)
    assert all(coded[f"b{j}_decoded"] == plain[f"b{j}"] for j in range(degree + 1))
    assert coded["y_hat_decoded"] == plain["y_hat"]
    assert_true_as_printed(coded)


@pytest.mark.parametrize("degree", [1, 2])
def test_both_variables_may_be_coded(degree):
    data = {"t": [10, 20, 30, 40, 50], "cost": [103, 107, 105, 111, 114]}
    coded = symreg.regress(
        "cost ~ t", data, degree=degree, code=["x = (t - 30)/10", "y = (cost - 100)/2"], at=35
    )
    plain = symreg.regress("cost ~ t", data, degree=degree, at=35)
    assert all(coded[f"{key}_decoded"] == plain[key] for key in ("b0", "b1", "y_hat"))
    assert_true_as_printed(coded)


def test_a_prediction_in_logs_is_taken_back():
    solution = symreg.regress("log(y) ~ x", x=[0, 1, 2], y=[3, 6, 12], at=4)
    assert float(solution["y_hat_decoded"]) == pytest.approx(48)
    assert "v stands for ln(y)" in words(solution)


def test_an_interaction_keeps_its_parts_during_selection():
    a, b = np.repeat([-1, 0, 1], 4), np.tile([-3, -1, 1, 3], 3)
    data = {"a": a, "b": b, "y": 10 * a * b + np.resize([1, -1, -1, 1, 0], 12)}
    assert symreg.regress("y ~ a*b", data, select="backward")["k"] == 3
    assert symreg.regress("y ~ a*b", data, select="forward")["k"] == 0


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "best"])
def test_selection_survives_a_perfect_fit_and_a_copied_column(method):
    data = {"u": [2, 1, 5, 3, 3, 9], "t": SHIFTS["t"], "copy": SHIFTS["t"], "y": [2 * t for t in SHIFTS["t"]]}
    solution = symreg.regress("y ~ .", data, select=method)
    assert (solution["k"], solution["b1"], solution["SSE"]) == (1, 2, 0)
    assert "The chosen model" in words(solution)


@pytest.mark.parametrize(("model", "at"), [("y ~ g + t", "b, 4"), ("y ~ t + g", "4, b")])
def test_a_bare_point_is_in_the_order_of_the_model_whatever_is_selected(model, at):
    data = {"t": [1, 2, 3, 4, 5, 6], "g": list("abbaab"), "y": [2, 4, 7, 8, 10, 11]}
    assert symreg.regress(model, data, at=at)["y_hat"] == symreg.regress(model, data, at="t=4, g=b")["y_hat"]
    chosen = symreg.regress(model, data, at=at, select="forward")
    assert chosen["y_hat"] == symreg.regress("y ~ t", data, at=4)["y_hat"]


def test_a_bare_point_follows_an_equation_from_left_to_right():
    data = {"t": [1, 2, 3, 4], "u": [2, 1, 5, 3], "y": [6, 5, 14, 11]}  # y = t + 1 + 2u
    assert symreg.regress("y = t + a + b*u", data, at="10 3")["y_hat"] == 17


def test_a_new_observation_takes_its_weight_from_the_formula():
    x, y = np.array([1, 2, 3, 4, 5]), [3, 7, 5, 11, 14]
    peer = sm.WLS(y, sm.add_constant(x), 1 / x).fit().get_prediction([1, 4], weights=1 / 4)
    solution = symreg.regress(x=x, y=y, weights="1/x", at=4)
    assert [float(solution[f"pred_{end}"]) for end in ("low", "high")] == pytest.approx(
        peer.conf_int(obs=True)[0]
    )


def test_both_coded_lines_decode_to_the_uncoded_ones():
    data = {"x": [10, 20, 30, 40, 55], "y": [103, 107, 105, 111, 114], "both_lines": True, "at": 35}
    plain, coded = symreg.regress(**data), symreg.regress(**data, code="u = (x - 30)/5; v = (100 - y)/2")
    for key in ("b0", "b1", "a_xy", "b_xy", "y_hat"):
        assert coded[f"{key}_decoded"] == plain[key]
    assert "Suv" in str(coded)
    limits = ", ".join(f"{float(plain[f'pred_{end}']):.1f}" for end in ("low", "high"))
    assert f"value of y is ({limits})" in " ".join(str(coded).split())


def test_an_interval_that_crosses_a_break_is_not_taken_back():
    data = {"x": [1, 2, 3, 4], "y": [9, 1, 4, 0.3]}
    for model in ("sqrt(y) ~ x", "1/y ~ x"):
        solution = symreg.regress(model, data, at=3)
        assert solution["pred_low"] < 0 < solution["y_hat"]
        assert "Taken back" not in str(solution)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("y ~ t", {"degree": 3}),
        ("y ~ t*g + u", {}),
        ("y ~ t + u", {"weights": "u"}),
        ("log(y) ~ log(t) + I(1/u)", {}),
        ("y ~ t + u + g", {"select": "stepwise"}),
    ],
)
def test_the_long_path_gives_what_the_short_one_does(model, options, monkeypatch):
    random = np.random.default_rng(3)
    t, u = random.integers(1, 40, (2, 420))
    data = {
        "t": t / 10,
        "u": u,
        "g": random.choice(list("abc"), 420),
        "y": np.round(t + random.uniform(9, 30, 420), 2),
    }

    def values():
        found = symreg.regress(model, data, diagnostics=True, **options).to_dict()["values"]
        return {key: value["decimal"] and Decimal(value["decimal"]) for key, value in found.items()}

    long = values()
    for module in list(sys.modules.values()):
        if module.__name__.startswith("symreg") and hasattr(module, "LONG"):
            monkeypatch.setattr(module, "LONG", 1000)
    assert values() == long


def test_a_row_with_leverage_1_does_not_hide_the_others():
    data = {"x": [1, 2, 3, 5, 4, 2], "g": list("aaaaab"), "y": [3, 7, 5, 14, 11, 1]}
    solution = symreg.regress("y ~ x + g", data, diagnostics=True)
    alone = symreg.regress(x=X, y=Y, diagnostics=True)
    assert solution["max_leverage"] == 1
    assert solution["max_cooks_d"] * 3 == alone["max_cooks_d"] * 2
    assert "Row 6 has leverage 1" in words(solution)


def test_long_diagnostics_are_right_to_20_digits_on_a_cubic_in_years():
    chance = np.random.default_rng(0)
    years, y = np.append(chance.integers(2000, 2020, 599), 2023), chance.integers(0, 99, 600)
    raw, centred = (symreg.regress(x=x, y=y, degree=3, diagnostics=True) for x in (years, years - 2010))
    for key in ("max_leverage", "max_cooks_d", "jarque_bera", "breusch_pagan", "durbin_watson", "F_lof"):
        assert abs(raw.value(key) / centred.value(key) - 1) < Fraction(1, 10**22), key


def test_long_symmetric_residuals_have_no_skewness_at_all():
    x = np.repeat(np.arange(300), 2)
    solution = symreg.regress(x=3 * x, y=x + np.tile([1, -1], 300), diagnostics=True)
    assert solution["skewness"] == 0
    assert isinstance(solution["breusch_pagan"], Undefined)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "y ~ log(x - 1)"}, "in row 1, where x is 1"),
        ({"model": "y ~ 0"}, "no terms"),
        ({"model": "y = 2*x"}, "no parameter"),
        ({"weights": "1 2 -1 1 1 1"}, "row 3 is negative"),
        ({"weights": "0 0 0 0 0 0"}, "every weight is 0"),
        ({"model": "y ~ x + g", "at": 3}, "each of x and g"),
        ({"model": "y ~ x + g", "at": "x=1, g=c"}, "no level 'c'"),
        ({"model": "y ~ log(x)", "at": -1}, "--at"),
        ({"model": "y ~ x + g", "degree": 2}, "one predictor"),
        ({"model": "y ~ x + C(x)"}, "both as a number and as a category"),
        ({"null": "b7=1"}, "b7"),
        ({"versus": "y ~ I(x^2)"}, "special case"),
        ({"versus": "y ~ x"}, "same fit"),
        ({"versus": "y ~ g"}, "main model's columns"),
        ({"degree": 3, "method": "deviations"}, "at most two"),
        ({"degree": 2, "both_lines": True}, "straight line"),
        ({"degree": 2, "deming": 1}, "straight line"),
        ({"deming": 1, "diagnostics": True}, "--diagnostics cannot"),
        ({"linearize": True}, "equation"),
        ({"model": "y = a + b*x", "select": "best"}, "formula"),
        ({"x": X}, "either"),
    ],
)
def test_refusals_say_what_is_wrong(options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.regress(**{"model": "y ~ x", "data": GROUPS, **options})
