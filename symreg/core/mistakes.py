"""Other ways to a figure: wrong methods, other courses' conventions, and valid routes that no sheet lists.

Each is data: formulas that take the place of a sheet's own. To add one, write

    mistake("mse-divisor", "Divide SSE by its degrees of freedom.", {"MSE": "SSE/(n - 1)"}, {"MSE": "SSE/n"})

Each mapping is one form of the mistake, and applies to any sheet that has its keys. Within it, a key
that it swaps stands for that key worked properly, so {"b0": "b1", "b1": "b0"} exchanges the two.
A `Rewrite` changes part of a formula, wherever that part occurs. A function makes a mapping to suit the work.
"""

import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from typing import Literal, TypeAlias

from symreg.core.expressions import (
    Binary,
    Call,
    Expression,
    Name,
    Negative,
    children,
    formula,
    names_in,
    substitute,
)
from symreg.core.work import Work

Kind: TypeAlias = Literal["mistake", "slip", "convention", "route", "sideways"]
Swaps: TypeAlias = dict[str, tuple[Expression, ...]]  # for each key, the formulas that may stand in

_TABLE_KEYS = "*critical* *interval point_* p p_*"  # only these look anything up, so the rest need no search


@dataclass(frozen=True)
class Rewrite:
    """`old` becomes `new` in the formulas of `keys` (shell patterns). A name such as _a matches any part."""

    old: str
    new: str
    keys: str = "*"


Formulas: TypeAlias = Mapping[str, str | Expression]
Form: TypeAlias = Formulas | Rewrite | Callable[[Work], Formulas]


@dataclass(frozen=True, eq=False)
class Alternative:
    kind: Kind
    id: str
    advice: str  # markup; it holds no figure of the problem, so that a hint can show it
    forms: tuple[Form, ...] = ()
    needs: str = ""  # keys that the problem must have
    when: Callable[[Work], bool] | None = None
    carried: bool = True  # False for a way of writing a figure down, which later steps do not inherit
    otherwise: str = "By the convention used here it is"  # leads up to the figure without this convention

    def swaps(self, work: Work, among: Collection[str]) -> Iterator[Swaps]:
        """Each way in which it applies to this work and changes one of the keys `among`."""
        if not all(key in work for key in self.needs.split()):
            return
        for form in self.forms:
            if isinstance(form, Rewrite):
                found = _rewrites(form, work, among)
            else:
                found = _held(form(work) if callable(form) else form, work, among)
            yield from (swaps for swaps in found if not self.when or self.when(work))


def mistake(
    id: str, advice: str, *forms: Form, needs: str = "", when: Callable[[Work], bool] | None = None
) -> Alternative:
    return Alternative("mistake", id, advice, forms, needs, when)


def convention(
    id: str,
    name: str,
    *forms: Form,
    needs: str = "",
    when: Callable[[Work], bool] | None = None,
    carried: bool = True,
    otherwise: str = Alternative.otherwise,
) -> Alternative:
    """`name` reads on from "Right under another convention:"."""
    return Alternative("convention", id, name, forms, needs, when, carried, otherwise)


def route(*forms: Form, sideways: bool = False) -> Alternative:
    """Each counts only where it gives the right value. `sideways` is against the teaching order, as r from r²."""
    return Alternative("sideways" if sideways else "route", "route", "", forms)


def _held(form: Formulas, work: Work, among: Collection[str]) -> Iterator[Swaps]:
    """As much of the form as the work has the keys for."""
    trees = {key: formula(written) for key, written in form.items() if key in work}
    swaps: Swaps = {
        key: (tree,) for key, tree in trees.items() if all(name in work for name in names_in(tree))
    }
    if any(key in among for key in swaps):
        yield swaps


@cache
def _matcher(patterns: str) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, patterns.split()))).match


def _rewrites(rewrite: Rewrite, work: Work, among: Collection[str]) -> Iterator[Swaps]:
    old, new = formula(rewrite.old), formula(rewrite.new)
    tables = re.search(r"_(point|upper|lower)\(", rewrite.old) and rewrite.keys == "*"
    matches = _matcher(_TABLE_KEYS if tables else rewrite.keys)
    needed = {name for name in names_in(old) if not name.startswith("_")}
    for key in filter(matches, among) if all(name in work for name in needed) else ():
        quantity = None if key in work.given else work.sheet.get(key)
        if quantity and quantity.formula:
            trees = (quantity.formula, *quantity.routes.values())
            if changed := tuple(other for tree in trees if (other := _rewritten(tree, old, new)) is not tree):
                yield {key: changed}


def _rewritten(tree: Expression, old: Expression, new: Expression) -> Expression:
    """`tree` itself if `old` is nowhere in it."""
    parts: dict[str, Expression] = {}
    if type(tree) is type(old) and _agree(old, tree, parts):
        return substitute(new, parts)
    if not (before := children(tree)):
        return tree
    after = tuple(_rewritten(child, old, new) for child in before)
    if all(map(operator.is_, before, after)):
        return tree
    if isinstance(tree, Binary):
        return Binary(tree.operator, *after)
    return Call(tree.function, after) if isinstance(tree, Call) else Negative(*after)


def _agree(pattern: Expression, tree: Expression, parts: dict[str, Expression]) -> bool:
    """Whether the two have one shape. `parts` gathers what the open names stand for."""
    if isinstance(pattern, Name) and pattern.key.startswith("_"):
        return parts.setdefault(pattern.key, tree) == tree
    if isinstance(pattern, Binary):
        alike = isinstance(tree, Binary) and tree.operator == pattern.operator
    elif isinstance(pattern, Call):
        alike = isinstance(tree, Call) and tree.function == pattern.function
    else:
        alike = isinstance(tree, Negative) if isinstance(pattern, Negative) else pattern == tree
    return alike and all(_agree(*pair, parts) for pair in zip(children(pattern), children(tree), strict=True))
