"""Contingency tables, against scipy and statsmodels."""

import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, contingency
from statsmodels.stats.contingency_tables import Table

import symreg
from symreg.core.blocks import Figure
from tests.readback import assert_true_as_printed


def prose(solution):
    return " ".join(solution.render("text").split())


def test_statistics_agree_with_scipy_and_every_line_is_true():
    rng = random.Random(2)
    for _ in range(30):
        height, width = rng.choice([(2, 2), (2, 2), (2, 3), (4, 3)])
        table = [[rng.randint(1, 25) for _ in range(width)] for _ in range(height)]
        solution = symreg.independence(table, test=rng.choice(["pearson", "g", "yates"][: 2 + (width == 2)]))
        wanted = {
            ("chi2", "p"): chi2_contingency(table, correction=False)[:2],
            ("G", "p_G"): chi2_contingency(table, correction=False, lambda_=0)[:2],
            ("cramers_v", "contingency"): [
                contingency.association(table, way) for way in ("cramer", "pearson")
            ],
        }
        if width == 2:
            odds = contingency.odds_ratio(table, kind="sample").statistic
            phi = np.corrcoef(np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], np.ravel(table), axis=1))[0, 1]
            wanted["chi2_yates", "p_yates"] = chi2_contingency(table)[:2]
            wanted["odds_ratio", "yules_q", "phi"] = [odds, (odds - 1) / (odds + 1), phi]
            assert solution.value("chi2_shortcut") == solution.value("chi2")
            assert solution.value("chi2_yates_shortcut") == solution.value("chi2_yates")
        for keys, values in wanted.items():
            assert [float(solution.value(key)) for key in keys] == pytest.approx(list(values), abs=1e-12)
        residuals = Table(table).standardized_resids.ravel()
        assert list(map(float, solution.value("adjusted_residual"))) == pytest.approx(residuals, abs=1e-12)
        assert_true_as_printed(solution)


def test_the_correction_never_overshoots():
    solution = symreg.independence([[150, 1], [2, 0]], test="yates")
    assert solution.value("chi2_yates") == solution.value("chi2_yates_shortcut") == 0
    assert "but not below 0" in prose(solution)
    assert_true_as_printed(solution)


def test_an_observed_zero_is_data():
    solution = symreg.independence([[10, 0], [0, 10]], test="g")
    assert float(solution.value("G")) == pytest.approx(40 * np.log(2))
    assert isinstance(solution.value("odds_ratio"), symreg.Undefined)
    assert "is taken as 0" in prose(solution)


def test_a_disagreement_is_stated():
    solution = symreg.independence([[13, 5], [6, 11]])
    assert solution.decision == {"reject": False, "based_on": "p_yates"}
    (caution,) = solution.cautions
    assert "Pearson's test without correction" in caution and "would reject" in caution
    assert symreg.independence([[30, 10], [10, 30]]).cautions == []


def test_a_forced_test_decides_and_the_usual_one_is_named():
    solution = symreg.independence([[5, 1], [1, 4]], test="pearson")
    assert solution.decision == {"reject": True, "based_on": "p"}
    assert "The conditions call for Fisher's exact test" in prose(solution)


def test_empty_rows_and_columns_are_dropped_and_named():
    solution = symreg.independence(table="20 0 10; 0 0 0; 10 0 20", rows="A B C", cols="X Y Z")
    assert (solution.value("chi2"), solution.value("df")) == (Fraction(20, 3), 1)
    assert "Row B is dropped" in prose(solution) and "Column Y is dropped" in prose(solution)


def test_cells_keep_their_numbers_after_a_row_is_dropped():
    assert "E₃₁ = 30 × 30/60 = 15" in prose(symreg.independence("20 10; 0 0; 10 20"))


def test_a_two_by_two_table_says_which_way_it_leans():
    said = prose(symreg.independence("10 30; 25 15", rows="Day Night", cols="Pass Fail"))
    assert "Pass is less common in Day (10 of 40) than in Night (25 of 40)" in said


def test_merging():
    table = [[12, 5, 5], [8, 0, 0], [10, 15, 5]]
    solution = symreg.independence(table, rows="A B C", merge_rows="a+B", merge_cols="2+3")
    assert solution.value("chi2") == Fraction(20, 3)
    assert "Rows A and B are merged" in prose(solution)


def test_wording_names_the_variables():
    problem = {"table": "30 10; 10 30", "rows": "Day Night", "cols": "Pass Fail", "names": "Shift, Result"}
    assert "Shift and Result are independent" in prose(symreg.independence(**problem))
    assert "Result is the same for Day and Night" in prose(symreg.independence(**problem, homogeneity=True))
    assert "Pass is more likely in Day than in Night" in prose(
        symreg.independence(**problem, alternative="greater")
    )


@pytest.mark.parametrize("copies", [1, 20])
def test_one_row_per_subject(copies, tmp_path):
    counts = np.array([20, 10, 10, 20]) * copies
    frame = pd.DataFrame(
        {
            "shift": np.repeat(["day", "day", "night", "night"], counts),
            "passed": np.repeat([0, 1, 0, 1], counts),
        }
    )
    frame.to_csv(path := tmp_path / "staff.csv", index=False)
    for solution in (
        *(symreg.independence(data, rows="shift", cols="passed") for data in (frame, path, str(path))),
        symreg.independence(rows=frame["shift"], cols=frame["passed"]),
        symreg.independence(pd.crosstab(frame["shift"], frame["passed"])),
    ):
        assert solution.value("chi2") == Fraction(20, 3) * copies


def test_a_table_may_be_typed_or_in_a_file(tmp_path):
    (path := tmp_path / "table.csv").write_text(",Pass,Fail\nDay,20,10\nNight,10,20\n")
    for data in ("20 10; 10 20", "20 10\n10 20", np.array([[20, 10], [10, 20]]), path, str(path)):
        assert symreg.independence(data).value("chi2") == Fraction(20, 3)


def test_the_heat_map_holds_the_adjusted_residuals():
    table = [[20, 10, 15], [10, 25, 12]]
    blocks = [block for section in symreg.independence(table).document.sections for block in section.blocks]
    heat = [block for block in blocks if isinstance(block, Figure)][-1].plot()
    assert np.array(heat.residuals) == pytest.approx(Table(table).standardized_resids)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({}, "--table"),
        ({"table": "1 2 3"}, "2 rows|two rows"),
        ({"table": "5 0; 7 0"}, "2 columns"),
        ({"table": "1 2; 3 4", "rows": "A B C"}, "each of the 2 rows"),
        ({"table": "1 2; 3 4", "names": "A"}, "takes two"),
        ({"table": "1 2; 3 4", "merge_rows": "1+2"}, "2 rows"),
        ({"table": "1 2; 3 4", "test": "g", "alternative": "less"}, "one-sided"),
        ({"table": "1 2 3; 4 5 9", "alternative": "less"}, "one-sided"),
        ({"data": {"a": ["x", "y"], "b": ["u", "v"]}, "rows": "a"}, "--cols"),
        ({"data": {"a": ["x", "y"], "b": ["u", "v"]}, "rows": "a", "cols": "a"}, "different"),
    ],
)
def test_refusals(problem, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.independence(**problem)
