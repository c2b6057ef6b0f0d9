from fractions import Fraction

import numpy as np
import pytest

from symreg.core.columns import Column, cross_products
from symreg.core.elementary import ln
from symreg.core.errors import UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import formula
from symreg.core.long_columns import constant_column, float_column, scaled_column
from symreg.core.numbers import as_fraction
from symreg.core.polynomial_columns import listed_column

ROWS = 8300  # not a whole number of blocks
RANDOM = np.random.default_rng(1)


def decimals(values):
    return [Fraction(str(value)) for value in values]


def binary(values):
    return [Fraction(float(value)) for value in values]


def with_digits(values, digits):
    return np.array([float(f"{value:.{digits}g}") for value in values])


NORMAL = RANDOM.normal(size=ROWS)
FLOATS = {
    "three places": (np.round(NORMAL * 50, 3), decimals),
    "more places late": (np.append(np.round(NORMAL[1:], 1), 0.12345), decimals),
    "one long value late": (np.append(np.round(NORMAL[1:], 1), 1 / 3), binary),
    "near a billion": (np.round(NORMAL + 1e9, 2), decimals),
    "full doubles": (np.append(NORMAL[1:], 0), binary),
    "a few tiny doubles": (np.append(NORMAL[3:], [1e-9 / 3, -1e-5 / 7, 1e-30 / 3]), binary),
    "fifteen digits": (with_digits(NORMAL, 15), decimals),
    "all sizes of decimal": (with_digits(NORMAL * 10.0 ** RANDOM.integers(-30, 30, ROWS), 6), decimals),
    "all sizes of double": (np.append(NORMAL[2:], [1e-290, 1e140]), binary),
    "float32": (np.round(NORMAL, 2).astype(np.float32), decimals),
    "full float32": (NORMAL.astype(np.float32), binary),
    "zeros": (np.zeros(ROWS), decimals),
}


@pytest.mark.parametrize("name", FLOATS)
def test_a_float_column_means_the_same_at_any_length(name):
    values, meaning = FLOATS[name]
    exact = meaning(values)
    column = float_column(values)
    assert list(column) == exact
    assert column[-1] == exact[-1]
    assert column.extremes() == (min(exact), max(exact))
    assert list(float_column(values[-200:])) == exact[-200:]
    assert cross_products([constant_column(Fraction(1), ROWS), column]) == [
        [ROWS, sum(exact)],
        [sum(exact), sum(cell * cell for cell in exact)],
    ]


def test_the_largest_limbs_do_not_overflow_a_double():
    for value in (2**20 - 1, 2**21 - 1, 2**42 - 1, 2**43 - 2**21 + 1, 2**53 - 1, 2**63 - 1):
        column = scaled_column(np.full(5000, -value))
        assert (column * column * column).total() == -5000 * value**3


def test_weighted_products_of_powers_are_exact():
    x, w = FLOATS["full doubles"][0][:900], RANDOM.integers(0, 10**6, 900)
    long = float_column(x)
    found = cross_products([long, long * long * long - Fraction(1, 3)], scaled_column(w, 7))
    pairs = list(zip(binary(x), w.tolist(), strict=True))
    assert found[0][1] == sum(weight * cell * (cell**3 - Fraction(1, 3)) for cell, weight in pairs) / 7
    assert found[1][1] == sum(weight * (cell**3 - Fraction(1, 3)) ** 2 for cell, weight in pairs) / 7


def test_floats_and_extremes_survive_cancellation():
    values = FLOATS["near a billion"][0]
    column, exact = float_column(values), decimals(values)
    square = column * column - column * Fraction(2 * 10**9) + Fraction(10**18)
    wanted = [(cell - 10**9) ** 2 for cell in exact]
    assert square.floats() == pytest.approx([float(cell) for cell in wanted], rel=1e-12)
    assert square.extremes() == (min(wanted), max(wanted))


def test_logs_of_a_long_column_agree_with_those_of_its_cells():
    whole = RANDOM.integers(1, 500, 1000)
    long, short = scaled_column(whole, 10).map(ln), Column(Fraction(int(cell), 10) for cell in whole).map(ln)
    assert abs((long * long).total() - (short * short).total()) < Fraction(1, 10**40)
    assert float(long.total()) == pytest.approx(np.log(whole / 10).sum())


def test_taking_rows_keeps_the_arithmetic():
    a, b = RANDOM.integers(-99, 99, (2, 2000))
    rows = np.flatnonzero(a > 0)
    column = (scaled_column(a) * scaled_column(b, 2) + Column(map(Fraction, b.tolist()))).take(rows)
    assert column.total() == Fraction(int((a * b + 2 * b)[rows].sum()), 2)


@pytest.mark.parametrize("late", [1 / 3, 1e3 / 3, 1e12 / 3])
def test_rows_near_zero_are_summed_exactly_beside_other_columns(late):
    x = np.append(RANDOM.normal(size=33000), [late, np.nextafter(4, 0), 1e-11 / 3])
    whole = RANDOM.integers(-9, 9, len(x))
    long, exact = float_column(x), binary(x)
    found = cross_products([long, long * long, scaled_column(whole)])
    assert found[0][1] == sum(cell**3 for cell in exact)
    assert found[0][2] == sum(cell * each for cell, each in zip(exact, whole.tolist(), strict=True))


FUNCTIONS = """ln(x) log10(x) log2(3*x+1) 1/x 1/(x-2.5) 1/(-x) sqrt(x) x^(-2) x^1.5 x^(-0.5) x^0.3 x^13 exp(-x/9)
sin(x) cos(pi()*x) atan(x) ln(sqrt(x)+1) sqrt(x)*ln(x)-x/3"""
POSITIVE = np.append(RANDOM.lognormal(0, 2, 449), 1)


def worked(written, column):
    return evaluate(formula(written), lambda _: column)


@pytest.mark.parametrize("places", [None, 6])
@pytest.mark.parametrize("written", FUNCTIONS.split())
def test_a_function_of_a_long_column_is_that_of_its_cells(written, places):
    long = float_column(POSITIVE if places is None else POSITIVE.round(places))
    found, wanted = worked(written, long), worked(written, Column(long))
    allowed = max(map(abs, wanted)) / 10**44
    for column in (found, found.rounded(), found.rounded().take(range(len(long)))):
        assert all(
            abs(as_fraction(a) - as_fraction(b)) < allowed for a, b in zip(column, wanted, strict=True)
        )
        assert abs(column.total() - wanted.total()) < allowed * len(long)
        assert abs(column[7] - wanted[7]) < allowed
        assert column.floats() == pytest.approx(wanted.floats(), abs=float(allowed) * 1e31)


def test_exact_values_of_a_function_stay_exact_in_a_long_column():
    whole = np.arange(1, 1001)
    assert worked("sqrt(x)", scaled_column(whole**2)).total() == 500500
    assert worked("1/x", scaled_column(whole % 100 + 1)).total() == sum(
        Fraction(10, k) for k in range(1, 101)
    )
    assert not worked("ln(x)", scaled_column(whole, 1000))[-1]
    assert not any(worked("sin(pi()*x)", scaled_column(whole)))
    assert not any(worked("ln(x^2) - 2*ln(x)", scaled_column(whole)).rounded())


@pytest.mark.parametrize("written", ["1/(x-502)", "ln(abs(x-502))", "sqrt(x-2)", "(x-502)^(-2)"])
def test_one_cell_with_no_value_is_not_lost_in_a_long_column(written):
    with pytest.raises((UndefinedError, ZeroDivisionError)):
        worked(written, scaled_column(np.arange(1, 20000)))


@pytest.mark.filterwarnings("error")
def test_cells_beyond_the_range_of_a_double_keep_their_order_and_stay_apart():
    cells = [Fraction(10) ** power for power in range(-999, 1000, 3)]
    column = listed_column(cells * 2)
    assert column.extremes() == (cells[0], cells[-1])
    assert len(set(column.groups())) == len(cells)
    assert column.floats()[len(cells) - 1] == np.inf
