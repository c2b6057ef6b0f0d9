import random
from fractions import Fraction

import pytest
import sympy

from symreg.core.errors import UndefinedError
from symreg.core.expressions import Binary, Constant, Name, formula
from symreg.core.symbolic import to_sympy
from symreg.tutor.solving.algebra import in_one_unknown


def random_expression(dice, depth):
    if not depth:
        return Name("u") if dice.random() < 0.5 else Constant(Fraction(dice.randint(1, 3)))
    return Binary(dice.choice("+-*/"), *(random_expression(dice, dice.randrange(depth)) for _ in range(2)))


def test_lowest_terms_agree_with_sympy():
    dice, u, checked = random.Random(0), sympy.Symbol("u"), 0
    for _ in range(80):
        expression = random_expression(dice, 4)
        try:
            found = in_one_unknown("u", [("", expression)], {})
        except (UndefinedError, ZeroDivisionError):
            continue
        top, bottom = (sympy.Poly(each[::-1] or [0], u) for each in (found.top, found.bottom))
        assert sympy.cancel(top.as_expr() / bottom.as_expr() - to_sympy(expression, sympy.Symbol)) == 0
        assert sympy.gcd(top, bottom).degree() == 0
        checked += 1
    assert checked > 60


def test_a_root_of_the_unknown_is_not_a_polynomial():
    with pytest.raises(UndefinedError):
        in_one_unknown("u", [("", formula("sqrt(u) + 1"))], {})
