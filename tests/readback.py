"""A calculator, written apart from the engine, that reads printed lines back and checks them."""

import math
import re
from decimal import Decimal

import mpmath
from scipy import stats

MP = mpmath.mp.clone()
MP.dps = 200

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789−")
TOKEN = re.compile(r"\d+(?:\.\d+)?|χ²|log₁₀|log₂|[A-Za-z]+|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|\S")
PLAIN = re.compile(r"−?(\d+(?:\.\d+)?)(?: × 10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+))?")
FAMILIES = {"χ²": stats.chi2, "t": stats.t, "F": stats.f, "z": stats.norm, "Z": stats.norm}
FUNCTIONS = {
    "ln": MP.log,
    "log₁₀": MP.log10,
    "log₂": lambda value: MP.log(value, 2),
    "min": min,
    "max": max,
    "sign": MP.sign,
    "round": lambda value: MP.floor(value + 0.5),
    "C": lambda total, chosen: MP.mpf(math.comb(int(total), int(chosen))),
    **{name: getattr(MP, name) for name in ("sin", "cos", "tan", "atan")},
}


class HasSymbolsError(Exception):
    pass


class Calculator:
    """Ordinary precedence, with a product written side by side binding as × does."""

    def __init__(self, line):
        self.tokens = ["", *reversed(TOKEN.findall(line))]
        self.used_scipy = False

    def take(self, *wanted):
        return self.tokens.pop() if self.tokens[-1] in wanted else None

    def need(self, *wanted):
        if (token := self.take(*wanted)) is None:
            raise HasSymbolsError
        return token

    def whole(self):
        value = self.sum()
        self.need("")
        return value

    def sum(self):
        value = self.product()
        while sign := self.take("+", "−"):
            value += self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        if self.take("−"):
            return -self.product()
        value = self.power()
        while (sign := self.take("×", "/")) or self.tokens[-1] in ("(", "√", "e", "π", *FUNCTIONS):
            value = value / self.power() if sign == "/" else value * self.power()
        return value

    def power(self):
        if self.take("√"):
            return MP.sqrt(self.power())
        value = self.atom()
        if self.take("!"):
            value = MP.factorial(value)
        if self.take("^"):
            return value ** self.atom()
        if self.tokens[-1] and self.tokens[-1] != self.tokens[-1].translate(RAISED):
            return value ** Calculator(self.tokens.pop().translate(RAISED)).whole()
        return value

    def arguments(self):
        self.need("(")
        values = [self.sum()]
        while self.take(","):
            values.append(self.sum())
        self.need(")")
        return values

    def atom(self):
        if re.fullmatch(r"[0-9.]+", self.tokens[-1]):
            return MP.mpf(self.tokens.pop())
        if name := self.take("e", "π"):
            return +MP.e if name == "e" else +MP.pi
        if opening := self.take("(", "|"):
            value = self.sum()
            self.need(")" if opening == "(" else "|")
            return value if opening == "(" else abs(value)
        if name := self.take(*FUNCTIONS):
            return FUNCTIONS[name](*self.arguments())
        self.used_scipy = True
        if name := self.take(*FAMILIES):
            return MP.mpf(FAMILIES[name].isf(*map(float, self.arguments())))
        self.need("P")
        self.need("(")
        name = self.need(*FAMILIES)
        df = [] if name == "Z" else map(float, self.arguments())
        tail = FAMILIES[name].sf if self.need("≥", "≤") == "≥" else FAMILIES[name].cdf
        area = tail(float(self.sum()), *df)
        self.need(")")
        if area < 1e-290:
            raise HasSymbolsError
        return MP.mpf(area)


def calculate(side):
    """The value of printed arithmetic and its relative error, or None if it holds a symbol."""
    calculator = Calculator(side)
    try:
        return calculator.whole(), 1e-9 if calculator.used_scipy else 1e-60
    except HasSymbolsError:
        return None


def check_line(line):
    """Asserts that the line's arithmetic is true, and returns how many of its links were arithmetic."""
    pieces = re.split(r" ([=≈⇒]) ", line)
    sides, relations = pieces[::2], pieces[1::2]
    checked = 0
    for left, relation, right in zip(sides, relations, sides[1:], strict=False):
        first, second = calculate(left), calculate(right)
        if relation == "⇒" or first is None or second is None:
            continue
        slack = max(first[1], second[1]) * max(abs(first[0]), abs(second[0]), 1e-15)
        if relation == "≈":
            if not (plain := PLAIN.fullmatch(right)):
                continue
            last_place = Decimal(plain[1]).as_tuple().exponent + int(
                calculate((plain[2] or "0").translate(RAISED))[0]
            )
            slack += MP.mpf(10) ** last_place / 2
        assert abs(first[0] - second[0]) <= slack, f"{line}: {left} is {MP.nstr(first[0], 12)}"
        checked += 1
    return checked


def assert_true_as_printed(solution):
    blocks = [block for section in solution.to_dict()["sections"] for block in section["blocks"]]
    assert sum(check_line(block["text"]) for block in blocks if block["kind"] == "equation") > 0
