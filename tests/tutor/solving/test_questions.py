"""Exam-style questions. Each expected value was worked by hand, and each printed line is read back."""

import shlex
import subprocess
import sys
from fractions import Fraction

import pytest
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed

SUMS = "n=10 Σx=140 Σy=1300 Σx²=2528 Σy²=184730 Σxy=21040"
MISSING = 'b0=3.5 b1=-0.5 --x "1 2 3 4 5" --y "4 p q 2 1"'
LINES = '--line "40X - 18Y = 214" --line "8X - 10Y + 66 = 0"'
PRINTOUT = "n=16 MSR=2,426.5 MSE=485.3 SSR=4853 b0=12.924 b1=-3.682 se_b1=2.630 b2=45.216 se_b2=12.560"


def solve(typed):
    """As on the command line."""
    words, givens, options = iter(shlex.split(typed)), [], {}
    for word in words:
        if word in ("--line", "--remove", "--add", "--code"):
            options.setdefault(word[2:], []).append(next(words))
        elif word.startswith("--"):
            options[word[2:]] = next(words)
        else:
            givens.append(word)
    return symreg.solve(givens, **options)


def printed(typed):
    return " ".join(str(solve(typed)).split())


def near(value):
    return pytest.approx(value, rel=1e-9)


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        (SUMS, "Sxx=568 Sxy=2840 b1=5 b0=60 SSR=14200 SSE=1530 MSE=191.25"),
        ("xbar=65 ybar=67 sx=2.5 sy=3.5 r=0.8 --at x=70,y=70", "b1=1.12 y_hat=72.6 b_xy=4/7 x_hat=467/7"),
        ("cov=10 var_x=16 var_y=9", "r=5/6 b1=5/8 b_xy=10/9"),
        ("r=0.28 cov=7.6 var_x=9", "sd_y=190/21"),
        ("bxy=-0.4 byx=-0.9", "r=-0.6"),
        ("r=0.8 Sxy=60 sd_y=2.5 Sxx=90 --divisor n", "n=10 sd_x=3"),
        ("n=11 sd_x=2 sd_y=3 r=0.5", "Sxx=40 Sxy=30"),
        ("n=11 sd_x=2 sd_y=3 r=0.5 --divisor n", "Sxx=44 Sxy=33"),
        ("b0=2 b1=3 y_observed=16 --at 4", "y_hat=14 e=2"),
        ("r2=0.64 slope=negative", "r=-0.8"),
        (PRINTOUT, "k=2 df=13 SSE=6308.9 F=5 r2=10/23 t_b1=-1.4 t_b2=3.6"),
        ("SSE=40 MSR=40 F=10 SST=120", "k=2 df=10 n=13"),
        ("SST=1200 F=14 n=17 k=2", "SSR=800 SSE=400"),
        ("MSR=40 MSE=4 n=13 SST=120", "k=2 SSR=80"),
        ("r2=0.9 r2_adj=0.875 k=2", "n=11 F=36"),
        ("F=36 r2=0.9 n=11", "k=2"),
        ("b1=0.9 se_b1=0.04 df=20 --null b1=1", "t_b1=-2.5 n=22"),
        ("SSE=120 SSPE=80 n=15 levels=5 k=1", "SSLF=40 df_lof=3 F_lof=5/3"),
        ("RSS=100 SSE_reduced=160 n=25 k=4 q=2", "F_partial=6"),
        ("r2=0.9 r2_reduced=0.8 n=30 k=4 k_reduced=2", "F_partial=12.5"),
        ("r=0.6 n=27", "t_r=3.75 df=25"),
        ("r=0.8 n=16", "probable_error=0.060705"),
        ("r=0.8 PE=0.0607", "n=16"),
        ("r12=0.8 r13=0.6 r23=0.4", "r23.1=-1/6"),
        ("r21=0.8 r31=0.6 r32=0.4", "r32.1=-1/6"),
        ("r23.1=-1/6 r12=0.8 r13=0.6", "r23=0.4"),
        ("n=8 Σd²=30", "rho=9/14"),
        ("n=9 rho=0.6", "sum_d2=48"),
        ("r=0.8 Σd²=33", "n=10"),
        ("rho=0.143 Σd²=48", "n=7"),
        ("rho=0.5 n=10 --remove 3 --add 7", "sum_d2=122.5 rho=17/66"),
        (f"var_x=9 {LINES}", "mean_x=13 mean_y=17 b1=0.8 b_xy=0.45 r=0.6 sd_y=4"),
        ('--line "3x+2y=26" --line "6x+y=31" --at y=1', "mean_x=4 mean_y=7 r=-0.5 x_hat=5"),
        (f'{SUMS} --remove "2 58"', "n=9 sum_x=138 sum_y2=181366 sum_xy=20924"),
        (f'{SUMS} --add "14 130"', "n=11 b1=5 b0=60"),
        (
            'n=20 r=0.3 xbar=15 ybar=20 sx=4 sy=5 --divisor n --remove "27 30" --add "17 35"',
            "Sxx=175 Syy=623.75 Sxy=32.5",
        ),
        ('n=5 b0=1 b1=2 Σx²=55 Σxy=125 Σy=35 --add "3 7"', "n=6 sum_x=18 b1=2"),
        ("xbar=3 Σx²=55 var_x=2.5 --add 3", "n=6 var_x=2"),
        (
            'n=10 Σu=5 Σv=4 Σu²=40 Σuv=32 --code "u=(x-20)/5" --code "v=(y-30)/2" --at x=30',
            "b1=0.8 b1_decoded=0.32 b0_decoded=23.6 y_hat_decoded=33.2",
        ),
        ('b0=1 b1=0.5 --code "y = log10(P)" --code "x = log10(t)" --at t=100', "y_hat_decoded=100"),
        ('xbar=1 ybar=2 b_xy=0.5 --code "x = (t-10)/5" --code "y = h/10" --at h=40', "x_hat_decoded=20"),
        ('Stt=50 Stg=-20 Σt=30 Σg=10 n=10 --letters "t g" --at t=8', "b1=-0.4 y_hat=-1"),
        ('--line "g = 3 + 2t" --letters "t g" --at 5', "y_hat=13"),
        ('--line "2x + ky = 4" xbar=1 ybar=4', "k=0.5 b1=-4 b0=8"),
        ('--line "2x + ky = 4" --line "x + 4y = 9" xbar=1', "k=1 mean_y=2 b1=-0.25 b_xy=-0.5"),
        ('--line "2x + 3y = k" --line "3x + y = m" xbar=1 ybar=2', "k=8 m=5 r2=2/9"),
        ('--line "y = kx + 4" --line "x = 4y + 5" k=1/16', "mean_x=28 mean_y=5.75 r=0.5"),
        ('--line "y = kx + 4" --line "x = 4y + 5" r=0.5', "k=1/16"),
        ('--line "y = a + bx" xbar=4 ybar=7 r=0.5 sx=1 sy=3', "a=1 b=1.5"),
        ('--line "y = 29 + 0.5x1 - 2x2" --at "x1=10, x2=3"', "k=2 y_hat=28"),
        ("'Multiple R=0.9' b1=-2 k=1", "r=-0.9"),
        ("'Multiple R-squared=0.5' df=18 k=1", "F=18"),
        ("'unexplained variation=9' 'total variation=36'", "r2=0.75"),
        ("'regression coefficient of y on x=0.8' 'coefficient of correlation=0.6'", "b_xy=0.45"),
        ("ρ=0.5 sx=2 sy=3", "b1=0.75"),
        ("slope=1.2 SE=0.3 n=22", "t_b1=4"),
        ("b0=2 b1=3 x=4", "y_hat=14"),
        (MISSING, "p=1 q=2 Syy=6"),
        ('--x "6 2 10 4 8" --y "9 11 a 8 7" ybar=8', "unknown_a=5 b1=-0.65"),
        ('--x "1 2 3 4 k" --y "2 4 5 4 5" --line "y = 2.2 + 0.6x"', "unknown_k=5"),
        ('--xtx "10 0 0; 0 20 5; 0 5 10" --xty "50 30 20" "y\'y=330"', "b1=8/7 b2=10/7 SSE=120/7 F=77/6"),
        ('--inverse "1/4 0; 0 1/20" --xty "12 10" yty=45 n=4', "b0=3 b1=0.5 SSE=4 MSE=2"),
    ],
)
def test_answers(typed, answers):
    solution, expected = solve(typed), dict(each.split("=") for each in answers.split())
    assert {key: float(solution.value(key)) for key in expected} == {
        key: near(float(Fraction(value))) for key, value in expected.items()
    }
    assert_true_as_printed(solution)


def test_tests_and_intervals_agree_with_scipy():
    assert float(solve(PRINTOUT).value("p_F")) == near(stats.f.sf(5, 2, 13))
    one_sided = solve("b1=0.5 se_b1=0.2 n=20 --alternative greater --alpha 0.1")
    assert float(one_sided.value("p_b1")) == near(stats.t.sf(2.5, 18))
    assert float(one_sided.value("ci_b1_high")) == near(0.5 + 0.2 * stats.t.isf(0.05, 18))
    assert one_sided.decision == {"reject": True, "based_on": "p_b1"}
    assert float(solve("n=18").value("r_critical")) == near(stats.beta.isf(0.05, 0.5, 8) ** 0.5)


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("'sum xy'=5 RSS=3 x̄=2", ["sum xy sum of the products Σxy 5", "RSS error sum of squares SSE 3"]),
        ("sx=2 sy=3 r=0.5 n=11", ["b₁ = rs_y/s_x = 0.5 × 3/2 = 0.75", "the divisor n − 1"]),
        (PRINTOUT, ["k = SSR/MSR = 4853/2426.5 = 2", "R² = SSR/SST", "Error 6308.9 13 485.3"]),
        ("n=10 Sxx=568 Sxy=2840 Syy=15730 b1=5 r=0.95", ["t = b₁/se(b₁)"]),
        ("r=0.6 p=0.0009 n=27", ["t_r = r√df/√(1 − r²) = 0.6 × √25/√(1 − 0.6²) = 3.75"]),
        ("t=2.5 p=0.0223 n=20", ["r² = t²/(t² + df) = 2.5²/(2.5² + 18)"]),
        ("n=10 Sxx=568 s=13.829 b1=5", ["r² = SSR/SST"]),
        (MISSING, ["Sxy = b₁Sxx", "Σxy = 17 + 2p + 3q ⇒ 25 = 17 + 2p + 3q", "p = 1"]),
        (LINES, ["Take 8x − 10y + 66 = 0 as the line of y on x", "the product would be 25/9"]),
        (
            '--line "y = 2x + 5" --line "x = 3y + 1"',
            ["Each equation is written as if it were the other line"],
        ),
        (f'{SUMS} --remove "6 14" --add "8 12"', ["Σxy = old Σxy − 6 × 14 + 8 × 12"]),
        ('r=0.6 --code "x = 10 - t"', ["the original variables have r = −0.6"]),
        ('r=0.6 --code "x = (t - 3)/2"', ["the original variables have r = 0.6"]),
        ("r2=0.64 Sxx=10 Syy=40", ["Either: r = √(r²) = √0.64 = 0.8", "b₁ = Sxy/Sxx = −16/10 = −1.6"]),
        ('--x "1 2 3 4 5" --y "2 4 p 4 5" r=sqrt(0.6)', ["2p² − 15p + 25 = 0", "p = 5", "p = 2.5"]),
        ("Sxx=568 Sxy=2840 --find r", ["r cannot be found: one more given is needed, and Syy"]),
        ("Sxx=568 Sxy=2840 --find b0", ["the usual formula needs mean_y and mean_x"]),
        ("s=13.8 y_hat=110 se_mean=4.95 n=10", ["prediction interval cannot be found"]),
        ("b0=60 b1=5 --find y_hat", ["Give one with --at"]),
        ("r=0.5 Σxy=120 σy=8 Σx²=90 --find n", ["give Σxy as Sxy"]),
        ("R^2=0.81 n=12 s=2.5 k=1", ["SST = SSE/(1 − r²) = 62.5/(1 − 0.81)"]),
        ("S=13.8293 R-Sq=90.3% R-Sq(adj)=89.1% n=10", ["Regression 14243 1 14243", "Total 15773 9"]),
        ('--x "1 2 3 4 k" --y "2 4 5 4 5" b0=2.2 b1=0.6 --find k', ["k = Σx − 10 = 15 − 10 = 5"]),
        ("r=0.45 t=2.5", ["about 24.61, and the givens are rounded too coarsely"]),
        ("SSE=1666567 Syy=1774155 Sxx=52.0 b1=45.5", ["within their rounding", "uses SSE, Syy, Sxx and b₁"]),
        ("n=10 Σx=50 xbar=5 Σx²=300", ["does not need x̄, which the other givens bear out"]),
        ("b1=2 se_b1=0.5 n=20", ["k = 1 is assumed"]),
        ("b1=2 se_b1=0.5 n=12 SSR=30 SSE=60", ["cannot come from a model with k = 1", "= 30/6 = 5"]),
        ("n=10 Sxx=10 Sxy=20 Syy=40", ["F is undefined: the fit is perfect"]),
        ("r2=0.88 n=10 se_mean=0.7 p=0.000", ["too rough to work from"]),
    ],
)
def test_what_is_said(typed, lines):
    working = printed(typed)
    assert [line for line in lines if line not in working] == []


@pytest.mark.parametrize(
    ("typed", "unsaid"),
    [
        ("r=0.45 t=2.5", "bear out"),
        ("sd_x=2 sd_y=3 r=0.5", "stands for"),
        ("n=10 Sxx=568 Sxy=2840", "Mean square"),
        ("SSE=120 SSPE=80 n=15 levels=5 k=1", "bear out"),
        ("t=2.5 n=20", "ρ"),
        ("r=0.6 n=27", "Analysis of variance"),
        (f"{SUMS} --find b1", "b₀"),
        (f"{SUMS} --at 4 --find pred_low", "Test"),
        ("b1=0.9 se_b1=0.04 df=20 --null b1=1 --find p", "ρ"),
        (f"{SUMS} --find F", "Mean square"),
    ],
)
def test_what_is_left_out(typed, unsaid):
    assert unsaid not in printed(typed)


def test_a_sign_that_is_not_settled_has_no_value():
    assert solve("SSR=64 SST=100 k=1").value("r").reason.startswith("it is 0.8 or −0.8")


def test_an_impossible_standard_error_of_the_intercept():
    """se(b₀) is at least s/√n, which for the line is 2.089 and for the plane 5.507."""
    line = "b0=6.1 b1=0.8951 se_b1=0.1490 SSR=1575.76 SSE=349.14 df=8"
    with pytest.raises(symreg.InputError, match=r"2\.089\d* is more than se\(b₀\) = 0\.94"):
        solve(f"{line} se_b0=0.94")
    assert float(solve(f"{line} se_b0=2").value("t_b0")) == near(3.05)  # it may be 2.089 rounded
    assert "No data could give this standard error" in solve(f"{PRINTOUT} se_b0=4.425").cautions[0]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Sxx=-4 Syy=3", "Sxx = −4 is given, but the sum of squares"),
        ("n=10 Σx=540 Σx²=22553", "Sxx = Σx² − (Σx)²/n = 22553 − 540²/10 = −6607"),
        ("r=1.2 n=10", "between −1 and 1"),
        ("Sxx=4 Syy=9 Sxy=9", "r = Sxy/√(Sxx Syy) = 9/√(4 × 9) = 1.5"),
        ("SSR=60 SSE=30 SST=100", "SSE = SST − SSR = 100 − 60 = 40, but SSE = 30 is given"),
        ("byx=1.6 bxy=0.9", "1.6 × 0.9 = 1.44"),
        ("byx=0.8 bxy=-0.45", "must have the same sign"),
        ("r12=0.6 r13=-0.5 r23=0.8", "partial correlation"),
        ('--x "1 2 3 4 5" --y "2 4 p 4 5" r=0.99', "no real value of p"),
        ('--line "y = 2x + 1" --line "y = 2x + 3"', "parallel"),
        ('--line "y = 2x + 1" --line "x + y = 3"', "sign of r"),
        ('--line "y = x^2"', "must be a straight line"),
        ('--xtx "4 5; 5 2" --xty "1 2"', "determinant"),
        ("n=10.5 r=0.3", "whole number"),
        ("n=1e30 r=0.3", "limit"),
        ("b1=2 slope=3", "their values differ"),
        ("sloep=3", "Did you mean b1?"),
        ("Stt=4", "--letters"),
        ('Stt=4 --letters "t T"', "two different names"),
        ('Sxx=4 --letters "y x"', "cannot make y the predictor"),
        ("r=0.7 n=28 --null F=2", "a value for a coefficient"),
        ("r=0.7 n=28 --alpha 95%", "--alpha"),
        ("r=0.7 n=28 --null rho=1", "strictly between"),
        ("rs=0.7 n=28 --null rho=0.5", "only Pearson's r"),
        ("Σx²=10 Σy²=10 Σxy=50", "(Σxy)² = 50² = 2500 is more than (Σx²)(Σy²) = 10 × 10 = 100"),
        ("r2=0.5 r2_adj=0.7", "adjusting never raises"),
        ("xbar=50 Σx²=100", "x̄² = 50² = 2500 is more than Σx² = 100"),
        ("MSE=50 SST=20", "a part cannot exceed the whole"),
        ("b1=2 ci_b1_low=3", "an interval runs"),
        ("r12=0.9 R1.23=0.5", "at least as much as one"),
        ("F=10 r2=0", "cannot hold together"),
        ("Sxy=50 Syy=0", "cannot hold together"),
        ("b1=2 se_b1=0.5 n=2", "error cannot be estimated"),
        ("r=0.5 n=2", "passes through every point"),
        ('--line "kx - y = 4" --line "x - 4y = 5" r=0.5', "Cannot tell which line is which"),
        ('--line "2x + ky = 4" --line "x + 4y = -7" xbar=1', "no better the other way round"),
        ('--line "y = kx + 4" --line "x = 4y + 5" k=1', "between 0 and 1"),
        ('--line "g = 3 + 2t"', "--letters"),
        ('--line "y = 3 + x1 + x3"', "must be a straight line"),
        ('--line "y = 3 + xy"', "must be a straight line"),
        (f'{MISSING} --add "3 2"', "give what you find as keys"),
        ('r=0.5 n=10 --remove "1 2"', "cannot be corrected"),
    ],
)
def test_refusals(typed, message):
    with pytest.raises(symreg.InputError) as refusal:
        solve(typed)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "claims", "verdicts"),
    [
        (SUMS, "Sxx=568, b1=0.2, b0=127.2", ["correct", "wrong", "follow_through"]),
        ("SST=1200 F=14 n=17 k=2", "SSR=800, SSE=400", ["correct", "correct"]),
        (MISSING, "p=3, q=0", ["wrong", "follow_through"]),
        ("r2=0.64 Sxx=10 Syy=40", "r=0.8, b1=1.6", ["correct", "correct"]),
        ("r2=0.64 Sxx=10 Syy=40", "r=-0.8, b1=-1.6", ["correct", "correct"]),
        ("r2=0.64 Sxx=10 Syy=40", "r=0.8, b1=-1.6", ["correct", "wrong"]),
        ("r2=0.64 k=1", "r=0.7", ["wrong"]),
    ],
)
def test_check(typed, claims, verdicts):
    marked = solve(typed).check(claims).to_dict()["check"]["claims"]
    assert [claim["verdict"] for claim in marked.values()] == verdicts


def test_p_is_that_of_the_hypothesis_asked_about():
    assert float(solve("b1=0.9 se_b1=0.04 df=20 --null b1=1").value("p")) == near(2 * stats.t.sf(2.5, 20))


def test_check_says_that_the_sign_was_open():
    assert "two possible values of r" in str(solve("r2=0.64 k=1").check("r=0.8"))


def test_derivations_go_with_the_line():
    assert "No derivation" not in str(symreg.solve(Sxx=568, Sxy=2840, derive=True))


def test_sympy_is_not_imported():
    program = (
        "import sys, symreg; str(symreg.solve(b0=3.5, b1=-0.5, x='1 2 3 4 5', y='4 p q 2 1'));"
        "str(symreg.solve(n=10, Sxx=568, Sxy=2840, Syy=15730)); sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
