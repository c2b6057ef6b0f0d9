"""A route: what was given, and the steps taken from there. It also knows how far rounding can move a value."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from symreg.core.errors import UndefinedError
from symreg.core.expressions import Expression, names_in
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.sheets import Sheet
from symreg.tutor.solving.algebra import in_one_unknown, value_of
from symreg.tutor.solving.systems import Relation, System

# Givens are moved one at a time, which misses a little of what they can do together.
_MARGIN = Fraction(5, 4)
_NOISE = Fraction(1, 10**30)


class Stated(NamedTuple):
    """A figure of the question. The true value may lie up to `slack` to either side."""

    value: Number
    slack: Number = Fraction(0)
    whole: bool = False  # typed as a small whole number, and so more likely exact than rounded
    short: bool = False  # typed with one or two digits, as the figures of a made-up question are


@dataclass(frozen=True)
class Together:
    """How a value was found when no formula had one unknown: others were written in terms of `unknown`."""

    unknown: str
    path: tuple[tuple[str, Expression], ...]
    closing: Relation | None  # None where the unknown cancels, and the last of `path` is what was found

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        moving = {self.unknown, *dict(self.path)}
        used = (key for _, each in self._formulas for key in names_in(each))
        return tuple(key for key in dict.fromkeys(used) if key not in moving)

    @property
    def _formulas(self) -> tuple[tuple[str, Expression], ...]:
        return (*self.path, ("", self.closing.gap)) if self.closing else self.path

    def polynomial(self, values: Mapping[str, Number]) -> list[Number]:
        """What the value is a root of: the coefficients from the constant up, of which the last is 1."""
        found = in_one_unknown(self.unknown, self._formulas, values)
        if self.closing:
            return found.coefficients(found.top[-1]) if found.top else []
        if max(len(found.top), len(found.bottom)) > 1:
            return []
        return [*(found.coefficients(-found.bottom[0]) or [Fraction(0)]), Fraction(1)]

    def stands_at(self, root: Number, values: Mapping[str, Number]) -> bool:
        """Clearing fractions can bring in a root at which one of the formulas divides by zero."""
        values = {**values, self.unknown: root}
        try:
            for key, expression in self._formulas if self.closing else ():
                values[key] = value_of(expression, values)
        except (UndefinedError, ZeroDivisionError):
            return False
        return True


@dataclass(frozen=True)
class Step:
    key: str
    formula: Expression  # with `together`, in the coefficients c0, c1 and so on of its polynomial
    note: Text = ()
    together: Together | None = None
    effort: int = 0

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """What has to be on the page before this step."""
        return self.together.inputs if self.together else names_in(self.formula)

    def value(self, values: Mapping[str, Number]) -> Number:
        if not self.together:
            return value_of(self.formula, values)
        lower = {f"c{power}": each for power, each in enumerate(self.together.polynomial(values)[:-1])}
        if lower.keys() != set(names_in(self.formula)):
            raise UndefinedError("with these figures the equation has another degree")
        return value_of(self.formula, lower)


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
    too_rounded: dict[str, Step] = field(default_factory=dict)  # steps that the figures are too coarse for
    forks: list[Fork] = field(default_factory=list)
    doubt: str = ""  # why no data could give se(b₀), where it is not refused
    _shifted: dict[tuple[str, int], dict[str, Number]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.values = {key: stated.value for key, stated in self.given.items()} | self.values

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.earlier, self.system.sheet)

    def copy(self) -> Route:
        return replace(
            self,
            steps=dict(self.steps),
            inexact=list(self.inexact),
            too_rounded=dict(self.too_rounded),
            forks=[],
            _shifted={},
        )

    def take(self, step: Step) -> None:
        self.values[step.key] = step.value(self.values)
        self.steps[step.key] = step

    def value(self, subject: Expression | Step) -> Number | None:
        try:
            return _as_step(subject).value(self.values)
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

    def effort(self, keys: Iterable[str]) -> int:
        """How far from the usual working it is to find these."""
        return sum(self.steps[key].effort for key in self.behind(keys) if key in self.steps)

    @property
    def whole(self) -> set[str]:
        return {key for key, stated in self.given.items() if stated.whole}

    def slack(self, subject: Expression | Step, exact: Collection[str] = ()) -> Number | None:
        """How far the rounding of the givens, but for the `exact`, can move this. None if there is no telling."""
        step = _as_step(subject)
        centre, behind = step.value(self.values), self.behind(step.inputs)
        total: Number = Fraction(0)
        for key in behind:
            if key in self.given and self.given[key].slack and key not in exact:
                try:
                    total += max(abs(step.value(self._moved(key, way, behind)) - centre) for way in (1, -1))
                except (UndefinedError, ZeroDivisionError):
                    return None
        return total * _MARGIN

    def within_rounding(self, subject: Expression | Step, of: Number, exact: Collection[str] = ()) -> bool:
        slack = self.slack(subject, exact)
        return slack is None or abs(_as_step(subject).value(self.values) - of) <= slack + abs(of) * _NOISE

    def _moved(self, moved: str, way: int, keys: Iterable[str]) -> dict[str, Number]:
        """The values of `keys`, had one given been at an end of its range."""
        values = self._shifted.setdefault((moved, way), {})
        values.setdefault(moved, self.given[moved].value + self.given[moved].slack * way)
        for key in keys:
            if key not in values:
                step = self.steps.get(key)
                changes = step and any(values[each] is not self.values[each] for each in step.inputs)
                values[key] = step.value(values) if step and changes else self.values[key]
        return values


def _as_step(subject: Expression | Step) -> Step:
    return subject if isinstance(subject, Step) else Step("", subject)
