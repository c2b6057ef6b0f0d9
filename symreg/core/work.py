"""The one evaluator: a sheet and what is given yield every value, each worked out when first asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Expression, formula
from symreg.core.numbers import Number
from symreg.core.precision import current_bits, working_bits
from symreg.core.sheets import Sheet

Value: TypeAlias = Number | Column | Undefined
# A function stands for a value that is costly, such as an exact p-value, and is called at most once.
Given: TypeAlias = Value | int | Callable[[], Value]


class _InheritedError(UndefinedError):
    """An input is undefined, so its reason is passed on unchanged."""


class Work:
    """`given` overrides formulas. `known` holds values of formulas that were found by a faster road:
    they are shown as worked by their formulas, and are worked afresh once one of their inputs changes.
    """

    def __init__(
        self, sheet: Sheet, given: Mapping[str, Given], known: Mapping[str, Given] | None = None
    ) -> None:
        self.sheet = sheet
        self.given = given
        self._values: dict[str, Given] = {**(known or {}), **given}
        self._bits = current_bits()

    def __contains__(self, key: str) -> bool:
        """Whether the key is given or has a formula."""
        return key in self._values or (key in self.sheet and self.sheet[key].formula is not None)

    def __getitem__(self, key: str) -> Value:
        if key not in self._values:
            quantity = self.sheet[key]
            if quantity.formula is None:
                return Undefined(f"the {quantity.meaning} is not given")
            self._values[key] = self.evaluate(quantity.formula, quantity.undefined)
        value = self._values[key]
        if isinstance(value, int):
            value = self._values[key] = Fraction(value)
        elif callable(value):
            with working_bits(self._bits):
                value = self._values[key] = value()
        return value

    def evaluate(self, written: str | Expression, undefined: str | None = None) -> Value:
        """Any formula in this sheet's keys."""
        try:
            with working_bits(self._bits):
                return evaluate(formula(written), self.require)
        except _InheritedError as error:
            return Undefined(str(error))
        except UndefinedError as error:
            return Undefined(undefined or str(error))
        except ZeroDivisionError:
            return Undefined(undefined or "it needs a division by zero")

    def require(self, key: str) -> Number | Column:
        value = self[key]
        if isinstance(value, Undefined):
            raise _InheritedError(value.reason)
        return value

    def defined(self, *keys: str) -> bool:
        return all(key in self and not isinstance(self[key], Undefined) for key in keys)

    def number(self, key: str) -> Number:
        value = self.require(key)
        if isinstance(value, Column):
            raise TypeError(f"{key} is a column")
        return value

    def column(self, key: str) -> Column:
        value = self.require(key)
        if not isinstance(value, Column):
            raise TypeError(f"{key} is a single number")
        return value

    def changed(
        self, given: Mapping[str, Given] | None = None, formulas: Mapping[str, str | Expression] | None = None
    ) -> Work:
        """The same work with other figures (follow-through) or other formulas (a mistake, another route)."""
        given, formulas = given or {}, formulas or {}
        sheet = self.sheet.using(formulas) if formulas else self.sheet
        stale = self.sheet.following_from([*given, *formulas])
        kept = {key: value for key, value in self._values.items() if key not in stale}
        still_given = {key: value for key, value in self.given.items() if key not in formulas}
        with working_bits(self._bits):
            return Work(sheet, {**still_given, **given}, kept)
