"""Displayed equations and matrices in TeX, as LaTeX and Markdown both hold them."""

from symreg.core.blocks import Grid, Matrix
from symreg.render.breaking import Line
from symreg.render.panels import grid_stacks
from symreg.render.tex import tex
from symreg.render.typesetting import inline_ems


def aligned_row(line: Line) -> str:
    """For an `align*` or `aligned` environment."""
    inset = r"\qquad {}" if line.continued else ""
    return f"{tex(line.left, True)} &{inset}{tex(line.right, True)}".strip()


def matrix_line(matrix: Matrix, pad: bool) -> str:
    """With `pad`, unseen digits bring the decimal points into line."""
    return " ".join(_grid(part, pad) if isinstance(part, Grid) else tex(part, True) for part in matrix.parts)


def _grid(grid: Grid, pad: bool) -> str:
    columns = grid_stacks(grid, inline_ems)
    rows = [
        " & ".join(
            tex(cell) + (rf"\phantom{{{column.pads[index]}}}" if pad and column.pads[index] else "")
            for cell, column in zip(row, columns, strict=True)
        )
        for index, row in enumerate(grid.rows)
    ]
    # At the start of a line, Markdown could take a bare sign for a bullet.
    body = " \\\\\n".join(f"{{{row[0]}}}{row[1:]}" if row.startswith(("-", "+")) else row for row in rows)
    return f"\\left\\lbrack\\begin{{array}}{{{'r' * len(columns)}}}\n{body}\n\\end{{array}}\\right\\rbrack"
