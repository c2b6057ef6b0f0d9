"""A column's cells given a meaning: numbers, dates or categories."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.progress import progress
from symreg.reading.cells import date_of, is_figure, is_missing, resembles_date
from symreg.reading.fields import Category, Field, recoded
from symreg.reading.names import folded
from symreg.reading.numbers import decimal_mark, figure_of, is_number, marks_of, quoted, reads_two_ways

_ENOUGH_NUMBERS = 10  # so many different numbers make a column numeric, whatever else is in it
_JUDGED_BY = 5000  # different cells
_WITH_UNIT = re.compile(r"[-+]?[\d.,]{1,40} ?(?!(?:st|nd|rd|th)$)[^\d\s.,+-]{1,8}")
_PERIOD = re.compile(r"(?:19|20)\d\d/(?:19|20)?\d\d|(?:0?[1-9]|1[0-2])/(?:19|20)\d\d")  # 2018/19, 3/2020
_TICK = timedelta(microseconds=1)


def days_between(origin: datetime, moment: datetime) -> Fraction:
    return Fraction((moment - origin) // _TICK, timedelta(days=1) // _TICK)


class Variable:
    """One column, apart from the rows in `left_out`, which are totals."""

    def __init__(
        self, name: str, field: Field, left_out: Sequence[int], where: Callable[[str, int], str]
    ) -> None:
        self.name, self.field = name, field
        self.notes: list[str] = []
        self.origin: datetime | None = None  # day 0, for a column of dates
        self._left_out, self._where = set(left_out), where

    @cached_property
    def _spellings(self) -> Mapping[str, int]:
        def only_in_totals(cell: str, first: int) -> bool:
            if is_number(cell):
                return all(row in self._left_out for row in range(first, len(self.field)))
            return all(row in self._left_out for row in self.field.rows_of({cell}))

        spellings = self.field.spellings.items()
        return {c: row for c, row in spellings if row not in self._left_out or not only_in_totals(c, row)}

    @cached_property
    def _present(self) -> list[str]:
        return [cell for cell in self._spellings if not is_missing(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        """A few stray words do not make categories of numbers: they are refused when the numbers are read."""
        if self.field.categorical:
            return False
        measured = len(self._present) * 2 > len(self.field)  # 12 kg, 15 kg, …, as against doses that recur
        figures = 0
        for cell in self._present[:_JUDGED_BY]:
            figures += bool(is_figure(cell) or (measured and _WITH_UNIT.fullmatch(cell)))
            if figures >= _ENOUGH_NUMBERS:
                return True
        if figures * 2 >= min(len(self._present), _JUDGED_BY):
            return True
        others = {cell for cell in self._spellings if not is_number(cell)} if figures else None
        return others is not None and len(self.field.rows_of(others)) * 2 < len(self.field)

    def missing(self, as_numbers: bool) -> Sequence[int]:
        among_numbers = as_numbers or self.is_numeric
        absent = {cell for cell in self._spellings if is_missing(cell, among_numbers)}
        return self.field.rows_of(absent) if absent else []

    def marks(self) -> set[str]:
        """The decimal marks that this column's cells prove."""
        found = (marks_of(cell) for cell in self._present if cell not in self.field.known)
        return {marks[0] for marks in found if len(marks) == 1}

    def _place(self, cell: str) -> str:
        return self._where(self.name, self._spellings[cell])

    def numbers(
        self, rows: Sequence[int] | None, stated: str | None, likely: Callable[[], str | None]
    ) -> Column:
        """`likely` gives the decimal mark of the other columns."""
        typed = [cell for cell in self._present if cell not in self.field.known]
        if any(map(date_of, typed[:2])):
            return self.field.column(self._days(typed), "point", rows)
        if len(typed) > 1 and all("/" in cell and is_number(cell) for cell in typed):
            self._note_fractions(typed)
        doubtful = next(filter(reads_two_ways, typed), None)
        mark = decimal_mark(typed, self._place, stated, likely() if doubtful else None)
        values = dict(self.field.known)
        percentages = []
        for cell in progress(typed, f"Reading {self.name}"):
            if not is_number(cell):
                self._refuse(cell)
            figure = figure_of(cell, mark, self._place(cell))
            values[cell] = figure.value
            percentages += [cell] * figure.percent
        if percentages:
            self._note_percentages(percentages, values)
        if doubtful and not stated and ("," if mark == "point" else ".") in doubtful:
            plain = re.sub("[,.]", "", doubtful)
            self.notes.append(
                f"The data has a decimal {mark}, so {doubtful} in {self.name} is read as {plain}."
            )
        return self.field.column(values, mark, rows)

    def _note_fractions(self, typed: list[str]) -> None:
        """A column with a stroke in every cell may hold dates, or blood pressures."""
        if all(map(_PERIOD.fullmatch, typed)):
            raise InputError(
                f"{self._place(typed[0])}: {quoted(typed[0])} looks like a period, not a fraction."
                " Give each period one number, such as its first year or 1, 2, 3."
            )
        self.notes.append(f"The values in {self.name}, such as {typed[0]}, are read as fractions.")

    def _note_percentages(self, percentages: list[str], values: Mapping[str, Fraction]) -> None:
        if bare := next((cell for cell, value in values.items() if value and "%" not in cell), None):
            raise InputError(
                f"{self._place(bare)}: {quoted(bare)} has no % sign, but {quoted(percentages[0])} has."
                " Put one on every value or on none."
            )
        self.notes.append(f"The percentages in {self.name} are read as fractions of 1, so that 50% is 0.5.")

    def _days(self, typed: list[str]) -> dict[str, Fraction]:
        dates = {cell: date for cell in typed if (date := date_of(cell))}
        for cell in (cell for cell in typed if cell not in dates):
            raise InputError(
                f"{self._place(cell)}: {quoted(cell)} is not a date. Write it as 2024-03-31, or NA."
            )
        first = min(dates, key=dates.__getitem__)
        self.origin = dates[first]
        self.notes.append(f"The dates in {self.name} are counted in days from {first}.")
        return {cell: days_between(dates[first], date) for cell, date in dates.items()}

    def _refuse(self, cell: str) -> NoReturn:
        advice = f"Correct it, or write NA if it is missing. In a formula, C({self.name}) makes the column categories."
        if resembles_date(cell):
            advice = "Dates can be used if all are written year first, as in 2024-03-31."
        elif _WITH_UNIT.fullmatch(cell) and not is_figure(cell):
            advice = "Put the unit in the column's name, and only numbers in its cells."
        raise InputError(f"{self._place(cell)}: {quoted(cell)} is not a number. {advice}")

    def categories(self, rows: Sequence[int] | None) -> Category:
        """Numbers are sorted by size, with 1 and 1.0 as one level; words are sorted as in a dictionary."""
        found = self.field.category(rows)
        keys: Sequence[tuple[Fraction, str, str]]
        marks = ("point", "comma")
        if mark := next((m for m in marks if all(m in marks_of(level) for level in found.levels)), None):
            keys = [(figure_of(level, mark, self.name).value, "", "") for level in found.levels]
        else:
            # Levels that look the same are the same, however their accents and spaces are stored.
            alike = [" ".join(unicodedata.normalize("NFKC", level).split()) for level in found.levels]
            keys = [(Fraction(0), folded(level), level) for level in alike]
            self._note_near_duplicates(sorted(set(alike)))
        spelled = dict(zip(reversed(keys), reversed(found.levels), strict=True))
        places = {key: place for place, key in enumerate(sorted(spelled))}
        return Category(
            tuple(map(spelled.__getitem__, places)), recoded(found.codes, [places[key] for key in keys])
        )

    def _note_near_duplicates(self, levels: Sequence[str]) -> None:
        seen: dict[str, str] = {}
        for level in levels:
            # AA, Aa and aa are genotypes.
            key = level if re.fullmatch(r"(?i)(?:([a-z])\1)+", level) else folded(level).rstrip(".")
            if (other := seen.setdefault(key, level)) != level:
                self.notes.append(
                    f"In {self.name}, {quoted(other)} and {quoted(level)} are counted as different categories."
                    " If they are the same, spell them alike."
                )
                return
