"""Where a long line of mathematics is broken. Widths are in whatever unit `measure` counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from symreg.core.blocks import Equation
from symreg.core.maths import Atom, Fence, Group, Math, Ratio, Root, Row, Script

Measure: TypeAlias = Callable[[Math], float]

NOTHING = Row(())
_DIGITS_IN_A_PIECE = 10


class Line(NamedTuple):
    """`left` ends, and `right` begins, at the point where the lines of an equation are aligned."""

    left: Math
    right: Math
    continued: bool = False  # broken within a side, so set further in


def pieces(math: Math, limit: float, measure: Measure, rigid: float | None = None) -> list[Math]:
    """The parts between which a line may end.

    What is no wider than `limit` stays whole. So does a fraction, root or bracket no wider than `rigid`;
    a wider one is opened out, as it would be written on a single line.
    """
    if measure(math) <= (limit if rigid is None or isinstance(math, Row) else rigid):
        return [math]

    def cut(part: Math) -> list[Math]:
        return pieces(Fence(part.body) if isinstance(part, Group) else part, limit, measure, rigid)

    match math:
        case Row(items) if len(terms := _terms(items)) > 1:
            return [piece for term in terms for piece in cut(term)]
        case Row((Atom(_, "operator" | "relation" | "mark" | "word") as first, *rest)) if rest:
            room = limit - measure(first)
            return _between(first, pieces(Row(tuple(rest)), room, measure, rigid), NOTHING)
        case Row(items):
            return [piece for item in items for piece in pieces(item, limit, measure, rigid)]
        case Fence(body, left, right):
            inside = pieces(body, limit - 2 * measure(Atom("0", "number")), measure, rigid)
            return _between(Atom(left, "mark"), inside, Atom(right, "mark"))
        case Group(body):
            return cut(Fence(body))
        case Ratio(top, bottom):
            return [*cut(top), *_between(Atom("/", "mark"), cut(bottom), NOTHING)]
        case Root(body):
            return _between(Atom("√", "mark"), cut(body), NOTHING)
        case Script(Fence() as base):
            *most, last = cut(base)
            return [*most, replace(math, base=last)]
        case Atom(text, kind):
            starts = range(0, len(text), _DIGITS_IN_A_PIECE)
            return [Atom(text[start : start + _DIGITS_IN_A_PIECE], kind) for start in starts]
    return [math]


def _terms(items: tuple[Math, ...]) -> list[Math]:
    """A row cut at its loosest joints: before relations, else after commas, else before + and −, else before ×."""
    atoms = [(index, item) for index, item in enumerate(items) if isinstance(item, Atom)]
    joints = (
        [index for index, atom in atoms if atom.kind == "relation"],
        [index + 1 for index, atom in atoms if atom == Atom(",", "mark")],
        [index for index, atom in atoms if atom.kind == "operator" and atom.text in "+−±"],
        [index for index, atom in atoms if atom.kind == "operator"],
    )
    for joint in joints:
        if cuts := [index for index in joint if 0 < index < len(items)]:
            return [Row(items[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return []


def _between(before: Math, parts: list[Math], after: Math) -> list[Math]:
    first, *rest = parts or [NOTHING]
    *most, last = Row((before, first)), *rest
    return [*most, Row((last, after))]


def _packed(parts: Iterable[Math], first_width: float, width: float, measure: Measure) -> list[Math]:
    lines: list[list[Math]] = [[]]
    room = first_width
    for part in parts:
        if (size := measure(part)) > room and lines[-1]:
            lines.append([])
            room = width
        lines[-1].append(part)
        room -= size
    return [Row(tuple(line)) for line in lines]


def links_of(equation: Equation) -> list[Math]:
    return [Row((Atom(relation, "relation"), side)) for relation, side in equation.links]


def broken(chain: Sequence[Equation], width: float, measure: Measure) -> list[list[Line]]:
    """The lines of an equation, and of each step that continues it.

    Lines break before relations, and within a side only when that is too wide by itself.
    """
    left, step = measure(chain[0].left), 4 * measure(Atom("0", "number"))
    widest = max((measure(link) for equation in chain for link in links_of(equation)), default=0)
    beside = left <= width / 3 or left + widest <= width
    found = []
    for equation in chain:
        links = links_of(equation)
        if beside and left + sum(map(measure, links)) <= width:
            found.append([Line(equation.left, Row(tuple(links)))])
        elif beside:
            found.append(_with_links([Line(equation.left, NOTHING)], links, width - left, measure, False))
        else:
            # Aligning under so long a left side would leave no room, so everything starts at the margin.
            parts = _packed(pieces(equation.left, width - step, measure), width, width - step, measure)
            start = [Line(NOTHING, part, index > 0) for index, part in enumerate(parts)]
            start = [Line(NOTHING, NOTHING, True)] if equation.left == NOTHING else start
            found.append(_with_links(start, links, width - step, measure, True))
    return found


def _with_links(
    lines: list[Line], links: list[Math], width: float, measure: Measure, indented: bool
) -> list[Line]:
    step = 4 * measure(Atom("0", "number"))
    for link in links:
        last = lines[-1]
        implies = isinstance(link, Row) and link.items[0] == Atom("⇒", "relation")
        if not implies and not last.continued and measure(last.right) + measure(link) <= width:
            lines[-1] = last._replace(right=Row((last.right, link)))
            continue
        whole = measure(link) <= width
        first, *rest = (
            [link] if whole else _packed(pieces(link, width - step, measure), width, width - step, measure)
        )
        if last.right == NOTHING:
            lines[-1] = last._replace(right=first)
        else:
            lines.append(Line(NOTHING, first, indented))
        lines += [Line(NOTHING, part, True) for part in rest]
    return lines


def chains(equations: Iterable[Equation]) -> list[list[Equation]]:
    """Equations grouped with those that continue them, which have no left side."""
    groups: list[list[Equation]] = []
    for equation in equations:
        if not groups or equation.left != NOTHING:
            groups.append([])
        groups[-1].append(equation)
    return groups
