"""Long data are summed in FLINT, whose precision is shared by the whole process."""

from concurrent.futures import ThreadPoolExecutor

import flint
import mpmath
import pytest

import symreg
from symreg.regression.curves import precise_sums

MP = mpmath.mp.clone()
MP.dps = 150
ROWS = range(1, 451)
Y = [f"{3 + (row * 37 % 101) / 100 + row / 90:.2f}" for row in ROWS]
DISTINCT, REPEATED = [f"{row / 100}" for row in ROWS], [f"{row // 50 / 10}" for row in ROWS]


def assert_has_its_digits(x, digits):
    """With a eliminated, b is the root of one equation."""
    solution = symreg.regress("y = a*exp(b*x)", x=x, y=Y, digits=digits)
    b = MP.mpf(solution.to_dict()["values"]["b"]["decimal"])
    rows = [(MP.mpf(u), MP.mpf(v)) for u, v in zip(x, Y, strict=True)]

    def slope(b):
        powers = [(u, v, MP.exp(b * u)) for u, v in rows]
        a = sum(v * e for _, v, e in powers) / sum(e * e for *_, e in powers)
        return sum((v - a * e) * u * e for u, v, e in powers)

    gap = b * MP.mpf(10) ** (1 - digits)
    assert slope(b - gap) * slope(b + gap) < 0


@pytest.mark.parametrize("x", [DISTINCT, REPEATED])
@pytest.mark.parametrize("stage", ["Converting", "Refining"])
def test_keeps_its_digits_when_another_user_of_flint_lowers_the_precision(x, stage, monkeypatch):
    def interrupted(items, doing):
        if doing == stage:
            flint.ctx.prec = 90
        return items

    monkeypatch.setattr(precise_sums, "progress", interrupted)
    assert_has_its_digits(x, 60)


@pytest.mark.parametrize("x", [DISTINCT, REPEATED])
def test_ordinary_data_need_no_second_pass_in_mpmath(x, monkeypatch):
    monkeypatch.delattr(precise_sums.LongSums, "_in_mpmath")
    assert_has_its_digits(x, 20)


def test_threads_at_different_precisions_lose_no_digits():
    with flint.ctx.workprec(flint.ctx.prec), ThreadPoolExecutor(4) as pool:
        list(pool.map(assert_has_its_digits, [DISTINCT] * 4, [20, 120, 20, 70]))
