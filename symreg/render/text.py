"""A document laid out for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from symreg.core.blocks import Caution, Document, Figure, Grid, Mark, Matrix, Prose, Section, Table
from symreg.core.maths import Math, Text
from symreg.render.breaking import broken
from symreg.render.outline import MARKS, Chain, Unit, Verdicts, headed, units
from symreg.render.panels import Stack, folded, grid_stacks, panels
from symreg.render.screen import Ink, Screen, display_width, padded

_INDENT = 3
_GAP = 2  # between columns, and one more where there is room
_LONGEST_CLAIM = 26  # a longer one has a line to itself
_INKS: dict[Mark, Ink] = {
    "correct": "green",
    "rounding": "green",
    "convention": "cyan",
    "follow_through": "yellow",
    "wrong": "red",
}


def render_text(document: Document, screen: Screen | None = None) -> str:
    screen = screen or Screen()
    lines = _underlined((document.title,), "═", screen) if document.title else []
    for heading, section in headed(document):
        lines.append("")
        if section.part:
            lines += ["", *_underlined(heading, "─", screen), ""] if heading else []
        elif heading:
            first, *rest = screen.wrap(heading, screen.width - _INDENT)
            lines += [
                screen.paint(line, "heading") for line in (first, *(" " * _INDENT + line for line in rest))
            ]
        lines += _section(section, screen)
    lines = [line.rstrip() for line in lines]
    kept = [line for line, before in zip(lines, ["", *lines], strict=False) if line or before]
    return "\n".join(kept).rstrip("\n") + "\n"


def _underlined(title: Text, rule: str, screen: Screen) -> list[str]:
    lines = screen.wrap(title, screen.width)
    return [
        screen.paint(line, "bold") for line in (*lines, screen.spell(rule) * max(map(display_width, lines)))
    ]


def _section(section: Section, screen: Screen) -> list[str]:
    lines: list[str] = []
    for unit in units(section):
        indent = 1 if isinstance(unit, Verdicts) else _INDENT
        written = [" " * indent + line for line in _unit(unit, screen, screen.width - indent)]
        apart = bool(lines) and isinstance(unit, Prose) and unit.strong  # a pipe has no bold to show it
        lines += ["", *written, ""] if apart else written
    return lines


def _unit(unit: Unit, screen: Screen, width: int) -> Iterator[str]:
    match unit:
        case Prose(text, strong):
            yield from (screen.paint(line, "bold" if strong else None) for line in screen.wrap(text, width))
        case Caution(text):
            first, *rest = screen.wrap(("Caution: ", *text), width - 2)
            yield from (
                screen.paint(line, "yellow") for line in (f"! {first}", *(f"  {line}" for line in rest))
            )
        case Chain():
            yield from _chain(unit, screen, width)
        case Verdicts():
            yield from _verdicts(unit, screen, width)
        case Table():
            yield from _table(unit, screen, width)
        case Matrix():
            for part in folded(unit, width, _GAP, screen.measure):
                yield from (
                    _table(part, screen, width) if isinstance(part, Table) else _matrix(part, screen, width)
                )
        case Figure(plot, caption) if unit.sketch:
            from symreg.render.sketches import sketch

            if lines := sketch(plot(), screen, width):
                yield from ("", *lines, *_remark(caption, screen, width), "")


def _remark(text: Text, screen: Screen, width: int) -> list[str]:
    return [screen.paint(line, "faint") for line in screen.wrap(text, width)] if text else []


def _chain(chain: Chain, screen: Screen, width: int) -> Iterator[str]:
    steps = broken(chain.equations, width, screen.measure)
    left = int(screen.measure(steps[0][0].left))
    for equation, lines in zip(chain.equations, steps, strict=True):
        written = []
        for line in lines:
            start = padded(screen.write((line.left,)), left) + "   " * line.continued
            written.append((start + screen.write((line.right,))).rstrip())
        if equation.note:
            note = ("(", *equation.note, ")")
            if display_width(written[-1]) + 3 + display_width(screen.write(note)) <= width:
                written[-1] += "   " + screen.paint(screen.write(note), "faint")
            else:
                inset = min(left, width // 4) + 3
                written += [" " * inset + line for line in _remark(note, screen, width - inset)]
        yield from written


def _verdicts(unit: Verdicts, screen: Screen, width: int) -> Iterator[str]:
    sizes = [display_width(screen.write(claim)) for claim in unit.claims]
    inset = max(display_width(screen.spell(mark)) for mark in MARKS.values()) + 2
    longest = min(_LONGEST_CLAIM, width // 3)
    column = max((size for size in sizes if size <= longest), default=2) + 2
    yield ""
    for verdict in unit.verdicts:
        claim = screen.write(verdict.claim)
        said = screen.wrap(verdict.explanation, width - inset - column)
        if display_width(claim) <= longest:
            lines = [padded(claim, column) + said.pop(0)]
        else:
            lines = screen.wrap(verdict.claim, width - inset)
        first, *rest = lines + [" " * column + line for line in said if line]
        yield screen.paint(padded(screen.spell(MARKS[verdict.mark]), inset), _INKS[verdict.mark]) + first
        yield from (" " * inset + line for line in rest)
    yield ""


def _cell(text: Text, pad: str, column: Stack, screen: Screen, width: int) -> list[str]:
    size = min(column.width, width)
    written = screen.write(text) + " " * len(pad)
    lines = [written] if display_width(written) <= size else screen.wrap(text, size)
    return [padded(line, size, column.flush_left) for line in lines]


def _table(table: Table, screen: Screen, width: int) -> Iterator[str]:
    for columns in panels(table, width, _GAP, screen.measure):
        sizes = [min(int(column.width), width) for column in columns]
        gap = _GAP + (sum(sizes) + (_GAP + 1) * (len(sizes) - 1) <= width)
        rule = screen.paint(screen.spell("─") * (sum(sizes) + gap * (len(sizes) - 1)), "faint")
        yield ""
        if any(column.header for column in columns):
            # The lines of a wrapped header are gathered from the bottom, so that each sits on the rule.
            headers = [_cell(column.header, "", column, screen, width)[::-1] for column in columns]
            yield from (screen.paint(line, "bold") for line in _beside(headers, sizes, gap)[::-1])
            yield rule
        for row in range(len(columns[0].cells)):
            if row == len(table.rows):
                yield rule
            cells = [_cell(column.cells[row], column.pads[row], column, screen, width) for column in columns]
            yield from _beside(cells, sizes, gap)
    yield from _remark(table.caption, screen, width)
    yield ""


def _beside(parts: Sequence[list[str]], sizes: Sequence[int], gap: int) -> list[str]:
    rows = zip_longest(*parts, fillvalue="")
    return [(" " * gap).join(map(padded, row, sizes)).rstrip() for row in rows]


def _matrix(matrix: Matrix, screen: Screen, width: int) -> list[str]:
    parts = [_matrix_part(part, screen, width) for part in matrix.parts]
    height = max(map(len, parts))
    centred = [[""] * ((height - len(part)) // 2) + part for part in parts]
    return ["", *_beside(centred, [max(map(display_width, part)) for part in parts], 1), ""]


def _matrix_part(part: Math | Grid, screen: Screen, width: int) -> list[str]:
    if not isinstance(part, Grid):
        return screen.wrap((part,), width)
    columns = grid_stacks(part, screen.measure)
    height = len(part.rows)
    brackets = ["⎡⎤", *["⎢⎥"] * (height - 2), "⎣⎦"] if height > 1 else ["[]"]
    lines = []
    for row, (left, right) in enumerate(map(tuple, map(screen.spell, brackets))):
        cells = [_cell(column.cells[row], column.pads[row], column, screen, width)[0] for column in columns]
        lines.append(f"{left} {(' ' * _GAP).join(cells)} {right}")
    return lines
