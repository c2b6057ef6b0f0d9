"""Totals printed with the data: finding them, and checking them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.numbers import Number
from symreg.reading.cells import is_summary, is_total, is_word, may_be_summary, may_be_total
from symreg.reading.datasets import Dataset
from symreg.reading.fields import without
from symreg.reading.numbers import figure_of, is_number, marks_of
from symreg.reading.variables import Variable

_LAST_ROWS = 8
_COLUMNS_SEARCHED = 20
_SPREADSHEET_ERROR = Fraction(1, 10**12)  # its totals are added in floating point


class Total(NamedTuple):
    row: int
    label: str
    place: int  # the column that the label is in

    @property
    def adds(self) -> bool:
        """False for a row of means and the like, which is left out unchecked."""
        return may_be_total(self.label)

    @property
    def extreme(self) -> str:
        start = self.label[:3].casefold()
        return start if start in ("min", "max") else ""


def stated_figure(cell: str) -> str:
    """15 from "Σx = 15", and nothing from "Total"."""
    return cell.rpartition("=")[2].strip() if "=" in cell or not is_total(cell) else ""


def agrees(typed: str, total: Number) -> bool:
    """Whether a printed total is right to the places that it shows, with either decimal mark."""
    figures = [figure_of(typed, mark, "The total") for mark in marks_of(typed)]
    return any(
        abs(figure.value - total)
        <= (figure.last_place or Fraction(0)) / 2 + abs(figure.value) * _SPREADSHEET_ERROR
        for figure in figures
    )


class Addends:
    """A column's numbers without its totals, which stand in the rows `skipped`."""

    def __init__(
        self, variable: Variable, skipped: Sequence[int], read: Callable[[Sequence[int] | None], Column]
    ) -> None:
        self._skipped, self._length = skipped, len(variable.field)
        kept, self._rows = without(self._length, [skipped, variable.missing(True)])
        self.column = read(kept)
        self._total = self.column.total()

    def figures(self, total: Total) -> Iterable[Number]:
        """What the row's figure may be, going by its label."""
        if total.adds:
            return self.sums(total.row)
        if total.extreme:
            return [self.column.extremes()[total.extreme == "max"]]
        return [self._total / len(self.column)]

    def sums(self, row: int) -> Iterator[Number]:
        """What a total in this row may be of: all the data, that since the total before, or that up to the next."""
        yield self._total
        place = bisect_left(self._skipped, row)
        before = self._skipped[place - 1] if place else -1
        after = self._skipped[place + 1] if place + 1 < len(self._skipped) else self._length
        for ends in ((before, row), (row, after)):
            span = range(*(bisect_left(self._rows, end + 1) for end in ends))
            # A lone row that equals its neighbour is no subtotal.
            if (len(self._skipped) == 1) < len(span) < len(self.column):
                yield self.column.take(span).total()


def _labelled(data: Dataset, rows: Sequence[int], places: Sequence[int]) -> list[Total]:
    cells = (Total(row, data.cell(place, row), place) for row in rows for place in reversed(places))
    found = {
        each.row: each
        for each in cells
        if each.label and (may_be_total(each.label) or may_be_summary(each.label))
    }
    return list(found.values())


def _candidates(data: Dataset) -> tuple[list[Total], list[Total]]:
    """The labelled rows among the data, and those that end it."""
    length, places = len(data), range(min(_COLUMNS_SEARCHED, len(data.names)))
    last = _labelled(data, range(max(0, length - _LAST_ROWS), length), places)
    last = [total for i, total in enumerate(last) if total.row == length - len(last) + i]
    if not last and length > 3 and not data.cell(0, length - 1) and data.cell(0, length - 2):
        last = [Total(length - 1, "", 0)]
    end = length - len(last)
    if length <= LONG:
        among = _labelled(data, range(end), places)
    else:  # subtotals come with a grand total, so a long column is searched only then
        place = last[0].place if last else 0
        labels = {cell for cell in data.field(place).spellings if cell and may_be_total(cell)} if last else ()
        rows = data.field(place).rows_of(labels) if labels else []
        among = _labelled(data, [int(row) for row in rows if row < end], [place])
    return [total for total in among if total.adds], last


def find_totals(data: Dataset) -> list[Total]:
    """A label such as Total, All or Average can also be a category, so where there is doubt the figures decide."""
    among, last = _candidates(data)
    skipped = [total.row for total in among + last]
    if not 0 < len(skipped) < len(data):
        return []

    @cache
    def addends(place: int) -> Addends | None:
        variable = Variable(data.names[place], data.field(place), skipped, data.where)
        with suppress(InputError):  # it is refused later, if the model uses it
            return Addends(variable, skipped, lambda rows: variable.numbers(rows, None, lambda: "point"))
        return None

    def agreeing(total: Total) -> int:
        """How many of the row's figures are right, or 0 unless that is most of them."""
        verdicts = []
        for place in range(min(_COLUMNS_SEARCHED, len(data.names))):
            typed = stated_figure(data.cell(place, total.row))
            if is_number(typed) and (found := addends(place)) and len(found.column) > 1:
                verdicts.append(any(agrees(typed, value) for value in found.figures(total)))
        return sum(verdicts) if sum(verdicts) * 2 > len(verdicts) else 0

    def is_plainly(total: Total, after_another: bool) -> bool:
        if not total.label or len(data.field(total.place).rows_of({total.label})) > 1:
            return False
        if is_total(total.label) or after_another:
            return True
        # A label that stands after the figures, as SD does in a column of states, may be the row's category.
        others = range(total.place + 1, min(_COLUMNS_SEARCHED, len(data.names)))
        leads = any(is_number(data.cell(place, total.row)) for place in others)
        above = data.first_cells(total.place)[: last[0].row]
        before = [data.cell(place, total.row) for place in range(total.place)]
        alone = not any(map(is_word, above + before))
        if (leads and alone) or (is_summary(total.label) and (leads or alone)):
            return True
        if total.extreme:
            return all(any(each.extreme == end and agreeing(each) for each in last) for end in ("min", "max"))
        return not total.adds and len(total.label) > 2 and agreeing(total) > (len(data) < 8)

    real: set[str] = set()
    for total in last:
        if is_plainly(total, bool(real)):
            real.add(total.label)
    doubtful = defaultdict(list)
    for total in among + last:
        if total.adds and total.label not in real:
            doubtful[total.label].append(total)
    real |= {
        label
        for label, rows in doubtful.items()
        if sum(map(bool, map(agreeing, rows[-3:]))) * 2 >= len(rows[-3:])
    }
    return [total for total in among + last if total.label in real]
