"""A fitted line or curve that a student writes as an equation, read as a figure for each coefficient."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Negative,
    formula,
    names_in,
    walk,
)
from symreg.core.markup import maths
from symreg.core.work import Work
from symreg.reading.claims import Figure, read_figure
from symreg.reading.expressions import read_expression
from symreg.reading.keys import find_key
from symreg.render.linear import linear

_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_VARIABLE = re.compile(r"(?<![\d.])[^\W\d]|(?<=[\d.])(?![eE][-−+]?\d)[^\W\d]")
_LOGARITHM = re.compile(r"(?:log(?:_?10|₁₀|_?e)?|ln)\s*")
_MOST_FACTORS = 4


def is_line(answer: Answer, name: str, said: str) -> bool:
    """Whether the claim has a variable in it, and is about the response rather than about one figure."""
    key = find_key(name, answer.places) or ""
    about_response = key.partition("[")[0] in ("", "x", "y", "y_hat", "fitted", "observed")
    letters = re.sub(r"sqrt|[×x*]\s*10\s*(\^|\*\*|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])|\bto\b|_", "", said)
    return about_response and bool(_VARIABLE.search(letters)) and bool(_models(answer, name))


def _models(answer: Answer, name: str) -> list[tuple[str, Work, Expression]]:
    """The right side in the sheet's keys, for each response that `name` may stand for."""
    named = [suffix for suffix in answer.works if suffix and suffix[1:-1].casefold() in name.casefold()]
    found = []
    for suffix in named or answer.works:
        work = answer.works[suffix]
        if find_key(name.replace("\u0302", ""), ["x", "y"]) == "x" and "b_xy" in work:
            found.append((suffix, work, formula("a_xy + b_xy*y")))
        elif _LOGARITHM.match(name) and "fitted_line" in work:
            found.append((suffix, work, formula("b0 + b1*x")))
        elif "fitted" in work.sheet and (tree := work.sheet["fitted"].formula):
            found.append((suffix, work, tree))
        elif "b0" in work and "b1" in work:
            found.append((suffix, work, formula("b0 + b1*x")))
    return found


def coefficients_in(answer: Answer, name: str, said: str) -> dict[str, Figure]:
    (suffix, work, model), *others = _models(answer, name)
    if others:
        raise InputError(f"There are several responses, so write the name of one in place of {name!r}.")
    if _LOGARITHM.match(name) and "fitted_line" in work:  # the line's own x is the logarithm
        said = _LOGARITHM.sub(" ", said)

    def is_variable(key: str) -> bool:
        return key not in work or isinstance(work[key], Column)

    variables = [key for key in names_in(model) if is_variable(key)]
    labels = {_label(work, key): key for key in variables}
    written = read_expression(
        said, [label for label in labels if len(labels) > 1 or label in said], "the equation"
    )
    names = [each for each in names_in(written) if each not in labels]
    spare = [key for label, key in labels.items() if label not in names_in(written)]
    meanings = labels | dict(zip(names, spare, strict=False))  # the question's own letters, in order
    values: dict[str, Fraction] = {}
    if not _Matcher(meanings, is_variable, values).sums(model, written, whole=True):
        keys = ", ".join(f"{key}=…" for key in names_in(model) if not is_variable(key))
        raise InputError(
            f"Your {said[:80]!r} is not of the fitted equation's form. Give each coefficient, as in {keys}."
        )
    typed = {
        figure.value: figure for figure in (read_figure(number, name) for number in _NUMBER.findall(said))
    }
    return {key + suffix: _figure(value, typed.get(abs(value))) for key, value in values.items()}


def _label(work: Work, key: str) -> str:
    symbol = work.sheet[key].symbol if key in work.sheet else None
    return (
        key if symbol is None else linear(maths(symbol)).translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
    )


def _figure(value: Fraction, typed: Figure | None) -> Figure:
    if typed is None:
        return Figure(str(value), value, None)
    return Figure("−" * (value < 0) + typed.typed, value, typed.places)


def _terms(tree: Expression, sign: int = 1) -> Iterator[tuple[int, list[Expression]]]:
    """Each term's sign and factors. A divisor is a factor to the power −1."""
    if isinstance(tree, Binary) and tree.operator in "+-":
        yield from _terms(tree.left, sign)
        yield from _terms(tree.right, sign if tree.operator == "+" else -sign)
        return
    factors: list[Expression] = []
    waiting = [tree]
    while waiting:
        match waiting.pop():
            case Negative(operand):
                sign = -sign
                waiting.append(operand)
            case Binary("*", left, right):
                waiting += [right, left]
            case Binary("/", Constant(top), Constant(bottom)) if bottom:
                factors.append(Constant(top / bottom))
            case Binary("/", left, right):
                waiting += [Binary("^", right, Constant(Fraction(-1))), left]
            case factor:
                factors.append(factor)
    yield sign, factors


class _Matcher:
    """Lays what was written over the model, in any order of terms and factors, filling in `values`."""

    def __init__(
        self, meanings: dict[str, str], is_variable: Callable[[str], bool], values: dict[str, Fraction]
    ) -> None:
        self._meanings, self._is_variable, self._values = meanings, is_variable, values

    def _is_coefficient(self, part: Expression) -> bool:
        return isinstance(part, Name) and not self._is_variable(part.key)

    def sums(self, model: Expression, written: Expression, whole: bool = False) -> bool:
        """In the `whole` equation, a term that is left out has the coefficient 0."""
        left = list(_terms(written))
        for term in _terms(model):
            at = next((at for at, other in enumerate(left) if self._products(term, other)), None)
            coefficients = [
                part.key for part in term[1] if isinstance(part, Name) and self._is_coefficient(part)
            ]
            if at is not None:
                del left[at]
            elif whole and len(coefficients) == 1:
                self._values[coefficients[0]] = Fraction(0)
            else:
                return False
        return not left

    def _products(self, model: tuple[int, list[Expression]], written: tuple[int, list[Expression]]) -> bool:
        sign, wanted, factors = model[0] * written[0], list(model[1]), list(written[1])
        coefficient = next(filter(self._is_coefficient, wanted), None)
        before = dict(self._values)
        if isinstance(coefficient, Name):
            number = next((part for part in factors if isinstance(part, Constant)), None)
            wanted.remove(coefficient)
            factors = [part for part in factors if part is not number]
            size = number.value if number else Fraction(1)
            assert isinstance(size, Fraction)
            self._values[coefficient.key], sign = sign * size, 1
        if sign == 1 and len(wanted) == len(factors) <= _MOST_FACTORS:
            for order in permutations(factors):
                if all(map(self._factors, wanted, order)):
                    return True
        self._values.clear()
        self._values.update(before)
        return False

    def _factors(self, model: Expression, written: Expression) -> bool:
        match model, written:
            case Name(key), Name(name):
                return self._meanings.get(name) == key
            case Binary("^", base, power), Binary("^", other_base, other_power):
                return self.sums(base, other_base) and self.sums(power, other_power)
            case Call(function, (body,)), Call(other, (other_body,)):
                return function == other and self.sums(body, other_body)
            case Binary("+" | "-"), Binary("+" | "-"):
                return self.sums(model, written)
        return model == written and not any(isinstance(part, Name) for part in walk(model))
