"""Mathematics as it stands on the page. Every bracket is already decided, so a renderer only draws."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, TypeAlias

# variable: italic letters. word: upright, as in SSE. label: users' text, never interpreted.
# operator and relation are spaced; a mark (Σ, a sign, a comma, %) is not. A space is a thin gap.
Kind: TypeAlias = Literal["variable", "word", "label", "number", "operator", "relation", "mark", "space"]


class Binding(IntEnum):
    """How tightly a piece holds together, which decides where it needs brackets."""

    SUM = 1
    SIGNED = 2
    PRODUCT = 3
    SIGMA = 4
    POWER = 5
    ATOM = 6


@dataclass(frozen=True)
class Atom:
    text: str
    kind: Kind


@dataclass(frozen=True)
class Row:
    items: tuple[Math, ...]
    binding: Binding = Binding.SUM


@dataclass(frozen=True)
class Ratio:
    top: Math
    bottom: Math


@dataclass(frozen=True)
class Script:
    base: Math
    sub: Math | None = None
    sup: Math | None = None


@dataclass(frozen=True)
class Root:
    body: Math


@dataclass(frozen=True)
class Fence:
    body: Math
    left: str = "("
    right: str = ")"


@dataclass(frozen=True)
class Group:
    """Bracketed on a single line of text, and bare where fraction bars and root signs do the grouping."""

    body: Math


@dataclass(frozen=True)
class Accent:
    body: Math
    accent: Literal["hat", "bar"]


Math: TypeAlias = Atom | Row | Ratio | Script | Root | Fence | Group | Accent
# A sentence: plain text, which is never interpreted, with mathematics between.
Text: TypeAlias = tuple[str | Math, ...]

MINUS = Atom("−", "mark")
SIGMA = Atom("Σ", "mark")
SPACE = Atom(" ", "space")
TIMES = Atom("×", "operator")


def binding(math: Math) -> Binding:
    match math:
        case Row(_, strength):
            return strength
        case Ratio():
            return Binding.PRODUCT
        case Atom(name, "label") if not name.isidentifier():
            return Binding.PRODUCT
        case Script(sup=sup) if sup is not None:
            return Binding.POWER
        case Root():
            return Binding.POWER
    return Binding.ATOM


def ratio(top: Math, bottom: Math) -> Ratio:
    return Ratio(
        Group(top) if binding(top) == Binding.SUM or isinstance(top, Ratio) else top,
        Group(bottom) if binding(bottom) <= Binding.PRODUCT else bottom,
    )


def root(body: Math) -> Root:
    return Root(body if binding(body) == Binding.ATOM else Group(body))


def negated(math: Math) -> Row:
    return Row((MINUS, Fence(math) if binding(math) <= Binding.SIGNED else math), Binding.SIGNED)


def variable(name: str) -> Math:
    """A name that a user chose: x, x1 and β stand as symbols, and anything else as their own text."""
    letter, digits = name[:1], name[1:]
    if (letter.isascii() and letter.isalpha()) or "α" <= letter <= "ω":
        if not digits:
            return Atom(letter, "variable")
        if digits.isascii() and digits.isdigit():
            return Script(Atom(letter, "variable"), Atom(digits, "number"))
    return Atom(name, "label")
