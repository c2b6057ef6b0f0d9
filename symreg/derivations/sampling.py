"""How the least squares line varies from sample to sample."""

from symreg.core.proofs import Proof
from symreg.derivations.settings import THE_ESTIMATES, fitted_line

_MODEL = (
    "The model is `y = β0 + β1*x + ε`. The $x_i$ are fixed and not all equal. The errors are uncorrelated, "
    "with `E(ε) = 0` and `Var(ε) = sigma^2`. They need not be normal."
)


def _model(*more_columns: str, **symbols: str) -> Proof:
    proof = fitted_line(*more_columns, random=True, c="c_i", **symbols)
    proof.say(_MODEL)
    proof.say(THE_ESTIMATES)
    return proof


def _slope_weights(proof: Proof) -> None:
    proof.section("The slope is a weighted sum of the responses")
    proof.define("c = (x - mean_x)/Sxx", "fixed numbers")
    proof.step("sum(c) = 0", "deviations from a mean sum to 0")
    proof.step("sum(c*x) = sum(c*(x - mean_x)) = Sxx/Sxx = 1", "since `mean_x*sum(c) = 0`")
    proof.step("sum(c^2) = sum((x - mean_x)^2)/Sxx^2 = 1/Sxx")
    proof.step("b1 = Sxy/Sxx = sum(c*(y - mean_y)) = sum(c*y)", "since `sum(c) = 0`")


def _standard_errors(proof: Proof, **variances: str) -> None:
    """Each is the root of SymPy's variance, with s in the place of σ."""
    proof.section("Standard errors")
    proof.say(
        "For $n > 2$, estimate $σ^2$ by `s^2 = SSE/(n - 2)`, which is unbiased: `E(s^2) = sigma^2`. "
        "Put it into each variance, and take the square root."
    )
    for key, variance in variances.items():
        proof.values[key] = proof.value(f"sqrt(s^2*({variance})/sigma^2)")


def variances() -> Proof:
    proof = _model()
    _slope_weights(proof)

    proof.section("Both estimates are unbiased")
    proof.step("E(y) = β0 + β1*x", "the errors have mean 0")
    proof.step("E(b1) = sum(c*E(y)) = β0*sum(c) + β1*sum(c*x) = β1", "the $c_i$ are fixed")
    proof.step("E(mean_y) = sum(E(y))/n = β0 + β1*mean_x")
    proof.step(
        "E(b0) = E(mean_y) - mean_x*E(b1) = β0 + β1*mean_x - β1*mean_x = β0",
        "since `b0 = mean_y - b1*mean_x`",
    )

    proof.section("Variances and covariance")
    proof.say(
        "The $y_i$ are uncorrelated, like their errors, and `Var(y) = sigma^2`. So in the variance of a weighted "
        "sum of them, or the covariance of two such sums, every cross term is 0."
    )
    proof.result(
        "Var(b1) = sum(c^2*Var(y)) = sigma^2*sum(c^2) = sigma^2/Sxx", "the weights are $c_i$", "var_b1"
    )
    proof.step("Var(mean_y) = sum(Var(y))/n^2 = sigma^2/n", "the weights are $frac(1)(n)$")
    proof.step("Cov(mean_y, b1) = sum(c*Var(y))/n = sigma^2*sum(c)/n = 0", "multiply the two sets of weights")
    proof.result(
        "Var(b0) = Var(mean_y) - 2*mean_x*Cov(mean_y, b1) + mean_x^2*Var(b1) = sigma^2*(1/n + mean_x^2/Sxx)",
        "since `b0 = mean_y - b1*mean_x`",
        "var_b0",
    )
    proof.result(
        "Cov(b0, b1) = Cov(mean_y, b1) - mean_x*Var(b1) = -(mean_x*sigma^2/Sxx)", "likewise", "cov_b0_b1"
    )

    _standard_errors(proof, se_b1="var_b1", se_b0="var_b0")
    proof.result("se_b1 = s/sqrt(Sxx)")
    proof.result("se_b0 = s*sqrt(1/n + mean_x^2/Sxx)")
    return proof


def mse() -> Proof:
    proof = _model(mean_ε="ε̄")
    proof.section("The residuals in terms of the errors")
    proof.define("mean_ε = sum(ε)/n", "the mean of the errors")
    proof.step("y - mean_y = β1*(x - mean_x) + group(ε - mean_ε)", "the model less its own mean")
    proof.step(
        "residual = group(y - mean_y) - b1*(x - mean_x) = group(ε - mean_ε) - (b1 - β1)*(x - mean_x)",
        "since `residual = y - b0 - b1*x`",
    )
    proof.step(
        "sum((x - mean_x)*(ε - mean_ε)) = sum((x - mean_x)*(group(y - mean_y) - β1*(x - mean_x)))"
        " = Sxy - β1*Sxx = (b1 - β1)*Sxx",
        "since `Sxy = b1*Sxx`",
    )
    proof.step(
        "SSE = sum(residual^2) = sum((ε - mean_ε)^2) - 2*(b1 - β1)^2*Sxx + (b1 - β1)^2*Sxx"
        " = sum((ε - mean_ε)^2) - (b1 - β1)^2*Sxx",
        "square and sum; the line above gives the cross term",
    )

    proof.section("Take expectations")
    proof.step("sum((ε - mean_ε)^2) = sum(ε^2) - n*mean_ε^2", "expand the square")
    proof.step(
        "E(mean_ε^2) = Var(mean_ε) = sum(Var(ε))/n^2 = sigma^2/n", "the errors are uncorrelated, with mean 0"
    )
    proof.step(
        "E(sum((ε - mean_ε)^2)) = sum(E(ε^2)) - n*E(mean_ε^2) = n*sigma^2 - sigma^2 = (n - 1)*sigma^2",
        "since `E(ε^2) = Var(ε)`",
    )
    proof.step(
        "E((b1 - β1)^2) = Var(b1) = sigma^2/Sxx", "from the mean and variance of the slope: `E(b1) = β1`"
    )
    proof.step("E(SSE) = (n - 1)*sigma^2 - (sigma^2/Sxx)*Sxx = (n - 2)*sigma^2")
    proof.result("MSE = SSE/(n - 2)", "for $n > 2$")
    proof.conclude("So `E(MSE) = sigma^2`: dividing by $n - 2$ is what makes the estimate unbiased.")
    return proof


def prediction() -> Proof:
    proof = _model(y_hat="ŷ_0")
    proof.say(
        "From the means and variances of the coefficients: `E(b0) = β0`, `E(b1) = β1`, `Var(b1) = sigma^2/Sxx`, "
        "`Var(mean_y) = sigma^2/n` and `Cov(mean_y, b1) = 0`."
    )
    proof.section("The mean response at $x_0$")
    proof.result("y_hat = b0 + b1*x0 = mean_y + b1*(x0 - mean_x)", "since `b0 = mean_y - b1*mean_x`")
    proof.step("E(y_hat) = E(b0) + x0*E(b1) = β0 + β1*x0", "$x_0$ is fixed")
    proof.result(
        "Var(y_hat) = Var(mean_y) + (x0 - mean_x)^2*Var(b1) = sigma^2*(1/n + (x0 - mean_x)^2/Sxx)",
        "no cross term, since `Cov(mean_y, b1) = 0`",
        "var_mean",
    )

    proof.section("A new observation at $x_0$")
    proof.define("y0 = β0 + β1*x0 + ε0", "its error is like the others, and uncorrelated with them")
    proof.step("E(y0 - y_hat) = E(y0) - E(y_hat) = 0", "both have mean $β_0 + β_1 x_0$")
    proof.step("Cov(y0, y_hat) = 0", "$ŷ_0$ is worked from the other observations alone")
    proof.result(
        "Var(y0 - y_hat) = Var(y0) + Var(y_hat) = sigma^2*(1 + 1/n + (x0 - mean_x)^2/Sxx)",
        "since `Var(y0) = sigma^2`",
        "var_pred",
    )

    _standard_errors(proof, se_mean="var_mean", se_pred="var_pred")
    proof.result("se_mean = s*sqrt(1/n + (x0 - mean_x)^2/Sxx)")
    proof.result("se_pred = s*sqrt(1 + 1/n + (x0 - mean_x)^2/Sxx)")
    proof.conclude("The extra 1 is the new observation's own error, which no amount of data removes.")
    return proof


def gauss_markov() -> Proof:
    proof = _model("w", rival="T", gap="d_i")
    _slope_weights(proof)
    proof.step(
        "Var(b1) = sum(c^2*Var(y)) = sigma^2*sum(c^2)", "the $y_i$ are uncorrelated, each with variance $σ^2$"
    )

    proof.section("Any other linear unbiased estimator")
    proof.define("rival = sum(w*y)", "for any fixed numbers $w_i$")
    proof.step("E(rival) = sum(w*E(y)) = β0*sum(w) + β1*sum(w*x)", "the errors have mean 0")
    proof.say("To be unbiased, this must be $β_1$ whatever $β_0$ and $β_1$ are. So:")
    proof.assume("sum(w) = 0", "the coefficient of $β_0$")
    proof.assume("sum(w*x) = 1", "the coefficient of $β_1$")

    proof.section("Compare the variances")
    proof.define("gap = w - c", "how far its weights are from the slope's")
    proof.step(
        "sum(c*gap) = sum(c*w) - sum(c^2) = (sum(w*x) - mean_x*sum(w))/Sxx - sum(c^2) = 1/Sxx - 1/Sxx = 0",
        "by those two conditions",
    )
    proof.step(
        "Var(rival) = sigma^2*sum(w^2) = sigma^2*sum((c + gap)^2)"
        " = sigma^2*sum(c^2) + 2*sigma^2*sum(c*gap) + sigma^2*sum(gap^2)",
        "as for $b_1$",
    )
    proof.step("Var(rival) = Var(b1) + sigma^2*sum(gap^2) ≥ Var(b1)", "a sum of squares is never negative")
    proof.conclude(
        "Equality needs every $d_i$ to be 0, and then $T$ is $b_1$. So $b_1$ has the least variance of all linear "
        "unbiased estimators of $β_1$."
    )
    return proof
