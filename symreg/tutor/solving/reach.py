"""Why a quantity has no value, and what would give it one."""

from collections import defaultdict
from functools import cached_property

from symreg.core.expressions import names_in
from symreg.core.markup import listed
from symreg.core.numerals import Style
from symreg.core.sheets import Domain
from symreg.render.linear import linear, linear_text
from symreg.tutor.solving.routes import Route
from symreg.tutor.solving.systems import Move, is_scalar

_MOST_SUGGESTED = 4
_SELDOM_GIVEN = ("ci_", "p_", "t_r", "r_critical", "probable_error", "pred_", "mean_low", "mean_high", "bXy")


class Reach:
    def __init__(self, route: Route) -> None:
        self._route = route

    def reason(self, key: str) -> str:
        """It reads on from "undefined: "."""
        route = self._route
        for fork in route.forks:
            if values := [branch.values[key] for branch in fork.branches if key in branch.values]:
                either = " or ".join(linear(Style().numeral(value).math) for value in values)
                unless = "" if len(values) == len(fork.branches) else ", if it has a value"
                return f"it is {either}{unless}, and nothing given settles which"
        if key in route.too_rounded:
            return "the givens are rounded too coarsely; give them to more digits"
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

    def enough_for(self, key: str) -> list[str]:
        """Further givens, any one of which leads to `key`."""
        return [other for other, reached in self._opened.items() if other != key and key in reached][
            :_MOST_SUGGESTED
        ]

    @cached_property
    def _opened(self) -> dict[str, set[str]]:
        route = self._route
        users: dict[str, list[Move]] = defaultdict(list)
        for move in route.system.moves:
            for key in move.inputs if move.key not in route.values else ():
                users[key].append(move)
        candidates = [
            key
            for key, quantity in route.system.sheet.items()
            if key not in route.values and quantity.reported and quantity.symbol and key != "p"
            if not key.startswith(_SELDOM_GIVEN)
        ]
        return {key: self._following(key, users) for key in candidates}

    def _following(self, start: str, users: dict[str, list[Move]]) -> set[str]:
        known, waiting = {*self._route.values, start}, [start]
        while waiting:
            for move in users[waiting.pop()]:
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
