"""Each figure reaches the class that it was meant for, and each class is called what it is."""

import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import symreg
from symreg.chisquare.pooling import read_merges
from tests.chisquare.test_fitted import floats, prose

SUBJECTS = list("a" * 10 + "b" * 30)


@pytest.mark.parametrize(
    "problem",
    [
        {"observed": {"a": 10, "b": 30}, "expected": {"b": 0.75, "a": 0.25}},
        {"observed": "a=10, b=30", "expected": "b=75%, a=25%"},
        {"observed": {"a": 10, "b": 30}, "classes": "b a", "expected": "3:1"},
        {"observed": pd.Series(SUBJECTS).value_counts(), "expected": pd.Series({"a": 0.25, "b": 0.75})},
        {"observed": pd.Series([0] * 10 + [1] * 30).value_counts(), "expected": pd.Series([0.25, 0.75])},
        {"observed": {"a": 10, "b": 30}, "expected": pd.Series([0.25, 0.75])},
        {"values": SUBJECTS, "expected": {"b": 30, "a": 10}},
        {"observed": [20, 20], "expected": "20"},
        {"observed": [20, 20], "expected": "equal"},
        {"observed": [10, 20, 30], "expected": np.array([1, 2, 3]) / 6},
    ],
)
def test_a_perfect_fit_however_it_is_given(problem):
    assert symreg.gof(**problem)["chi2"] == 0


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({"observed": {"a": 10, "b": 30}, "expected": {"a": 0.5, "c": 0.5}}, "Use the same names"),
        ({"observed": "a=10, a=30"}, "twice"),
        ({"observed": "10 30 40", "classes": "A B Total"}, "not a class"),
        ({"values": "1 2 3 5", "classes": "1 3 5"}, "between the classes 1 and 3"),
        ({"values": "1 9.7 12", "classes": "0-9 10-19"}, "between the classes"),
        ({"observed": "10 12 8 9 11", "fit": "uniform(1, 6)"}, "give the classes"),
        ({"observed": "10 12 8", "classes": "1 2 3", "fit": "uniform(1, 4)"}, "no class holds 4"),
        ({"observed": "50 30 20", "expected": "50.0 30.0 18.5"}, "last class is open"),
        ({"observed": "5 9 7", "classes": "0-1 1-2 2-3", "fit": "N(1, 4)"}, "Name each parameter"),
    ],
)
def test_refusals(problem, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.gof(**problem)


def test_counts_rounded_to_three_significant_digits():
    solution = symreg.gof("122 60 15 2 1", expected="121 60.7 15.2 2.53 0.32")
    assert "total 199.75, not 200" in prose(solution)


@pytest.mark.parametrize(
    ("classes", "edges", "right"),
    [
        ("0-3 3-6 6-10", [0, 3, 6, 10], False),
        ("<3 3-6 6+", [0, 3, 6, 10], False),
        ("≤3 3-6 >6", [0, 3, 6, 10], True),
        ("(0,3] (3,6] (6,9]", [0, 3, 6, 9], True),
        ("1-2 3-5 6-9", [1, 3, 6, 10], False),
    ],
)
def test_scores_on_a_limit_are_tallied_as_pandas_does(classes, edges, right):
    scores = random.Random(1).choices(range(1, 10), k=60)
    counts = pd.cut(pd.Series(scores), edges, right=right).value_counts(sort=False)
    assert floats(symreg.gof(values=scores, classes=classes), "observed") == list(counts)


def test_single_values_in_any_order():
    shuffled = symreg.gof({1: 40, 0: 30, 3: 10, 2: 20}, fit="poisson")
    assert shuffled["lambda"] == Fraction(110, 100)
    assert floats(shuffled, "observed") == [30, 40, 20, 10]


@pytest.mark.parametrize(
    ("fit", "classes", "law", "cuts", "label"),
    [
        ("N(20, 9²)", "(0,10] (10,20] (20,30] (30,40]", stats.norm(20, 9), [10, 20, 30], "“10 or less”"),
        ("normal mean=20 sd=9", "10 20 30 40", stats.norm(20, 9), [15, 25, 35], "“under 15”"),
        ("N(0, 1)", "-∞ to -1, -1 to 0, 0 to 1, 1-∞", stats.norm(), [-1, 0, 1], "1–∞"),
        ("uniform(0, 40)", "$0-$5 $5-$10 $10-$20 $20-$30", stats.uniform(0, 40), [5, 10, 20], "“20–40”"),
        ("Poisson distribution (2)", "x=0 x=1 x=2 2<x", stats.poisson(2), [0, 1, 2], "P(X ≥ 3)"),
    ],
)
def test_outer_classes_are_named_for_what_they_hold(fit, classes, law, cuts, label):
    solution = symreg.gof("120 300 280 200", classes=classes, fit=fit)
    assert floats(solution, "share") == pytest.approx(np.diff([0, *law.cdf(cuts), 1]))
    assert label in prose(solution)


def test_numbers_to_merge_are_all_labels_or_all_positions():
    labels = ["0", "1", "2", "3 or more"]
    assert read_merges("2+3", labels, "--merge") == [0, 1, 2, 2]
    assert read_merges("1+3", labels, "--merge") == [0, 1, 2, 1]
    assert read_merges("2+4", labels, "--merge") == [0, 1, 2, 1]


def test_a_widened_class_is_merged_by_the_name_typed():
    problem = {"classes": "0-10 10-20 20-30 30-40", "fit": "N(20, 9^2)", "merge": "20-30+30-40"}
    assert floats(symreg.gof("12 30 28 20", **problem), "observed") == [12, 30, 48]


def test_one_word_names_a_variable_of_a_table():
    solution = symreg.independence(table="20 30; 25 25", rows="Gender", cols="Vote")
    assert "Gender and Vote are independent" in prose(solution)


def test_a_list_of_cells_is_added_up_by_its_counts():
    cells = {"sex": list("MMFF"), "vote": list("YNYN"), "people": [20, 30, 35, 15]}
    layers = {"sex": list("MMFF" * 2), "vote": list("YNYN" * 2), "age": list("aaaabbbb")}
    layers["Freq"] = [15, 10, 30, 15, 5, 20, 5, 0]
    for data in (cells, layers):
        assert floats(symreg.independence(data, rows="sex", cols="vote"), "observed") == [15, 35, 30, 20]


def test_a_subjects_own_frequency_is_not_a_count():
    subjects = {"sex": list("MMFFF"), "vote": list("YNYNN"), "frequency": [2, 3, 5, 1, 4]}
    solution = symreg.independence(subjects, rows="sex", cols="vote")
    assert solution["n"] == 5
    assert "frequency is not used" in prose(solution)


def test_a_frequency_table_is_not_taken_for_raw_values():
    with pytest.raises(symreg.InputError, match="--classes x --observed f"):
        symreg.gof({"x": [0, 1, 2], "f": [122, 60, 15]}, values="x", fit="poisson")


def test_finding_the_expected_frequencies_ends_with_their_table():
    text = symreg.independence([[20, 30], [35, 15]], find="expected").render("text")
    assert text.split()[-4:] == ["Total", "55", "45", "100"]


def test_a_total_beside_one_row_of_counts_is_checked_and_left_out():
    solution = symreg.gof(b"Mon,Tue,Wed,Total\n10,30,20,61\n")
    assert solution["chi2"] == 10
    assert "It says 61, but the others add up to 60" in prose(solution)
