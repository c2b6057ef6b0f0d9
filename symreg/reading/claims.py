"""A student's own figures, kept as typed: 4.830 says more than 4.83 does."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import InputError, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import names_in
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.numerals import power_of_ten
from symreg.reading.expressions import read_expression
from symreg.reading.numbers import read_number
from symreg.reading.sources import Content, content_of, text_of

MOST_CLAIMS = 500
LONGEST_PAGE = 200_000  # characters
_LONGEST_FIGURE = 1200
_LARGEST_BITS = 20_000

_SAME = {
    "≈": "=",
    "≃": "=",
    "~=": "=",
    "==": "=",
    "<=": "≤",
    ">=": "≥",
    "+/-": "±",
    "+-": "±",
    "…": "",
    "...": "",
}
_RELATION = re.compile(r"([=<>≤≥])(?![^()]{0,40}\))")  # not the one within P(T > 2.1)
_TIMES_TEN = re.compile(r"\s*[×x*]\s*10\s*(?:(?:\^|\*\*)\s*[({]?([-−+]?\d+)[)}]?|([⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-")
_DECIMAL = re.compile(
    r"(?P<sign>[^\w(√]*?)(?P<digits>[\d.,·]*\d)\.?(?:[eE](?P<power>[-−+]?\d+))?\s*(?P<percent>%?)"
)
_BLANKS = ("_", "?", "")
_DECISIONS = {
    True: r"y|yes|true|1|reject(ed)?|significant",
    False: r"n|no|false|0|(do ?not|don'?t|fail(ed|s)? ?to|can ?not|can'?t|not) ?(be )?reject(ed)?"
    r"|accept(ed)?|retain(ed)?|(not ?|in|non-?)significant",
}
_FILLERS = re.compile(
    r"\b(so|hence|thus|therefore|we|i|it|is|the|result|h_?[0₀o]|null|hypothesis|statistically)\b|[∴⇒→.!]"
)
_LEVEL = re.compile(r"\s+at (?:the )?([\d.]+ ?%?)(?: significance)?(?: level)?(?: of significance)?\.?\s*$")
_PLAIN = r"[-−+±]?\.?\d[\d.,]*(?:[eE][-−+]?\d+)?%?"
_NAME = r"[^\W\d][^\s=<>≤≥,;/+]*"
# Between two relations, the end of one claim and the start of the next, as in Sxx=568 Sxy=2840.
_RUN_ON = re.compile(rf"([=<>≤≥] *{_PLAIN}(?: +{_PLAIN})*) +(?:and +)?(?={_NAME} *{_RELATION.pattern})")
# The words that join claims, and the space between a figure and a decision.
_LINK = re.compile(
    r"(?<![^\s,;])(?:so|hence|thus|therefore|since|because|[∴⇒]) |(?<=\d) (?=(?:reject|accept|do not|fail|we)\b)",
    re.I,
)
_NUMBERING = re.compile(r"^ *(?:\d{1,2}[.)]|\(?[a-z]\)|[-•]) +(?=[^\W\d_])", re.M)
_WITHOUT_EQUALS = re.compile(rf"\s*([^\W\d_][^:]{{0,60}}?)(?:\s*:\s*(\S.*)|\s+(?:is\s+)?({_PLAIN})\s*)")


@dataclass(frozen=True)
class Figure:
    typed: str
    value: Fraction
    places: int | None  # decimal places, which 2e3 makes negative; None for an exact form such as 485/18

    @property
    def unit(self) -> Fraction:
        """One in the last place. An exact form gets only enough room for a root to be compared."""
        return abs(self.value) / 10**18 if self.places is None else Fraction(10) ** -self.places

    @property
    def digits(self) -> int:
        """Significant digits."""
        if self.places is None:
            return 18
        return power_of_ten(self.value) + 1 + self.places if self.value else 0

    def fits(self, value: Number) -> bool:
        """Whether `value` rounds to this figure. A half may go either way."""
        return abs(value - self.value) * 2 <= self.unit

    def is_cut_from(self, value: Number) -> bool:
        """Whether dropping the further digits of `value` leaves this figure."""
        beyond = value - self.value if self.value > 0 else self.value - value
        return self.digits > 1 and 0 <= beyond < self.unit


@dataclass(frozen=True)
class Bound:
    """p < 0.001, or 0.01 < p < 0.025."""

    low: Figure | None
    high: Figure | None

    def fits(self, value: Number) -> bool:
        return (not self.low or self.low.value <= value) and (not self.high or value <= self.high.value)


Cells: TypeAlias = tuple[Figure | None, ...]  # None for a cell that was left blank


@dataclass(frozen=True)
class Statement:
    """One thing that a student says, before it is known what kind of quantity `name` is."""

    name: str
    said: str
    bound: Bound | None = None
    against: str = ""  # what the figure is compared with, as in χ² = 26.94 > 9.488


def read_statements(claims: object) -> list[Statement]:
    """From "b1=4.83, p<0.05", from "@FILE" or a path with one on each line, or from a dict."""
    if isinstance(claims, Mapping):
        pairs = [(str(name).strip(), _typed(value)) for name, value in claims.items() if value is not None]
        if sum(len(name) + len(said) for name, said in pairs) > LONGEST_PAGE:
            raise InputError(f"--check is longer than the limit of {LONGEST_PAGE:,} characters.")
        statements = [_named(name, _tidied(said)) for name, said in pairs if said.strip()]
    else:
        statements = [_statement(piece) for piece in _pieces(_page(claims))]
    if not statements:
        raise InputError('--check has no figures to mark. Give them as in "b1=4.83, b0=-173.5".')
    if len(statements) > MOST_CLAIMS:
        raise InputError(f"--check has more than the limit of {MOST_CLAIMS} claims.")
    return statements


def _typed(value: object, depth: int = 0) -> str:
    listed = isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", None) != 0
    if isinstance(value, Iterable) and listed and depth < 2:
        return " ".join("_" if item is None else _typed(item, depth + 1) for item in value)
    try:
        return str(value)
    except ValueError:  # Python refuses to write out a very long integer
        raise InputError("One of your numbers is too long.") from None


def _page(claims: object) -> str:
    if isinstance(claims, str) and claims.startswith("@") and "\n" not in claims:
        page = text_of(content_of(claims[1:].strip()))
    elif isinstance(claims, os.PathLike | Content):
        page = text_of(content_of(claims))
    elif isinstance(claims, list | tuple):
        page = "\n".join(map(_typed, claims))
    else:
        page = _typed(claims)
    if len(page) > LONGEST_PAGE:
        raise InputError(f"--check is longer than the limit of {LONGEST_PAGE:,} characters.")
    return _tidied(re.sub(r"#.*", "", page))


def _tidied(typed: str) -> str:
    for other, usual in _SAME.items():
        typed = typed.replace(other, usual)
    return typed.strip()


def _pieces(page: str) -> Iterator[str]:
    """Commas, semicolons and line ends divide claims, unless what follows goes on with a list."""
    piece = ""
    for line in _RUN_ON.sub(r"\1\n", _LINK.sub("\n", _NUMBERING.sub("", page))).splitlines():
        for part in chain.from_iterable(
            map(_as_equations, re.findall(r"[,;]?(?:\([^()]{0,200}\)|[^,;])*", line))
        ):
            if _RELATION.search(part):
                if piece.strip(",; \t"):
                    yield piece
                piece = part.lstrip(",;")
            else:
                piece += part
        piece += " "
    if piece.strip(",; \t"):
        yield piece


def _as_equations(part: str) -> list[str]:
    """ "slope: 5", "slope 5" and "so reject H₀" are claims too, and anything else is left as it is."""
    if _RELATION.search(part) or len(part) > _LONGEST_FIGURE:
        return [part]
    words = part.lstrip(",;")
    level = _LEVEL.search(words)
    decision = words[: level.start()] if level else words
    if re.search("reject|accept|retain|significant", decision.casefold()) and _decided(decision) is not None:
        return [*([f"alpha={level[1]}"] if level else []), f"reject={decision}"]
    found = _WITHOUT_EQUALS.fullmatch(words)
    return [f"{found[1]}={found[2] or found[3]}" if found else part]


def _statement(piece: str) -> Statement:
    parts = [part.strip() for part in _RELATION.split(piece.strip(",; \t"))]
    sides, relations = parts[::2], parts[1::2]
    if relations and set(relations) == {"="} and sides[0] and sides[-1]:
        return Statement(sides[0], sides[-1])  # any working between the two is passed over
    if len(relations) == 2 and relations[0] == "=" and sides[1]:  # p = 0.03 < 0.05
        return Statement(sides[0], sides[1], against=sides[2])
    if len(relations) > 2 and set(relations[:-1]) == {"="} and sides[0] and sides[-2]:
        return Statement(sides[0], sides[-2], against=sides[-1])
    if set(relations) <= set(">≥"):
        sides.reverse()
    elif not set(relations) <= set("<≤"):
        sides = []
    if len(sides) == 2:
        sides = ["", *sides] if _is_figure(sides[1]) else [*sides, ""]
    if len(sides) != 3 or not sides[1] or not (sides[0] or sides[2]):
        raise InputError(f"Cannot read {_quoted(piece)}. Write each claim as in b1=4.83 or p<0.05.")
    low, high = (read_figure(side, sides[1]) if side else None for side in sides[::2])
    if low and high and low.value > high.value:
        raise InputError(f"No number satisfies {_quoted(piece)}.")
    return Statement(sides[1], piece.strip(",; \t"), Bound(low, high))


def _named(name: str, said: str) -> Statement:
    """A dict's entry, whose value may be a bound with or without the name, or a whole equation."""
    if not _RELATION.search(said):
        return Statement(name, said)
    statement = _statement(f"{name} {said}" if _RELATION.match(said) else said)
    return (
        statement
        if name.casefold() in ("line", "equation")
        else Statement(name, statement.said, statement.bound)
    )


def _quoted(typed: str) -> str:
    typed = typed.strip()
    return repr(typed if len(typed) <= 60 else f"{typed[:60]}…")


def _with_exponents(typed: str) -> str:
    return _TIMES_TEN.sub(lambda found: "e" + (found[1] or found[2]).translate(_LOWERED), typed.strip())


def _is_figure(typed: str) -> bool:
    return not re.search(r"[^\W\d]", re.sub(r"(?<=\d)[eE](?=[-−+]?\d)", "", _with_exponents(typed)))


def read_figure(typed: str, name: str) -> Figure:
    """4.830, 44%, 2.04e-5 or 2.04 × 10⁻⁵ to the places shown, or an exact form such as 485/18 or √170."""
    what = f"Your {name[:60].strip() or 'figure'}"
    if len(typed) > _LONGEST_FIGURE:
        raise InputError(f"{what}: {_quoted(typed)} is too long to be one number.")
    plain = _with_exponents(typed)
    if found := _DECIMAL.fullmatch(plain):
        if len((found["power"] or "").lstrip("-−+")) > 3:
            raise InputError(
                f"{what}: the exponent of {_quoted(typed)} is too large. A bound such as p<0.001 will do."
            )
        return _decimal(typed.strip(), found, what)
    try:
        tree = read_expression(plain)
        value = None if names_in(tree) else evaluate(tree, lambda _: Fraction(0))
    except (InputError, UndefinedError, ZeroDivisionError):
        value = None
    if value is None or isinstance(value, Column) or abs(approximate(value).magnitude) > _LARGEST_BITS:
        raise InputError(f"{what}: {_quoted(typed)} is not a number.")
    return Figure(typed.strip(), as_fraction(value), None)


def _decimal(typed: str, found: re.Match[str], what: str) -> Figure:
    digits = found["digits"].replace("·", ".")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    digits = digits.replace(",", ".")
    power = int((found["power"] or "0").replace("−", "-")) - 2 * bool(found["percent"])
    value = read_number(found["sign"].strip("± ") + digits, what) * Fraction(10) ** power
    return Figure(typed, value, len(digits.partition(".")[2]) - power)


def read_cells(said: str, name: str) -> Cells:
    """A column, or a table row by row. _ or ? leaves a cell blank."""
    items = re.split(r"[,;\s|\[\]]+", _with_exponents(said).strip("()"))
    return tuple(None if item in _BLANKS else read_figure(item, name) for item in items if item)


def read_interval(said: str, name: str) -> tuple[Figure, Figure]:
    """(3.66, 6.34), 3.66 to 6.34, or 5 ± 1.34."""
    parts = re.split(r"\s*±\s*|\s+to\s+|\s*;\s*|,\s+", said.strip("()[] "))
    parts = parts if len(parts) > 1 else re.split(r",|\s+", parts[0])
    if len(parts) != 2:
        raise InputError(f"For {_quoted(name)}, write an interval as (3.66, 6.34) or 5 ± 1.34.")
    first, second = (read_figure(part, name) for part in parts)
    if "±" not in said:
        return first, second
    places = max((figure.places for figure in (first, second) if figure.places is not None), default=None)
    return (
        Figure(f"{first.typed} − {second.typed}", first.value - second.value, places),
        Figure(f"{first.typed} + {second.typed}", first.value + second.value, places),
    )


def _decided(said: str) -> bool | None:
    words = " ".join(_FILLERS.sub(" ", said[:200].casefold().replace("’", "'")).split())
    return next((rejected for rejected, pattern in _DECISIONS.items() if re.fullmatch(pattern, words)), None)


def read_decision(said: str) -> bool:
    """Whether the student rejects H₀."""
    if (rejected := _decided(said)) is None:
        raise InputError(f"Write the decision as reject=yes or reject=no, not {_quoted(said)}.")
    return rejected
