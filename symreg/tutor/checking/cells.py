"""A column or a table of the student's, marked cell by cell."""

from dataclasses import replace
from fractions import Fraction

from symreg.core.blocks import Table
from symreg.core.columns import Column
from symreg.core.markup import text
from symreg.core.maths import Text
from symreg.core.numerals import Style
from symreg.core.worksheets import column_numerals
from symreg.tutor.checking.findings import Finding

_WORDS = {
    "correct": "right",
    "rounding": "right, given rounding",
    "convention": "another convention",
    "follow_through": "follows through",
    "wrong": "wrong",
}
_MOST_CELLS, _MOST_PLACES = 40, 12


def cell_name(finding: Finding, row: int) -> str:
    work = finding.claim.work
    width = work.number("columns") if work.defined("rows", "columns") else None
    if isinstance(width, Fraction) and work["rows"] == len(finding.cells) / width:
        return f"({row // width + 1}, {row % width + 1})"
    return str(row + 1)


def cell_table(finding: Finding, style: Style, hint: bool) -> Table:
    said, marks = finding.claim.value, finding.cells
    assert isinstance(said, tuple)
    rows = [row for row, mark in enumerate(marks) if mark]
    if len(rows) > _MOST_CELLS or finding.verdict == "rounding":
        rows = [row for row in rows if marks[row] != "correct"][:_MOST_CELLS]
    columns: dict[str, list[Text]] = {
        "Cell": [(cell_name(finding, row),) for row in rows],
        "Yours": [(cell.typed if (cell := said[row]) else "",) for row in rows],
    }
    places = max((cell.places or 0 for cell in said if cell), default=0)
    style = Style(places=places) if 4 <= places <= _MOST_PLACES and style == Style() else style
    step = finding.step
    worked = step.value if step and finding.errors else None
    for heading, column in (
        ("On your figures", worked),
        ("Right value", finding.claim.work[finding.claim.key]),
    ):
        if isinstance(column, Column) and not hint:
            columns[heading] = [
                (numeral.math,) for numeral in column_numerals([column[row] for row in rows], style)
            ]
    columns["Mark"] = [(_WORDS[marks[row] or "correct"],) for row in rows]
    table = Table(
        tuple((heading,) for heading in columns), tuple(zip(*columns.values(), strict=True)), labels=1
    )
    shortened = len(rows) < sum(mark not in (None, "correct") for mark in marks)
    return replace(table, caption=text("Only the first cells that differ are shown.")) if shortened else table
