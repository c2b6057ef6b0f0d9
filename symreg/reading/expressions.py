"""Algebra as users write it on paper: 2x, bx², a e^(bx), log y. Parsed against a whitelist, never run."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple, NoReturn

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative
from symreg.reading.numbers import read_number

LONGEST_MODEL = 5000  # characters
DEEPEST_MODEL = 40
MOST_OPERATIONS = 250

# log is the natural logarithm, as in R and Python.
FUNCTION_NAMES = {
    name: name for name in ("sqrt", "exp", "ln", "log10", "log2", "abs", "sin", "cos", "tan", "atan")
}
FUNCTION_NAMES |= {"log": "ln", "arctan": "atan"}

_SPELLINGS = str.maketrans("−–×·÷[]{}", "--**/()()")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(rf"[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*")
_RAISED = re.compile(f"[{_SUPERSCRIPTS}]+")


class Token(NamedTuple):
    kind: str  # number, name, function, end, or the operator itself
    text: str
    position: int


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
    parser = Parser(source, known, what)
    left = parser.sum()
    parser.expect("=")
    right = parser.sum()
    parser.expect("end")
    return left, right


class Parser:
    def __init__(self, source: str, known: Collection[str], what: str) -> None:
        if len(source) > LONGEST_MODEL:
            raise InputError(f"{what} is longer than the limit of {LONGEST_MODEL:,} characters.")
        self._source, self._what = source, what
        self._known = sorted(filter(None, known), key=len, reverse=True)
        self._tokens = [Token("end", "", len(source)), *reversed(self._split())]
        self._depth = 0

    def refuse(self, problem: str, position: int) -> NoReturn:
        raise InputError(f"Cannot read {self._what} {self._source!r} at character {position + 1}: {problem}.")

    def _split(self) -> list[Token]:
        tokens: list[Token] = []
        source, at = self._source, 0
        while at < len(source):
            found, length = ([], 1) if source[at].isspace() else self._tokens_at(at)
            tokens += [Token(kind, text, at) for kind, text in found]
            at += length
        return tokens

    def _tokens_at(self, at: int) -> tuple[list[tuple[str, str]], int]:
        rest = self._source[at:]
        word = match[0] if (match := _WORD.match(rest)) else ""
        called = rest[len(word) :].lstrip().startswith("(")
        if word in FUNCTION_NAMES and (called or word not in self._known):
            return [("function", word)], len(word)
        for name in self._known:
            whole = rest.startswith(name) and len(name) >= len(word) and not _NUMBER.fullmatch(name)
            if whole and not (word == name in ("I", "C") and called):
                return [("name", name)], len(name)
        if rest[0] == "`" and (end := rest.find("`", 1)) > 0:
            return [("name", rest[1:end])], end + 1
        if match := _NUMBER.match(rest):
            return [("number", match[0])], match.end()
        if match := _RAISED.match(rest):
            power = match[0].translate(str.maketrans(_SUPERSCRIPTS, "0123456789-"))
            return [("^", "^"), ("number", power)], match.end()
        if word:
            return self._word(word, called), len(word)
        if rest.startswith("**"):
            return [("^", "^")], 2
        symbol = rest[0].translate(_SPELLINGS)
        if symbol == "√":
            return [("function", "sqrt")], 1
        if symbol not in "+-*/^()=~:.":
            self.refuse(f"{symbol!r} has no meaning here", at)
        return [(symbol, symbol)], 1

    def _word(self, word: str, called: bool) -> list[tuple[str, str]]:
        alike = [name for name in self._known if name.casefold() == word.casefold()]
        if len(alike) == 1 and len(word) > 1:
            return [("name", alike[0])]
        for ending in (*self._known, "e", "exp"):
            if word.endswith(ending) and re.fullmatch(r"[^\W\d]_?\d*", head := word.removesuffix(ending)):
                return [("name", head), ("function" if ending == "exp" else "name", ending)]
        return [("function" if called and (word in ("I", "C") or word[2:].isalpha()) else "name", word)]

    @property
    def next(self) -> Token:
        return self._tokens[-1]

    def take(self, *kinds: str) -> Token | None:
        return self._tokens.pop() if self.next.kind in kinds else None

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            found = f"found {self.next.text!r}" if self.next.text else "it ends"
            self.refuse(
                f"{'nothing more' if kind == 'end' else repr(kind)} was expected, but {found}",
                self.next.position,
            )

    def _binary(self, operator: str, left: Expression, right: Expression) -> Expression:
        self._operations = getattr(self, "_operations", 0) + 1
        if self._operations > MOST_OPERATIONS:
            self.refuse(f"it has more than the limit of {MOST_OPERATIONS} operations", self.next.position)
        return Binary(operator, left, right)  # type: ignore[arg-type]

    def sum(self) -> Expression:
        total = self.product()
        while operator := self.take("+", "-"):
            total = self._binary(operator.kind, total, self.product())
        return total

    def product(self) -> Expression:
        result = self._signed()
        while (operator := self.take("*", "/")) or self.next.kind in ("name", "function", "("):
            result = self._binary(operator.kind if operator else "*", result, self._signed())
        return result

    def _signed(self) -> Expression:
        self._depth += 1
        if self._depth > DEEPEST_MODEL:
            self.refuse(f"it is nested deeper than the limit of {DEEPEST_MODEL}", self.next.position)
        if sign := self.take("+", "-"):
            result = self._signed() if sign.kind == "+" else Negative(self._signed())
        else:
            result = self.power()
        self._depth -= 1
        return result

    def power(self) -> Expression:
        base = self.atom()
        if not self.take("^"):
            return base
        if base == Name("e") and "e" not in self._known:
            return Call("exp", (self._signed(),))
        return self._binary("^", base, self._signed())

    def atom(self) -> Expression:
        token = self.next
        if self.take("number"):
            return Constant(Fraction(read_number(token.text, self._what)))
        if self.take("name"):
            return (
                Call("pi", ())
                if token.text in ("pi", "π") and token.text not in self._known
                else Name(token.text)
            )
        if self.take("("):
            inner = self.sum()
            self.expect(")")
            return inner
        if not self.take("function"):
            self.refuse("a name or a number was expected", token.position)
        if token.text != "I" and token.text not in FUNCTION_NAMES:
            self.refuse(
                f"{token.text} is not a function. Use one of {', '.join(FUNCTION_NAMES)}", token.position
            )
        argument = self.atom() if self.next.kind == "(" else self._signed()
        return argument if token.text == "I" else Call(FUNCTION_NAMES[token.text], (argument,))
