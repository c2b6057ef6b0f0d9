"""Each listed mistake and convention, with its figure worked by hand or by scipy."""

from math import exp, log, log10, sqrt

import pytest
from scipy import stats

import symreg
from symreg.tutor.checking.methods import ALTERNATIVES
from tests.tutor.checking.problems import marks, verdicts

MSE, R = 1530 / 8, 2840 / sqrt(568 * 15730)
SE, T = sqrt(MSE / 568), stats.t.isf(0.025, 8)
H0 = 1 / 10 + (10 - 14) ** 2 / 568
COLOURS = list(zip([35, 50, 30, 10, 25], [30, 45, 15, 15, 45], strict=True))
G = 2 * sum(o * log(o / e) for o, e in COLOURS)
LOGS = [log(y) for y in (2.1, 4.4, 8.9, 18.2, 35.1)]
LOG_LINE = stats.linregress(range(1, 6), LOGS)
POISSON = [80 * stats.poisson.pmf(value, 0.65) for value in range(4)]
TAIL = stats.binom.sf(6, 20, 0.2)


def pearson(observed, expected):
    return sum((o - e) ** 2 / e for o, e in zip(observed, expected, strict=True))


MISTAKES = [
    ("coefficients-swapped", "pizza", "b1", 60),
    ("table-level", "colours", "critical", stats.chi2.isf(0.01, 4)),
    ("variance-times-df", "divisor n", "chi2", 19 * 3.2**2 / 2.5**2),
    ("df-variance", "spread only", "df", 20),
    ("df-unreduced", "poisson", "df", 3),
    ("square-of-sum", "pizza", "sum_x2", 140**2),
    ("square-of-sum", "sums", "b1", 2840 / (140**2 - 1960)),
    ("raw-sum", "pizza", "b1", 2840 / 2528),
    ("raw-sum", "pearson", "r", 21040 / sqrt(2528 * 184730)),
    ("raw-sum", "plane", "S11", 168),
    ("correction-alone", "pizza", "b1", 18200 / 568),
    ("slope-x-on-y", "pizza", "b0", 130 - 14 * 2840 / 15730),
    ("slope-inverted", "pizza", "b1", 568 / 2840),
    ("uncentred-shortcut", "sums", "b1", 21040 / 2528),
    ("uncentred-shortcut", "sums", "b0", 130),
    ("intercept-sign", "pizza", "y_hat", 200 + 50),
    ("coefficients-swapped", "pizza", "y_hat", 5 + 600),
    ("line-solved-backwards", "lines", "x_hat", (200 - 66) / 8),
    ("bxy-as-gradient", "lines", "b_xy", 40 / 18),
    ("lines-exchanged", "lines", "b_xy", 10 / 8),
    ("point-not-coded", "trend", "y_hat", 98 / 6 + 2008 * 100 / 70),
    ("row-left-out", "pizza", "sum_xy", 21040 - 6 * 105),
    ("row-left-out", "pizza", "Sxx", 568 - 12**2),
    ("decimal-point", "pizza", "SSE", 153),
    ("digits-swapped", "pizza", "SSE", 1350),
    ("sign-lost", "exam", "b0", 173.5134),
    ("sst-from-variance", "spreads", "SST", 160),
    ("ssr-sse-swapped", "pizza", "r2", 1530 / 15730),
    ("mse-divisor", "pizza", "se_b1", sqrt(153 / 568)),
    ("missing-root", "pizza", "s", MSE),
    ("missing-root", "pizza", "se_b1", MSE / 568),
    ("missing-root", "pearson", "r", 2840 / (568 * 15730)),
    ("r-for-r2", "pizza", "r2", R),
    ("r-sign", "pearson", "r", -R),
    ("r-extra-root", "pearson", "r", sqrt(R)),
    ("t-reversed", "pizza", "t_b1", -5 / SE),
    ("z-for-t", "pizza", "ci_b1_high", 5 + 1.96 * SE),
    ("one-tail-for-two", "t area", "p", stats.t.sf(2.1, 10)),
    ("one-tail-for-two", "binomial", "p", TAIL),
    ("two-tails-for-one", "chi2 point", "critical", stats.chi2.isf(0.025, 4)),
    ("error-df", "plane", "df", 5),
    ("pairs-df", "pearson", "t_r", R * 3 / sqrt(1 - R**2)),
    ("table-df", "pizza", "t_critical", stats.t.isf(0.025, 10)),
    ("f-inverted", "pizza", "F", MSE / 14200),
    ("f-df-swapped", "F point", "critical", stats.f.isf(0.05, 20, 3)),
    ("prediction-without-one", "pizza", "pred_high", 110 + T * sqrt(MSE * H0)),
    ("mean-with-one", "pizza", "mean_high", 110 + T * sqrt(MSE * (1 + H0))),
    ("no-antilog", "growth", "a", LOG_LINE.intercept),
    ("wrong-base", "growth", "a", 10**LOG_LINE.intercept),
    ("ties-outside-six", "ties", "rho", 1 - (6 * 41 + 3) / 990),
    ("ranks-opposed", "ranks", "sum_d2", 112 - 10),
    ("rank-divisor", "ranks", "rho", 1 - 60 / 48),
    ("rank-divisor", "ranks", "rho", 1 - 60 / 42),
    ("divided-by-observed", "colours", "chi2", sum((o - e) ** 2 / o for o, e in COLOURS)),
    ("one-division", "colours", "chi2", 700 / 150),
    ("no-division", "colours", "chi2", 700),
    ("no-square", "colours", "chi2", sum(abs(o - e) / e for o, e in COLOURS)),
    ("statistic-squared", "colours", "chi2", (485 / 18) ** 2),
    ("statistic-squared", "colours", "chi2", sqrt(485 / 18)),
    ("expected-whole", "table", "chi2", pearson([20, 30, 25, 30, 20, 45], [22, 22, 31, 28, 28, 39])),
    ("percentages-as-counts", "colours", "chi2", 485 / 18 / 1.5),
    ("equal-expected", "widths", "chi2", pearson([12, 18, 30], [20, 20, 20])),
    ("last-class-closed", "poisson", "chi2", pearson([38, 32, 10], [*POISSON[:2], sum(POISSON[2:])])),
    ("df-classes", "colours", "critical", stats.chi2.isf(0.05, 5)),
    ("df-sample-size", "colours", "df", 149),
    ("df-cells", "table", "df", 5),
    ("df-cells", "table", "df", 6),
    ("totals-as-data", "table", "df", 4),
    ("wrong-tail", "chi2 point", "critical", stats.chi2.ppf(0.05, 4)),
    ("wrong-tail", "z area", "p", stats.norm.cdf(2.1)),
    ("wrong-tail", "greater", "p", stats.binom.cdf(7, 20, 0.2)),
    ("g-without-two", "colours", "G", G / 2),
    ("g-base-ten", "colours", "G", G / log(10)),
    ("one-outcome", "greater", "p", stats.binom.pmf(7, 20, 0.2)),
    ("observed-left-out", "greater", "p", stats.binom.sf(7, 20, 0.2)),
    ("variance-times-n", "variance", "chi2", 20 * 3.2**2 / 2.5**2),
    ("sd-for-variance", "variance", "chi2", 19 * 3.2 / 2.5),
    ("df-variance", "variance", "df", 20),
]

ON_A_PAGE = [
    ("residual-reversed", "pizza", "residuals = 12 -15 12 -18 3 3 3 -9 21 -12"),
    ("df-before-pooling", "poisson", "chi2=1.31, df=2"),
    ("df-estimated", "poisson", "chi2=1.31, df=2"),
    ("expected-whole", "two by two", "E = 48 52 48 52, chi2=4.527"),
    ("decision-reversed", "colours", "chi2=26.94, critical=9.488, reject=no"),
]

CONVENTIONS = [
    ("residual sum", "pizza", "SSR", 1530),
    ("divisor n", "pizza", "sd_x", sqrt(56.8)),
    ("Yates", "two by two", "chi2", stats.chi2_contingency([[40, 60], [55, 45]]).statistic),
    ("Yates", "two by two", "p", stats.chi2_contingency([[40, 60], [55, 45]]).pvalue),
    ("0.5 taken off every gap", "close", "chi2_yates", 83 * (83 / 2 - 21) ** 2 / (41 * 42) ** 2),
    ("exact test", "tea", "p", 34 / 70),
    ("no pooling", "poisson", "chi2", pearson([38, 32, 10, 0], [*POISSON[:3], 80 - sum(POISSON[:3])])),
    ("tail doubled", "binomial", "p", 2 * TAIL),
    ("formula for ties", "ties", "rho", 1 - 6 * 44 / 990),
    ("no correction for ties", "ties", "rho", 1 - 6 * 41 / 990),
    ("t approximation", "ranks", "p", stats.spearmanr(range(7), [2, 1, 4, 3, 7, 5, 6]).pvalue),
    ("about the mean", "origin", "r2", 1 - (1666.23 - 285.9**2 / 55) / (1666.23 - 68.7**2 / 5)),
    ("half-integers", "trend", "b1", 50 / 17.5),
    ("straight line", "direct", "a", exp(LOG_LINE.intercept)),
    ("other base", "growth", "b1", LOG_LINE.slope * log10(exp(1))),
    ("original variables", "logs", "y_hat", exp(LOG_LINE.intercept + 6 * LOG_LINE.slope)),
]


def typed(value):
    return f"{value:.5g}" if value % 1 else str(int(value))


@pytest.mark.parametrize(("mistake", "problem", "key", "value"), MISTAKES)
def test_a_mistake_is_named_from_one_figure(mistake, problem, key, value):
    claim = marks(problem, {key: typed(value)})[key]
    assert claim["verdict"] == "wrong"
    assert mistake in claim["mistakes"]


@pytest.mark.parametrize(("mistake", "problem", "claims"), ON_A_PAGE)
def test_a_mistake_is_named_in_the_light_of_the_page(mistake, problem, claims):
    *_, last = marks(problem, claims).values()
    assert mistake in last["mistakes"]


def test_a_hypothesised_value_left_out():
    marked = symreg.regress(x="1 2 3 4 5", y="3 7 5 11 14", null="b1=1", check="t_b1=4.044")
    assert marked.marking.to_dict()["claims"]["t_b1"]["mistakes"] == ["null-left-out"]


def test_every_listed_mistake_has_a_test():
    listed = {each.id for each in ALTERNATIVES if each.kind == "mistake"}
    assert listed - {row[0] for row in (*MISTAKES, *ON_A_PAGE)} == {"null-left-out"}


@pytest.mark.parametrize(("words", "problem", "key", "value"), CONVENTIONS)
def test_a_convention_is_accepted_and_named(words, problem, key, value):
    claim = marks(problem, {key: typed(value)})[key]
    assert claim["verdict"] == "convention"
    assert words in claim["explanation"]


def test_a_convention_holds_through_a_page():
    page = "E = 41.76 27.15 8.82 2.27, chi2=3.63, df=2, critical=5.991, reject=no"
    assert verdicts("poisson", page) == "correct convention convention convention correct"


def test_all_the_mistakes_that_fit_are_listed():
    assert set(marks("pizza", "MSE=170")["MSE"]["mistakes"]) == {"mse-divisor", "error-df"}


@pytest.mark.parametrize("claims", ["b1=5.08", "b1=3", "b1=6", "SSE=1777.7"])
def test_no_cause_is_made_up(claims):
    (claim,) = marks("pizza", claims).values()
    assert claim["mistakes"] == []
    assert "not known" in claim["explanation"]
