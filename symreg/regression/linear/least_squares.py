"""The normal equations X'Xb = X'y, solved whatever their rank."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symreg.core.matrices import Rows, Vector, applied, dot, inverse, row_reduced, solve, submatrix
from symreg.core.numbers import Number


@dataclass(frozen=True)
class LeastSquares:
    xtx: Rows
    xty: Vector

    @classmethod
    def of(cls, products: Rows, columns: list[int]) -> "LeastSquares":
        """The fit of the last column of a cross-product matrix on the chosen columns."""
        return cls(submatrix(products, columns, columns), [products[i][-1] for i in columns])

    @cached_property
    def _reduced(self) -> dict[int, list[Number]]:
        """The reduced row of each column that is independent of those before it."""
        rows, leading = row_reduced([[*row, right] for row, right in zip(self.xtx, self.xty, strict=True)])
        return {j: row for j, row in zip(leading, rows, strict=True) if j < len(self.xty)}

    @property
    def rank(self) -> int:
        return len(self._reduced)

    @property
    def independent(self) -> list[int]:
        return list(self._reduced)

    @cached_property
    def dependencies(self) -> dict[int, list[Number]]:
        """For each dependent column, the multiple of every column that goes to make it."""
        columns = range(len(self.xty))
        return {j: self._spread(j) for j in columns if j not in self._reduced}

    def _spread(self, place: int) -> list[Number]:
        return [self._reduced[i][place] if i in self._reduced else Fraction(0) for i in range(len(self.xty))]

    @cached_property
    def solution(self) -> list[Number]:
        """b, or where there are many, the one with 0 for each dependent column."""
        return self._spread(-1)

    @cached_property
    def null_space(self) -> list[list[Number]]:
        """The directions in which b can move without changing any fitted value."""
        return [
            [Fraction(1) if i == j else -part for i, part in enumerate(parts)]
            for j, parts in self.dependencies.items()
        ]

    @cached_property
    def shortest_solution(self) -> list[Number]:
        """The Moore–Penrose solution."""
        null = self.null_space
        steps = solve([applied(null, direction) for direction in null], applied(null, self.solution))
        return [b - dot(steps, [direction[i] for direction in null]) for i, b in enumerate(self.solution)]

    @cached_property
    def inverse(self) -> list[list[Number]]:
        """(X'X)⁻¹, or the generalized inverse that gives `solution`."""
        kept = self.independent
        inner = inverse(submatrix(self.xtx, kept, kept))
        if not self.dependencies:
            return inner
        columns, place = range(len(self.xty)), {j: position for position, j in enumerate(kept)}
        return [
            [inner[place[i]][place[j]] if i in place and j in place else Fraction(0) for j in columns]
            for i in columns
        ]

    @cached_property
    def explained(self) -> Number:
        """b'X'y"""
        return dot(self.solution, self.xty)

    def estimates(self, point: Vector) -> bool:
        """Whether every solution gives the same value of point·b."""
        return not any(applied(self.null_space, point))

    def determines(self, column: int) -> bool:
        return not any(direction[column] for direction in self.null_space)

    def leverage(self, point: Vector) -> Number:
        """x'(X'X)⁻¹x"""
        return dot(point, applied(self.inverse, point))
