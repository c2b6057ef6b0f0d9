"""What other courses do differently in regression and correlation, and valid routes that no sheet lists."""

from symreg.core.columns import Column
from symreg.core.expressions import Call, Expression, Name, formula, substitute
from symreg.core.mistakes import Formulas, Rewrite, convention, route
from symreg.core.work import Work
from symreg.regression.mistakes import CENTRED, MISTAKES, SEVERAL, for_each


def _coded_in_half_years(work: Work) -> bool:
    """Whether x is …, −3, −1, 1, 3, …, as for a trend over an even number of years."""
    x = work["x"] if work.defined("x") else None
    return (
        isinstance(x, Column)
        and len(x) % 2 == 0
        and all(value == 2 * row + 1 - len(x) for row, value in enumerate(x))
    )


def _decoded_slope(work: Work) -> Formulas:
    """With x in half years, the slope for a whole year is better called the other coding."""
    return {"b1": "b1_decoded"} if "b1_decoded" in work and not _coded_in_half_years(work) else {}


def _spreads(divisor: str) -> dict[str, str]:
    return {
        key: f"{total}/{divisor}" for key, total in zip(("var_x", "var_y", "cov_xy"), CENTRED, strict=True)
    }


def _through_the_origin(work: Work) -> bool:
    return work["SST"] == work.evaluate("sum(y^2)")


def _linearized(work: Work) -> Formulas:
    return {key.removeprefix("linearized_"): key for key in work.sheet if key.startswith("linearized_")}


def _other_base(work: Work) -> Formulas:
    """The line fitted to logarithms in the other base, and the curve's parameters recovered from that."""
    other = {"ln": "log10", "log10": "ln"}
    trees = {key: work.sheet[key].formula for key in ("x", "y")}
    logs = {key: tree for key, tree in trees.items() if isinstance(tree, Call) and tree.function in other}
    if "y" not in logs:
        return {}
    swaps: dict[str, Expression] = {
        key: Call(other[log.function], log.arguments) for key, log in logs.items()
    }
    natural = logs["y"].function == "ln"
    antilog, other_antilog = ("exp(b)", "10^b") if natural else ("10^b", "exp(b)")
    for key, quantity in work.sheet.items():
        if quantity.formula and quantity.inputs in (("b0",), ("b1",)):
            (b,) = quantity.inputs
            if quantity.formula == formula(antilog, b=b):
                swaps[key] = formula(other_antilog, b=b)
            elif b == "b0" or "x" not in logs:
                rescaled = formula("b*ln(10)" if natural else "b/ln(10)", b=Name(b))
                swaps[key] = substitute(quantity.formula, {b: rescaled})
    return swaps


CONVENTIONS = (
    convention(
        "ssr-residual", "some books write SSR for the residual sum of squares, which is SSE here",
        {"SSR": "SSE"}, carried=False,
    ),
    convention(
        "divisor-n", "the divisor $n$ in place of $n - 1$", _spreads("n"), Rewrite("_a/(n - 1)", "_a/n", "variance")
    ),
    convention(
        "divisor-n-less-1", "the divisor $n - 1$ in place of $n$",
        _spreads("(n - 1)"), Rewrite("_a/n", "_a/(n - 1)", "variance"),
    ),
    convention("tie-formula", "the textbook's formula for ties", {"rho": "rho_tie_formula"}),
    convention(
        "ties-uncorrected", "no correction for ties", {"rho": "1 - 6*sum_d2/(n*(n^2 - 1))"}, needs="tie_correction"
    ),
    convention(
        "ranks-downward", "rank 1 for the largest value",
        {"rank_x": "n + 1 - rank_x", "rank_y": "n + 1 - rank_y"},
    ),
    convention("d-unsigned", "each $d$ written without its sign", {"d": "abs(d)"}, needs="sum_d2", carried=False),
    convention("spearman-t", "the $t$ approximation", {"p": "p_t"}, {"critical": "critical_t"}, needs="rho"),
    convention(
        "centred-r2", "$r^2$ measured about the mean of $y$, although there is no intercept",
        {"SST": "sum(y^2) - sum(y)^2/n", "SSR": "sum(y^2) - sum(y)^2/n - SSE"}, needs="y SSE", when=_through_the_origin,
    ),
    convention(
        "half-integers", "$x$ coded in half-integers, so that its unit is a whole year",
        {"x": "x/2", "x0": "x0/2", "b1_decoded": "b1_decoded/2"}, needs="x", when=_coded_in_half_years,
    ),
    convention(
        "decoded", "the original variables in place of the coded or transformed ones",
        {"b0": "b0_decoded"}, {"y_hat": "y_hat_decoded"}, _decoded_slope, carried=False,
        otherwise="In the variables that were fitted it is",
    ),
    convention(
        "linearized", "the fit by way of a straight line, whose working --linearize marks", _linearized,
        otherwise="By direct least squares it is",
    ),
    convention("other-base", "logarithms to the other base, $e$ or 10", _other_base, needs="x y y_observed"),
    convention(
        "critical-sign", "the critical value with the other sign, as the distribution is symmetric",
        Rewrite("-t_point(_a, _df)", "t_point(_a, _df)"), Rewrite("-z_point(_a)", "z_point(_a)"),
        Rewrite("t_point(alpha/2, _df)", "-t_point(alpha/2, _df)"), carried=False,
    ),
)  # fmt: skip


ROUTES = route(
    {"y_hat_decoded": "b0_decoded + b1_decoded*x0_decoded"},
    *({"SSR": for_each("b#*S#y", count)} for count in SEVERAL),
    *({"b0": f"mean_y - {for_each('b#*mean_x#', count, '-')}"} for count in SEVERAL),
    {"se_b1": "sqrt(MSE*S22/(S11*S22 - S12^2))"}, {"se_b2": "sqrt(MSE*S11/(S11*S22 - S12^2))"},
    *({f"se_b{at}": f"s*sqrt(C{at}_{at})"} for at in range(max(SEVERAL) + 1)),
)  # fmt: skip

SIDEWAYS = route(
    {"y_hat": "b0_decoded + b1_decoded*x0_decoded"},
    {"r2": "r^2"}, {"r2": "b1*b_xy"}, {"r": "sign(Sxy)*sqrt(r2)"}, {"r": "b1*sd_x/sd_y"},
    {"SSR": "r2*SST"}, {"SSE": "(1 - r2)*SST"}, {"SST": "SSR + SSE"}, {"MSE": "s^2"}, {"s": "sqrt(SSE/df)"},
    {"se_b1": "sqrt(MSE/Sxx)"}, {"se_b0": "se_b1*sqrt(sum_x2/n)"}, {"t_b1": "r*sqrt(df)/sqrt(1 - r^2)"},
    {"F": "t_b1^2"}, {"r2_adj": "1 - MSE/(SST/(n - 1))"}, sideways=True,
)  # fmt: skip

ALTERNATIVES = (*MISTAKES, *CONVENTIONS, ROUTES, SIDEWAYS)

# A route through one of these is a long way round, unless the student shows that they took it.
DETOURS = frozenset({"var_x", "sd_x", "C0_0", "C0_1", "C0_2"})
