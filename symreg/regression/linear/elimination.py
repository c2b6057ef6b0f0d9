"""Two or three normal equations, solved by hand."""

from dataclasses import replace
from fractions import Fraction

from symreg.core.expressions import Binary, Constant, Expression, Name
from symreg.core.markup import maths, text
from symreg.core.maths import Math
from symreg.core.matrices import Rows
from symreg.core.numerals import constant, to_digits
from symreg.core.page import Page
from symreg.regression.inference import LONGEST_SUM, linear_equation
from symreg.regression.linear.problem import LinearProblem

_SHORT_MULTIPLIER = 5  # digits


def _eliminated(
    row: list[Fraction], pivot: list[Fraction], column: int
) -> tuple[list[Fraction], Fraction, Fraction]:
    """own × row − other × pivot, and those multipliers, which are chosen so that nothing needs rounding."""
    share = row[column] / pivot[column]
    top, bottom = map(Fraction, share.as_integer_ratio())
    own, other = (Fraction(1), share) if to_digits(share, _SHORT_MULTIPLIER).exact else (bottom, top)
    return [own * a - other * b for a, b in zip(row, pivot, strict=True)], own, other


def _multiple(factor: Fraction, equation: int) -> Math:
    name = maths("({number})", number=equation)
    return name if factor == 1 else maths("{factor} × {name}", factor=constant(factor), name=name)


def _steps(system: list[list[Fraction]]) -> tuple[list[tuple[list[Fraction], Math]], list[int]]:
    """Each new equation with how it is made, and the number of the equation that gives each unknown."""
    equations, made, pivots = list(system), [], []
    waiting = list(range(1, len(system) + 1))
    for column in range(len(system)):
        pivot, *waiting = waiting
        pivots.append(pivot)
        for place, number in enumerate(waiting):
            if equations[number - 1][column]:
                row, own, other = _eliminated(equations[number - 1], equations[pivot - 1], column)
                how = f"{{a}} {'−' if other > 0 else '+'} {{b}}"
                made.append((row, maths(how, a=_multiple(own, number), b=_multiple(abs(other), pivot))))
                equations.append(row)
                waiting[place] = len(equations)
    return made, pivots


def _for_unknown(row: list[Fraction], place: int, keys: list[str]) -> Expression:
    right: Expression = Constant(row[-1])
    for factor, key in zip(row[place + 1 :], keys[place + 1 :], strict=False):
        if factor:
            term = Name(key) if abs(factor) == 1 else Binary("*", Constant(abs(factor)), Name(key))
            right = Binary("-" if factor > 0 else "+", right, term)
    return Binary("/", right, Constant(row[place]))


def _short(equations: Rows) -> bool:
    return all(to_digits(entry, LONGEST_SUM).exact for row in equations for entry in row)


def write_elimination(page: Page, problem: LinearProblem) -> None:
    """Where the exact equations would be too long to copy, the same steps are taken by formula instead."""
    keys = [each.key for each in problem.coefficients]
    sums = problem.design.products[:-1]
    system = [[entry for entry in row if isinstance(entry, Fraction)] for row in sums]
    exact = problem.method != "deviations" and len(keys) > 1 and _short(sums)
    made, pivots = _steps(system) if exact else ([], [])
    equations = [*system, *(row for row, _ in made)]
    if not exact or not _short(equations):
        _write_by_formula(page, problem)
        return
    unknowns = [each.symbol for each in problem.coefficients]
    for number, (row, how) in enumerate(made, len(system) + 1):
        note = text("equation {number}, from {how}", number=number, how=how)
        page.add(replace(linear_equation(row, unknowns, page.style), note=note), " ".join(keys))
    for place, number in reversed(list(enumerate(pivots))):
        line = page.line(_for_unknown(equations[number - 1], place, keys), unknowns[place])
        page.add(
            replace(line, note=text("from equation {n}", n=number), key=keys[place]),
            " ".join(keys[: place + 1]),
        )


def _write_by_formula(page: Page, problem: LinearProblem) -> None:
    first, *others = problem.coefficients
    sheet = page.work.sheet
    if len(others) == 1 and not problem.design.intercept:
        page.work_out(first.key, others[0].key)
        return
    reduced = [key for key in sheet if any(key in sheet[each.key].inputs for each in others)]
    if others:
        page.say(
            "Taking {b} out of the other equations by means of the first leaves these coefficients"
            + (", which are sums about the means:" if problem.design.intercept else ":"),
            " ".join(reduced),
            b=first.symbol,
        )
    page.work_out(*reduced, *(each.key for each in others), first.key)
