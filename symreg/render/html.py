"""A document as one HTML file that needs nothing else: MathML, figures inside it, and no script."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from symreg.core.blocks import Caution, Document, Figure, Grid, Matrix, Prose, Section, Table, Verdict
from symreg.core.maths import Math, Text
from symreg.render.breaking import NOTHING, links_of, pieces
from symreg.render.linear import harmless, linear_text
from symreg.render.mathml import mathml
from symreg.render.outline import MARKS, MEANINGS, Chain, Unit, Verdicts, headed, units
from symreg.render.panels import Stack, folded, grid_stacks, is_decimal, panels
from symreg.render.typesetting import (
    COLUMN_GAP,
    PAGE_WIDTH,
    claims_width,
    display_ems,
    inline_ems,
    inline_pieces,
)

_PHONE = 14  # ems that fit on a phone beside the left side of an equation
_LONGEST_LEFT = 6


def stylesheet() -> str:
    """Every rule applies only within an element of class "symreg"."""
    return files(__package__).joinpath("solution.css").read_text("utf-8")


def render_html(document: Document) -> str:
    title = escape(harmless(document.title))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{stylesheet()}</style>
</head>
<body>
<main class="symreg page">
<h1>{title}</h1>
{body_html(document)}
</main>
</body>
</html>
"""


def body_html(document: Document) -> str:
    """One <section> for each section, without the document's title."""
    written = []
    level = 2
    for heading, section in headed(document):
        written.append(_section(heading, section, 2 if section.part else level))
        level = 3 if section.part else level
    return "\n".join(written)


def math_html(math: Math) -> str:
    return "<wbr>".join(map(mathml, inline_pieces(math)))


def text_html(text: Text) -> str:
    written: list[str] = []
    for index, piece in enumerate(text):
        if not isinstance(piece, str):
            written.append(math_html(piece))
            continue
        if index and not isinstance(text[index - 1], str) and piece[:1] in tuple(".,:;)%"):
            # A browser would otherwise start a line with the stop that follows a formula.
            *most, last = written.pop().split("<wbr>")
            written.append("<wbr>".join([*most, f'<span class="whole">{last}{piece[0]}</span>']))
            piece = piece[1:]
        written.append(escape(harmless(piece)))
    return "".join(written)


def _section(heading: Text, section: Section, level: int) -> str:
    classes = " ".join(["part"] * section.part + ["new-page"] * section.new_page)
    lines = [f'<section class="{classes}">' if classes else "<section>"]
    if heading:
        lines.append(f"<h{level}>{text_html(heading)}</h{level}>")
    return "\n".join([*lines, *(line for unit in units(section) for line in _unit(unit)), "</section>"])


def _unit(unit: Unit) -> Iterator[str]:
    match unit:
        case Prose(text, strong):
            yield f'<p class="conclusion">{text_html(text)}</p>' if strong else f"<p>{text_html(text)}</p>"
        case Caution(text):
            yield f'<p class="caution" role="note"><strong>Caution.</strong> {text_html(text)}</p>'
        case Chain():
            yield _chain(unit)
        case Verdicts(verdicts, claims):
            start = f'<ul class="verdicts" style="--claims: {claims_width(claims) + 1.5:.1f}em">'
            yield "\n".join([start, *map(_verdict, verdicts), "</ul>"])
        case Table():
            yield from (_table(unit, columns) for columns in panels(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems))
            if unit.caption:
                yield f'<p class="caption">{text_html(unit.caption)}</p>'
        case Matrix():
            for part in folded(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems):
                if isinstance(part, Table):
                    yield from _unit(part)
                else:
                    yield f'<div class="matrices">{"".join(map(_matrix_part, part.parts))}</div>'
        case Figure(plot, caption):
            from symreg.render.pictures import picture

            source = "data:image/svg+xml;base64," + b64encode(picture(plot(), "svg")).decode()
            image = f'<img src="{source}" alt="{escape(linear_text(caption))}">'
            yield f"<figure>{image}<figcaption>{text_html(caption)}</figcaption></figure>"


def _side(math: Math) -> str:
    """The browser breaks between sides first, and between their parts if it must."""
    parts = pieces(math, _PHONE, display_ems, PAGE_WIDTH - _LONGEST_LEFT)
    return f'<span class="side">{"".join(mathml(part, display=True) for part in parts)}</span>'


def _chain(chain: Chain) -> str:
    beside = display_ems(chain.equations[0].left) <= _LONGEST_LEFT
    cells = []
    for equation in chain.equations:
        left = "" if equation.left == NOTHING else _side(equation.left)
        right = "".join(map(_side, links_of(equation)))
        if equation.note:
            right += f'<span class="note">{text_html(("(", *equation.note, ")"))}</span>'
        first, second = (left, right) if beside else ("", left + right)
        cells.append(
            f'<div>{first}</div><div class="{"sides" if left or beside else "sides step"}">{second}</div>'
        )
    return f'<div class="equation">{"".join(cells)}</div>'


def _verdict(verdict: Verdict) -> str:
    meaning = MEANINGS[verdict.mark]
    return (
        f'<li class="{verdict.mark}">'
        f'<span class="mark" role="img" aria-label="{meaning}" title="{meaning}">{MARKS[verdict.mark]}</span>'
        f'<span class="claim">{text_html(verdict.claim)}</span>'
        f'<span class="explanation">{text_html(verdict.explanation)}</span></li>'
    )


def _cell(tag: str, text: Text, pad: str, column: Stack, scope: str = "") -> str:
    classes = " ".join(["left"] * column.flush_left + ["wraps"] * (column.wraps or column.flush_left))
    attributes = f' class="{classes}"' * bool(classes) + f' scope="{scope}"' * bool(scope)
    # A figure is plain text, which takes less room in the file and can be copied into a spreadsheet.
    written = escape(linear_text(text)) if is_decimal(text) else text_html(text)
    unseen = f'<span class="pad" aria-hidden="true">{pad}</span>' if pad else ""
    return f"<{tag}{attributes}>{written}{unseen}</{tag}>"


def _row(columns: Sequence[Stack], row: int, named: bool = False) -> str:
    cells = [_cell("td", column.cells[row], column.pads[row], column) for column in columns]
    if named and columns[0].cells[row]:
        cells[0] = _cell("th", columns[0].cells[row], columns[0].pads[row], columns[0], "row")
    return f"<tr>{''.join(cells)}</tr>"


def _table(table: Table, columns: Sequence[Stack]) -> str:
    rows = [_row(columns, row, table.labels > 0) for row in range(len(columns[0].cells))]
    header = "".join(_cell("th", column.header, "", column, "col") for column in columns)
    parts = [
        f"<thead><tr>{header}</tr></thead>" if any(column.header for column in columns) else "",
        "<tbody>" + "\n".join(rows[: len(table.rows)]) + "</tbody>",
        f'<tbody class="totals">{rows[-1]}</tbody>' if table.totals else "",
    ]
    return f'<div class="scroll"><table>{"".join(parts)}</table></div>'


def _matrix_part(part: Math | Grid) -> str:
    if not isinstance(part, Grid):
        return f"<span>{math_html(part)}</span>"
    columns = grid_stacks(part, inline_ems)
    rows = "".join(_row(columns, row) for row in range(len(part.rows)))
    return f'<div class="matrix"><table>{rows}</table></div>'
