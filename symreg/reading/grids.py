"""A table's cells as text, whatever it was given as."""

import re
from dataclasses import dataclass, field
from typing import Any

from symreg.core.errors import InputError
from symreg.reading.cells import is_value, is_word
from symreg.reading.dialects import SPACES, with_plain_line_ends
from symreg.reading.fields import cell_of
from symreg.reading.layouts import Layout
from symreg.reading.lists import read_items, values_of
from symreg.reading.numbers import quoted
from symreg.reading.pages import read_page, text_layout
from symreg.reading.sources import is_file

MOST_TABLE_CELLS = 250_000

RAW_DATA = "If each row is one subject, name the two columns to tabulate with --rows and --cols."


@dataclass
class Grid:
    """Cells as text, before it is known whether the first column holds labels."""

    body: list[list[str]]
    header: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    labelled: bool = False  # the first column is known to hold labels
    column_name: str = ""

    def drop_column(self, place: int) -> None:
        for row in filter(None, [self.header, *self.body]):
            del row[place]


def typed_lines(text: str) -> list[str]:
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


def refuse_large(cells: int) -> None:
    if cells > MOST_TABLE_CELLS:
        raise InputError(f"The table has more than the limit of {MOST_TABLE_CELLS:,} cells. {RAW_DATA}")


def _of_layout(layout: Layout) -> Grid:
    refuse_large(layout.width * len(layout.body))
    for row in layout.body:
        if len(row.cells) != layout.width and (len(row.cells) < layout.width or layout.dialect == SPACES):
            refuse_ragged([row.cells, [""] * layout.width], f"Line {row.line:,}")
    page = [*([layout.header.cells] if layout.header else []), *map(layout.fitted, layout.body)]
    page = [list(row) for row in zip(*filter(any, zip(*page, strict=True)), strict=True)]
    return Grid(page[bool(layout.header) :], page[0] if layout.header else None, list(layout.notes))


def refuse_ragged(rows: list[list[str]], first: str = "Row 1") -> None:
    for other in rows:
        if len(other) != len(rows[0]):
            raise InputError(
                f"The table's rows differ in length. {first}, {quoted(' '.join(rows[0]))}, has {len(rows[0])} cells"
                f" where another has {len(other)}. Write 0 or a dash in each empty cell."
            )


def _of_frame(frame: Any) -> Grid:
    refuse_large(len(frame) * len(frame.columns))
    if hasattr(frame, "get_columns"):  # polars
        return Grid(
            [[cell_of(cell, "The table") for cell in row] for row in frame.rows()], list(frame.columns)
        )
    body = [[cell_of(cell, "The table") for cell in row] for row in frame.itertuples(name=None)]
    header = [cell_of(name, "The table") for name in (frame.index.name, *frame.columns)]
    numbered = type(frame.index).__name__ == "RangeIndex" or all(is_word(row[1]) for row in body if row[1:])
    if not numbered or frame.index.name is not None:
        return Grid(body, header, labelled=True, column_name=cell_of(frame.columns.name, "The table"))
    return Grid(
        [row[1:] for row in body], None if type(frame.columns).__name__ == "RangeIndex" else header[1:]
    )


def _of_rows(rows: list[list[str]]) -> Grid:
    headed = len(rows) > 1 and len(rows[0]) > 1 and (not rows[0][0] or any(map(is_word, rows[0][1:])))
    if headed and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")
    refuse_ragged(rows)
    return Grid(rows[headed:], rows[0] if headed else None)


def grid_of(table: Any, sheet: str | None) -> Grid:
    if is_file(table):
        layout, middle = read_page(table, sheet, in_parts=True)
        if middle:  # a million subjects are refused before they are cut into cells
            refuse_large(layout.width * layout.body[-1].line)
            layout = text_layout(middle.text, "the table")
        return _of_layout(layout)
    if isinstance(table, str):
        lines = typed_lines(table)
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
        refuse_ragged(rows)
        return Grid(rows, ["", *map(str, names)] if names else None, labelled=True)
    given = values_of(table.tolist() if hasattr(table, "tolist") else table, "--table")
    return _of_rows([[cell_of(cell, "The table") for cell in values_of(row, "The table")] for row in given])
