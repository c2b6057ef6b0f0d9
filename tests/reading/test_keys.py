import pytest

from symreg import InputError
from symreg.reading.keys import key_in_letters, read_key

REGRESSION = (
    "n k sum_x sum_y sum_x2 sum_y2 sum_xy mean_x mean_y Sxx Syy Sxy var_x sd_x sd_y cov_xy b0 b1 b2 b_xy se_b1 "
    "se_b2 t_b1 p_b1 ci_b1_low r r2 r2_adj SST SSR SSE MSE s df F p_F t_critical y_hat fitted residual "
    "r12.3 R1.23 sum_d2 rho"
)
CHI_SQUARE = "observed expected term n df chi2 p critical chi2_yates cramers_v odds_ratio a b c d"


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("sum_xy", "Σxy|sum xy|∑XY|sum(x*y)|Σxᵢyᵢ|sum of xy"),
        ("sum_x2", "Σx²|sum x^2|sum_xx|sum x squared"),
        ("mean_x", "xbar|x̄|X bar|mean of x"),
        ("mean_y", "ȳ|y_bar"),
        ("Sxx", "sxx|SS_xx|Σ(x − x̄)²|S_{xx}"),
        ("Sxy", "S_xy|sxy|Σ(x-x̄)(y-ȳ)"),
        ("cov_xy", "s_xy|cov(x, y)|covariance"),
        ("var_x", "s_x^2|σx²|variance of x|var(x)"),
        ("sd_x", "sx|σ_x|standard deviation of x"),
        ("SSE", "RSS|sse|SS_res"),
        ("r2", "R^2|R²|R-sq|r squared|R Square"),
        ("r2_adj", "Adjusted R Square|adj R^2|R-sq(adj)"),
        ("b1", "slope|byx|b|β̂₁|b₁|beta1hat"),
        ("b0", "a|intercept|β0"),
        ("b_xy", "bxy"),
        ("se_b1", "se(b1)|SE slope|s_b1"),
        ("t_b1", "t|t-stat|t(slope)"),
        ("p_b1", "p|p-value"),
        ("t_critical", "t crit|critical t|critical value"),
        ("ci_b1_low", "CI slope lower"),
        ("y_hat", "ŷ|yhat"),
        ("R1.23", "R_1.23|r1.23"),
        ("sum_d2", "Σd²"),
        ("rho", "ρ|r_s"),
    ],
)
def test_regression_spellings(key, spellings):
    assert {read_key(name, REGRESSION.split()) for name in spellings.split("|")} == {key}


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("chi2", "χ²|chi-square|Chi squared|chisq|X^2"),
        ("p", "p-value|P value"),
        ("df", "dof|d.f.|degrees of freedom|ν"),
        ("expected", "E"),
        ("term", "(O − E)²/E"),
        ("critical", "critical value|χ² crit"),
        ("cramers_v", "V|Cramer's V"),
        ("odds_ratio", "odds ratio|OR"),
        ("a", "a"),
    ],
)
def test_chi_square_spellings(key, spellings):
    assert {read_key(name, CHI_SQUARE.split()) for name in spellings.split("|")} == {key}


def test_a_response_in_brackets_is_kept():
    assert read_key("slope [height]", ["b1[Height]", "b1[Mass]"]) == "b1[Height]"


def test_an_unknown_key_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean b1"):
        read_key("sloep", REGRESSION.split())


def test_the_square_of_a_sum_is_not_the_sum_of_squares():
    with pytest.raises(InputError):
        read_key("(Σx)²", REGRESSION.split())


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("Sxx", "Stt|S_tt"),
        ("Sxy", "Stg|Sgt"),
        ("sum_y2", "Σg²|sum g^2"),
        ("sum_xy", "Σtg|sum gt"),
        ("mean_x", "t̄|tbar|mean of t"),
        ("sd_y", "s_g|σg"),
        ("var_y", "s_g^2|variance of g"),
        ("cov_xy", "s_tg|cov(t, g)"),
        ("b1", "bgt"),
        (None, "(Σt)²|Shh|n"),
    ],
)
def test_spellings_in_the_questions_own_letters(key, spellings):
    assert {key_in_letters(name, "t", "g") for name in spellings.split("|")} == {key}
