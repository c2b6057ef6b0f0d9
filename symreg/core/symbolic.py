"""The bridge to SymPy. Import it only where SymPy is needed: that takes a third of a second."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import sympy

from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative
from symreg.core.numbers import Approx, Number, Surd, approximate
from symreg.core.precision import REPORTED_DIGITS

Sym: TypeAlias = Any  # SymPy ships no type annotations

_FACTORED_BITS = 20  # SymPy factorises what is under a root, which is slow for anything long

_FUNCTIONS: dict[str, Callable[..., Sym]] = {
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "sign": sympy.sign,
    "min": sympy.Min,
    "max": sympy.Max,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log10": lambda value: sympy.log(value, 10),
    "log2": lambda value: sympy.log(value, 2),
    "times_ln": lambda factor, value: factor * sympy.log(value),
    "pi": lambda: sympy.pi,
    "factorial": sympy.factorial,
    "choose": sympy.binomial,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "atan": sympy.atan,
}


def sympy_number(value: Number, digits: int = REPORTED_DIGITS) -> Sym:
    if isinstance(value, Fraction):
        return sympy.Rational.from_coprime_ints(value.numerator, value.denominator)
    if not isinstance(value, Surd):
        return sympy.Float(approximate(value).mpf, digits + 10)
    rational, coefficient = sympy_number(value.rational), sympy_number(value.coefficient)
    if value.radicand.bit_length() <= _FACTORED_BITS:
        return rational + coefficient * sympy.sqrt(value.radicand)
    root = sympy.Mul(coefficient, sympy.sqrt(value.radicand, evaluate=False), evaluate=False)
    return sympy.Add(rational, root, evaluate=False) if value.rational else root


def to_sympy(
    expression: Expression,
    look_up: Callable[[str], Sym],
    functions: Mapping[str, Callable[..., Sym]] | None = None,
) -> Sym:
    """`functions` adds meanings, such as what "sum" ranges over. Any other unknown function stays opaque."""

    def convert(part: Expression) -> Sym:
        match part:
            case Constant(value):
                return sympy_number(value)
            case Name(key):
                return look_up(key)
            case Negative(operand):
                return -convert(operand)
            case Call(name, arguments):
                function = (functions or {}).get(name) or _FUNCTIONS.get(name) or sympy.Function(name)
                return function(*map(convert, arguments))
            case Binary(operator, left, right):
                a, b = convert(left), convert(right)
                if operator in "+-":
                    return a + b if operator == "+" else a - b
                return a * b if operator == "*" else a / b if operator == "/" else a**b

    return convert(expression)


def multiplied(factors: list[Expression]) -> Expression:
    return Binary("*", multiplied(factors[:-1]), factors[-1]) if factors[1:] else factors[0]


def from_sympy(value: Sym, name_of: Callable[[Sym], Expression | None] = lambda _: None) -> Expression:
    """A SymPy result as a person would write it: fractions gathered, and a − b for a + (−1)·b.

    `name_of` may stand in for any part. A symbol that it leaves alone keeps its name.
    """

    def convert(part: Sym) -> Expression:
        if (named := name_of(part)) is not None:
            return named
        if part.is_Symbol:
            return Name(part.name)
        if part.is_Add:
            first, *rest = sorted(part.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
            total = convert(first)
            for term in rest:
                negative = term.could_extract_minus_sign()
                total = Binary("-" if negative else "+", total, convert(-term if negative else term))
            return total
        if part.as_coeff_Mul()[0].is_negative:
            return Negative(convert(-part))
        if part.is_Integer or part.is_Float:
            return Constant(Fraction(int(part)) if part.is_Integer else Approx(part._mpf_))
        if part is sympy.pi or part is sympy.E:
            return Call("pi", ()) if part is sympy.pi else Call("exp", (Constant(Fraction(1)),))
        if isinstance(part, sympy.exp):
            return Call("exp", (convert(part.args[0]),))
        factors = sympy.Mul.make_args(part)
        exponentials = sympy.Mul(*(factor for factor in factors if isinstance(factor, sympy.exp)))
        top, bottom = sympy.fraction(sympy.Mul(*(f for f in factors if not isinstance(f, sympy.exp))))
        if bottom != 1:
            return Binary("/", convert(top * exponentials), convert(bottom))
        if part.is_Mul:
            return multiplied([convert(factor) for factor in part.as_ordered_factors()])
        if part.is_Pow:
            base = convert(part.base)
            return Call("sqrt", (base,)) if part.exp is sympy.S.Half else Binary("^", base, convert(part.exp))
        names = {sympy.log: "ln"} | {function: name for name, function in _FUNCTIONS.items()}
        return Call(names.get(part.func, str(part.func)), tuple(map(convert, part.args)))

    return convert(value)
