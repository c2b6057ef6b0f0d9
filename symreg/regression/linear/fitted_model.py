"""The fitted equation: what it means, the equation for each group, and its picture."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod

from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.expressions import Expression, Name, Negative, added
from symreg.core.layout import lay_out, plus, times
from symreg.core.markup import text
from symreg.core.maths import Math, Text
from symreg.core.matrices import dot
from symreg.core.numbers import Number
from symreg.core.numerals import Style
from symreg.core.page import Page
from symreg.core.plots import MOST_SKETCHED, Band, Curve, ScatterPlot
from symreg.core.work import Work
from symreg.regression.inference import digits_to_predict, fitted_equation, grid_over, prediction_bands
from symreg.regression.linear.design import Design, Point, value_at
from symreg.regression.linear.naming import Naming
from symreg.regression.linear.problem import LinearProblem
from symreg.regression.linear.terms import ONE, Dummy
from symreg.render.linear import linear

_MOST_GROUPS = 12
_CURVE_POINTS = 61


def _groups(design: Design) -> list[dict[str, str]]:
    """Each combination of the categories' levels, unless there are too many to list."""
    levels = [design.data.categories[name].levels for name in design.category_names]
    if prod(map(len, levels)) > _MOST_GROUPS:
        return []
    return [dict(zip(design.category_names, each, strict=True)) for each in product(*levels)]


def _group_name(group: dict[str, str]) -> str:
    return ", ".join(f"{name} = {level}" for name, level in group.items())


def model_equation(
    design: Design, style: Style, terms: list[tuple[Number, Math | None]] | None = None
) -> Equation:
    """The fitted equation in the data's own names, or one with other `terms`."""
    if terms is None:
        pairs = zip(design.fit.solution, Naming(design).coefficients, strict=True)
        terms = [
            (-b, lay_out(part.operand))
            if isinstance(part := each.regressor.numeric_part, Negative) and not each.regressor.dummies
            else (b, each.term)
            for b, each in pairs
        ]
    offset = [] if design.offset is None else [(Fraction(1), lay_out(design.offset))]
    extra = digits_to_predict(design.fit.solution, design.products, style)
    return fitted_equation(lay_out(design.response), [*offset, *terms], style, extra)


def write_fitted_model(page: Page, problem: LinearProblem) -> None:
    design, work = problem.design, page.work
    about = " ".join(each.key for each in problem.coefficients)
    if not all(map(page.wants, about.split())):
        return
    page.section("One of the fitted equations" if design.fit.dependencies else "The fitted equation")
    page.add(model_equation(design, page.style), about)
    if design.category_names:
        page.say("A square bracket is 1 where what it holds is true, and 0 elsewhere.", about)
    for meaning in _meanings(page, problem):
        page.say(meaning)
    if design.category_names and (lines := list(_group_equations(page, problem))):
        page.say("Putting in each group's dummies gives its own equation:")
        for line in lines:
            page.add(line)
    if len(design.numeric_names) == 1 and _groups(design):
        caption = f"Scatter diagram with the fitted equation{'s' * bool(design.category_names)}."
        page.figure(lambda: _scatter(work, design), caption, sketch=design.n <= MOST_SKETCHED)


def _group_equations(page: Page, problem: LinearProblem) -> Iterator[Equation]:
    design = problem.design
    for group in _groups(design):
        if gathered := _gathered(problem, group):
            line = model_equation(
                design, page.style, [(value, part) for part, (value, _) in gathered.items()]
            )
            sums = [
                times(page.symbol(b), part) if part else page.symbol(b) for part, (_, b) in gathered.items()
            ]
            symbols = () if design.offset or design.fit.dependencies else (("=", reduce(plus, sums)),)
            yield replace(line, links=(*symbols, *line.links), note=(_group_name(group),))


def _gathered(problem: LinearProblem, group: Point) -> dict[Math | None, tuple[Number, Expression]] | None:
    """What multiplies each numeric term within one group, as a value and a sum of coefficients."""
    fit = problem.design.fit
    places: dict[Math | None, list[int]] = {}
    for place, each in enumerate(problem.design.regressors):
        if all(value_at(dummy, group) for dummy in each.dummies):
            places.setdefault(None if each.numeric_part == ONE else lay_out(each.numeric_part), []).append(
                place
            )
    masks = {part: [Fraction(i in chosen) for i in range(len(fit.xty))] for part, chosen in places.items()}
    if not all(map(fit.estimates, masks.values())):
        return None
    return {
        part: (dot(masks[part], fit.solution), added([Name(problem.coefficients[i].key) for i in chosen]))
        for part, chosen in places.items()
    }


def _meanings(page: Page, problem: LinearProblem) -> Iterator[Text]:
    """A coefficient has a plain meaning only where its variable can change while the others stay fixed."""
    design = problem.design
    slopes = [each for each in problem.coefficients if each.regressor.powers]
    separate = len(design.terms) == len(design.numeric_names) + len(design.category_names)
    plain = all(each.regressor.powers == ((each.regressor.powers[0][0], 1),) for each in slopes)
    if not (separate and plain and problem.in_matrices) or design.offset or design.fit.dependencies:
        return
    held = ", with the other predictors held fixed" if len(design.terms) > 1 else ""
    for each in slopes:
        variable, b = each.regressor.powers[0][0], page.work.number(each.key)
        if isinstance(variable, Negative):  # y = a − bx
            variable, b = variable.operand, -b
        holes = {"y": lay_out(design.response), "size": page.number(abs(b)), "held": held}
        if not isinstance(variable, Dummy):
            moves = ("rises by {size}" if b > 0 else "falls by {size}") if b else "does not change"
            yield text(
                f"For each increase of 1 in {{x}}, the predicted value of {{y}} {moves}{{held}}.",
                x=lay_out(variable),
                **holes,
            )
        elif (
            Dummy(variable.name, base := design.data.categories[variable.name].levels[0])
            not in design.variables
        ):
            differs = ("{size} higher than" if b > 0 else "{size} lower than") if b else "the same as"
            yield text(
                f"Where {{name}} is {{level}}, the predicted value of {{y}} is {differs} "
"for {base}{held}.",
                name=variable.name, level=variable.level, base=base, **holes,
            )  # fmt: skip


def _scatter(work: Work, design: Design) -> ScatterPlot:
    (name,) = design.numeric_names
    x, fit = design.data.numbers[name], design.fit

    def along(group: dict[str, str]) -> tuple[Column, Column, list[list[Number]]]:
        """The grid, ŷ and the rows of X, at the points where the curve has a value."""
        grid, heights, rows = [], [], []
        for value in grid_over(x, _CURVE_POINTS):
            point: Point = {**group, name: value}
            try:
                row, offset = design.row_at(point), value_at(design.offset, point) if design.offset else 0
            except InputError:
                continue
            if fit.estimates(row):
                grid.append(value)
                heights.append(dot(row, fit.solution) + offset)
                rows.append(row)
        return Column(grid), Column(heights), rows

    traced = {_group_name(group): along(group) for group in _groups(design)}
    curves = tuple(
        Curve(grid, heights, label or "fitted equation")
        for label, (grid, heights, _) in traced.items()
        if len(grid) > 1
    )
    y, y_name = design.column(design.response), linear(lay_out(design.response))
    if design.category_names:
        masks = tuple((_group_name(group), _members(design, group)) for group in _groups(design))
        return ScatterPlot(name, y_name, x, y, curves, groups=masks)

    def bands() -> tuple[Band, ...]:
        grid, heights, rows = traced[""]
        drawn = curves and design.weights is None
        return prediction_bands(work, grid, heights, Column(map(fit.leverage, rows))) if drawn else ()

    return ScatterPlot(name, y_name, x, y, curves, bands, y - work.column("residual"))


def _members(design: Design, group: dict[str, str]) -> Column:
    first, *rest = (design.column(Dummy(name, level)) for name, level in group.items())
    return prod(rest, start=first)
