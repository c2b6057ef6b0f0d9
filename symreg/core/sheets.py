"""Quantities, each with its formula, and the sheet that lists a procedure's quantities in teaching order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from symreg.core.expressions import Expression, formula, names_in
from symreg.core.maths import Math
from symreg.core.numbers import Number, is_whole


class Domain(Enum):
    """The values that a quantity can take. Each text reads on from "must be"."""

    REAL = "a real number"
    NONNEGATIVE = "0 or more"
    POSITIVE = "more than 0"
    COUNT = "a whole number, 0 or more"
    UNIT = "between 0 and 1"
    CORRELATION = "between −1 and 1"

    def holds(self, value: Number) -> bool:
        match self:
            case Domain.REAL:
                return True
            case Domain.NONNEGATIVE:
                return value >= 0
            case Domain.POSITIVE:
                return value > 0
            case Domain.COUNT:
                return value >= 0 and is_whole(value)
            case Domain.UNIT:
                return 0 <= value <= 1
            case Domain.CORRELATION:
                return -1 <= value <= 1


@dataclass(frozen=True)
class Quantity:
    key: str
    symbol: str | Math | None  # markup; None shows the formula wherever the key is used
    meaning: str
    formula: Expression | None = None  # None for what the question gives
    domain: Domain = Domain.REAL
    routes: Mapping[str, Expression] = field(default_factory=dict)  # other formulas for the same value
    undefined: str | None = None  # the reason to give when the formula itself has no value
    reported: bool = True  # listed among a solution's values

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return names_in(self.formula) if self.formula else ()


def define(
    key: str,
    symbol: str | Math | None,
    meaning: str,
    written: str | Expression | None = None,
    domain: Domain = Domain.REAL,
    *,
    undefined: str | None = None,
    reported: bool = True,
    **routes: str | Expression,
) -> Quantity:
    """define("b1", "b_1", "slope", "Sxy/Sxx", from_r="r*sd_y/sd_x")"""
    tree = None if written is None else formula(written)
    others = {name: formula(route) for name, route in routes.items()}
    return Quantity(key, symbol, meaning, tree, domain, others, undefined, reported)


class Sheet(Mapping[str, Quantity]):
    """Quantities by key. A later quantity takes the place of an earlier one with the same key."""

    def __init__(self, *parts: Quantity | Sheet) -> None:
        self._quantities: dict[str, Quantity] = {}
        for part in parts:
            self._quantities |= part._quantities if isinstance(part, Sheet) else {part.key: part}

    def __getitem__(self, key: str) -> Quantity:
        return self._quantities[key]

    def __contains__(self, key: object) -> bool:
        return key in self._quantities

    def __iter__(self) -> Iterator[str]:
        return iter(self._quantities)

    def __len__(self) -> int:
        return len(self._quantities)

    def only(self, *keys: str) -> Sheet:
        return Sheet(*(self[key] for key in keys))

    def without(self, *keys: str) -> Sheet:
        return self.only(*(key for key in self if key not in keys))

    def using(self, formulas: Mapping[str, str | Expression]) -> Sheet:
        """This sheet with some formulas swapped, as for a named mistake."""
        return Sheet(self, *(replace(self[key], formula=formula(new)) for key, new in formulas.items()))

    def by(self, route: str) -> Sheet:
        """This sheet, taking `route` wherever a quantity has it. The formula that gives way becomes a route."""

        def rerouted(quantity: Quantity) -> Quantity:
            others = dict(quantity.routes)
            chosen = others.pop(route)
            if quantity.formula:
                others[f"not_{route}"] = quantity.formula
            return replace(quantity, formula=chosen, routes=others)

        return Sheet(self, *(rerouted(quantity) for quantity in self.values() if route in quantity.routes))

    def leading_to(self, keys: Iterable[str], stop_at: Iterable[str] = ()) -> set[str]:
        """These keys and all that their formulas need, looking no further back than `stop_at`."""
        found: set[str] = set()
        stops, waiting = set(stop_at), list(keys)
        while waiting:
            if (key := waiting.pop()) not in found:
                found.add(key)
                if key in self and key not in stops:
                    waiting.extend(self[key].inputs)
        return found

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for quantity in self.values():
            for key in quantity.inputs:
                users.setdefault(key, []).append(quantity.key)
        return users

    def following_from(self, keys: Iterable[str]) -> set[str]:
        """These keys and all whose formulas rest on them."""
        found: set[str] = set()
        waiting = list(keys)
        while waiting:
            if (key := waiting.pop()) not in found:
                found.add(key)
                waiting.extend(self._users.get(key, ()))
        return found
