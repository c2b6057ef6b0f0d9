"""A document laid out for a terminal."""

import textwrap
from collections.abc import Iterator

from symreg.core.blocks import Block, Caution, Document, Equation, Grid, Matrix, Prose, Table, Verdict
from symreg.render.linear import harmless, linear, linear_text

MARKS = {"correct": "✓", "rounding": "≈", "convention": "≡", "follow_through": "→", "wrong": "✗"}


def render_text(document: Document, width: int = 80) -> str:
    lines = [harmless(document.title), "=" * len(document.title)]
    number = 0
    for section in document.sections:
        title = linear_text(section.title)
        number = 0 if section.part else number + bool(title)
        lines += [
            "",
            *([title, "-" * len(title)] if section.part else [f"{number}. {title}"] if title else []),
        ]
        lines += [f"   {line}".rstrip() for block in section.blocks for line in _block(block, width - 3)]
    return "\n".join(lines) + "\n"


def _block(block: Block, width: int) -> Iterator[str]:
    match block:
        case Prose(text):
            yield from textwrap.wrap(linear_text(text), width)
        case Caution(text):
            yield from textwrap.wrap(f"Caution: {linear_text(text)}", width)
        case Verdict(mark, claim, explanation):
            yield from textwrap.wrap(f"{MARKS[mark]} {linear_text(claim)}  {linear_text(explanation)}", width)
        case Equation(left, links, note):
            line = linear(left) + "".join(f" {relation} {linear(side)}" for relation, side in links)
            yield line + (f"   ({linear_text(note)})" if note else "")
        case Matrix(parts):
            for part in parts:
                rows = part.rows if isinstance(part, Grid) else ((part,),)
                yield from ("  ".join(map(linear, row)) for row in rows)
        case Table(header, rows, totals, _, caption):
            cells = [list(map(linear_text, row)) for row in (header, *rows, *([totals] if totals else []))]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            yield from ("  ".join(map(str.rjust, row, widths)) for row in cells)
            yield from textwrap.wrap(linear_text(caption), width)
