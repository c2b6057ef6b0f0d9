"""What a solution is made of. Renderers know these blocks and no statistics."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symreg.core.maths import Math, Text
from symreg.core.plots import Plot

Mark: TypeAlias = Literal["correct", "rounding", "convention", "follow_through", "wrong"]


@dataclass(frozen=True)
class Prose:
    text: Text
    strong: bool = False  # an answer or a conclusion


@dataclass(frozen=True)
class Equation:
    """left = formula = numbers put in = result. Each link is a relation and what follows it."""

    left: Math
    links: tuple[tuple[str, Math], ...]
    note: Text = ()  # the reason for the step, or a remark
    key: str | None = None


@dataclass(frozen=True)
class Table:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    totals: tuple[Text, ...] | None = None
    labels: int = 0  # how many leading columns hold names, and so are set to the left
    caption: Text = ()


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Math, ...], ...]


@dataclass(frozen=True)
class Matrix:
    """One line of matrices and what stands between them: X'X = […], or […][…] = […]."""

    parts: tuple[Math | Grid, ...]


@dataclass(frozen=True)
class Figure:
    plot: Callable[[], Plot]  # called only by a renderer that draws it
    caption: Text  # also the alternative text
    sketch: bool = False  # a scatter diagram or residual plot that the terminal draws too


@dataclass(frozen=True)
class Caution:
    text: Text


@dataclass(frozen=True)
class Verdict:
    mark: Mark
    claim: Text
    explanation: Text
    key: str | None = None


Block: TypeAlias = Prose | Equation | Table | Matrix | Figure | Caution | Verdict


@dataclass(frozen=True)
class Section:
    """Sections are numbered from 1. A `part` is a larger heading, after which the numbers start again."""

    title: Text  # may be empty, for an opening that needs no heading
    blocks: tuple[Block, ...]
    part: bool = False
    new_page: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
