"""When no formula has only one unknown: call one of them u, write the others in terms of it, and see
whether some formula then gives an equation for u, or some quantity does not depend on it after all.

With rounded givens a mere identity looks like an equation, so each is first tried on an exact example.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from symreg.core.errors import UndefinedError
from symreg.core.expressions import Expression, formula
from symreg.core.numbers import Number
from symreg.core.work import Work
from symreg.tutor.solving.algebra import value_of
from symreg.tutor.solving.routes import Route, Step, Together
from symreg.tutor.solving.systems import Move, Relation

Path: TypeAlias = dict[str, Move]

_NUDGE = Fraction(1013, 1000)
_MOST_TRIED = 8
_A_LINE = 2  # the effort of writing one more
# The roots of u + c0 = 0 and of u² + c1·u + c0 = 0, by the number of coefficients.
_ROOTS = {2: ("-c0",), 3: ("(-c1 + sqrt(c1^2 - 4*c0))/2", "(-c1 - sqrt(c1^2 - 4*c0))/2")}


def found_together(route: Route, settled: set[str]) -> Iterator[list[Step]]:
    """The possible steps to one more quantity, for each way of finding one, the most natural first.

    Ways through the `settled` keys, which have been dealt with another way, are passed over.
    """
    if not route.system.simultaneous:
        return
    ways = [each for each in _ways(route) if settled.isdisjoint((each[1].unknown, *dict(each[1].path)))]
    ways.sort(key=lambda each: (not each[1].unknown.startswith("unknown_"), each[0]))
    for effort, way in ways[:_MOST_TRIED]:
        try:
            roots = _ROOTS.get(len(way.polynomial(route.values)), ())
        except (UndefinedError, ZeroDivisionError):
            continue
        key = way.unknown if way.closing else way.path[-1][0]
        steps = (Step(key, formula(root), together=way, effort=effort) for root in roots)
        yield [
            step for step in steps if (root := route.value(step)) is None or way.stands_at(root, route.values)
        ]


def _ways(route: Route) -> Iterator[tuple[int, Together]]:
    """Each with the effort that it takes."""
    system, known = route.system, route.values.keys()
    example = system.example(route.values.get("k") == 1)
    relations = [each for each in system.relations if not each.looks_up and not each.keys <= known]
    unknowns = {key for relation in relations for key in relation.keys - known}
    zeros = {key for key, value in route.values.items() if not value}
    moves = [move for move in system.moves if move.key not in known and not move.relation.looks_up]
    moves = [move for move in moves if not zeros or zeros.isdisjoint(move.divisors)]
    barren: set[str] = set()
    for unknown in system.sheet:
        if unknown not in unknowns or unknown in barren or system.sheet[unknown].symbol is None:
            continue
        path = _path_from(unknown, known, moves)
        moving = {unknown, *path}
        reached = known | moving
        taken = {move.relation for move in path.values()}
        complete = (each for each in relations if each.keys <= reached and each not in taken)
        closing = [each for each in complete if moving.isdisjoint(each.tangled)]
        found = list(_tried(example, unknown, path, closing))
        for way in found:
            ranks = [*(path[key].rank for key, _ in way.path), *([way.closing.rank] if way.closing else ())]
            yield sum(rank.effort + _A_LINE for rank in ranks) + route.effort(way.inputs), way
        if not found:
            barren |= moving


def _path_from(unknown: str, given: Collection[str], moves: Sequence[Move]) -> Path:
    """All that can be written in terms of the unknown without a root or any other function of it."""
    path: Path = {}
    known, moving = {*given, unknown}, {unknown}
    while True:
        reached = set(known)
        for move in moves:
            if move.key in known or not move.inputs <= reached or move.inputs.isdisjoint(moving):
                continue
            if moving.isdisjoint(move.tangled):
                path[move.key] = move
                known.add(move.key)
                moving.add(move.key)
        if known == reached:
            return path


def _tried(example: Work, unknown: str, path: Path, closing: Sequence[Relation]) -> Iterator[Together]:
    relations = (*(move.relation for move in path.values()), *closing)
    keys = {unknown, *(key for relation in relations for key in relation.keys)}
    try:
        true = {key: example.number(key) for key in keys}
        moved: dict[str, Number] = true | {unknown: true[unknown] * _NUDGE}
        for key, move in path.items():
            moved[key] = value_of(move.ways[0], moved)
        gaps = [(relation, value_of(relation.gap, moved)) for relation in closing]
    except (UndefinedError, ZeroDivisionError):
        return
    for relation, gap in gaps:
        if gap:
            yield Together(unknown, _leading_to(relation.keys, path), relation)
    for key in path:
        if moved[key] == true[key]:
            yield Together(unknown, _leading_to({key}, path), None)


def _leading_to(keys: Collection[str], path: Path) -> tuple[tuple[str, Expression], ...]:
    needed, kept = set(keys), []
    for key, move in reversed(path.items()):
        if key in needed:
            needed |= move.inputs
            kept.append((key, move.ways[0]))
    return tuple(reversed(kept))
