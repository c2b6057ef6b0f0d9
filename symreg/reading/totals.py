"""Totals printed with the data: finding them, and checking them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from symreg.core.columns import LONG
from symreg.core.numbers import Number
from symreg.reading.cells import is_summary, is_total, is_word
from symreg.reading.datasets import Dataset
from symreg.reading.numbers import figure_of, marks_of

_LAST_ROWS = 6
_LABEL_COLUMNS = 3


class Total(NamedTuple):
    row: int
    label: str
    adds: bool  # False for a row of means and the like, which is left out unchecked


def stated_figure(cell: str) -> str:
    """15 from "Σx = 15", and nothing from "Total"."""
    return cell.rpartition("=")[2].strip() if "=" in cell or not is_total(cell) else ""


def agrees(typed: str, total: Number) -> bool:
    """Whether a printed total is right to the places that it shows, with either decimal mark."""
    figures = [figure_of(typed, mark, "The total") for mark in marks_of(typed)]
    return any(abs(figure.value - total) * 2 <= (figure.last_place or 0) for figure in figures)


def _sum_of(cells: Sequence[str]) -> Fraction:
    return sum(
        (figure_of(c, marks[0], "The data").value for c in cells if (marks := marks_of(c))), Fraction(0)
    )


def covered(total: Total, totals: Sequence[Total], length: int) -> list[range]:
    """The rows that a total may be of: all the data, those since the total before, or those up to the next."""
    before = max((other.row for other in totals if other.row < total.row), default=-1)
    after = min((other.row for other in totals if other.row > total.row), default=length)
    return [range(length), *filter(None, [range(before + 1, total.row), range(total.row + 1, after)])]


def _adds_up(data: Dataset, total: Total, totals: Sequence[Total]) -> bool:
    labelled = {other.row for other in totals}
    return any(
        agrees(stated_figure(data.cell(place, total.row)), _sum_of([data.cell(place, row) for row in rows]))
        for span in covered(total, totals, len(data))
        if len(rows := [row for row in span if row not in labelled]) > 1
        for place in range(len(data.names))
    )


def _label(data: Dataset, row: int) -> tuple[int, str]:
    cells = [data.cell(place, row) for place in range(min(_LABEL_COLUMNS, len(data.names)))]
    return next(
        ((place, cell) for place, cell in enumerate(cells) if is_total(cell) or is_summary(cell)), (0, "")
    )


def find_totals(data: Dataset) -> list[Total]:
    """Total can also be a category, as against Partial, so one that recurs or stands among the data must add up."""
    length = len(data)
    labels = {row: _label(data, row) for row in range(0 if length <= LONG else length - _LAST_ROWS, length)}
    found = [Total(row, label, is_total(label)) for row, (_, label) in labels.items() if label]
    end = length
    while labels.get(end - 1, (0, ""))[1]:
        end -= 1

    def is_real(total: Total) -> bool:
        place = labels[total.row][0]
        if total.row >= end and len(data.field(place).rows_of({total.label})) == 1:
            # Average may be a grade, so it counts only beside a total or where a number should be.
            return total.adds or any(other.adds for other in found) or not is_word(data.cell(place, 0))
        return total.adds and length <= LONG and _adds_up(data, total, found)

    real = {total.label for total in found[-2 * _LAST_ROWS :] if is_real(total)}
    totals = [total for total in found if total.label in real]
    return totals if len(totals) < length else []
