"""Two-way tables: counts with their labels, and matrices."""

import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from symreg.core.errors import InputError
from symreg.reading.cells import counts_up, is_total, is_value, is_word
from symreg.reading.dialects import SPACES, with_plain_line_ends
from symreg.reading.fields import cell_of
from symreg.reading.layouts import Layout
from symreg.reading.lists import read_figures, read_items, values_of
from symreg.reading.margins import Margins
from symreg.reading.numbers import is_number, quoted, read_count
from symreg.reading.pages import read_page, text_layout
from symreg.reading.sources import is_file
from symreg.reading.totals import stated_figure

MOST_TABLE_CELLS = 250_000

_RAW_DATA = "If each row is one subject, name the two columns to tabulate with --rows and --cols."
_COUNT_NAME = re.compile(r"n|f|counts?|freq\w*\.?|number|observed", re.IGNORECASE)
_CLASSIFIER = re.compile(r".+\\.+|age|year|dose|grade|score|rating|sex|gender|group|class", re.IGNORECASE)
_ANNOTATED = re.compile(r"^(\d[\d,]*|) ?\([\d.,]+ ?%?\)$")  # with its percentage or expected count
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


@dataclass
class _Grid:
    """Cells as text, before it is known whether the first column holds labels."""

    body: list[list[str]]
    header: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    labelled: bool = False  # the first column is known to hold labels
    column_name: str = ""

    def drop_column(self, place: int) -> None:
        for row in filter(None, [self.header, *self.body]):
            del row[place]


def _typed_lines(text: str) -> list[str]:
    """Semicolons end the rows, unless the text has several lines and they separate its cells."""
    text = with_plain_line_ends(text).replace("\\n", "\n").strip("\n").rstrip()
    if re.fullmatch(
        r"\s*+[\[(][\s\[(]*+[^][()]++(?:[])][\s,;]*+[\[(][^][()]++)++[\s\])]++", text
    ):  # [[1, 2], [3, 4]]
        return re.findall(r"[\[(]([^][()]+)[])]", text)
    pieces = [piece for piece in re.split(r"[;\n]", text.strip("[]")) if piece.strip()]
    if "\n" not in text or (";" in text and all(len(re.split(r"[,\s]+", p.strip())) > 1 for p in pieces)):
        return [piece.strip(" ") for piece in pieces]
    return text.split("\n")


def _refuse_large(cells: int) -> None:
    if cells > MOST_TABLE_CELLS:
        raise InputError(f"The table has more than the limit of {MOST_TABLE_CELLS:,} cells. {_RAW_DATA}")


def _of_layout(layout: Layout) -> _Grid:
    _refuse_large(layout.width * len(layout.body))
    for row in layout.body:
        if len(row.cells) != layout.width and (len(row.cells) < layout.width or layout.dialect == SPACES):
            _refuse_ragged([row.cells, [""] * layout.width], f"Line {row.line:,}")
    page = [*([layout.header.cells] if layout.header else []), *map(layout.fitted, layout.body)]
    page = [list(row) for row in zip(*filter(any, zip(*page, strict=True)), strict=True)]
    return _Grid(page[bool(layout.header) :], page[0] if layout.header else None, list(layout.notes))


def _refuse_ragged(rows: list[list[str]], first: str = "Row 1") -> None:
    for other in rows:
        if len(other) != len(rows[0]):
            raise InputError(
                f"The table's rows differ in length. {first}, {quoted(' '.join(rows[0]))}, has {len(rows[0])} cells"
                f" where another has {len(other)}. Write 0 or a dash in each empty cell."
            )


def _of_frame(frame: Any) -> _Grid:
    _refuse_large(len(frame) * len(frame.columns))
    if hasattr(frame, "get_columns"):  # polars
        return _Grid(
            [[cell_of(cell, "The table") for cell in row] for row in frame.rows()], list(frame.columns)
        )
    body = [[cell_of(cell, "The table") for cell in row] for row in frame.itertuples(name=None)]
    header = [cell_of(name, "The table") for name in (frame.index.name, *frame.columns)]
    numbered = type(frame.index).__name__ == "RangeIndex" or all(is_word(row[1]) for row in body if row[1:])
    if not numbered or frame.index.name is not None:
        return _Grid(body, header, labelled=True, column_name=cell_of(frame.columns.name, "The table"))
    return _Grid(
        [row[1:] for row in body], None if type(frame.columns).__name__ == "RangeIndex" else header[1:]
    )


def _of_rows(rows: list[list[str]]) -> _Grid:
    headed = len(rows) > 1 and len(rows[0]) > 1 and (not rows[0][0] or any(map(is_word, rows[0][1:])))
    if headed and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")
    _refuse_ragged(rows)
    return _Grid(rows[headed:], rows[0] if headed else None)


def _grid(table: Any, sheet: str | None) -> _Grid:
    if is_file(table):
        layout, middle = read_page(table, sheet, in_parts=True)
        if middle:  # a million subjects are refused before they are cut into cells
            _refuse_large(layout.width * layout.body[-1].line)
            layout = text_layout(middle.text, "the table")
        return _of_layout(layout)
    if isinstance(table, str):
        lines = _typed_lines(table)
        rows = [read_items(line, "--table") for line in lines if line.strip()]
        if all(cell and is_value(cell) for row in rows for cell in row):
            return _of_rows(rows)
        named = [line.split(":") for line in lines if line.strip()]
        if all(len(parts) == 2 and is_word(parts[0]) for parts in named):  # Men: 20, 30
            return _of_rows([[label.strip(), *read_items(counts, label)] for label, counts in named])
        return _of_layout(text_layout("\n".join(lines), "the table"))
    if hasattr(table, "columns"):
        return _of_frame(table)
    if isinstance(table, dict):
        inner = [row for row in table.values() if isinstance(row, dict)]
        names = list(dict.fromkeys(name for row in inner for name in row))
        cells = [
            [row.get(name, 0) for name in names] if isinstance(row, dict) else row for row in table.values()
        ]
        rows = [[str(label), *read_items(row, "The table")] for label, row in zip(table, cells, strict=True)]
        _refuse_ragged(rows)
        return _Grid(rows, ["", *map(str, names)] if names else None, labelled=True)
    given = values_of(table.tolist() if hasattr(table, "tolist") else table, "--table")
    return _of_rows([[cell_of(cell, "The table") for cell in values_of(row, "The table")] for row in given])


def _as_printed_by_software(grid: _Grid) -> _Grid:
    """Takes out what R, pandas, SPSS and journals print round the labels and the counts."""
    body = grid.body
    if any(_ANNOTATED.fullmatch(cell) for row in body for cell in row):
        body[:] = [[_ANNOTATED.sub(r"\1", cell) for cell in row] for row in body]
        for place in reversed(range(len(body[0]))):
            if not any(row[place] for row in body):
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


def _with_labels_first(grid: _Grid) -> _Grid:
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


def _is_long_form(grid: _Grid) -> bool:
    if len(grid.body) < 2 or len(grid.body[0]) != 3 or any(is_word(row[2]) for row in grid.body):
        return False
    counted = grid.header is not None and bool(_COUNT_NAME.fullmatch(grid.header[2]))
    repeated = len({row[0] for row in grid.body}) < len(grid.body)
    return (counted and repeated) or all(is_word(row[1]) for row in grid.body)


def _refuse_subjects(grid: _Grid, labelled: bool) -> None:
    """Codes such as 0 and 1, with a row for each subject, would otherwise pass for counts."""
    if grid.header is None:
        return
    labels = Counter(row[0] for row in grid.body if labelled and row[0] and not is_total(row[0]))
    for label, times in labels.items():
        if times > 1:
            raise InputError(f"More than one row of the table is labelled {quoted(label)}. {_RAW_DATA}")
    columns = list(map(set, zip(*grid.body, strict=True)))[labelled:]
    coded = all(cell in _CODES for column in columns for cell in column)
    least = _MOST_LABELLED if any(is_word(row[0]) for row in grid.body) else 6
    if coded and len(grid.body) >= least and all(len(column) * 2 <= len(grid.body) for column in columns):
        raise InputError(
            f"The cells look like codes, not counts. {_RAW_DATA} If they are counts, give them without headings."
        )


def _has_row_labels(grid: _Grid) -> bool:
    first = [row[0] for row in grid.body]
    if grid.labelled or any(is_word(cell) or re.search(r"[<>≤≥]|\d\+", cell) for cell in first):
        return True
    if grid.header is None or not grid.header[0]:
        return grid.header is not None
    corner, *columns = grid.header
    numbered = is_word(corner) and all(map(is_number, columns))
    return len(columns) > 1 and (counts_up(first) or numbered or bool(_CLASSIFIER.fullmatch(corner)))


def _from_long_form(grid: _Grid, decimal: str | None) -> CountTable:
    """One line for each cell: the row's label, the column's label and the count."""
    cells: dict[tuple[str, str], int] = {}
    for row, column, count in grid.body:
        if not is_total(row) and not is_total(column):
            if (row, column) in cells:
                raise InputError(f"The table has {row} with {column} more than once. {_RAW_DATA}")
            cells[row, column] = read_count(count, f"The count for {row} and {column}", decimal)
    rows, columns = (tuple(dict.fromkeys(pair[side] for pair in cells)) for side in (0, 1))
    if not 0 < len(rows) * len(columns) <= MOST_TABLE_CELLS:
        raise InputError(f"The table must have from 1 to {MOST_TABLE_CELLS:,} cells. {_RAW_DATA}")
    counts = tuple(tuple(cells.get((row, column), 0) for column in columns) for row in rows)
    row_name, column_name, count_name = grid.header or ("", "", "the last column")
    note = f"Each line is read as one cell of the table, with its count in {count_name}."
    return CountTable(counts, rows, columns, row_name, column_name, (*grid.notes, note))


def read_count_table(table: object, sheet: str | None = None, decimal: str | None = None) -> CountTable:
    """A string is the table as typed; a `Path` or `Content` is a file. Also nested lists, arrays and frames."""
    grid = _grid(table, sheet)
    if not grid.body or not grid.body[0]:
        raise InputError('The table has no counts. Write its rows as in "30 20; 15 35".')
    _refuse_large(len(grid.body) * len(grid.body[0]))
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
        raise InputError(f"{where}: {quoted(cell)} is not a count. {_RAW_DATA}")
    return read_count(typed, where, decimal)


def read_matrix(table: object, what: str, decimal: str | None = None) -> list[list[Fraction]]:
    given = _typed_lines(table) if isinstance(table, str) else table
    rows = values_of(given.tolist() if hasattr(given, "tolist") else given, what)
    figures = [read_figures(row, f"{what}, row {place}", decimal) for place, row in enumerate(rows, 1)]
    figures = [row for row in figures if row]
    if not figures:
        raise InputError(f'{what} is empty. Write its rows as in "20 93; 93 527".')
    _refuse_ragged([[figure.typed for figure in row] for row in figures])
    return [[figure.value for figure in row] for row in figures]
