"""A column of numbers. Arithmetic works row by row, and a single number stands for every row."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from symreg.core.numbers import Number

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats: TypeAlias = NDArray[np.float64]
    Rows: TypeAlias = Sequence[int] | NDArray[np.intp]


class Column:
    """Holds each cell. `long_columns.LongColumn` gives the same answers from arrays."""

    def __init__(self, cells: Iterable[Number]) -> None:
        self._cells = tuple(cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, row: int) -> Number:
        return self._cells[row]

    def __iter__(self) -> Iterator[Number]:
        return iter(self._cells)

    def __repr__(self) -> str:
        return f"<Column of {len(self)}>"

    def total(self) -> Number:
        return sum(self, Fraction(0))

    def extremes(self) -> tuple[Number, Number]:
        return min(self), max(self)

    def take(self, rows: Rows) -> Column:
        return Column(self[row] for row in rows)

    def map(self, function: Callable[[Number], Number]) -> Column:
        return Column(map(function, self))

    def floats(self) -> Floats:
        import numpy as np

        return np.array([float(cell) for cell in self], dtype=np.float64)

    def combine(self, operation: Callable[[Number, Number], Number], other: Column | Number) -> Column:
        if isinstance(other, Column):
            return Column(operation(a, b) for a, b in zip(self, other, strict=True))
        return self.map(lambda cell: operation(cell, other))

    def __add__(self, other: Column | Number) -> Column:
        return self.combine(operator.add, other)

    def __mul__(self, other: Column | Number) -> Column:
        return self.combine(operator.mul, other)

    def __neg__(self) -> Column:
        return self * Fraction(-1)

    def __sub__(self, other: Column | Number) -> Column:
        return self + -other


def cross_products(columns: Sequence[Column], weights: Column | None = None) -> list[list[Number]]:
    """The symmetric matrix of Σw·u·v over every pair of columns: X'WX."""
    weighted = columns if weights is None else [column * weights for column in columns]
    lower = [[(left * right).total() for right in columns[: i + 1]] for i, left in enumerate(weighted)]
    return [[lower[max(i, j)][min(i, j)] for j in range(len(columns))] for i in range(len(columns))]
