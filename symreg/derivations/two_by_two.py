"""A 2×2 table, with a letter for each cell."""

import sympy

from symreg.chisquare import formulas
from symreg.core.blocks import Table
from symreg.core.expressions import formula
from symreg.core.markup import text
from symreg.core.proofs import Proof
from symreg.core.sheets import Sheet
from symreg.core.sums import Sums, row_variable

_CELLS = {"a": ("R1", "C1"), "b": ("R1", "C2"), "c": ("R2", "C1"), "d": ("R2", "C2")}
_MARGINS = {"R1": "a + b", "R2": "c + d", "C1": "a + c", "C2": "b + d"}
_PRODUCT = "*".join(f"({total})" for total in _MARGINS.values())


def _table(row: str = "Row", columns: tuple[str, str] = ("Column 1", "Column 2"), **symbols: str) -> Proof:
    counts = {cell: sympy.Symbol(cell, positive=True) for cell in _CELLS}
    variables = {name: row_variable(name) for name in ("observed", "row_total", "column_total")}
    cells: list[dict[object, object]] = []
    sheet = Sheet(formulas.INDEPENDENCE, formulas.PEARSON, formulas.YATES, formulas.TWO_BY_TWO)
    proof = Proof(Sums(len(_CELLS), cells), counts | variables, symbols, sheet, ("p", "q"))
    proof.let(n="a + b + c + d", **_MARGINS)
    cells += (
        dict(zip(variables.values(), map(proof.value, (cell, *totals)), strict=True))
        for cell, totals in _CELLS.items()
    )
    header, *rows, totals = (
        tuple(map(text, line))
        for line in (
            ("", *columns, "Total"),
            (f"{row} 1", "$a$", "$b$", "$R_1 = a + b$"),
            (f"{row} 2", "$c$", "$d$", "$R_2 = c + d$"),
            ("Total", "$C_1 = a + c$", "$C_2 = b + d$", "$n$"),
        )
    )
    proof.blocks.append(Table(header, tuple(rows), totals, labels=1))
    proof.say("No total is 0.")
    return proof


def _equal_gaps(proof: Proof) -> None:
    proof.section("Every cell misses its expected count by the same amount")
    proof.say("Each expected count $E$ is row total × column total ÷ $n$, and `n = a + b + c + d`.")
    proof.step(
        "a - R1*C1/n = (a*(a + b + c + d) - (a + b)*(a + c))/n = (a*d - b*c)/n", "$O - E$ in the first cell"
    )
    proof.step("b - R1*C2/n = c - R2*C1/n = -((a*d - b*c)/n)", "$O - E$ sums to 0 in each row and column")
    proof.step("d - R2*C2/n = (a*d - b*c)/n", "likewise")
    proof.section("Add the reciprocals of the expected counts")
    proof.step("sum(1/expected) = n/(R1*C1) + n/(R1*C2) + n/(R2*C1) + n/(R2*C2)")
    proof.step(
        "sum(1/expected) = n*(1/R1 + 1/R2)*(1/C1 + 1/C2) = n*(R1 + R2)*(C1 + C2)/(R1*R2*C1*C2) = n^3/(R1*R2*C1*C2)",
        "since `R1 + R2 = C1 + C2 = n`",
    )
    proof.section("Put them together")


def shortcut() -> Proof:
    proof = _table()
    _equal_gaps(proof)
    proof.step(
        "chi2 = sum((observed - expected)^2/expected) = ((a*d - b*c)/n)^2*sum(1/expected)",
        "the square is the same in every cell",
    )
    proof.result(f"chi2 = ((a*d - b*c)^2/n^2)*(n^3/(R1*R2*C1*C2)) = n*(a*d - b*c)^2/({_PRODUCT})")
    return proof


def yates() -> Proof:
    proof = _table(uncapped="χ_Y^2")
    _equal_gaps(proof)
    proof.say("Yates's correction takes ½ off each gap. First suppose that the gaps are at least ½.")
    proof.define("uncapped = sum((abs(observed - expected) - 1/2)^2/expected)", "the definition")
    proof.step("uncapped = (abs(a*d - b*c)/n - 1/2)^2*sum(1/expected)", "the gap is the same in every cell")
    proof.step(
        f"uncapped = ((abs(a*d - b*c) - n/2)^2/n^2)*(n^3/(R1*R2*C1*C2))"
        f" = n*(abs(a*d - b*c) - n/2)^2/({_PRODUCT})",
        "take $frac(1)(n)$ out of the bracket",
    )
    proof.say("A smaller gap is corrected only as far as 0. One formula covers both cases:")
    proof.result(f"chi2_yates = n*max(abs(a*d - b*c) - n/2, 0)^2/({_PRODUCT})")
    return proof


def two_proportions() -> Proof:
    proof = _table("Sample", ("Successes", "Failures"), p1="p̂_1", p2="p̂_2", pooled="p̂")
    proof.section("The z statistic")
    proof.define("p1 = a/R1", "the proportions of successes")
    proof.define("p2 = c/R2")
    proof.define("pooled = C1/n", "pooled, since $H_0$ says that they are equal")
    proof.define("z = (p1 - p2)/sqrt(pooled*(1 - pooled)*(1/R1 + 1/R2))", "the definition")
    proof.section("Square it")
    proof.step("p1 - p2 = (a*(c + d) - c*(a + b))/(R1*R2) = (a*d - b*c)/(R1*R2)", "over a common denominator")
    proof.step(
        "pooled*(1 - pooled)*(1/R1 + 1/R2) = (C1/n)*(C2/n)*(n/(R1*R2)) = C1*C2/(n*R1*R2)",
        "since `C1 + C2 = R1 + R2 = n`",
    )
    proof.step(
        "z^2 = ((a*d - b*c)^2/(R1*R2)^2)*(n*R1*R2/(C1*C2))",
        "the square of the first line, divided by the second",
    )
    proof.result("z^2 = n*(a*d - b*c)^2/(R1*R2*C1*C2)", "which is the 2×2 shortcut for $χ^2$", "chi2")
    proof.conclude(
        "So `z^2 = chi2`. The square of a standard normal variable is chi-square on 1 degree of freedom. So, "
        "without a continuity correction, the two-sided z test and the chi-square test have the same p-value."
    )
    return proof


def hypergeometric() -> Proof:
    proof = _table(first="P(a)", second="P(c)", margin="P(C_1)", probability='P(a~"given"~C_1)')
    proof.say(
        "Under $H_0$ each observation falls in column 1 with the same probability $p$, whichever its row, "
        "and independently of the rest. Write $q$ for $1 - p$. With the row totals fixed, $a$, $c$ and "
        "their sum $C_1$ are binomial. $C(m, k)$ is the number of ways to choose $k$ things from $m$."
    )
    proof.define("first = choose(R1, a)*p^a*q^b", "row 1")
    proof.define("second = choose(R2, c)*p^c*q^d", "row 2")
    proof.define("margin = choose(n, C1)*p^C1*q^C2", "both rows together")
    proof.say("Now hold the column totals fixed as well. Then $a$ settles $c$, and so the whole table.")
    proof.define("probability = first*second/margin", "conditional probability; the rows are independent")
    proof.result(
        (formula("probability"), formulas.HYPERGEOMETRIC),
        "the powers cancel, since `a + c = C1` and `b + d = C2`",
    )
    totals, cells = ("*".join(f"factorial({name})" for name in names) for names in (_MARGINS, ("n", *_CELLS)))
    proof.step(f"probability = {totals}/({cells})", "write out each binomial coefficient")
    proof.conclude(
        "The unknown $p$ has gone, so with all the totals fixed the probability of each table is exact."
    )
    return proof
