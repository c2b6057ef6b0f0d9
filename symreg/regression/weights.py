"""The weights of weighted least squares, as the user gives them."""

from collections.abc import Sequence
from dataclasses import replace

from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.expressions import Expression, Name, names_in, substitute
from symreg.core.numbers import sign
from symreg.reading.expressions import read_expression
from symreg.reading.frames import Category, Frame, Selection
from symreg.reading.lists import read_items
from symreg.reading.names import listed, meant
from symreg.reading.numbers import is_number
from symreg.regression.linear.design import transformed

_OPTION = "--weights"  # also the name of the column that holds a list


def with_weights(frame: Frame, typed: object) -> tuple[Frame, Expression]:
    """--weights is a column, a formula in the columns such as 1/x, or a list, which joins the frame."""
    if isinstance(typed, str):
        if name := meant(typed.strip(), frame.names):
            return frame, Name(name)
        items = read_items(typed, _OPTION)
        if 2 * sum(map(is_number, items)) <= len(items) or (
            len(items) <= 3 and not all(map(is_number, items))
        ):
            written = read_expression(typed, frame.names, _OPTION)
            return frame, substitute(written, {name: Name(frame.find(name)) for name in names_in(written)})
    return frame.with_list(_OPTION, typed), Name(_OPTION)


def _long_signs(weights: Column) -> list[int]:
    import numpy as np

    signs = np.sign(weights.floats()).astype(int)
    doubtful = np.flatnonzero(signs == 0)  # 0, or too small for a float
    if len(doubtful) and any(weights.take(doubtful).extremes()):
        signs[doubtful] = list(map(sign, weights.take(doubtful)))
    return list(signs.tolist())


def _without_rows(data: Selection, kept: Sequence[int]) -> Selection:
    def category(old: Category) -> Category:
        codes = [old.codes[row] for row in kept]
        used = {code: place for place, code in enumerate(sorted(set(codes)))}
        return Category(tuple(old.levels[code] for code in used), [used[code] for code in codes])

    return replace(
        data,
        numbers={name: column.take(kept) for name, column in data.numbers.items()},
        categories={name: category(each) for name, each in data.categories.items()},
        rows=[data.rows[row] for row in kept],
    )


def weighted(data: Selection, written: Expression) -> tuple[Selection, Column]:
    """A row of weight 0 counts for nothing, in the degrees of freedom as in the sums."""
    weights = transformed(written, data)
    if weights.extremes()[0] > 0:
        return data, weights
    signs = list(map(sign, weights)) if len(weights) <= LONG else _long_signs(weights)
    if -1 in signs:
        raise InputError(
            f"--weights: the weight of row {data.rows[signs.index(-1)]} is negative. Each must be 0 or more."
        )
    kept = [row for row, each in enumerate(signs) if each]
    if not kept:
        raise InputError("--weights: every weight is 0, which leaves no data.")
    dropped = [str(data.rows[row]) for row, each in enumerate(signs) if not each]
    which = listed(dropped)
    note = (
        f"Rows {which} have weight 0, so they are" if dropped[1:] else f"Row {which} has weight 0, so it is"
    )
    notes = (*data.notes, f"{note} left out, and not counted in n or the degrees of freedom.")
    return replace(_without_rows(data, kept), notes=notes), weights.take(kept)
