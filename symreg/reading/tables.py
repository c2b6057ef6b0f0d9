"""Two-way tables: counts with their labels, and matrices."""

import re
from dataclasses import dataclass
from fractions import Fraction

from symreg.reading.lists import read_counts, read_numbers


@dataclass(frozen=True)
class CountTable:
    counts: tuple[tuple[int, ...], ...]
    rows: tuple[str, ...] | None = None  # None where the table has no labels
    columns: tuple[str, ...] | None = None
    row_name: str = ""  # what the rows classify, where that is known
    column_name: str = ""
    notes: tuple[str, ...] = ()


def _rows(table: object) -> list[object]:
    return list(re.split(r"[;\n]", table.strip()) if isinstance(table, str) else table)  # type: ignore[call-overload]


def read_count_table(table: object, sheet: str | None = None, decimal: str | None = None) -> CountTable:
    """A string is the table as typed; a `Path` or `Content` is a file. Also nested lists, arrays and frames."""
    return CountTable(
        tuple(
            tuple(read_counts(re.sub("-", "0", row) if isinstance(row, str) else row, "--table"))
            for row in _rows(table)
        )
    )


def read_matrix(table: object, what: str) -> list[list[Fraction]]:
    return [read_numbers(row, what) for row in _rows(table)]
