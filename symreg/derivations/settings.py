"""What the regression proofs start from: the data, the model, and the line that SymPy fits to them."""

import sympy

from symreg.core.proofs import Proof
from symreg.core.sheets import Sheet, define
from symreg.core.sums import Sums, row_variable
from symreg.regression import formulas
from symreg.regression.correlation.formulas import t_statistic

_SYMBOLS = {
    "x": "x_i", "y": "y_i", "ε": "ε_i", "w": "w_i", "fitted": "ŷ_i", "residual": "e_i", "sigma": "σ",
    "objective": "SSE", "b0": "b_0", "b1": "b_1", "b2": "b_2",
}  # fmt: skip
_POSITIVE = ("n", "sigma", "s", "Sxx", "Syy", "se_b0", "se_b1", "se_mean", "se_pred")
THE_ESTIMATES = (
    "Least squares gives `b1 = Sxy/Sxx` and `b0 = mean_y - b1*mean_x`, where `Sxx = sum((x - mean_x)^2)` and "
    "`Sxy = sum((x - mean_x)*(y - mean_y))`."
)
CENTRED_SSE = "sum(((y - mean_y) - b1*(x - mean_x))^2)"

_LINE = Sheet(
    formulas.SUMS,
    formulas.SPREADS,
    formulas.LINE,
    formulas.OTHER_LINE,
    formulas.FIT,
    formulas.line_inference(),
    formulas.LINE_PREDICTION,
    formulas.prediction_intervals(),
    t_statistic("r"),
).using({"k": "1"})


def data(columns: str, sheet: Sheet | None = None, /, **symbols: str) -> Proof:
    """n rows of any numbers, in the columns named: "x y"."""
    first, *_, last = names = columns.split()
    n = sympy.Symbol("n", positive=True)
    count = define("n", "n", "number of observations", f"count({first})", by_last=f"count({last})")
    values = {"n": n, **{name: row_variable(name) for name in names}}
    return Proof(Sums(n), values, _SYMBOLS | symbols, Sheet(sheet or Sheet(), count), _POSITIVE)


def random_response(proof: Proof, mean: str, variance: str = "sigma^2") -> None:
    """From here on y is `mean` plus an error. ε0 is the error of a new observation."""
    proof.values["ε"] = row_variable("ε")
    proof.values["y"] = proof.value(f"{mean} + ε")
    proof.with_errors(proof.value("ε"), variance, [proof.value("ε0")])


def line_data(*more_columns: str, **symbols: str) -> Proof:
    return data(" ".join(["x", *more_columns, "y"]), _LINE, **symbols)


def fitted_line(*more_columns: str, random: bool = False, **symbols: str) -> Proof:
    """b0 and b1 are what SymPy finds by minimising, and the sums of squares are their definitions."""
    proof = line_data(*more_columns, **symbols)
    if random:
        random_response(proof, "β0 + β1*x")
    proof.optimise("sum((y - u - v*x)^2)", u="b0", v="b1")
    proof.let(Sxx="sum((x - mean_x)^2)", Syy="sum((y - mean_y)^2)", Sxy="sum((x - mean_x)*(y - mean_y))")
    proof.values |= {
        "SSE": proof.value("sum((y - fitted)^2)"),
        "SSR": proof.value("sum((fitted - mean_y)^2)"),
    }
    proof.stable("SSE", CENTRED_SSE)
    return proof
