"""A curve to be fitted, as the question gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from symreg.core.columns import Column
from symreg.core.errors import InputError, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Call, Expression, names_in, walk
from symreg.core.numbers import Number
from symreg.core.significance import Tail
from symreg.reading.frames import Selection
from symreg.regression.linear.design import transformed


def value_of(expression: Expression, values: Mapping[str, Number]) -> Number | None:
    try:
        value = evaluate(expression, values.__getitem__)
    except (UndefinedError, ZeroDivisionError):
        return None
    assert not isinstance(value, Column)
    return value


@dataclass(frozen=True)
class CurveProblem:
    """Every name is the user's own: that of a column or of a parameter."""

    response: Expression
    curve: Expression
    parameters: Sequence[str]
    columns: Mapping[str, Column]
    start: Mapping[str, Number] | None = None
    linearize: bool = False
    weights: Column | None = None  # each more than 0
    at: Mapping[str, Number] | None = None
    nulls: Mapping[str, Number] = field(default_factory=dict)
    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    rows: Sequence[int] = ()  # the number of each row in the data, where some were left out
    other_letters: Sequence[str] = ()  # on the same page, such as those of a coding

    @property
    def predictors(self) -> list[str]:
        return [name for name in names_in(self.curve) if name not in self.parameters]

    @property
    def n(self) -> int:
        return len(self.columns[self.predictors[0]])

    @property
    def row_numbers(self) -> Sequence[int]:
        return self.rows if len(self.rows) else range(1, self.n + 1)

    @property
    def letters(self) -> set[str]:
        return {*self.parameters, *self.columns, *self.other_letters}

    @property
    def has_exp(self) -> bool:
        return any(isinstance(part, Call) and part.function == "exp" for part in walk(self.curve))

    @cached_property
    def observed(self) -> Column:
        return self.values_of(self.response)

    @property
    def at_point(self) -> list[Number]:
        return [(self.at or {})[name] for name in self.predictors]

    def point(self, row: int) -> dict[str, Number]:
        return {name: self.columns[name][row] for name in self.predictors}

    def on_rows(self, rows: Sequence[int]) -> "CurveProblem":
        return replace(
            self,
            columns={name: column.take(rows) for name, column in self.columns.items()},
            rows=[self.row_numbers[row] for row in rows],
            weights=None if self.weights is None else self.weights.take(rows),
        )

    def values_of(self, expression: Expression) -> Column:
        return transformed(expression, Selection(self.columns, {}, self.row_numbers, ()))

    def __post_init__(self) -> None:
        if not self.predictors or not self.parameters or not names_in(self.response):
            raise InputError(
                'A curve needs a column on the left, and columns and parameters on the right: "y = a*exp(b*x)".'
            )
        for option, given, known in (
            ("--start", self.start, self.parameters),
            ("--null", self.nulls, self.parameters),
            ("--at", self.at, self.predictors),
        ):
            if unknown := [name for name in given or () if name not in known]:
                raise InputError(
                    f"{option}: the curve has no {unknown[0]!r} to set. It has {', '.join(known)}."
                )
        if self.at is not None and (missing := [name for name in self.predictors if name not in self.at]):
            raise InputError(f"--at needs a value for {', '.join(missing)}.")
