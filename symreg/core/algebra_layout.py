"""Where a line of a proof is set differently from a formula that will have numbers put in."""

from collections.abc import Callable
from functools import reduce

from symreg.core.expressions import Binary, Call, Expression, Negative
from symreg.core.layout import raised, times
from symreg.core.markup import maths
from symreg.core.maths import SPACE, TIMES, Atom, Binding, Fence, Math, Row, Script, binding, negated

_OPERATORS = {"E": "E({0})", "Var": "Var({0})", "Cov": "Cov({0}, {1})", "inv": "({0})^{-1}"}
_OWN_BRACKETS = ("sum", "group", "abs", "max", "sqrt", "exp", "pi")


def algebra(part: Expression, math: Callable[[Expression], Math]) -> Math | None:
    """`math` sets the parts within. None leaves this one to the ordinary layout."""
    match part:
        case Call("d", (of, *by)):
            holes = {"f": _enclosed(math(of)), "u": math(by[0]), "v": math(by[-1])}
            below = "∂{u}" if len(by) == 1 else "∂{u}^2" if by[0] == by[1] else "∂{u} ∂{v}"
            top = maths("∂{f}" if len(by) == 1 else "∂^2 {f}", **holes)
            return maths("frac({top})({below})", top=top, below=Row((maths(below, **holes),), Binding.ATOM))
        case Call("T", (matrix,)):
            return maths("{A}′", A=_enclosed(math(matrix)))
        case Call(name, arguments) if name in _OPERATORS:
            return maths(_OPERATORS[name], **{str(place): math(each) for place, each in enumerate(arguments)})
        case Call("group", (inside,)):
            return Fence(math(inside))
        case Binary("^", Call(name) as base, exponent) if name not in _OWN_BRACKETS:
            return raised(Fence(math(base)), math(exponent))  # ln(x)² could be read as ln(x²)
        case Binary("*"):
            return _product(_factors(part), math)
    return None


def _enclosed(math: Math) -> Math:
    return math if binding(math) == Binding.ATOM else Fence(math)


def _factors(part: Expression) -> list[Expression]:
    if isinstance(part, Binary) and part.operator == "*":
        return [*_factors(part.left), *_factors(part.right)]
    return [part]


def _is_sum(part: Expression) -> bool:
    if isinstance(part, Binary) and part.operator == "^":
        return _is_sum(part.left)
    return isinstance(part, Call) and part.function == "sum"


def _product(factors: list[Expression], math: Callable[[Expression], Math]) -> Math:
    """−2Σx and not (−2)Σx; n(Σx)(Σy) and not nΣxΣy; 2(x − 1) and σ² Var(y), with no ×."""
    if isinstance(factors[0], Negative):
        return negated(_product([factors[0].operand, *factors[1:]], math))
    several_sums = sum(map(_is_sum, factors)) > 1
    pieces = [
        Fence(each) if several_sums and binding(each) == Binding.SIGMA else each
        for each in map(math, factors)
    ]
    product = reduce(times, pieces)
    assert isinstance(product, Row)
    items, gap = [product.items[0]], None
    for item in product.items[1:]:
        if item in (TIMES, SPACE):
            gap = item
        else:
            items += filter(None, [_between(items[-1], gap, item), item])
            gap = None
    return Row(tuple(items), product.binding)


def _between(left: Math, gap: Math | None, right: Math) -> Math | None:
    """`gap` is what the ordinary layout puts there."""
    start = right.base if isinstance(right, Script) else right
    if gap == TIMES:
        if _is_number(left) and isinstance(start, Fence):
            return None
        return SPACE if isinstance(start, Row) and start.binding == Binding.ATOM else TIMES
    if not isinstance(left, Script):
        return gap
    plain_power = left.sup is None or _is_number(left.sup)
    return None if plain_power and (left.sub is None or _is_index(left.sub)) else SPACE


def _is_number(math: Math) -> bool:
    return isinstance(math, Atom) and math.kind == "number"


def _is_index(math: Math) -> bool:
    """Plain text has subscripts for these, so nothing can run on into them."""
    if isinstance(math, Row):
        return all(map(_is_index, math.items))
    return _is_number(math) or math in (maths("i"), maths("j"))
