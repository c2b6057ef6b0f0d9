"""The derived formulas over stacks of problems, in floating point.

Each function takes arrays whose leading axes index the problems. It returns a dict of arrays of that shape:
floats under the keys that solutions use, and booleans under "reject". What a problem leaves undefined is nan.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symreg.chisquare import formulas as chisquare
from symreg.core.errors import InputError
from symreg.core.sheets import Sheet
from symreg.core.significance import TAIL_OF_ALTERNATIVE, Significance
from symreg.core.work import Work
from symreg.derivations import proof_of
from symreg.derivations.numeric import (
    WHOLE,
    Evaluator,
    Floats,
    as_numbers,
    finite,
    problems_last,
    steps_to,
    too_many_digits,
)
from symreg.reading.lists import read_figures
from symreg.reading.numbers import read_probability, read_whole
from symreg.regression.formulas import t_test

Results: TypeAlias = dict[str, NDArray[Any]]

_BLOCK = 2**15  # numbers in each array at a time, so that the working stays in the processor's cache
_LARGEST = 1e60
_ROUNDING = 4 * np.finfo(np.float64).eps
_FROM_DATA = ("n", "mean_x", "mean_y", "Sxx", "Syy", "Sxy", "b1", "SSE")
_FROM_SUMS = (
    "b0", "SST", "SSR", "df", "MSR", "MSE", "s", "r", "r2", "r2_adj", "F", "se_b0", "se_b1", "t_b0", "t_b1",
    "ci_b0_low", "ci_b0_high", "ci_b1_low", "ci_b1_high",
)  # fmt: skip


def regress(x: object, y: object, *, alpha: object = 0.05, alternative: str = "two-sided") -> Results:
    """A straight line for each problem, whose points run along the last axis. "reject" is the t test of the slope.

    x and y broadcast, so one x can serve many y.
    """
    level = read_probability(alpha, "alpha")
    if str(alternative) not in TAIL_OF_ALTERNATIVE:
        raise InputError(f"alternative must be one of {', '.join(TAIL_OF_ALTERNATIVE)}, not {alternative!r}.")
    given = {"x": as_numbers(x, "x"), "y": as_numbers(y, "y")}
    stack, data = _stacked(1, **given)
    n = data["x"].shape[-1]
    sums = _over_blocks(data, _FROM_DATA, _evaluator("line", _FROM_DATA, ("x", "y")))
    for name, array in given.items():
        _check_size(name, array, data[name], sums[f"S{name}{name}"])
    # Residuals no larger than the rounding in x and y are those of a perfect fit, which has no t or F.
    with np.errstate(all="ignore"):
        size = sums["Syy"] + n * (sums["mean_y"] ** 2 + (sums["b1"] * sums["mean_x"]) ** 2)
        sums["SSE"][sums["SSE"] <= _ROUNDING**2 * size] = 0
    if n == 2:
        sums["SSE"] *= 0
    tail = TAIL_OF_ALTERNATIVE[alternative]
    two_sided, critical = (_critical(t_test("b1", side), n - 2, level) for side in ("two", tail))
    evaluate = _evaluator("line", _FROM_SUMS, (*_FROM_DATA, "t_critical"))
    values = evaluate({**sums, "t_critical": np.float64(two_sided)})
    results = {key: finite(values[key]) for key in (*_FROM_DATA, *_FROM_SUMS)}
    results["r"], results["r2"] = np.clip(results["r"], -1, 1), np.minimum(results["r2"], 1)
    no_line = np.isnan(results["b1"])
    results["df"][no_line] = np.nan
    t = results["t_b1"]
    reject = t <= critical if tail == "lower" else (np.abs(t) if tail == "two" else t) >= critical
    return _shaped({**results, "t_critical": np.where(no_line, np.nan, critical)}, reject, stack)


def gof(observed: object, expected: object = None, *, estimated: int = 0, alpha: object = 0.05) -> Results:
    """Pearson's test of fit for each problem, whose classes run along the last axis.

    `expected` is counts, proportions or percentages, for all the problems or for each; or a ratio such as
    "9:3:3:1"; or None for equal shares. `estimated` parameters come off df.
    """
    level, counts = read_probability(alpha, "alpha"), as_numbers(observed, "observed")
    parts = np.ones(counts.shape[-1:]) if expected is None else _expected(expected)
    stack, data = _stacked(1, observed=counts, expected=parts)
    classes = parts.shape[-1]
    df = classes - 1 - read_whole(estimated, "estimated", 0, classes - 2)
    evaluate = _evaluator("fit", ("n", "chi2"), ("observed", "share"))
    if parts.ndim == 1:
        del data["expected"]

    def worked(block: Mapping[str, Floats]) -> Mapping[str, Floats]:
        _check_counts("observed", counts, block["observed"])
        each = block.get("expected", parts[..., None])
        total = each.sum(axis=0)
        return evaluate({"observed": block["observed"], "share": each / total}) | {"total": total}

    results = _over_blocks(data, ("n", "chi2", "total"), worked)
    totals = results.pop("total").reshape(stack)
    if expected is not None and not (isinstance(expected, str) and ":" in expected):
        _check_totals(totals, results["n"].reshape(stack), classes)
    return _tested(results, df, level, stack)


def independence(tables: object, *, alpha: object = 0.05) -> Results:
    """Pearson's test of independence for each table, whose rows and columns are the last two axes."""
    level = read_probability(alpha, "alpha")
    counts = as_numbers(tables, "tables")
    stack, data = _stacked(2, tables=counts)
    rows, columns = data["tables"].shape[1:]
    keys = ("n", "chi2", "cramers_v", *(["chi2_yates"] if rows == columns == 2 else []))
    evaluate = _evaluator("table", keys, ("observed", "row_total", "column_total", "rows", "columns"))

    def worked(block: Mapping[str, Floats]) -> Mapping[str, Floats]:
        observed = block["tables"]
        _check_counts("tables", counts, observed)
        totals = {
            "row_total": observed.sum(axis=1, keepdims=True),
            "column_total": observed.sum(axis=0, keepdims=True),
        }
        return evaluate(
            {"observed": observed, **totals, "rows": np.float64(rows), "columns": np.float64(columns)}
        )

    return _tested(_over_blocks(data, keys, worked), (rows - 1) * (columns - 1), level, stack)


@cache
def _evaluator(kind: str, keys: tuple[str, ...], given: tuple[str, ...]) -> Evaluator:
    if kind == "line":
        sheet = proof_of("simple").derived
    else:
        counts = chisquare.GOODNESS_OF_FIT if kind == "fit" else proof_of("expected").derived
        sheet = Sheet(
            counts, proof_of("pearson").derived.only("chi2"), chisquare.YATES, chisquare.ASSOCIATION
        )
    steps = steps_to(sheet, keys, given)
    assert steps
    return Evaluator(steps, given)


def _stacked(axes: int, **arrays: NDArray[Any]) -> tuple[tuple[int, ...], Results]:
    """The shape of the stack, and each array with one leading axis. A problem takes up the last `axes` axes."""
    shapes = " and ".join(f"{name} has shape {array.shape}" for name, array in arrays.items())
    sizes = {array.shape[-axes:] for array in arrays.values()}
    size = sizes.pop()
    if sizes or len(size) < axes or min(size) < 2:
        one = "a table needs at least 2 rows and 2 columns, in the last two axes"
        many = "each problem needs 2 or more values along the last axis, the same number in each array"
        raise InputError(f"{shapes}, but {one if axes == 2 else many}.")
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        raise InputError(f"{shapes}: the leading axes must match, or be 1.") from None
    return shape[:-axes], {
        name: np.broadcast_to(array, shape).reshape(-1, *size) for name, array in arrays.items()
    }


def _over_blocks(
    data: Results, keys: Sequence[str], evaluate: Callable[[Mapping[str, Floats]], Mapping[str, Floats]]
) -> dict[str, Floats]:
    count, *size = next(iter(data.values())).shape
    results, step = {key: np.empty(count) for key in keys}, max(1, _BLOCK // math.prod(size))
    for start in range(0, count, step):
        values = evaluate({name: problems_last(array[start : start + step]) for name, array in data.items()})
        for key, result in results.items():
            result[start : start + step] = values[key]
    return results


def _require(
    name: str, values: NDArray[Any], wanted: str, good: Callable[[Floats], NDArray[np.bool_]]
) -> None:
    """Finds the first bad value. This is slow, so it follows a quicker test that something is wrong."""
    if (bad := ~good(np.asarray(values, dtype=np.float64))).any():
        place = [int(index) for index in np.unravel_index(bad.argmax(), bad.shape)]
        raise InputError(f"{name} must hold {wanted}, but {name}{place} is {values[tuple(place)]}.")


def _check_size(name: str, values: NDArray[Any], problems: NDArray[Any], squares: Floats) -> None:
    """r multiplies two sums of squares, and their product must neither overflow nor underflow."""
    if not (squares < _LARGEST**2.4).all():
        _require(name, values, f"finite numbers, smaller than {_LARGEST:g}", lambda v: abs(v) < _LARGEST)
    if too_many_digits(values):
        raise InputError(
            f"{name} holds numbers above 2^53, which floating point would round. Subtract an origin first."
        )
    flat = problems[squares < _LARGEST**-2]
    if (flat != flat[:, :1]).any():
        raise InputError(f"In one problem {name} varies by less than {1 / _LARGEST:g}. Use smaller units.")


def _check_counts(name: str, counts: NDArray[Any], block: Floats) -> None:
    whole = counts.dtype.kind in "biu" or (block.max() < math.inf and (np.floor(block) == block).all())
    if not whole or block.min() < 0:
        _require(
            name, counts, "whole numbers, 0 or more", lambda v: (v >= 0) & (v < math.inf) & (np.floor(v) == v)
        )


def _expected(expected: object) -> Floats:
    if isinstance(expected, str):
        expected = [figure.value for figure in read_figures(expected, "expected")]
    parts = np.asarray(as_numbers(expected, "expected"), dtype=np.float64)
    if parts.size and not (parts.min() > 0 and parts.max() < math.inf):
        _require("expected", parts, "numbers above 0", lambda v: (v > 0) & (v < math.inf))
    return parts


def _check_totals(totals: Floats, n: Floats, classes: int) -> None:
    """Expected values may miss their total by what rounding each to a whole count or percentage explains."""
    slack = classes / 2
    wrong = abs(totals - n) > slack + n * 1e-12
    if wrong.any():
        wrong &= (abs(totals - 1) > min(slack, 5) / 100) & (abs(totals - 100) > min(slack, 5))
    if wrong.any():
        place = np.unravel_index(int(wrong.argmax()), wrong.shape)
        raise InputError(
            f"The expected values total {totals[place]:.15g}, but the observed counts "
            f"{f'at {list(map(int, place))} ' if place else ''}total {n[place]:.15g}. Give counts with the same total, "
            'shares that total 1 or 100, or a ratio such as "9:3:3:1".'
        )


def _critical(test: Significance, df: int, alpha: Fraction) -> float:
    work = Work(test.sheet(), {"df": df, "alpha": alpha})
    return float(work.number(test.critical)) if work.defined(test.critical) else math.nan


def _tested(results: dict[str, Floats], df: int, alpha: Fraction, stack: tuple[int, ...]) -> Results:
    if results["n"].max(initial=0) > WHOLE:
        raise InputError(
            "A problem's counts total more than 2^53, which floating point would round. "
            "symreg.gof and symreg.independence have no such limit."
        )
    critical = _critical(chisquare.PEARSON_TEST, df, alpha)
    return _shaped({**results, "df": float(df), "critical": critical}, results["chi2"] >= critical, stack)


def _shaped(
    values: Mapping[str, Floats | float], reject: NDArray[np.bool_], stack: tuple[int, ...]
) -> Results:
    results = {
        key: np.full(stack, each) if np.ndim(each) == 0 else np.reshape(each, stack)
        for key, each in values.items()
    }
    return {**results, "reject": reject.reshape(stack)}
