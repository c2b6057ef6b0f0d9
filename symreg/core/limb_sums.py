"""Row-by-row sums of multiples of long integer columns, worked and kept in limbs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from symreg.core.limbs import RADIX_BITS, Array, Listed, Stored, Wholes, carry_up
from symreg.core.progress import progress

_ROWS_AT_ONCE = 4096
_MOST_UNCARRIED = 1024  # products of two limbs that add up exactly in a double, with room to spare


class Limbed(Stored):
    """Integers that are held as their limbs, a row of the array for each place."""

    def __init__(self, limbs: Array) -> None:
        sizes = np.maximum(limbs.max(axis=1), -limbs.min(axis=1)).tolist()
        super().__init__(limbs.shape[1], sum(size << RADIX_BITS * place for place, size in enumerate(sizes)))
        self._limbs = limbs[: self.depth]

    def cut(self, rows: slice, out: Array) -> None:
        out[: len(self._limbs)] = self._limbs[:, rows]
        out[len(self._limbs) :] = 0

    def take(self, rows: Array) -> Stored:
        return Limbed(self._limbs.take(rows, axis=1))

    def integers(self) -> Array:
        whole = np.zeros(self.length, object)
        for limb in self._limbs[::-1]:
            whole = (whole << RADIX_BITS) + limb.astype(object)
        return whole

    def at(self, row: int) -> int:
        return sum(limb << RADIX_BITS * place for place, limb in enumerate(self._limbs[:, row].tolist()))

    def floats(self) -> Array:
        values = np.zeros(self.length)
        for place, limb in enumerate(self._limbs):
            values += limb * 2.0 ** (RADIX_BITS * place - self.bound.bit_length())
        return values

    def distinct(self) -> tuple[list[int], Array]:
        return self.integers().tolist(), np.arange(self.length)


def rounded_sum(columns: Sequence[Wholes], multiples: Sequence[int], dropped: int) -> Stored:
    """Σ multiple·column in each row, without its `dropped` lowest limbs."""
    length, listed = columns[0].length, Listed(multiples)
    factors = np.empty((listed.depth, len(multiples)))
    listed.cut(slice(None), factors)
    bound = sum(abs(multiple) * column.bound for multiple, column in zip(multiples, columns, strict=True))
    depth = max(bound.bit_length() // RADIX_BITS + 2, dropped + 1)
    # Multiplying by a constant is a product with the matrix of its limbs, shifted one place in each column.
    bands = [np.zeros((depth + listed.depth + column.depth, column.depth)) for column in columns]
    for band, factor in zip(bands, factors.T, strict=True):
        for place in range(band.shape[1]):
            band[place : place + len(factor), place] = factor
    kept = np.empty((depth - dropped, length), np.int32)
    for first in progress(range(0, length, _ROWS_AT_ONCE), "Working out a column"):
        rows = slice(first, min(first + _ROWS_AT_ONCE, length))
        digits, uncarried = np.zeros((depth + 1, rows.stop - first)), 0
        for column, band in zip(columns, bands, strict=True):
            limbs = np.empty((column.depth, digits.shape[1]))
            column.cut(rows, limbs)
            digits[:depth] += band[:depth] @ limbs
            if (uncarried := uncarried + column.depth) > _MOST_UNCARRIED:
                carry_up(digits)
                uncarried = 0
        carry_up(digits)
        kept[:, rows] = digits[dropped:depth]
    return Limbed(kept)
