"""A proof, each line of which is written once: the same trees are checked by SymPy and set on the page.

    proof.define("SSE = sum((y - β0*x)^2)")
    proof.step("d(SSE, β0) = -2*sum(x*(y - β0*x))", "chain rule")

A line is formulas joined by =, >, ≥ or ≈ (equal to second order). Besides a sheet's functions it may use
d, E, Var, Cov, T, inv, and group for brackets that are only for the eye.
Sentences are `markup.text`, in which a `line in backticks` is checked too.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import sympy

from symreg.core.algebra_layout import algebra
from symreg.core.blocks import Block, Equation, Prose, Section
from symreg.core.equations import inline
from symreg.core.expressions import Binary, Expression, Name, formula
from symreg.core.layout import lay_out
from symreg.core.markup import Hole, maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.sheets import Quantity, Sheet
from symreg.core.sums import Errors, Sums
from symreg.core.symbolic import Sym, to_sympy

# As a string, or as the sides of a chain of equalities.
Line: TypeAlias = str | Sequence[Expression]


class ProofError(AssertionError):
    """A line that SymPy does not confirm. It is a fault in the package, and the line is never shown."""


def _sides(line: Line) -> tuple[list[Expression], list[str]]:
    if not isinstance(line, str):
        return list(line), ["="] * (len(line) - 1)
    pieces = re.split(r" ([=>≥≈]) ", line)
    return [formula(side) for side in pieces[::2]], pieces[1::2]


class Proof:
    """A name means what `values` or a definition says, or else its formula on `sheet`, or else itself.

    `positive` names what is assumed to be more than 0. The proof must say so where that matters.
    """

    def __init__(
        self,
        sums: Sums,
        values: Mapping[str, Sym],
        symbols: Mapping[str, str | Math],
        sheet: Sheet,
        positive: Sequence[str] = (),
    ) -> None:
        self.sums = sums
        self.values = dict(values)
        self.symbols = dict(symbols)
        self.sheet = sheet
        self.positive = set(positive)
        self.functions: dict[str, Callable[..., Sym]] = {
            "sum": sums.over_rows,
            "d": self._derivative,
            "max": lambda a, b: (a + b + sympy.Abs(a - b)) / 2,
            "group": lambda value: value,
            "T": lambda matrix: matrix.T,
            "inv": lambda matrix: matrix.adjugate() / matrix.det("laplace"),
        }
        self.small: tuple[str, str] | None = None  # for ≈: a row variable, and what it is near to
        self.formulas: dict[str, Expression] = {}  # definitions and results
        self.results: list[str] = []
        self.blocks: list[Block] = []
        self._sections: list[tuple[Text, list[Block]]] = [((), self.blocks)]

    @property
    def sections(self) -> tuple[Section, ...]:
        return tuple(Section(title, tuple(blocks)) for title, blocks in self._sections if blocks)

    @property
    def derived(self) -> Sheet:
        """The sheet with this proof's formulas in force. A formula that gives way becomes a route."""

        def quantity(key: str, tree: Expression) -> Quantity:
            before = self.sheet.get(key) or Quantity(key, None, key)
            routes = {"sheet": before.formula} if before.formula else {}
            return replace(before, formula=tree, routes={**routes, **before.routes})

        return Sheet(self.sheet, *(quantity(key, tree) for key, tree in self.formulas.items()))

    # Writing

    def section(self, title: str) -> None:
        self.blocks = []
        self._sections.append((text(title), self.blocks))

    def say(self, sentence: str, /, **holes: Hole) -> None:
        self.blocks.append(Prose(self._text(sentence, holes)))

    def conclude(self, sentence: str, /, **holes: Hole) -> None:
        self.blocks.append(Prose(self._text(sentence, holes), strong=True))

    def step(self, line: Line, note: str = "") -> None:
        self.blocks.append(self._checked(line, note))

    def equation(self, left: Expression, right: Expression, zero: Expression) -> None:
        """An equation that is still to be solved, checked to be `zero` = 0 rearranged."""
        if not self.holds(Binary("-", left, right), "=", zero):
            raise ProofError(f"SymPy does not confirm that {left} = {right} follows")
        self.blocks.append(Equation(self.math(left), (("=", self.math(right)),)))

    def define(self, line: Line, note: str = "") -> None:
        """The first link gives a name its meaning."""
        (name, meaning, *_), _ = _sides(line)
        assert isinstance(name, Name)
        self.let(**{name.key: meaning})
        self.step(line, note)

    def assume(self, line: str, note: str = "") -> None:
        """The first link, which is about sums, is taken as true from here on."""
        (left, right, *_), _ = _sides(line)
        self.sums.assume(self.value(left) - self.value(right))
        self.step(line, note)

    def result(self, line: Line, note: str = "", key: str | None = None) -> None:
        """A step whose last side is the derived formula for `key`, by default the name on its left.

        The sheet's own formula for the key must equal it.
        """
        (left, *_, last), _ = _sides(line)
        if key is None:
            assert isinstance(left, Name)
            key = left.key
        if key in self.sheet and (in_use := self.sheet[key].formula):
            self._checked((last, in_use))
        self.blocks.append(self._checked(line, note))
        self.values[key] = self.value(left)
        self.formulas[key] = last
        self.results += [key] * (key not in self.results)

    # Deriving, which shows nothing

    def let(self, **meanings: str | Expression) -> None:
        for name, meaning in meanings.items():
            self.values[name] = self.value(meaning)
            self.formulas[name] = formula(meaning)

    def stable(self, key: str, written: str) -> None:
        """Another formula for `key`, which keeps its digits in floating point."""
        self._checked((Name(key), formula(written)))
        quantity = self.sheet.get(key) or Quantity(key, None, key)
        self.sheet = Sheet(
            self.sheet, replace(quantity, routes={**quantity.routes, "deviations": formula(written)})
        )

    def optimise(self, objective: str, **solutions: str) -> None:
        """Differentiates and solves. `solutions` names each variable's value at the stationary point."""
        value, unknowns = self.value(objective), [self.value(name) for name in solutions]
        zeros = [self.sums.derivative(value, unknown) for unknown in unknowns]
        self.values |= zip(solutions.values(), self.sums.solve(zeros, unknowns), strict=True)

    def value(self, written: str | Expression) -> Sym:
        return to_sympy(formula(written), self._named, self.functions)

    def with_errors(self, error: Sym, variance: str, others: Sequence[Sym] = ()) -> None:
        """Gives E, Var and Cov their meaning. See `sums.Errors`."""
        errors = Errors(self.sums, error, self.value(variance), others)
        self.functions |= {
            "E": errors.mean,
            "Cov": errors.covariance,
            "Var": lambda v: errors.covariance(v, v),
        }

    def _named(self, name: str) -> Sym:
        if name not in self.values:
            meaning = self.sheet[name].formula if name in self.sheet else None
            self.values[name] = self.sums.split(self.value(meaning)) if meaning else self._symbol(name)
        return self.values[name]

    def _symbol(self, name: str) -> Sym:
        return sympy.Symbol(name, **{"positive" if name in self.positive else "real": True})

    def _derivative(self, value: Sym, *variables: Sym) -> Sym:
        for each in variables:
            value = self.sums.derivative(value, each)
        return value

    # Checking

    def holds(self, left: Expression, relation: str, right: Expression) -> bool:
        if relation in ">≥":
            gap = self._at_face_value(left) - self._at_face_value(right)
            return bool(gap.is_positive if relation == ">" else gap.is_nonnegative)
        first, second = self.value(left), self.value(right)
        if relation == "≈":
            assert self.small, "≈ needs something small"
            first = self.sums.second_order(first, *map(self.value, self.small))
        if isinstance(first, sympy.MatrixBase) and second == 0:
            return self.sums.vanishes(first)
        if self.sums.vanishes(first - second):
            return True
        # Roots are equal if their squares are, and they plainly have the same sign.
        same_sign = (self._at_face_value(left) / self._at_face_value(right)).is_positive
        return bool(same_sign) and self.sums.vanishes(first**2 - second**2)

    def _at_face_value(self, written: Expression) -> Sym:
        """Without looking behind any name, so that only a sign which a reader can see is accepted."""

        def total(summand: Sym) -> Sym:
            return sympy.Symbol(f"Σ{summand}", nonnegative=summand.is_nonnegative or None, real=True)

        def variance(value: Sym) -> Sym:
            return sympy.Symbol(f"Var {value}", nonnegative=True)

        return to_sympy(written, self._symbol, {"sum": total, "Var": variance})

    def _checked(self, line: Line, note: str = "") -> Equation:
        sides, relations = _sides(line)
        for link, (left, relation, right) in enumerate(zip(sides, relations, sides[1:], strict=False), 1):
            if not self.holds(left, relation, right):
                raise ProofError(f"SymPy does not confirm link {link} of {line}")
        first, *rest = map(self.math, sides)
        return Equation(first, tuple(zip(relations, rest, strict=True)), self._text(note, {}))

    # Setting out

    def _text(self, sentence: str, holes: Mapping[str, Hole]) -> Text:
        pieces: list[str | Math] = []
        for index, piece in enumerate(sentence.split("`")):
            pieces += [inline(self._checked(piece))] if index % 2 else text(piece, **holes)
        return tuple(pieces)

    def math(self, written: Expression) -> Math:
        return lay_out(written, self._leaf)

    def _leaf(self, part: Expression) -> Math | None:
        if not isinstance(part, Name):
            return algebra(part, self.math)
        on_sheet = self.sheet[part.key].symbol if part.key in self.sheet else None
        return maths(self.symbols.get(part.key) or on_sheet or variable(part.key))
