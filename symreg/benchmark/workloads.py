"""A problem for each feature, at any size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import symreg

CLASSROOM = 12  # rows


@dataclass(frozen=True)
class Workload:
    name: str
    command: str
    options: Callable[[int], dict[str, Any]]  # for a number of rows; each value as it would be typed
    most_rows: float = float("inf")  # past this, a larger problem of the kind makes no sense
    format: str = "text"


def _frame(rows: int) -> Any:
    random = np.random.default_rng(rows)
    x, u, v, w = random.uniform(1, 10, (4, rows))
    group = np.resize(["north", "south", "west"], rows)
    noise = random.normal(0, 1, rows)
    columns = {"x": x, "u": u, "v": v, "w": w, "y": 5 + 3 * x - u + 2 * noise + (group == "west") * 4}
    columns["size"] = 4 * np.exp(0.3 * x + noise / 20)
    return pd.DataFrame(columns).round(2).assign(group=group, answer=random.choice(["yes", "no"], rows))


def _data(model: str | None = None, **options: object) -> Callable[[int], dict[str, Any]]:
    return lambda rows: {
        "data": _frame(rows).to_csv(index=False),
        **({"model": model} if model else {}),
        **options,
    }


def _fixed(**options: object) -> Callable[[int], dict[str, Any]]:
    return lambda _: options


def _counts(rows: int) -> dict[str, Any]:
    counts = np.bincount(np.random.default_rng(rows).poisson(2, 8 * rows))
    return {"observed": " ".join(map(str, counts)), "fit": "poisson"}


def _exact(side: int, per_row: float) -> Callable[[int], dict[str, Any]]:
    def options(rows: int) -> dict[str, Any]:
        cells = np.random.default_rng(rows).multinomial(int(rows * per_row), np.ones(side**2) / side**2)
        table = "; ".join(" ".join(map(str, row)) for row in cells.reshape(side, side))
        return {"table": table, "test": "exact"}

    return options


def _marked(rows: int) -> dict[str, Any]:
    """A page with one unexplained error, which makes the checker search for its cause."""
    options = _data("y ~ x")(rows)
    solution = symreg.regress(**options)
    figures = {key: float(solution[key]) for key in ("Sxx", "Sxy", "b1", "b0", "SSE", "t_b1")}
    figures["SSE"] *= 1.07
    return {**options, "check": ", ".join(f"{key}={figure:.4f}" for key, figure in figures.items())}


_SUMS = ("n=8", "Σx=96", "Σy=320", "Σx²=1272", "Σy²=13600", "Σxy=4110")

WORKLOADS = (
    Workload("straight line", "regress", _data("y ~ x")),
    Workload("three predictors", "regress", _data("y ~ x + u + v")),
    Workload("cubic", "regress", _data("y ~ x + I(x^2) + I(x^3)")),
    Workload("categories", "regress", _data("y ~ x*group")),
    Workload("weights", "regress", _data("y ~ x", weights="w")),
    Workload("logarithms", "regress", _data("log(size) ~ x")),
    Workload("equation", "regress", _data("y = a*x + b/x")),
    Workload("diagnostics", "regress", _data("y ~ x + u", diagnostics=True)),
    Workload("stepwise", "regress", _data("y ~ x + u + v + w", select="stepwise")),
    Workload("best subsets", "regress", _data("y ~ x + u + v + w", select="best")),
    Workload("linearized curve", "regress", _data("size = a*exp(b*x)", linearize=True)),
    Workload("nonlinear curve", "regress", _data("size = a*exp(b*x)")),
    Workload("Pearson", "correlate", _data("y ~ x")),
    Workload("Spearman", "correlate", _data("y ~ x", rank=True)),
    Workload("Poisson fit", "gof", _counts),
    Workload("normal fit to scores", "gof", _data(values="y", fit="normal", bins="4")),
    Workload("table from subjects", "independence", _data(rows="group", cols="answer")),
    Workload("exact 2×2", "independence", _exact(2, 2)),
    Workload("exact 3×3", "independence", _exact(3, 2.5)),
    Workload(
        "binomial", "binomial", lambda rows: {"successes": f"{rows}", "trials": f"{3 * rows}", "p": "0.3"}
    ),
    Workload("variance", "variance", lambda rows: {"n": f"{rows}", "sd": "3.1", "sigma": "3"}),
    Workload("solve from sums", "solve", _fixed(givens=_SUMS), CLASSROOM),
    Workload("solve a printout", "solve", _fixed(givens=("SSR=360", "MSE=16", "F=7.5", "n=19")), CLASSROOM),
    Workload("check", "regress", _marked),
    Workload("derive", "derive", _fixed(topic="simple"), CLASSROOM),
    Workload("solution with derivations", "regress", _data("y ~ x", derive=True), CLASSROOM),
    Workload("p-value", "pvalue", lambda rows: {"distribution": "t", "statistic": "2.2", "df": f"{rows}"}),
    Workload("critical value", "critical", lambda rows: {"distribution": "F", "df": f"3 {rows}"}),
    Workload("table of t", "table", _fixed(distribution="t"), CLASSROOM),
    Workload("table of F", "table", _fixed(distribution="F"), CLASSROOM),
    Workload(
        "practice with answers",
        "practice",
        lambda rows: {"topic": "regression", "count": f"{rows // CLASSROOM}", "seed": "1", "answers": True},
        10 * CLASSROOM,
    ),
    Workload("practice, whole paper", "practice", _fixed(topic="mixed", seed="1", answers=True), CLASSROOM),
    *(
        Workload(f"as {each}", "regress", _data("y ~ x"), format=each)
        for each in ("json", "markdown", "latex", "html", "pdf")
    ),
)
