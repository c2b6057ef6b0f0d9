"""The figures that a student could arrive at, each with the steps that lead to it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from symreg.regression.conventions import DETOURS
from symreg.tutor.checking.calculator import Calculator, Ledger, Own, Step
from symreg.tutor.checking.habits import Habit
from symreg.tutor.checking.methods import PROPER, Method

_MOST_COMBINATIONS = 96  # of the ways to a formula's inputs
_MOST_WAYS = 32  # kept for one formula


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
        self._wary = bool(swapped) or any(rounding.is_rough for rounding in habit.roundings.values())
        self._target = ""

    def to(self, key: str) -> Iterator[Step]:
        """The last step is left unrounded, and may take any route."""
        self._target = key
        methods = self._swapped.get(key) or (*self._methods.of(key), *self._methods.sideways(key))
        for method in self._direct(methods):
            yield from self._by(key, method, frozenset([key]))

    def _direct(self, methods: Sequence[Method]) -> Sequence[Method]:
        """Neither a mistake nor rough rounding is looked for along a detour that nothing points to."""
        if not self._wary:
            return methods
        shown = {*self._own, *(DETOURS & self._swapped.keys())}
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
        steps: list[Step] = []
        methods: Sequence[Method] = ()
        if key in self._own:
            steps = self._own_steps(key)
        elif methods := self._methods_for(key, reach):
            ways = (islice(self._by(key, method, pending | {key}), _MOST_WAYS) for method in methods)
            steps = [step for each in chain.from_iterable(ways) if (step := self._written(each))]
        # Of two keys that are exchanged, the one worked properly may rest on the one that is being sought.
        if not steps and (key.endswith(PROPER) or not methods):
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
