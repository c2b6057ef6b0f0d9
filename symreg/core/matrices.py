"""Exact matrix arithmetic on lists of rows. FLINT is imported only for a matrix too large to do by hand."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from mpmath import libmp

from symreg.core.errors import UndefinedError
from symreg.core.numbers import Approx, Number
from symreg.core.precision import current_bits, flint_bits

Vector: TypeAlias = Sequence[Number]
Rows: TypeAlias = Sequence[Vector]

_MOST_WITHOUT_FLINT = 16  # rows
_MOST_BITS_WITHOUT_FLINT = 15_000  # in all the entries, as in ten columns of full doubles
_MOST_EXACT_INVERSE = 600_000  # bits in all the entries of an inverse that is still quick to find


def dot(left: Vector, right: Vector) -> Number:
    return sum((a * b for a, b in zip(left, right, strict=True) if a and b), Fraction(0))


def applied(matrix: Rows, vector: Vector) -> list[Number]:
    """The matrix times a column vector."""
    return [dot(row, vector) for row in matrix]


def transposed(matrix: Rows) -> list[list[Number]]:
    return [list(column) for column in zip(*matrix, strict=True)]


def product(left: Rows, right: Rows) -> list[list[Number]]:
    columns = transposed(right)
    return [applied(columns, row) for row in left]


def submatrix(matrix: Rows, rows: Sequence[int], columns: Sequence[int]) -> list[list[Number]]:
    return [[matrix[i][j] for j in columns] for i in rows]


def determinant(matrix: Rows) -> Number:
    if not matrix:
        return Fraction(1)
    for position, (pivot, *head) in enumerate(matrix):
        if pivot:
            rest = (row for i, row in enumerate(matrix) if i != position)
            minor = [[b - row[0] / pivot * a for a, b in zip(head, row[1:], strict=True)] for row in rest]
            return pivot * determinant(minor) * (-1 if position % 2 else 1)
    return Fraction(0)


def row_reduced(matrix: Rows) -> tuple[list[list[Number]], list[int]]:
    """The rows of the reduced echelon form that are not all 0, and the column of each one's leading 1."""
    rows = _reduced_whole(whole) if (whole := _whole_rows(matrix)) else _reduced(matrix)
    return rows, [next(j for j, entry in enumerate(row) if entry) for row in rows]


def rank(matrix: Rows) -> int:
    return len(row_reduced(matrix)[1])


def solve(matrix: Rows, right: Vector) -> list[Number]:
    """The b with matrix·b = right. Like `inverse`, it raises `UndefinedError` for a singular matrix."""
    return [entry for (entry,) in _solved(matrix, [[entry] for entry in right])]


def inverse(matrix: Rows) -> list[list[Number]]:
    """Exact, unless its fractions would be very long: then each entry is proven to the working precision."""
    size = len(matrix)
    whole = _whole_rows(matrix) if size > _MOST_WITHOUT_FLINT else None
    bits = sum(max(map(abs, row)).bit_length() for row in whole or ())
    if bits * size * size > _MOST_EXACT_INVERSE and (proven := _ball_inverse(matrix)):
        return proven
    return _solved(matrix, [[Fraction(i == j) for j in range(size)] for i in range(size)])


def _solved(matrix: Rows, right: Rows) -> list[list[Number]]:
    size = len(matrix)
    rows, leading = row_reduced([[*a, *b] for a, b in zip(matrix, right, strict=True)])
    if leading != list(range(size)):
        raise UndefinedError("the matrix is singular, so it has no inverse")
    return [row[size:] for row in rows]


def _whole_rows(matrix: Rows) -> list[list[int]] | None:
    """Each row scaled to whole numbers, if every entry is rational."""
    whole = []
    for row in matrix:
        fractions = [entry for entry in row if isinstance(entry, Fraction)]
        if len(fractions) < len(row):
            return None
        scale = math.lcm(*(entry.denominator for entry in fractions))
        whole.append([entry.numerator * (scale // entry.denominator) for entry in fractions])
    return whole


def _reduced(matrix: Rows) -> list[list[Number]]:
    """Gauss–Jordan elimination. Pivots are taken in order, which is the stable choice for X'X."""
    waiting = [list(row) for row in matrix]
    done: list[list[Number]] = []
    for column in range(len(matrix[0]) if matrix else 0):
        if (position := next((i for i, row in enumerate(waiting) if row[column]), None)) is None:
            continue
        chosen = waiting.pop(position)
        scale = 1 / chosen[column]
        pivot: list[Number] = [Fraction(1), *(entry * scale for entry in chosen[column + 1 :])]
        for row in (*done, *waiting):
            if factor := row[column]:
                rest = zip(row[column + 1 :], pivot[1:], strict=True)
                row[column:] = [Fraction(0), *(a - factor * b if b else a for a, b in rest)]
        done.append([*[Fraction(0)] * column, *pivot])
    return done


def _reduced_whole(rows: list[list[int]]) -> list[list[Number]]:
    """Bareiss's elimination, whose divisions are all exact, so that no fraction is formed until the end."""
    bits = max(abs(entry) for row in rows for entry in row).bit_length()
    if len(rows) > _MOST_WITHOUT_FLINT or len(rows) ** 2 * bits > _MOST_BITS_WITHOUT_FLINT:
        import flint

        scaled, divisor, count = flint.fmpz_mat(rows).rref()
        return _divided([list(map(int, row)) for row in scaled.tolist()[:count]], int(divisor))
    count, divisor = 0, 1
    for column in range(len(rows[0])):
        if (position := next((i for i in range(count, len(rows)) if rows[i][column]), None)) is None:
            continue
        pivot = rows.pop(position)
        lead = pivot[column]
        rows = [
            [(lead * a - row[column] * b) // divisor for a, b in zip(row, pivot, strict=True)] for row in rows
        ]
        rows.insert(count, pivot)
        count, divisor = count + 1, lead
    return _divided(rows[:count], divisor)


def _divided(rows: list[list[int]], divisor: int) -> list[list[Number]]:
    zero = Fraction(0)
    return [[Fraction(entry, divisor) if entry else zero for entry in row] for row in rows]


def _ball_inverse(matrix: Rows) -> list[list[Number]] | None:
    """None where ball arithmetic cannot prove every entry, as when one is exactly 0."""
    import flint

    bits = current_bits()
    exact = flint.fmpq_mat(
        [[flint.fmpq(e.numerator, e.denominator) for e in row if isinstance(e, Fraction)] for row in matrix]
    )
    identity, symmetric, places = flint.arb_mat(exact**0), exact == exact.transpose(), range(len(matrix))
    for precision, algorithm in ((bits + 80, "lu"), (4 * bits, "precond")):
        with flint_bits(precision):
            balls = flint.arb_mat(exact).solve(identity, nonstop=True, algorithm=algorithm).tolist()
        needed = {(i, j): balls[i][j] for i in places for j in places if j <= i or not symmetric}
        if all(ball.rel_accuracy_bits() >= bits for ball in needed.values()):
            found = {
                place: Approx(libmp.from_man_exp(*map(int, ball.mid().man_exp()), bits, "n"))
                for place, ball in needed.items()
            }
            return [[found[(i, j) if (i, j) in found else (j, i)] for j in places] for i in places]
    return None
