import io
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import symreg
from symreg import InputError
from tests.reading.outcomes import columns

X, Y = [1, 2, 3, 4, 5], [3, 7, 5, 11, 14]
SLOPE = Fraction(26, 10)  # Sxy/Sxx
TENTHS = [Fraction(1, 10), Fraction(2, 10), Fraction(7, 10)]


@pytest.mark.parametrize("kind", ["i1", "u1", ">i4", "i8", "u8", "f2", "f4", "f8", "g", "O", "U3"])
@pytest.mark.parametrize("times", [1, 200])
def test_every_numpy_type(kind, times):
    assert symreg.regress(x=np.array(X * times, kind), y=np.array(Y * times, kind))["b1"] == SLOPE


@pytest.mark.parametrize("times", [1, 200])
@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        lambda values: list(map(float, values)),
        lambda values: [Decimal(value.numerator) / value.denominator for value in values],
        lambda values: list(np.array(values, "f4")),
        lambda values: np.array(values, "f2"),
        lambda values: np.ma.array([*values, 9], float, mask=[0] * len(values) + [1]),
        lambda values: [None, *values, float("nan"), pd.NA],
        lambda values: pd.Series([*map(float, values), None], dtype="Float32"),
        lambda values: pd.DataFrame({"one column": map(float, values)}),
        lambda values: pl.Series([*map(float, values), None], dtype=pl.Float32),
        lambda values: pl.Series([Decimal(str(float(value))) for value in values]),
    ],
)
def test_a_tenth_is_a_tenth(make, times):
    assert columns({"a": make(TENTHS * times)})["a"] == TENTHS * times


@pytest.mark.parametrize("times", [1, 300])
def test_no_digit_is_lost(times):
    large, doubles = [2**63 - 1, 2**53 + 1] * times, [0.1 + 0.2, 0.1] * times
    for values in (np.array(large), pd.Series([*large, None], dtype="Int64"), pl.Series([*large, None])):
        assert columns({"a": values})["a"] == large
    assert columns({"a": pl.Series(large, dtype=pl.Int128)})["a"] == large
    assert columns({"a": doubles})["a"] == list(map(Fraction, doubles))


@pytest.mark.parametrize(
    "make",
    [
        lambda: {"a": X, "b": Y},
        lambda: [{"x": x, "y": y} for x, y in zip(X, Y, strict=True)],
        lambda: [("a", "b"), *zip(X, Y, strict=True)],
        lambda: zip(X, Y, strict=True),
        lambda: [X, Y],
        lambda: np.array([X, Y]),
        lambda: np.c_[X, Y],
        lambda: np.rec.fromarrays([Y, X], names="y,x"),
        lambda: pd.DataFrame({"a": X, "b": Y}, index=[9, 4, 7, 1, 0]),
        lambda: pd.DataFrame({"a": X, "b": Y}).set_index("a"),
        lambda: pl.DataFrame({"a": X, "b": Y}),
        lambda: pl.LazyFrame({"a": X, "b": Y}),
        lambda: io.StringIO("x 1 2 3 4 5\ny 3 7 5 11 14"),
    ],
)
def test_containers(make):
    assert symreg.regress(data=make())["b1"] == SLOPE


def test_dates_and_declared_categories():
    days = [date(2024, 1, 1), date(2024, 3, 1)]
    for values in (days, pd.to_datetime(days), pl.Series(days), np.array(days, "M8[D]")):
        assert columns({"a": values})["a"] == [0, 60]
    assert columns({"a": pd.Series([3, 1], dtype="category")})["a"] == ["3", "1"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({1, 2, 3}, "not set"),
        (np.ones((3, 2)), "not a table"),
        (np.array([1, 2, 3j]), "real numbers"),
        (pd.to_timedelta([1, 2, 3], unit="D"), "real numbers"),
        ([1, float("inf"), 3], "Value 2 of x: 'inf' is not a number"),
        ([1, 2], "differ in length"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        symreg.regress(x=values, y=[1, 2, 4])


def test_an_open_file_in_another_encoding():
    with pytest.raises(InputError, match="Cannot read the open file"):
        columns(io.TextIOWrapper(io.BytesIO("Höhe\n1".encode("cp1252")), "utf-8"))
    assert list(columns(io.TextIOWrapper(io.BytesIO("Рост\n1\n2".encode("cp1251")), "cp1251"))) == ["Рост"]
