"""Every printed line of a curve, a correlation or a Deming line is true, whatever the data and rounding."""

import math
import random
from fractions import Fraction

import pytest

import symreg
from tests.readback import assert_true_as_printed

CURVES = {
    "a*exp(b*x)": lambda x: 3 * math.exp(-0.3 * x),
    "a*b^x": lambda x: 0.02 * 1.4**x,
    "a*x^b": lambda x: 800 * x**-1.5,
    "a*x/(b + x)": lambda x: 20 * x / (3 + x),
    "1/(a + b*x)": lambda x: 1 / (0.1 + 0.02 * x),
}
ALTERNATIVES = ("two-sided", "less", "greater")


def rounding(dice):
    return dice.choice([{}, {}, {"digits": 2}, {"digits": 9}, {"places": 2}])


def column(dice, size):
    centre, scale, reach = dice.choice([0, 50, 10**6]), dice.choice([1, 10, 1000]), dice.choice([3, 99])
    return [centre + Fraction(dice.randint(-reach, reach), scale) for _ in range(size)]


@pytest.mark.parametrize("seed", range(15))
def test_curves(seed):
    dice, (model, curve) = random.Random(seed), list(CURVES.items())[seed % len(CURVES)]
    x = [Fraction(each, 2) for each in dice.sample(range(1, 20), dice.randint(3, 9))]
    y = [f"{curve(float(each)) * dice.uniform(0.8, 1.2):.3g}" for each in x]
    options = {"x": x, "y": y, "at": dice.randint(1, 12), **rounding(dice)}
    assert_true_as_printed(symreg.regress(f"y = {model}", linearize=True, **options))
    weights = dice.choice([None, [dice.randint(1, 4) for _ in x]])
    alternative = dice.choice(ALTERNATIVES)
    assert_true_as_printed(
        symreg.regress(f"y = {model}", weights=weights, alternative=alternative, **options)
    )


@pytest.mark.parametrize("seed", range(20))
def test_correlations_and_deming(seed):
    dice = random.Random(seed)
    size, options = dice.randint(3, 11), {"alternative": dice.choice(ALTERNATIVES), **rounding(dice)}
    x, y, *more = (column(dice, size) for _ in range(dice.randint(3, 4)))
    table = [[dice.randint(1, 9) for _ in range(4)] for _ in range(3)]
    for solution in (
        symreg.correlate(x=x, y=y, null=dice.choice([None, "-0.3"]), **options),
        symreg.correlate(x=x, y=y, rank=True, test=dice.choice(["exact", "t"]), **options),
        symreg.correlate(data=dict(zip("abcd", (x, y, *more), strict=False)), **options),
        symreg.correlate(table=table, rows="1-4 5-8 9-16", cols="0-5 5-10 10-20 20-25", **options),
        symreg.regress(x=x, y=y, deming=dice.choice(["1", "1/3", "2.5"]), at=x[0], **options),
    ):
        assert_true_as_printed(solution)
