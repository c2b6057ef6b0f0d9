"""The formulas of the chi-square tests. A contingency table is one row for each cell, in row order.

`observed` and `expected` are always the columns that the statistic is worked from. Where classes are
pooled, `observed_unpooled`, `expected_unpooled` and `k_unpooled` are what they were before.
"""

from dataclasses import replace

from symreg.core.expressions import Expression, formula
from symreg.core.sheets import Domain, Quantity, Sheet, define
from symreg.core.significance import LEVEL, Significance, Tail

NONNEGATIVE, POSITIVE, COUNT, UNIT = Domain.NONNEGATIVE, Domain.POSITIVE, Domain.COUNT, Domain.UNIT

COUNTS = Sheet(
    define("observed", "O", "observed frequencies", domain=COUNT),
    define("n", "n", "total frequency", "sum(observed)", COUNT),
)

GOODNESS_OF_FIT = Sheet(
    COUNTS,
    define("share", "p", "probabilities of the classes", domain=UNIT),
    define("expected", "E", "expected frequencies", "n*share", NONNEGATIVE),
    define("k", "k", "number of classes", domain=COUNT),
    define("df", "df", "degrees of freedom", "k - 1", COUNT),
)

ESTIMATED = Sheet(
    define("estimated", "m", "number of parameters estimated from the data", domain=COUNT),
    define("df", "df", "degrees of freedom", "k - 1 - estimated", COUNT),
)

POOLING = Sheet(
    define("observed_unpooled", "O", "observed frequencies before pooling", domain=COUNT),
    define("n", "n", "total frequency", "sum(observed_unpooled)", COUNT),
    define("k_unpooled", "k_0", "number of classes before pooling", domain=COUNT),
    define("expected_unpooled", "E", "expected frequencies before pooling", "n*share", NONNEGATIVE),
    define("group", "g", "pooled class that each class joins", domain=COUNT, reported=False),
    define("group_lenient", "g", "pooled classes if up to 20% may be below 5", domain=COUNT, reported=False),
    define("k_lenient", "k", "number of classes if up to 20% may be below 5", domain=COUNT, reported=False),
    define("observed", "O", "observed frequencies", "pooled(observed_unpooled, group)", COUNT),
    define("expected", "E", "expected frequencies", "pooled(expected_unpooled, group)", NONNEGATIVE),
)

INDEPENDENCE = Sheet(
    COUNTS,
    define("row_total", '"row total"', "total of each cell's row", domain=COUNT),
    define("column_total", '"column total"', "total of each cell's column", domain=COUNT),
    define("expected", "E", "expected frequencies", "row_total*column_total/n", NONNEGATIVE),
    define("rows", "r", "number of rows", domain=COUNT),
    define("columns", "c", "number of columns", domain=COUNT),
    define("df", "df", "degrees of freedom", "(rows - 1)*(columns - 1)", COUNT),
)

PEARSON_TEST = Significance("chi2", "chi2", ("df",))
YATES_TEST = Significance("chi2", "chi2_yates", ("df",), p="p_yates")
G_TEST = Significance("chi2", "G", ("df",), p="p_G")

PEARSON = Sheet(
    define("term", None, "contributions to chi-square", "(observed - expected)^2/expected", NONNEGATIVE),
    define(
        "chi2",
        "χ^2",
        "chi-square statistic",
        "sum(term)",
        NONNEGATIVE,
        squares="sum(observed^2/expected) - n",
    ),
    PEARSON_TEST.sheet(),
)

YATES = Sheet(
    define("gap_yates", None, "corrected gaps", "max(abs(observed - expected) - 0.5, 0)", NONNEGATIVE),
    define("term_yates", None, "contributions with Yates's correction", "gap_yates^2/expected", NONNEGATIVE),
    define("chi2_yates", "χ_Y^2", "chi-square statistic with Yates's correction", "sum(term_yates)", NONNEGATIVE),
    replace(YATES_TEST.sheet()["p_yates"], meaning="p-value with Yates's correction"),
)  # fmt: skip

LIKELIHOOD_RATIO = Sheet(
    define("term_G", None, "contributions to G", "times_ln(observed, observed/expected)"),
    define("G", "G", "likelihood-ratio statistic", "2*sum(term_G)", NONNEGATIVE),
    replace(G_TEST.sheet()["p_G"], meaning="p-value of the G-test"),
)

ASSOCIATION = Sheet(
    define(
        "adjusted_residual", "z", "adjusted residuals",
        "(observed - expected)/sqrt(expected*(1 - row_total/n)*(1 - column_total/n))",
    ),
    define("phi", "φ", "phi coefficient", "sqrt(chi2/n)", NONNEGATIVE),
    define("cramers_v", "V", "Cramér's V", "sqrt(chi2/(n*min(rows - 1, columns - 1)))", UNIT),
    define("contingency", "C", "contingency coefficient", "sqrt(chi2/(chi2 + n))", UNIT),
)  # fmt: skip

_MARGINS = formula("(a + b)*(c + d)*(a + c)*(b + d)")

TWO_BY_TWO = Sheet(
    *(define(cell, cell, f"count in cell {cell}", domain=COUNT, reported=False) for cell in "abcd"),
    define(
        "chi2_shortcut", "χ^2", "chi-square statistic of a 2×2 table",
        formula("n*(a*d - b*c)^2/margins", margins=_MARGINS), NONNEGATIVE, reported=False,
    ),
    define(
        "chi2_yates_shortcut", "χ_Y^2", "corrected chi-square statistic of a 2×2 table",
        formula("n*max(abs(a*d - b*c) - n/2, 0)^2/margins", margins=_MARGINS), NONNEGATIVE, reported=False,
    ),
    define(
        "phi", "φ", "phi coefficient", formula("(a*d - b*c)/sqrt(margins)", margins=_MARGINS),
        Domain.CORRELATION, from_chi2="sign(a*d - b*c)*sqrt(chi2/n)",
    ),
    define("yules_q", "Q", "Yule's Q", "(a*d - b*c)/(a*d + b*c)", Domain.CORRELATION),
    define(
        "odds_ratio", "OR", "odds ratio", "a*d/(b*c)", NONNEGATIVE,
        undefined="b or c is 0, so the odds ratio is infinite",
    ),
)  # fmt: skip

# The same two statistics where every gap is at least 0.5, as books print them.
UNCAPPED_YATES: dict[str, Expression] = {
    "gap_yates": formula("abs(observed - expected) - 0.5"),
    "chi2_yates_shortcut": formula("n*(abs(a*d - b*c) - n/2)^2/margins", margins=_MARGINS),
}


def _with_shortcut(quantity: Quantity) -> Quantity:
    shortcut = TWO_BY_TWO[f"{quantity.key}_shortcut"].formula
    assert shortcut
    return replace(quantity, routes={**quantity.routes, "shortcut": shortcut})


SHORTCUT_ROUTES = Sheet(_with_shortcut(PEARSON["chi2"]), _with_shortcut(YATES["chi2_yates"]))

HYPERGEOMETRIC = formula("choose(a + b, a)*choose(c + d, c)/choose(n, a + c)")
BINOMIAL_PROBABILITY = formula("choose(trials, x)*p0^x*(1 - p0)^(trials - x)")

_DOUBLED = '"doubled"~p'

# An exact test of one count, which has two tails.
TAILS = Sheet(
    define("p_less", "P(X ≤ x)", "probability of a count as small as the one observed", domain=UNIT),
    define("p_greater", "P(X ≥ x)", "probability of a count as large as the one observed", domain=UNIT),
    define("counted", "P", "probabilities that make up the exact p-value", domain=UNIT, reported=False),
    define("p_exact", "p", "exact p-value", "sum(counted)", UNIT),
    define("p_doubled", _DOUBLED, "smaller tail doubled", "min(2*min(p_less, p_greater), 1)", UNIT),
)

# An exact test of a larger table, or of more than two classes.
ENUMERATED = Sheet(
    define("p_exact", "p", "exact p-value", domain=UNIT),
    define("p_observed", 'P("observed")', "probability of the frequencies observed", domain=UNIT),
    define("samples", "N", "number of simulated samples", domain=COUNT),
    define("se_simulated", "se", "standard error of the simulated p-value", "sqrt(p_exact*(1 - p_exact)/samples)"),
)  # fmt: skip

BINOMIAL_TEST = Sheet(
    LEVEL,
    define("successes", "x", "number of successes", domain=COUNT),
    define("trials", "n", "number of trials", domain=COUNT),
    define("p0", "π_0", "probability of success under H₀", domain=UNIT),
    define("p_hat", "π̂", "proportion of successes", "successes/trials", UNIT),
    define("expected", "E(X)", "expected number of successes", "trials*p0", NONNEGATIVE),
    TAILS.without("p_exact", "p_doubled"),
    replace(TAILS["p_exact"], key="p"),
    TAILS["p_doubled"],
)

SCORES = Sheet(
    define("score", "x", "raw scores"),
    define("mean", "x̄", "mean", "sum(score)/n"),
    define(
        "variance", "s^2", "sample variance", "sum((score - mean)^2)/(n - 1)", NONNEGATIVE,
        sums="(sum(score^2) - sum(score)^2/n)/(n - 1)",
    ),
    define("sd", "s", "sample standard deviation", "sqrt(variance)", NONNEGATIVE),
)  # fmt: skip


def variance_test(tail: Tail) -> Significance:
    return Significance("chi2", "chi2", ("df",), tail)


def one_variance(tail: Tail, divisor: str = "n-1") -> Sheet:
    """Either `sd` or `variance` may be given, and either `sigma0` or `variance0`."""
    squares = formula("n*variance" if divisor == "n" else "(n - 1)*variance")

    def over(key: str) -> Expression:
        return formula(f"squares/{key}", squares=squares)

    both = variance_test("two")
    return Sheet(
        define("n", "n", "sample size", domain=COUNT),
        define("sd", "s", "sample standard deviation", "sqrt(variance)", NONNEGATIVE),
        define("variance", "s^2", "sample variance", "sd^2", NONNEGATIVE),
        define("sigma0", "σ_0", "standard deviation under H₀", "sqrt(variance0)", POSITIVE),
        define("variance0", "σ_0^2", "variance under H₀", "sigma0^2", POSITIVE),
        define("chi2", "χ^2", "chi-square statistic", over("variance0"), NONNEGATIVE),
        define("df", "df", "degrees of freedom", "n - 1", COUNT),
        variance_test(tail).sheet(),
        replace(both.sheet()["p"], key="p_doubled", symbol=_DOUBLED, meaning="smaller tail doubled"),
        define("point_high", None, "upper point for the interval", both.point("alpha/2"), reported=False),
        define("point_low", None, "lower point for the interval", both.point("1 - alpha/2"), reported=False),
        define("ci_variance_low", '"lower limit for"~σ^2', "lower limit for σ²", over("point_high")),
        define("ci_variance_high", '"upper limit for"~σ^2', "upper limit for σ²", over("point_low")),
        define("ci_sd_low", '"lower limit for"~σ', "lower limit for σ", "sqrt(ci_variance_low)"),
        define("ci_sd_high", '"upper limit for"~σ', "upper limit for σ", "sqrt(ci_variance_high)"),
    )
