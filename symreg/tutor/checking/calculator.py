"""One step of a student's working, and the calculator that they do it on."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.precision import working_bits
from symreg.tutor.checking.habits import Rounding
from symreg.tutor.checking.methods import Method, Methods

Held: TypeAlias = Fraction | Column  # a figure or a column, as a calculator holds it
Ledger: TypeAlias = dict[object, object]  # the choices that a step rests on, so that steps can agree

_BITS, _TABLE_BITS, _SHORT_BITS = 112, 48, 80
_LARGEST_BITS = 5000
_LOOK_UP_EFFORT = 60


def is_coarse(figure: Fraction, value: Number) -> bool:
    return abs(figure - value) * 4 > abs(value)


@dataclass(eq=False, slots=True)
class Step:
    key: str
    value: Held  # as it was calculated
    written: Held  # as it was carried on
    method: Method | None = None  # None for what was given, or written down by the student
    inputs: tuple[Step, ...] = ()
    rounding: Rounding | None = None
    own: bool = False  # it is the student's figure, or what their calculator held for it
    exact: bool = False  # `written` is the right value
    departs: bool = False  # it rests on a mistake or a convention
    ledger: Ledger = field(default_factory=dict)

    def is_consistent(self) -> bool:
        """Whether each quantity has one figure throughout. Ledgers see to that, except where routes run in a circle."""
        figures: dict[str, Held] = {}
        seen, waiting = set(), list(self.inputs)
        while waiting:
            if (step := waiting.pop()) not in seen:
                seen.add(step)
                if figures.setdefault(step.key, step.written) is not step.written:
                    return False
                waiting += () if step.exact else step.inputs
        return True

    def story(self) -> list[Step]:
        """The steps that depart from the right values, in the order in which they are worked."""
        steps: dict[str, Step] = {}

        def add(step: Step) -> None:
            if step.key not in steps and not step.exact:
                for each in step.inputs:
                    add(each)
                steps[step.key] = step

        add(self)
        return list(steps.values())


@dataclass(frozen=True)
class Own:
    """A figure that the student wrote, and the unrounded value behind it if that is known."""

    written: Held
    behind: Held | None = None


class Calculator:
    """Remembers every result. Equal values are one object, so that they are quick to compare."""

    def __init__(self, methods: Methods) -> None:
        self.methods = methods
        self.effort = 0  # roughly, the operations done so far
        self._values: dict[object, Held] = {}
        self._results: dict[tuple[object, ...], Held | None] = {}
        self._exact: dict[str, Held | None] = {}

    def hold(self, value: Number | Column | Undefined) -> Held | None:
        if isinstance(value, Column):
            cells = [self.hold(cell) for cell in value]
            numbers = [cell for cell in cells if isinstance(cell, Fraction)]
            whole = len(numbers) == len(cells)
            return self._values.setdefault(("column", *map(id, cells)), Column(numbers)) if whole else None
        if isinstance(value, Undefined):
            return None
        if not isinstance(value, Fraction):
            with working_bits(_BITS):
                if abs(approximate(value).magnitude) > _LARGEST_BITS:
                    return None
                value = as_fraction(approximate(value) * 1)
        # Two routes through a root agree in all but their last bits, and must still give one value.
        top, bottom = value.numerator, value.denominator
        nearly = (
            f"{top / bottom:.13e}" if abs(top.bit_length() - bottom.bit_length()) < 900 else (top, bottom)
        )
        if bottom.bit_length() <= _SHORT_BITS:
            value = self._values.setdefault((top, bottom), value)
            self._values.setdefault(nearly, value)
            return value
        return self._values.setdefault(nearly, value)

    def exact(self, key: str) -> Held | None:
        if key not in self._exact:
            self._exact[key] = self.hold(self.methods.exact(key))
        return self._exact[key]

    def result(self, key: str, method: Method, inputs: Sequence[Held]) -> Held | None:
        memo = (method, *map(id, inputs))
        if memo not in self._results:
            self.effort += 8 * max((len(each) for each in inputs if isinstance(each, Column)), default=1)
            self.effort += _LOOK_UP_EFFORT * method.uses_table
            try:
                with working_bits(_TABLE_BITS if method.uses_table else _BITS):
                    value = evaluate(method.tree, dict(zip(method.inputs, inputs, strict=True)).__getitem__)
            except (UndefinedError, ZeroDivisionError, ValueError):  # the last, for columns of unlike lengths
                self._results[memo] = None
            else:
                self._results[memo] = self.hold(self._shaped(key, value))
        return self._results[memo]

    def _shaped(self, key: str, value: Number | Column) -> Number | Column:
        """One number in place of a column stands for every row."""
        column = self.exact(key) if self.methods.is_column(key) else None
        return (
            Column([value] * len(column))
            if isinstance(column, Column) and not isinstance(value, Column)
            else value
        )

    def rounded(self, value: Held, rounding: Rounding) -> Held | None:
        """None where a figure would move by over a quarter, or a column lose all its places: neither is honest work."""
        memo = (rounding, id(value))
        if memo not in self._results:
            if isinstance(value, Column):
                self.effort += 2 * len(value)
                if len(value) and rounding.places(as_fraction(value.extremes()[1])) < 1:
                    return None
                self._results[memo] = self.hold(value.map(lambda cell: rounding.apply(as_fraction(cell))))
            else:
                figure = rounding.apply(value)
                self._results[memo] = None if is_coarse(figure, value) else self.hold(figure)
        return self._results[memo]

    def replayed(self, step: Step, unrounded: Collection[str], done: dict[Step, Step | None]) -> Step | None:
        """The same working, with these keys carried on in full."""
        if step.exact:
            return step
        if step not in done:
            inputs = [self.replayed(each, unrounded, done) for each in step.inputs]
            if None in inputs:
                return None
            kept, right = tuple(filter(None, inputs)), self.exact(step.key)
            value: Held | None = step.value
            if step.method and inputs:
                proper = step.method.alternative is None and all(each.exact for each in kept)
                operands = [each.written for each in kept]
                value = right if proper else self.result(step.key, step.method, operands)
            rounding = None if step.key in unrounded else step.rounding
            written = self.rounded(value, rounding) if rounding and value is not None else value
            done[step] = None
            if value is not None and written is not None:
                rounding = None if written is value else rounding
                done[step] = replace(
                    step, value=value, written=written, inputs=kept, rounding=rounding, exact=written is right
                )
        return done[step]
