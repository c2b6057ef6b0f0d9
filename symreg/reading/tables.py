"""Two-way tables: counts with their labels, and matrices."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from symreg.core.errors import InputError
from symreg.reading.cells import counts_up, is_total, is_word
from symreg.reading.grids import (
    MOST_TABLE_CELLS,
    RAW_DATA,
    Grid,
    grid_of,
    refuse_large,
    refuse_ragged,
    typed_lines,
)
from symreg.reading.lists import read_figures, values_of
from symreg.reading.margins import Margins
from symreg.reading.numbers import is_number, quoted, read_count
from symreg.reading.totals import stated_figure

_COUNT_NAME = re.compile(r"n|f|counts?|freq\w*\.?|number|observed", re.IGNORECASE)
_CLASSIFIER = re.compile(r".+\\.+|age|year|dose|grade|score|rating|sex|gender|group|class", re.IGNORECASE)
_BRACKETED = re.compile(r" ?\([\d.,]+ ?%?\)")  # a count's percentage or expected value
_ANNOTATED = re.compile(rf"^(\d[\d,]*){_BRACKETED.pattern}$")
_CODES = {"", *"0123456789"}
_MOST_LABELLED = 30  # rows; past that, labels are the subjects' names


@dataclass(frozen=True)
class CountTable:
    counts: tuple[tuple[int, ...], ...]
    rows: tuple[str, ...] | None = None  # None where the table has no labels
    columns: tuple[str, ...] | None = None
    row_name: str = ""  # what the rows classify, where that is known
    column_name: str = ""
    notes: tuple[str, ...] = ()


def _as_printed_by_software(grid: Grid) -> Grid:
    """Takes out what R, pandas, SPSS and journals print round the labels and the counts."""
    body = grid.body
    spare = [i for i in range(1, len(body[0])) if all(_BRACKETED.fullmatch(row[i]) for row in body)]
    if spare or any(_ANNOTATED.match(cell) for row in body for cell in row):
        body[:] = [[_ANNOTATED.sub(r"\1", cell) for cell in row] for row in body]
        for place in reversed(spare):
            grid.drop_column(place)
        grid.notes.append("The figures in brackets are left out.")
    if not grid.header or len(body) < 3 or len(body[0]) < 3:
        return grid
    first = [row[0] for row in body]
    if (
        not grid.header[0]
        and len(body[0]) == 4
        and counts_up(first)
        and _COUNT_NAME.fullmatch(grid.header[3])
    ):
        grid.drop_column(0)  # row numbers, beside a line for each cell
    elif (
        is_word(first[0]) and grid.header[0] and not any(body[0][1:])
    ):  # the rows' name, on a line of its own
        grid.column_name, grid.header[0], grid.labelled = grid.header[0], body.pop(0)[0], True
    elif is_word(first[0]) and not grid.header[1] and all(not cell or is_total(cell) for cell in first[1:]):
        for row in body:  # the rows' name, in a column of its own
            row[1] = row[1] or row[0]
        grid.drop_column(0)
        grid.header[0], grid.labelled = first[0], True
    return grid


def _with_labels_first(grid: Grid) -> Grid:
    """Moves a column of labels that stands last, and takes a first row such as "Dose 10 20" for the header."""
    corner, *below = (row[0] for row in grid.body)
    if (
        grid.header is None
        and len(below) > 1
        and (_CLASSIFIER.fullmatch(corner) or (not corner and all(below)))
    ):
        grid.header = grid.body.pop(0)
    if not _has_row_labels(grid) and all(is_word(row[-1]) for row in grid.body):
        for row in filter(None, [grid.header, *grid.body]):
            row.insert(0, row.pop())
    return grid


def _is_long_form(grid: Grid) -> bool:
    if len(grid.body) < 2 or len(grid.body[0]) != 3 or any(is_word(row[2]) for row in grid.body):
        return False
    counted = grid.header is not None and bool(_COUNT_NAME.fullmatch(grid.header[2]))
    repeated = len({row[0] for row in grid.body}) < len(grid.body)
    return (counted and repeated) or all(is_word(row[1]) for row in grid.body)


def _refuse_subjects(grid: Grid, labelled: bool) -> None:
    """Codes such as 0 and 1, with a row for each subject, would otherwise pass for counts."""
    if grid.header is None:
        return
    labels = Counter(row[0] for row in grid.body if labelled and row[0] and not is_total(row[0]))
    for label, times in labels.items():
        if times > 1:
            raise InputError(f"More than one row of the table is labelled {quoted(label)}. {RAW_DATA}")
    columns = list(map(set, zip(*grid.body, strict=True)))[labelled:]
    coded = all(cell in _CODES for column in columns for cell in column)
    least = _MOST_LABELLED if any(is_word(row[0]) for row in grid.body) else 6
    if coded and len(grid.body) >= least and all(len(column) * 2 <= len(grid.body) for column in columns):
        raise InputError(
            f"The cells look like codes, not counts. {RAW_DATA} If they are counts, give them without headings."
        )


def _has_row_labels(grid: Grid) -> bool:
    first = [row[0] for row in grid.body]
    if grid.labelled or any(is_word(cell) or re.search(r"[<>≤≥]|\d\+", cell) for cell in first):
        return True
    if grid.header is None or not grid.header[0]:
        return grid.header is not None
    corner, *columns = grid.header
    numbered = is_word(corner) and all(map(is_number, columns))
    return len(columns) > 1 and (counts_up(first) or numbered or bool(_CLASSIFIER.fullmatch(corner)))


def _from_long_form(grid: Grid, decimal: str | None) -> CountTable:
    """One line for each cell: the row's label, the column's label and the count."""
    cells: dict[tuple[str, str], int] = {}
    for row, column, count in grid.body:
        if not is_total(row) and not is_total(column):
            if (row, column) in cells:
                raise InputError(f"The table has {row} with {column} more than once. {RAW_DATA}")
            cells[row, column] = read_count(count, f"The count for {row} and {column}", decimal)
    rows, columns = (tuple(dict.fromkeys(pair[side] for pair in cells)) for side in (0, 1))
    if not 0 < len(rows) * len(columns) <= MOST_TABLE_CELLS:
        raise InputError(f"The table must have from 1 to {MOST_TABLE_CELLS:,} cells. {RAW_DATA}")
    counts = tuple(tuple(cells.get((row, column), 0) for column in columns) for row in rows)
    row_name, column_name, count_name = grid.header or ("", "", "the last column")
    note = f"Each line is read as one cell of the table, with its count in {count_name}."
    return CountTable(counts, rows, columns, row_name, column_name, (*grid.notes, note))


def read_count_table(table: object, sheet: str | None = None, decimal: str | None = None) -> CountTable:
    """A string is the table as typed; a `Path` or `Content` is a file. Also nested lists, arrays and frames."""
    grid = grid_of(table, sheet)
    if not grid.body or not grid.body[0]:
        raise InputError('The table has no counts. Write its rows as in "30 20; 15 35".')
    refuse_large(len(grid.body) * len(grid.body[0]))
    if _is_long_form(_as_printed_by_software(grid)):
        return _from_long_form(grid, decimal)
    labelled = _has_row_labels(_with_labels_first(grid))
    _refuse_subjects(grid, labelled)
    if labelled and len(grid.body[0]) == 1:
        raise InputError(
            'The table has no counts. Write its rows as in "30 20; 15 35". For a file, leave out --table.'
        )
    rows = [row[0].removesuffix(":") for row in grid.body] if labelled else None
    columns = grid.header and grid.header[labelled:]
    cells = [row[labelled:] for row in grid.body]
    counts = [
        [_count(cell, _place(rows, i, columns, j), decimal) for j, cell in enumerate(row)]
        for i, row in enumerate(cells)
    ]
    margins = Margins(counts, rows, columns)
    notes = [*grid.notes, *margins.removed()]
    if any("" in row[: len(margins.counts[0])] for row in cells[: len(margins.counts)]):
        notes.append("Empty cells are read as 0.")
    if grid.header and grid.header[0] and labelled and not grid.labelled:
        for part, labels in (("row", margins.columns), ("column", margins.rows)):
            if labels and all(map(is_number, labels)):
                notes.append(f"The numbers in the first {part} are read as labels, not counts.")
    first = [row[0] or 0 for row in margins.counts]
    if columns and not labelled and len(first) + len(columns) > 4 and first == sorted(set(first)):
        notes.append(f"{columns[0]} is read as counts. If it labels the rows, leave its heading empty.")
    top = [count or 0 for count in margins.counts[0]] if rows and not grid.header and len(counts) > 2 else []
    if rows and len(top) > 2 and top == sorted(set(top)) and (top[-1] - top[0] < len(top) or gcd(*top) >= 5):
        notes.append(
            f"The row {rows[0]} is read as counts. If it heads the columns, leave its first cell empty."
        )
    row_name, _, column_name = (grid.header[0] if grid.header and labelled else "").partition("\\")
    return CountTable(
        tuple(tuple(count or 0 for count in row) for row in margins.counts),
        tuple(margins.rows) if margins.rows else None,
        tuple(margins.columns) if margins.columns else None,
        row_name.strip(),
        column_name.strip() or grid.column_name,
        tuple(notes),
    )


def _place(rows: list[str] | None, i: int, columns: list[str] | None, j: int) -> str:
    return f"Row {rows[i] if rows else i + 1}, column {columns[j] if columns else j + 1} of the table"


def _count(cell: str, where: str, decimal: str | None) -> int | None:
    if not (typed := stated_figure(cell)):
        return None
    if is_word(typed):
        raise InputError(f"{where}: {quoted(cell)} is not a count. {RAW_DATA}")
    return read_count(typed, where, decimal)


def read_matrix(table: object, what: str, decimal: str | None = None) -> list[list[Fraction]]:
    given = typed_lines(table) if isinstance(table, str) else table
    rows = values_of(given.tolist() if hasattr(given, "tolist") else given, what)
    figures = [read_figures(row, f"{what}, row {place}", decimal) for place, row in enumerate(rows, 1)]
    figures = [row for row in figures if row]
    if not figures:
        raise InputError(f'{what} is empty. Write its rows as in "20 93; 93 527".')
    refuse_ragged([[figure.typed for figure in row] for row in figures])
    return [[figure.value for figure in row] for row in figures]
