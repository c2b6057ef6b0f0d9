"""What the typeset formats share: which fractions are stacked, and about how wide mathematics comes out."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symreg.core.blocks import Table
from symreg.core.maths import SIGMA, Accent, Atom, Binding, Fence, Group, Math, Ratio, Root, Row, Script, Text
from symreg.render.breaking import NOTHING, Line, broken, pieces
from symreg.render.linear import harmless
from symreg.render.outline import Chain
from symreg.render.panels import Stack, text_width

PAGE_WIDTH = 41  # ems of 11 points, on A4 or Letter paper
COLUMN_GAP = 1.1
_SCRIPT_SIZE = 0.75
_LONGEST_INLINE = 12  # ems; a longer formula in a sentence may be broken


def drawn(math: Math, stacked: bool) -> Math:
    """The tree with each `Group` settled. Fractions are stacked in a display, and elsewhere use a stroke."""

    def bare(part: Math, stacked: bool) -> Math:
        return drawn(part.body if isinstance(part, Group) else part, stacked)

    match math:
        case Ratio(top, bottom) if stacked:
            return Ratio(
                bare(top, False), bare(bottom, False)
            )  # stacked twice, figures are too small to read
        case Ratio(top, bottom):
            return Row((drawn(top, False), Atom("/", "mark"), drawn(bottom, False)))
        case Root(body):
            return Root(bare(body, stacked))
        case Group(Ratio() as fraction) if stacked:
            return drawn(fraction, stacked)
        case Group(body):
            return Fence(drawn(body, stacked))
        case Row((name, Fence(Row((Ratio(Atom(), Atom()), Atom(","), *_))) as arguments), Binding.ATOM):
            return Row((drawn(name, stacked), drawn(arguments, False)))  # t(α/2, df)
        case Row(items):
            return replace(math, items=tuple(drawn(item, stacked) for item in items))
        case Script(base, sub, sup):
            return Script(drawn(base, stacked), sub and drawn(sub, False), sup and drawn(sup, False))
        case Accent(Script(base, sub, sup), accent):
            return drawn(Script(Accent(base, accent), sub, sup), stacked)
        case Fence(body) | Accent(body):
            return replace(math, body=drawn(body, stacked))
    return math


def is_tall(math: Math) -> bool:
    """Whether brackets around it must grow."""
    match math:
        case Row(items):
            return any(map(is_tall, items))
        case Fence(body) | Root(body) | Script(body):
            return is_tall(body)
    return isinstance(math, Ratio)


def atoms_in(math: Math | None) -> Iterator[Atom]:
    match math:
        case Atom():
            yield math
        case Row(items):
            for item in items:
                yield from atoms_in(item)
        case Ratio(top, bottom):
            yield from atoms_in(Row((top, bottom)))
        case Script(base, sub, sup):
            yield from (*atoms_in(base), *atoms_in(sub), *atoms_in(sup))
        case Fence(body) | Root(body) | Group(body) | Accent(body):
            yield from atoms_in(body)


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    if letter in " .,:;'|!iljtfr()":
        return 0.34
    if letter.isdigit():
        return 0.5
    return (
        1 if letter > "\u2000" or letter in "MW%" else 0.78 if letter.isupper() or letter in "mw−" else 0.54
    )


def _ems(math: Math | None) -> float:
    match math:
        case Atom(_, "operator" | "relation"):
            return 1.35
        case Atom() if math == SIGMA:
            return 1.6
        case Atom(text):
            return sum(map(_letter_width, harmless(text)))
        case Row(items):
            return sum(map(_ems, items))
        case Ratio(top, bottom):
            return max(_ems(top), _ems(bottom)) + 0.3
        case Script(base, sub, sup):
            return _ems(base) + _SCRIPT_SIZE * max(_ems(sub), _ems(sup)) + 0.1
        case Fence(body) | Root(body):
            return _ems(body) + (1.6 if is_tall(body) else 0.85)
        case Accent(body):
            return _ems(body)
    return 0


def display_ems(math: Math) -> float:
    return _ems(drawn(math, True))


def inline_ems(math: Math) -> float:
    return _ems(drawn(math, False))


def inline_pieces(math: Math) -> list[Math]:
    """A formula in a sentence, in parts between which a line may end."""
    return pieces(math, _LONGEST_INLINE, inline_ems, 1.5 * _LONGEST_INLINE)


@dataclass(frozen=True)
class Step:
    """A line of a displayed equation. A note too long to stand beside it goes below, in `room` ems."""

    line: Line
    beside: Text = ()
    below: Text = ()
    room: float = 0


def steps(chain: Chain, width: float = PAGE_WIDTH) -> Iterator[Step]:
    found = broken(chain.equations, width, display_ems)
    room = width - display_ems(found[0][0].left) - 2
    for equation, (*lines, last) in zip(chain.equations, found, strict=True):
        yield from map(Step, lines)
        needed = display_ems(last.right) + 2 * last.continued + 0.9 * text_width(equation.note, inline_ems)
        if needed <= room or last.right == NOTHING:
            yield Step(last, beside=equation.note)
        else:
            yield Step(last, below=equation.note, room=room)


def claims_width(claims: Sequence[Text], width: float = PAGE_WIDTH) -> float:
    """The ems given to the column of claims."""
    return min(max(text_width(claim, inline_ems) for claim in claims) + 0.5, width * 0.4)


def is_long(table: Table, columns: Sequence[Stack]) -> bool:
    """Whether a table may run over the end of a page."""
    return len(table.rows) > (5 if any(column.wraps for column in columns) else 16)
