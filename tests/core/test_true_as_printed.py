import random
from fractions import Fraction

import pytest

import symreg
from symreg.core.equations import compared, inline
from symreg.core.expressions import Binary, Call, Constant, Name, Negative
from symreg.core.numerals import Style
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Work
from symreg.render.linear import linear
from tests.readback import assert_true_as_printed, check_line

SHEET = Sheet(*(define(key, key, key) for key in "abc"))


def random_expression(dice, depth):
    if not depth:
        return Name(dice.choice("abc")) if dice.random() < 0.8 else Constant(Fraction(dice.randint(1, 9)))
    left, right = (random_expression(dice, dice.randrange(depth)) for _ in range(2))
    return dice.choice(
        [
            *(Binary(operator, left, right) for operator in "+-*/*/"),
            Binary("^", left, Constant(Fraction(dice.choice([2, 3, -1])))),
            Negative(left),
            Call(dice.choice(["sqrt", "abs", "ln"]), (left,)),
        ]
    )


@pytest.mark.parametrize("seed", range(10))
def test_any_formula_with_numbers_put_in_reads_back(seed):
    dice, checked = random.Random(seed), 0
    for _ in range(200):
        given = {
            key: Fraction(dice.randint(-999, 999), dice.choice([1, 1, 3, 7, 10, 10**9, Fraction(1, 10**20)]))
            for key in "abc"
        }
        work, expression = Work(SHEET, given), random_expression(dice, 4)
        if not isinstance(work.evaluate(expression), symreg.Undefined):
            style = dice.choice([Style(), Style(digits=2), Style(digits=9), Style(places=2)])
            checked += check_line(linear(inline(Page(work, style).line(expression, "y"))))
    assert checked > 100


@pytest.mark.parametrize("seed", range(25))
def test_every_line_of_a_solution_reads_back(seed):
    dice = random.Random(seed)
    size, centre, scale = dice.randint(3, 12), dice.choice([0, 50, 10**9]), dice.choice([1, 10, 1000])
    x, y = ([Fraction(dice.randint(-99, 99), scale) + shift for _ in range(size)] for shift in (centre, 0))
    rounding = dice.choice([{}, {"digits": 3}, {"digits": 8}, {"places": 2}])
    assert_true_as_printed(symreg.regress(x=x, y=y, at=centre + 1, **rounding))
    assert_true_as_printed(symreg.gof([dice.randint(5, 90) for _ in range(size)], **rounding))
    assert_true_as_printed(
        symreg.independence([[dice.randint(1, 60) for _ in range(3)] for _ in range(2)], **rounding)
    )


def test_the_reader_catches_a_false_line():
    for line in ("b = 1/3 = 0.3333", "b ≈ 160.5 − 4.827 × 69.18 ≈ −173.5", "b = −14² = 196"):
        with pytest.raises(AssertionError):
            check_line(line)


def test_a_close_comparison_gets_the_digits_that_decide_it():
    left, relation, right = compared(Fraction("3.84141111"), "≥", Fraction("3.84145882"), Style())
    assert (linear(left), relation, linear(right)) == ("3.8414", "<", "3.8415")
