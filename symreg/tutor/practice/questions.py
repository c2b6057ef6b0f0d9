"""A question as it is printed, with the command that solves it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from symreg.core.blocks import Block, Prose, Section, Table
from symreg.core.markup import Hole, as_text, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import Number
from symreg.core.numerals import Numeral, constant, percent, to_digits, to_places
from symreg.tutor.practice.dice import Dice

DECISION = "reject"  # the checker's name for the conclusion of a test


@dataclass(frozen=True)
class Part:
    prompt: Text
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    setting: tuple[Block, ...]
    parts: tuple[Part, ...]
    command: str
    options: Mapping[str, str | bool | tuple[str, ...]]  # the command's keyword arguments

    @property
    def keys(self) -> list[str]:
        return [key for part in self.parts for key in part.keys]

    @property
    def sections(self) -> tuple[Section, Section]:
        parts = (Prose((f"({letter(i)}) ", *part.prompt)) for i, part in enumerate(self.parts))
        return Section((), self.setting), Section((), tuple(parts))


# Writes a question at the hard level or the easy one. The last argument asks for a real effect
# or for none, so that both conclusions occur.
Writer: TypeAlias = Callable[[Dice, bool, bool], Question]


def letter(index: int) -> str:
    return chr(ord("a") + index)


def part(keys: str, prompt: str, **holes: Hole) -> Part:
    return Part(text(prompt, **holes), tuple(keys.split()))


def say(sentence: str, **holes: Hole) -> Prose:
    return Prose(text(sentence, **holes))


def typed(*values: Number | int) -> str:
    return " ".join(f"{to_digits(Fraction(0) + value, 30).decimal:f}" for value in values)


def rounded(value: Number, places: int) -> Fraction:
    return Fraction(to_places(value, places).decimal)


def figure(value: Number | int) -> Math:
    return constant(Fraction(0) + value)


def level(dice: Dice, hard: bool) -> tuple[str, Math]:
    """A significance level, as typed and as printed."""
    alpha = Fraction(dice.pick((5, 5, 1, 10)) if hard else 5, 100)
    return typed(alpha), percent(alpha)


def f_test(printed: Math) -> Part:
    prompt = (
        "Find the critical value of $F$ at the {level} level, and test whether the regression is significant."
    )
    return part("F_critical reject", prompt, level=printed)


def cells(values: Sequence[Hole | Fraction]) -> list[Text]:
    """Measurements have at most one decimal place, and all have it if any has."""
    tenths = any(isinstance(value, Fraction) and value.denominator > 1 for value in values)
    return [
        (Numeral(round(Decimal(typed(value)), tenths), True).math,)
        if isinstance(value, Fraction)
        else as_text(value)
        for value in values
    ]


def across(*rows: tuple[Hole, Sequence[Hole | Fraction]]) -> Table:
    """A table with one variable to a row, as exam papers print data."""
    header, *body = ((as_text(name), *cells(values)) for name, values in rows)
    return Table(header, tuple(body), labels=1)
