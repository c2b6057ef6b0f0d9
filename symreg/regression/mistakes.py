"""What goes wrong in regression and correlation."""

from symreg.core.mistakes import Rewrite, mistake

CENTRED = ("Sxx", "Syy", "Sxy")
_RAW = {"Sxx": "sum_x2", "Syy": "sum_y2", "Sxy": "sum_xy"}
_SQUARED_SUMS = {"sum_x2": "sum_x^2", "sum_y2": "sum_y^2"}
SEVERAL = (2, 3, 4)  # the numbers of predictors that are worked by hand


def for_each(term: str, count: int, sign: str = "+") -> str:
    """The term for each predictor in turn, added or subtracted."""
    return f" {sign} ".join(term.replace("#", str(at + 1)) for at in range(count))


SUMS_AND_LINES = (
    mistake(
        "square-of-sum", "$Σx^2$ means square each value and then add; $(Σx)^2$ is the square of the total.",
        *({key: square} for key, square in _SQUARED_SUMS.items()), _SQUARED_SUMS,
        {"Sxx": "sum_x^2 - sum_x^2/n"}, {"Syy": "sum_y^2 - sum_y^2/n"},
        {"Sxx": "sum_x2 - sum_x2/n"}, {"Syy": "sum_y2 - sum_y2/n"},
    ),
    mistake(
        "raw-sum", "A raw sum was used for a sum about the means: take off the correction term first.",
        *({key: _RAW[key]} for key in CENTRED), _RAW,
        {"b1": "Sxy/sum_x2"}, {"b1": "sum_xy/Sxx"}, {"SST": "sum_y2"}, Rewrite("Sxx", "sum_x2", "se_b? h0"),
        Rewrite("_a - _b/n", "_a", "S[1-9][1-9y]"),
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
        *({"b0": f"(sum_y + {for_each('b#*sum_x#', count)})/n"} for count in SEVERAL),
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
        "lines-exchanged", "The two lines were taken the wrong way round: the product of their slopes is at most 1.",
        {"b1": "1/b_xy", "b_xy": "1/b1"}, when=lambda work: {"b1", "b_xy"} <= work.given.keys(),
    ),
    mistake("point-not-coded", "Code the value of $x$ before putting it into the coded line.", {"x0": "x0_decoded"}),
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
        "mse-divisor", "SSE was divided by the wrong number: use its degrees of freedom.",
        {"MSE": "SSE/(n - 1)"}, {"MSE": "SSE/n"}, {"MSE": "SSE/(n - 2)"},
    ),
    mistake(
        "missing-root", "A square root has been left out.",
        Rewrite("sqrt(_a)", "_a", "s r rho se_* sd* t_r t_rho R?.* r??.* cramers_v phi contingency"),
        Rewrite("s*sqrt(_a)", "MSE*_a", "se_*"), Rewrite("s/sqrt(_a)", "MSE/_a", "se_*"),
    ),
    mistake("r-for-r2", "$r$ and $r^2$ have been confused: one is the square of the other.",
        {"r2": "abs(r)"}, {"r2": "r"}, {"r": "r^2"},
    ),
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
        "one-tail-for-two", "One tail was used where there are two: each holds $frac(α)(2)$, and $p$ counts both.",
        Rewrite("alpha/2", "alpha"), Rewrite("2*_tail", "_tail", "p p_*"),
    ),
    mistake(
        "two-tails-for-one", "This test has one tail, which holds the whole of $α$.",
        Rewrite("t_point(alpha, _df)", "t_point(alpha/2, _df)"), Rewrite("z_point(alpha)", "z_point(alpha/2)"),
        Rewrite("z_lower(_z)", "2*z_lower(_z)", "p"), Rewrite("z_upper(_z)", "2*z_upper(_z)", "p"),
        Rewrite("F_point(alpha, _a, _b)", "F_point(alpha/2, _a, _b)"),
        Rewrite("chi2_point(alpha, _df)", "chi2_point(alpha/2, _df)"),
        Rewrite("t_lower(_t, _df)", "2*t_lower(_t, _df)"), Rewrite("t_upper(_t, _df)", "2*t_upper(_t, _df)"),
    ),
    mistake(
        "error-df", "Each coefficient, the intercept too, takes one degree of freedom from $n$.",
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
    mistake(
        "table-level", "The table was read at another significance level.",
        *(Rewrite("alpha", level, "*critical*") for level in ("0.1", "0.05", "0.01")),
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


MISTAKES = (*SUMS_AND_LINES, *FIT_AND_INFERENCE, *RANKS)
