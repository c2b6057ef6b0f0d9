"""Exact sums of products of long integer columns, at the speed of BLAS.

Each integer is cut into signed limbs of at most 21 bits. The product of two limbs, summed over
2,048 rows, still fits a double exactly, so one floating-point matrix product per block makes no error.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from itertools import count, pairwise
from threading import Lock
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symreg.core.progress import progress

Array: TypeAlias = NDArray[Any]

RADIX_BITS = 22
_RADIX = float(1 << RADIX_BITS)
_BLOCK = 2048
_CACHED_BLOCKS = 256  # of limbs cut at once: enough to hide numpy's overhead, few enough to stay in cache
_BLOCKS_PER_CARRY = 512  # this many sums of 53 bits still add up within an int64

_NO_ROWS = np.empty(0, np.intp)
_RARE = 8  # rows are summed apart only if they are fewer than one in this many

COARSE_BITS = 3 * RADIX_BITS - 2  # what three limbs hold

_LONG_FOR_THREADS = 50_000  # rows; below this, finding the thread pools costs more than it saves
_BLAS_IN_USE = Lock()  # its number of threads belongs to the whole process

_serials = count()


class Wholes(ABC):
    """A column of integers, none larger in size than `bound`."""

    def __init__(self, length: int, bound: int) -> None:
        self.length = length
        self.bound = bound
        self.depth = -(-(bound.bit_length() + 2) // RADIX_BITS)
        self.serial = next(_serials)
        self.totals: dict[tuple[int, ...], int] = {}  # of products that start with this column

    @abstractmethod
    def cut(self, rows: slice, out: Array) -> None:
        """Writes the limbs of these rows into `out`, the lowest first."""

    @abstractmethod
    def take(self, rows: Array) -> Wholes: ...

    def coarse(self) -> tuple[Wholes, int, Array]:
        """A column with fewer limbs, the bits that it drops, and the only rows in which those are not all 0."""
        return self, 0, _NO_ROWS


class Stored(Wholes):
    @abstractmethod
    def take(self, rows: Array) -> Stored: ...

    @abstractmethod
    def integers(self) -> Array:
        """As Python's own integers."""

    @abstractmethod
    def at(self, row: int) -> int: ...

    @abstractmethod
    def floats(self) -> Array:
        """Divided by 2**bound.bit_length(), so that no size overflows."""

    @abstractmethod
    def distinct(self) -> tuple[list[int], Array]:
        """Some values, and each row's index among them."""

    def groups(self) -> Array:
        """0, 1, 2, … with one number for each value that occurs."""
        values, codes = self.distinct()
        places: dict[int, int] = {}
        return np.array([places.setdefault(value, len(places)) for value in values])[codes]


class Scaled(Stored):
    """The caller's own array, uncopied, times `factor` and rounded."""

    def __init__(self, values: Array, factor: float, bound: int) -> None:
        super().__init__(len(values), bound)
        self._values, self._factor = values, factor

    def _whole(self, values: Array) -> Array:
        whole: Array = np.multiply(values, self._factor, dtype=np.float64)
        return np.rint(whole, out=whole)

    def cut(self, rows: slice, out: Array) -> None:
        factor = self._factor * _RADIX ** (1 - self.depth)
        rest = np.multiply(self._values[rows], factor, out=out[0], dtype=np.float64)
        for limb in out[:0:-1]:
            rest -= np.rint(rest, out=limb)
            rest *= _RADIX
        np.rint(rest, out=rest)

    def take(self, rows: Array) -> Stored:
        return Scaled(self._values[rows], self._factor, self.bound)

    def integers(self) -> Array:
        whole = self._whole(self._values)
        small = self.bound < 2**63
        return (
            whole.astype(np.int64).astype(object)
            if small
            else np.array(list(map(int, whole.tolist())), object)
        )

    def at(self, row: int) -> int:
        return round(float(self._values[row]) * self._factor)

    def floats(self) -> Array:
        return self._whole(self._values) * 2.0 ** -self.bound.bit_length()

    def distinct(self) -> tuple[list[int], Array]:
        values, codes = np.unique(self._values, return_inverse=True)
        return Scaled(values, self._factor, self.bound).integers().tolist(), codes

    def groups(self) -> Array:
        return np.unique(self._values, return_inverse=True)[1]


class Binary(Scaled):
    """Doubles as whole multiples of 2**low. Only the rows in `small` need the `spare` lowest bits."""

    def __init__(self, values: Array, low: int, high: int, spare: int, small: Array) -> None:
        super().__init__(values, 2.0**-low, (1 << (high - low)) - 1)
        self._spare, self._small = spare, small

    def coarse(self) -> tuple[Wholes, int, Array]:
        rough = Scaled(self._values, self._factor * 2.0**-self._spare, self.bound >> self._spare)
        worthwhile = rough.depth < self.depth and len(self._small) * _RARE < self.length
        return (rough, self._spare, self._small) if worthwhile else super().coarse()


class Listed(Stored):
    """Integers of any size: each row's code picks one from a table."""

    def __init__(self, table: Sequence[int] | Array, codes: Array | None = None) -> None:
        self._table = np.array(table, dtype=object)
        self._codes = np.arange(len(table)) if codes is None else codes
        super().__init__(len(self._codes), int(max(self._table.max(), -self._table.min())))

    @cached_property
    def _limbs(self) -> Array:
        # Adding half the radix to every digit leaves unsigned digits, which numpy can read from bytes.
        half = 1 << (RADIX_BITS - 1)
        offset = sum(half << (RADIX_BITS * place) for place in range(self.depth))
        width = RADIX_BITS * self.depth // 8 + 4
        packed = b"".join([(whole + offset).to_bytes(width, "little") for whole in self._table.tolist()])
        limbs = np.empty((len(self._table), self.depth), np.int32)  # so that picking a row reads one place
        for place, limb in enumerate(limbs.T):
            byte, bit = divmod(RADIX_BITS * place, 8)
            words: Array = np.ndarray(len(limb), "<i4", packed, byte, (width,))
            limb[:] = ((words >> bit) & (2 * half - 1)) - half
        return limbs

    def cut(self, rows: slice, out: Array) -> None:
        out[:] = self._limbs.take(self._codes[rows], axis=0).T

    def take(self, rows: Array) -> Stored:
        return Listed(self._table, self._codes[rows])

    def integers(self) -> Array:
        return np.asarray(self._table[self._codes])

    def at(self, row: int) -> int:
        return int(self._table[self._codes[row]])

    def floats(self) -> Array:
        return np.asarray((self._table / (1 << self.bound.bit_length())).astype(np.float64)[self._codes])

    def distinct(self) -> tuple[list[int], Array]:
        used, codes = np.unique(self._codes, return_inverse=True)
        return self._table[used].tolist(), codes


class Product(Wholes):
    def __init__(self, left: Wholes, right: Wholes) -> None:
        super().__init__(left.length, left.bound * right.bound)
        self._left, self._right = left, right

    def cut(self, rows: slice, out: Array) -> None:
        left, right = (np.empty((part.depth, out.shape[1])) for part in (self._left, self._right))
        self._left.cut(rows, left)
        self._right.cut(rows, right)
        digits = np.zeros((len(left) + len(right) + 1, out.shape[1]))
        for place, limb in enumerate(right):
            digits[place : place + len(left)] += left * limb
        carry_up(digits[: self.depth + 1])
        out[:] = digits[: self.depth]

    def take(self, rows: Array) -> Wholes:
        return Product(self._left.take(rows), self._right.take(rows))

    def coarse(self) -> tuple[Wholes, int, Array]:
        (left, a, first), (right, b, second) = self._left.coarse(), self._right.coarse()
        return Product(left, right), a + b, np.union1d(first, second)


class Ones(Wholes):
    def cut(self, rows: slice, out: Array) -> None:
        out.fill(1)

    def take(self, rows: Array) -> Wholes:
        return Ones(len(rows), 1)


def carry_up(digits: Array) -> None:
    """Leaves each row but the last a limb."""
    for digit, above in pairwise(digits):
        carry = np.rint(digit * (1 / _RADIX))
        digit -= carry * _RADIX
        above += carry


def gram(columns: Sequence[Wholes]) -> Array:
    """Σu·v for every pair of columns."""
    with _one_blas_thread() if columns[0].length > _LONG_FOR_THREADS else nullcontext():
        return _corrected_gram(columns)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Blocks this small cost more to share among threads than to multiply, and far more on a busy machine."""
    with _BLAS_IN_USE, _thread_pools().limit(limits=1, user_api="blas"):
        yield


def _corrected_gram(columns: Sequence[Wholes]) -> Array:
    """A few values near 0 would cost every row a further limb, so their rows are put right afterwards."""
    rough, dropped, small = zip(*(column.coarse() for column in columns), strict=True)
    if not any(map(len, small)) or len(rows := np.unique(np.concatenate(small))) * _RARE > columns[0].length:
        return _gram(columns)
    shifts = np.array(dropped, object)
    elsewhere = _gram(rough) - _gram([column.take(rows) for column in rough])
    sums: Array = (elsewhere << shifts << shifts[:, None]) + _gram([column.take(rows) for column in columns])
    return sums


def _gram(columns: Sequence[Wholes]) -> Array:
    length = columns[0].length
    ends = np.cumsum([column.depth for column in columns])
    starts = [int(end) - column.depth for end, column in zip(ends, columns, strict=True)]
    size = int(ends[-1])
    blocks = min(max(_CACHED_BLOCKS // size, 4), 16)
    step = blocks * _BLOCK
    spare_bits = max(0, RADIX_BITS - 1 - max(column.bound.bit_length() for column in columns))
    at_once = _BLOCK << 2 * spare_bits  # more products of narrow limbs fit a double
    limbs = np.empty((size, min(length, step) + 8))  # padded, or its rows would collide in the cache
    recent, exact = np.zeros((size, size), np.int64), np.zeros((size, size), object)
    for chunk, first in enumerate(progress(range(0, length, step), "Summing"), 1):
        width = min(step, length - first)
        for column, start in zip(columns, starts, strict=True):
            column.cut(slice(first, first + width), limbs[start : start + column.depth, :width])
        for left in range(0, width, at_once):
            block = limbs[:, left : min(left + at_once, width)]
            recent += (block @ block.T).astype(np.int64)
        if chunk % (_BLOCKS_PER_CARRY // blocks) == 0 or first + width == length:
            exact += recent.astype(object)
            recent.fill(0)
    shifts = np.array([RADIX_BITS * place for column in columns for place in range(column.depth)], object)
    by_row = np.add.reduceat(exact << shifts[:, None], starts, axis=0)
    return np.add.reduceat(by_row << shifts, starts, axis=1)
