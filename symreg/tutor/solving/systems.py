"""A sheet seen as a system of relations, each of which can be made to give any one of its quantities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from random import Random

from symreg.core.expressions import Binary, Call, Expression, Name, formula, names_in, walk
from symreg.core.sheets import Sheet
from symreg.core.work import Work
from symreg.regression.rearranging import isolate

_COLUMNS = frozenset(("x", "y", "d", "rank_x", "rank_y", "fitted", "residual"))
_TABLE = [frozenset(each.split()) for each in ("SST SSR SSE", "MSR SSR k", "MSE SSE df", "F MSR MSE")]
_TWO = formula("2")
_TYPICAL = {"n": 23, "k": 3, "sum_x2": 53, "sum_y2": 71}


class Rank(IntEnum):
    """The order in which a student reaches for a formula."""

    FIRST = -1  # the method that the question itself sets
    USUAL = 0
    OTHER = 1
    USUAL_BACKWARDS = 2
    UNUSUAL = 3
    OTHER_BACKWARDS = 4
    UNUSUAL_BACKWARDS = 5
    ROUNDABOUT = 6  # only where the usual quantities on the way are out of reach
    TABLE_BACKWARDS = 7

    @property
    def effort(self) -> int:
        """Usual steps are free, so that a route never takes a shortcut past the working that is taught."""
        return (0, 0, 2, 2, 3, 5, 5, 16, 40)[self + 1]


_BACKWARDS = {
    Rank.FIRST: Rank.USUAL_BACKWARDS,
    Rank.USUAL: Rank.USUAL_BACKWARDS,
    Rank.OTHER: Rank.OTHER_BACKWARDS,
    Rank.UNUSUAL: Rank.UNUSUAL_BACKWARDS,
    Rank.ROUNDABOUT: Rank.ROUNDABOUT,
}


@dataclass(frozen=True, eq=False)
class Relation:
    """key = expression"""

    key: str
    expression: Expression
    rank: Rank = Rank.UNUSUAL
    reversible: bool = True
    note: str = ""  # markup

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset((self.key, *names_in(self.expression)))

    @cached_property
    def gap(self) -> Expression:
        """What has to be 0."""
        return Binary("-", self.expression, Name(self.key))

    @cached_property
    def of_the_table(self) -> bool:
        """One of the sums and ratios that a reader can check in the ANOVA table."""
        return self.keys in _TABLE

    @cached_property
    def tangled(self) -> frozenset[str]:
        return _tangled(self.expression)

    @cached_property
    def looks_up(self) -> bool:
        calls = (part.function for part in walk(self.expression) if isinstance(part, Call))
        return any(name.endswith(("_point", "_upper", "_lower")) for name in calls)


def link(
    key: str, written: str, rank: Rank = Rank.UNUSUAL, reversible: bool = True, note: str = ""
) -> Relation:
    return Relation(key, formula(written), rank, reversible, note)


@dataclass(frozen=True, eq=False)
class Move:
    """A relation used to find `key`."""

    key: str
    relation: Relation
    rank: Rank
    inputs: frozenset[str]

    @property
    def forwards(self) -> bool:
        return self.key == self.relation.key

    @cached_property
    def ways(self) -> Sequence[Expression]:
        """One formula; two where a sign is open; none where the key cannot be made the subject."""
        expression = self.relation.expression
        return [expression] if self.forwards else isolate(expression, Name(self.relation.key), self.key)

    @cached_property
    def tangled(self) -> frozenset[str]:
        return _tangled(self.ways[0]) if len(self.ways) == 1 else self.inputs

    @cached_property
    def divisors(self) -> frozenset[str]:
        return frozenset(key for way in self.ways for key in divisors_in(way))


def divisors_in(expression: Expression) -> set[str]:
    quotients = (part for part in walk(expression) if isinstance(part, Binary) and part.operator == "/")
    return {key for part in quotients for key in names_in(part.right)}


def _tangled(expression: Expression) -> frozenset[str]:
    """The keys that stand within a root, a function or any power but a square."""
    parts = (
        part
        for part in walk(expression)
        if isinstance(part, Call)
        or (isinstance(part, Binary) and part.operator == "^" and part.right != _TWO)
    )
    return frozenset(key for part in parts for key in names_in(part))


def is_scalar(expression: Expression | None) -> bool:
    return expression is not None and _COLUMNS.isdisjoint(names_in(expression))


@dataclass(frozen=True)
class System:
    title: str
    whole_sheet: Sheet
    links: tuple[Relation, ...] = ()  # relations that are on no sheet
    same_sign: tuple[str, ...] = ()
    simultaneous: bool = True  # whether two unknowns may be sought together

    @cached_property
    def sheet(self) -> Sheet:
        return self.whole_sheet.without(*_COLUMNS)

    @cached_property
    def relations(self) -> list[Relation]:
        found = []
        for quantity in self.sheet.values():
            formulas = [
                (quantity.formula, Rank.USUAL),
                *((each, Rank.OTHER) for each in quantity.routes.values()),
            ]
            found += [
                Relation(quantity.key, each, rank) for each, rank in formulas if each and is_scalar(each)
            ]
        usable = (each for each in (*found, *self.links) if all(key in self.sheet for key in each.keys))
        return sorted(usable, key=lambda relation: relation.rank)

    @cached_property
    def moves(self) -> list[Move]:
        """The likeliest first, and those equally likely in teaching order."""
        moves = []
        for relation in self.relations:
            moves.append(Move(relation.key, relation, relation.rank, relation.keys - {relation.key}))
            rank = Rank.TABLE_BACKWARDS if relation.looks_up else _BACKWARDS[relation.rank]
            rank = relation.rank if isinstance(relation.expression, Name) else rank
            for key in names_in(relation.expression) if relation.reversible else ():
                if self.sheet[key].symbol is not None:
                    moves.append(Move(key, relation, rank, relation.keys - {key}))
        place = {key: index for index, key in enumerate(self.sheet)}
        return sorted(moves, key=lambda move: (move.rank, place[move.key]))

    def example(self, one_predictor: bool) -> Work:
        """A problem with no coincidences among its figures: what holds for it holds in general."""
        return self._examples[one_predictor]

    @cached_property
    def _examples(self) -> tuple[Work, Work]:
        chance = Random(0)
        free = [key for key, quantity in self.sheet.items() if not is_scalar(quantity.formula)]
        figures = {
            key: Fraction(_TYPICAL.get(key) or Fraction(chance.randint(2000, 4000), 9973)) for key in free
        }
        return Work(self.sheet, figures), Work(self.sheet, figures | {"k": Fraction(1)})
