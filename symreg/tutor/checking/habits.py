"""The ways in which people round as they go. A habit says how each figure is rounded before it is used."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from symreg.core.numerals import Numeral
from symreg.tutor.checking.methods import Methods, Role

MOST_PLACES = 6
_COEFFICIENT = re.compile(r"b\d+")
_USUAL = (2, 3, 4)
_DEPTHS: tuple[tuple[Role, ...], ...] = (
    ("step", "column"),
    ("step", "column", "term"),
    ("step", "column", "term", "part"),
    ("step",),
)


class Rounding(NamedTuple):
    count: int  # type: ignore[assignment]
    significant: bool = False
    cut: bool = False

    def places(self, value: Fraction) -> int:
        if not self.significant or not value:
            return self.count
        return (
            self.count
            - 1
            - math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator) + 1e-12)
        )

    def apply(self, value: Fraction) -> Fraction:
        """In whole numbers, since a search rounds thousands of figures."""
        places = self.places(value)
        up, down = (10**places, 1) if places >= 0 else (1, 10**-places)
        top, bottom = abs(value.numerator) * up, value.denominator * down
        units = top // bottom if self.cut else (2 * top + bottom) // (2 * bottom)
        return Fraction(units * down if value.numerator > 0 else -units * down, up)

    def numeral(self, value: Fraction) -> Numeral:
        places, rounded = self.places(value), self.apply(value)
        return Numeral(Decimal(f"{rounded * Fraction(10) ** places}e{-places}"), rounded == value)

    @property
    def is_rough(self) -> bool:
        """Rougher than any course allows."""
        return self.cut or self.count < (3 if self.significant else 2)

    def __str__(self) -> str:
        size = (
            f"{self.count} {'significant figure' if self.significant else 'place'}{'s' * (self.count != 1)}"
        )
        return f"{'cut off at' if self.cut else 'to'} {size if self.count else 'the nearest whole number'}"


@dataclass(frozen=True)
class Habit:
    roundings: Mapping[str, Rounding] = field(default_factory=dict)
    any_route: bool = True  # else the sheet's own formulas, at every step but the last
    afresh: bool = False  # each figure is rounded from its right value, as when it is read off a calculator


class Habits:
    """The habits that bear on one key. `own` are the keys whose figures the student wrote down."""

    def __init__(self, methods: Methods, key: str, own: Collection[str], sources: Sequence[str]) -> None:
        self._methods, self._key, self._own = methods, key, own
        self._roles = {each: methods.role(each) for each in sources if each != key}
        self._tables = [each for each, role in self._roles.items() if role == "table"]
        looked_up = (each for key in self._tables for each in methods.of(key)[:1] if each.uses_table)
        self._scores = [
            name for each in looked_up for name in each.inputs if self._roles.get(name) == "column"
        ]
        self._tried: set[tuple[frozenset[tuple[str, Rounding]], bool, bool]] = set()

    def likely(self, places: Sequence[int], digits: int) -> Iterator[Habit]:
        """Rounding to the places that the student shows, or a little finer. A table value has no `digits` to go by."""
        first, *finer = places
        yield from self._fresh([Habit()])
        for roles in _DEPTHS if first > 1 else _DEPTHS[:1]:
            yield from self._fresh(self._throughout(Rounding(first), roles, first > 1))
        for count in finer:
            for roles in _DEPTHS[:2]:
                yield from self._fresh(self._throughout(Rounding(count), roles))
        for count in places:
            yield from self._fresh(self.last_step(Rounding(count)))
        coefficients = [key for key in self._with_role(["step"]) if _COEFFICIENT.fullmatch(key)]
        for count in places[:2] if len(coefficients) > 1 else ():
            yield from self._fresh([Habit(dict.fromkeys(coefficients, Rounding(count)), afresh=True)])
        if digits:
            yield from self._fresh(self._one_figure(Rounding(first)))
        if 3 <= digits <= MOST_PLACES:
            yield from self._fresh(self._throughout(Rounding(digits, significant=True), _DEPTHS[0], False))

    def plain(self, places: Sequence[int]) -> Iterator[Habit]:
        """The few that are worth combining with a mistake or a convention."""
        for count in places:
            yield from self._throughout(Rounding(count), _DEPTHS[0])

    def unlikely(self, first: int) -> Iterator[Habit]:
        """Every other habit, the commoner first."""
        counts = [*_USUAL, 1, 5, MOST_PLACES]
        figures = [Rounding(count, significant=True) for count in (3, 4, 2, 5)]
        roundings = [*map(Rounding, counts), *figures]
        if first > 3:  # whoever writes this many places has not rounded roughly
            roundings = [rounding for rounding in roundings if not rounding.is_rough]
        for rounding in roundings[:4]:
            yield from self._fresh(self.last_step(rounding))
            yield from self._fresh(self._throughout(rounding, _DEPTHS[0], False))
        for rounding in (
            *roundings[4:],
            Rounding(0),
            *(Rounding(count, cut=True) for count in (first, *_USUAL)),
        ):
            yield from self._fresh(self.last_step(rounding))
            if rounding.count:
                yield from self._fresh(self._throughout(rounding, _DEPTHS[0], False))
        for rounding in roundings[:4]:
            yield from self._fresh(self._one_figure(rounding))
        yield from self._fresh(self._all_but_one(Rounding(first)))
        for rounding in roundings[:3]:
            yield from self._fresh(self._throughout(rounding, _DEPTHS[2], False))

    def _fresh(self, habits: Iterable[Habit]) -> Iterator[Habit]:
        for habit in habits:
            roundings = frozenset(habit.roundings.items())
            tried = (roundings, habit.afresh, habit.any_route)
            if not {(roundings, habit.afresh, True), tried} & self._tried:
                self._tried.add(tried)
                yield habit

    def _with_tables(
        self, roundings: dict[str, Rounding], like: Rounding, any_route: bool
    ) -> Iterator[Habit]:
        """A table has its own number of places, whatever the student's habit."""
        if self._scores:
            printed = dict.fromkeys(self._scores, Rounding(2)) | dict.fromkeys(self._tables, Rounding(4))
            yield Habit(roundings | printed, any_route)
        usual = (4,) if all(map(self._methods.is_column, self._tables)) else (3, 4, 2)
        for table in dict.fromkeys((like, *map(Rounding, usual))) if self._tables else ():
            if table.count > 1:
                yield Habit(roundings | dict.fromkeys(self._tables, table), any_route)
        yield Habit(roundings, any_route)

    def _with_role(self, roles: Collection[Role]) -> list[str]:
        return [key for key, role in self._roles.items() if role in roles]

    def _throughout(
        self, rounding: Rounding, roles: Collection[Role], any_route: bool = True
    ) -> Iterator[Habit]:
        return self._with_tables(dict.fromkeys(self._with_role(roles), rounding), rounding, any_route)

    def last_step(self, rounding: Rounding) -> Iterator[Habit]:
        """Accurate figures, as from a calculator or a printout, rounded before the last step."""
        for method in (*self._methods.of(self._key), *self._methods.sideways(self._key)):
            keys = [key for key in self._operands(method.inputs) if self._roles.get(key) in _DEPTHS[1]]
            if rounding.count or not any(map(self._methods.is_column, keys)):
                habits = list(self._with_tables(dict.fromkeys(keys, rounding), rounding, False))
                if any(other in self._methods.reach(key) for key, other in permutations(keys, 2)):
                    yield from (replace(habit, afresh=True) for habit in habits)
                yield from habits

    def _operands(self, keys: Iterable[str]) -> Iterator[str]:
        for key in keys:
            inner = self._methods.of(key)[:1] if self._roles.get(key) == "part" else ()
            yield from self._operands(inner[0].inputs) if inner else [key]

    def _one_figure(self, rounding: Rounding) -> Iterator[Habit]:
        for key in self._with_role(("step", "column", "term", "table")):
            if key not in self._own:
                yield Habit({key: rounding}, False)

    def _all_but_one(self, rounding: Rounding) -> Iterator[Habit]:
        """One step is passed over in the calculator, or written more roughly than the rest."""
        roundings = dict.fromkeys(self._with_role(_DEPTHS[0]), rounding)
        for key in roundings:
            yield Habit({each: rounding for each in roundings if each != key}, False)
        for key in self._with_role(["column"]):
            for count in range(1, min(rounding.count, 4)):
                yield from self._with_tables(roundings | {key: Rounding(count)}, Rounding(4), False)
