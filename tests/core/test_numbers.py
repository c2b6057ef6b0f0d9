import operator
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symreg.core.elementary import circular, exp, ln, logarithm, pi, power
from symreg.core.errors import UndefinedError
from symreg.core.numbers import is_exact, sign, sqrt
from symreg.core.numerals import Style, to_digits, to_places
from symreg.render.linear import linear

FRACTIONS = st.fractions(-50, 50, max_denominator=12)
SURDS = st.tuples(FRACTIONS, FRACTIONS, st.sampled_from([2, 3, 8, 12, 18, 49, 101 * 101 * 2]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(SURDS, SURDS, st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_surd_arithmetic_agrees_with_sympy(first, second, operation):
    ours = [a + b * sqrt(Fraction(c)) for a, b, c in (first, second)]
    theirs = [sympy.Rational(a) + sympy.Rational(b) * sympy.sqrt(c) for a, b, c in (first, second)]
    if theirs[1] != 0:
        wanted = sympy.N(operation(*theirs), 60, chop=True)
        found = operation(*ours)
        assert abs(sympy.Float(str(to_digits(found, 40).decimal), 60) - wanted) <= abs(wanted) * 1e-38
        assert sign(found) == sympy.sign(wanted)


def test_roots_stay_exact_where_they_can():
    assert sqrt(Fraction(9, 4)) == Fraction(3, 2)
    assert sqrt(Fraction(2)) * sqrt(Fraction(8)) == Fraction(4)
    assert is_exact(sqrt(Fraction(2)) * sqrt(Fraction(3)))
    assert not is_exact(sqrt(Fraction(2)) + sqrt(Fraction(3)))
    assert logarithm(Fraction(1, 1000), 10) == Fraction(-3)


def test_a_difference_that_is_only_rounding_is_zero():
    assert not ln(Fraction(8)) - 3 * ln(Fraction(2))
    assert not ln(exp(Fraction(1, 7)) * exp(Fraction(-1, 7)))
    assert not circular("sin", pi())
    assert ln(1 + Fraction(1, 10**30)) > 0


def test_a_tower_of_powers_is_refused_at_once():
    nine = Fraction(9)
    with pytest.raises(UndefinedError, match="too large"):
        power(nine, power(nine, power(nine, nine)))


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        ("765/4", "191.25"),
        ("485/18", "26.94"),
        ("-2/3", "−0.6667"),
        ("0.123450001", "0.1235"),
        ("299999/30000", "10.00"),
        ("1234567/3", "411522"),
        ("1/49020", "0.00002040"),
        ("1/3000000000", "3.333 × 10⁻¹⁰"),
        ("1e40", "1 × 10⁴⁰"),
    ],
)
def test_results_are_printed_to_four_digits(value, printed):
    assert linear(Style().numeral(Fraction(value)).math) == printed


def test_halves_round_away_from_zero():
    assert [
        to_places(Fraction(value), 1).decimal for value in ("0.25", "-0.25", "0.05", "0.049", "9.95")
    ] == [Decimal(value) for value in ("0.3", "-0.3", "0.1", "0.0", "10.0")]


def test_a_small_value_is_never_printed_as_zero():
    assert linear(Style(places=2).numeral(Fraction(1, 49020)).math) == "0.000020"
