"""The algebra of symbolic sums, against the same sums written out in full."""

from itertools import product

import pytest
import sympy

from symreg.core.sums import Errors, Sums, row_variable

n, a, sigma = sympy.symbols("n a sigma", positive=True)
x, e = row_variable("x"), row_variable("e")
X = [sympy.Rational(value) for value in ("1/2", "3", "-7")]


def at_three_rows(sums, value):
    value = sums.split(value)
    totals = {name: sum(part.subs(x, each) for each in X) for name, part in sums.named_in(value).items()}
    return sympy.expand(value.subs({n: 3, **totals}).subs(x, X[0]))


def test_a_split_sum_equals_its_terms_added():
    sums = Sums(n)
    mean = sums.over_rows(x) / n
    value = sums.over_rows((x - mean) ** 3 * (a + 1 / x))
    expected = sum((each - sum(X) / 3) ** 3 * (a + 1 / each) for each in X)
    assert at_three_rows(sums, value) == sympy.expand(expected)


def test_only_an_identity_vanishes():
    sums = Sums(n)
    total = sums.over_rows
    assert sums.vanishes(total((x - total(x) / n) ** 2) - total(x**2) + total(x) ** 2 / n)
    assert not sums.vanishes(total(x**2) - total(x) ** 2)
    assert not sums.vanishes(total(x) - n * x)
    assert not sums.vanishes(total(a) - a)
    assert not sums.vanishes(sympy.sqrt(x**2) - x)


def test_a_hidden_division_by_zero_proves_nothing():
    with pytest.raises(ZeroDivisionError):
        Sums(n).vanishes(a / ((a + 1) ** 2 - a**2 - 2 * a - 1))


@pytest.mark.parametrize(
    "statistic",
    [
        lambda total, x, e: total(lambda x, e: x * e) + a,
        lambda total, x, e: total(lambda x, e: x * e) * total(lambda x, e: e + x**2),
        lambda total, x, e: total(lambda x, e: (a + x * e) ** 2) - total(lambda x, e: e) ** 2,
        lambda total, x, e: (e - total(lambda x, e: x * e)) ** 2,
    ],
)
def test_expectations_agree_with_enumerating_every_outcome(statistic):
    """Each error is ±σx with equal chances, so its variance depends on the row."""
    sums = Sums(n)
    derived = Errors(sums, e, (sigma * x) ** 2).mean(statistic(lambda term: sums.over_rows(term(x, e)), x, e))

    def outcome(signs):
        errors = [sign * sigma * each for sign, each in zip(signs, X, strict=True)]
        return statistic(lambda term: sum(map(term, X, errors)), X[0], errors[0])

    assert at_three_rows(sums, derived) == sympy.expand(sum(map(outcome, product((1, -1), repeat=3))) / 8)


@pytest.mark.parametrize("power", [e**3, sympy.exp(e), 1 / e])
def test_an_expectation_that_needs_higher_moments_is_refused(power):
    sums = Sums(n)
    for value in (power, sums.over_rows(power), sums.over_rows(e**2) ** 2):
        with pytest.raises(ArithmeticError):
            Errors(sums, e, sigma**2).mean(value)
