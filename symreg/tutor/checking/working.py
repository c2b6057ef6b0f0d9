"""The lines that lead to a student's figure, each true as printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from symreg.core.blocks import Block, Equation, Prose
from symreg.core.columns import Column
from symreg.core.equations import symbolic, worked
from symreg.core.expressions import Expression, Name, names_in, substitute
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Atom, Math, Text
from symreg.core.numbers import Number, as_fraction
from symreg.core.numerals import Numeral, Style, to_digits
from symreg.core.work import Given, Work
from symreg.reading.claims import Figure
from symreg.render.linear import linear
from symreg.tutor.checking.calculator import Calculator, Step
from symreg.tutor.checking.habits import MOST_PLACES, Habits, Rounding
from symreg.tutor.checking.methods import PROPER, Methods
from symreg.tutor.checking.search import Search

_MOST_CELLS = 12
_FRACTION = re.compile(r"−?\d+/\d+")
_LONGEST_OPERAND = 12  # digits that are written in full


@dataclass(frozen=True)
class _AsWritten(Style):
    """Operands in full, and one result rounded as the student rounded it."""

    result: Number | None = None
    shown: Numeral | None = None

    def numeral(self, value: Number, extra: int = 0) -> Numeral:
        if self.shown and value is self.result:
            return self.shown
        in_full = to_digits(value, _LONGEST_OPERAND)
        return in_full if in_full.exact else Style().numeral(value, extra)


def own_symbol(methods: Methods, key: str) -> Math | None:
    """A key's symbol, unless it has none that would tell it from another."""
    key = key.removesuffix(PROPER)
    symbol = methods.quantities[key].symbol
    if key.startswith("#"):
        return symbolic(methods.sheet, Name(key))
    others = (each for each in methods.work.sheet.values() if each.key != key and each.reported)
    alike = [each.key for each in others if each.symbol == symbol and each.key in methods.work]
    if symbol is None or (
        key != "p" and any(methods.is_column(each) == methods.is_column(key) for each in alike)
    ):
        return _qualified(methods, key)
    return maths(symbol)


def label(methods: Methods, key: str) -> Math:
    """What stands before a figure: a symbol, a key that is a plain word, or else the meaning."""
    if symbol := own_symbol(methods, key):
        return symbol
    quantity = methods.quantities[key.removesuffix(PROPER)]
    if quantity.key.isalpha():
        return Atom(quantity.key, "label")
    if quantity.meaning == "critical value" and quantity.formula:  # each test has one
        return symbolic(methods.work.sheet, quantity.formula)
    if quantity.meaning == "p-value" and quantity.inputs:
        return maths("p({statistic})", statistic=label(methods, quantity.inputs[0]))
    return Atom(quantity.meaning, "label")


def _qualified(methods: Methods, key: str) -> Math | None:
    """t(b₁) or lower limit(b₁), for what every coefficient has one of."""
    found = re.fullmatch(r"(?:t|p)_(b\d+)|ci_(b\d+)_(?:low|high)", key)
    coefficient = methods.quantities.get(found[1] or found[2]) if found else None
    symbol = methods.quantities[key].symbol
    if coefficient is None or coefficient.symbol is None or symbol is None:
        return None
    return maths("{what}({b})", what=maths(symbol), b=maths(coefficient.symbol))


def named(methods: Methods, key: str, article: str = "") -> Text:
    """As `label`, but in words where the quantity has no symbol of its own."""
    if symbol := own_symbol(methods, key):
        return (symbol,)
    quantity = methods.quantities[key.removesuffix(PROPER)]
    return (article + ("terms" if quantity.key == "term" else quantity.meaning),)


def _is_silent(step: Step) -> bool:
    """An unnamed part that was not rounded is written out inside the formula that uses it."""
    return step.key.startswith("#") and step.rounding is None


def _spelled(methods: Methods, step: Step, given: dict[str, Given]) -> Expression:
    assert step.method
    swaps: dict[str, Expression] = {}
    for name, each in zip(step.method.inputs, step.inputs, strict=True):
        if _is_silent(each) and each.method:
            swaps[name] = _spelled(methods, each, given)
        elif _is_silent(each) and (tree := methods.quantities[name].formula):
            swaps[name] = tree
            given |= {key: methods.exact(key) for key in names_in(tree)}
        else:
            given[name] = each.written
    return substitute(step.method.tree, swaps)


def line(methods: Methods, step: Step, rounding: Rounding | None) -> Equation:
    """One step on the figures that went into it. A mistaken formula is not set equal to the right symbol."""
    assert isinstance(step.value, Fraction)
    value = Fraction(
        step.value.numerator, step.value.denominator
    )  # a new object, to tell it from any operand
    cut = bool(rounding and rounding.cut)
    shown = rounding.numeral(value) if rounding and not cut else None
    if rounding and cut:
        shown = to_digits(value, rounding.numeral(value).digits + 3)
    style = _AsWritten(
        result=value, shown=to_digits(value, _LONGEST_OPERAND * 2) if shown and shown.exact else shown
    )
    name, note = label(methods, step.key), text("")
    if step.method is None or (step.exact and step.method.looks_up):
        result = style.numeral(value)
        equation = Equation(name, ((result.relation, result.math),))
    else:
        given: dict[str, Given] = {}
        tree, other = _spelled(methods, step, given), step.method.alternative
        symbol = methods.quantities[step.key].symbol
        left = None if other or symbol is None else name
        equation = worked(Work(methods.sheet, given), tree, value, style, left, spell_sums=True)
        if len(equation.links) > 1 and _FRACTION.fullmatch(linear(equation.links[-2][1])):
            *before, _, last = equation.links
            if before and not re.search(r"[^\W\d]", linear(before[-1][1])):  # the numbers are already in
                equation = replace(equation, links=(*before, last))
        note = text("in place of {name}", name=label(methods, step.key)) if other else ()
    if rounding and cut:
        note = text("cut off to {figure}", figure=rounding.numeral(value).math)
    if equation.links[1:] and linear(equation.left) == linear(equation.links[0][1]):  # Σxy = Σxy
        equation = replace(equation, links=equation.links[1:])
    return replace(equation, note=note)


def _column(methods: Methods, step: Step) -> Prose:
    assert isinstance(step.written, Column)
    cells = [as_fraction(cell) for cell, _ in zip(step.written, range(_MOST_CELLS), strict=False)]
    numerals = [step.rounding.numeral(cell) if step.rounding else Style().numeral(cell) for cell in cells]
    figures = [piece for numeral in numerals for piece in (", ", numeral.math)][1:]
    other = step.method if step.method and step.method.alternative else None
    name = symbolic(methods.sheet, Name(step.key))
    what = text("Each {name}", name=name)
    if other and isinstance(other.tree, Name):
        what = text("The {meaning}", meaning=methods.quantities[other.tree.key].meaning)
    elif other:
        what = text("{formula} in place of {name}", formula=symbolic(methods.sheet, other.tree), name=name)
    how = f", {step.rounding}" if step.rounding else ""
    return Prose((*what, f"{how}: ", *figures, ", …" if len(step.written) > _MOST_CELLS else "."))


def lines(methods: Methods, last: Step, figure: Figure | None, cut: bool = False) -> Iterator[Block]:
    """Each step that departs from the right values, ending with the student's figure."""
    for step in last.story():
        rounding = step.rounding
        if step is last and figure and figure.places is not None:
            rounding = Rounding(figure.places, cut=cut)
        if (step.own and rounding is None) or _is_silent(step):
            continue
        if not isinstance(step.value, Column):
            copied = step.method and isinstance(step.method.tree, Name)
            if not copied or (step is not last and (rounding or (step.method and step.method.alternative))):
                yield line(methods, step, rounding)
        elif step is not last and (rounding or (step.method and step.method.alternative)):
            yield _column(methods, step)


def roundings(methods: Methods, last: Step) -> Text:
    """b₁ and b₀ to 2 places, and your own figure for s."""
    groups: dict[Rounding | None, list[Text]] = {}
    for step in last.story()[:-1]:
        if step.rounding or step.own:
            column = isinstance(step.value, Column)
            term = column and methods.quantities[step.key].symbol is None and step.key != "residual"
            name = (
                text("each term")
                if term
                else text("each {name}", name=symbolic(methods.sheet, Name(step.key)))
                if column
                else named(methods, step.key)
            )
            groups.setdefault(step.rounding, []).append(name if step.rounding else named(methods, step.key))
    parts: list[Text] = []
    for rounding, names in groups.items():
        some = (
            listed([*dict.fromkeys(names)])
            if len(names) <= 4
            else text("each step" if rounding else "figures")
        )
        parts.append(
            text("{some} {how}", some=some, how=str(rounding))
            if rounding
            else text("your {some} as written", some=some)
        )
    return tuple(piece for part in parts for piece in ("; ", *part))[1:]


def places_to_keep(calculator: Calculator, last: Step, figure: Figure) -> int | None:
    """The fewest places, kept at every step of the student's route, that give the right figure to their places."""
    methods, right = calculator.methods, calculator.exact(last.key)
    if not isinstance(right, Fraction) or figure.places is None:
        return None
    habits = Habits(methods, last.key, (), methods.sources(last.key))
    route = {step.key: (step.method,) for step in last.story() if step.method}
    shown, enough = Rounding(figure.places), None
    for count in range(2 * MOST_PLACES, 0, -1):
        for habit in (next(habits.plain([count])), *islice(habits.last_step(Rounding(count)), 1)):
            step = next(Search(calculator, {}, replace(habit, any_route=False), route).to(last.key), None)
            value = step.value if step else None
            if not isinstance(value, Fraction) or shown.apply(value) != shown.apply(right):
                return enough
        enough = count
    return enough
