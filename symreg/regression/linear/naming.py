"""The keys and symbols of a linear model: the question's own letters wherever they are letters."""

import re
from dataclasses import dataclass
from functools import cached_property

from symreg.core.expressions import Expression, Name, names_in
from symreg.core.layout import lay_out, times
from symreg.core.markup import maths
from symreg.core.maths import SIGMA, Atom, Binding, Fence, Math, Ratio, Row, Script, variable
from symreg.regression.formulas import parameter_key
from symreg.regression.linear.design import Design
from symreg.regression.linear.terms import ONE, Dummy, Powers, Regressor, Variable, multiplied, written

_TAKEN_LETTERS = "bCeFhknprswβ"  # each has a meaning of its own in the working


@dataclass(frozen=True)
class Coefficient:
    key: str
    symbol: Math  # of the estimate
    parameter: Math  # of the true value
    index: str  # its row and column in X'X, as books number them
    regressor: Regressor

    @cached_property
    def term(self) -> Math | None:
        """What it multiplies, in the data's own names; None for the intercept."""
        parts = [
            Fence(Atom(f"{each.name} = {each.level}", "label"), "[", "]") for each in self.regressor.dummies
        ]
        number = self.regressor.numeric_part
        term = None if number == ONE else lay_out(number)
        for part in parts:
            term = times(term, part) if term else part
        return term


def is_free_letter(name: str) -> bool:
    """Whether a straight line's formulas can use the name in place of x or y, with no clash."""
    return len(name) == 1 and name in "cfglquvzABGHLMNPQTUVWXYZ"


def _own_letter(each: Variable) -> Math | None:
    if not isinstance(each, Name) or each.key[:1] in _TAKEN_LETTERS:
        return None
    symbol = variable(each.key)
    return None if isinstance(symbol, Atom) and symbol.kind == "label" else symbol


class Naming:
    def __init__(self, design: Design) -> None:
        self._design = design
        variables = design.variables
        own = [each.key for each in variables if isinstance(each, Name) and re.fullmatch(r"x\d+", each.key)]
        numbered = [f"x{place}" for place in range(1, len(variables) + 1)]
        keys = ["x"] if len(variables) == 1 else own if len(own) == len(variables) else numbered
        self.keys: dict[Variable, str] = dict(zip(variables, keys, strict=True))
        first = 0 if design.intercept else 1
        self.coefficients = [_coefficient(str(i), each) for i, each in enumerate(design.regressors, first)]

    @cached_property
    def symbols(self) -> dict[str, Math]:
        """By key. A variable with no letter of its own gets one that the question does not use."""
        design = self._design
        names = [
            *design.numeric_names,
            *names_in(design.response),
            *(c.regressor.parameter for c in self.coefficients),
        ]
        used = {name.rstrip("0123456789") for name in names if name}

        def spare(letters: str) -> Math:
            letter = next((letter for letter in letters if letter not in used), letters[-1])
            used.add(letter)
            return Atom(letter, "variable")

        symbols = {"y": _own_letter(design.target) or spare("yvYV"), "w": maths("w")}
        for dummies, letters in ((False, "xuzU"), (True, "dDg")):
            alike = [each for each in self.keys if isinstance(each, Dummy) == dummies]
            letter = spare(letters)
            numbered = sum(not _own_letter(each) for each in alike) > 1
            for place, each in enumerate(alike, 1):
                made = Script(letter, Atom(str(place), "number")) if numbered else letter
                symbols[self.keys[each]] = _own_letter(each) or made
        return symbols

    @property
    def legend(self) -> list[tuple[Math, Math]]:
        """Each symbol that is not the data's own name, and what it stands for."""
        meanings = [*self.keys.items(), (self._design.target, "y")]
        return [
            (self.symbols[key], lay_out(each))
            for each, key in meanings
            if not isinstance(each, Dummy) and not _own_letter(each)
        ]

    def _keyed(self, powers: Powers) -> list[tuple[str, int]]:
        found = dict(powers)
        return [(key, found[each]) for each, key in self.keys.items() if each in found]

    def product(self, powers: Powers, suffix: str = "") -> Expression:
        """As a formula in the sheet's keys. `suffix` is added to each, for a new point."""
        parts = (
            [(self.keys[each], power) for each, power in powers] if len(powers) < 2 else self._keyed(powers)
        )
        return written((Name(key + suffix), power) for key, power in parts)

    def total(self, *factors: Powers, y: int = 0) -> tuple[str, Expression]:
        """The key of the weighted sum of a product and a power of y, and what is summed."""
        weight = [("w", 1)] if self._design.weights is not None else []
        parts = [*weight, *self._keyed(multiplied(*factors)), *([("y", y)] if y else [])]

        def spelled(sign: int) -> str:
            sized = [(key, power * sign) for key, power in parts if power * sign > 0]
            return "".join(
                key * size if size == 1 or key[-1].isdigit() else f"{key}{size}" for key, size in sized
            )

        top, bottom = spelled(1), spelled(-1)
        key = f"sum_{top or 1}_over_{bottom}" if bottom else f"sum_{top}" if top else "n"
        return key, written((Name(key), power) for key, power in parts)

    def total_symbol(self, summed: Expression) -> Math:
        """Σ(y/x) has brackets, lest it be read as Σy over x."""
        body = self.laid_out(summed)
        return Row((SIGMA, Fence(body) if isinstance(body, Ratio) else body), Binding.SIGMA)

    def laid_out(self, expression: Expression) -> Math:
        return lay_out(
            expression, lambda part: self.symbols.get(part.key) if isinstance(part, Name) else None
        )


def _coefficient(index: str, regressor: Regressor) -> Coefficient:
    if name := regressor.parameter:
        return Coefficient(parameter_key(name), variable(name), variable(name), index, regressor)
    number = Atom(index, "number")
    symbol, parameter = (Script(Atom(letter, "variable"), number) for letter in "bβ")
    return Coefficient(f"b{index}", symbol, parameter, index, regressor)
