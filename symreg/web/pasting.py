"""Where pasted text belongs in the page's grid. No value is dropped, split or moved out of line."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from symreg.core.errors import InputError
from symreg.reading.cells import is_figure, is_value, is_word
from symreg.reading.dialects import dialect_of, with_plain_line_ends
from symreg.reading.lists import read_items, refuse_doubtful_commas
from symreg.reading.pages import raw_rows
from symreg.reading.sources import Content

Rows: TypeAlias = list[list[str]]

MOST_GRID_CELLS = 2000

_WHAT = "the pasted text"


@dataclass(frozen=True)
class Placing:
    rows: Rows | None  # None if the text cannot be shown, and is to be used as a file
    top: int = 0
    left: int = 0
    clears: str = "all"  # what goes first: "all", the "columns" from `top` down, or "nothing"


def placed(text: str, grid: Rows, top: int, left: int, variables: bool) -> Placing:
    """`top` and `left` are the cell pasted into. A grid of `variables` has one in each column, under its name."""
    rows = _cut(with_plain_line_ends(text).removesuffix("\n"))
    if not rows or sum(map(len, rows)) > MOST_GRID_CELLS:
        if (top, left) != (0, 0) and any(is_figure(cell) for row in grid for cell in row):
            raise InputError(
                "That cannot be joined to what is in the grid. Clear it, and paste the whole table."
            )
        return Placing(None)
    room = max(map(len, grid), default=0) - left
    if variables and _runs_across(rows, room):
        rows = [list(column) for column in zip(*rows, strict=True)]
    block = len(rows) > 1
    if variables and top <= 1:
        has_names = any(is_word(cell) for row in grid[:1] for cell in row)
        outgrows_names = not left and len(rows[0]) > room
        if block and (outgrows_names or (_are_names(rows[0]) and not _are_names(rows[1]))):
            top = 0
        elif has_names and any(map(is_figure, rows[0])):
            top = 1
    if block and len(rows[0]) > 1 and (top, left) == (0, 0):
        return Placing(rows)
    return Placing(rows, top, left, "columns" if block and variables and top <= 1 else "nothing")


def _cut(text: str) -> Rows | None:
    lines = [line.strip(" ") for line in text.split("\n")]
    cells = [[cell.strip() for cell in line.split("\t")] for line in lines]
    if len(set(map(len, cells))) == 1 < len(cells[0]) and '"' not in text and dialect_of(text) == "\t":
        return cells  # from a spreadsheet, whose empty cells keep their places
    filled = list(filter(None, lines))
    if len(lines) > 1 and "\t" not in text and _is_column(filled):
        return cells
    if len(filled) == 1 and not re.search(r"\)[\s,;and]*\(", text):
        return _listed(filled[0])
    rows = raw_rows(Content(text.encode(errors="replace"), _WHAT), MOST_GRID_CELLS)
    if not rows:
        return None
    width = max(map(len, rows))
    return cells if width == 1 and "\t" not in text else [row + [""] * (width - len(row)) for row in rows]


def _is_column(lines: list[str]) -> bool:
    """1,5 over 2,5 is two numbers with decimal commas, unless they stand under two names."""
    if not re.search(r"[\d,;|]|  ", "\n".join(lines)):
        return True  # labels, which may have spaces in them
    if all(" " in line for line in lines[1:]):
        return False  # 10 200 over 12 300 is two columns, not thousands
    return all(map(is_value, lines[1:])) and all(is_value(line) or "," not in line for line in lines[:1])


def _listed(line: str) -> Rows:
    """One line: a list, perhaps after its name, or the rows of a table with ; between them."""
    parts = line.split(";")
    if len(parts) > 1 and all(len(part.split()) > 1 for part in parts):
        return _cut("\n".join(parts)) or [[line]]
    if (is_value(line) and " " not in line) or not any(map(str.isdigit, line)):
        return [[line]]
    named = re.fullmatch(r"([^\W\d][^\d:=]*?)[\s:=]+([-−+.(\[]?\d.*)", line)
    name, values = ([named[1]], named[2]) if named else ([], line)
    refuse_doubtful_commas(values, "The pasted text", None)
    items = read_items(values, "The pasted text")
    return [[*name, *items]] if len(items) > 1 else [[line]]


def _are_names(row: list[str]) -> bool:
    return any(map(is_word, row)) and not any(map(is_figure, row))


def _runs_across(rows: Rows, room: int) -> bool:
    """Books print a variable to a row. Rows that fit under the grid's names are cases, though."""
    figures = [row[1:] if is_word(row[0]) else row for row in rows]
    wide = len(figures[0]) > max(len(rows), 2) and len(rows[0]) > room
    return wide and all(is_value(cell) for row in figures for cell in row)
