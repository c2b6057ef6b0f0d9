"""Least squares in matrices. These are checked at one size, and the page says so."""

import sympy

from symreg.core.proofs import Proof
from symreg.core.sums import row_variable
from symreg.core.symbolic import Sym
from symreg.derivations.settings import data

_ROWS, _COLUMNS = 3, 2


def _letters(name: str, rows: int, columns: int = 1) -> Sym:
    return sympy.Matrix(rows, columns, sympy.symbols(f"{name}:{rows * columns}"))


def _model() -> Proof:
    proof = data("x y", ε="ε", y="y")
    proof.values |= {name: _letters(name, _COLUMNS) for name in "βbv"}
    proof.values |= {"X": _letters("X", _ROWS, _COLUMNS), "ε": _letters("ε", _ROWS), "I": sympy.eye(_ROWS)}
    proof.values["y"] = proof.value("X*β + ε")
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
    return proof


def _solve(proof: Proof) -> None:
    """From here on b is where SymPy's derivative is 0, by Cramer's rule, which leaves the entries unexpanded."""
    b, slope = proof.value("b"), proof.value("d(objective, b)")
    curvature = slope.jacobian(b)
    proof.values["b"] = -proof.functions["inv"](curvature) * slope.xreplace(dict.fromkeys(b, sympy.S.Zero))


def matrix() -> Proof:
    proof = _model()
    proof.section("The normal equations")
    proof.define(
        "objective = T(y - X*b)*(y - X*b) = T(y)*y - 2*T(b)*T(X)*y + T(b)*T(X)*X*b",
        "a single number is its own transpose, so `T(y)*X*b = T(b)*T(X)*y`",
    )
    proof.step(
        "d(objective, b) = -2*T(X)*y + 2*T(X)*X*b",
        "$b′u$ has derivative $u$, and $b′A b$ has $2 A b$ if $A$ is symmetric, as $X′X$ is",
    )
    _solve(proof)
    proof.step("T(X)*X*b = T(X)*y", "set the derivative to 0")
    proof.step("b = inv(T(X)*X)*T(X)*y", "multiply on the left by the inverse")

    proof.section("This is the minimum")
    proof.step("y - X*v = group(y - X*b) + X*(b - v)", "for any other coefficients $v$")
    proof.step(
        "T(y - X*v)*(y - X*v) = T(y - X*b)*(y - X*b) + T(X*(b - v))*X*(b - v)",
        "the cross terms are 0, since `T(X)*(y - X*b) = 0`",
    )
    proof.say(
        "The last term is a sum of squares. As the columns of $X$ are independent, it is 0 only when $v$ is $b$."
    )

    proof.section("Mean and variance")
    proof.with_errors(row_variable("ε"), "sigma^2", list(proof.value("ε")))
    proof.say("Now assume that $X$ is fixed, `E(ε) = 0` and `Var(ε) = sigma^2*I`.")
    proof.step("b = inv(T(X)*X)*T(X)*(X*β + ε) = β + inv(T(X)*X)*T(X)*ε", "put in the model")
    proof.step("E(b) = β + inv(T(X)*X)*T(X)*E(ε) = β")
    proof.step(
        "Var(b) = inv(T(X)*X)*T(X)*Var(ε)*X*inv(T(X)*X) = sigma^2*inv(T(X)*X)*T(X)*X*inv(T(X)*X)"
        " = sigma^2*inv(T(X)*X)",
        "$Var(A ε) = A~Var(ε)~A′$ for a fixed matrix $A$, and $(X′X)^{-1}$ is symmetric",
    )
    proof.conclude(
        "So $b$ is unbiased. With $s^2$, the error mean square, in the place of $σ^2$, its covariance matrix is "
        "estimated by $s^2 (X′X)^{-1}$."
    )
    return proof


def weighted_matrix() -> Proof:
    proof = _model()
    proof.values["W"] = sympy.diag(*_letters("w", _ROWS))
    proof.say(
        "$W$ has the weights on its diagonal and 0 elsewhere. They are positive, so $X′W X$ has an inverse too."
    )
    proof.define(
        "objective = T(y - X*b)*W*(y - X*b) = T(y)*W*y - 2*T(b)*T(X)*W*y + T(b)*T(X)*W*X*b",
        "each squared error times its weight; $W$ is symmetric",
    )
    proof.step("d(objective, b) = -2*T(X)*W*y + 2*T(X)*W*X*b", "$X′W X$ is symmetric")
    _solve(proof)
    proof.say("SSE is a quadratic that is never negative, so it is least where the derivative is 0.")
    proof.step("T(X)*W*X*b = T(X)*W*y", "the normal equations")
    proof.step("b = inv(T(X)*W*X)*T(X)*W*y", "multiply on the left by the inverse")
    return proof
