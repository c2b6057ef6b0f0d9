"""The formulas of correlation. Pearson's r itself is `regression.formulas.CORRELATION`."""

from collections.abc import Sequence
from functools import cache, reduce

from symreg.core.expressions import Binary, Expression, formula
from symreg.core.sheets import Domain, Quantity, Sheet, define
from symreg.core.significance import LEVEL, Significance, Tail
from symreg.regression.formulas import CORRELATION, COUNT, NONNEGATIVE, SUMS

BETWEEN = Domain.CORRELATION
CONSTANT = "a variable that is constant has no correlation"
PERFECT = "the correlation is perfect, so its standard error is 0"

PAIRS_DF = define("df", "df", "degrees of freedom", "n - 2", COUNT)
PROBABLE_ERROR = define(
    "probable_error", "PE", "probable error of r", "0.6745*(1 - r^2)/sqrt(n)", NONNEGATIVE
)


def t_statistic(key: str) -> Quantity:
    """`t_{key}`, which tests any kind of correlation against 0."""
    return define(
        f"t_{key}", "t", f"t statistic of {key}", formula("r*sqrt(df)/sqrt(1 - r^2)", r=key),
        undefined=PERFECT, one_root=formula("r*sqrt(df/(1 - r^2))", r=key),
    )  # fmt: skip


def r_test(tail: Tail = "two") -> Significance:
    return Significance("t", "t_r", ("df",), tail, "p", "t_critical")


def t_inference(key: str, test: Significance, critical: str) -> Sheet:
    """The t test of a correlation from n pairs, and under `critical` the correlation that it just rejects."""
    bound = "t_critical/sqrt(df + t_critical^2)"
    return Sheet(
        PAIRS_DF,
        t_statistic(key),
        test.sheet(),
        define(critical, "r_{crit}", "critical value of the correlation", bound, BETWEEN),
    )


def r_inference(tail: Tail = "two") -> Sheet:
    """From r and n: df, t_r, t_critical, p and r_critical."""
    return t_inference("r", r_test(tail), "r_critical")


_FISHER = "0.5*ln((1 + r)/(1 - r))"
_FROM_FISHER = "(exp(2*z) - 1)/(exp(2*z) + 1)"
R_INTERVAL = Sheet(
    LEVEL,
    define("z_r", "z_r", "Fisher's z of r", _FISHER, undefined="the correlation is perfect"),
    define(
        "se_z", "se(z_r)", "standard error of Fisher's z", "1/sqrt(n - 3)", NONNEGATIVE,
        undefined="it needs at least 4 pairs",
    ),
    define("z_interval", None, "normal value for the interval", "z_point(alpha/2)", reported=False),
    define("z_low", "z_L", "lower limit for Fisher's z", "z_r - z_interval*se_z"),
    define("z_high", "z_U", "upper limit for Fisher's z", "z_r + z_interval*se_z"),
    define("ci_r_low", '"lower limit"', "lower limit for ρ", formula(_FROM_FISHER, z="z_low"), BETWEEN),
    define("ci_r_high", '"upper limit"', "upper limit for ρ", formula(_FROM_FISHER, z="z_high"), BETWEEN),
)  # fmt: skip


def fisher_test(tail: Tail = "two") -> Significance:
    return Significance("z", "z", (), tail)


def fisher_inference(tail: Tail = "two") -> Sheet:
    """The test of r against `null_r`, for which t does not serve. It follows `R_INTERVAL`."""
    return Sheet(
        define("null_r", "ρ_0", "correlation under H₀", domain=BETWEEN, reported=False),
        define("z_null", "z_0", "Fisher's z of the correlation under H₀", formula(_FISHER, r="null_r")),
        define("z", "z", "z statistic", "(z_r - z_null)/se_z"),
        fisher_test(tail).sheet(),
    )


SPEARMAN = Sheet(
    SUMS["n"],
    define("rank_x", "R_x", "ranks of x"),
    define("rank_y", "R_y", "ranks of y"),
    define("d", "d", "differences of the ranks", "rank_x - rank_y"),
    define("sum_d2", "Σd^2", "sum of the squared rank differences", "sum(d^2)", NONNEGATIVE),
    define("rho", "r_s", "Spearman's rank correlation", "1 - 6*sum_d2/(n*(n^2 - 1))", BETWEEN),
)

TIE_TERM = "(m^3 - m)/12"
# `ties_x` and `ties_y` hold the size of each group of tied values. Sxx, Syy and Sxy are those of the ranks.
SPEARMAN_WITH_TIES = Sheet(
    SPEARMAN.without("rho"),
    define("ties_x", "m", "sizes of the groups of ties in x", reported=False),
    define("ties_y", "m", "sizes of the groups of ties in y", reported=False),
    define("tie_x", "T_x", "correction for ties in x", formula(f"sum({TIE_TERM})", m="ties_x"), NONNEGATIVE),
    define("tie_y", "T_y", "correction for ties in y", formula(f"sum({TIE_TERM})", m="ties_y"), NONNEGATIVE),
    define("tie_correction", "T", "correction for ties", "tie_x + tie_y", NONNEGATIVE),
    define(
        "Sxx", "S_{xx}", "sum of squares of the ranks of x", "(n^3 - n)/12 - tie_x", NONNEGATIVE,
        sums="sum(rank_x^2) - sum(rank_x)^2/n",
    ),
    define(
        "Syy", "S_{yy}", "sum of squares of the ranks of y", "(n^3 - n)/12 - tie_y", NONNEGATIVE,
        sums="sum(rank_y^2) - sum(rank_y)^2/n",
    ),
    define(
        "Sxy", "S_{xy}", "sum of products of the ranks", "(Sxx + Syy - sum_d2)/2",
        sums="sum(rank_x*rank_y) - sum(rank_x)*sum(rank_y)/n",
    ),
    define("rho", "r_s", "Spearman's rank correlation", CORRELATION.formula, BETWEEN, undefined=CONSTANT),
    define(
        "rho_tie_formula", "r_{approx}", "rank correlation by the textbook formula for ties",
        "1 - 6*(sum_d2 + tie_correction)/(n*(n^2 - 1))",
    ),
)  # fmt: skip


def rho_test(tail: Tail, exact: bool) -> Significance:
    """The t approximation. Beside an `exact` test, its p-value is `p_t`."""
    return Significance("t", "t_rho", ("df",), tail, "p_t" if exact else "p", "t_critical")


def rho_inference(tail: Tail, exact: bool) -> Sheet:
    """`p` and `critical`. An `exact` test is given `as_extreme` and `critical`, from its distribution."""
    approximate = t_inference("rho", rho_test(tail, exact), "critical_t" if exact else "critical")
    if not exact:
        return approximate
    return Sheet(
        approximate,
        define("as_extreme", "c", "number of pairings at least as extreme", domain=COUNT),
        define("p", "p", "p-value", "as_extreme/factorial(n)", Domain.UNIT),
        define("critical", "r_{crit}", "critical value of the correlation", domain=BETWEEN),
    )


def partial_key(first: int, second: int, held: Sequence[int] = ()) -> str:
    """r12, or r12.3 with variable 3 held fixed."""
    pair, rest = ("".join(map(str, sorted(numbers))) for numbers in ((first, second), held))
    return f"r{pair}.{rest}" if held else f"r{pair}"


def multiple_key(first: int, others: Sequence[int]) -> str:
    return f"R{first}.{''.join(map(str, sorted(others)))}"


def subscripted(key: str) -> str:
    """The markup for r12.3 or R1.23."""
    return f"{key[0]}_{{{key[1:]}}}"


def partial_correlation(first: int, second: int, held: Sequence[int] = ()) -> Sheet:
    """One correlation and those of lower order that it rests on. Those of order 0 have no formula."""
    return _partial_correlation(min(first, second), max(first, second), tuple(sorted(held)))


@cache  # each order rests on three of the order below, most of which are shared
def _partial_correlation(i: int, j: int, held: tuple[int, ...]) -> Sheet:
    key = partial_key(i, j, held)
    if not held:
        return Sheet(define(key, subscripted(key), f"correlation of variables {i} and {j}", domain=BETWEEN))
    *rest, last = held
    pairs = {"a": (i, j), "b": (i, last), "c": (j, last)}
    parts = {name: partial_key(*pair, rest) for name, pair in pairs.items()}
    return Sheet(
        *(partial_correlation(*pair, rest) for pair in pairs.values()),
        define(
            key, subscripted(key), f"partial correlation of variables {i} and {j}",
            formula("(a - b*c)/sqrt((1 - b^2)*(1 - c^2))", **parts), BETWEEN,
            undefined="one variable is fixed exactly by others that are held constant",
        ),
    )  # fmt: skip


def multiple_correlation(first: int, others: Sequence[int]) -> Sheet:
    """R, of one variable with two or more others, and the correlations that it rests on."""
    key, order = multiple_key(first, others), sorted(others)
    chain = [(first, other, order[:place]) for place, other in enumerate(order)]
    unexplained: list[Expression] = [formula("1 - r^2", r=partial_key(*link)) for link in chain]
    by_partials = formula("sqrt(1 - left)", left=reduce(lambda a, b: Binary("*", a, b), unexplained))
    written, routes = by_partials, {}
    if len(order) == 2:
        a, b, c = partial_key(first, order[0]), partial_key(first, order[1]), partial_key(order[0], order[1])
        written = formula("sqrt((a^2 + b^2 - 2*a*b*c)/(1 - c^2))", a=a, b=b, c=c)
        routes = {"partials": by_partials}
    meaning = f"multiple correlation of variable {first} with the others"
    undefined = "the formula divides by 0, as one of the other variables is fixed exactly by the rest"
    return Sheet(
        *(partial_correlation(*link) for link in chain),
        Quantity(key, subscripted(key), meaning, written, Domain.UNIT, routes, undefined),
    )


# From r12, r13 and r23: r12.3, r13.2, r23.1, R1.23, R2.13 and R3.12.
THREE_VARIABLES = Sheet(
    *(partial_correlation(i, j, [6 - i - j]) for i, j in ((1, 2), (1, 3), (2, 3))),
    *(multiple_correlation(i, [j for j in (1, 2, 3) if j != i]) for i in (1, 2, 3)),
)
