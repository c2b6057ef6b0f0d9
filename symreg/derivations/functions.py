"""One derived formula as a function of named arrays."""

import inspect
import keyword
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.core.columns import Column
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import Name, names_in
from symreg.core.long_columns import float_column, scaled_column
from symreg.core.numbers import Number
from symreg.core.progress import progress
from symreg.core.proofs import Proof
from symreg.core.sums import INDEX
from symreg.core.work import Work
from symreg.derivations.numeric import (
    IN_FLOATS,
    Evaluator,
    Floats,
    Steps,
    as_numbers,
    finite,
    functions_in,
    problems_last,
    steps_to,
    too_many_digits,
)
from symreg.reading.numbers import read_number

# Σx² − (Σx)²/n is 0 in float64 when x is near 10⁹.
_RAW_SUMS = {"sum_x2", "sum_y2", "sum_xy"}


class DerivedFunction:
    """Takes the names in its formula, or anything from which the derivation's formulas lead to them."""

    def __init__(self, proof: Proof, key: str, cancels: bool) -> None:
        self._proof, self._sheet, self._key, self._cancels = proof, proof.derived, key, cancels
        self._evaluators: dict[frozenset[str], Evaluator] = {}
        self.arguments = self._own_arguments()
        self.__name__ = key
        if all(name.isidentifier() and not keyword.iskeyword(name) for name in self.arguments):
            by_name = inspect.Parameter.KEYWORD_ONLY
            self.__signature__ = inspect.Signature(
                [inspect.Parameter(name, by_name) for name in self.arguments]
            )

    def __repr__(self) -> str:
        return f"<function {self._key}({', '.join(self.arguments)})>"

    def _own_arguments(self) -> tuple[str, ...]:
        """The names in the formula, less any that the rest give. If it holds a sum, the columns of data."""
        quantity = self._sheet[self._key]
        assert quantity.formula
        names = set(quantity.inputs)
        if "sum" in functions_in({self._key: quantity.formula}):
            reached = self._sheet.leading_to([self._key])
            names = {name for name in reached if name not in self._sheet or not self._sheet[name].formula}
        for name in sorted(names):
            if steps_to(self._sheet, [name], names - {name}) is not None:
                names.remove(name)
        return tuple(sorted(names))

    def __call__(self, /, *unnamed: object, **given: object) -> Any:
        usage = f"{self._key} takes {', '.join(self.arguments)} by name, or the data that they come from."
        trees = (
            tree for each in self._sheet.values() for tree in (each.formula, *each.routes.values()) if tree
        )
        known = {*self._sheet, *(name for tree in trees for name in names_in(tree))}
        if unknown := given.keys() - known:
            raise InputError(f"There is no argument {min(unknown)!r}. {usage}")
        steps = steps_to(self._sheet, [self._key], given)
        if unnamed or not steps:
            raise InputError(usage)
        used = {name for step in steps.values() for name in names_in(step)}
        arrays = {name: as_numbers(value, name) for name, value in given.items() if name in used}
        functions = functions_in(steps)
        stack, problems = self._stacked(arrays, summed=bool(functions & {"sum", "count"}))
        unsafe = self._cancels or arrays.keys() & _RAW_SUMS or any(map(too_many_digits, arrays.values()))
        if unsafe or functions - IN_FLOATS:
            values = self._exactly(steps, problems, int(np.prod(stack)))
        else:
            if (names := frozenset(arrays)) not in self._evaluators:
                self._evaluators[names] = Evaluator(steps, names)
            floats = {name: problems_last(array) for name, array in problems.items()}
            values = finite(self._evaluators[names](floats)[self._key]).T
        return values.reshape((*stack, *values.shape[1:]))[()]

    def _stacked(
        self, arrays: Mapping[str, NDArray[Any]], summed: bool
    ) -> tuple[tuple[int, ...], dict[str, NDArray[Any]]]:
        """The shape of the stack, and each argument with one problem for each leading index."""
        columns = {name for name in arrays if summed and self._is_column(name)}
        lengths = {arrays[name].shape[-1:] for name in columns}
        if len(lengths) > 1 or lengths & {(), (0,)}:
            raise InputError(
                f"{' and '.join(sorted(columns))} must list the same number of values, at least 1."
            )
        within = {name: array.shape[-1:] if name in columns else () for name, array in arrays.items()}
        try:
            stack = np.broadcast_shapes(
                *(a.shape[: a.ndim - len(within[name])] for name, a in arrays.items())
            )
        except ValueError:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise InputError(f"The stacks do not broadcast together: {shapes}.") from None
        return stack, {
            name: np.broadcast_to(array, stack + within[name]).reshape(-1, *within[name])
            for name, array in arrays.items()
        }

    def _is_column(self, name: str) -> bool:
        return bool(self._proof.sums.split(self._proof.value(Name(name))).has(INDEX))

    def _exactly(self, steps: Steps, problems: Mapping[str, NDArray[Any]], count: int) -> Floats:
        """One problem at a time, by the engine that solutions use."""
        sheet = self._sheet.using(steps)
        values: list[Floats | float] = []
        for index in progress(range(count), "Evaluating"):
            value = Work(sheet, {name: _exact(array[index], name) for name, array in problems.items()})[
                self._key
            ]
            values.append(
                np.nan
                if isinstance(value, Undefined)
                else value.floats()
                if isinstance(value, Column)
                else float(value)
            )
        return np.array(np.broadcast_arrays(*values), dtype=np.float64)


def _exact(values: Any, name: str) -> Number | Column | Undefined:
    array = np.asarray(values)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        return Undefined(f"{name} is not finite")
    flat = array.reshape(-1)
    if array.dtype == object:
        column = Column(read_number(cell, name) for cell in flat)
    else:
        column = float_column(flat) if array.dtype.kind == "f" else scaled_column(flat)
    return column if array.ndim else column[0]
