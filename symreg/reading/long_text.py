"""Long columns of text. numpy cuts the lines into cells, and only unusual cells are read one by one."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from symreg.core.columns import Column
from symreg.core.limbs import Array
from symreg.core.progress import progress
from symreg.reading.cutting import WIDEST, columns_of
from symreg.reading.dialects import split_rows, with_plain_line_ends
from symreg.reading.digits import COMMA, MARKS, POINT, TWO_WAYS, Digits, exact_column, read_digits
from symreg.reading.fields import Category, Field
from symreg.reading.layouts import Layout, is_comment
from symreg.reading.long_fields import CodedField, as_rows, coded, spread, taken
from symreg.reading.pages import Middle, record_end
from symreg.reading.rows import Row, tidied

_BLOCK = 1 << 22  # characters cut up at once
_FEW_LINES = 2000


def piece_of(cells: Sequence[str]) -> Array:
    """Some rows of one column, as UTF-8."""
    encoded = [cell.encode(errors="replace").replace(b"\0", b"?") for cell in cells]
    return np.array(encoded, object if max(map(len, encoded), default=0) > WIDEST else bytes)


def _text(cell: bytes) -> str:
    return tidied(cell.decode())


def _coded_field(pieces: Sequence[Array]) -> CodedField:
    distinct, codes = coded(chain.from_iterable(piece.tolist() for piece in pieces))
    return CodedField(list(map(_text, distinct)), codes)


class _Reading(NamedTuple):
    digits: Digits
    odd_rows: Array  # those that are not plain digits
    odd: CodedField


class TextField(Field):
    def __init__(self, pieces: Sequence[Array]) -> None:
        self._pieces = [piece for piece in pieces if len(piece)]
        self._starts = [0, *accumulate(map(len, self._pieces))]

    def __len__(self) -> int:
        return self._starts[-1]

    def cell(self, row: int) -> str:
        place = bisect_right(self._starts, row) - 1
        return _text(self._pieces[place][row - self._starts[place]])

    def cells(self) -> Sequence[str]:
        return _coded_field(self._pieces).cells()

    def category(self, rows: Sequence[int] | None) -> Category:
        reading = self._reading
        return (reading.odd if len(reading.odd) == len(self) else _coded_field(self._pieces)).category(rows)

    @cached_property
    def _reading(self) -> _Reading:
        parts = [read_digits(np.zeros(len(p), "S1") if p.dtype == object else p) for p in self._pieces]
        odd = _coded_field([piece[part.flags == 0] for piece, part in zip(self._pieces, parts, strict=True)])
        digits = Digits(*map(np.concatenate, zip(*parts, strict=True)))
        return _Reading(digits, np.flatnonzero(digits.flags == 0), odd)

    @cached_property
    def spellings(self) -> Mapping[str, int]:
        (flags, digits, _), odd_rows, odd = self._reading
        kinds, marks = (POINT, COMMA, POINT | TWO_WAYS, COMMA | TWO_WAYS), flags & MARKS
        rows = [
            *spread(len(self)),
            int(np.argmax(flags > 0)),
            int(np.argmax(digits > 0)),
            *(int(np.argmax(marks == kind)) for kind in kinds),
        ]
        found = {self.cell(row): row for row in sorted(rows, reverse=True) if flags[row]}
        found |= zip(odd.spellings, odd_rows[list(odd.spellings.values())].tolist(), strict=True)
        return dict(sorted(found.items(), key=itemgetter(1)))

    def rows_of(self, cells: Collection[str]) -> Sequence[int]:
        return as_rows(taken(self._reading.odd_rows, self._reading.odd.rows_of(cells)))

    def column(self, values: Mapping[str, Fraction], mark: str, rows: Sequence[int] | None) -> Column:
        (flags, digits, power), odd_rows, odd = self._reading
        del self._reading  # as large as the column that it becomes
        if (thousands := flags & MARKS == (COMMA if mark == "point" else POINT) | TWO_WAYS).any():
            power = power * ~thousands
        column = exact_column(flags := taken(flags, rows), taken(digits, rows), taken(power, rows))
        if flags.all():
            return column
        category = odd.category(None)
        codes = np.full(len(self), len(category.levels))
        codes[odd_rows] = category.codes
        # The empty text stands for each plain cell, to which nothing is added.
        return column + CodedField([*category.levels, ""], codes).column(
            {**values, "": Fraction(0)}, mark, rows
        )


def _blocks(middle: Middle) -> Iterator[tuple[int, int]]:
    start = middle.start
    while start < middle.end:
        end = min(
            record_end(middle.text, start, min(start + _BLOCK, middle.end - 1), middle.line_end), middle.end
        )
        yield start, end
        start = end


class Cutter:
    """Cuts the middle of a text into columns, between the first rows and the last that its layout has."""

    def __init__(self, layout: Layout, middle: Middle) -> None:
        self._layout = layout
        self._columns: list[list[Array]] = [[] for _ in range(layout.width)]
        self._lines: list[Array] = []
        self.short_lines: list[int] = []
        self.comments: list[Row] = []
        head = [row for row in layout.body if row.line < middle.first_line]
        self._add_rows(head)
        self._sizes = [min(first.itemsize // 8 * 8 + 8, WIDEST) for (first,) in self._columns]
        line = middle.first_line
        for start, end in progress(list(_blocks(middle)), "Reading"):
            line = self._add_text(with_plain_line_ends(middle.text[start:end]), line)
        self._add_rows(layout.body[len(head) :])
        self.fields: list[Field] = [TextField(pieces) for pieces in self._columns]
        self.lines = as_rows(np.concatenate(self._lines))

    def _add(self, pieces: list[Array], lines: Array) -> None:
        self._lines.append(lines.astype(np.int32))
        for column, piece in zip(self._columns, pieces, strict=True):
            column.append(piece)

    def _add_rows(self, rows: list[Row]) -> None:
        cells = list(map(self._layout.fitted, rows))
        pieces = [piece_of([row[place] for row in cells]) for place in range(self._layout.width)]
        self._add(pieces, np.array([row.line for row in rows]))

    def _add_text(self, text: str, first_line: int) -> int:
        """Returns the number of the next line."""
        dialect, width = self._layout.dialect, self._layout.width
        assert dialect
        pieces, count = columns_of(text, dialect, self._sizes)
        numbers = np.arange(count)
        if pieces is not None and len(pieces[0]) != count:
            numbers = np.flatnonzero([bool(line.strip(" \t")) for line in text.split("\n")])
        if pieces is not None and len(pieces[0]) == len(numbers):  # else there are line breaks inside quotes
            if not (pieces[0] != b"").all():
                filled = np.any([piece != b"" for piece in pieces], axis=0)
                pieces, numbers = [piece[filled] for piece in pieces], numbers[filled]
            self._add(pieces, numbers + first_line)
        elif count > _FEW_LINES and (half := record_end(text, 0, len(text) // 2, "\n")) < len(text):
            # A few irregular lines must not slow the many round them.
            self._add_text(text[half:], self._add_text(text[:half], first_line))
        else:
            rows = split_rows(text, dialect, first_line, width)
            self.comments += [row for row in rows if is_comment(row, width)]
            rows = [row for row in rows if not is_comment(row, width)]
            self.short_lines += self._layout.short_lines(rows)
            self._add_rows(rows)
        return first_line + count
