"""A route: what was given, and the steps taken from there. It also knows how far rounding can move a value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from symreg.core.columns import Column
from symreg.core.errors import UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Expression, Name, names_in
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.sheets import Sheet
from symreg.tutor.solving.systems import Relation, System

# Givens are moved one at a time, which misses a little of what they can do together.
_MARGIN = Fraction(5, 4)
_NOISE = Fraction(1, 10**30)


class Stated(NamedTuple):
    """A figure of the question. The true value may lie up to `slack` to either side."""

    value: Number
    slack: Number = Fraction(0)
    whole: bool = False  # typed as a small whole number, and so more likely exact than rounded


@dataclass(frozen=True)
class Together:
    """How an unknown was found when no formula had it alone: others were written in terms of it."""

    unknown: str
    path: tuple[tuple[str, Expression], ...]
    closing: Relation | None  # None where the unknown cancels, and the last of `path` is what was found
    polynomial: tuple[Expression, ...] = ()  # the coefficients of the equation, from the constant up


@dataclass(frozen=True)
class Step:
    key: str
    formula: Expression
    note: Text = ()
    together: Together | None = None
    effort: int = 0

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """What has to be on the page before this step."""
        if not self.together:
            return names_in(self.formula)
        path, closing = dict(self.together.path), self.together.closing
        used = [key for each in (self.formula, *path.values()) for key in names_in(each)]
        used += sorted(closing.keys) if closing else []
        return tuple(key for key in dict.fromkeys(used) if key not in path and key != self.together.unknown)


@dataclass(frozen=True)
class Fork:
    """A quantity that the givens leave with several values, and where each of them leads."""

    key: str
    branches: Sequence[Route]


@dataclass
class Route:
    system: System
    given: Mapping[str, Stated]
    signs: Mapping[str, int] = field(default_factory=dict)  # of quantities given only as positive or negative
    earlier: Sheet = field(default_factory=Sheet)  # quantities from before the system was taken up
    steps: dict[str, Step] = field(default_factory=dict)
    values: dict[str, Number] = field(default_factory=dict)
    inexact: list[Relation] = field(default_factory=list)  # those that hold only to within rounding
    too_rounded: set[str] = field(default_factory=set)  # keys that the figures are too coarse to fix
    forks: list[Fork] = field(default_factory=list)
    _shifted: dict[tuple[str, int], dict[str, Number]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.values = {key: stated.value for key, stated in self.given.items()} | self.values

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.earlier, self.system.sheet)

    def copy(self) -> Route:
        return replace(
            self,
            steps=dict(self.steps),
            inexact=list(self.inexact),
            too_rounded=set(self.too_rounded),
            forks=[],
            _shifted={},
        )

    def take(self, step: Step) -> None:
        self.values[step.key] = value_of(step.formula, self.values)
        self.steps[step.key] = step

    def value(self, expression: Expression) -> Number | None:
        try:
            return value_of(expression, self.values)
        except (UndefinedError, ZeroDivisionError):
            return None

    def behind(self, keys: Iterable[str]) -> list[str]:
        """These keys and all that they were found from, in the order in which they became known."""
        found, waiting = set(), list(keys)
        while waiting:
            if (key := waiting.pop()) not in found:
                found.add(key)
                waiting += self.steps[key].inputs if key in self.steps else ()
        return [key for key in self.values if key in found]

    def slack(self, expression: Expression, trust_whole: bool = False) -> Number | None:
        """How far the rounding of the givens can move this value, or None if there is no telling.

        With `trust_whole`, small whole numbers are taken to be exact.
        """
        centre = value_of(expression, self.values)
        total: Number = Fraction(0)
        for key in self.behind(names_in(expression)):
            stated = self.given.get(key)
            if not stated or not stated.slack or (trust_whole and stated.whole):
                continue

            try:
                total += max(abs(self._moved(expression, key, way) - centre) for way in (1, -1))
            except (UndefinedError, ZeroDivisionError):
                return None
        return total * _MARGIN

    def within_rounding(self, expression: Expression, of: Number, trust_whole: bool = False) -> bool:
        slack = self.slack(expression, trust_whole)
        return slack is None or abs(value_of(expression, self.values) - of) <= slack + abs(of) * _NOISE

    def _moved(self, expression: Expression, moved: str, way: int) -> Number:
        values = self._shifted.setdefault((moved, way), {})
        values.setdefault(moved, self.given[moved].value + self.given[moved].slack * way)
        for key in self.behind(names_in(expression)):
            if key not in values:
                formula = self.steps[key].formula if key in self.steps else Name(key)
                values[key] = value_of(formula, values if key in self.steps else self.values)
        return value_of(expression, values)


def value_of(expression: Expression, values: Mapping[str, Number]) -> Number:
    value = evaluate(expression, values.__getitem__)
    assert not isinstance(value, Column)
    return value
