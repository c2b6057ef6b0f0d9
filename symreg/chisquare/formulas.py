"""The formulas of the chi-square tests. A contingency table is one row for each cell."""

from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import Significance

NONNEGATIVE, COUNT = Domain.NONNEGATIVE, Domain.COUNT

COUNTS = Sheet(
    define("observed", "O", "observed frequencies", domain=COUNT),
    define("n", "n", "total frequency", "sum(observed)", COUNT),
)

GOODNESS_OF_FIT = Sheet(
    COUNTS,
    define("share", "p", "probabilities of the classes", domain=Domain.UNIT),
    define("expected", "E", "expected frequencies", "n*share", NONNEGATIVE),
    define("k", "k", "number of classes", domain=COUNT),
    define("df", "df", "degrees of freedom", "k - 1", COUNT),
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

TWO_BY_TWO = Sheet(
    *(define(cell, cell, f"count in cell {cell}", domain=COUNT, reported=False) for cell in "abcd"),
    define(
        "chi2_shortcut", "χ^2", "chi-square statistic of a 2×2 table",
        "n*(a*d - b*c)^2/((a + b)*(c + d)*(a + c)*(b + d))", NONNEGATIVE, reported=False,
    ),
)  # fmt: skip
