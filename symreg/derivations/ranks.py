"""Spearman's formula, as Pearson's r of the ranks."""

from symreg.core.proofs import Proof
from symreg.core.sums import INDEX
from symreg.derivations.settings import data
from symreg.regression.correlation.formulas import SPEARMAN


def spearman() -> Proof:
    centred = {f"S{pair}": f"S_{{{pair}}}" for pair in ("xx", "yy", "xy")}
    proof = data(
        "rank_x rank_y", SPEARMAN, rank_x="x_i", rank_y="y_i", d="d_i", sum_d2="Σd_i^2", mean="m", **centred
    )
    proof.values["i"] = INDEX
    proof.say(
        "Let $x_i$ and $y_i$ be the two ranks of item $i$, and `d = rank_x - rank_y`. There are no ties, so each set "
        "of ranks is 1, 2, …, $n$ in some order, with $n > 1$."
    )
    proof.section("Both sets of ranks have the same mean and spread")
    proof.assume("sum(rank_x) = sum(i) = n*(n + 1)/2", "order does not change a sum")
    proof.assume("sum(rank_x^2) = sum(i^2) = n*(n + 1)*(2*n + 1)/6", "the sum of the first $n$ squares")
    proof.assume("sum(rank_y) = sum(rank_x)", "the same numbers")
    proof.assume("sum(rank_y^2) = sum(rank_x^2)")
    proof.define("mean = sum(rank_x)/n = (n + 1)/2", "the mean of each")
    proof.define(
        "Sxx = sum((rank_x - mean)^2) = sum(rank_x^2) - n*mean^2"
        " = n*(n + 1)*(2*n + 1)/6 - n*(n + 1)^2/4 = n*(n^2 - 1)/12"
    )
    proof.define("Syy = sum((rank_y - mean)^2) = Sxx", "the same numbers")

    proof.section("The differences give the sum of products")
    proof.define("Sxy = sum((rank_x - mean)*(rank_y - mean))")
    proof.step(
        "sum(d^2) = sum((group(rank_x - mean) - (rank_y - mean))^2) = Sxx + Syy - 2*Sxy", "expand the square"
    )
    proof.step("Sxy = Sxx - sum(d^2)/2", "since `Syy = Sxx`")

    proof.section("Pearson's $r$ of the ranks")
    proof.define("rho = Sxy/sqrt(Sxx*Syy) = Sxy/Sxx", "the definition, with `Syy = Sxx`")
    proof.let(rho="Sxy/Sxx")
    proof.result(
        "rho = 1 - sum(d^2)/(2*Sxx) = 1 - 6*sum_d2/(n*(n^2 - 1))", "put in $S_{xy}$, and then $S_{xx}$"
    )
    proof.conclude(
        "Ties make $S_{xx}$ or $S_{yy}$ smaller than $frac(n(n^2 - 1))(12)$, so with ties the formula is "
        "only approximate."
    )
    return proof
