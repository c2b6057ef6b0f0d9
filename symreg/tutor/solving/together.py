"""When no formula has only one unknown: call one of them u, write the others in terms of it, and see
whether some formula then gives an equation for u, or some quantity does not depend on it after all.

With rounded givens a mere identity looks like an equation, so each is first tried on an exact example.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from symreg.core.errors import UndefinedError
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, names_in, substitute, walk
from symreg.core.numbers import Number, is_whole
from symreg.core.work import Work
from symreg.tutor.solving.routes import Route, Step, Together, value_of
from symreg.tutor.solving.systems import Relation

Path: TypeAlias = dict[str, Expression]

_NUDGE = Fraction(1013, 1000)
_LARGEST = 90  # parts in an equation that is handed to SymPy
_MOST_TRIED = 4


def found_together(route: Route, settled: set[str]) -> Iterator[list[Step]]:
    """The possible steps to one more quantity, for each way of finding one, the simplest first.

    Ways through the `settled` keys, whose possible values are already known, are passed over.
    """
    if not route.system.simultaneous:
        return
    new = (way for way in _ways(route) if settled.isdisjoint((way.unknown, *dict(way.path))))
    ways = sorted(new, key=lambda way: (len(way.path), _size(_in_one_unknown(way))))
    for way in [way for way in ways if _size(_in_one_unknown(way)) <= _LARGEST][:_MOST_TRIED]:
        from symreg.tutor.solving.algebra import roots, without

        if way.closing is None:
            key, found = way.path[-1][0], without(_in_one_unknown(way), way.unknown)
            yield [Step(key, found, together=way)] if found else []
            continue
        solutions, polynomial = roots(_in_one_unknown(way), way.unknown, route.value)
        explained = Together(way.unknown, way.path, way.closing, polynomial)
        yield [Step(way.unknown, each, together=explained) for each in solutions if _stands(route, way, each)]


def _stands(route: Route, way: Together, solution: Expression) -> bool:
    """Clearing fractions can bring in a root at which one of the formulas divides by zero."""
    unreal = route.value(solution) is None
    return unreal or route.value(substitute(_in_one_unknown(way), {way.unknown: solution})) is not None


def _size(expression: Expression) -> int:
    return sum(1 for _ in walk(expression))


def _in_one_unknown(way: Together) -> Expression:
    """What has to be 0, or the quantity from which the unknown cancels."""
    written: Path = {}
    for key, expression in way.path:
        written[key] = substitute(expression, written)
    if way.closing is None:
        return written[way.path[-1][0]]
    return substitute(_gap(way.closing), written)


def _gap(relation: Relation) -> Expression:
    return Binary("-", relation.expression, Name(relation.key))


def _ways(route: Route) -> Iterator[Together]:
    system, known = route.system, route.values.keys()
    example = system.example([("k", Fraction(1))] if route.values.get("k") == 1 else [])
    relations = [each for each in system.relations if not each.looks_up and not each.keys <= known]
    unknowns = {key for relation in relations for key in relation.keys - known}
    barren: set[str] = set()
    for unknown in system.sheet:
        if unknown not in unknowns or unknown in barren or system.sheet[unknown].symbol is None:
            continue
        path = _path_from(route, unknown)
        moving = {unknown, *path}
        reached = known | moving
        closing = [each for each in relations if each.keys <= reached and _rational(_gap(each), moving)]
        found = list(_tried(example, unknown, path, closing))
        yield from found
        if not found:
            barren |= moving


def _path_from(route: Route, unknown: str) -> Path:
    """All that can be written in terms of the unknown without a root or any other function of it."""
    path: Path = {}
    known, moving = {*route.values, unknown}, {unknown}
    moves = [move for move in route.system.moves if move.key not in known and not move.relation.looks_up]
    while True:
        reached = set(known)
        for move in moves:
            if move.key in known or not move.inputs <= reached or move.inputs.isdisjoint(moving):
                continue
            if len(move.ways) == 1 and _rational(move.ways[0], moving) and not _by_zero(route, move.ways[0]):
                path[move.key] = move.ways[0]
                known.add(move.key)
                moving.add(move.key)
        if known == reached:
            return path


def _by_zero(route: Route, expression: Expression) -> bool:
    divisors = (part.right for part in walk(expression) if isinstance(part, Binary) and part.operator == "/")
    return any(route.values.get(key) == 0 for divisor in divisors for key in names_in(divisor))


def _rational(expression: Expression, moving: set[str]) -> bool:
    for part in walk(expression):
        whole_power = (
            isinstance(part, Binary) and isinstance(part.right, Constant) and is_whole(part.right.value)
        )
        other_power = isinstance(part, Binary) and part.operator == "^" and not whole_power
        if (isinstance(part, Call) or other_power) and not moving.isdisjoint(names_in(part)):
            return False
    return True


def _tried(example: Work, unknown: str, path: Path, closing: Sequence[Relation]) -> Iterator[Together]:
    keys = {key for each in (*path.values(), *map(_gap, closing)) for key in names_in(each)} | {
        unknown,
        *path,
    }
    try:
        true = {key: example.number(key) for key in keys}
        moved: dict[str, Number] = true | {unknown: true[unknown] * _NUDGE}
        for key, expression in path.items():
            moved[key] = value_of(expression, moved)
        gaps = [(relation, value_of(_gap(relation), moved)) for relation in closing]
    except (UndefinedError, ZeroDivisionError):
        return
    for relation, gap in gaps:
        if gap:
            yield Together(unknown, _leading_to(relation.keys, path), relation)
    for key in path:
        if moved[key] == true[key]:
            yield Together(unknown, _leading_to({key}, path), None)


def _leading_to(
    keys: frozenset[str] | set[str], path: Mapping[str, Expression]
) -> tuple[tuple[str, Expression], ...]:
    needed, kept = set(keys), []
    for key, expression in reversed(list(path.items())):
        if key in needed:
            needed.update(names_in(expression))
            kept.append((key, expression))
    return tuple(reversed(kept))
