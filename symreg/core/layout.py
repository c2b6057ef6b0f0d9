"""An expression set out on the page, with symbols or with numbers as its leaves."""

from collections.abc import Callable
from dataclasses import replace

from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative
from symreg.core.functions import FUNCTIONS
from symreg.core.markup import maths
from symreg.core.maths import (
    SIGMA,
    SPACE,
    TIMES,
    Accent,
    Atom,
    Binding,
    Fence,
    Group,
    Math,
    Ratio,
    Root,
    Row,
    Script,
    binding,
    negated,
    ratio,
    root,
    variable,
)
from symreg.core.numerals import constant

_LIKE_FUNCTIONS = (variable("F"), variable("t"))  # F(1 − r²) would read as a look-up


def lay_out(expression: Expression, leaf: Callable[[Expression], Math | None] = lambda _: None) -> Math:
    """`leaf` may stand in for any part. A name that it leaves alone is written as the user's own variable."""
    if (chosen := leaf(expression)) is not None:
        return chosen
    match expression:
        case Constant(value):
            return constant(value)
        case Name(key):
            return variable(key)
        case Negative(operand):
            return negated(lay_out(operand, leaf))
        case Call(name, arguments):
            return _call(name, [lay_out(argument, leaf) for argument in arguments])
        case Binary(operator, left, right):
            return _BINARY[operator](lay_out(left, leaf), lay_out(right, leaf))


def _edge(math: Math, end: int) -> Math:
    """The first (0) or last (−1) thing that the eye meets."""
    match math:
        case Row(items) if items:
            return _edge(items[end], end)
        case Script(base) | Accent(base):
            return _edge(base, end)
    return math


def _is(math: Math, *kinds: str) -> bool:
    return isinstance(math, Atom) and math.kind in kinds


def _signed(math: Math) -> bool:
    return _edge(math, 0) == Atom("−", "mark")


def _flat(math: Math, strength: Binding) -> tuple[Math, ...]:
    return math.items if isinstance(math, Row) and math.binding == strength else (math,)


def plus(left: Math, right: Math) -> Math:
    first, *rest = _flat(right, Binding.SUM)
    terms = (Fence(first) if _signed(first) else first, *rest)
    return Row((*_flat(left, Binding.SUM), Atom("+", "operator"), *terms))


def minus(left: Math, right: Math) -> Math:
    bracketed = binding(right) == Binding.SUM or _signed(right)
    return Row((*_flat(left, Binding.SUM), Atom("−", "operator"), Fence(right) if bracketed else right))


def times(left: Math, right: Math) -> Math:
    if binding(left) == Binding.SIGMA:
        left = Fence(left)
        right = Fence(right) if binding(right) == Binding.SIGMA else right
    elif binding(left) <= Binding.SIGNED:
        left = Fence(left)
    if binding(right) == Binding.SUM or _signed(right):
        right = Fence(right)
    left, right = (Group(part) if isinstance(part, Ratio) else part for part in (left, right))
    before, after = _edge(left, -1), _edge(right, 0)
    between: tuple[Math, ...] = ()
    if (
        _is(after, "number")
        or isinstance(after, Group)
        or isinstance(before, Root)
        or (_is(before, "number") and not _is(after, "variable", "label", "mark"))
    ) or (isinstance(after, Fence) and left in _LIKE_FUNCTIONS):
        between = (TIMES,)
    elif _is(before, "number") and _is(after, "label"):
        between = (SPACE,)
    elif _is(before, "word", "label") or _is(after, "word", "label") or _applied(left) or _applied(right):
        between = (TIMES,)
    elif isinstance(left, Script) and not all(_is(part, "number") for part in (left.sub, left.sup) if part):
        between = (SPACE,)
    return Row((*_flat(left, Binding.PRODUCT), *between, *_flat(right, Binding.PRODUCT)), Binding.PRODUCT)


def _applied(math: Math) -> bool:
    """t(α, df) or P(…): set beside another factor, it would read as part of a product."""
    return isinstance(math, Row) and math.binding == Binding.ATOM


def raised(base: Math, exponent: Math) -> Math:
    if isinstance(base, Script) and base.sup is None:
        return replace(base, sup=exponent)
    return Script(base if binding(base) == Binding.ATOM else Fence(base), sup=exponent)


_BINARY: dict[str, Callable[[Math, Math], Math]] = {
    "+": plus,
    "-": minus,
    "*": times,
    "/": ratio,
    "^": raised,
}


def _call(name: str, arguments: list[Math]) -> Math:
    match name, arguments:
        case "sqrt", [body]:
            return root(body)
        case "sum", [body]:
            # Σprice × size would read as (Σprice) × size.
            loose = binding(body) <= Binding.SIGNED or (isinstance(body, Row) and TIMES in body.items)
            return Row((SIGMA, Fence(body) if loose else body), Binding.SIGMA)
        case "times_ln", [factor, value]:
            return times(factor, _call("ln", [value]))
        case "factorial", [body]:
            return Row(
                (body if binding(body) == Binding.ATOM else Fence(body), Atom("!", "mark")), Binding.POWER
            )
    return maths(FUNCTIONS[name].written, **{str(index): part for index, part in enumerate(arguments)})
