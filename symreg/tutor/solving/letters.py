"""Data in which letters stand for missing values. Each sum becomes a formula in those letters."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import TypeAlias

from symreg.core.blocks import Table
from symreg.core.errors import InputError
from symreg.core.expressions import Constant, Expression
from symreg.core.markup import maths
from symreg.core.maths import variable
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS
from symreg.core.sheets import Sheet
from symreg.reading.lists import read_items
from symreg.reading.numbers import read_number
from symreg.regression.formulas import SUMS
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Source
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.terms import UNKNOWN, collected, unknown, written

Cell: TypeAlias = Fraction | str

MOST_ROWS = 200
MOST_LETTERS = 6
_FACTORS = {"sum_x": "x", "sum_y": "y", "sum_x2": "xx", "sum_y2": "yy", "sum_xy": "xy"}


def read_data(x: object, y: object) -> Source:
    """Either list may be left out."""
    columns = {name: _cells(typed, f"--{name}") for name, typed in (("x", x), ("y", y)) if typed is not None}
    lengths = [len(column) for column in columns.values()]
    if len(set(lengths)) > 1:
        raise InputError(
            f"--x has {lengths[0]} values and --y has {lengths[1]}. Give a letter for each one missing."
        )
    letters = sorted({cell for column in columns.values() for cell in column if isinstance(cell, str)})
    if not 2 <= lengths[0] <= MOST_ROWS or len(letters) > MOST_LETTERS:
        raise InputError(
            f"solve takes from 2 to {MOST_ROWS} rows, with up to {MOST_LETTERS} letters. For complete data use regress."
        )
    sums = {
        key: _total([columns[name] for name in factors])
        for key, factors in _FACTORS.items()
        if set(factors) <= columns.keys()
    }
    given = {key: Stated(total.value) for key, total in sums.items() if isinstance(total, Constant)}
    unknowns = [unknown(letter, "missing value") for letter in letters]
    sheet = Sheet(*unknowns, *(replace(SUMS[key], formula=sums[key]) for key in sums if key not in given))

    def write(page: RoutePage) -> None:
        page.section("The data, with {n}", n=page.equals("n"))
        cells = (
            [(variable(c) if isinstance(c, str) else constant(c),) for c in each] for each in columns.values()
        )
        page.add(Table(tuple((variable(name),) for name in columns), tuple(zip(*cells, strict=True))), ALWAYS)
        for key, total in sums.items():
            page.say((maths("{key} = {total}", key=page.symbol(key), total=page.symbol(total)),), ALWAYS)
        page.section("The missing values")
        page.work_out(*(each.key for each in unknowns))

    sought = tuple(each.key for each in unknowns)
    return Source(
        given | {"n": Stated(Fraction(lengths[0]))}, sheet, write=write, predictors=1, sought=sought
    )


def _cells(typed: object, what: str) -> list[Cell]:
    items = read_items(typed, what)
    return [item if len(item) == 1 and item.isalpha() else read_number(item, what) for item in items]


def _total(columns: Sequence[Sequence[Cell]]) -> Expression:
    """The sum of the row-by-row products."""

    def product(row: Sequence[Cell]) -> tuple[list[str], Fraction]:
        numbers = (cell for cell in row if isinstance(cell, Fraction))
        return [UNKNOWN + cell for cell in row if isinstance(cell, str)], prod(numbers, start=Fraction(1))

    return written(collected(map(product, zip(*columns, strict=True))))
