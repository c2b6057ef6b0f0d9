import random

import pytest
import sympy

from symreg.core.identities import canonical, is_zero, multiplied_out

a, b, x, y = sympy.symbols("a b x y", positive=True)


def expression(draw, depth):
    if not depth:
        return draw.choice([a, b, x, y, 1 / x, sympy.log(y), sympy.sqrt(2), sympy.Rational(-2, 3)])
    left, right = expression(draw, depth - 1), expression(draw, draw.randrange(depth))
    return draw.choice([left + right, left - right, left * right, (left + right) ** 2, left / (a + 1)])


@pytest.mark.parametrize("seed", range(20))
def test_multiplying_out_agrees_with_expand(seed):
    value = expression(random.Random(seed), 3)
    terms = multiplied_out(value, x, y)
    assert not any(factor.has(x, y) or part.has(a, b) for part, factor in terms.items())
    total = sum(part * factor for part, factor in terms.items())
    assert float((total - value).subs({a: 2, b: 3, x: 5, y: 7})) == pytest.approx(0, abs=1e-6)
    assert is_zero(total - sympy.expand(value))
    assert not is_zero(total - value + 1 / (x + 1))


def test_equal_functions_cancel_and_unequal_ones_do_not():
    assert is_zero(canonical(sympy.log(1 + (a - b) / b) - sympy.log(a) + sympy.log(b)))
    assert is_zero(canonical(abs(a / x - b / x) - abs(b - a) / x))
    assert not is_zero(canonical(abs(a - b) - a + b))
    assert not is_zero(canonical(sympy.log(a + b) - sympy.log(a) - sympy.log(b)))
