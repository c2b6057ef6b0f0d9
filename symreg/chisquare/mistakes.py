"""What goes wrong in a chi-square test, and what other courses do differently."""

from collections.abc import Callable

from symreg.chisquare.formulas import UNCAPPED_YATES
from symreg.core.mistakes import Formulas, Rewrite, convention, mistake
from symreg.core.work import Work

_GAP = "(observed - expected)"
_TERMS = "term term_yates"


def _exact_p(written: str) -> Callable[[Work], Formulas]:
    """In place of an exact p-value, which only the binomial test calls `p`."""
    return lambda work: {"p" if "trials" in work else "p_exact": written}


WHOLE_EXPECTED = mistake(
    "expected-whole", "Expected counts need not be whole numbers: keep at least 2 decimal places.",
    {"expected": "round(expected)"}, {"expected_unpooled": "round(expected_unpooled)"}, needs="observed",
)  # fmt: skip

EXPECTED_COUNTS = (
    WHOLE_EXPECTED,
    mistake(
        "percentages-as-counts", "The test works on counts: turn percentages into frequencies first.",
        {"observed": "100*observed/n", "expected": "100*expected/n", "n": "100"}, {"expected": "100*expected/n"},
        {"term": "100*term/n"}, needs="term",
    ),
    mistake(
        "equal-expected", "The classes are not equally likely, so their expected counts are not equal.",
        {"expected": "n/k"}, {"expected": "n/(rows*columns)"}, needs="observed",
    ),
    mistake(
        "last-class-closed", "The last class takes all that is left: use $P(X ≥ k)$, not $P(X = k)$.",
        {"share": "class_probability"},
    ),
    mistake(
        "totals-as-data", "The totals are not a row or a column of the table.",
        {"df": "rows*(columns - 1)"}, {"df": "(rows - 1)*columns"}, {"df": "rows*columns"}, {"n": "2*n"}, {"n": "4*n"},
        needs="rows",
    ),
)  # fmt: skip

STATISTICS = (
    mistake(
        "divided-by-observed", "Divide each squared gap by the expected count, not the observed one.",
        Rewrite("_a/expected", "_a/observed", _TERMS), {"chi2": f"sum({_GAP}^2/observed)"},
    ),
    mistake(
        "one-division", "Divide each squared gap by its own expected count before adding.",
        {"chi2": f"sum({_GAP}^2)/sum(expected)"}, {"chi2": f"sum({_GAP}^2)/(sum(expected)/count(expected))"},
    ),
    mistake("no-division", "Divide each squared gap by its expected count.", {"term": f"{_GAP}^2"}),
    mistake(
        "no-square", "Square each gap before dividing it by the expected count.",
        {"term": f"{_GAP}/expected"}, {"term": f"abs{_GAP}/expected"}, {"term_yates": "gap_yates/expected"},
    ),
    mistake(
        "statistic-squared", "The total is already $χ^2$: do not square it or take its root.",
        *({key: change.format(key)} for key in ("chi2", "chi2_yates") for change in ("{}^2", "sqrt({})")),
    ),
    mistake("g-without-two", "$G$ is twice the sum of the terms.", {"G": "sum(term_G)"}),
    mistake("g-base-ten", "$G$ uses natural logarithms, not base 10.", {"term_G": "term_G/ln(10)"}, {"G": "G/ln(10)"}),
    mistake(
        "variance-times-n", "Multiply the sample variance by $n - 1$, not by $n$.",
        {"chi2": "n*variance/variance0"},
    ),
    mistake(
        "variance-times-df", "This variance was found with the divisor $n$, so multiply it by $n$.",
        {"chi2": "(n - 1)*variance/variance0"},
    ),
    mistake(
        "sd-for-variance", "The statistic compares variances: square both standard deviations.",
        {"chi2": "(n - 1)*sd/sigma0"},
    ),
)  # fmt: skip

DEGREES_OF_FREEDOM = (
    mistake(
        "df-classes", "That is the number of classes: one degree of freedom is lost because the total is fixed.",
        {"df": "k"}, needs="observed",
    ),
    mistake(
        "df-sample-size", "The degrees of freedom come from the number of classes or cells, not from the sample size.",
        {"df": "n - 1"}, needs="observed",
    ),
    mistake(
        "df-cells", "A table has $(r - 1)(c - 1)$ degrees of freedom, since its margins are fixed.",
        {"df": "rows*columns - 1"}, {"df": "rows*columns"}, needs="observed",
    ),
    mistake(
        "df-before-pooling", "Count the classes after pooling, not before.",
        {"k": "k_unpooled"}, Rewrite("k", "k_unpooled", "df"),
    ),
    mistake(
        "df-estimated", "Take off one more degree of freedom for each parameter estimated from the data.",
        {"df": "k - 1"}, {"df": "df + 1"}, needs="estimated",
    ),
    mistake(
        "df-unreduced", "Count the classes after pooling, and take off one more for each parameter estimated.",
        {"df": "k_unpooled - 1"}, needs="estimated",
        when=lambda work: work["estimated"] != 0 and work["k"] != work["k_unpooled"],
    ),
    mistake("df-variance", "One sample's variance has $n - 1$ degrees of freedom.", {"df": "n"}, needs="ci_sd_low"),
    mistake(
        "wrong-tail", "That is from the wrong tail of the distribution.",
        Rewrite("chi2_point(_a, _df)", "chi2_point(1 - _a, _df)"),
        Rewrite("F_point(_a, _k, _df)", "F_point(1 - _a, _k, _df)"),
        *(
            Rewrite(f"{family}_{one}({arguments})", f"{family}_{other}({arguments})", "p p_*")
            for family, arguments in (("chi2", "_x, _df"), ("t", "_x, _df"), ("F", "_x, _k, _df"), ("z", "_x"))
            for one, other in (("upper", "lower"), ("lower", "upper"))
        ),
        Rewrite("2*t_upper(_x, _df)", "t_lower(_x, _df)"), Rewrite("2*z_upper(_x)", "z_lower(_x)"),
        _exact_p("max(p_less, p_greater)"),
    ),
)  # fmt: skip

EXACT_TESTS = (
    mistake(
        "one-tail-for-two", "A two-sided $p$ counts both tails.",
        _exact_p("min(p_less, p_greater)")
    ),
    mistake(
        "one-outcome", "That is the probability of the observed count alone: add those of the more extreme counts.",
        _exact_p("p_less + p_greater - 1"),
    ),
    mistake(
        "observed-left-out", "The tail includes the count that was observed.",
        _exact_p("1 - max(p_less, p_greater)"),
    ),
)  # fmt: skip

_UNCORRECTED = "Pearson's test, uncorrected, gives"
_HALF_OFF = f"(abs{_GAP} - 0.5)^2/expected"

CONVENTIONS = (
    convention(
        "yates", "Yates's correction", {"term": "term_yates"}, {"chi2": "chi2_yates"}, {"p": "p_yates"},
        otherwise=_UNCORRECTED,
    ),
    convention(
        "exact-test", "the exact test", {"p": "p_exact"}, otherwise=_UNCORRECTED,
        when=lambda work: work.sheet["p_exact"].reported,
    ),
    convention(
        "yates-uncapped", "Yates's correction with 0.5 taken off every gap, even one that is smaller than 0.5",
        {"gap_yates": UNCAPPED_YATES["gap_yates"]}, {"term": _HALF_OFF}, needs="chi2_yates", otherwise=_UNCORRECTED,
    ),
    convention("no-yates", "no Yates's correction", {"p_yates": "p"}),
    convention(
        "no-pooling", "no pooling of classes",
        {"observed": "observed_unpooled", "expected": "expected_unpooled", "k": "k_unpooled"},
    ),
    convention(
        "lenient-pooling", "pooling only until at most 20% of the expected counts are below 5",
        {"group": "group_lenient", "k": "k_lenient"},
    ),
    convention("tail-doubled", "the smaller tail doubled", {"p_exact": "p_doubled"}),
    convention("tail-doubled", "the smaller tail doubled", {"p": "p_doubled"}, needs="p_less"),
)  # fmt: skip

ALTERNATIVES = (*EXPECTED_COUNTS, *STATISTICS, *DEGREES_OF_FREEDOM, *EXACT_TESTS, *CONVENTIONS)

DECISION_REVERSED = mistake(
    "decision-reversed",
    "Reject $H_0$ when the statistic reaches the critical value, which is when $p$ is at most $α$.",
)

# By the key of its p-value, each test that another course would let decide.
OTHER_TESTS = {
    "p": convention("no-yates", "Pearson's test with no correction", needs="term"),
    "p_yates": convention("yates", "Yates's correction"),
    "p_exact": convention("exact-test", "the exact test"),
    "p_doubled": convention("tail-doubled", "the smaller tail doubled", needs="p_less"),
    "p_t": convention("spearman-t", "the $t$ approximation"),
}
