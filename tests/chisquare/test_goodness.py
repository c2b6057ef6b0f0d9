"""Goodness of fit to stated shares, and the choice of test."""

import random
from fractions import Fraction

import pandas as pd
import pytest
from scipy import stats

import symreg
from symreg.chisquare.pooling import pool_inward, pool_leniently, read_merges
from tests.readback import assert_true_as_printed


def prose(solution):
    return " ".join(solution.render("text").split())


def test_statistics_agree_with_scipy_and_every_line_is_true():
    rng = random.Random(1)
    for _ in range(30):
        parts = [rng.randint(1, 9) for _ in range(rng.randint(2, 6))]
        counts = [rng.randint(1, 30), *(rng.randint(0, 30) for _ in parts[1:])]
        expected = [sum(counts) * part / sum(parts) for part in parts]
        solution = symreg.gof(counts, expected=":".join(map(str, parts)), test=rng.choice(["pearson", "g"]))
        for keys, power in ((("chi2", "p"), 1), (("G", "p_G"), 0)):
            wanted = stats.power_divergence(counts, expected, lambda_=power)
            assert [float(solution.value(key)) for key in keys] == pytest.approx(list(wanted), abs=1e-12)
        assert_true_as_printed(solution)


@pytest.mark.parametrize(
    "expected", ["20% 30% 50%", ".2 .3 .5", "20 30 50", "2:3:5", "12 18 30", "1/5 3/10 1/2", [0.2, 0.3, 0.5]]
)
def test_every_way_to_state_the_shares(expected):
    assert symreg.gof([18, 12, 30], expected=expected).value("chi2") == 3 + 2 + 0


@pytest.mark.parametrize("expected", ["16.7 16.7 16.7", ".33 .33 .33", "33% 33% 33%", "17 17 17"])
def test_totals_that_miss_by_rounding_are_rescaled_and_it_says_so(expected):
    solution = symreg.gof([10, 20, 20], expected=expected)
    assert solution.value("chi2") == 4
    assert "Rounding explains that" in prose(solution)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"expected": "10 10 10"}, "total 30, but the observed frequencies total 50"),
        ({"expected": "16.5 16.5 16.5"}, "total 49.5"),
        ({"expected": ".2 .3 .4"}, "total 0.9"),
        ({"expected": "20% 30% 40%"}, "total 90%"),
        ({"expected": "20% 30% 0.5"}, "mixes"),
        ({"expected": "25 25"}, "3 observed frequencies but 2"),
        ({"expected": "0 25 25"}, "false outright"),
        ({"expected": "-5 30 25"}, "negative"),
        ({"expected": "1:2:1", "fit": "poisson"}, "not both"),
        ({"classes": "A B"}, "each of the 3"),
        ({"estimated": 2}, "no degrees of freedom"),
        ({"test": "yates"}, "df = 2"),
        ({"alternative": "less"}, "one-sided"),
        ({"bins": 4}, "--values"),
        ({"merge": "1+7"}, "cannot place '7'"),
        ({"merge": "1+2, 2+3"}, "twice"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.gof([10, 20, 20], **options)


@pytest.mark.parametrize(
    ("observed", "message"), [([7], "classes"), ([0, 0], "nothing to test"), (None, "--observed")]
)
def test_too_little_data(observed, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.gof(observed)


def test_the_factor_of_a_rescaling_is_one_fraction():
    assert "multiplied by 3000/2999." in prose(symreg.gof([10, 20, 20], expected="1/3 1/3 0.333"))


def test_a_wrong_total_in_a_file_is_mentioned():
    assert "61" in prose(symreg.gof("colour,cars\nred,18\ngreen,12\nblue,30\nTotal,61\n"))


def test_find_keeps_the_hypotheses_with_the_conclusion():
    said = prose(symreg.gof([30, 10, 20], name="day", find="p"))
    assert "H₁: the distribution of day is not uniform" in said and "so reject H₀" in said
    assert "Add p_yates to --find" in prose(symreg.gof([12, 3], find="p"))


def test_a_class_neither_expected_nor_observed_is_left_out():
    solution = symreg.gof([30, 0, 20], expected="1:0:1", classes="A B C")
    assert (solution.value("chi2"), solution.value("df")) == (2, 1)
    assert "Class B is left out" in prose(solution)


@pytest.mark.parametrize(
    ("observed", "expected", "based_on"),
    [
        ([5, 4], None, "p_exact"),
        ([6, 4], None, "p_yates"),
        ([12, 7], None, "p_yates"),
        ([12, 8], None, "p"),
        ([10, 10, 10, 10, 4], "10 10 10 10 4", "p"),
        ([10, 10, 10, 4], "10 10 10 4", "p_exact"),
        ([10, 10, 10, 10, 1], "10 10 10 10.1 0.9", "p_exact"),
        ([10, 10, 10, 10, 1], "10 10 10 10 1", "p"),
    ],
)
def test_the_conditions_choose_the_test(observed, expected, based_on):
    solution = symreg.gof(observed, expected=expected)
    assert solution.decision["based_on"] == based_on
    assert "χ² = Σ" in prose(solution)


def test_named_classes_are_pooled_only_on_request():
    problem = {"observed": [30, 12, 5, 3], "expected": "30 13 4 3", "classes": "A B C D"}
    assert symreg.gof(**problem).value("df") == 3
    for request in ({"pool": True}, {"merge": "C+D"}, {"merge": [[3, 4]]}):
        solution = symreg.gof(**problem, **request)
        assert (solution.value("chi2"), solution.value("df")) == (Fraction(1, 13) + Fraction(1, 7), 2)
        assert "C or D" in prose(solution)


def test_parameters_estimated_beforehand_cost_degrees_of_freedom():
    solution = symreg.gof([10, 20, 20, 10], expected="12 18 18 12", estimated=1)
    assert float(solution.value("p")) == pytest.approx(
        stats.chisquare([10, 20, 20, 10], [12, 18, 18, 12], ddof=1).pvalue
    )


def test_two_classes_can_be_tested_one_sided():
    solution = symreg.gof([9, 1], classes="Heads Tails", alternative="greater")
    assert solution.value("p_exact") == Fraction(11, 1024)
    assert "the share of Heads is more than 0.5" in prose(solution)


@pytest.mark.parametrize(
    ("expected", "groups"),
    [
        ([20, 8, 4, 3, 2, 1], [0, 1, 1, 2, 2, 2]),
        ([1, 3, 9, 12, 6, 2], [0, 0, 0, 1, 2, 2]),
        ([2, 2, 2, 2, 2, 2, 2], [0, 0, 0, 0, 1, 1, 1]),
        ([9, 2, 12, 7], [0, 1, 1, 2]),
        ([1, 1, 1], [0, 0, 0]),
    ],
)
def test_pooling_from_the_ends(expected, groups):
    assert pool_inward(list(map(Fraction, expected))) == groups


def test_lenient_pooling_stops_at_a_fifth():
    assert pool_leniently(list(map(Fraction, [20, 15, 9, 6, 2, 1]))) == [0, 1, 2, 3, 4, 4]


def test_labels_that_end_in_a_plus_can_be_merged():
    assert read_merges("A++B+", ["A+", "O", "B+"], "--merge") == [0, 1, 0]
    assert read_merges("2+3+", ["1", "2", "3+"], "--merge") == [0, 1, 1]


def test_the_largest_contributions_are_named():
    solution = symreg.gof([40, 20, 21, 3], classes="North East South West")
    assert "North (more than expected) and West (fewer than expected)" in prose(solution)


def test_find_keeps_only_the_steps_that_lead_there():
    titles = [section["title"] for section in symreg.gof([30, 0, 20], find="G").to_dict()["sections"]]
    assert titles[-1] == "The G-test"
    assert "Test statistic" not in titles


@pytest.mark.parametrize(
    "data",
    [
        "18 12 30",
        {"red": 18, "green": 12, "blue": 30},
        pd.Series({"red": 18, "green": 12, "blue": 30}),
        pd.DataFrame({"colour": ["red", "green", "blue"], "cars": [18, 12, 30]}),
        {"colour": ["red"] * 18 + ["green"] * 12 + ["blue"] * 30},
        "colour,cars\nred,18\ngreen,12\nblue,30\n",
        "colour,cars\nred,18\ngreen,12\nblue,30\nTotal,60\n",
        b"colour,cars\nred,18\ngreen,12\nblue,30\n",
        ",cars\nred,18\ngreen,12\nblue,30\n",
        "red,green,blue\n18,12,30\n",
        "colour red green blue\ncars 18 12 30\n",
        "red 18\ngreen 12\nblue 30\n",
    ],
)
def test_the_forms_that_data_come_in(data):
    solution = symreg.gof(data)
    assert solution.value("chi2") == Fraction(4 + 64 + 100, 20)
    assert ("green" in prose(solution)) == ("green" in str(data))


def test_a_file_with_expected_values(tmp_path):
    path = tmp_path / "peas.csv"
    path.write_text("Kind,Expected,Observed\nround,12,18\nlong,18,12\nflat,30,30\n")
    assert symreg.gof(path).value("chi2") == 5
    assert symreg.gof(str(path), observed="observed", expected="expected", classes="Kind").value("chi2") == 5


def test_one_row_per_subject_follows_the_order_of_the_classes():
    data = {"id": range(600), "size": ["small"] * 180 + ["medium"] * 120 + ["large"] * 300}
    solution = symreg.gof(data, values="size", classes="small medium large", expected="2:3:5")
    assert solution.value("chi2") == 50
    with pytest.raises(symreg.InputError, match="'large'"):
        symreg.gof(data, values="size", classes="small medium")
