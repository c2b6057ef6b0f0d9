"""A linear model bound to its data: the columns of X and y, and their cross products."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from symreg.core.columns import LONG, TRANSFORM_BITS, Column, cross_products
from symreg.core.errors import InputError, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Binary, Expression, Name, names_in
from symreg.core.layout import lay_out
from symreg.core.matrices import Rows
from symreg.core.numbers import Number, approximate, common_denominator
from symreg.core.numerals import constant
from symreg.reading.frames import Selection
from symreg.reading.models import Term
from symreg.regression.linear.least_squares import LeastSquares
from symreg.regression.linear.terms import Dummy, Regressor, Variable
from symreg.render.linear import linear

Point: TypeAlias = Mapping[str, Number | str]  # a number or a level for each predictor


def repeated(value: Fraction, length: int) -> Column:
    if length <= LONG:
        return Column([value] * length)
    from symreg.core.long_columns import constant_column

    return constant_column(value, length)


def transformed(expression: Expression, data: Selection) -> Column:
    """An expression in the data's columns, or a refusal that names a row where it has no value."""
    if isinstance(expression, Name):
        return data.numbers[expression.key]
    try:
        value = evaluate(expression, data.numbers.__getitem__)
    except (UndefinedError, ZeroDivisionError):
        for row in _rows_with_a_fault(expression, data):
            point = {name: data.numbers[name][row] for name in names_in(expression)}
            value_at(expression, point, f"in row {data.rows[row]}")
        raise
    if not isinstance(value, Column):
        return repeated(Fraction(1), len(data.rows)) * value
    exact = len(value) > LONG or common_denominator(value, TRANSFORM_BITS)
    return value if exact else value.map(approximate)


def _rows_with_a_fault(expression: Expression, data: Selection) -> range:
    """A few rows that hold the first at which the expression has no value, found by halving."""
    rows = range(len(data.rows))
    while len(rows) > LONG:
        half = rows[: len(rows) // 2]
        try:
            evaluate(
                expression, {name: data.numbers[name].take(half) for name in names_in(expression)}.__getitem__
            )
            rows = rows[len(half) :]
        except (UndefinedError, ZeroDivisionError):
            rows = half
    return rows


def value_at(expression: Variable, point: Point, where: str = "at the point given by --at") -> Number:
    if isinstance(expression, Dummy):
        return Fraction(point[expression.name] == expression.level)
    numbers = {name: value for name, value in point.items() if not isinstance(value, str)}
    try:
        value = evaluate(expression, numbers.__getitem__)
    except (UndefinedError, ZeroDivisionError) as error:
        reason = str(error) if isinstance(error, UndefinedError) else "it needs a division by zero"
        values = " and ".join(f"{name} is {linear(constant(numbers[name]))}" for name in names_in(expression))
        raise InputError(
            f"{linear(lay_out(expression))} has no value {where}{values and f', where {values}'}: {reason}. "
            "Change that value or the model."
        ) from None
    assert not isinstance(value, Column)
    return value


@dataclass(frozen=True)
class Design:
    response: Expression
    regressors: tuple[Regressor, ...]  # the intercept, if there is one, is first
    data: Selection
    weights: Column | None = None  # each more than 0
    curve: Expression | None = None  # the right side, if the model was written as an equation
    offset: Expression | None = None  # the part of that side with no parameter in it

    @property
    def n(self) -> int:
        return len(self.data.rows)

    @property
    def intercept(self) -> bool:
        return not self.regressors[0].powers

    @property
    def centred(self) -> bool:
        """Whether the model has a constant term, so that variation is measured about the mean."""
        return any(each.is_constant for each in self.regressors)

    @property
    def target(self) -> Expression:
        """What the columns of X are fitted to."""
        return self.response if self.offset is None else Binary("-", self.response, self.offset)

    @cached_property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(variable for each in self.regressors for variable, _ in each.powers))

    @cached_property
    def numeric_names(self) -> list[str]:
        """The data's columns of numbers that the right side uses."""
        parts = [*(each for each in self.variables if not isinstance(each, Dummy)), self.offset]
        return list(dict.fromkeys(name for part in parts if part for name in names_in(part)))

    @cached_property
    def category_names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.variables if isinstance(each, Dummy)))

    @property
    def predictor_names(self) -> list[str]:
        """The data's columns that the right side uses, in the order written."""
        if self.curve is not None:
            return [name for name in names_in(self.curve) if name in self.numeric_names]
        written = ([each.name] if isinstance(each, Dummy) else names_in(each) for each in self.variables)
        return list(dict.fromkeys(name for names in written for name in names))

    @cached_property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(each.term for each in self.regressors if each.powers))

    def keeping(self, terms: Collection[Term]) -> "Design":
        """The same data with only these terms, and the intercept."""
        kept = tuple(each for each in self.regressors if each.term in terms or not each.powers)
        return replace(self, regressors=kept)

    @cached_property
    def _columns(self) -> dict[Variable, Column]:
        return {}

    def column(self, variable: Variable) -> Column:
        if variable not in self._columns:
            made = self._dummy(variable) if isinstance(variable, Dummy) else transformed(variable, self.data)
            self._columns[variable] = made
        return self._columns[variable]

    def _dummy(self, dummy: Dummy) -> Column:
        category = self.data.categories[dummy.name]
        code = category.levels.index(dummy.level)
        if self.n <= LONG:
            return Column(Fraction(int(each == code)) for each in category.codes)
        import numpy as np

        from symreg.core.long_columns import scaled_column

        return scaled_column(np.asarray(category.codes) == code)

    @cached_property
    def ones(self) -> Column:
        return repeated(Fraction(1), self.n)

    @cached_property
    def columns(self) -> list[Column]:
        """The columns of X."""
        columns = []
        for regressor in self.regressors:
            column = self.column(regressor.numeric_part) if regressor.powers else self.ones
            for dummy in regressor.dummies:
                column = column * self.column(dummy)
            columns.append(column)
        return columns

    @property
    def y(self) -> Column:
        return self.column(self.target)

    @cached_property
    def _all_products(self) -> list[list[Number]]:
        """With a column of ones in front, whether or not the model has it."""
        return cross_products([*([] if self.intercept else [self.ones]), *self.columns, self.y], self.weights)

    @cached_property
    def products(self) -> Rows:
        """[X y]'W[X y]: the one pass over the rows."""
        return self._all_products if self.intercept else [row[1:] for row in self._all_products[1:]]

    @property
    def total_weight(self) -> Number:
        return self._all_products[0][0]

    @property
    def totals(self) -> list[Number]:
        """The weighted total of each column of X, and last that of y."""
        return self._all_products[0][0 if self.intercept else 1 :]

    @cached_property
    def fit(self) -> LeastSquares:
        return LeastSquares.of(self.products, list(range(len(self.regressors))))

    @property
    def error_squares(self) -> Number:
        return self.products[-1][-1] - self.fit.explained

    def row_at(self, point: Point) -> list[Number]:
        """The row of X for a new point."""
        return [
            value_at(each.numeric_part, point) * all(value_at(dummy, point) for dummy in each.dummies)
            for each in self.regressors
        ]
