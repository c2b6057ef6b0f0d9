"""One column of data before it is given a meaning. `long_fields` holds long ones in arrays."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

from symreg.core.columns import LONG, Column, exact_floats
from symreg.core.errors import InputError
from symreg.reading.lists import values_of
from symreg.reading.numbers import as_typed


@dataclass(frozen=True)
class Category:
    levels: tuple[str, ...]  # sorted, and only those that occur
    codes: Sequence[int]  # each row's index into levels; may be a numpy array


class Field:
    """Rows count from 0, and `rows=None` means all of them."""

    categorical = False  # declared so by pandas or polars
    known: Mapping[str, Fraction] = {}  # cells that came as floats, and so are not read from their text

    def __init__(self, cells: Sequence[str]) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def cell(self, row: int) -> str:
        return self._cells[row]

    def cells(self) -> Sequence[str]:
        return self._cells

    @cached_property
    def spellings(self) -> Mapping[str, int]:
        """Each different cell and a row that has it. Of a long column's plain numbers, a few stand for all."""
        first: dict[str, int] = {}
        for row, cell in enumerate(self._cells):
            first.setdefault(cell, row)
        return first

    def rows_of(self, cells: Collection[str]) -> Sequence[int]:
        """Where any of these cells is, none of them being a plain number."""
        return [row for row, cell in enumerate(self._cells) if cell in cells]

    def column(self, values: Mapping[str, Fraction], mark: str, rows: Sequence[int] | None) -> Column:
        """`values` has the number for each of the `spellings` that is in `rows`."""
        return Column(values[cell] for cell in self._taken(rows))

    def category(self, rows: Sequence[int] | None) -> Category:
        """With the levels as typed, in any order."""
        places: dict[str, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in self._taken(rows)]
        return Category(tuple(places), codes)

    def _taken(self, rows: Sequence[int] | None) -> Sequence[str]:
        return self._cells if rows is None else [self._cells[row] for row in rows]


def text_field(cells: Sequence[str]) -> Field:
    if len(cells) <= LONG:
        return Field(cells)
    from symreg.reading.long_text import TextField, piece_of

    return TextField([piece_of(cells)])


def field_of(values: object, what: str) -> Field:
    """A typed list, or any sequence, array or series."""
    if hasattr(values, "columns") and hasattr(values, "to_numpy"):  # a frame, which may have just one column
        values = values.to_numpy()
    if hasattr(values, "dtype"):
        from symreg.reading.long_fields import array_field

        return array_field(values, what)
    items = values_of(values, what)
    if len(items) > LONG:
        from symreg.reading.long_fields import list_field

        return list_field(items, what)
    cells = [cell_of(item, what) for item in items]
    field = Field(cells)
    field.known = float_values(items)
    return field


def cell_of(item: Any, what: str) -> str:
    if isinstance(item, list | tuple | dict):
        raise InputError(f"{what}: give one list of values, not a table.")
    typed = as_typed(item, what)
    return typed if isinstance(item, str) else {"True": "1", "False": "0"}.get(typed, typed)


def float_values(items: Collection[object]) -> dict[str, Fraction]:
    floats = list({item for item in items if isinstance(item, float) and math.isfinite(item)})
    return dict(zip(map(str, floats), exact_floats(floats), strict=True))


def without(length: int, groups: Sequence[Sequence[int]]) -> tuple[Sequence[int] | None, Sequence[int]]:
    """The rows that are in none of the groups (None if that is all of them), and their numbers from 1."""
    if not any(map(len, groups)):
        return None, range(1, length + 1)
    if length > LONG:
        from symreg.reading.long_fields import rows_without

        return rows_without(length, groups)
    kept = sorted(set(range(length)).difference(chain(*groups)))
    return kept, [row + 1 for row in kept]


def recoded(codes: Sequence[int], new_codes: Sequence[int]) -> Sequence[int]:
    if len(codes) > LONG:
        from symreg.reading.long_fields import looked_up

        return looked_up(new_codes, codes)
    return [new_codes[code] for code in codes]
