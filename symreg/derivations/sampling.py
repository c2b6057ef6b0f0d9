"""How the least squares line varies from sample to sample."""

from symreg.core.proofs import Proof
from symreg.derivations.settings import fitted_line

_MODEL = (
    "The model is `y = β0 + β1*x + ε`. The $x_i$ are fixed and not all equal. The errors are uncorrelated, "
    "with `E(ε) = 0` and `Var(ε) = sigma^2`. They need not be normal."
)


def _model(*more_columns: str, **symbols: str) -> Proof:
    proof = fitted_line(*more_columns, random=True, c="c_i", **symbols)
    proof.say(_MODEL)
    return proof


def _slope_weights(proof: Proof) -> None:
    proof.section("The slope is a weighted sum of the responses")
    proof.define("c = (x - mean_x)/Sxx", "fixed numbers")
    proof.step("sum(c) = 0", "deviations from a mean sum to 0")
    proof.step("sum(c*x) = sum(c*(x - mean_x)) = Sxx/Sxx = 1")
    proof.step("sum(c^2) = Sxx/Sxx^2 = 1/Sxx")
    proof.step("b1 = Sxy/Sxx = sum(c*(y - mean_y)) = sum(c*y)", "since `sum(c) = 0`")


def _estimate(proof: Proof, **variances: str) -> None:
    """Each standard error is the root of SymPy's variance, with s in the place of σ."""
    for key, variance in variances.items():
        proof.values[key] = proof.value(f"sqrt(s^2*({variance})/sigma^2)")


def variances() -> Proof:
    proof = _model()
    _slope_weights(proof)

    proof.section("Both estimates are unbiased")
    proof.step("E(y) = β0 + β1*x", "the errors have mean 0")
    proof.step("E(b1) = sum(c*E(y)) = β0*sum(c) + β1*sum(c*x) = β1")
    proof.step(
        "E(b0) = E(mean_y) - mean_x*E(b1) = β0 + β1*mean_x - β1*mean_x = β0", "`b0 = mean_y - b1*mean_x`"
    )

    proof.section("Variances and covariance")
    proof.result(
        "Var(b1) = sum(c^2*Var(y)) = sigma^2*sum(c^2) = sigma^2/Sxx",
        "uncorrelated, with equal variances",
        "var_b1",
    )
    proof.step("Var(mean_y) = sum(Var(y))/n^2 = sigma^2/n", "likewise")
    proof.step("Cov(mean_y, b1) = sum(c*Var(y))/n = sigma^2*sum(c)/n = 0", "likewise")
    proof.result(
        "Var(b0) = Var(mean_y) + mean_x^2*Var(b1) = sigma^2*(1/n + mean_x^2/Sxx)",
        "since `Cov(mean_y, b1) = 0`",
        "var_b0",
    )
    proof.result("Cov(b0, b1) = Cov(mean_y, b1) - mean_x*Var(b1) = -(mean_x*sigma^2/Sxx)", key="cov_b0_b1")

    proof.section("Standard errors")
    proof.say("Estimate $σ^2$ by `s^2 = SSE/(n - 2)`, and take the square root.")
    _estimate(proof, se_b1="var_b1", se_b0="var_b0")
    proof.result("se_b1 = s/sqrt(Sxx)")
    proof.result("se_b0 = s*sqrt(1/n + mean_x^2/Sxx)")
    return proof


def mse() -> Proof:
    proof = _model(mean_ε="ε̄")
    proof.section("The residuals in terms of the errors")
    proof.define("mean_ε = sum(ε)/n")
    proof.step("y - mean_y = β1*(x - mean_x) + group(ε - mean_ε)", "the model less its own mean")
    proof.step("residual = group(y - mean_y) - b1*(x - mean_x) = group(ε - mean_ε) - (b1 - β1)*(x - mean_x)")
    proof.step("sum((x - mean_x)*(ε - mean_ε)) = Sxy - β1*Sxx = (b1 - β1)*Sxx", "since `Sxy = b1*Sxx`")
    proof.step(
        "SSE = sum(residual^2) = sum((ε - mean_ε)^2) - 2*(b1 - β1)^2*Sxx + (b1 - β1)^2*Sxx"
        " = sum((ε - mean_ε)^2) - (b1 - β1)^2*Sxx",
        "square and sum",
    )

    proof.section("Take expectations")
    proof.step(
        "E(sum((ε - mean_ε)^2)) = sum(E(ε^2)) - n*E(mean_ε^2) = n*sigma^2 - sigma^2 = (n - 1)*sigma^2",
        "uncorrelated errors give `Var(mean_ε) = sigma^2/n`",
    )
    proof.step("E((b1 - β1)^2) = Var(b1) = sigma^2/Sxx", "$b_1$ is unbiased")
    proof.step("E(SSE) = (n - 1)*sigma^2 - sigma^2 = (n - 2)*sigma^2")
    proof.result("MSE = SSE/(n - 2)", "for $n > 2$")
    proof.conclude("So `E(MSE) = sigma^2`: dividing by $n - 2$ is what makes the estimate unbiased.")
    return proof


def prediction() -> Proof:
    proof = _model(y_hat="ŷ_0")
    proof.section("The mean response at $x_0$")
    proof.result("y_hat = b0 + b1*x0 = mean_y + b1*(x0 - mean_x)", "since `b0 = mean_y - b1*mean_x`")
    proof.step("E(y_hat) = β0 + β1*x0", "$b_0$ and $b_1$ are unbiased")
    proof.step(
        "Cov(mean_y, b1) = sigma^2*sum(x - mean_x)/(n*Sxx) = 0", "since `b1 = sum((x - mean_x)*y)/Sxx`"
    )
    proof.result(
        "Var(y_hat) = Var(mean_y) + (x0 - mean_x)^2*Var(b1) = sigma^2*(1/n + (x0 - mean_x)^2/Sxx)",
        "`Var(mean_y) = sigma^2/n` and `Var(b1) = sigma^2/Sxx`",
        "var_mean",
    )

    proof.section("A new observation at $x_0$")
    proof.define("y0 = β0 + β1*x0 + ε0", "its error is like the others, and uncorrelated with them")
    proof.step("E(y0 - y_hat) = 0")
    proof.result(
        "Var(y0 - y_hat) = Var(y0) + Var(y_hat) = sigma^2*(1 + 1/n + (x0 - mean_x)^2/Sxx)",
        "since `Cov(y0, y_hat) = 0`",
        "var_pred",
    )

    proof.section("Standard errors")
    proof.say("Estimate $σ^2$ by `s^2 = SSE/(n - 2)`, and take the square root.")
    _estimate(proof, se_mean="var_mean", se_pred="var_pred")
    proof.result("se_mean = s*sqrt(1/n + (x0 - mean_x)^2/Sxx)")
    proof.result("se_pred = s*sqrt(1 + 1/n + (x0 - mean_x)^2/Sxx)")
    proof.conclude("The extra 1 is the new observation's own error, which no amount of data removes.")
    return proof


def gauss_markov() -> Proof:
    proof = _model("w", rival="T", gap="d_i")
    _slope_weights(proof)
    proof.step("Var(b1) = sigma^2*sum(c^2)", "uncorrelated, with equal variances")

    proof.section("Any other linear unbiased estimator")
    proof.define("rival = sum(w*y)", "for any fixed numbers $w_i$")
    proof.step("E(rival) = β0*sum(w) + β1*sum(w*x)", "the errors have mean 0")
    proof.say("To be unbiased, this must be $β_1$ whatever $β_0$ and $β_1$ are. So:")
    proof.assume("sum(w) = 0", "the coefficient of $β_0$")
    proof.assume("sum(w*x) = 1", "the coefficient of $β_1$")

    proof.section("Compare the variances")
    proof.define("gap = w - c")
    proof.step(
        "sum(c*gap) = (sum(w*x) - mean_x*sum(w))/Sxx - sum(c^2) = 1/Sxx - 1/Sxx = 0",
        "by those two conditions",
    )
    proof.step(
        "Var(rival) = sigma^2*sum((c + gap)^2) = sigma^2*sum(c^2) + 2*sigma^2*sum(c*gap) + sigma^2*sum(gap^2)",
        "uncorrelated, with equal variances",
    )
    proof.step("Var(rival) = Var(b1) + sigma^2*sum(gap^2) ≥ Var(b1)", "a sum of squares is never negative")
    proof.conclude(
        "Equality needs every $d_i$ to be 0, and then $T$ is $b_1$. So $b_1$ has the least variance of all linear "
        "unbiased estimators of $β_1$."
    )
    return proof
