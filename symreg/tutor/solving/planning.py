"""Finding the route: take the likeliest formula that has one unknown, until there is none."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.equations import symbolic
from symreg.core.expressions import Call, Name, walk
from symreg.core.markup import listed, text
from symreg.core.maths import Text
from symreg.core.numbers import Number, as_fraction, is_whole, sign
from symreg.core.sheets import Domain
from symreg.tutor.solving.agreement import (
    SIGN_WORDS,
    ContradictionError,
    check,
    refuse,
    refuse_outside,
    spelled_out,
    symbol_of,
)
from symreg.tutor.solving.routes import Fork, Route, Step
from symreg.tutor.solving.systems import Move, Rank
from symreg.tutor.solving.together import found_together

_BLURRED = Fraction(1, 50)  # rounding may move such a result by this share of itself


def plan(start: Route) -> Route:
    """All that follows from `start`. Raises `ContradictionError` if it cannot be true."""
    for key, stated in start.given.items():
        if not start.sheet[key].domain.holds(stated.value):
            refuse_outside(start, Step(key, Name(key)))
    check(start)
    route = _complete(start.copy(), careful=False)
    # Where the givens differ by their rounding, the route matters: avoid steps that magnify it.
    return _complete(start.copy(), careful=True) if route.inexact or route.too_rounded else route


def _complete(route: Route, careful: bool) -> Route:
    while True:
        open_choices = _advance(route, careful)
        route.forks = []
        for choices in open_choices:
            key = choices[0].key
            if any(key in branch.values for fork in route.forks for branch in fork.branches):
                continue
            branches = _possible(route, choices, careful)
            if len(branches) == 1:
                _take(route, _noted(branches[0].steps[key], ("the other root contradicts the givens",)))
                break
            route.forks.append(Fork(key, branches))
        else:
            return route


def _noted(step: Step, note: Text) -> Step:
    return replace(step, note=(*step.note, "; ", *note) if step.note else note)


def _possible(route: Route, choices: Sequence[Step], careful: bool) -> list[Route]:
    branches, failures = [], []
    for step in choices:
        try:
            _take(branch := route.copy(), step)
            _advance(branch, careful)
            branches.append(branch)
        except ContradictionError as failure:
            failures.append(failure)
    if not branches:
        raise failures[0]
    return branches


def _take(route: Route, step: Step) -> None:
    route.take(step)
    check(route, step.key)


def _advance(route: Route, careful: bool) -> list[list[Step]]:
    """Takes every step that has one result, and returns the choices of those that have several."""
    tried: dict[Move, list[Step]] = {}
    while True:
        open_choices: list[list[Step]] = []
        if (step := _next_step(route, tried, open_choices, careful)) is None:
            return open_choices
        _take(route, step)


def _next_step(
    route: Route, tried: dict[Move, list[Step]], open_choices: list[list[Step]], careful: bool
) -> Step | None:
    blurred: list[tuple[Number, Step]] = []
    for move, choices in _ready(route, tried, careful):
        if blurred and move.rank is Rank.TABLE_BACKWARDS:
            break
        if len(choices := _signed(route, choices)) > 1:
            open_choices.append(choices)
        elif careful and not move.relation.looks_up and (blur := _blur(route, choices[0])) > _BLURRED:
            blurred.append((blur, choices[0]))
        else:
            return choices[0]
    if blurred:
        least = min(blur for blur, _ in blurred)
        return next(step for blur, step in blurred if blur <= 2 * least)
    for steps in found_together(route, {*route.too_rounded, *(choices[0].key for choices in open_choices)}):
        choices = _signed(route, _allowed(route, steps))
        if len(choices) == 1:
            return choices[0]
        if choices:
            open_choices.append(choices)
            break
    return None


def _ready(route: Route, tried: dict[Move, list[Step]], careful: bool) -> Iterator[tuple[Move, list[Step]]]:
    """The moves that have all they need, with the one that ends the most natural route first.

    Where routes differ by rounding, the table's own rules come first, so that it adds up.
    """
    known = route.values.keys()
    ready = [move for move in route.system.moves if move.key not in known and move.inputs <= known]
    ready.sort(key=lambda move: move.rank.effort + route.effort(move.inputs))
    ready.sort(key=lambda move: careful and not move.relation.of_the_table)
    for move in ready:
        if move not in tried:
            note = text(move.relation.note) if move.forwards else _rearranged(route, move)
            steps = [Step(move.key, way, note, effort=move.rank.effort) for way in move.ways]
            tried[move] = _allowed(route, steps)
        if tried[move]:
            yield move, tried[move]


def _rearranged(route: Route, move: Move) -> Text:
    """The formula as it is learnt, unless it is plain from the rearranged one."""
    relation, sheet = move.relation, route.system.sheet
    if len(relation.keys) <= 3 and not relation.looks_up:
        return ()
    sides = (symbolic(sheet, each) for each in (Name(relation.key), relation.expression))
    return text("from ${left} = {right}$", **dict(zip(("left", "right"), sides, strict=True)))


def _blur(route: Route, step: Step) -> Number:
    slack, value = route.slack(step, route.whole), step.value(route.values)
    if slack == 0:
        return Fraction(0)
    return slack / abs(value) if slack and value else Fraction(10**9)


def _allowed(route: Route, steps: Sequence[Step]) -> list[Step]:
    """Those whose values differ and lie in the quantity's domain. If there can be none, the givens are refused."""
    valued = {value: step for step in reversed(steps) if (value := route.value(step)) is not None}
    if not valued:
        for step in steps[:1]:
            _check_roots(route, step)
        return []
    domain = route.sheet[steps[0].key].domain
    allowed = []
    for value, step in reversed(valued.items()):
        if domain is Domain.COUNT:
            found, near = _as_count(route, step, value)
        else:
            found = step if domain.holds(value) else None
            edge = max(Fraction(sign(value)), Fraction(-(domain is Domain.CORRELATION)))
            near = not found and route.within_rounding(step, edge, route.whole)
        if near:
            route.too_rounded.setdefault(step.key, step)
            return []
        allowed += [found] if found else []
    if not allowed:
        refuse_outside(route, next(reversed(valued.values())))
    return allowed


def _as_count(route: Route, step: Step, value: Number) -> tuple[Step | None, bool]:
    """The step to a whole number, if there is one; and whether rounding leaves several to choose from."""
    rounded = replace(step, formula=Call("round", (step.formula,)))
    of_counts = all(route.sheet[key].domain is Domain.COUNT for key in step.inputs)
    if Domain.COUNT.holds(value):
        if of_counts or _counts_near(route, step, value, route.whole) == 1:
            return step, False
        return _noted(step, ("if the givens are exact",)), False
    if (counts := _counts_near(route, step, value)) < 2:
        return rounded if counts else None, False
    short = [key for key in route.behind(step.inputs) if key in route.given and route.given[key].short]
    if _counts_near(route, step, value, short) != 1:
        return None, True
    symbols = listed([symbolic(route.sheet, Name(key)) for key in short])
    return _noted(rounded, text("taking {keys} as exact", keys=symbols)), False


def _counts_near(route: Route, step: Step, value: Number, exact: Collection[str] = ()) -> int:
    """How many whole numbers this may be, had the givens not been rounded."""
    slack = route.slack(step, exact)
    if slack is None:
        return 2
    reach = as_fraction(slack) + Fraction(1, 10**20) * (not is_whole(value))
    low, high = math.ceil(as_fraction(value) - reach), math.floor(as_fraction(value) + reach)
    return 2 if low < 0 <= high else max(0, high - max(low, 0) + 1)


def _check_roots(route: Route, step: Step) -> None:
    for part in walk(step.formula):
        if isinstance(part, Call) and part.function == "sqrt":
            square = replace(step, formula=part.arguments[0])
            if sign(route.value(square) or 0) >= 0:
                continue
            if route.within_rounding(square, Fraction(0), route.whole):
                route.too_rounded.setdefault(step.key, step)
            elif step.together:
                refuse(route, f"no real value of {symbol_of(route, step.key)} fits them", step.inputs)
            else:
                root = f"the square root of {spelled_out(route, square.formula)}, which is negative"
                refuse(route, f"finding {symbol_of(route, step.key)} takes {root}", square.inputs)


def _signed(route: Route, choices: list[Step]) -> list[Step]:
    """The choices that have the right sign, where something known settles it."""
    if len(choices) < 2:
        return choices
    key, group = choices[0].key, route.system.same_sign
    for other in (each for each in (*route.signs, *route.values) if each == key or {each, key} <= {*group}):
        if wanted := route.signs.get(other) or sign(route.values.get(other, 0)):
            said = "{word}, as given" if other == key else "{word}, because {other} is"
            note = text(said, word=SIGN_WORDS[wanted], other=symbolic(route.system.sheet, Name(other)))
            kept = [step for step in choices if sign(step.value(route.values)) == wanted]
            return [replace(step, note=note) for step in kept] or choices
    return choices
