"""A sheet's formulas as numpy functions, over a stack of problems.

Within this module the problems lie along the last axis, so a number per problem broadcasts against a column
and every operation runs along the long way.
"""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Expression, Name, Negative, names_in, substitute, walk
from symreg.core.sheets import Sheet
from symreg.core.symbolic import to_sympy

Floats: TypeAlias = NDArray[np.float64]
Steps: TypeAlias = dict[str, Expression]  # each rests only on those before it, and on what is given

WHOLE = 2**53  # float64 holds every whole number up to here
_STABLE_ROUTES = ("deviations", "centred")
_SHORT_COLUMN = 64


def as_numbers(values: object, what: str) -> NDArray[Any]:
    """An array of integers, floats or Python numbers, not yet converted."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise InputError(f"{what} has masked values. Leave them out, or fill them in.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what}: every problem in a stack must have the same size.") from None
    if array.dtype.kind not in "biuf" and not all(map(_is_real, array.flat)):
        raise InputError(f"{what} must hold real numbers, in an array or in lists.")
    if array.dtype == object and any(abs(value) > sys.float_info.max for value in array.flat):
        raise InputError(f"{what} holds a number that is too large for floating point.")
    return array


def _is_real(value: object) -> bool:
    return isinstance(value, Real | Decimal) or bool(
        isinstance(value, sympy.Expr) and value.is_number and value.is_real
    )


def too_many_digits(array: NDArray[Any]) -> bool:
    """Whether it holds whole numbers that float64 would round, such as times in nanoseconds."""
    return array.dtype.kind != "f" and array.size > 0 and bool(array.max() > WHOLE or array.min() < -WHOLE)


def problems_last(stack: NDArray[Any]) -> Floats:
    """In float64, where no product of counts overflows. `stack` has one problem for each leading index."""
    short = stack[:1].size <= _SHORT_COLUMN
    return np.asarray(np.moveaxis(stack, 0, -1), dtype=np.float64, order="C" if short else "K")


def steps_to(sheet: Sheet, keys: Iterable[str], given: Collection[str]) -> Steps | None:
    """The formulas that lead from `given` to `keys`, by the routes that keep most digits; None if none do."""

    def extended(steps: Steps | None, key: str, open_keys: tuple[str, ...]) -> Steps | None:
        if steps is None or key in given or key in steps:
            return steps
        if key not in sheet or key in open_keys:
            return None
        routes = sheet[key].routes
        for route in filter(None, [*map(routes.get, _STABLE_ROUTES), sheet[key].formula, *routes.values()]):
            found: Steps | None = steps
            for name in names_in(route):
                found = extended(found, name, (*open_keys, key))
            if found is not None:
                return {**found, key: route}
        return None

    steps: Steps | None = {}
    for key in keys:
        steps = extended(steps, key, ())
    return steps


def functions_in(steps: Steps) -> set[str]:
    return {part.function for step in steps.values() for part in walk(step) if isinstance(part, Call)}


def _total(*factors: Floats) -> Floats:
    """The sum of a product, which is never stored."""
    axes = list(range(max(factor.ndim for factor in factors)))
    operands: list[Any] = [each for factor in factors for each in (factor, axes[-factor.ndim :])]
    total: Floats = np.einsum(*operands, axes[-1:])
    return total


_NUMPY: dict[str, Callable[..., object]] = {
    "sum": _total,
    "count": lambda column: np.full(column.shape[-1], float(len(column))),
    "first": lambda column: column[0],
    "max": np.maximum,
    "min": np.minimum,
}
IN_FLOATS = {*_NUMPY, "sqrt", "abs"}


def _for_floats(steps: Steps, given: Collection[str]) -> Steps:
    """The same formulas, with each deviation as a step of its own: worked once, and never regrouped.

    Means are measured from the column's first value. Deviations then keep their digits however far the
    data are from 0, and those of equal values are exactly 0.
    """
    arranged: Steps = {}

    def visit(part: Expression) -> Expression:
        match part:
            case Binary("-", Name(first), Name(second)):
                arranged.setdefault(key := f"{first} - {second}", part)
                return Name(key)
            case Binary(operator, left, right):
                return Binary(operator, visit(left), visit(right))
            case Negative(operand):
                return Negative(visit(operand))
            case Call("sum", (Binary("*", left, right),)):
                return Call("sum", (visit(left), visit(right)))
            case Call(name, arguments):
                return Call(name, tuple(map(visit, arguments)))
        return part

    for key, step in steps.items():
        if key.startswith("mean_") and (column := key.removeprefix("mean_")) in given:
            whole = substitute(step, {name: steps[name] for name in [f"sum_{column}"] if name in steps})
            if column in names_in(whole):
                origin, shifted, rest = (f"{part} of {column}" for part in ("first", "shifted", "mean"))
                arranged[origin] = Call("first", (Name(column),))
                arranged[shifted] = Binary("-", Name(column), Name(origin))
                arranged[rest] = visit(substitute(whole, {column: Name(shifted)}))
                arranged[f"{column} - {key}"] = Binary("-", Name(shifted), Name(rest))
                step = Binary("+", Name(origin), Name(rest))
        arranged[key] = visit(step)
    return arranged


def _lambdified(step: Expression) -> Callable[..., Floats]:
    symbols = {name: sympy.Symbol(f"a{place}") for place, name in enumerate(names_in(step))}
    # Under other names, so that SymPy leaves them to `_NUMPY`.
    opaque = {name: sympy.Function(f"_{name}") for name in _NUMPY}
    modules = [{"sqrt": np.sqrt, "Abs": np.abs} | {f"_{name}": each for name, each in _NUMPY.items()}]
    function: Callable[..., Floats] = sympy.lambdify(
        list(symbols.values()), to_sympy(step, symbols.__getitem__, opaque), modules, docstring_limit=0
    )
    return function


class Evaluator:
    """Runs the steps in float64. Whatever has no value comes out as nan, with no warning."""

    def __init__(self, steps: Steps, given: Collection[str]) -> None:
        arranged = _for_floats(steps, given)
        self._steps = [(key, _lambdified(step), names_in(step)) for key, step in arranged.items()]

    def __call__(self, given: Mapping[str, Floats | np.float64]) -> dict[str, Floats]:
        values: dict[str, Any] = dict(given)
        with np.errstate(all="ignore"):
            for key, function, names in self._steps:
                values[key] = function(*map(values.__getitem__, names))
        return values


def finite(values: Floats) -> Floats:
    """A division by 0 has no value."""
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values
