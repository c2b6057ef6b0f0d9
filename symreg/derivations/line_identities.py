"""What is true of every least squares line, whatever the data."""

from symreg.core.proofs import Proof
from symreg.derivations.settings import THE_ESTIMATES, fitted_line

_LINE = "The least squares line gives `fitted = b0 + b1*x`, and the residuals are `residual = y - fitted`."


def residuals() -> Proof:
    proof = fitted_line()
    proof.say(f"{_LINE} The line has an intercept; nothing is assumed about the errors.")
    proof.say(
        "Its coefficients satisfy the normal equations, `sum(y) = n*b0 + b1*sum(x)` and "
        "`sum(x*y) = b0*sum(x) + b1*sum(x^2)`."
    )
    proof.step("sum(residual) = sum(y) - n*b0 - b1*sum(x) = 0", "the first normal equation")
    proof.step("sum(x*residual) = sum(x*y) - b0*sum(x) - b1*sum(x^2) = 0", "the second normal equation")
    proof.step("sum(fitted*residual) = b0*sum(residual) + b1*sum(x*residual) = 0", "by the two lines above")
    proof.step("sum(fitted) = sum(y) - sum(residual) = sum(y)", "so the fitted values have mean $ȳ$")
    proof.conclude("The residuals sum to 0, and are orthogonal to $x$ and to the fitted values.")
    return proof


def anova() -> Proof:
    proof = fitted_line()
    proof.say(f"{_LINE} The line has an intercept; nothing is assumed about the errors.")
    proof.say(THE_ESTIMATES)
    proof.section("Split each deviation")
    proof.define("SST = sum((y - mean_y)^2)", "total")
    proof.define("SSR = sum((fitted - mean_y)^2)", "regression")
    proof.define("SSE = sum(residual^2)", "error")
    proof.step("y - mean_y = group(fitted - mean_y) + residual", "add and take away $ŷ_i$")
    proof.step("SST = SSR + 2*sum((fitted - mean_y)*residual) + SSE", "square both sides and sum")

    proof.section("The cross term is 0")
    proof.step("fitted - mean_y = b1*(x - mean_x)", "since `b0 = mean_y - b1*mean_x`")
    proof.step(
        "sum((fitted - mean_y)*residual) = b1*(sum(x*residual) - mean_x*sum(residual)) = 0",
        "the normal equations say `sum(residual) = 0` and `sum(x*residual) = 0`",
    )
    proof.conclude("So `SST = SSR + SSE`.")

    proof.section("Forms for calculation")
    proof.result("SSR = b1^2*sum((x - mean_x)^2) = b1^2*Sxx = b1*Sxy = Sxy^2/Sxx", "since `b1 = Sxy/Sxx`")
    proof.result("SSE = SST - SSR = Syy - b1*Sxy", "$S_{yy}$ is another name for SST")
    proof.step("SSR/SST = Sxy^2/(Sxx*Syy) = r^2", "if $y$ is not constant, since `r = Sxy/sqrt(Sxx*Syy)`")
    return proof


def f_t() -> Proof:
    proof = fitted_line()
    proof.say(
        "Both statistics test $H_0: β_1 = 0$, for a least squares line through $n > 2$ points that does not fit "
        "perfectly. Write `s^2 = MSE = SSE/(n - 2)`."
    )
    proof.step("t_b1 = b1/se_b1 = b1/(s/sqrt(Sxx))", "the definition")
    proof.step("SSR = sum((fitted - mean_y)^2) = b1^2*Sxx", "since `fitted - mean_y = b1*(x - mean_x)`")
    proof.step("MSR = SSR/1", "one predictor, so one degree of freedom")
    proof.result("F = MSR/MSE = b1^2*Sxx/s^2 = t_b1^2")
    proof.step(
        "t_b1^2 = SSR/(SSE/(n - 2)) = (n - 2)*r^2/(1 - r^2) = (r*sqrt(n - 2)/sqrt(1 - r^2))^2",
        "since `SSR = r^2*SST` and `SSE = (1 - r^2)*SST`; the last bracket is the t statistic of $r$",
    )
    proof.conclude(
        "So `F = t_b1^2`. The square of a t variable on $n - 2$ degrees of freedom is an F variable on 1 and "
        "$n - 2$. So the F test and the two-sided t tests of the slope and of $r$ have one p-value."
    )
    return proof


def two_lines() -> Proof:
    proof = fitted_line(b1="b_{yx}")
    proof.optimise("sum((x - u - v*y)^2)", u="a_xy", v="b_xy")
    proof.say(
        "Neither $x$ nor $y$ is constant, so `Sxx = sum((x - mean_x)^2)` and `Syy = sum((y - mean_y)^2)` are "
        "positive. Also `Sxy = sum((x - mean_x)*(y - mean_y))`, which is the same if $x$ and $y$ are exchanged."
    )
    proof.step("b1 = Sxy/Sxx", "the least squares slope of $y$ on $x$")
    proof.result("b_xy = Sxy/Syy", "of $x$ on $y$: the same, with $x$ and $y$ exchanged")
    proof.define("r = Sxy/sqrt(Sxx*Syy)", "the definition of $r$")
    proof.result("r^2 = Sxy^2/(Sxx*Syy) = (Sxy/Sxx)*(Sxy/Syy) = b1*b_xy", key="r2")
    proof.conclude(
        "So $r$ is a square root of $b_{yx}~b_{xy}$. It takes the sign of the two slopes, since all three have the "
        "sign of $S_{xy}$."
    )
    return proof
