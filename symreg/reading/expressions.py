"""Algebra as users write it on paper: 2x, bx², a e^(bx), log y. Parsed against a whitelist, never run."""

from collections.abc import Collection
from fractions import Fraction
from typing import NoReturn, cast

from symreg.core.errors import UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Negative,
    Operator,
    children,
    names_in,
)
from symreg.core.numbers import Number
from symreg.reading.numbers import LARGEST_EXPONENT, quoted, read_number
from symreg.reading.tokens import FUNCTION_NAMES, Lexer, Token

DEEPEST_MODEL = 40
MOST_OPERATIONS = 250
HIGHEST_POWER = 100  # of a name; that of a number may be up to LARGEST_EXPONENT

_FACTORS = ("name", "function", "(")


def read_expression(source: str, known: Collection[str] = (), what: str = "the model") -> Expression:
    """`known` names (the columns) are matched first, whatever they contain, and split from a letter before
    them: bx is b·x. Any other word becomes a `Name` for the caller to accept or refuse.
    """
    parser = Parser(source, known, what)
    expression = parser.sum()
    parser.expect("end")
    return expression


def read_equation(
    source: str, known: Collection[str] = (), what: str = "the model"
) -> tuple[Expression, Expression]:
    """The two sides of "8X - 10Y + 66 = 0"."""
    return Parser(source, known, what).equation()


def _constant(expression: Expression) -> Number:
    return cast("Number", evaluate(expression, lambda _: Fraction(0)))


def _degree(expression: Expression) -> Number:
    """Powers of powers multiply: (x^9)^9 is as large as x^81."""
    if isinstance(expression, Binary) and expression.operator == "^" and not names_in(expression.right):
        return _degree(expression.left) * max(abs(_constant(expression.right)), Fraction(1))
    return max(map(_degree, children(expression)), default=Fraction(1))


class Parser:
    def __init__(self, source: str, known: Collection[str], what: str) -> None:
        self._lexer = Lexer(source, known, what)
        self.tokens = [*self._lexer.tokens(), Token("end", "", len(source))]
        self._place = self._depth = self._operations = 0

    def refuse(self, problem: str, token: Token | None = None) -> NoReturn:
        self._lexer.refuse(problem, (token or self.next).position)

    @property
    def next(self) -> Token:
        return self.ahead(0)

    def ahead(self, steps: int) -> Token:
        return self.tokens[min(self._place + steps, len(self.tokens) - 1)]

    def take(self, *kinds: str) -> Token | None:
        if (token := self.next).kind not in kinds:
            return None
        self._place += 1
        return token

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            self._unexpected("nothing more" if kind == "end" else repr(kind))

    def _unexpected(self, wanted: str) -> NoReturn:
        advice = {
            ",": ". A function takes one argument, and terms are joined by +",
            "number": ". Write * to multiply, or ^ for a power",
        }
        found = f"found {quoted(self.next.text)}" if self.next.text else "it ends"
        self.refuse(f"{wanted} was expected, but {found}{advice.get(self.next.kind, '')}")

    def descend(self, levels: int = 1) -> None:
        self._depth += levels
        if self._depth > DEEPEST_MODEL:
            self.refuse(f"it is nested deeper than the limit of {DEEPEST_MODEL}. Use fewer brackets")

    def binary(self, operator: str, left: Expression, right: Expression) -> Expression:
        self._operations += 1
        if self._operations > MOST_OPERATIONS:
            self.refuse(f"it has more than the limit of {MOST_OPERATIONS} operations. Use fewer terms")
        return Binary(cast("Operator", operator), left, right)

    def equation(self) -> tuple[Expression, Expression]:
        left = self.sum()
        self.expect("=")
        right = self.sum()
        self.expect("end")
        return left, right

    def sum(self) -> Expression:
        total = self.product()
        while operator := self.take("+", "-"):
            total = self.binary(operator.kind, total, self.product())
        return total

    def product(self) -> Expression:
        result = self._signed()
        while (operator := self.take("*", "/")) or self.next.kind in _FACTORS:
            right = self._signed()
            touching = self.next.joined and self.next.kind in _FACTORS
            if operator and operator.kind == "/" and touching and (names_in(result) or names_in(right)):
                self.refuse("it is not clear where the divisor ends. Write a/(bx) or (a/b)x")
            result = self.binary(operator.kind if operator else "*", result, right)
        return result

    def _signed(self, bare: bool = False) -> Expression:
        """With `bare`, what is written with no space counts as bracketed: the bx of e^bx, the 2x of sin 2x."""
        self.descend()
        if sign := self.take("+", "-"):
            result = self._signed(bare) if sign.kind == "+" else Negative(self._signed(bare))
        else:
            bare = bare and self.next.kind != "("
            result = self.power()
            while bare and self.next.joined and self.next.kind == "name":
                result = self.binary("*", result, self.power())
        self.descend(-1)
        return result

    def power(self) -> Expression:
        base = self.atom()
        if not (sign := self.take("^")):
            return base
        if base == Name("e") and "e" not in self._lexer.known:
            return Call("exp", (self._signed(bare=True),))
        if self.next[:2] == ("number", "1") and self.ahead(1).kind == "/":
            self.refuse("put a fractional power in brackets, as in x^(1/2)")
        # x^2y is x²·y, but 2^3x, like e^3x, has its variable in the exponent.
        exponent = self._signed(bare=not names_in(base) or self.next.kind == "name")
        raised = self.binary("^", base, exponent)
        limit = HIGHEST_POWER if names_in(base) else LARGEST_EXPONENT
        try:
            if _degree(raised) > limit:
                self.refuse(f"the power is larger than the limit of {limit:,}", sign)
        except (UndefinedError, ZeroDivisionError):
            self.refuse("the exponent has no value, or is too large", sign)
        return raised

    def atom(self) -> Expression:
        token = self.next
        if self.take("number"):
            return Constant(read_number(token.text, f"In {self._lexer.what}"))
        if self.take("name"):
            is_pi = token.text in ("pi", "π") and token.text not in self._lexer.known
            return Call("pi", ()) if is_pi else Name(token.text)
        if self.take("("):
            inner = self.sum()
            self.expect(")")
            return inner
        if not self.take("function"):
            self._unexpected("a name or a number")
        if token.text == "poly":
            self.refuse("for a polynomial, write its terms, as in x + x^2, or give --degree", token)
        if token.text != "I" and token.text not in FUNCTION_NAMES:
            known = ", ".join(FUNCTION_NAMES)
            self.refuse(
                f"{token.text} is not a function here. Write * to multiply, or use one of {known}", token
            )
        argument = self.atom() if self.next.kind == "(" else self._signed(bare=True)
        return argument if token.text == "I" else Call(FUNCTION_NAMES[token.text], (argument,))
