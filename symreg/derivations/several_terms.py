"""Least squares with more than one term."""

import sympy

from symreg.core.proofs import Proof
from symreg.core.sums import row_variable
from symreg.derivations.settings import data

_SUMS = {name: f"S_{{{name[1]} {name[2]}}}" for name in ("S1y", "S2y")} | {
    name: f"S_{{{name[1:]}}}" for name in ("S11", "S12", "S22")
}
_ROWS, _COLUMNS = 4, 2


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


def _slopes(proof: Proof) -> None:
    proof.say("Putting $b_0$ into the other two equations leaves:")
    proof.step("S1y = b1*S11 + b2*S12")
    proof.step("S2y = b1*S12 + b2*S22")
    proof.result("b1 = (S22*S1y - S12*S2y)/(S11*S22 - S12^2)", "eliminate $b_2$")
    proof.result("b2 = (S11*S2y - S12*S1y)/(S11*S22 - S12^2)", "eliminate $b_1$")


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
    _slopes(proof)

    proof.section("When $x$ is coded to be symmetric about 0")
    proof.assume("sum(x) = 0", "as for −2, −1, 0, 1, 2")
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
    _slopes(proof)
    return proof


def matrix() -> Proof:
    proof = data("x y", ε="ε", y="y")
    proof.values |= {
        name: sympy.Matrix(rows, columns, sympy.symbols(f"{name}:{rows * columns}", real=True))
        for name, rows, columns in [
            ("X", _ROWS, _COLUMNS),
            ("ε", _ROWS, 1),
            *((name, _COLUMNS, 1) for name in "βbv"),
        ]
    }
    proof.values |= {"I": sympy.eye(_ROWS), "y": proof.value("X*β + ε")}
    proof.with_errors(row_variable("ε"), "sigma^2", list(proof.value("ε")))
    proof.say(
        "The model is `y = X*β + ε`, where $X$ has a row for each observation and a column for each coefficient. "
        "Its columns are independent, so $X′X$ has an inverse."
    )
    proof.say(
        "The steps hold at any size. SymPy has checked them at one size only: {rows} rows and {columns} columns, "
        "with a letter for every entry.",
        rows=_ROWS,
        columns=_COLUMNS,
    )
    proof.section("The normal equations")
    proof.define(
        "objective = T(y - X*b)*(y - X*b) = T(y)*y - 2*T(b)*T(X)*y + T(b)*T(X)*X*b",
        "`T(y)*X*b = T(b)*T(X)*y`, a single number",
    )
    proof.step("d(objective, b) = -2*T(X)*y + 2*T(X)*X*b", "$X′X$ is symmetric")
    proof.values["b"] = sympy.Matrix(proof.sums.solve(proof.value("d(objective, b)"), proof.value("b")))
    proof.step("T(X)*X*b = T(X)*y", "set the derivative to 0")
    proof.step("b = inv(T(X)*X)*T(X)*y")

    proof.section("This is the minimum")
    proof.step(
        "T(y - X*v)*(y - X*v) = T(y - X*b)*(y - X*b) + T(X*(b - v))*X*(b - v)",
        "for any vector $v$, since `T(X)*(y - X*b) = 0`",
    )
    proof.say("The last term is a sum of squares, and is 0 only when $v$ is $b$.")

    proof.section("Mean and variance")
    proof.say("Now assume that $X$ is fixed, `E(ε) = 0` and `Var(ε) = sigma^2*I`.")
    proof.step("b = inv(T(X)*X)*T(X)*(X*β + ε) = β + inv(T(X)*X)*T(X)*ε")
    proof.step("E(b) = β")
    proof.step("Var(b) = inv(T(X)*X)*T(X)*Var(ε)*X*inv(T(X)*X) = sigma^2*inv(T(X)*X)")
    proof.conclude("So $b$ is unbiased, and its covariance matrix is estimated by $s^2 (X′X)^{-1}$.")
    return proof
