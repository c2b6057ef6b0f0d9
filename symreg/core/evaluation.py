"""The exact value of an expression."""

from collections.abc import Callable
from fractions import Fraction

from symreg.core.columns import Column, reciprocal
from symreg.core.elementary import power
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative, Operator
from symreg.core.functions import FUNCTIONS, row_by_row
from symreg.core.numbers import Number, is_whole

_MULTIPLIED_OUT = 12  # columns raised to a whole power up to this stay on the fast path


def evaluate(expression: Expression, look_up: Callable[[str], Column | Number]) -> Column | Number:
    """Raises `UndefinedError` or `ZeroDivisionError` where there is no value."""
    match expression:
        case Name(key):
            return look_up(key)
        case Binary(symbol, left, right):
            return _operate(symbol, evaluate(left, look_up), evaluate(right, look_up))
        case Constant(value):
            return value
        case Negative(operand):
            return -evaluate(operand, look_up)
        case Call(name, arguments):
            function = FUNCTIONS[name]
            values = [evaluate(argument, look_up) for argument in arguments]
            return function.evaluate(*values) if function.reduces else row_by_row(function.evaluate, *values)


def _operate(symbol: Operator, left: Column | Number, right: Column | Number) -> Column | Number:
    if symbol == "^":
        whole = isinstance(right, Fraction) and is_whole(right) and 1 <= right <= _MULTIPLIED_OUT
        if not (isinstance(left, Column) and whole):
            return row_by_row(power, left, right)
        return left if right == 1 else left * _operate("^", left, right - Fraction(1))
    if symbol == "/":
        return _operate("*", left, row_by_row(reciprocal, right))
    if symbol == "-":
        right = -right
    if isinstance(left, Column):
        return left * right if symbol == "*" else left + right
    if isinstance(right, Column):
        return right * left if symbol == "*" else right + left
    return left * right if symbol == "*" else left + right
