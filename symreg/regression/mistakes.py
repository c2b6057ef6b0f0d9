"""What goes wrong in regression and correlation, and what other courses do differently."""

from symreg.core.mistakes import Rewrite, convention, mistake, route
from symreg.core.work import Work

_CENTRED = ("Sxx", "Syy", "Sxy")
_RAW = {"Sxx": "sum_x2", "Syy": "sum_y2", "Sxy": "sum_xy"}
_SQUARED_SUMS = {"sum_x2": "sum_x^2", "sum_y2": "sum_y^2"}

SUMS_AND_LINES = (
    mistake(
        "square-of-sum", "$Σx^2$ means square each value and then add; $(Σx)^2$ is the square of the total.",
        *({key: square} for key, square in _SQUARED_SUMS.items()), _SQUARED_SUMS,
        {"Sxx": "sum_x^2 - sum_x^2/n"}, {"Syy": "sum_y^2 - sum_y^2/n"},
        {"Sxx": "sum_x2 - sum_x2/n"}, {"Syy": "sum_y2 - sum_y2/n"},
    ),
    mistake(
        "raw-sum", "A raw sum was used for a sum about the means: take off the correction term first.",
        *({key: _RAW[key]} for key in _CENTRED), _RAW,
        {"b1": "Sxy/sum_x2"}, {"b1": "sum_xy/Sxx"}, {"SST": "sum_y2"}, Rewrite("Sxx", "sum_x2", "se_b? h0"),
    ),
    mistake(
        "correction-alone", "That is only the correction term: subtract it from the raw sum.",
        {"Sxy": "sum_x*sum_y/n"}, {"Sxx": "sum_x^2/n"}, {"Syy": "sum_y^2/n"},
    ),
    mistake(
        "slope-x-on-y", "That is the slope of the other line: divide by the predictor's sum of squares.",
        {"b1": "Sxy/Syy"}, {"b_xy": "Sxy/Sxx"}, Rewrite("r*_a/_b", "r*_b/_a", "b1 b_xy"),
    ),
    mistake(
        "slope-inverted", "The fraction for the slope is upside down: $S_{xy}$ goes on top.",
        {"b1": "Sxx/Sxy"}, {"b_xy": "Syy/Sxy"},
    ),
    mistake(
        "uncentred-shortcut", "The shortcuts $b = frac(Σx y)(Σx^2)$ and $a = frac(Σy)(n)$ hold only when $Σx = 0$.",
        {"b1": "sum_xy/sum_x2"}, {"b0": "sum_y/n"}, {"b1": "sum_xy/sum_x2", "b0": "sum_y/n"},
    ),
    mistake(
        "intercept-sign", "For the intercept, subtract the slope times the mean; do not add it.",
        Rewrite("_a - _b*_c", "_a + _b*_c", "b0 a_xy"),
    ),
    mistake(
        "coefficients-swapped", "The slope and the intercept have changed places: the slope multiplies $x$.",
        {"b0": "b1", "b1": "b0"}, {"y_hat": "b1 + b0*x0"}, {"fitted": "b1 + b0*x"},
    ),
    mistake(
        "line-solved-backwards", "Solving one regression line backwards does not give the other: fit it afresh.",
        {"b_xy": "1/b1"}, {"a_xy": "-b0/b1"}, {"x_hat": "(y0 - b0)/b1"}, {"y_hat": "(x0 - a_xy)/b_xy"},
    ),
    mistake(
        "bxy-as-gradient", "$b_{xy}$ is the change in $x$ for each unit of $y$, not the gradient of $y$ against $x$.",
        {"b_xy": "1/b_xy"}, {"b1": "1/b_xy"},
    ),
    mistake(
        "residual-reversed", "A residual is observed minus fitted, $y - ŷ$.",
        Rewrite("_a - _b", "_b - _a", "residual"),
    ),
)  # fmt: skip

FIT_AND_INFERENCE = (
    mistake(
        "sst-from-variance", "A sample variance has the divisor $n - 1$, so $SST = (n - 1) s_y^2$.",
        {"SST": "n*var_y"}, Rewrite("(n - 1)*_v", "n*_v", "SST Sxx Syy Sxy"),
    ),
    mistake(
        "ssr-sse-swapped", "The regression and error sums of squares have changed places.",
        {"r2": "SSE/SST"}, {"MSE": "SSR/df"}, {"MSR": "SSE/k"}, {"MSE": "SSR/df", "MSR": "SSE/k"},
        {"SSE": "SSR"}, {"SSR": "SSE", "SSE": "SSR"},
    ),
    mistake(
        "mse-divisor", "Divide SSE by its degrees of freedom, which are $n$ less the number of coefficients.",
        {"MSE": "SSE/(n - 1)"}, {"MSE": "SSE/n"}, {"MSE": "SSE/(n - 2)"},
    ),
    mistake(
        "missing-root", "A square root has been left out.",
        Rewrite("sqrt(_a)", "_a", "s r rho se_* sd* t_r t_rho R?.* r??.* cramers_v phi contingency"),
        Rewrite("s*sqrt(_a)", "MSE*_a", "se_*"), Rewrite("s/sqrt(_a)", "MSE/_a", "se_*"),
    ),
    mistake("r-for-r2", "$r$ and $r^2$ have been confused: one is the square of the other.", {"r2": "r"}, {"r": "r^2"}),
    mistake("r-sign", "$r$ has the same sign as the slope and as $S_{xy}$.", {"r": "-r"}),
    mistake("r-extra-root", "The covariance over $s_x s_y$ is already $r$: take no root of it.", {"r": "sqrt(abs(r))"}),
    mistake(
        "t-reversed", "In $t$, subtract the hypothesised value from the estimate, not the other way round.",
        Rewrite("_a/_se", "-_a/_se", "t_b*"),
    ),
    mistake(
        "null-left-out", "Subtract the hypothesised value from the estimate before dividing.",
        Rewrite("(_b - _null)/_se", "_b/_se", "t_b*"),
    ),
    mistake(
        "z-for-t", "Use the $t$ distribution, not the normal, since the error variance is estimated.",
        Rewrite("t_point(_a, _df)", "z_point(_a)"), Rewrite("t_upper(_t, _df)", "z_upper(_t)"),
        Rewrite("t_lower(_t, _df)", "z_lower(_t)"),
    ),
    mistake(
        "one-tail-for-two", "A two-sided test or an interval has $frac(α)(2)$ in each tail, and counts both in $p$.",
        Rewrite("alpha/2", "alpha"), Rewrite("2*_tail", "_tail", "p p_*"),
    ),
    mistake(
        "two-tails-for-one", "This test has one tail, which holds the whole of $α$.",
        Rewrite("t_point(alpha, _df)", "t_point(alpha/2, _df)"),
        Rewrite("F_point(alpha, _a, _b)", "F_point(alpha/2, _a, _b)"),
        Rewrite("chi2_point(alpha, _df)", "chi2_point(alpha/2, _df)"),
        Rewrite("t_lower(_t, _df)", "2*t_lower(_t, _df)"), Rewrite("t_upper(_t, _df)", "2*t_upper(_t, _df)"),
    ),
    mistake(
        "error-df", "The degrees of freedom for error are $n$ less the number of coefficients.",
        {"df": "n - 1"}, {"df": "n"}, {"df": "n - 2"}, needs="SSE",
    ),
    mistake("pairs-df", "A correlation from $n$ pairs has $n - 2$ degrees of freedom.",
        {"df": "n - 1"}, {"df": "n"}, needs="t_r",
    ),
    mistake(
        "table-df", "The table was read at the wrong degrees of freedom.",
        *(
            Rewrite(f"{look_up}(_a, {first}_df)", f"{look_up}(_a, {first}_df {shift})")
            for family, first in (("t", ""), ("chi2", ""), ("F", "_k, "))
            for look_up in (f"{family}_point", f"{family}_upper")
            for shift in ("+ 1", "+ 2", "- 1")
        ),
    ),
    mistake("f-inverted", "$F$ is upside down: the error mean square goes underneath.",
        {"F": "MSE/MSR"}, {"F_partial": "1/F_partial"}, {"F_lof": "1/F_lof"},
    ),
    mistake(
        "f-df-swapped", "In the $F$ table the numerator's degrees of freedom come first.",
        Rewrite("F_point(_a, _k, _df)", "F_point(_a, _df, _k)"),
        Rewrite("F_upper(_a, _k, _df)", "F_upper(_a, _df, _k)"),
    ),
    mistake(
        "prediction-without-one", "A prediction for one new value needs the “1 +” under the root.",
        {"se_pred": "se_mean"}, Rewrite("se_pred", "se_mean", "pred_low pred_high"),
    ),
    mistake(
        "mean-with-one", "An interval for the mean response has no “1 +” under the root.",
        {"se_mean": "se_pred"}, Rewrite("se_mean", "se_pred", "mean_low mean_high"),
    ),
    mistake(
        "no-antilog", "The line was fitted to logarithms, so take the antilogarithm to return to the curve.",
        Rewrite("exp(_a)", "_a"), Rewrite("10^_a", "_a"),
    ),
    mistake(
        "wrong-base", "Undo a logarithm in its own base: $e$ for ln, and 10 for $log_10$.",
        Rewrite("exp(_a)", "10^_a"), Rewrite("10^_a", "exp(_a)"), Rewrite("exp(_a)", "exp(_a/ln(10))"),
    ),
)  # fmt: skip

_OUTSIDE = "1 - (6*sum_d2 + tie_correction)/(n*(n^2 - 1))"

RANKS = (
    mistake(
        "ties-outside-six", "Add the correction for ties to $Σd^2$ first, and multiply the total by 6.",
        {"rho": _OUTSIDE}, {"rho_tie_formula": _OUTSIDE},
    ),
    mistake(
        "ranks-opposed", "Rank both series in the same direction.",
        {"rank_y": "n + 1 - rank_y"}, {"rho": "1 - 6*sum((rank_x + rank_y - n - 1)^2)/(n*(n^2 - 1))"},
    ),
    mistake(
        "rank-divisor", "The divisor in Spearman's formula is $n(n^2 - 1)$, which is $n^3 - n$.",
        *(
            form
            for divisor in ("n^2 - 1", "n^2 - n")
            for form in ({"rho": f"1 - 6*sum_d2/({divisor})"}, Rewrite("n*(n^2 - 1)", divisor, "rho_tie_formula"),
                         {"rho": f"1 - 6*(sum_d2 + tie_correction)/({divisor})"})
        ),
    ),
)  # fmt: skip


def _coded_in_half_years(work: Work) -> bool:
    """Whether x is …, −3, −1, 1, 3, …, as for a trend over an even number of years."""
    x = work.column("x")
    return len(x) % 2 == 0 and all(value == 2 * row + 1 - len(x) for row, value in enumerate(x))


def _spreads(divisor: str) -> dict[str, str]:
    return {
        key: f"{total}/{divisor}" for key, total in zip(("var_x", "var_y", "cov_xy"), _CENTRED, strict=True)
    }


def _through_the_origin(work: Work) -> bool:
    return work["SST"] == work.evaluate("sum(y^2)")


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
    convention("spearman-t", "the $t$ approximation", {"p": "p_t"}, {"critical": "critical_t"}, needs="rho"),
    convention(
        "centred-r2", "$r^2$ measured about the mean of $y$, although there is no intercept",
        {"SST": "sum(y^2) - sum(y)^2/n", "SSR": "sum(y^2) - sum(y)^2/n - SSE"}, needs="y SSE", when=_through_the_origin,
    ),
    convention(
        "half-integers", "$x$ coded in half-integers, so that its unit is a whole year",
        {"x": "x/2"}, needs="x", when=_coded_in_half_years,
    ),
    convention(
        "critical-sign", "the critical value with the other sign, as the distribution is symmetric",
        Rewrite("-t_point(_a, _df)", "t_point(_a, _df)"), Rewrite("-z_point(_a)", "z_point(_a)"),
        Rewrite("t_point(alpha/2, _df)", "-t_point(alpha/2, _df)"), carried=False,
    ),
)  # fmt: skip


ROUTES = route(
    {"r2": "r^2"}, {"r2": "b1*b_xy"}, {"r": "sign(Sxy)*sqrt(r2)"}, {"r": "b1*sd_x/sd_y"},
    {"SSR": "r2*SST"}, {"SSE": "(1 - r2)*SST"}, {"SST": "SSR + SSE"}, {"MSE": "s^2"}, {"s": "sqrt(SSE/df)"},
    {"se_b1": "sqrt(MSE/Sxx)"}, {"se_b0": "se_b1*sqrt(sum_x2/n)"}, {"t_b1": "r*sqrt(df)/sqrt(1 - r^2)"},
    {"F": "t_b1^2"}, {"r2_adj": "1 - MSE/(SST/(n - 1))"},
)  # fmt: skip

ALTERNATIVES = (*SUMS_AND_LINES, *FIT_AND_INFERENCE, *RANKS, *CONVENTIONS, ROUTES)
