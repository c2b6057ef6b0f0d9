"""A document as the Markdown that GitHub, Jupyter and pandoc have in common.

GitHub reads Markdown's escapes and emphasis even between dollar signs. So the mathematics here has no
backslash before punctuation, and a name that would need one is written outside it, as text.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote

from symreg.core.blocks import Caution, Document, Figure, Grid, Matrix, Prose, Table
from symreg.core.equations import inline
from symreg.core.maths import Atom, Math, Row, Text
from symreg.render.linear import harmless, linear, linear_text
from symreg.render.outline import MARKS, Chain, Unit, Verdicts, headed, units
from symreg.render.panels import Stack, folded, is_decimal, panels
from symreg.render.tex import tex
from symreg.render.tex_displays import aligned_row, matrix_line
from symreg.render.typesetting import COLUMN_GAP, PAGE_WIDTH, atoms_in, inline_ems, steps

Link: TypeAlias = Callable[[Figure], str]  # where a figure's picture is to be found

_PLAIN_WORDS = re.compile(r"(?!.*(--|,,|''))[A-Za-z0-9À-ÖØ-öø-ÿ .,:;+=/()'-]*")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~^#&@{}]|(?<=\w):(?=\w+:|//)|(?<=www)\.|(?<=-)-")


def render_markdown(document: Document, link: Link | None = None) -> str:
    """Without `link`, figures are left out."""
    blocks = [f"# {_escaped(document.title)}"]
    level = 2
    for heading, section in headed(document):
        if heading:
            blocks.append(f"{'#' * (2 if section.part else level)} {markdown_text(heading)}")
        level = 3 if section.part else level
        blocks += [block for unit in units(section) for block in _unit(unit, link)]
    return "\n\n".join(blocks) + "\n"


def _png(figure: Figure) -> bytes:
    from symreg.render.pictures import picture

    return picture(figure.plot(), "png")


def with_figures_inside(document: Document) -> str:
    return render_markdown(
        document, lambda figure: "data:image/png;base64," + b64encode(_png(figure)).decode()
    )


def with_figures_beside(document: Document, path: Path) -> dict[Path, bytes]:
    """The files to write, the Markdown last: GitHub shows a picture only if it is a file of its own."""
    files: dict[Path, bytes] = {}

    def link(figure: Figure) -> str:
        name = f"{path.stem}-figure-{len(files) + 1}.png"
        files[path.with_name(name)] = _png(figure)
        return quote(name, errors="surrogateescape")

    files[path] = render_markdown(document, link).encode()
    return files


def _escaped(text: str) -> str:
    # In a span of its own, a dollar sign cannot pair with another once the page has been made.
    return _SPECIAL.sub(r"\\\g<0>", harmless(text)).replace("$", r"<span>\$</span>")


def _is_plain(math: Math) -> bool:
    """Whether it can go between dollar signs."""
    return all(
        _PLAIN_WORDS.fullmatch(atom.text) if atom.kind in ("word", "label") else r"\text" not in tex(atom)
        for atom in atoms_in(math)
    )


def guarded(written: str) -> str:
    """An underscore with a space on each side cannot start emphasis."""
    return re.sub(r"(?<![A-Za-z0-9])_", " _ ", written).replace(r"\,", r"\ ")


def _runs(piece: str | Math) -> list[str | Math]:
    """A formula with what cannot go between dollar signs taken out as text."""
    if isinstance(piece, str):
        return [piece]
    if is_decimal((piece,)) or (isinstance(piece, Atom) and piece.kind == "label"):
        return [linear(piece)]
    if _is_plain(piece):
        return [piece] if linear(piece).strip() else [linear(piece)]
    if not isinstance(piece, Row):
        return [linear(piece)]
    runs: list[str | Math] = []
    for plain, items in groupby(piece.items, _is_plain):
        for part in [Row(tuple(items))] if plain else items:
            written = linear(part)
            runs += [" "] * written.startswith(" ") + _runs(part) + [" "] * written.endswith(" ")
    return runs


def markdown_text(text: Text) -> str:
    written = ""
    for is_text, group in groupby(
        (run for piece in text for run in _runs(piece)), lambda run: isinstance(run, str)
    ):
        runs = list(group)
        if is_text:
            words = _escaped(linear_text(tuple(runs)))
            written += " " + words if written and words[:1].isalnum() else words
        else:
            formula = guarded(tex(Row(tuple(run for run in runs if not isinstance(run, str))))).rstrip("\\ ")
            # GitHub opens mathematics only after a space or a bracket.
            written += f"{'' if written[-1:] in ' (' else ' '}${formula}$"
    return re.sub(" +", " ", written).strip()


def _paragraph(text: Text) -> str:
    """What would start a list is escaped."""
    return re.sub(r"^(\(?\w{1,9}(?=[.)]( |$))|(?=[-+:=]))", r"\1\\", markdown_text(text))


def _unit(unit: Unit, link: Link | None) -> Iterator[str]:
    match unit:
        case Prose(text, strong):
            yield f"**{markdown_text(text)}**" if strong else _paragraph(text)
        case Caution(text):
            yield f"> **Caution.** {markdown_text(text)}"
        case Chain():
            yield from _chain(unit)
        case Verdicts(verdicts):
            rows = [
                (MARKS[each.mark], markdown_text(each.claim), markdown_text(each.explanation))
                for each in verdicts
            ]
            yield _pipes([("", "Your answer", "Comment"), (":-", ":" + "-" * 8, ":" + "-" * 18), *rows])
        case Table():
            yield from (_table(unit, columns) for columns in panels(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems))
            if unit.caption:
                yield _paragraph(unit.caption)
        case Matrix():
            for part in folded(unit, PAGE_WIDTH, COLUMN_GAP, inline_ems):
                yield from _unit(part, link) if isinstance(part, Table) else _matrix(part)
        case Figure(caption=caption) if link:
            yield f"![{_escaped(linear_text(caption))}]({link(unit)})"


def _display(written: str) -> str:
    return f"$$\n{guarded(written)}\n$$"


def _aligned(rows: Sequence[str]) -> str:
    if len(rows) == 1:
        return _display(rows[0].replace("&", "", 1))
    return _display("\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}")


def _as_math(text: Text) -> Math:
    items: list[Math] = []
    for is_text, pieces in groupby(text, lambda piece: isinstance(piece, str)):
        run = tuple(pieces)
        items += (
            [Atom(linear_text(run), "word")]
            if is_text
            else [part for part in run if not isinstance(part, str)]
        )
    return Row(tuple(items))


def _chain(chain: Chain) -> Iterator[str]:
    if not all(_is_plain(inline(equation)) for equation in chain.equations):
        for equation in chain.equations:
            yield _paragraph((inline(equation), *((" (", *equation.note, ")") if equation.note else ())))
        return
    rows: list[str] = []
    for step in steps(chain):
        note = _as_math(("(", *step.beside, ")"))
        beside = bool(step.beside) and _is_plain(note)
        rows.append(aligned_row(step.line) + (rf" \qquad {tex(note)}" if beside else ""))
        if not beside and (step.beside or step.below):
            yield from (_aligned(rows), _paragraph(("(", *step.beside, *step.below, ")")))
            rows = []
    if rows:
        yield _aligned(rows)


def _matrix(matrix: Matrix) -> Iterator[str]:
    cells = [
        cell
        for part in matrix.parts
        for row in (part.rows if isinstance(part, Grid) else [[part]])
        for cell in row
    ]
    if all(map(_is_plain, cells)):
        yield _display(matrix_line(matrix, pad=False))
        return
    for part in matrix.parts:
        if not isinstance(part, Grid):
            yield _paragraph((part,))
        elif all(_is_plain(cell) for row in part.rows for cell in row):
            yield from _matrix(Matrix((part,)))
        else:
            rows = tuple(tuple((cell,) for cell in row) for row in part.rows)
            yield from _unit(Table(((),) * len(rows[0]), rows), None)


def _pipes(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _table(table: Table, columns: Sequence[Stack]) -> str:
    # pandoc shares out the width of a Word table in proportion to the dashes.
    dashes = ["-" * (2 + round(column.width)) for column in columns]
    rule = [
        f":{line}" if column.flush_left else f"{line}:" for line, column in zip(dashes, columns, strict=True)
    ]
    rows = [[markdown_text(column.cells[row]) for column in columns] for row in range(len(columns[0].cells))]
    if table.totals:
        rows[-1] = [f"**{cell}**" if cell and "$" not in cell else cell for cell in rows[-1]]
    return _pipes([[markdown_text(column.header) for column in columns], rule, *rows])
