"""Columns held in numpy arrays, so that no work is done in Python for each row."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any, TypeVar, cast

import numpy as np

from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.limbs import Array
from symreg.core.long_columns import float_column, scaled_column
from symreg.core.polynomial_columns import listed_column
from symreg.reading.fields import Category, Field, cell_of, float_values, text_field

SAMPLE_CELLS = 24

T = TypeVar("T", bound=Hashable)


def as_rows(array: Array) -> Sequence[int]:
    return cast("Sequence[int]", array)


def taken(array: Array, rows: Sequence[int] | None) -> Array:
    return array if rows is None else array[np.asarray(rows, np.intp)]


def looked_up(table: Sequence[int], codes: Sequence[int]) -> Sequence[int]:
    return as_rows(taken(np.asarray(table), codes))


def rows_without(length: int, groups: Sequence[Sequence[int]]) -> tuple[Sequence[int], Sequence[int]]:
    keep = np.ones(length, bool)
    for group in groups:
        keep[np.asarray(group, np.intp)] = False
    kept = np.flatnonzero(keep)
    return as_rows(kept), as_rows(kept + 1)


def coded(items: Iterable[T]) -> tuple[list[T], Array]:
    """The different items, and each one's place among them."""
    places: dict[T, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), codes


def spread(length: int) -> list[int]:
    """A few places from the first to the last."""
    return list(range(0, length, max(1, length // SAMPLE_CELLS)))


class CodedField(Field):
    """Each row's code picks its cell from `texts`."""

    def __init__(self, texts: Sequence[str], codes: Array) -> None:
        self._texts, merged = coded(texts)
        self._codes = codes if len(self._texts) == len(texts) else merged[codes]

    def __len__(self) -> int:
        return len(self._codes)

    def cell(self, row: int) -> str:
        return self._texts[int(self._codes[row])]

    def cells(self) -> Sequence[str]:
        return list(map(self._texts.__getitem__, self._codes.tolist()))

    @cached_property
    def spellings(self) -> Mapping[str, int]:
        first = np.empty(len(self._texts), np.intp)
        first[self._codes[::-1]] = np.arange(len(self))[::-1]
        return dict(zip(self._texts, first.tolist(), strict=True))

    def rows_of(self, cells: Collection[str]) -> Sequence[int]:
        wanted = np.array([text in cells for text in self._texts], bool)
        return as_rows(np.flatnonzero(wanted[self._codes])) if wanted.any() else []

    def column(self, values: Mapping[str, Fraction], mark: str, rows: Sequence[int] | None) -> Column:
        category = self.category(rows)
        table = [values[text] for text in category.levels]
        if len(category.codes) <= LONG:
            return Column(table[code] for code in category.codes)
        return listed_column(table, np.asarray(category.codes))

    def category(self, rows: Sequence[int] | None) -> Category:
        codes = taken(self._codes, rows)
        used = np.bincount(codes, minlength=len(self._texts)) > 0
        levels = tuple(self._texts[place] for place in np.flatnonzero(used).tolist())
        return Category(levels, as_rows(codes if used.all() else (np.cumsum(used) - 1)[codes]))


class NumberField(Field):
    """The caller's own array of floats, integers or booleans."""

    def __init__(self, values: Array) -> None:
        self._values = values.view(np.uint8) if values.dtype == bool else values

    def __len__(self) -> int:
        return len(self._values)

    def cell(self, row: int) -> str:
        return str(self._values[row]).removesuffix(".0")

    def cells(self) -> Sequence[str]:
        return list(map(self.cell, range(len(self))))

    @cached_property
    def _not_finite(self) -> Array:
        with np.errstate(all="ignore"):
            if self._values.dtype.kind != "f" or np.isfinite(self._values @ self._values):
                return np.empty(0, np.intp)
        return np.flatnonzero(~np.isfinite(self._values))

    @cached_property
    def spellings(self) -> Mapping[str, int]:
        """Only those that are not numbers: nan and inf."""
        _, first = np.unique(self._values[self._not_finite], return_index=True)
        return {self.cell(row): row for row in self._not_finite[first].tolist()}

    def rows_of(self, cells: Collection[str]) -> Sequence[int]:
        return as_rows(self._not_finite[np.isnan(self._values[self._not_finite])]) if "nan" in cells else []

    def column(self, values: Mapping[str, Fraction], mark: str, rows: Sequence[int] | None) -> Column:
        chosen = taken(self._values, rows)
        return float_column(chosen) if chosen.dtype.kind == "f" else scaled_column(chosen)

    def category(self, rows: Sequence[int] | None) -> Category:
        levels, codes = np.unique(taken(self._values, rows), return_inverse=True)
        return Category(tuple(NumberField(levels).cells()), as_rows(codes))


def list_field(items: list[Any], what: str) -> Field:
    kinds = set(map(type, items))
    if kinds == {str}:
        return text_field(list(map(str.strip, items)))
    if kinds <= {int, bool} and (wholes := np.array(items)).dtype.kind in "iub":
        return NumberField(wholes)
    if kinds <= {float, np.float64, type(None)}:
        return NumberField(np.array(items, np.float64))
    try:
        distinct, codes = coded(items)
    except TypeError:
        raise InputError(f"{what}: give one list of values, not a table.") from None
    field = CodedField([cell_of(item, what) for item in distinct], codes)
    field.known = float_values(distinct)
    return field


def array_field(values: Any, what: str) -> Field:
    """A numpy array, or a pandas or polars series."""
    kind = str(values.dtype).casefold()
    if kind.startswith(("complex", "timedelta", "duration")):
        raise InputError(
            f"{what} has values of type {kind}. Convert them to real numbers, in a unit of your choice."
        )
    if kind.endswith("int128"):  # polars has these, and numpy does not
        return list_field(values.to_list(), what)
    array = np.asanyarray(values.to_numpy() if hasattr(values, "to_numpy") else values)
    if array.ndim > 1 and array.size != len(array):
        raise InputError(f"{what}: give one list of values, not a table.")
    array = array.reshape(-1)
    if hasattr(array, "mask"):
        field = list_field(array.tolist(), what)
    elif array.dtype.kind == "f" and "int" in kind and np.any(np.abs(array) >= 2**53):
        field = list_field(values.to_list(), what)  # missing values made floats of them, and lost digits
    elif array.dtype.kind in "fiub":
        field = NumberField(array)
    elif array.dtype.kind == "M":
        moments, codes = np.unique(array, return_inverse=True)
        written = np.datetime_as_string(moments.astype("M8[us]")).tolist()
        field = CodedField(
            [moment.removesuffix(".000000").removesuffix("T00:00:00") for moment in written], codes
        )
    else:
        field = list_field((array.astype(str) if array.dtype.kind == "S" else array).tolist(), what)
    field.categorical = kind.startswith(("category", "categorical", "enum"))
    return field
