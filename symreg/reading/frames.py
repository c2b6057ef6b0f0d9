"""Data in named columns, one row for each subject."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from functools import cache, cached_property, partial

from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.numerals import to_digits
from symreg.reading.cells import counts_up, date_of, is_word
from symreg.reading.datasets import Dataset, dataset_of_lists, read_dataset
from symreg.reading.fields import Category, Field, field_of, text_field, without
from symreg.reading.lists import refuse_doubtful_commas
from symreg.reading.names import find_name, listed, meant
from symreg.reading.numbers import DASHES, as_typed, is_number, quoted, read_number
from symreg.reading.totals import Addends, Total, agrees, find_totals, stated_figure
from symreg.reading.variables import Variable, days_between

__all__ = ["Category", "Frame", "Selection", "frame_of_lists", "read_frame"]

_SERIAL = re.compile(
    r"#|i|id|(?:s[rl]?\W*)?no\.?|nr\.?|obs\w*\.?|index|row\w*|case|student|subject", re.IGNORECASE
)
_COLUMNS_CONSULTED = 20  # about the decimal mark


@dataclass(frozen=True)
class Selection:
    """The chosen columns, in the rows where none of them is missing."""

    numbers: Mapping[str, Column]
    categories: Mapping[str, Category]
    rows: Sequence[int]  # each kept row's number in the data, from 1
    notes: tuple[str, ...]  # sentences for the solution: rows dropped, totals left out
    origins: Mapping[str, datetime] = field(default_factory=dict)  # day 0 of each column of dates
    decimal: str | None = None

    def read_value(self, name: str, value: object, what: str) -> Fraction:
        """A value for a numeric column, as --at gives one: a date if the column has dates."""
        if name in self.origins and (date := date_of(as_typed(value, what))):
            return days_between(self.origins[name], date)
        return read_number(value, what, self.decimal)


class Frame:
    def __init__(
        self, data: Dataset, decimal: str | None = None, totals: Sequence[Total] | None = None
    ) -> None:
        self.data, self._decimal = data, decimal
        self.totals = find_totals(data) if totals is None else totals
        self.names = tuple(dict.fromkeys(filter(None, data.names)))  # without a column of row names
        self._read: dict[str, Variable] = {}

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """`names`, less a first column that only labels or numbers the rows. These are what "y ~ ." means."""
        if len(self.names) < 3 or not self.data.names[0]:
            return self.names
        cells = self.data.first_cells(0)[: len(self.data) - len(self.totals)]
        labels = len(set(cells)) == len(cells) and all(map(is_word, cells))
        return self.names[labels or bool(_SERIAL.fullmatch(self.names[0]) and counts_up(cells)) :]

    def find(self, name: str) -> str:
        """The column that a user means by `name`, or a refusal that suggests one."""
        return find_name(as_typed(name, "A column's name"), self.names)

    def _variable(self, name: str) -> Variable:
        name = self.find(name)
        if self.data.names.count(name) > 1:
            raise InputError(
                f"More than one variable is called {name}. Rename one; or, if the table is printed in parts, join"
                " them so that each name stands once."
            )
        if name not in self._read:
            found = self.data.field(self.data.names.index(name))
            self._read[name] = Variable(name, found, [total.row for total in self.totals], self.data.where)
        return self._read[name]

    def is_numeric(self, name: str) -> bool:
        return self._variable(name).is_numeric

    def cells(self, name: str) -> Sequence[str]:
        """A column as typed, in its own order, without any totals."""
        return self.without_totals(self._variable(name).field)

    def without_totals(self, column: Field) -> list[str]:
        cells = list(column.cells())
        for total in reversed(self.totals):
            del cells[total.row]
        return cells

    def row_labels(self) -> Sequence[str] | None:
        """The column of row names, if the data has one without a heading."""
        return None if self.data.names[0] else self.without_totals(self.data.field(0))

    def notes_on_counts(self, name: str) -> tuple[str, ...]:
        """How the data was read, and whether any printed total of this column of counts is right."""
        counts = Frame(self.data, self._decimal or "point", self.totals)
        return (*self.data.notes, *counts._total_notes([counts._variable(name)]))

    def with_list(self, name: str, values: object) -> "Frame":
        """This frame and one more column, such as --weights given as a list."""
        refuse_doubtful_commas(values, name, self._decimal)
        added, wanted = field_of(values, name), len(self.data) - len(self.totals)
        if len(added) != wanted:
            raise InputError(
                f"{name} has {len(added):,} values, but the data has {wanted:,} rows. Give one for each."
            )
        if self.totals:
            cells, known = list(added.cells()), added.known
            for total in self.totals:
                cells.insert(total.row, "")
            added = Field(cells) if known else text_field(cells)
            added.known = known
        others = [pair for pair in zip(self.data.names, self.data.columns, strict=True) if pair[0] != name]
        names, columns = map(list, zip(*others, (name, added), strict=True))
        return Frame(replace(self.data, names=names, columns=columns), self._decimal, self.totals)

    def select(self, numbers: Collection[str] = (), categories: Collection[str] = ()) -> Selection:
        numeric = {name: self._variable(name) for name in numbers}
        coded = {name: self._variable(name) for name in categories}
        used = {**coded, **numeric}
        missing = {name: variable.missing(name in numeric) for name, variable in used.items()}
        left_out = [total.row for total in self.totals]
        kept, rows = without(len(self.data), [left_out, *missing.values()])
        if not len(rows):
            advice = "Every row has a missing value" if len(self.data) else "There are no values"
            empty = [name for name in used if len(missing[name]) >= len(self.data) - len(left_out)]
            raise InputError(
                f"{advice} in {listed(empty or used, 'or')}. Give data for at least one whole row."
            )
        for variable in used.values():
            variable.notes.clear()
        columns = {name: self._numbers(variable, kept) for name, variable in numeric.items()}
        levels = {name: variable.categories(kept) for name, variable in coded.items()}
        notes = [
            *self.data.notes,
            *self._total_notes(numeric.values()),
            *self._unlabelled_total(columns.values(), len(rows)),
            *(note for variable in used.values() for note in variable.notes),
            *self._dropped(missing, len(self.data) - len(left_out) - len(rows)),
        ]
        dashed = (len(variable.field.rows_of(set(DASHES))) for variable in numeric.values())
        if self.data.listed and kept is not None and any(dashed):
            notes.append(
                "A dash that stands apart from a number is read as a missing value, not as a minus sign."
            )
        origins = {name: variable.origin for name, variable in numeric.items() if variable.origin}
        return Selection(columns, levels, rows, tuple(dict.fromkeys(notes)), origins, self._decimal)

    def _numbers(self, variable: Variable, rows: Sequence[int] | None) -> Column:
        return variable.numbers(rows, self._decimal, partial(self._likely_mark, variable))

    def _likely_mark(self, doubtful: Variable) -> str | None:
        names = [name for name in self.names if name != doubtful.name and self.data.names.count(name) == 1]
        variables = map(self._variable, names[:_COLUMNS_CONSULTED])
        marks = {mark for variable in variables if variable.is_numeric for mark in variable.marks()}
        if not marks and self.data.semicolons and not any("," in cell for cell in doubtful.field.spellings):
            return "comma"  # so that 2.500 is asked about
        return marks.pop() if len(marks) == 1 else None

    def _total_notes(self, variables: Collection[Variable]) -> Iterator[str]:
        part, skipped = "column" if self.data.listed else "row", [total.row for total in self.totals]

        @cache
        def addends(variable: Variable) -> Addends:
            return Addends(variable, skipped, partial(self._numbers, variable))

        labels = list(dict.fromkeys(total.label.partition("=")[0].strip() for total in self.totals))
        if "" in labels:
            yield f"The last {part} holds the totals, and is left out."
        if len(labels := list(filter(None, labels))) > 1:
            yield f"The {part}s labelled {listed(labels)} are not data, and are left out."
        elif labels:
            yield f"The {part} labelled {labels[0]} is not data, and is left out."
        for total in self.totals:
            for variable in variables:
                typed = stated_figure(variable.field.cell(total.row))
                if total.adds and is_number(typed) and not variable.origin:
                    sums = list(addends(variable).sums(total.row))
                    if not any(agrees(typed, each) for each in sums):
                        right = to_digits(sums[len(sums) > 1 and total != self.totals[-1]], 20)
                        yield (
                            f"The total of {variable.name} is given as {typed}, but the values add up to"
                            f" {'' if right.exact else 'about '}{right.decimal:f}."
                            " Check that they are copied correctly."
                        )

    def _unlabelled_total(self, columns: Collection[Column], length: int) -> Iterator[str]:
        if len(columns) < 2 or length < 4 or self.totals:
            return
        # Adding up a long column takes time, so first see whether its last value stands out.
        if length > LONG and not all(abs(c[length - 1]) > 10 * abs(c[length // 2]) for c in columns):
            return
        if all(column[length - 1] and 2 * column[length - 1] == column.total() for column in columns):
            yield "The last values equal the sums of the others, but are used as data. Remove any totals."
        elif length > 4 and all(_ends_in_mean(column) for column in columns):
            yield "The last values equal the means of the others, but are used as data. Remove any row of means."

    def _dropped(self, missing: Mapping[str, Sequence[int]], count: int) -> Iterator[str]:
        if not count:
            return
        shown = 20
        left_out = {total.row for total in self.totals}
        firsts = {
            name: set(map(int, rows[: shown + len(left_out)])) - left_out for name, rows in missing.items()
        }
        numbers = [str(row + 1) for row in sorted(set().union(*firsts.values()))[:shown]]
        numbers += [f"{count - shown:,} more"] * (count > shown)
        names = listed([name for name, rows in firsts.items() if rows], "or")
        if count == 1:
            yield f"Row {numbers[0]} is dropped, as it has no value for {names}."
        else:
            yield f"Rows {', '.join(numbers[:-1])} and {numbers[-1]} are dropped, as they have no value for {names}."

    def pair(self) -> tuple[str, str, str]:
        """x and y where no model names them, and a sentence that says so (empty if they are named x and y)."""
        if (x := meant("x", self.names)) and (y := meant("y", self.names)):
            return x, y, ""
        names = self.names if len(self.names) == 2 else self.variables
        if (x := _marked("x", self.names)) and (y := _marked("y", self.names)) and x != y:
            names = x, y
        if len(names) > 2 and len(self.data) <= LONG:
            names = tuple(name for name in names if self.is_numeric(name))
        if len(self.names) < 2:
            raise InputError(
                f"The data has only one column, {listed(self.names)}, and two are needed."
                " Separate them with commas, semicolons, tabs or spaces."
            )
        if len(names) != 2:
            model = " ~ ".join(self.names[:-3:-1])
            raise InputError(
                f'Say which columns to use, with a model such as "{model}". They are {listed(self.names)}.'
            )
        if sum(map(is_number, names)) == 1 and not self.data.listed:
            raise InputError(
                f"The first row, {listed(names)}, could be names or data. Correct it, or put a line of names above it."
            )
        x, y = names[::-1] if _marked("y", names[:1]) or _marked("x", names[1:]) else names
        labels = self.data.first_cells(self.data.names.index(x))
        if len(set(labels)) == len(labels) > 1 and not self.is_numeric(x):
            raise InputError(
                f"{x} would be x, but it holds labels such as {quoted(labels[0])}. Put numbers in their place:"
                " 1, 2, 3 and so on, if they are equal steps of time."
            )
        return x, y, f"{'' if self.data.listed else 'The column '}{x} is taken as x, and {y} as y."


def _ends_in_mean(column: Column) -> bool:
    last = column[len(column) - 1]
    return last != column[0] and last * len(column) == column.total()


def _marked(letter: str, names: Collection[str]) -> str | None:
    """The one name such as "Sales (y)" or "Sales, y"."""
    found = [
        name
        for name in names
        if re.search(rf"(?i)^{letter}$|, ?{letter}$|\({letter}\)|^{letter} ?[(:=]", name)
    ]
    return found[0] if len(found) == 1 else None


def frame_of_lists(lists: Mapping[str, object], decimal: str | None = None) -> Frame:
    """Columns given one by one, as --x and --y are."""
    return Frame(dataset_of_lists(list(lists.items()), decimal), decimal)


def read_frame(data: object, sheet: str | None = None, decimal: str | None = None) -> Frame:
    """A path, pasted text, `Content`, a dict of columns, a list of rows, an array, or a pandas or polars frame."""
    return Frame(read_dataset(data, sheet, decimal), decimal)
