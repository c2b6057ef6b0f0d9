"""Changing the subject of a formula, as it is done by hand: undo each operation, from the outside in."""

from fractions import Fraction

from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative, formula, walk

_UNDOING = {"exp": "ln(other)", "ln": "exp(other)", "log10": "10^other", "log2": "2^other"}
_ONE, _TWO = Constant(Fraction(1)), Constant(Fraction(2))


def occurrences(expression: Expression, key: str) -> int:
    return sum(isinstance(part, Name) and part.key == key for part in walk(expression))


def isolate(side: Expression, other: Expression, key: str) -> list[Expression]:
    """What `key` may be if side = other: two formulas where a square is undone, the positive root first.

    There are none unless `key` occurs once, in `side`, within operations that can be undone.
    """
    if occurrences(side, key) != 1 or occurrences(other, key):
        return []
    match side:
        case Name():
            return [other]
        case Negative(operand):
            return isolate(operand, Negative(other), key)
        case Call("sqrt", (body,)):
            return isolate(body, Binary("^", other, _TWO), key)
        case Call(name, (body,)) if name in _UNDOING:
            return isolate(body, formula(_UNDOING[name], other=other), key)
        case Call(name, (body, *df)) if name.endswith("_upper") and occurrences(body, key):
            return isolate(body, Call(name.replace("_upper", "_point"), (other, *df)), key)
        case Call("abs", (body,)):
            return [*isolate(body, other, key), *isolate(body, Negative(other), key)]
        case Binary("^", base, power) if power == _TWO:
            root = Call("sqrt", (other,))
            return [*isolate(base, root, key), *isolate(base, Negative(root), key)]
        case Binary(operator, left, right) if occurrences(left, key) and operator != "^":
            if operator in "+-":
                return isolate(left, Binary("-" if operator == "+" else "+", other, right), key)
            return isolate(left, _over(other, right) if operator == "*" else _times(other, right), key)
        case Binary(operator, left, right) if occurrences(right, key):
            undone = {
                "+": Binary("-", other, left),
                "-": Binary("-", left, other),
                "*": _over(other, left),
                "/": _over(left, other),
                "^": formula("ln(other)/ln(base)", other=other, base=left),
            }
            return isolate(right, undone[operator], key)
    return []


def _times(left: Expression, right: Expression) -> Expression:
    """A product with its fractions gathered and its plain number first."""
    if _ONE in (left, right):
        return right if left == _ONE else left
    if isinstance(left, Binary) and left.operator == "/":
        return _over(_times(left.left, right), left.right)
    if isinstance(right, Binary) and right.operator == "/":
        return _over(_times(left, right.left), right.right)
    first = isinstance(right, Constant) or right == Name("n")
    return Binary("*", right, left) if first else Binary("*", left, right)


def _over(top: Expression, bottom: Expression) -> Expression:
    """A quotient with no fraction inside it."""
    if isinstance(bottom, Binary) and bottom.operator == "/":
        return _over(_times(top, bottom.right), bottom.left)
    if isinstance(top, Binary) and top.operator == "/":
        return Binary("/", top.left, _times(top.right, bottom))
    return top if bottom == _ONE else Binary("/", top, bottom)
