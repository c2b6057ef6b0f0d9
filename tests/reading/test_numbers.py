from fractions import Fraction

import pytest

from symreg import InputError
from symreg.reading.lists import read_assignments, read_items, read_numbers
from symreg.reading.numbers import read_figure, read_number


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (".24", "0.24"),
        ("0·5", "0.5"),
        ("1/3", "1/3"),
        ("2 1/2", "2.5"),
        ("1½", "1.5"),
        ("70.52%", "0.7052"),
        ("$3,000.00", "3000"),
        ("-$5", "-5"),
        ("1,20,000", "120000"),
        ("1.234,5", "1234.5"),
        ("1\u202f234,5", "1234.5"),
        ("1'234.5", "1234.5"),
        ("0,125", "0.125"),
        ("−2", "-2"),
        ("–2", "-2"),
        ("1.5 × 10⁻³", "0.0015"),
        ("1.5E+3", "1500"),
        ("１２．５", "12.5"),
        ("१२", "12"),
    ],
)
def test_spellings(typed, value):
    assert read_number(typed, "it") == Fraction(value)


@pytest.mark.parametrize("typed", ["", "4,853", "1/0", "1..2", "1,2,3", "--1", "inf", "0x10", "1_000", "2+2"])
def test_refusals_name_the_value(typed):
    with pytest.raises(InputError, match=r"^--at: "):
        read_number(typed, "--at")


def test_trailing_zeros_are_kept():
    assert read_figure("4.830", "it").last_place == Fraction(1, 1000)


@pytest.mark.parametrize(
    "typed",
    [
        "2 6.5 8",
        "2,6.5,8",
        "2, 6.5, 8,",
        "2;6,5;8",
        "2 6,5 8",
        "2\r\n6.5\r\n8\r\n",
        "c(2, 6.5, 8)",
        "2:6.5:8",
    ],
)
def test_lists(typed):
    assert read_numbers(typed, "--x") == [2, 6.5, 8]


def test_a_comma_that_may_separate_is_asked_about():
    with pytest.raises(InputError, match="'2,6' could be one number or several"):
        read_numbers("2,6, 8, 9", "--x")


def test_labels_and_assignments():
    assert read_items('Light blue, "red, dark", [0, 10)', "it") == ["Light blue", "red, dark", "[0, 10)"]
    assert read_assignments("a=2,426.5, b = 1e-4 c=3", "it") == [("a", "2,426.5"), ("b", "1e-4"), ("c", "3")]


def test_a_mixed_number_is_asked_about():
    with pytest.raises(InputError, match="'2 1/2' could be one number or several"):
        read_numbers("2 1/2 3 1/2", "--x")
    assert read_numbers("2, 1/2, 1/4 3/4", "--x") == [2, 0.5, 0.25, 0.75]
