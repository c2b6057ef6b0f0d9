import random
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import flint
import pytest
from scipy import stats

import symreg
from symreg.core.distributions import density, lower_tail, upper_point, upper_tail

SCIPY = {"chi2": stats.chi2, "t": stats.t, "F": stats.f, "z": stats.norm}


def decimal_of(solution, key):
    return solution.to_dict()["values"][key]["decimal"]


def ball_tail(family, x, df):
    x, half = flint.arb(x), flint.arb(1) / 2
    if family == "chi2":
        return (x / 2).gamma_upper(half * df[0], regularized=1)
    if family == "z":
        return (x / flint.arb(2).sqrt()).erfc()
    top, bottom, x = (1, df[0], x * x) if family == "t" else (*df, x)
    return (bottom / (bottom + top * x)).beta_lower(half * bottom, half * top, regularized=1)


@pytest.mark.parametrize("seed", range(40))
def test_tails_and_points_agree_with_scipy(seed):
    dice = random.Random(seed)
    family = dice.choice(list(SCIPY))
    df = [dice.choice([1, 2, 3, 7, 30, 501, 10**5, 10**7]) for _ in range({"F": 2, "z": 0}.get(family, 1))]
    area = dice.choice([0.9999, 0.9, 0.45, 0.05, 1e-4, 1e-9])
    point = upper_point(family, Fraction(str(area)), *map(Fraction, df))
    assert SCIPY[family].sf(float(point), *df) == pytest.approx(area, rel=1e-6)
    assert float(upper_tail(family, point, *map(Fraction, df))) == pytest.approx(area, rel=1e-14)
    assert float(lower_tail(family, point, *map(Fraction, df))) == pytest.approx(1 - area, rel=1e-11)


@pytest.mark.parametrize(
    ("family", "x", "df", "digits"),
    [
        ("chi2", "3.5", [1], 1000),
        ("chi2", "170", [3], 50),
        ("chi2", "9000", [7], 1000),
        ("chi2", "10020000", [10**7], 50),
        ("t", "2.1", [9], 1000),
        ("t", "0.0001", [1], 50),
        ("t", "40", [10**7], 50),
        ("t", "1e30", [5], 50),
        ("F", "3.2", [4, 17], 300),
        ("F", "90", [300, 2000], 50),
        ("z", "1000", [], 50),
    ],
)
def test_every_digit_of_a_p_value_agrees_with_ball_arithmetic(family, x, df, digits):
    found = decimal_of(symreg.pvalue(family, x, df=df, digits=digits), "p")
    with flint.ctx.workdps(3 * digits):
        assert abs(flint.arb(found) / ball_tail(family, x, df) - 1) < flint.arb(10) ** (1 - digits)


@pytest.mark.parametrize(
    ("family", "alpha", "df", "digits"),
    [
        ("chi2", "0.05", [4], 1000),
        ("t", "1e-90", [1], 50),
        ("F", "0.01", [3, 20], 300),
        ("z", "1e-80", [], 100),
    ],
)
def test_a_critical_value_cuts_off_its_area(family, alpha, df, digits):
    point = decimal_of(symreg.critical(family, df=df, alpha=alpha, digits=digits), "critical")
    with flint.ctx.workdps(3 * digits):
        assert abs(ball_tail(family, point, df) / flint.arb(alpha) - 1) < flint.arb(10) ** (4 - digits)


def test_threads_at_different_precisions_do_not_disturb_each_other():
    def p(digits):
        return Decimal(decimal_of(symreg.pvalue("t", "2.5", df=11, digits=digits), "p"))

    wanted = [400, 20] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(p, wanted)) == list(map(p, wanted))


def test_two_tails_of_chi_square_have_two_critical_values():
    solution = symreg.critical("chi2", df=10, tail="two")
    assert [float(solution[key]) for key in ("critical_low", "critical")] == pytest.approx(
        stats.chi2.ppf([0.025, 0.975], 10)
    )


@pytest.mark.parametrize(
    ("family", "row"),
    [
        ("t", "10 1.372 1.812 2.228 2.764 3.169 4.144"),
        ("F", "10 4.96 4.10 3.71 3.48"),
        ("z", "1.282 1.645 1.960"),
    ],
)
def test_tables_read_as_printed_ones_do(family, row):
    assert row in " ".join(str(symreg.table(family)).split())


@pytest.mark.parametrize(
    ("family", "df", "x"),
    [("chi2", [4], 3.2), ("chi2", [10**7], 1.0002e7), ("t", [5], -1.3), ("F", [3, 20], 2.4), ("z", [], 0.7)],
)
def test_the_drawn_density_agrees_with_scipy(family, df, x):
    assert density(family, x, *map(Fraction, df)) == pytest.approx(SCIPY[family].pdf(x, *df), rel=1e-6)


@pytest.mark.parametrize(
    ("solution", "shaded"),
    [
        (lambda: symreg.pvalue("t", -2.1, df=8), (-2.1, 2.1)),
        (lambda: symreg.pvalue("chi2", 1.2, df=5, tail="two"), (1.2, None)),
        (lambda: symreg.critical("F", df="3 20"), (None, stats.f.isf(0.05, 3, 20))),
    ],
)
def test_a_look_up_shades_its_area(solution, shaded):
    plot = solution().document.sections[-1].blocks[-1].plot()
    assert (plot.shaded_below, plot.shaded_above) == pytest.approx(shaded)
