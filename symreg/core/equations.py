"""Lines of working that are true as printed: formula = numbers put in = result.

Operands get more digits until the printed middle, typed into a calculator, gives the printed result.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import groupby

from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.errors import UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Binary, Call, Expression, Name, Negative, added, walk
from symreg.core.functions import FUNCTIONS
from symreg.core.layout import lay_out
from symreg.core.markup import maths, text
from symreg.core.maths import Atom, Math, Ratio, Row, variable
from symreg.core.numbers import Number, Surd
from symreg.core.numerals import (
    DEFAULT_DIGITS,
    Numeral,
    Style,
    exact_form,
    exact_length,
    short_exact,
    to_digits,
)
from symreg.core.sheets import Sheet
from symreg.core.work import Work

_EXTRA_DIGITS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22)
_MOST_TERMS = 12  # a longer sum is not spelled out
_FLIPPED = {"<": "≥", "≤": ">", ">": "≤", "≥": "<"}

Operands = dict[str, tuple[Math, Number, bool]]  # as written, the value of that, and whether it is exact


def symbolic(sheet: Sheet, expression: Expression) -> Math:
    def leaf(part: Expression) -> Math | None:
        if not isinstance(part, Name) or part.key not in sheet:
            return None
        quantity = sheet[part.key]
        if quantity.symbol is not None:
            return maths(quantity.symbol)
        return symbolic(sheet, quantity.formula) if quantity.formula else variable(part.key)

    return lay_out(expression, leaf)


def _is_look_up(expression: Expression) -> bool:
    """A value from a table goes into a later line as a number."""
    return any(isinstance(part, Call) and part.function.endswith("_point") for part in walk(expression))


def _with_slots(
    work: Work, expression: Expression, row: int | None, spell_sums: bool
) -> tuple[Expression, dict[str, Number]]:
    """The expression with a slot for each number to be put in, and those numbers."""
    slots: dict[str, Number] = {}

    def slot(value: object) -> Name:
        value = value[row] if isinstance(value, Column) and row is not None else value
        assert isinstance(value, Number), "a column needs a row"
        slots[name := str(len(slots))] = value
        return Name(name)

    def visit(part: Expression) -> Expression:
        match part:
            case Name(key):
                quantity = work.sheet.get(key)
                spelled = quantity.formula if quantity and quantity.symbol is None else None
                if spelled and key not in work.given and not _is_look_up(spelled):
                    return visit(spelled)
                return slot(work[key])
            case Call(name, (body,)) if FUNCTIONS[name].reduces:
                terms = work.evaluate(body) if spell_sums and name == "sum" else None
                if isinstance(terms, Column) and len(terms) <= _MOST_TERMS:
                    return added([slot(term) for term in terms])
                return slot(work.evaluate(part))
            case Call(name, arguments):
                return Call(name, tuple(map(visit, arguments)))
            case Binary(operator, left, right):
                return Binary(operator, visit(left), visit(right))
            case Negative(operand):
                return Negative(visit(operand))
        return part

    return visit(expression), slots


def _unrounded_if_short(value: Number, style: Style, extra: int) -> Numeral:
    """--places and --digits round results, not a level such as 0.025 or a given such as 1.2."""
    in_full = to_digits(value, DEFAULT_DIGITS)
    numeral = style.numeral(value, extra)
    return in_full if in_full.exact and not numeral.exact else numeral


def _candidates(slots: dict[str, Number], result: Numeral, style: Style) -> Iterator[Operands]:
    """Ways to write the operands, the plainest first."""

    def operand(value: Number, extra: int, longest_exact: float) -> tuple[Math, Number, bool]:
        numeral = _unrounded_if_short(value, style, extra)
        if not numeral.exact and isinstance(value, Fraction | Surd) and exact_length(value) <= longest_exact:
            return exact_form(value), value, True
        return numeral.math, numeral.value, numeral.exact

    def written(extra: int, longest_exact: float) -> Operands:
        return {name: operand(value, extra, longest_exact) for name, value in slots.items()}

    fractions = written(0, 5) if result.exact else None
    if fractions and all(exact for _, _, exact in fractions.values()):
        yield fractions
    for extra in _EXTRA_DIGITS:
        yield written(extra, 0)
    yield written(_EXTRA_DIGITS[-1], 60)


def _gives(tree: Expression, operands: Operands, result: Numeral, digits: int) -> bool:
    try:
        value = evaluate(tree, lambda name: operands[name][1])
    except (UndefinedError, ZeroDivisionError):
        return False
    return not isinstance(value, Column) and to_digits(value, digits).decimal == result.decimal


def worked(
    work: Work,
    expression: Expression,
    value: Number,
    style: Style,
    left: Math | None = None,
    *,
    row: int | None = None,
    spell_sums: bool = False,
    show_formula: bool = True,
    key: str | None = None,
) -> Equation:
    """The line that takes `expression` to `value`; `row` picks one row of the columns in it."""
    links: list[tuple[str, Math]] = [("=", symbolic(work.sheet, expression))] if show_formula else []
    result = style.numeral(value)
    tree, slots = _with_slots(work, expression, row, spell_sums)
    exact = True
    if not isinstance(tree, Name):
        digits = max(result.digits, style.digits or 4) if result.exact else result.digits
        for operands in _candidates(slots, result, style):
            all_exact = all(each for _, _, each in operands.values())
            if all_exact or _gives(tree, operands, result, digits):
                exact = all_exact
                links.append(("=" if exact else "≈", lay_out(tree, _leaves(operands))))
                break
    closed = None if result.exact else short_exact(value)
    if closed and exact:
        links.append(("=", closed))
    links.append(("=" if result.exact and exact else "≈", result.math))
    note = text("exactly {value}", value=closed) if closed and not exact else ()
    chain = [*([("=", left)] if left else []), *links]
    (_, first), *rest = (next(same) for _, same in groupby(chain, lambda link: _marks(link[1])))
    return Equation(first, tuple(rest), note, key)


def _marks(math: Math) -> tuple[object, ...]:
    """What a reader sees, so that (−17)/28 is not followed by −(17/28)."""
    match math:
        case Atom(written, kind):
            return () if kind == "space" else tuple(written)
        case Row(items):
            return tuple(mark for item in items for mark in _marks(item))
        case Ratio(top, bottom):
            return (*_marks(top), "/", *_marks(bottom))
    return (math,)


def _leaves(operands: Operands) -> Callable[[Expression], Math | None]:
    return lambda part: operands[part.key][0] if isinstance(part, Name) else None


def stated(left: Math, value: Number, style: Style, key: str | None = None) -> Equation:
    """A value with no working: n = 10, or p = 1/3 ≈ 0.3333."""
    result = style.numeral(value)
    closed = None if result.exact else short_exact(value)
    return Equation(left, (*([("=", closed)] if closed else []), (result.relation, result.math)), key=key)


def inline(equation: Equation) -> Math:
    """The equation as one piece, for use within a sentence."""
    rest = (part for relation, side in equation.links for part in (Atom(relation, "relation"), side))
    return Row((equation.left, *rest))


def compared(left: Number, relation: str, right: Number, style: Style) -> tuple[Math, str, Math]:
    """Both sides, with the digits it takes to tell them apart, and `relation` or its opposite, whichever holds."""
    holds = {"<": left < right, "≤": left <= right, ">": left > right, "≥": left >= right}[relation]
    for extra in _EXTRA_DIGITS:
        first, second = style.numeral(left, extra), _unrounded_if_short(right, style, extra)
        if (first.decimal < second.decimal, first.decimal > second.decimal) == (left < right, left > right):
            break
    return first.math, relation if holds else _FLIPPED[relation], second.math
