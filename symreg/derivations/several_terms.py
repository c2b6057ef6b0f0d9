"""Least squares with more than one term."""

from symreg.core.proofs import Proof
from symreg.derivations.settings import data

_SUMS = {name: f"S_{{{name[1]} {name[2]}}}" for name in ("S1y", "S2y")} | {
    name: f"S_{{{name[1:]}}}" for name in ("S11", "S12", "S22")
}


def _derivatives(proof: Proof, first: str, second: str) -> None:
    residual = f"y - β0 - β1*{first} - β2*{second}"
    proof.section("The normal equations")
    proof.define(f"objective = sum(({residual})^2)", "to be minimised")
    proof.step(f"d(objective, β0) = -2*sum({residual})", "chain rule")
    proof.step(f"d(objective, β1) = -2*sum({first}*({residual}))")
    proof.step(f"d(objective, β2) = -2*sum({second}*({residual}))")
    proof.optimise("objective", β0="b0", β1="b1", β2="b2")
    proof.say(
        "SSE is a quadratic that is never negative, so its minimum is at $(b_0, b_1, b_2)$, where all three are 0. "
        "Divide by −2 and sum term by term."
    )


def _slopes(proof: Proof, why_solvable: str) -> None:
    proof.say("Put $b_0$ into the other two equations, and collect the terms in $b_1$ and $b_2$:")
    proof.step("S1y = b1*S11 + b2*S12")
    proof.step("S2y = b1*S12 + b2*S22")
    proof.result(
        "b1 = (S22*S1y - S12*S2y)/(S11*S22 - S12^2)",
        "$S_{22}$ times the first, less $S_{12}$ times the second",
    )
    proof.result(
        "b2 = (S11*S2y - S12*S1y)/(S11*S22 - S12^2)",
        "$S_{11}$ times the second, less $S_{12}$ times the first",
    )
    proof.say(
        f"The denominator is 0 only if one predictor is constant or the two are perfectly correlated. {why_solvable}"
    )


def parabola() -> Proof:
    proof = data("x y", **_SUMS)
    proof.say("The curve is $y = β_0 + β_1 x + β_2 x^2$, and $x$ takes at least three different values.")
    _derivatives(proof, "x", "x^2")
    proof.step("sum(y) = n*b0 + b1*sum(x) + b2*sum(x^2)")
    proof.step("sum(x*y) = b0*sum(x) + b1*sum(x^2) + b2*sum(x^3)")
    proof.step("sum(x^2*y) = b0*sum(x^2) + b1*sum(x^3) + b2*sum(x^4)")

    proof.section("Solve them")
    proof.result("b0 = (sum(y) - b1*sum(x) - b2*sum(x^2))/n", "from the first equation")
    proof.define("S11 = sum(x^2) - sum(x)^2/n", "short names for five corrected sums")
    proof.define("S12 = sum(x^3) - sum(x)*sum(x^2)/n")
    proof.define("S22 = sum(x^4) - sum(x^2)^2/n")
    proof.define("S1y = sum(x*y) - sum(x)*sum(y)/n")
    proof.define("S2y = sum(x^2*y) - sum(x^2)*sum(y)/n")
    _slopes(proof, "Three different values of $x$ rule that out for the predictors $x$ and $x^2$.")

    proof.section("When $x$ is coded to be symmetric about 0")
    proof.assume("sum(x) = 0", "odd powers cancel, as for −2, −1, 0, 1, 2")
    proof.assume("sum(x^3) = 0", "so `S12 = 0`")
    proof.step("b1 = S1y/S11 = sum(x*y)/sum(x^2)")
    proof.step("b2 = S2y/S22 = (n*sum(x^2*y) - sum(x^2)*sum(y))/(n*sum(x^4) - sum(x^2)^2)")
    proof.step("b0 = (sum(y) - b2*sum(x^2))/n")
    return proof


def two_predictors() -> Proof:
    means = {"mean_x1": "x̄_1", "mean_x2": "x̄_2", "mean_y": "ȳ"}
    proof = data("x1 x2 y", x1="x_{1 i}", x2="x_{2 i}", **means, **_SUMS)
    proof.say(
        "The plane is $y = β_0 + β_1 x_1 + β_2 x_2$. Neither predictor is constant, and they are not perfectly "
        "correlated."
    )
    _derivatives(proof, "x1", "x2")
    proof.step("sum(y) = n*b0 + b1*sum(x1) + b2*sum(x2)")
    proof.step("sum(x1*y) = b0*sum(x1) + b1*sum(x1^2) + b2*sum(x1*x2)")
    proof.step("sum(x2*y) = b0*sum(x2) + b1*sum(x1*x2) + b2*sum(x2^2)")

    proof.section("Solve them")
    proof.let(mean_x1="sum(x1)/n", mean_x2="sum(x2)/n", mean_y="sum(y)/n")
    proof.result("b0 = mean_y - b1*mean_x1 - b2*mean_x2", "divide the first equation by $n$")
    proof.define("S11 = sum((x1 - mean_x1)^2) = sum(x1^2) - mean_x1*sum(x1)", "sums about the means")
    proof.define("S12 = sum((x1 - mean_x1)*(x2 - mean_x2)) = sum(x1*x2) - mean_x2*sum(x1)")
    proof.define("S22 = sum((x2 - mean_x2)^2) = sum(x2^2) - mean_x2*sum(x2)")
    proof.define("S1y = sum((x1 - mean_x1)*(y - mean_y)) = sum(x1*y) - mean_y*sum(x1)")
    proof.define("S2y = sum((x2 - mean_x2)*(y - mean_y)) = sum(x2*y) - mean_y*sum(x2)")
    _slopes(proof, "That was ruled out at the start.")
    return proof
