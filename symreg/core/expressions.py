"""An expression as it is written. Nothing simplifies or reorders it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from symreg.core.numbers import Number

Operator: TypeAlias = Literal["+", "-", "*", "/", "^"]


@dataclass(frozen=True)
class Constant:
    value: Number


@dataclass(frozen=True)
class Name:
    key: str


@dataclass(frozen=True)
class Negative:
    operand: Expression


@dataclass(frozen=True)
class Binary:
    operator: Operator
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Call:
    function: str  # a name in `functions.FUNCTIONS`
    arguments: tuple[Expression, ...]


Expression: TypeAlias = Constant | Name | Negative | Binary | Call

_OPERATORS: dict[type, Operator] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def formula(written: str | Expression, /, **parts: str | Expression) -> Expression:
    """One of the package's own formulas, such as "mean_y - b1*mean_x". Users' text goes to `reading`.

    `parts` replaces names, by another key or by an expression: formula("b/se", b="b2", se="se_b2").
    """
    tree = _parse(written) if isinstance(written, str) else written
    swaps = {name: Name(part) if isinstance(part, str) else part for name, part in parts.items()}
    return substitute(tree, swaps) if swaps else tree


@lru_cache(maxsize=4096)
def _parse(written: str) -> Expression:
    return _from_syntax(ast.parse(written.replace("^", "**"), mode="eval").body)


def _from_syntax(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(value=int() | float() as value):
            return Constant(Fraction(str(value)))
        case ast.Name(id=key):
            return Name(key)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Negative(_from_syntax(operand))
        case ast.BinOp(left=left, op=operator, right=right):
            return Binary(_OPERATORS[type(operator)], _from_syntax(left), _from_syntax(right))
        case ast.Call(func=ast.Name(id=function), args=arguments):
            return Call(function, tuple(map(_from_syntax, arguments)))
    raise SyntaxError(f"not a formula: {ast.unparse(node)}")


def children(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Negative(operand):
            return (operand,)
        case Binary(_, left, right):
            return (left, right)
        case Call(_, arguments):
            return arguments
    return ()


def walk(expression: Expression) -> Iterator[Expression]:
    """Every part, from left to right as written."""
    waiting = [expression]
    while waiting:
        part = waiting.pop()
        yield part
        waiting.extend(reversed(children(part)))


def names_in(expression: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.key for part in walk(expression) if isinstance(part, Name)))


def substitute(expression: Expression, swaps: Mapping[str, Expression]) -> Expression:
    match expression:
        case Name(key):
            return swaps.get(key, expression)
        case Negative(operand):
            return Negative(substitute(operand, swaps))
        case Binary(operator, left, right):
            return Binary(operator, substitute(left, swaps), substitute(right, swaps))
        case Call(function, arguments):
            return Call(function, tuple(substitute(argument, swaps) for argument in arguments))
    return expression


def added(terms: list[Expression]) -> Expression:
    """a + b + c + …, as a balanced tree so that a long sum is not a deep one."""
    if len(terms) <= 1:
        return terms[0] if terms else Constant(Fraction(0))
    middle = (len(terms) + 1) // 2
    return Binary("+", added(terms[:middle]), added(terms[middle:]))
