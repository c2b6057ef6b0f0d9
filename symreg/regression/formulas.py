"""The formulas of a straight line, and of the inference that every linear model shares."""

import re
from dataclasses import replace
from functools import lru_cache

from symreg.core.expressions import Expression, formula
from symreg.core.markup import maths
from symreg.core.maths import Math
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import LEVEL, Significance, Tail

NONNEGATIVE, COUNT = Domain.NONNEGATIVE, Domain.COUNT

SAME_X = "every x is the same, so the data say nothing about a slope"
SAME_Y = "every y is the same, so there is no variation to explain"
NO_DF = "there are only as many points as coefficients, which leaves no degrees of freedom for error"
PERFECT = "the fit is perfect, so the standard error is 0"

SUMS = Sheet(
    define("x", "x", "predictor"),
    define("y", "y", "response"),
    define("n", "n", "number of observations", domain=COUNT),
    define("sum_x", "Σx", "sum of x", "sum(x)"),
    define("sum_y", "Σy", "sum of y", "sum(y)"),
    define("sum_x2", "Σx^2", "sum of the squares of x", "sum(x^2)", NONNEGATIVE),
    define("sum_y2", "Σy^2", "sum of the squares of y", "sum(y^2)", NONNEGATIVE),
    define("sum_xy", "Σx y", "sum of the products", "sum(x*y)"),
    define("mean_x", "x̄", "mean of x", "sum_x/n"),
    define("mean_y", "ȳ", "mean of y", "sum_y/n"),
    define(
        "Sxx", "S_{xx}", "sum of squares of x about its mean", "sum_x2 - sum_x^2/n", NONNEGATIVE,
        deviations="sum((x - mean_x)^2)", means="sum_x2 - n*mean_x^2",
    ),
    define(
        "Syy", "S_{yy}", "sum of squares of y about its mean", "sum_y2 - sum_y^2/n", NONNEGATIVE,
        deviations="sum((y - mean_y)^2)", means="sum_y2 - n*mean_y^2",
    ),
    define(
        "Sxy", "S_{xy}", "sum of products about the means", "sum_xy - sum_x*sum_y/n",
        deviations="sum((x - mean_x)*(y - mean_y))", means="sum_xy - n*mean_x*mean_y",
    ),
)  # fmt: skip

_ONE_ROW = "one observation has no spread"
SPREADS = Sheet(
    define("var_x", "s_x^2", "variance of x", "Sxx/(n - 1)", NONNEGATIVE, undefined=_ONE_ROW),
    define("var_y", "s_y^2", "variance of y", "Syy/(n - 1)", NONNEGATIVE, undefined=_ONE_ROW),
    define("sd_x", "s_x", "standard deviation of x", "sqrt(var_x)", NONNEGATIVE),
    define("sd_y", "s_y", "standard deviation of y", "sqrt(var_y)", NONNEGATIVE),
    define("cov_xy", "s_{xy}", "covariance", "Sxy/(n - 1)", undefined=_ONE_ROW),
)

CORRELATION = define(
    "r", "r", "correlation coefficient", "Sxy/sqrt(Sxx*Syy)", Domain.CORRELATION,
    undefined="a variable that is constant has no correlation",
    spreads="cov_xy/(sd_x*sd_y)",
    sums="(n*sum_xy - sum_x*sum_y)/(sqrt(n*sum_x2 - sum_x^2)*sqrt(n*sum_y2 - sum_y^2))",
)  # fmt: skip

LINE = Sheet(
    define(
        "b1", "b_1", "slope", "Sxy/Sxx", undefined=SAME_X,
        normal_equations="(n*sum_xy - sum_x*sum_y)/(n*sum_x2 - sum_x^2)",
        correlation="r*sd_y/sd_x", covariance="cov_xy/var_x",
    ),
    define("b0", "b_0", "intercept", "mean_y - b1*mean_x", normal_equations="(sum_y - b1*sum_x)/n"),
    define("fitted", "ŷ", "fitted values", "b0 + b1*x"),
    define("residual", None, "residuals", "y - fitted"),
    define("SST", "SST", "total sum of squares", "Syy", NONNEGATIVE),
    define(
        "SSR", "SSR", "regression sum of squares", "Sxy^2/Sxx", NONNEGATIVE, undefined=SAME_X,
        slope="b1*Sxy", spread="b1^2*Sxx", fitted="sum((fitted - mean_y)^2)", difference="SST - SSE",
    ),
    define(
        "SSE", "SSE", "error sum of squares", "SST - SSR", NONNEGATIVE,
        residuals="sum(residual^2)", slope="Syy - b1*Sxy", raw="sum_y2 - b0*sum_y - b1*sum_xy",
    ),
    CORRELATION,
)  # fmt: skip

OTHER_LINE = Sheet(
    define(
        "b_xy", "b_{xy}", "slope of x on y", "Sxy/Syy",
        undefined="every y is the same, so there is no line of x on y", correlation="r*sd_x/sd_y",
    ),
    define("a_xy", "a_{xy}", "intercept of x on y", "mean_x - b_xy*mean_y"),
)  # fmt: skip

RANK = define("rank", '"rank"', "rank of X", domain=COUNT)

F_TEST = Significance("F", "F", ("k", "df"), p="p_F", critical="F_critical")

# For any model with an intercept, from its SST, SSR and SSE.
FIT = Sheet(
    define("k", "k", "number of predictors", domain=COUNT),
    define("df", "df", "degrees of freedom for error", "n - k - 1", COUNT),
    define("df_total", "df_T", "total degrees of freedom", "n - 1", COUNT, reported=False),
    define(
        "r2",
        "r^2",
        "coefficient of determination",
        "SSR/SST",
        Domain.UNIT,
        undefined=SAME_Y,
        error="1 - SSE/SST",
    ),
    define("MSR", "MSR", "regression mean square", "SSR/k", NONNEGATIVE),
    define("MSE", "MSE", "error mean square", "SSE/df", NONNEGATIVE, undefined=NO_DF),
    define("s", "s", "standard error of the estimate", "sqrt(MSE)", NONNEGATIVE),
    define(
        "r2_adj",
        "r_{adj}^2",
        "adjusted coefficient of determination",
        "1 - (1 - r2)*df_total/df",
        undefined=NO_DF,
    ),
    define("F", "F", "F statistic", "MSR/MSE", NONNEGATIVE, undefined=PERFECT, r2="r2*df/((1 - r2)*k)"),
    F_TEST.sheet(),
)


def model_fit(centred: bool) -> Sheet:
    """`FIT` as multiple regression writes it. With no constant term, variation is measured about 0."""
    sheet = Sheet(FIT, replace(FIT["r2"], symbol="R^2"), replace(FIT["r2_adj"], symbol="R_{adj}^2"))
    if centred:
        return sheet
    uncentred = replace(sheet["r2"], meaning="uncentred R²", undefined="every y is 0")
    return Sheet(sheet, uncentred).using({"df": "n - k", "df_total": "n"})


@lru_cache(maxsize=512)
def inflation(key: str, index: str) -> Sheet:
    """One coefficient's variance inflation factor."""
    return Sheet(
        define(f"r2_{key}", f"R_{{{index}}}^2", f"R² of the term of {key} on the others", reported=False),
        define(
            f"vif_{key}", f"VIF_{{{index}}}", f"variance inflation factor of {key}",
            formula("1/(1 - share)", share=f"r2_{key}"), undefined="the term is a combination of the others",
        ),
    )  # fmt: skip


def t_test(key: str, tail: Tail) -> Significance:
    return Significance("t", f"t_{key}", ("df",), tail, f"p_{key}", "t_critical")


def multiplier(tail: Tail) -> str:
    """The key of the t value in an interval, which is two-sided whatever the test."""
    return "t_critical" if tail == "two" else "t_interval"


def interval(name: str, centre: str, error: str, tail: Tail, meaning: str) -> Sheet:
    parts = {"centre": centre, "t": multiplier(tail), "error": error}
    return Sheet(
        LEVEL,
        define(multiplier(tail), None, "critical value", "t_point(alpha/2, df)"),
        define(
            f"{name}_low", '"lower limit"', f"lower limit of {meaning}", formula("centre - t*error", **parts)
        ),
        define(
            f"{name}_high", '"upper limit"', f"upper limit of {meaning}", formula("centre + t*error", **parts)
        ),
    )


@lru_cache(maxsize=512)
def inference(
    key: str, symbol: str | Math, error: str | Expression | None, tail: Tail = "two", null: bool = False
) -> Sheet:
    """One coefficient's standard error, t test and interval. With `null` the test is against `null_{key}`."""
    parts = {"b": key, "se": f"se_{key}", "null": f"null_{key}"}
    return Sheet(
        define(f"se_{key}", maths("se({b})", b=maths(symbol)), f"standard error of {key}", error, NONNEGATIVE),
        define(f"null_{key}", '"hypothesised value"', f"value of {key} under H₀", reported=False),
        define(
            f"t_{key}", "t", f"t statistic of {key}", formula("(b - null)/se" if null else "b/se", **parts),
            undefined=PERFECT,
        ),
        t_test(key, tail).sheet(),
        interval(f"ci_{key}", key, f"se_{key}", tail, f"the interval for {key}"),
    )  # fmt: skip


def line_inference(tail: Tail = "two", nulls: frozenset[str] = frozenset()) -> Sheet:
    return Sheet(
        inference("b1", "b_1", "s/sqrt(Sxx)", tail, "b1" in nulls),
        inference("b0", "b_0", "s*sqrt(1/n + mean_x^2/Sxx)", tail, "b0" in nulls),
    )


def prediction_intervals(tail: Tail = "two") -> Sheet:
    """From `y_hat` and `h0`, the leverage of the new point."""
    return Sheet(
        define("se_mean", "se_{mean}", "standard error of the mean response", "s*sqrt(h0)", NONNEGATIVE),
        interval("mean", "y_hat", "se_mean", tail, "the confidence interval for the mean response"),
        define(
            "se_pred", "se_{pred}", "standard error of a prediction", "s*sqrt(1 + h0)", NONNEGATIVE,
            from_mean="sqrt(MSE + se_mean^2)",
        ),
        interval("pred", "y_hat", "se_pred", tail, "the prediction interval"),
    )  # fmt: skip


LINE_PREDICTION = Sheet(
    define("x0", "x_0", "value of x to predict at", reported=False),
    define("y_hat", "ŷ", "predicted value", "b0 + b1*x0", centred="mean_y + b1*(x0 - mean_x)"),
    define("h0", None, "leverage of the new point", "1/n + (x0 - mean_x)^2/Sxx", NONNEGATIVE, reported=False),
)

OTHER_PREDICTION = Sheet(
    define("y0", "y_0", "value of y to predict at", reported=False),
    define("x_hat", "x̂", "predicted value of x", "a_xy + b_xy*y0", centred="mean_x + b_xy*(y0 - mean_y)"),
)

PARTIAL_TEST = Significance("F", "F_partial", ("df_extra", "df"), p="p_partial", critical="critical_partial")

# A smaller model against the one whose SSE, MSE and df are on the sheet.
PARTIAL_F = Sheet(
    define("SSE_reduced", "SSE_R", "error sum of squares of the smaller model", domain=NONNEGATIVE),
    define("df_reduced", "df_R", "degrees of freedom for error in the smaller model", domain=COUNT),
    define("df_extra", "q", "number of coefficients tested", "df_reduced - df", COUNT),
    define("SS_extra", "SS_{extra}", "extra sum of squares", "SSE_reduced - SSE", NONNEGATIVE),
    define(
        "F_partial", "F", "partial F statistic", "(SS_extra/df_extra)/MSE", NONNEGATIVE, undefined=PERFECT
    ),
    PARTIAL_TEST.sheet(),
)

LACK_OF_FIT_TEST = Significance("F", "F_lof", ("df_lof", "df_pe"), p="p_lof", critical="critical_lof")

LACK_OF_FIT = Sheet(
    define("levels", "m", "number of distinct values of the predictors", domain=COUNT),
    define("SSPE", "SSPE", "pure error sum of squares", domain=NONNEGATIVE),
    define("SSLF", "SSLF", "lack-of-fit sum of squares", "SSE - SSPE", NONNEGATIVE),
    define("df_pe", "df_{PE}", "degrees of freedom for pure error", "n - levels", COUNT),
    define("df_lof", "df_{LF}", "degrees of freedom for lack of fit", "df - df_pe", COUNT),
    define("MSPE", "MSPE", "pure error mean square", "SSPE/df_pe", NONNEGATIVE, undefined="no x is repeated"),
    define(
        "MSLF", "MSLF", "lack-of-fit mean square", "SSLF/df_lof", NONNEGATIVE,
        undefined="the model has a coefficient for each distinct x, so it passes through every mean",
    ),
    define(
        "F_lof", "F", "lack-of-fit F statistic", "MSLF/MSPE", NONNEGATIVE,
        undefined="the repeated observations agree exactly, so there is no pure error",
    ),
    LACK_OF_FIT_TEST.sheet(),
)  # fmt: skip

_OWN_KEYS = {
    *Sheet(SUMS, SPREADS, LINE, OTHER_LINE, FIT, RANK, LINE_PREDICTION, PARTIAL_F, LACK_OF_FIT).without(
        "b0", "b1"
    ),
    *(
        "w",
        "determinant",
        "bXy",
        "leverage",
        "standardized",
        "studentized",
        "skewness",
        "kurtosis",
        "Cp",
        "AIC",
    ),
    *("observed", "weights", "parameters", "intercept", "slope", "m2", "m3", "m4"),
}
# Keys made from other keys, such as se_a, all have an underscore that is followed by more than a number.
_OWN_PATTERN = re.compile(r"x\d+(_0)?|x_0|[SA](\d[\dy]|x[xy])|C\d+_\d+|\w+_[^\W\d]\w*|offset_0|.*\W.*")


def parameter_key(name: str) -> str:
    """The key of an equation's parameter: its own name, unless that is the key of something else."""
    clashes = name in _OWN_KEYS or _OWN_PATTERN.fullmatch(name)
    return "param_" + re.sub(r"\W", "_", name) if clashes else name
