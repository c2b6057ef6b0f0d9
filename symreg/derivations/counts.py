"""Chi-square, for any number of classes."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import sympy

from symreg.chisquare import formulas
from symreg.core import matrices
from symreg.core.proofs import Proof, ProofError
from symreg.core.sheets import Sheet
from symreg.core.sums import Sums, row_variable

_SYMBOLS = {"observed": "O_i", "expected": "E_i", "share": "p_i"}
_CHECKED_SIDES = range(2, 6)


def _classes(sheet: Sheet, *columns: str, **symbols: str) -> Proof:
    k = sympy.Symbol("k", positive=True)
    values = {"k": k, **{name: row_variable(name, positive=True) for name in columns}}
    return Proof(Sums(k), values, _SYMBOLS | symbols, sheet, ("n",))


def expected() -> Proof:
    symbols = {"row_total": "R_i", "column_total": "C_j", "expected": "E_{ij}"}
    estimates = {"p_row": "p̂_i", "p_column": "q̂_j", "p_cell": "p̂_{ij}"}
    proof = _classes(formulas.INDEPENDENCE, "column_total", **symbols, **estimates)
    proof.values["n"] = proof.value("sum(column_total)")
    proof.say(
        "A table holds $n$ observations. Row $i$ has total $R_i$ and probability $p_i$; column $j$ has total $C_j$ "
        "and probability $q_j$. Independence means that the cell where they meet has probability $p_i q_j$."
    )
    proof.define("p_row = row_total/n", "estimate each probability by its share of the sample")
    proof.define("p_column = column_total/n")
    proof.define("p_cell = p_row*p_column", "independence, which is $H_0$")
    proof.define("expected = n*p_cell", "the mean of a count is $n$ times its probability")
    proof.result("expected = n*(row_total/n)*(column_total/n) = row_total*column_total/n")
    proof.step("sum(expected) = row_total*sum(column_total)/n = row_total", "summing along the row, over $j$")
    proof.conclude(
        "An expected frequency is row total × column total ÷ grand total, and the totals stay as they were observed."
    )
    return proof


def pearson() -> Proof:
    proof = _classes(Sheet(formulas.COUNTS, formulas.PEARSON), "observed", "expected")
    proof.say("The sums run over all the classes or cells. Every $E_i$ is positive, and `sum(observed) = n`.")
    proof.assume("sum(expected) = n", "the expected frequencies share out the same total")
    proof.define("chi2 = sum((observed - expected)^2/expected)", "the definition")
    proof.stable("chi2", "sum((observed - expected)^2/expected)")
    proof.step("chi2 = sum((observed^2 - 2*observed*expected + expected^2)/expected)", "expand the square")
    proof.step("chi2 = sum(observed^2/expected) - 2*sum(observed) + sum(expected)", "sum term by term")
    proof.result(
        "chi2 = sum(observed^2/expected) - 2*n + n = sum(observed^2/expected) - n", "both totals are $n$"
    )
    return proof


def _independent_totals(rows: int, columns: int) -> int:
    """The rank of the conditions that fix every row total and column total."""
    cells = list(product(range(rows), range(columns)))
    margins = [(0, row) for row in range(rows)] + [(1, column) for column in range(columns)]
    return matrices.rank([[Fraction(cell[axis] == place) for cell in cells] for axis, place in margins])


def df() -> Proof:
    of_classes = formulas.GOODNESS_OF_FIT["df"].formula
    assert of_classes
    either = replace(formulas.INDEPENDENCE["df"], routes={"classes": of_classes})
    proof = _classes(Sheet(formulas.INDEPENDENCE.only("rows", "columns"), either), "share", chi2="χ^2")
    proof.values["ε"] = row_variable("ε")
    proof.values["observed"] = proof.value("n*share + ε")
    # Counts are correlated, but each expectation below is of one class at a time.
    proof.with_errors(proof.value("ε"), "n*share*(1 - share)")
    proof.say(
        "The degrees of freedom count the differences $O - E$ that are free to vary. This is an argument by "
        "counting: that $χ^2$ has the chi-square distribution in large samples is Pearson's theorem, "
        "which is not proved here."
    )
    proof.section("Goodness of fit, with $k$ classes")
    proof.assume("sum(share) = 1", "the probabilities under $H_0$")
    proof.assume("sum(observed) = n", "the size of the sample is fixed")
    proof.step("sum(observed - n*share) = n - n = 0", "so any $k - 1$ of the differences fix the last")
    proof.say(
        "As a check, a chi-square variable's mean is its df. Each count is binomial, with mean `E(observed) = n*share` "
        "and variance `E((observed - n*share)^2) = n*share*(1 - share)`."
    )
    proof.define("chi2 = sum((observed - n*share)^2/(n*share))", "the definition")
    proof.step(
        "E(chi2) = sum(n*share*(1 - share)/(n*share)) = sum(1 - share) = k - 1",
        "take the mean of each term",
    )
    proof.conclude(
        "So $df = k - 1$. Each parameter that is estimated from the counts sets one more condition on the "
        "differences, and takes off 1 more."
    )

    proof.section("A table of $r$ rows and $c$ columns")
    proof.say(
        "The expected frequencies have the observed totals, so the differences sum to 0 along every row and every "
        "column. One of these $r + c$ conditions follows from the rest, since the rows and the columns have the "
        "same grand total."
    )
    if any(_independent_totals(r, c) != r + c - 1 for r, c in product(_CHECKED_SIDES, repeat=2)):
        raise ProofError("the totals of a table are not r + c − 1 independent conditions")
    proof.define("df = rows*columns - (rows + columns - 1)", "cells less conditions")
    proof.result("df = (rows - 1)*(columns - 1)", "factorise")
    proof.say(
        "No other condition is spare. Fill the first $r - 1$ rows and $c - 1$ columns with any differences: the "
        "totals then fix the last row and the last column, and agree on the corner. This count has been checked "
        "by rank only for tables up to {most}×{most}.",
        most=max(_CHECKED_SIDES),
    )
    proof.step(
        "df = group(rows*columns - 1) - (rows - 1) - (columns - 1)",
        "the rule for a fit agrees: $r c$ classes, with $r - 1$ and $c - 1$ probabilities estimated",
    )
    return proof


def g_test() -> Proof:
    sheet = Sheet(formulas.COUNTS, formulas.PEARSON, formulas.LIKELIHOOD_RATIO)
    symbols = {"p_hat": "p̂_i", "δ": "δ_i", "log_likelihood": "ln~L", "best": "ln~L_1", "null": "ln~L_0"}
    proof = _classes(sheet, "observed", "expected", "share", **symbols)
    proof.say(
        "The counts $O_i$ are multinomial with total $n$. Under $H_0$ the probabilities are $frac(E_i)(n)$."
    )
    proof.assume("sum(expected) = n", "those probabilities total 1")

    proof.section("The likelihood ratio")
    proof.say(
        "If the probabilities are $p_i$, the likelihood $L$ is the product of every $p_i^{O_i}$, times a constant "
        "that cancels from a ratio."
    )
    proof.define("log_likelihood = sum(observed*ln(share))", "leaving out the constant")
    proof.step(
        "d(log_likelihood - λ*(sum(share) - 1), share) = observed/share - λ",
        "a Lagrange multiplier keeps the total at 1",
    )
    proof.say("This is 0 when $p_i$ is proportional to $O_i$. As ln is concave, that is the maximum.")
    proof.define("p_hat = observed/n", "then `observed/p_hat = n` in every class, and `sum(p_hat) = 1`")
    proof.define("best = sum(observed*ln(p_hat))", "the greatest that it can be")
    proof.define("null = sum(observed*ln(expected/n))", "under $H_0$")
    proof.define(
        "G = 2*(best - null) = 2*sum(observed*(ln(observed/n) - ln(expected/n)))",
        "twice the logarithm of the ratio",
    )
    proof.result("G = 2*sum(times_ln(observed, observed/expected))", "the $n$ cancels; an empty class adds 0")

    proof.section("Pearson's statistic is its second-order approximation")
    proof.small = ("observed", "expected")
    proof.define("δ = observed - expected", "so `sum(δ) = 0`")
    proof.step(
        "ln(observed/expected) = ln(1 + δ/expected) ≈ δ/expected - δ^2/(2*expected^2)",
        "Taylor's series, when $δ_i$ is small beside $E_i$",
    )
    proof.step(
        "G = 2*sum((expected + δ)*ln(1 + δ/expected)) ≈ 2*sum(δ + δ^2/(2*expected))",
        "multiply out, and drop the cubes and higher powers",
    )
    proof.step(
        "2*sum(δ + δ^2/(2*expected)) = 2*sum(δ) + sum(δ^2/expected) = sum((observed - expected)^2/expected) = chi2",
        "since `sum(δ) = 0`",
    )
    proof.conclude("So $G ≈ χ^2$ when every observed count is near its expected count.")
    return proof
