"""A question as `solve` is given it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.core.sheets import Sheet
from symreg.core.significance import Tail
from symreg.regression.coding import Code
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.systems import Relation

if TYPE_CHECKING:
    from symreg.tutor.solving.pages import RoutePage


@dataclass(frozen=True)
class Source:
    """Givens that do not come as KEY=VALUE: two lines, data with letters, matrices, a point to predict at."""

    given: Mapping[str, Stated] = field(default_factory=dict)
    sheet: Sheet = field(default_factory=Sheet)  # its own quantities, and any whose formulas it changes
    links: tuple[Relation, ...] = ()
    write: Callable[[RoutePage], None] | None = None
    predictors: int | None = None  # how many it shows the model to have
    intercept: bool = True
    simultaneous: bool = True
    sought: tuple[str, ...] = ()  # the keys that it is there to find
    turned: Source | None = None  # two lines the other way round, where only solving can tell which is right


@dataclass(frozen=True)
class Question:
    figures: Sequence[tuple[str, object]]  # names and values as typed
    sources: Sequence[Source] = ()
    codes: Mapping[str, Code] = field(default_factory=dict)
    nulls: Mapping[str, Fraction] = field(default_factory=dict)
    removed: Sequence[Sequence[Fraction]] = ()
    added: Sequence[Sequence[Fraction]] = ()
    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    divisor: str = "n-1"
    letters: Sequence[str] = ()  # the question's own names for x and y
    null_r: Fraction = Fraction(0)  # ρ under H₀
