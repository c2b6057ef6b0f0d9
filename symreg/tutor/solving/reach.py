"""Why a quantity has no value, and what would give it one."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from symreg.core.expressions import names_in
from symreg.core.markup import listed
from symreg.core.numbers import Number
from symreg.core.numerals import Style
from symreg.core.sheets import Domain
from symreg.render.linear import linear, linear_text
from symreg.tutor.solving.routes import Route
from symreg.tutor.solving.systems import Move, is_scalar

_MOST_SUGGESTED = 4
_SELDOM_GIVEN = ("ci_", "p_", "t_r", "r_critical", "probable_error", "pred_", "mean_low", "mean_high", "bXy")


def _shown(value: Number) -> str:
    return linear(Style().numeral(value).math)


def needs_a_point(key: str) -> str:
    name = "y" if key == "x_hat" else "x"
    return f'no value of {name} is given to predict at. Give one with --at, as in --at "{name}=20"'


class Reach:
    def __init__(self, route: Route) -> None:
        self._route = route

    def reason(self, key: str) -> str:
        """It reads on from "undefined: "."""
        route = self._route
        for fork in route.forks:
            if values := [branch.values[key] for branch in fork.branches if key in branch.values]:
                either = " or ".join(_shown(value) for value in values)
                unless = "" if len(values) == len(fork.branches) else ", if it has a value"
                return f"it is {either}{unless}, and nothing given settles which"
        if key in route.too_rounded:
            return self._too_rounded(key)
        if key == "y_hat" and route.values.keys().isdisjoint(("x0", "x1_0")):
            return needs_a_point(key)
        if enough := self.enough_for(key):
            return f"one more given is needed, and {linear_text(listed([*enough], 'or'))} would be enough"
        written = route.sheet[key].formula
        if (
            written
            and is_scalar(written)
            and (lacking := [k for k in names_in(written) if k not in route.values])
        ):
            return f"too little is given, as the usual formula needs {linear_text(listed([*lacking]))}"
        return "too little is given"

    def _too_rounded(self, key: str) -> str:
        value, domain = self._route.value(self._route.too_rounded[key]), self._route.sheet[key].domain
        blame = "so a given is wrong or is rounded too coarsely"
        if value is None:
            return f"it has no real value, {blame}"
        found = f"it works out at {'about ' * (not Style().numeral(value).exact)}{_shown(value)}"
        if domain is Domain.COUNT and value >= 0:
            return f"{found}, and the givens are rounded too coarsely to settle which whole number it is"
        return f"{found} but must be {domain.value}, {blame}"

    def enough_for(self, key: str) -> list[str]:
        """Further givens, any one of which leads to `key`. Those in or near its usual formula come first."""
        sheet, nearest = self._route.system.sheet, [key]
        for each in nearest:
            inputs = sheet[each].inputs if each in sheet and each not in self._route.values else ()
            nearest += [name for name in inputs if name not in nearest]
        others = (other for other in dict.fromkeys((*nearest[1:], *self._opened)) if other != key)
        return [other for other in others if key in self._opened.get(other, ())][:_MOST_SUGGESTED]

    @cached_property
    def _users(self) -> dict[str, list[Move]]:
        users: dict[str, list[Move]] = defaultdict(list)
        for move in self._route.system.moves:
            for key in move.inputs:
                users[key].append(move)
        return users

    @cached_property
    def _opened(self) -> dict[str, set[str]]:
        route = self._route
        candidates = [
            key
            for key, quantity in route.system.sheet.items()
            if key not in route.values and quantity.reported and quantity.symbol and key != "p"
            if not key.startswith(_SELDOM_GIVEN)
        ]
        return {key: self.following([key], route.values) for key in candidates}

    def following(self, start: Iterable[str], besides: Iterable[str] = ()) -> set[str]:
        """All that would be known from `start` and `besides`, whatever their values."""
        waiting = list(start)
        known = {*besides, *waiting}
        while waiting:
            for move in self._users[waiting.pop()]:
                if move.key not in known and move.inputs <= known and self._has_one_result(move, known):
                    known.add(move.key)
                    waiting.append(move.key)
        return known

    def _has_one_result(self, move: Move, known: set[str]) -> bool:
        system = self._route.system
        if len(move.ways) != 2:
            return len(move.ways) == 1
        settled = move.key in system.same_sign and not known.isdisjoint(system.same_sign)
        return settled or system.sheet[move.key].domain not in (Domain.REAL, Domain.CORRELATION)
