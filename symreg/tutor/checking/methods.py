"""Every formula by which a student may reach each key of a problem."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from symreg.chisquare import mistakes as chisquare
from symreg.core.columns import Column
from symreg.core.expressions import (
    Binary,
    Call,
    Expression,
    Name,
    Negative,
    children,
    names_in,
    substitute,
    walk,
)
from symreg.core.functions import FUNCTIONS
from symreg.core.mistakes import Alternative, Swaps
from symreg.core.numbers import Number
from symreg.core.sheets import Domain, Quantity, Sheet
from symreg.core.work import Value, Work
from symreg.regression import conventions as regression

MOST_ROWS = 120  # nobody works a longer column by hand, so only its totals are followed
PROPER = "′"  # ends the key of a quantity worked properly, where an alternative has taken its place

ALTERNATIVES = (*regression.ALTERNATIVES, *chisquare.ALTERNATIVES)

# What a figure is to someone who rounds. A term is an unnamed column that is added up, and a part is an
# unnamed piece of a formula, such as a root. Table values come with places of their own.
Role: TypeAlias = Literal["fixed", "step", "column", "term", "part", "table"]


@dataclass(frozen=True, eq=False)
class Method:
    tree: Expression
    family: tuple[frozenset[str], str] | None = None  # routes taken together, as for Sxx and Sxy, and which
    alternative: Alternative | None = None

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return names_in(self.tree)

    @cached_property
    def is_detour(self) -> bool:
        return not regression.DETOURS.isdisjoint(self.inputs)

    @cached_property
    def uses_table(self) -> bool:
        calls = (part for part in walk(self.tree) if isinstance(part, Call))
        return any(call.function.endswith(("_point", "_upper", "_lower")) for call in calls)

    @cached_property
    def looks_up(self) -> bool:
        tree = self.tree.operand if isinstance(self.tree, Negative) else self.tree
        return isinstance(tree, Call) and tree.function.endswith("_point")


@dataclass(frozen=True, eq=False)
class Variant:
    """One form of a mistake or a convention, as it applies to this problem."""

    alternative: Alternative
    methods: dict[str, tuple[Method, ...]]


def _agree(first: Value, second: Value) -> bool:
    """Two routes through a root or a logarithm may differ in their last bits."""
    return (
        isinstance(first, Number)
        and isinstance(second, Number)
        and abs(first - second) * 10**18 <= abs(second)
    )


class Methods:
    """The parts of a formula that a student might round get keys of their own here, such as "#3"."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.quantities: dict[str, Quantity] = dict(work.sheet)
        self._parts: dict[Expression, str] = {}
        self._methods: dict[str, tuple[Method, ...]] = {}
        self._sideways: dict[str, tuple[Method, ...]] = {}
        self._shared: dict[tuple[str, str], set[object]] = {}
        self._reach: dict[str, frozenset[str]] = {}
        self._columns: dict[str, bool] = {}
        self._families = Counter(frozenset(quantity.routes) for quantity in work.sheet.values())
        self.is_long = any(
            isinstance(value, Column) and len(value) > MOST_ROWS for value in work.given.values()
        )

    @property
    def sheet(self) -> Sheet:
        return Sheet(*self.quantities.values())

    def exact(self, key: str) -> Value:
        key = key.removesuffix(PROPER)
        tree = self.quantities[key].formula
        return self.work[key] if key in self.work.sheet or tree is None else self.work.evaluate(tree)

    def is_column(self, key: str) -> bool:
        key = key.removesuffix(PROPER)
        if key not in self._columns:
            self._columns[key] = False
            tree = None if key in self.work.given else self.quantities[key].formula
            self._columns[key] = self._gives_column(tree) if tree else isinstance(self.work[key], Column)
        return self._columns[key]

    def _gives_column(self, tree: Expression) -> bool:
        if isinstance(tree, Name):
            return tree.key in self.quantities and self.is_column(tree.key)
        if isinstance(tree, Call) and tree.function in ("sum", "count", "smallest", "largest"):
            return False
        return any(map(self._gives_column, children(tree)))

    def role(self, key: str) -> Role:
        quantity, column = self.quantities[key], self.is_column(key)
        methods = self.of(key)
        if quantity.domain is Domain.COUNT or (key in self.work.given and self._is_datum(key)):
            return "fixed"
        if (methods and methods[0].looks_up) or (column and quantity.domain is Domain.UNIT):
            return "table"
        if column:
            return "term" if key.startswith("#") else "column"
        return "part" if quantity.symbol is None or not quantity.reported else "step"

    def _is_datum(self, key: str) -> bool:
        """What the question gives is used as it stands, but a given value with endless digits was worked out."""
        value = self.work[key]
        if isinstance(value, Column) and len(value) > MOST_ROWS:
            return True
        cells = value if isinstance(value, Column) else [value]
        return all(10**8 % getattr(cell, "denominator", 3) == 0 for cell in cells)

    def of(self, key: str) -> tuple[Method, ...]:
        """The sheet's own formula first. There is none for what is given."""
        if key not in self._methods:
            quantity = self.quantities[key]
            names = frozenset(quantity.routes)
            shared = len(names) > 1 and self._families[names] > 1
            trees = {"": quantity.formula, **quantity.routes}
            listed = tuple(
                Method(self._unfolded(tree), (names, name) if shared else None)
                for name, tree in trees.items()
                if tree and key not in self.work.given and self._usable(tree)
            )
            self._methods[key] = listed and (*listed, *self._routes("route", key))
        return self._methods[key]

    def sideways(self, key: str) -> tuple[Method, ...]:
        """Valid formulas that run against the teaching order."""
        if key not in self._sideways:
            self._sideways[key] = self._routes("sideways", key) if self.of(key) else ()
        return self._sideways[key]

    def _routes(self, kind: str, key: str) -> tuple[Method, ...]:
        routes = (each for each in ALTERNATIVES if each.kind == kind and key in self.work.sheet)
        trees = (swaps[key][0] for each in routes for swaps in each.swaps(self.work, [key]))
        return tuple(
            Method(self._unfolded(tree))
            for tree in trees
            if self.work.defined(key) and _agree(self.work.evaluate(tree), self.work[key])
        )

    def _usable(self, tree: Expression) -> bool:
        return all(
            (name in self.work or name.startswith("#")) and not (self.is_long and self.is_column(name))
            for name in names_in(tree)
        )

    def _unfolded(self, tree: Expression, whole: bool = True, added: bool = False) -> Expression:
        match tree:
            case Call("sum", (body,)) if not isinstance(body, Name):
                return Call("sum", (self._part(body),))
            case Call(name, _) if FUNCTIONS[name].reduces or self._gives_column(tree):
                return tree
            case Call("sqrt", _) if not whole:
                return self._part(tree)
            case Call(name, arguments):
                return Call(name, tuple(self._unfolded(argument, False) for argument in arguments))
            case Binary(operator, left, right) if not self._gives_column(tree):
                if added and operator in "*/":
                    return self._part(tree)
                return Binary(
                    operator, *(self._unfolded(side, False, operator in "+-") for side in (left, right))
                )
        return tree

    def _part(self, tree: Expression) -> Name:
        if tree not in self._parts:
            key = self._parts[tree] = f"#{len(self._parts)}"
            self.quantities[key] = Quantity(key, None, "part of a formula", tree)
        return Name(self._parts[tree])

    def reach(self, key: str) -> frozenset[str]:
        """This key and all that it may be worked from, by any route."""
        if key not in self._reach:
            found, waiting = {key}, [key]
            while waiting:
                fresh = {name for method in self.of(waiting.pop()) for name in method.inputs} - found
                found |= fresh
                waiting.extend(fresh)
            self._reach[key] = frozenset(found)
        return self._reach[key]

    def sources(self, key: str, stops: Iterable[str] = ()) -> list[str]:
        """`key`, then what it may be worked from, the nearest first. What lies behind `stops` is left out."""
        found = dict.fromkeys([key, *(name for method in self.sideways(key) for name in method.inputs)])
        waiting, closed = list(found), set(stops) - {key}
        for each in waiting:
            for method in () if each in closed else self.of(each):
                waiting.extend(name for name in method.inputs if name not in found)
                found |= dict.fromkeys(method.inputs)
        return list(found)

    def shared_beyond(self, key: str, target: str) -> set[object]:
        """The keys and families of routes that `target` may use other than through `key`."""
        if (key, target) not in self._shared:
            keys = self.sources(target, [key])
            families = (
                method.family[0] for each in keys if each != key for method in self.of(each) if method.family
            )
            self._shared[key, target] = {*keys, *families}
        return self._shared[key, target]

    def variants(self, kind: str, keys: Iterable[str]) -> list[Variant]:
        """The mistakes or conventions that change any of these keys, those of the first key first."""
        among = {key: place for place, key in enumerate(keys) if key in self.work.sheet}
        found = [
            variant
            for alternative in ALTERNATIVES
            for swaps in (alternative.swaps(self.work, among) if alternative.kind == kind else ())
            if (variant := self.variant(alternative, swaps))
        ]
        return sorted(found, key=lambda variant: min(among.get(key, len(among)) for key in variant.methods))

    def variant(self, alternative: Alternative, swaps: Swaps) -> Variant | None:
        proper = {key: Name(key + PROPER) for key in swaps}
        methods = {
            key: tuple(
                Method(substitute(tree, proper), alternative=alternative)
                for tree in trees
                if self._usable(tree)
            )
            for key, trees in swaps.items()
        }
        for key, name in proper.items():
            self.quantities[name.key] = replace(self.quantities[key], key=name.key)
        return Variant(alternative, methods) if all(methods.values()) else None
