"""Straight lines, from the sum of squares."""

from symreg.core.proofs import Proof
from symreg.derivations.settings import CENTRED_SSE, data, line_data, random_response


def simple() -> Proof:
    proof = line_data()
    proof.say(
        "There are $n$ pairs $(x_i, y_i)$, and the $x_i$ are not all equal. Every sum runs over $i$ from 1 to $n$. "
        "The means are `mean_x = sum(x)/n` and `mean_y = sum(y)/n`. Nothing is assumed about the errors."
    )
    proof.section("Differentiate the sum of squares")
    proof.define("objective = sum((y - β0 - β1*x)^2)", "to be minimised")
    proof.step("d(objective, β0) = -2*sum(y - β0 - β1*x)", "chain rule")
    proof.step("d(objective, β1) = -2*sum(x*(y - β0 - β1*x))", "chain rule")

    proof.section("The normal equations")
    proof.optimise("objective", β0="b0", β1="b1")
    proof.say("Both derivatives are 0 at the minimum, $(b_0, b_1)$. Divide by −2 and sum term by term.")
    proof.step("sum(y) = n*b0 + b1*sum(x)", "a constant summed $n$ times")
    proof.step("sum(x*y) = b0*sum(x) + b1*sum(x^2)")

    proof.section("Solve them")
    proof.result("b0 = (sum(y) - b1*sum(x))/n = mean_y - b1*mean_x", "from the first equation")
    proof.step(
        "n*sum(x*y) = (sum(y) - b1*sum(x))*sum(x) + n*b1*sum(x^2)",
        "multiply the second by $n$, and put in $b_0$",
    )
    proof.step(
        "b1 = (n*sum(x*y) - sum(x)*sum(y))/(n*sum(x^2) - sum(x)^2)",
        "collect the terms in $b_1$; the denominator is shown below to be positive",
    )
    proof.step(
        "b0 = (sum(y)*sum(x^2) - sum(x)*sum(x*y))/(n*sum(x^2) - sum(x)^2)",
        "put $b_1$ into the formula for $b_0$",
    )

    proof.section("In deviations from the means")
    proof.define(
        "Sxx = sum((x - mean_x)^2) = sum(x^2) - 2*mean_x*sum(x) + n*mean_x^2 = sum(x^2) - sum(x)^2/n",
        "expand, and use `mean_x = sum(x)/n`",
    )
    proof.define(
        "Sxy = sum((x - mean_x)*(y - mean_y)) = sum(x*y) - mean_y*sum(x) - mean_x*sum(y) + n*mean_x*mean_y"
        " = sum(x*y) - sum(x)*sum(y)/n",
        "in the same way",
    )
    proof.step("n*sum(x^2) - sum(x)^2 = n*Sxx > 0", "as the $x_i$ are not all equal")
    proof.result("b1 = n*Sxy/(n*Sxx) = Sxy/Sxx")
    proof.stable("SSE", CENTRED_SSE)

    proof.section("This is a minimum")
    proof.step("d(objective, β0, β0) = 2*n > 0")
    proof.step("d(objective, β1, β1) = 2*sum(x^2)")
    proof.step("d(objective, β0, β1) = 2*sum(x)")
    proof.step(
        "group(2*n)*group(2*sum(x^2)) - (2*sum(x))^2 = 4*n*Sxx > 0",
        "the determinant of the second derivatives",
    )
    proof.say(
        "The first line and the determinant are positive, whatever $β_0$ and $β_1$ are. So SSE is a bowl, and "
        "$(b_0, b_1)$ is its one lowest point."
    )
    proof.conclude("The least squares line has `b1 = Sxy/Sxx` and `b0 = mean_y - b1*mean_x`.")
    return proof


def origin() -> Proof:
    proof = data("x y", SSE="SSE")
    proof.say("The model is $y_i = β_1 x_i + ε_i$, with no intercept, and the $x_i$ are not all 0.")
    random_response(proof, "β1*x")
    proof.section("Minimise the sum of squares")
    proof.define("objective = sum((y - b1*x)^2)", "to be minimised")
    proof.step("d(objective, b1) = -2*sum(x*(y - b1*x))", "chain rule")
    proof.step(
        "d(objective, b1, b1) = 2*sum(x^2)", "positive, as some $x_i$ is not 0, so there is one minimum"
    )
    proof.optimise("objective", b1="b1")
    proof.step("sum(x*y) = b1*sum(x^2)", "the normal equation: the derivative is 0")
    proof.result("b1 = sum(x*y)/sum(x^2)")
    proof.let(SSE="sum((y - b1*x)^2)")
    proof.stable("SSE", "sum((y - b1*x)^2)")
    proof.result(
        "SSE = sum(y^2) - 2*b1*sum(x*y) + b1^2*sum(x^2) = sum(y^2) - b1*sum(x*y)", "by the normal equation"
    )
    proof.say("There is no normal equation for an intercept, so the residuals need not sum to 0.")

    proof.section("Mean and variance")
    proof.say(
        "Now assume that the $x_i$ are fixed, and the errors uncorrelated with mean 0 and variance $σ^2$."
    )
    proof.step("b1 = sum(x*(β1*x + ε))/sum(x^2) = β1 + sum(x*ε)/sum(x^2)", "put in `y = β1*x + ε`")
    proof.step("E(b1) = β1 + sum(x*E(ε))/sum(x^2) = β1", "since `E(ε) = 0`")
    proof.result(
        "Var(b1) = sum(x^2*Var(ε))/sum(x^2)^2 = sigma^2/sum(x^2)",
        "uncorrelated, with equal variances",
        "var_b1",
    )
    proof.section("Degrees of freedom")
    proof.step("y - b1*x = ε - (b1 - β1)*x", "put in the model")
    proof.step(
        "SSE = sum(ε^2) - 2*(b1 - β1)*sum(x*ε) + (b1 - β1)^2*sum(x^2) = sum(ε^2) - (b1 - β1)^2*sum(x^2)",
        "square and sum; `sum(x*ε) = (b1 - β1)*sum(x^2)`",
    )
    proof.step(
        "E(SSE) = n*sigma^2 - Var(b1)*sum(x^2) = (n - 1)*sigma^2",
        "since `E(ε^2) = sigma^2` and `E((b1 - β1)^2) = Var(b1)`",
    )
    proof.conclude("The slope `b1 = sum(x*y)/sum(x^2)` is unbiased, and SSE has $n - 1$ degrees of freedom.")
    return proof


def weighted() -> Proof:
    proof = data("x w y", mean_x="x̄_w", mean_y="ȳ_w", Sxx="S_{xx}", Sxy="S_{xy}")
    proof.say(
        "Each pair $(x_i, y_i)$ has a weight $w_i > 0$, and the $x_i$ are not all equal. "
        "A pair with weight 0 drops out of every sum."
    )
    random_response(proof, "β0 + β1*x", "sigma^2/w")
    proof.section("The normal equations")
    proof.define("objective = sum(w*(y - b0 - b1*x)^2)", "to be minimised")
    proof.step("d(objective, b0) = -2*sum(w*(y - b0 - b1*x))", "chain rule")
    proof.step("d(objective, b1) = -2*sum(w*x*(y - b0 - b1*x))", "chain rule")
    proof.optimise("objective", b0="b0", b1="b1")
    proof.say("SSE is a quadratic that is never negative, so it is least where both are 0. Sum term by term.")
    proof.step("sum(w*y) = b0*sum(w) + b1*sum(w*x)")
    proof.step("sum(w*x*y) = b0*sum(w*x) + b1*sum(w*x^2)")

    proof.section("Solve them")
    proof.define("mean_x = sum(w*x)/sum(w)", "the weighted means")
    proof.define("mean_y = sum(w*y)/sum(w)")
    proof.result("b0 = mean_y - b1*mean_x", "divide the first equation by $Σw_i$")
    proof.step(
        "sum(w*x*y) - mean_y*sum(w*x) = b1*(sum(w*x^2) - mean_x*sum(w*x))", "put $b_0$ into the second"
    )
    proof.define("Sxy = sum(w*(x - mean_x)*(y - mean_y)) = sum(w*x*y) - mean_y*sum(w*x)", "the left side")
    proof.define("Sxx = sum(w*(x - mean_x)^2) = sum(w*x^2) - mean_x*sum(w*x)", "the bracket")
    proof.result("b1 = Sxy/Sxx", "`Sxx > 0`, as the weights are positive and the $x_i$ not all equal")

    proof.section("Mean and variance")
    proof.say(
        "Now assume `y = β0 + β1*x + ε`, where the $x_i$ and $w_i$ are fixed and the errors are uncorrelated, "
        "with `E(ε) = 0` and `Var(ε) = sigma^2/w`."
    )
    proof.step("b1 = sum(w*(x - mean_x)*y)/Sxx", "since `sum(w*(x - mean_x)) = 0`")
    proof.step("b1 = β1 + sum(w*(x - mean_x)*ε)/Sxx", "put in the model; `sum(w*(x - mean_x)*x) = Sxx`")
    proof.step("E(b1) = β1", "the errors have mean 0")
    proof.result(
        "Var(b1) = sum(w^2*(x - mean_x)^2*Var(ε))/Sxx^2 = sigma^2*Sxx/Sxx^2 = sigma^2/Sxx",
        "the errors are uncorrelated, and `w*Var(ε) = sigma^2`",
        "var_b1",
    )
    proof.conclude("The formulas are those of the ordinary line, with every mean and sum weighted.")
    return proof
