"""A document as a PDF, set by Typst, which needs no TeX installation."""

import tempfile
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from symreg.core.blocks import Caution, Document, Figure, Grid, Mark, Matrix, Prose, Table
from symreg.core.errors import InputError
from symreg.core.maths import Math
from symreg.render.linear import linear_text
from symreg.render.outline import MARKS, Chain, Unit, Verdicts, headed, units
from symreg.render.panels import Stack, folded, grid_stacks, panels
from symreg.render.typesetting import COLUMN_GAP, PAGE_WIDTH, claims_width, inline_ems, is_long, steps
from symreg.render.typst_maths import literal, typst_maths, typst_text

_COLOURS: dict[Mark, str] = {
    "correct": "1d6b35",
    "rounding": "1d6b35",
    "convention": "1f4e79",
    "follow_through": "855400",
    "wrong": "b3261e",
}


def render_pdf(document: Document) -> bytes:
    try:
        import typst
    except ImportError:
        raise InputError(
            'A PDF needs the extra "pdf". In the folder that you installed symreg from, run: pip install ".[pdf]" '
            "(or, anywhere: pip install typst). Or save as .html and print that from a browser."
        ) from None
    source = "\n\n".join(_source(document))
    with tempfile.TemporaryDirectory() as folder:  # the only folder that the compiler may read
        main = Path(folder, "solution.typ")
        main.write_text(source, "utf-8")
        return bytes(typst.compile(main, root=main.parent))


def _source(document: Document) -> Iterator[str]:
    yield files(__package__).joinpath("page.typ").read_text("utf-8")
    yield f"#set document(title: {literal(document.title)}, date: none)"
    yield f"#heading-of-all({typst_text((document.title,))})"
    for heading, section in headed(document):
        if section.new_page:
            yield "#pagebreak(weak: true)"
        if heading:
            yield f"#heading(level: {1 if section.part else 2}, {typst_text(heading)})"
        for unit in units(section):
            yield from _unit(unit)


def _unit(unit: Unit) -> Iterator[str]:
    match unit:
        case Prose(text, strong):
            yield f"#{'conclusion' if strong else 'par'}({typst_text(text)})"
        case Caution(text):
            yield f"#caution({typst_text(text)})"
        case Chain():
            yield "#shown($ " + " \\\n".join(_rows(unit)) + " $)"
        case Verdicts(verdicts, claims):
            rows = (
                f'text(fill: rgb("{_COLOURS[each.mark]}"), font: "DejaVu Sans Mono", "{MARKS[each.mark]}"), '
                f"{typst_text(each.claim)}, {typst_text(each.explanation)}"
                for each in verdicts
            )
            yield f"#verdicts({claims_width(claims):.1f}em, {', '.join(rows)})"
        case Table():
            yield from (_table(unit, columns) for columns in panels(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems))
            if unit.caption:
                yield f"#par(note({typst_text(unit.caption)}))"
        case Matrix():
            for part in folded(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems):
                if isinstance(part, Table):
                    yield from _unit(part)
                else:
                    yield f"#shown($ {' '.join(map(_matrix_part, part.parts))} $)"
        case Figure(plot, caption):
            from symreg.render.pictures import picture

            svg = literal(picture(plot(), "svg").decode().replace("\n", " "))
            yield f"#picture({svg}, {literal(linear_text(caption))}, {typst_text(caption)})"


def _rows(chain: Chain) -> Iterator[str]:
    for step in steps(chain):
        left, right, continued = step.line
        row = f"{typst_maths(left, True) or 'zws'} & {'wide ' * continued}{typst_maths(right, True)}"
        yield row + (f" wide #box(note({typst_text(('(', *step.beside, ')'))}))" if step.beside else "")
        if step.below:
            yield f"& wide #box(width: {step.room:.1f}em, note({typst_text(('(', *step.below, ')'))}))"


def _table(table: Table, columns: Sequence[Stack]) -> str:
    widths = (f"{column.width + COLUMN_GAP:.1f}em" if column.wraps else "auto" for column in columns)
    sides = ("left" if column.flush_left else "right" for column in columns)
    parts = [f"columns: ({', '.join(widths)},)", f"align: ({', '.join(sides)},)", "rule(0.9pt)"]
    if any(column.header for column in columns):
        header = ", ".join(
            f"table.cell(inset: (y: 0.55em), align(bottom, {typst_text(column.header)}))"
            for column in columns
        )
        parts.append(f"table.header({header}, rule(0.5pt))")
    for row in range(len(columns[0].cells)):
        parts += ["rule(0.5pt)"] * (row == len(table.rows))
        parts += [
            typst_text(column.cells[row]) + (f' + hide("{column.pads[row]}")' if column.pads[row] else "")
            for column in columns
        ]
    flags = f"{is_long(table, columns)}, {bool(table.caption)}".lower()
    return f"#ruled({flags}, {', '.join(parts)}, rule(0.9pt))"


def _matrix_part(part: Math | Grid) -> str:
    if not isinstance(part, Grid):
        return typst_maths(part, True)
    columns = grid_stacks(part, inline_ems)
    rows = (
        ", ".join(
            f'thin {typst_maths(cell)} #hide("{column.pads[index]}") thin'
            for cell, column in zip(row, columns, strict=True)
        )
        for index, row in enumerate(part.rows)
    )
    return f'mat(delim: "[", align: #right, column-gap: #0.6em, row-gap: #0.35em, {" ; ".join(rows)})'
