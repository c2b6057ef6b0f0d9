"""A curve to be fitted, as the question gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from symreg.core.columns import Column
from symreg.core.expressions import Expression
from symreg.core.numbers import Number
from symreg.core.significance import Tail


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
