"""How coefficients are written. Solutions are written with b₀ and b₁, and rewritten here in one pass."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import TypeVar, cast

from symreg.core.blocks import Document
from symreg.core.errors import InputError
from symreg.core.maths import Accent, Atom, Math, Script

NOTATIONS = ("b", "beta", "ab")

T = TypeVar("T")

_A, _B, _ALPHA, _BETA, _DESIGN = (Atom(letter, "variable") for letter in "abαβX")
_BETA_HAT = Accent(_BETA, "hat")


def with_notation(document: Document, notation: str) -> Document:
    if notation not in NOTATIONS:
        raise InputError(f"--notation must be one of {', '.join(NOTATIONS)}, not {notation!r}.")
    if notation == "b":
        return document
    symbols: set[Math] = set()

    def noted(symbol: Math) -> Math:
        symbols.add(symbol)
        return symbol

    _rewritten(document, noted)
    changes = _hatted(symbols) if notation == "beta" else _lettered(symbols)
    return _rewritten(document, lambda symbol: changes.get(symbol, symbol))


def _indices(symbols: set[Math], letter: Atom) -> dict[str, Script]:
    """b₀, b₁, bⱼ and the like by their subscripts; not b_xy, which is another line's slope."""
    return {
        symbol.sub.text: symbol
        for symbol in symbols
        if isinstance(symbol, Script) and symbol.base == letter and isinstance(symbol.sub, Atom)
        if symbol.sub.text.isdigit() or symbol.sub.text in ("i", "j", "k", "p")
    }


def _hatted(symbols: set[Math]) -> dict[Math, Math]:
    changes: dict[Math, Math] = {b: replace(b, base=_BETA_HAT) for b in _indices(symbols, _B).values()}
    # Beside X, a bare b is the vector of coefficients. Beside a, it is a parameter or a cell of a table.
    if _DESIGN in symbols and _A not in symbols:
        changes[_B] = _BETA_HAT
    return changes


def _lettered(symbols: set[Math]) -> dict[Math, Math]:
    """a + bx, or a + b₁x₁ + b₂x₂. A letter that already means something else is not given a second meaning."""
    estimates, parameters = _indices(symbols, _B), _indices(symbols, _BETA)
    if _A in symbols:
        return {}
    renamed = {"0": (_A, _ALPHA)}
    if {*estimates, *parameters} <= {"0", "1"} and not symbols & {_B, _BETA}:
        renamed["1"] = (_B, _BETA)
    if _ALPHA in symbols:  # it is the significance level, so the parameters stay β₀ and β₁
        parameters = {}
    return {
        found[index]: letter
        for index, letters in renamed.items()
        for found, letter in zip((estimates, parameters), letters, strict=True)
        if index in found
    }


def _rewritten(node: T, change: Callable[[Math], Math]) -> T:
    """Any part of a document with `change` applied to each letter, taken together with its subscript."""
    match node:
        case Atom(_, "variable"):
            return cast(T, change(node))
        case Script(Atom(_, "variable") as base, sub, sup) if sub is not None:
            symbol = change(Script(base, sub))
            script = symbol if isinstance(symbol, Script) else Script(symbol)
            script = replace(script, sub=_rewritten(script.sub, change), sup=_rewritten(sup, change))
            return cast(T, script if script.sub or script.sup else script.base)
        case tuple():
            return cast(T, tuple(_rewritten(part, change) for part in node))
    if is_dataclass(node) and not isinstance(node, type):
        parts = {field.name: _rewritten(getattr(node, field.name), change) for field in fields(node)}
        return cast(T, replace(node, **parts))
    return node
