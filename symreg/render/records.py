"""Values and sections as the plain records of the JSON format."""

from fractions import Fraction
from typing import Any

from symreg.core.blocks import Block, Caution, Document, Equation, Figure, Grid, Matrix, Prose, Table, Verdict
from symreg.core.equations import inline
from symreg.core.errors import Undefined
from symreg.core.numbers import Number, Surd
from symreg.core.numerals import exact_length, to_digits
from symreg.render.linear import linear, linear_text

_READABLE = 120  # digits


def value_record(value: Number | Undefined, digits: int) -> dict[str, str | None]:
    if isinstance(value, Undefined):
        return {"exact": None, "decimal": None, "undefined": value.reason}
    decimal = to_digits(value, digits).decimal
    return {
        "exact": _exact(value) if exact_length(value) <= _READABLE else None,
        "decimal": f"{decimal:f}" if -5 < decimal.adjusted() < digits else f"{decimal:e}",
    }


def _exact(value: Number) -> str:
    if not isinstance(value, Surd):
        return str(value)
    size = abs(value.coefficient)
    root = f"{size.numerator}*" * (size.numerator != 1) + f"sqrt({value.radicand})"
    root += f"/{size.denominator}" * (size.denominator != 1)
    sign = "-" if value.coefficient < Fraction(0) else "+"
    return f"{value.rational} {sign} {root}" if value.rational else sign.strip("+") + root


def section_records(document: Document) -> list[dict[str, Any]]:
    return [
        {"title": linear_text(section.title), "blocks": [_block(block) for block in section.blocks]}
        for section in document.sections
    ]


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Prose(text):
            return {"kind": "prose", "text": linear_text(text)}
        case Caution(text):
            return {"kind": "caution", "text": linear_text(text)}
        case Figure(_, caption):
            return {"kind": "figure", "text": linear_text(caption)}
        case Equation(note=note, key=key):
            return {"kind": "equation", "key": key, "text": linear(inline(block)), "note": linear_text(note)}
        case Verdict(mark, claim, explanation, key):
            said = {"claim": linear_text(claim), "text": linear_text(explanation)}
            return {"kind": "verdict", "key": key, "verdict": mark, **said}
        case Matrix(parts):
            written = [
                [list(map(linear, row)) for row in part.rows]
                if isinstance(part, Grid)
                else linear(part).strip()
                for part in parts
            ]
            return {"kind": "matrix", "parts": written}
        case Table(header, rows, totals, _, caption):
            return {
                "kind": "table",
                "header": list(map(linear_text, header)),
                "rows": [list(map(linear_text, row)) for row in rows],
                "totals": totals and list(map(linear_text, totals)),
                "caption": linear_text(caption),
            }
