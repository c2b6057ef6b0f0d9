"""The figures that a student could arrive at, each with the steps that lead to it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, islice
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import Undefined, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.precision import working_bits
from symreg.tutor.checking.habits import Habit, Rounding
from symreg.tutor.checking.methods import PROPER, Method, Methods

Held: TypeAlias = Fraction | Column  # a figure or a column, as a calculator holds it
Ledger: TypeAlias = dict[
    object, object
]  # the choices that a step rests on, so that steps can be made to agree

_BITS, _TABLE_BITS, _SHORT_BITS = 112, 48, 80
_LARGEST_BITS = 5000
_MOST_COMBINATIONS = 96  # of the ways to a formula's inputs
_MOST_WAYS = 32  # kept for one formula
_LOOK_UP_EFFORT = 60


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
        """None where a figure would vanish, or a column would lose all its places: neither is honest work."""
        memo = (rounding, id(value))
        if memo not in self._results:
            if isinstance(value, Column):
                self.effort += 2 * len(value)
                if len(value) and rounding.places(as_fraction(value.extremes()[1])) < 1:
                    return None
                self._results[memo] = self.hold(value.map(lambda cell: rounding.apply(as_fraction(cell))))
            else:
                figure = rounding.apply(value)
                self._results[memo] = self.hold(figure) if figure or not value else None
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


class Search:
    """All the ways to one key, for a student with these figures of their own, this habit and these formulas."""

    def __init__(
        self,
        calculator: Calculator,
        own: Mapping[str, Own],
        habit: Habit,
        swapped: Mapping[str, Sequence[Method]] | None = None,
    ) -> None:
        self._calculator, self._methods = calculator, calculator.methods
        self._own, self._habit = own, habit
        self._swapped = swapped or {}
        self._touched = {*own, *habit.roundings, *self._swapped}
        self._ways: dict[tuple[str, frozenset[str]], list[Step]] = {}
        self._target = ""

    def to(self, key: str) -> Iterator[Step]:
        """The last step is left unrounded, and may take any route."""
        self._target = key
        methods = self._swapped.get(key) or (*self._methods.of(key), *self._methods.sideways(key))
        for method in self._direct(methods):
            yield from self._by(key, method, frozenset([key]))

    def _direct(self, methods: Sequence[Method]) -> Sequence[Method]:
        """A mistake is not looked for at the end of a detour that nothing points to."""
        if not self._swapped:
            return methods
        shown = {*self._own, *self._swapped}
        others = (each for each in methods[1:] if not each.is_detour or not shown.isdisjoint(each.inputs))
        return (*methods[:1], *others)

    def _ways_to(self, key: str, pending: frozenset[str]) -> list[Step]:
        if key in pending:  # what stands in for a key may rest on that key, worked properly
            return self._ways_to(key + PROPER, pending) if self._stands_in(key) else []
        reach = self._methods.reach(key.removesuffix(PROPER))
        memo = (key, pending & reach)
        if memo not in self._ways:
            self._calculator.effort += 1
            self._ways[memo] = self._gathered(key, pending, reach)
        return self._ways[memo]

    def _stands_in(self, key: str) -> bool:
        methods = self._swapped.get(key, ())
        return any(method.alternative and not method.alternative.carried for method in methods)

    def _gathered(self, key: str, pending: frozenset[str], reach: frozenset[str]) -> list[Step]:
        if key in self._own:
            steps = self._own_steps(key)
        elif methods := self._methods_for(key, reach):
            ways = (islice(self._by(key, method, pending | {key}), _MOST_WAYS) for method in methods)
            steps = [step for each in chain.from_iterable(ways) if (step := self._written(each))]
        else:
            value = self._calculator.exact(key)
            step = None if value is None else self._written(Step(key, value, value, exact=True))
            steps = [step] if step else []
        if len(steps) < 2:
            return steps
        varies = any(step.written is not steps[0].written for step in steps)
        distinct: dict[object, Step] = {}
        shared = self._methods.shared_beyond(key.removesuffix(PROPER), self._target)
        for step in steps:
            choices = [*step.ledger.items()]
            if varies:
                choices += [
                    (key, id(step.written)),
                    *([step.method.family] if step.method and step.method.family else []),
                ]
            step.ledger = {name: choice for name, choice in choices if name in shared or name == key}
            distinct.setdefault(frozenset(step.ledger.items()), step)
        return list(distinct.values())

    def _methods_for(self, key: str, reach: frozenset[str]) -> Sequence[Method]:
        """None where nothing behind the key departs from the right values."""
        if key in self._swapped:
            return self._swapped[key]
        if self._habit.afresh and key in self._habit.roundings:
            return ()
        proper = key.removesuffix(PROPER)
        sideways = [
            each for each in self._methods.sideways(proper) if not self._own.keys().isdisjoint(each.inputs)
        ]
        if not sideways and self._touched.isdisjoint(reach):
            return ()
        methods = self._methods.of(proper)
        return self._direct((*methods, *sideways)) if self._habit.any_route else methods[:1]

    def _own_steps(self, key: str) -> list[Step]:
        own, right = self._own[key], self._calculator.exact(key)
        steps = [Step(key, own.written, own.written, own=True, exact=own.written is right)]
        if own.behind is not None:
            behind = self._written(Step(key, own.behind, own.behind, own=True, exact=own.behind is right))
            steps += [behind] if behind else []
        return steps

    def _written(self, step: Step) -> Step | None:
        if rounding := self._habit.roundings.get(step.key.removesuffix(PROPER)):
            if (written := self._calculator.rounded(step.value, rounding)) is None:
                return None
            if written is not step.value:
                step.written, step.rounding, step.exact = written, rounding, False
        return step

    def _by(self, key: str, method: Method, pending: frozenset[str]) -> Iterator[Step]:
        # A key worked properly rests on the others worked properly, where an alternative swaps several.
        names: Sequence[str] = method.inputs
        if key.endswith(PROPER):
            names = [name + PROPER if name in self._swapped else name for name in names]
        calculator, right = self._calculator, self._calculator.exact(key)
        for inputs, ledger in _agreeing([self._ways_to(name, pending) for name in names]):
            calculator.effort += 1
            if method.alternative is None and all(step.exact for step in inputs):
                value = right
            else:
                value = calculator.result(key, method, [step.written for step in inputs])
            if value is not None:
                exact = value is right
                departs = not exact and bool(method.alternative or any(step.departs for step in inputs))
                yield Step(key, value, value, method, inputs, exact=exact, departs=departs, ledger=ledger)


def _agreeing(choices: Sequence[Sequence[Step]]) -> list[tuple[tuple[Step, ...], Ledger]]:
    """One way to each input, such that no two rest on different figures for one quantity."""
    joined: list[tuple[tuple[Step, ...], Ledger]] = [((), {})]
    for ways in choices:
        joined = [
            ((*steps, way), ledger | way.ledger if way.ledger else ledger)
            for steps, ledger in joined
            for way in ways
            if not way.ledger or all(ledger.get(key, choice) == choice for key, choice in way.ledger.items())
        ]
        # The last is kept as well as the first: it is a calculator's memory, used throughout.
        del joined[_MOST_COMBINATIONS:-1]
    return joined
