"""The shorthand in which the package writes its own symbols and sentences.

    maths("S_{xy}")    maths("H_0: β_1 ≠ {null}", null=…)    maths("t = frac(b_1)(se(b_1))")
    text("The line passes through $(x̄, ȳ)$ and predicts {name}.", name=users_label)

A single letter is a variable and a run of letters is a word (SSE, df), so the product xy is "x y".
"Quoted words" stay as they are, and ~ is a thin gap. Users' text goes only into a {hole}, where it
is never interpreted.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from symreg.core.maths import (
    SIGMA,
    SPACE,
    Accent,
    Atom,
    Binding,
    Fence,
    Math,
    Row,
    Script,
    Text,
    ratio,
    root,
)

Hole: TypeAlias = str | int | Math | Text

_TOKEN = re.compile(r'(?<![_^])\{\w+\}|"[^"]*"|\d+(?:\.\d+)?|[A-Za-z]{2,}(?![\u0302\u0304])|.[\u0302\u0304]?')
_CLOSERS = {"(": ")", "[": "]", "|": "|"}
_RELATIONS = "=≈≠≤≥<>⇒⇔→∼≡∝∈"
_OPERATORS = "+−×·±∓÷∩"


def maths(source: str | Math, /, **holes: Hole) -> Math:
    if not isinstance(source, str):
        return source
    return _Reader(source, holes).row() if holes else _constant(source)


@lru_cache(maxsize=2048)
def _constant(source: str) -> Math:
    return _Reader(source, {}).row()


def text(source: str | Text, /, **holes: Hole) -> Text:
    if not isinstance(source, str):
        return source
    pieces: list[str | Math] = []
    for index, part in enumerate(source.split("$")):
        if index % 2:
            pieces.append(maths(part, **holes))
            continue
        for position, piece in enumerate(re.split(r"\{(\w+)\}", part)):
            pieces.extend(as_text(holes[piece] if position % 2 else piece))
    return tuple(piece for piece in pieces if piece != "")


def as_text(hole: Hole) -> Text:
    """Any piece as a sentence, with a string taken literally."""
    if isinstance(hole, tuple):
        return hole
    return (str(hole),) if isinstance(hole, int) else (hole,)


def listed(items: list[Hole], conjunction: str = "and") -> Text:
    """a, b and c"""
    pieces: list[str | Math] = []
    for index, item in enumerate(items):
        if index:
            pieces.append(f" {conjunction} " if index == len(items) - 1 else ", ")
        pieces.extend(as_text(item))
    return tuple(pieces)


def _as_math(hole: Hole) -> Math:
    if isinstance(hole, tuple):
        return Row(tuple(map(_as_math, hole)))
    if isinstance(hole, int):
        return maths(str(hole))
    return Atom(hole, "label") if isinstance(hole, str) else hole


def _row_of(items: list[Math]) -> Math:
    if len(items) == 1:
        return items[0]
    if any(isinstance(item, Atom) and item.kind in ("operator", "relation") for item in items):
        return Row(tuple(items), Binding.SUM)
    if items[:1] == [SIGMA]:
        return Row(tuple(items), Binding.SIGMA)
    if items[:1] == [Atom("−", "mark")]:
        return Row(tuple(items), Binding.SIGNED)
    applied = len(items) == 2 and isinstance(items[1], Fence)
    return Row(tuple(items), Binding.ATOM if applied else Binding.PRODUCT)


class _Reader:
    def __init__(self, source: str, holes: Mapping[str, Hole]) -> None:
        # ŷ and ȳ are single characters, where x̄ is two; ≠ must stay whole.
        spelled = "".join(unicodedata.normalize("NFD", c) if c.isalpha() else c for c in source)
        self._tokens = [
            token for token in reversed(_TOKEN.findall(spelled.replace("-", "−"))) if token != " "
        ]
        self._holes = holes

    def row(self, closer: str | None = None) -> Math:
        items: list[Math] = []
        while self._tokens and (token := self._tokens.pop()) != closer:
            if token in "_^":
                base = items.pop()
                script = base if isinstance(base, Script) and not base.sup else Script(base)
                part = self._script()
                items.append(replace(script, sub=part) if token == "_" else replace(script, sup=part))
            else:
                items.append(self._item(token, items[-1] if items else None))
        return _row_of(items)

    def _script(self) -> Math:
        token = self._tokens.pop()
        part = self.row("}") if token == "{" else self._item(token, None)
        short = isinstance(part, Atom) and part.kind == "word" and set(part.text) <= set("xyijuv")
        return replace(part, kind="variable") if short and isinstance(part, Atom) else part

    def _argument(self) -> Math:
        token = self._tokens.pop()
        return self.row(")") if token == "(" else self._item(token, None)

    def _item(self, token: str, previous: Math | None) -> Math:
        if token in _CLOSERS:
            return Fence(self.row(_CLOSERS[token]), token, _CLOSERS[token])
        if token == "frac":
            return ratio(self._argument(), self._argument())
        if token == "√":
            return root(self._argument())
        if token == "~":
            return SPACE
        if token[0] == "{" and len(token) > 2:
            return _as_math(self._holes[token[1:-1]])
        if token[0] == '"':
            return Atom(token[1:-1].replace("−", "-"), "word")
        if token[-1] in "\u0302\u0304":
            return Accent(Atom(token[0], "variable"), "hat" if token[-1] == "\u0302" else "bar")
        if token[0].isdigit():
            return Atom(token, "number")
        if token.isalpha() and token != "Σ":
            return Atom(token, "variable" if len(token) == 1 else "word")
        if token in _RELATIONS:
            return Atom(token, "relation")
        opening = previous is None or (
            isinstance(previous, Atom)
            and (previous.kind in ("operator", "relation") or previous.text in ",:")
        )
        return Atom(token, "operator" if token in _OPERATORS and not opening else "mark")
