"""The formulas of a fitted curve. Users' names are symbols on the page, and keys only where none clashes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.expressions import Expression, Name, formula, substitute
from symreg.core.layout import lay_out
from symreg.core.markup import maths
from symreg.core.maths import Accent, Math, Ratio, variable
from symreg.core.numbers import Number, as_fraction
from symreg.core.sheets import Quantity, Sheet, define
from symreg.core.work import Given, Work
from symreg.regression import formulas as shared
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.formulas import COUNT, FIT, NONNEGATIVE
from symreg.regression.inference import predicted

_LONGEST_DENOMINATOR = 10**9


def parameter_keys(names: Sequence[str]) -> dict[str, str]:
    return {name: shared.parameter_key(name) for name in names}


def in_keys(problem: CurveProblem, expression: Expression, columns: str = "column") -> Expression:
    """A user's expression as a formula. x becomes column_x, or at_x where `columns` is "at"."""
    keys = {name: f"{columns}_{name}" for name in problem.columns}
    keys |= parameter_keys(problem.parameters)
    return substitute(expression, {name: Name(key) for name, key in keys.items()})


def symbol_for(problem: CurveProblem, *choices: str) -> str:
    """The first that is not one of the question's own letters, as n is in y = axⁿ."""
    return next((choice for choice in choices if choice not in problem.letters), choices[-1])


def data_of(problem: CurveProblem) -> dict[str, Given]:
    """What `curve_sheet` is given, apart from the parameters."""
    given: dict[str, Given] = {"n": problem.n, "alpha": problem.alpha}
    given |= {f"column_{name}": column for name, column in problem.columns.items()}
    given |= {f"at_{name}": value for name, value in (problem.at or {}).items()}
    return given if problem.weights is None else given | {"w": problem.weights}


def curve_sheet(problem: CurveProblem, estimates: Mapping[str, Expression] | None = None) -> Sheet:
    """The parameters, the fitted values and residuals, SSE, and any prediction."""
    estimate = predicted(lay_out(problem.response))
    parts = [
        replace(shared.SUMS["n"], symbol=symbol_for(problem, "n", "N", "n_{obs}")),
        *(define(f"column_{name}", variable(name), "data", reported=False) for name in problem.columns),
        define("w", symbol_for(problem, "w", "W"), "weights", reported=False),
        define("y_observed", None, "response", in_keys(problem, problem.response), reported=False),
        *(
            define(key, variable(name), f"estimate of {name}", (estimates or {}).get(name))
            for name, key in parameter_keys(problem.parameters).items()
        ),
        define("fitted", estimate, "fitted values", in_keys(problem, problem.curve)),
        define("residual", None, "residuals", "y_observed - fitted"),
        define("SSE", "SSE", "error sum of squares", f"sum({squares(problem, 'residual')})", NONNEGATIVE),
    ]
    if problem.at is not None:
        parts += [
            define(f"at_{name}", variable(name), "value to predict at", reported=False) for name in problem.at
        ]
        parts.append(define("y_hat", estimate, "predicted value", in_keys(problem, problem.curve, "at")))
    return Sheet(*parts)


def exact_if_so(work: Work, keys: Iterable[str]) -> dict[str, Number]:
    """A perfect fit may have simple fractions for estimates. These, if exact arithmetic proves them."""
    simple: dict[str, Number] = {
        key: as_fraction(work.number(key)).limit_denominator(_LONGEST_DENOMINATOR) for key in keys
    }
    sse = work.changed(simple)["SSE"]
    return simple if isinstance(sse, Fraction) and not sse else {}


def squares(problem: CurveProblem, key: str) -> str:
    return f"{key}^2" if problem.weights is None else f"w*{key}^2"


def information(problem: CurveProblem) -> Math:
    return maths("J ′ J" if problem.weights is None else "J ′ W J")


def inverse_symbol(problem: CurveProblem) -> str:
    return symbol_for(problem, "C", "V", "Q")


def direct_sheet(problem: CurveProblem) -> Sheet:
    """The estimates are given, and so are `inverse_a`, from the diagonal of (J′J)⁻¹, and `h0`."""
    mean = "sum(y_observed)/n" if problem.weights is None else "sum(w*y_observed)/sum(w)"
    parts: list[Quantity | Sheet] = [
        curve_sheet(problem),
        define("mean_y", Accent(lay_out(problem.response), "bar"), "mean of the response", mean),
        define("SST", "SST", "total sum of squares", f"sum({squares(problem, '(y_observed - mean_y)')})", NONNEGATIVE),
        define("r2", "R^2", "share of the variation explained", FIT["r2"].routes["error"], undefined=shared.SAME_Y),
        define("parameters", symbol_for(problem, "m", "q", "M"), "number of parameters", domain=COUNT),
        FIT.only("df", "MSE").using({"df": "n - parameters"}),
        replace(FIT["s"], symbol=symbol_for(problem, "s", "s_e")),
    ]  # fmt: skip
    for place, (name, key) in enumerate(parameter_keys(problem.parameters).items(), 1):
        entry, index = f"inverse_{key}", f"{place}{',' * (place > 9)}{place}"
        symbol = f"{inverse_symbol(problem)}_{{{index}}}"
        by_line = maths('{a}_{"line"}', a=variable(name))
        parts += [
            define(f"linearized_{key}", by_line, f"{name} by way of a straight line", reported=False),
            define(entry, symbol, "diagonal entry of (J′J)⁻¹", reported=False),
            shared.inference(key, variable(name), formula("s*sqrt(c)", c=entry), problem.tail, name in problem.nulls),
        ]  # fmt: skip
    if problem.at is not None:
        parts += [define("h0", "h_0", "leverage of the new point", reported=False)]
        parts += [shared.prediction_intervals(problem.tail)]
    return Sheet(*parts)


def first_step_sheet(problem: CurveProblem) -> Sheet:
    """One undamped step from `start_a` to `next_a`. `step_a`, `partial_a` and `fitted_start` are given."""
    f = symbol_for(problem, "f", "g", "φ")
    e = symbol_for(problem, *["e"] * (not problem.has_exp), "r", "ε")
    parts = [
        define("fitted_start", f, "values of the curve at the start", reported=False),
        define("residual_start", e, "residuals at the start", "y_observed - fitted_start", reported=False),
        define(
            "SSE_start", "SSE^{(0)}", "error sum of squares at the start",
            f"sum({squares(problem, 'residual_start')})", NONNEGATIVE, reported=False,
        ),
    ]  # fmt: skip
    for name, key in parameter_keys(problem.parameters).items():
        own, moved = variable(name), formula("start + step", start=f"start_{key}", step=f"step_{key}")
        slope = Ratio(maths(f"∂{f}"), maths("∂{a}", a=own))
        parts += [
            define(f"start_{key}", maths("{a}^{(0)}", a=own), f"starting value of {name}", reported=False),
            define(f"partial_{key}", slope, f"derivative by {name}", reported=False),
            define(f"step_{key}", maths("δ_{{a}}", a=own), f"first step in {name}", reported=False),
            define(f"next_{key}", maths("{a}^{(1)}", a=own), f"{name} after one step", moved, reported=False),
        ]
    return Sheet(*parts)
