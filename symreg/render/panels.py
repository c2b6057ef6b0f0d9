"""Tables and matrices arranged to fit a page: decimal points in line, and wide ones cut into panels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symreg.core.blocks import Grid, Matrix, Table
from symreg.core.maths import Atom, Math, Text
from symreg.render.breaking import Measure
from symreg.render.linear import linear_text

_DECIMAL = re.compile(r"[−+-]?\d+(\.\d+)?")
_WORD = re.compile(r"[^\W\d_]{3}")
_TALLEST_MATRIX = 24  # rows; a taller one is set as a table, which can run over pages


@dataclass(frozen=True)
class Stack:
    """One column of a table. A total is its last cell."""

    header: Text
    cells: tuple[Text, ...]
    pads: tuple[str, ...]  # the unseen digits after each cell that bring the decimal points into line
    flush_left: bool
    width: float
    wraps: bool = False  # some cell, or the header, is wider than `width`


def is_decimal(cell: Text) -> bool:
    return _DECIMAL.fullmatch(linear_text(cell)) is not None


def decimal_pads(cells: Sequence[Text]) -> tuple[str, ...]:
    """For 15, 0.5 and 1.25: ".00", "0" and nothing."""
    matches = [_DECIMAL.fullmatch(linear_text(cell)) for cell in cells]
    longest = max((len(match[1] or "") for match in matches if match), default=0)
    full = ".".ljust(longest, "0")[:longest]
    return tuple(full[len(match[1] or "") :] if match else "" for match in matches)


def text_width(text: Text, measure: Measure) -> float:
    return sum(measure(Atom(piece, "label") if isinstance(piece, str) else piece) for piece in text)


def stack(header: Text, cells: Sequence[Text], measure: Measure, names: bool = False) -> Stack:
    written = [linear_text(cell) for cell in cells if cell and cell != ("⋮",)]
    figures = [bool(_DECIMAL.fullmatch(each)) for each in written]
    if names:
        flush_left = not any(figures) or not all(figures[:-1])  # the last may be "Total"
    else:
        flush_left = not any(figures) and any(map(_WORD.search, written))
    pads = ("",) * len(cells) if flush_left else decimal_pads(cells)
    widths = [text_width((*cell, pad), measure) for cell, pad in zip(cells, pads, strict=True)]
    return Stack(header, tuple(cells), pads, flush_left, max([text_width(header, measure), *widths]))


def _narrowed(column: Stack, most: float, measure: Measure) -> Stack:
    """Words may wrap down to a width of `most`, but figures and formulas stay whole."""
    if column.width <= most:
        return column
    whole = [
        text_width((piece,), measure)
        for cell in (column.header, *column.cells)
        for part in cell
        for piece in (part.split() if isinstance(part, str) else (part,))
    ]
    if column.flush_left:
        least = min(max(whole, default=0), 2 * most)
    else:
        least = max([*whole, stack((), column.cells, measure).width])
    width = max(most, least)
    return replace(column, width=width, wraps=True) if width < column.width else column


def panels(table: Table, width: float, gap: float, measure: Measure) -> list[list[Stack]]:
    """The columns in as few panels as will fit, each starting with the columns that name the rows."""
    rows = [*table.rows, *([table.totals] if table.totals else [])]
    columns = [
        stack(header, [row[index] for row in rows], measure, index < table.labels)
        for index, header in enumerate(table.header)
    ]

    def span(some: list[Stack]) -> float:
        return sum(column.width + gap for column in some) - gap

    blank = [not any(column.header) and not any(map(any, column.cells)) for column in columns]
    kept = table.labels - sum(blank[: table.labels])
    columns = [column for column, empty in zip(columns, blank, strict=True) if not empty]
    for share in (1, 0.7, 0.55, 0.4, 0.3, 0.22, 0.15):
        narrow = [_narrowed(column, int(width * share), measure) for column in columns]
        if span(narrow) <= width:
            return [narrow] if narrow else []
    columns = [_narrowed(column, width // 4, measure) for column in columns]
    if all(cell in ((), ("⋮",)) for column in columns[:kept] for cell in column.cells[: len(table.rows)]):
        kept += 1  # rows that have no names are known by their first figure
    if span(columns[:kept]) > width / 2 or kept >= len(columns):
        kept = 0
    names, figures = columns[:kept], columns[kept:]

    def cut(limit: float) -> list[list[Stack]]:
        found = [[*names, figures[0]]]
        for column in figures[1:]:
            if span([*found[-1], column]) > limit:
                found.append([*names])
            found[-1].append(column)
        return found

    # The narrowest limit that needs no more panels shares the columns out evenly.
    fewest = len(cut(width))
    return next(found for step in range(10, 21) if len(found := cut(width * step / 20)) == fewest)


def grid_stacks(grid: Grid, measure: Measure) -> list[Stack]:
    columns = [[(cell,) for cell in column] for column in zip(*grid.rows, strict=True)]
    return [stack((), column, measure) for column in columns]


def folded(matrix: Matrix, width: float, gap: float, measure: Measure) -> Iterator[Matrix | Table]:
    """The matrices in lines that fit. One that is too large for a line becomes a numbered table."""
    line: list[Math | Grid] = []
    used = 0.0
    for part in matrix.parts:
        if isinstance(part, Grid):
            size = sum(column.width + gap for column in grid_stacks(part, measure)) + 2 * gap
        else:
            size = measure(part) + gap
        oversized = isinstance(part, Grid) and (size > width or len(part.rows) > _TALLEST_MATRIX)
        if line and (oversized or used + size > width):
            # A sign goes down with the matrix that it introduces.
            carried = line[-1:] if len(line) > 1 and isinstance(line[-1], Atom) and not oversized else []
            yield Matrix(tuple(line[: len(line) - len(carried)]))
            line, used = carried, 2 * gap * len(carried)
        if isinstance(part, Grid) and oversized:
            header = [("row",), *((f"column {index + 1}",) for index in range(len(part.rows[0])))]
            rows = [((str(index),), *((cell,) for cell in row)) for index, row in enumerate(part.rows, 1)]
            yield Table(tuple(header), tuple(rows), labels=1)
        else:
            line.append(part)
            used += size
    if line:
        yield Matrix(tuple(line))
