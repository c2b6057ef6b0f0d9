"""A column of numbers. Arithmetic works row by row, and a single number stands for every row."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias, TypeGuard, cast

from symreg.core.numbers import Number, common_denominator

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats: TypeAlias = NDArray[np.float64]
    Rows: TypeAlias = Sequence[int] | NDArray[np.intp]

LONG = 400  # past this many rows, arrays are faster than single cells
SHORT_DECIMAL = 15  # significant digits, the most that any double keeps
COMMON_BITS = 4000  # in a common denominator, which is room for 1e-1000
TRANSFORM_BITS = 600  # reciprocals and the like are rounded if their common denominator is longer


class Column:
    """Holds each cell. `polynomial_columns.LongColumn` gives the same answers from arrays."""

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
        if scaled := self._over_one_denominator:
            return Fraction(sum(scaled[0]), scaled[1])
        return sum(self, Fraction(0))

    @cached_property
    def _over_one_denominator(self) -> tuple[list[int], int] | None:
        """Whole numbers add and multiply many times faster than fractions do."""
        if not (common := common_denominator(self._cells, COMMON_BITS)):
            return None
        cells = cast("tuple[Fraction, ...]", self._cells)
        return [cell.numerator * (common // cell.denominator) for cell in cells], common

    def _dot(self, other: Column) -> Number:
        """Σu·v"""
        if (left := self._over_one_denominator) and (right := other._over_one_denominator):
            return Fraction(sum(map(operator.mul, left[0], right[0])), left[1] * right[1])
        return (self * other).total()

    def extremes(self) -> tuple[Number, Number]:
        return min(self), max(self)

    def take(self, rows: Rows) -> Column:
        return Column(self[row] for row in rows)

    def rounded(self) -> Column:
        """The same cells, in whatever form makes their powers quick to total. A short column stays exact."""
        return self

    def groups(self) -> Rows:
        """0, 1, 2, … with one number for each value that occurs."""
        places: dict[Number, int] = {}
        return [places.setdefault(cell, len(places)) for cell in self]

    def totals_by(self, groups: Rows) -> Column:
        """One total for each of the groups 0, 1, 2, …, all of which occur."""
        totals: list[Number] = [Fraction(0)] * (max(groups) + 1)
        for cell, group in zip(self, groups, strict=True):
            totals[group] += cell
        return Column(totals)

    def map(self, function: Callable[..., Number], *constants: Number) -> Column:
        """function(cell, *constants) in each row."""
        return Column(function(cell, *constants) for cell in self)

    def floats(self) -> Floats:
        import numpy as np

        return np.array([float(cell) for cell in self], dtype=np.float64)

    def combine(self, operation: Callable[[Number, Number], Number], other: Column | Number) -> Column:
        if isinstance(other, Column):
            return Column(operation(a, b) for a, b in zip(self, other, strict=True))
        return self.map(operation, other)

    def __add__(self, other: Column | Number) -> Column:
        return other + self if _is_long(other) else self.combine(operator.add, other)

    def __mul__(self, other: Column | Number) -> Column:
        return other * self if _is_long(other) else self.combine(operator.mul, other)

    def __neg__(self) -> Column:
        return self * Fraction(-1)

    def __sub__(self, other: Column | Number) -> Column:
        return self + -other


def reciprocal(cell: Number) -> Number:
    """Named, so that a long column can tell it and take a faster road."""
    return 1 / cell


def _is_long(other: Column | Number) -> TypeGuard[Column]:
    return isinstance(other, Column) and type(other) is not Column


def exact_floats(values: Sequence[float]) -> list[Fraction]:
    """Their decimals if every one has a short decimal form, else their binary values."""
    written = [f"{value:.{SHORT_DECIMAL}g}" for value in values]
    if list(map(float, written)) == list(values):
        return [Fraction(Decimal(decimal)) for decimal in written]
    return list(map(Fraction, values))


def cross_products(columns: Sequence[Column], weights: Column | None = None) -> list[list[Number]]:
    """The symmetric matrix of Σw·u·v over every pair of columns: X'WX."""
    pairs = [(i, j) for i in range(len(columns)) for j in range(i + 1)]
    if columns and len(columns[0]) > LONG:
        from symreg.core.polynomial_columns import as_long, long_dots

        long = [as_long(column) for column in columns]
        shared = None if weights is None else as_long(weights)
        left = long if shared is None else [column * shared for column in long]
        totals = long_dots([(left[i], long[j]) for i, j in pairs])
    else:
        weighted = columns if weights is None else [column * weights for column in columns]
        totals = [weighted[i]._dot(columns[j]) for i, j in pairs]
    found = dict(zip(pairs, totals, strict=True))
    return [[found[max(i, j), min(i, j)] for j in range(len(columns))] for i in range(len(columns))]
