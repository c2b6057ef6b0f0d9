"""Data in named columns, one row for each subject."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.reading.lists import read_items
from symreg.reading.numbers import read_number
from symreg.reading.sources import content_of, text_of


@dataclass(frozen=True)
class Category:
    levels: tuple[str, ...]  # sorted, and only those that occur
    codes: Sequence[int]  # each row's index into levels; may be a numpy array


@dataclass(frozen=True)
class Selection:
    """The chosen columns, in the rows where none of them is missing."""

    numbers: Mapping[str, Column]
    categories: Mapping[str, Category]
    rows: Sequence[int]  # each kept row's number in the data, from 1
    notes: tuple[str, ...]  # sentences for the solution: rows dropped, totals left out


class Frame:
    def __init__(self, cells: Mapping[str, Sequence[str]]) -> None:
        self._cells = cells
        self.names = tuple(cells)  # without a column of row names

    def find(self, name: str) -> str:
        """The column that a user means by `name`, or a refusal that suggests one."""
        if name not in self._cells:
            raise InputError(f"There is no column {name!r}. The columns are {', '.join(self.names)}.")
        return name

    def is_numeric(self, name: str) -> bool:
        return not any(cell[:1].isalpha() and cell != "NA" for cell in self._cells[name])

    def cells(self, name: str) -> Sequence[str]:
        """A column as typed, in its own order."""
        return self._cells[name]

    def with_list(self, name: str, values: object) -> "Frame":
        """This frame and one more column, such as --weights given as a list."""
        return frame_of_lists({**self._cells, name: values})

    def select(self, numbers: Collection[str] = (), categories: Collection[str] = ()) -> Selection:
        used = [self._cells[name] for name in (*numbers, *categories)]
        rows = [i for i, row in enumerate(zip(*used, strict=True)) if not {"", "NA"} & set(row)]
        coded = {}
        for name in categories:
            levels = tuple(sorted({self._cells[name][i] for i in rows}))
            coded[name] = Category(levels, [levels.index(self._cells[name][i]) for i in rows])
        exact = {name: Column(read_number(self._cells[name][i], name) for i in rows) for name in numbers}
        return Selection(exact, coded, [i + 1 for i in rows], ())

    def pair(self) -> tuple[str, str, str]:
        """x and y where no model names them, and a sentence that says so (empty if they are named x and y)."""
        if {"x", "y"} <= set(self.names):
            return "x", "y", ""
        if len(self.names) != 2:
            raise InputError('Say which columns to use, with a model such as "y ~ x".')
        x, y = self.names
        return x, y, f"The first column, {x}, is taken as x, and {y} as y."


def frame_of_lists(lists: Mapping[str, object], decimal: str | None = None) -> Frame:
    """Columns given one by one, as --x and --y are."""
    cells = {name: read_items(values, name) for name, values in lists.items()}
    if len(set(map(len, cells.values()))) > 1:
        counts = ", ".join(f"{name} has {len(column)}" for name, column in cells.items())
        raise InputError(f"The lists differ in length: {counts}.")
    return Frame(cells)


def read_frame(data: object, sheet: str | None = None, decimal: str | None = None) -> Frame:
    """A path, pasted text, `Content`, a dict of columns, or a pandas or polars frame."""
    if isinstance(data, Mapping):
        return frame_of_lists(data)
    header, *rows = csv.reader(io.StringIO(text_of(content_of(data)), newline=None))  # type: ignore[arg-type]
    return Frame(dict(zip(header, zip(*rows, strict=True), strict=True)))
